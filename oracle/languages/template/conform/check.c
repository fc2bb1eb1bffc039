#include "languages/template/conform/check.h"

#include "base/utf8.h"

enum { EXCERPT_BEFORE = 20, EXCERPT_BYTES = 60 };

static const struct {
    const char *name, *op;
} checks[CHECK_COUNT] = {
    {"render", ""},
    {"parse", "parse"},
    {"tokens", "tokens"},
    {"format", "format"},
    {"format --indent none", "format"},
};

// The members of the two error objects, and the fields of an answer that hold them.
typedef struct error_member {
    const char *key;
    answer_field field;
} error_member;

enum { ERROR_MEMBERS = 4 };
static const error_member render_error[ERROR_MEMBERS] = {
    {"code", FIELD_CODE}, {"template", FIELD_TEMPLATE}, {"line", FIELD_LINE}, {"col", FIELD_COL}};
static const error_member format_error[ERROR_MEMBERS] = {
    {"reason", FIELD_KIND}, {"code", FIELD_CODE}, {"line", FIELD_LINE}, {"col", FIELD_COL}};

static bool is_position(answer_field field) {
    return field == FIELD_LINE || field == FIELD_COL;
}

const char *check_name(check_kind self) {
    return checks[self].name;
}

request check_request(check_kind self, const request *files, const char *delimiters, ls_arena *arena) {
    request asked = {.input = files->input, .op = ls_text_of(checks[self].op)};
    if (self == CHECK_RENDER) {
        asked.files = files->files;
        asked.file_count = files->file_count;
    }
    if (!delimiters && self != CHECK_KEEP) return asked;
    ls_buffer options = harness_buffer();
    json_writer writer = {.out = &options};
    json_open(&writer, NULL, '{');
    json_write_string(&writer, "delimiters", delimiters);
    json_write_string(&writer, "indent", self == CHECK_KEEP ? "none" : NULL);
    json_close(&writer, '}');
    asked.options = arena_take(arena, &options);
    return asked;
}

const char *check_read_error(const cJSON *object, bool is_format, ls_arena *arena, answer *out) {
    *out = (answer){.status = ANSWER_ERROR};
    if (!cJSON_IsObject(object)) return "the error is not one JSON object";
    for (size_t i = 0; i < ERROR_MEMBERS; i++) {
        error_member wanted = (is_format ? format_error : render_error)[i];
        const cJSON *member = json_member(object, wanted.key);
        if (is_format && wanted.field == FIELD_CODE && cJSON_IsNull(member)) continue;
        bool is_number = is_position(wanted.field);
        if (is_number ? !cJSON_IsNumber(member) : !cJSON_IsString(member))
            return arena_format(arena, "the error's \"%s\" is missing, or is not a %s", wanted.key,
                                is_number ? "number" : "string");
        out->fields[wanted.field] =
            is_number ? json_compact(member, arena) : json_text(member->valuestring, arena);
    }
    const char *message = json_member_string(object, "message");
    if (message) out->fields[FIELD_MESSAGE] = json_text(message, arena);
    return NULL;
}

static void write_error(json_writer *writer, const char *key, const error_member *members,
                        const answer *given) {
    json_open(writer, key, '{');
    for (size_t i = 0; i < ERROR_MEMBERS; i++) {
        lockstep_text value = given->fields[members[i].field];
        if (!value.data) {
            json_write_raw(writer, members[i].key, LS_TEXT("null"));
        } else {
            (is_position(members[i].field) ? json_write_raw : json_write_text)(writer, members[i].key, value);
        }
    }
    json_close(writer, '}');
}

static bool write_format_result(json_writer *writer, const char *key, const answer *given) {
    json_open(writer, key, '{');
    if (given->status == ANSWER_OK) {
        json_write_text(writer, "text", given->fields[FIELD_TEXT]);
    } else {
        write_error(writer, "error", format_error, given);
    }
    json_close(writer, '}');
    return given->status == ANSWER_ERROR ||
           (given->status == ANSWER_OK && ls_utf8_is_valid(given->fields[FIELD_TEXT]));
}

static bool write_output(json_writer *writer, const answer *given) {
    cJSON *value = given->status == ANSWER_OK ? json_parse(given->fields[FIELD_TEXT], NULL) : NULL;
    if (!value) return false;
    json_write_value(writer, NULL, value);
    cJSON_Delete(value);
    return true;
}

const char *check_expected_file(check_kind self, const answer *answers, ls_arena *arena,
                                lockstep_text *text) {
    const answer *given = &answers[self];
    if (self == CHECK_RENDER && given->status == ANSWER_OK) {
        *text = ls_arena_text(arena, given->fields[FIELD_TEXT]);
        return HTML_FILE;
    }
    // An AST gets a line for each statement, and the others one for each member.
    ls_buffer out = harness_buffer();
    json_writer writer = {.out = &out, .indented_depth = self == CHECK_PARSE ? 2 : 1};
    bool fits = given->status == ANSWER_ERROR;
    if (self == CHECK_RENDER) {
        write_error(&writer, NULL, render_error, given);
    } else if (self < CHECK_INDENT) {
        fits = write_output(&writer, given);
    } else {
        json_open(&writer, NULL, '{');
        fits = write_format_result(&writer, "indent", &answers[CHECK_INDENT]) &&
               write_format_result(&writer, "keep", &answers[CHECK_KEEP]);
        json_close(&writer, '}');
    }
    ls_buffer_append_byte(&out, '\n');
    *text = arena_take(arena, &out);
    if (!fits) *text = (lockstep_text){0};
    static const char *const names[CHECK_COUNT] = {ERROR_FILE, AST_FILE, TOKENS_FILE, FORMAT_FILE,
                                                   FORMAT_FILE};
    return names[self];
}

static size_t character_start(lockstep_text text, size_t at) {
    while (at > 0 && at < text.length && ls_utf8_is_continuation(text.data[at])) at--;
    return at;
}

// A short stretch of `text` that holds the byte `at`. A NUL would end the message, so it is spelled out.
static const char *excerpt(lockstep_text text, size_t at, ls_arena *arena) {
    size_t start = character_start(text, at > EXCERPT_BEFORE ? at - EXCERPT_BEFORE : 0);
    size_t end =
        text.length - start > EXCERPT_BYTES ? character_start(text, start + EXCERPT_BYTES) : text.length;
    ls_buffer out = harness_buffer();
    if (start > 0) ls_buffer_append_string(&out, "…");
    for (size_t i = start; i < end; i++)
        ls_buffer_append_text(&out, text.data[i] ? ls_text(text.data + i, 1) : LS_TEXT("<U+0000>"));
    if (end < text.length) ls_buffer_append_string(&out, "…");
    return arena_take(arena, &out).data;
}

static const char *text_difference(lockstep_text expected, lockstep_text given, ls_arena *arena) {
    if (ls_text_equal(expected, given)) return NULL;
    size_t at = text_shared_start(expected, given);
    size_t line = 1;
    for (size_t i = 0; i < at; i++) line += expected.data[i] == '\n';
    return arena_format(arena, "at byte %zu (line %zu), expected \"%s\", got \"%s\"", at, line,
                        excerpt(expected, at, arena), excerpt(given, at, arena));
}

static const char *json_excerpt(const cJSON *value, ls_arena *arena) {
    return value ? excerpt(json_compact(value, arena), 0, arena) : "nothing";
}

static const char *find_difference(const cJSON *expected, const cJSON *given, ls_buffer *path,
                                   ls_arena *arena);

// Goes through the members of either, as one may have a member that the other lacks.
static const char *compare_objects(const cJSON *expected, const cJSON *given, ls_buffer *path,
                                   ls_arena *arena) {
    size_t length = path->length;
    const cJSON *both[] = {expected, given};
    for (size_t i = 0; i < 2; i++) {
        for (const cJSON *member = both[i]->child; member; member = member->next) {
            const cJSON *wanted = json_member(expected, member->string);
            const cJSON *found = i == 0 ? json_member(given, member->string) : member;
            if (i == 1 && wanted && member == json_member(given, member->string)) continue;
            path->length = length;
            ls_buffer_format(path, ".%s", member->string);
            const char *difference = find_difference(wanted, found, path, arena);
            if (difference) return difference;
        }
    }
    return NULL;
}

static const char *compare_arrays(const cJSON *expected, const cJSON *given, ls_buffer *path,
                                  ls_arena *arena) {
    size_t length = path->length;
    expected = expected->child;
    given = given->child;
    for (size_t i = 0; expected || given; i++, expected = expected->next, given = given->next) {
        path->length = length;
        ls_buffer_format(path, "[%zu]", i);
        const char *difference = find_difference(expected, given, path, arena);
        if (difference || !expected || !given) return difference;
    }
    return NULL;
}

// cJSON_Compare would let numbers differ in their last digit.
static const char *find_difference(const cJSON *expected, const cJSON *given, ls_buffer *path,
                                   ls_arena *arena) {
    if (expected && given && expected->type == given->type) {
        if (cJSON_IsObject(given)) return compare_objects(expected, given, path, arena);
        if (cJSON_IsArray(given)) return compare_arrays(expected, given, path, arena);
        if (cJSON_IsString(given) ? strcmp(expected->valuestring, given->valuestring) == 0
                                  : expected->valuedouble == given->valuedouble)
            return NULL;
    }
    return arena_format(arena, "at %s, expected %s, got %s", ls_buffer_text(path).data,
                        json_excerpt(expected, arena), json_excerpt(given, arena));
}

const char *json_difference(const cJSON *expected, const cJSON *given, ls_arena *arena) {
    ls_buffer path = harness_buffer();
    ls_buffer_append_byte(&path, '$');
    const char *difference = find_difference(expected, given, &path, arena);
    ls_buffer_free(&path);
    return difference;
}

static const char *output_difference(lockstep_text expected, lockstep_text given, ls_arena *arena) {
    cJSON *wanted = json_parse(expected, NULL);
    cJSON *found = json_parse_strictly(given);
    const char *difference =
        found ? json_difference(wanted, found, arena)
              : arena_format(arena, "the output is not JSON: \"%s\"", excerpt(given, 0, arena));
    cJSON_Delete(wanted);
    cJSON_Delete(found);
    return difference;
}

const char *check_describe(const answer *given, ls_arena *arena) {
    const lockstep_text *fields = given->fields;
    if (given->status == ANSWER_OK)
        return arena_format(arena, "the output \"%s\"", excerpt(fields[FIELD_TEXT], 0, arena));
    if (given->status != ANSWER_ERROR)
        return arena_format(arena, "%s (%.*s)", answer_status_name(given->status),
                            LS_PRINTF_TEXT(fields[FIELD_MESSAGE]));
    ls_buffer out = harness_buffer();
    if (fields[FIELD_KIND].data) ls_buffer_format(&out, "%.*s error ", LS_PRINTF_TEXT(fields[FIELD_KIND]));
    if (fields[FIELD_CODE].data) ls_buffer_format(&out, "%.*s ", LS_PRINTF_TEXT(fields[FIELD_CODE]));
    ls_buffer_format(&out, "at %.*s%s%.*s:%.*s", LS_PRINTF_TEXT(fields[FIELD_TEMPLATE]),
                     fields[FIELD_TEMPLATE].data ? ":" : "", LS_PRINTF_TEXT(fields[FIELD_LINE]),
                     LS_PRINTF_TEXT(fields[FIELD_COL]));
    return arena_take(arena, &out).data;
}

const char *check_judge(check_kind self, const answer *expected, const answer *given, ls_arena *arena) {
    if (expected->status == ANSWER_OK && given->status == ANSWER_OK) {
        bool is_json = self == CHECK_PARSE || self == CHECK_TOKENS;
        return (is_json ? output_difference : text_difference)(expected->fields[FIELD_TEXT],
                                                               given->fields[FIELD_TEXT], arena);
    }
    bool matches = expected->status == given->status;
    for (size_t i = 0; i < ERROR_MEMBERS && matches; i++) {
        answer_field field = (self >= CHECK_INDENT ? format_error : render_error)[i].field;
        matches = !expected->fields[field].data == !given->fields[field].data &&
                  ls_text_equal(expected->fields[field], given->fields[field]);
    }
    if (matches) return NULL;
    return arena_format(arena, "expected %s, got %s", check_describe(expected, arena),
                        check_describe(given, arena));
}
