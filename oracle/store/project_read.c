// Reads a project file. People write it by hand, so unlike in a stored file, an unknown member is an error.
#include "model/engines.h"
#include "model/parties.h"
#include "os/console.h"
#include "os/files.h"
#include "store/project.h"
#include "store/stored.h"

#include <stdlib.h>

enum { MAX_NAME_BYTES = 64, MAX_TIMEOUT = 10000000 };

typedef struct reader {
    project *into;
    ls_arena *arena;
    const char *folder;
    const char *place; // such as "check 2: ", for messages
} reader;

__attribute__((format(printf, 2, 3))) static bool refuse(const reader *self, const char *format, ...) {
    ls_buffer text = harness_buffer();
    va_list values;
    va_start(values, format);
    ls_buffer_vformat(&text, format, values);
    va_end(values);
    return problem("%s: %s%s", self->into->path, self->place, arena_take(self->arena, &text).data);
}

// ---- Members ----

// Any object may have a "comment" too.
static bool has_only(const reader *self, const cJSON *object, const char *keys) {
    if (!cJSON_IsObject(object)) return refuse(self, "it must be an object, with some of: %s", keys);
    for (const cJSON *member = object->child; member; member = member->next) {
        lockstep_text key = ls_text_of(member->string);
        if (ls_text_is(key, "comment")) continue;
        if (!words_hold(keys, key))
            return refuse(self, "there is no member \"%s\"; there are: %s", text_preview(key).text, keys);
        if (json_member(object, member->string) != member)
            return refuse(self, "\"%s\" is there twice", key.data);
    }
    return true;
}

static const char *string_of(const reader *self, const cJSON *value) {
    lockstep_text text = cJSON_IsString(value) ? json_text(value->valuestring, self->arena) : LS_TEXT("");
    return text.length && strlen(text.data) == text.length ? text.data : NULL;
}

// These leave `*out` NULL, or empty, or as it is, if the member is absent.
static bool read_string(const reader *self, const cJSON *object, const char *key, const char **out) {
    const cJSON *member = json_member(object, key);
    *out = string_of(self, member);
    return *out || !member || refuse(self, "\"%s\" must be a string that is not empty", key);
}

// One string will do for a list of one.
static const char **read_list(const reader *self, const cJSON *object, const char *key) {
    const cJSON *member = json_member(object, key);
    bool is_list = cJSON_IsArray(member);
    size_t count = is_list ? (size_t)cJSON_GetArraySize(member) : member != NULL;
    const char **items = ls_arena_zeroed(self->arena, count + 1, sizeof *items);
    const cJSON *item = is_list ? member->child : member;
    for (size_t i = 0; i < count; i++, item = item->next) {
        if ((items[i] = string_of(self, item))) continue;
        refuse(self, "\"%s\" must be a list of strings that are not empty", key);
        return NULL;
    }
    return items;
}

static bool read_words(const reader *self, const cJSON *object, const char *key, const char **out) {
    const char **items = read_list(self, object, key);
    for (size_t i = 0; items && items[i]; i++)
        *out = i ? arena_format(self->arena, "%s,%s", *out, items[i]) : items[i];
    return items != NULL;
}

static bool read_number(const reader *self, const cJSON *object, const char *key, double least, double most,
                        double *out) {
    const cJSON *member = json_member(object, key);
    if (!member) return true;
    *out = cJSON_GetNumberValue(member);
    return (*out >= least && *out <= most) ||
           refuse(self, "\"%s\" must be a number from %g to %.0f", key, least, most);
}

static const char *joined(const reader *self, const char *path) {
    return *path == '/' ? path : arena_format(self->arena, "%s%s", self->folder, path);
}

static bool read_paths(const reader *self, const cJSON *object, const char *key, const char *const **out) {
    const char **paths = read_list(self, object, key);
    for (size_t i = 0; paths && paths[i]; i++) paths[i] = joined(self, paths[i]);
    *out = paths;
    return paths != NULL;
}

// ---- Implementations ----

// It must do as part of a file's name.
static const char *check_spelling(const char *name) {
    size_t length = 0;
    while (ls_is_word_byte(name[length]) || (length && ls_is_one_of(name[length], "-."))) length++;
    return length && !name[length] && length <= MAX_NAME_BYTES
               ? NULL
               : "a name is up to 64 letters, digits, underscores, dashes and dots, and starts with neither "
                 "of the last two";
}

const char *project_check_name(const char *name) {
    bool is_taken =
        is_engine_name(name) || strcmp(name, GRAMMAR_SIDE) == 0 || strcmp(name, MAJORITY_SIDE) == 0;
    for (const language *const *lang = languages; *lang; lang++)
        is_taken |= engine_following(*lang, name) != NULL;
    return is_taken ? "that is the name of a reference or of its engine; choose another"
                    : check_spelling(name);
}

bool project_has_form(const char *command) {
    return command[strspn(command, "abcdefghijklmnopqrstuvwxyz")] == ':';
}

static bool read_implementation(reader *self, const cJSON *all, const cJSON *object) {
    const char *name = arena_format(self->arena, "%s", object->string);
    self->place = arena_format(self->arena, "implementation \"%s\": ", text_preview(ls_text_of(name)).text);
    const char *fault = json_member(all, name) == object ? project_check_name(name) : "it is there twice";
    const char *command = NULL;
    if (fault) return refuse(self, "%s", fault);
    if (!has_only(self, object, "command") || !read_string(self, object, "command", &command)) return false;
    if (!command) return refuse(self, "\"command\" is missing");
    if (!project_has_form(command))
        return refuse(
            self, "\"command\" must start with its form: cli: for a plain command, or exec: for an adapter");
    const project_implementation *twin = project_find(self->into, command);
    if (twin) return refuse(self, "\"%s\" has the same command", twin->name);
    *LIST_ADD(&self->into->implementations) = (project_implementation){name, command};
    return true;
}

// ---- Checks ----

static bool read_language(const reader *self, const cJSON *object, project_check *out) {
    const char *word = NULL;
    if (!read_string(self, object, "lang", &word) || !read_string(self, object, "op", &out->op)) return false;
    if (!word) return refuse(self, "\"lang\" is missing");
    const char *path = joined(self, word);
    ls_buffer error = harness_buffer();
    out->lang = language_find(!language_named(word) && language_is_path(path) ? path : word, &error);
    const char *fault = arena_take(self->arena, &error).data;
    if (!out->lang) return refuse(self, "%s", fault);
    if (out->op && strcmp(out->op, DEFAULT_OP_NAME) == 0) out->op = NULL;
    return language_has_op(out->lang, ls_text_of(out->op)) ||
           refuse(self, "%s has no op '%s'", out->lang->name, out->op);
}

static bool read_sides(const reader *self, const cJSON *object, project_check *out) {
    if (!(out->impls = read_list(self, object, "impl")) ||
        !read_string(self, object, "against", &out->against))
        return false;
    if (!*out->impls) return refuse(self, "\"impl\" must name an implementation");
    for (const char *const *impl = out->impls; *impl; impl++)
        for (const char *const *earlier = out->impls; earlier < impl; earlier++)
            if (strcmp(*earlier, *impl) == 0) return refuse(self, "\"impl\" has '%s' twice", *impl);
    return true;
}

static bool read_comparison(const reader *self, const cJSON *object, project_check *out) {
    const char *level = NULL;
    const char *rules = NULL;
    out->has_max_skipped = json_member(object, "max_skipped") != NULL;
    if (!read_string(self, object, "compare", &level) || !read_words(self, object, "relax", &rules) ||
        !read_words(self, object, "without", &out->without) ||
        !read_number(self, object, "max_skipped", 0, 100, &out->max_skipped) ||
        !read_number(self, object, "timeout", 0.001, MAX_TIMEOUT, &out->timeout))
        return false;
    out->has_level = level != NULL;
    if (level && !level_named(level, &out->level))
        return refuse(self, "\"compare\" must be status, value or message, not '%s'", level);
    const char *fault = relaxations_add(&out->relaxed, rules, self->arena);
    return !fault || refuse(self, "\"relax\": %s", fault);
}

static bool has_check(const project *self, const char *name) {
    for (size_t i = 0; i < self->checks.count; i++)
        if (strcmp(self->checks.items[i].name, name) == 0) return true;
    return false;
}

// Without a name of its own, a check is called jsonnet, or jsonnet-format, and a second such jsonnet-2.
static bool read_check_name(const reader *self, const cJSON *object, project_check *out) {
    if (!read_string(self, object, "name", &out->name)) return false;
    if (out->name) {
        const char *fault =
            has_check(self->into, out->name) ? "another check has it" : check_spelling(out->name);
        return !fault || refuse(self, "\"name\": %s", fault);
    }
    const char *stem =
        out->op ? arena_format(self->arena, "%s-%s", out->lang->name, out->op) : out->lang->name;
    out->name = stem;
    for (int number = 2; has_check(self->into, out->name); number++)
        out->name = arena_format(self->arena, "%s-%d", stem, number);
    return true;
}

static bool read_check(reader *self, const cJSON *object) {
    self->place = arena_format(self->arena, "check %zu: ", self->into->checks.count + 1);
    project_check check = {0};
    if (!has_only(self, object,
                  "name,lang,op,impl,against,corpus,libraries,compare,relax,without,timeout,max_skipped") ||
        !read_language(self, object, &check) || !read_sides(self, object, &check) ||
        !read_paths(self, object, "corpus", &check.corpus) ||
        !read_paths(self, object, "libraries", &check.libraries) || !read_comparison(self, object, &check) ||
        !read_check_name(self, object, &check))
        return false;
    *LIST_ADD(&self->into->checks) = check;
    return true;
}

static bool read_whole(reader *self, const cJSON *root) {
    const char *fault = json_member(root, "format") ? stored_check_format(root) : NULL;
    if (fault) return refuse(self, "%s", fault);
    if (!has_only(self, root, "format,implementations,checks")) return false;
    const cJSON *implementations = json_member(root, "implementations");
    const cJSON *checks = json_member(root, "checks");
    if (implementations && !cJSON_IsObject(implementations))
        return refuse(self, "\"implementations\" must be an object");
    if (checks && !cJSON_IsArray(checks)) return refuse(self, "\"checks\" must be a list");
    for (const cJSON *next = implementations ? implementations->child : NULL; next; next = next->next)
        if (!read_implementation(self, implementations, next)) return false;
    for (const cJSON *next = checks ? checks->child : NULL; next; next = next->next)
        if (!read_check(self, next)) return false;
    return true;
}

bool project_read(const char *path, const char *folder, project *out) {
    *out = (project){.arena = harness_arena()};
    out->path = arena_format(&out->arena, "%s", path);
    cJSON *root = read_json_file(path);
    bool is_read = root && read_whole(&(reader){out, &out->arena, folder, ""}, root);
    cJSON_Delete(root);
    return is_read;
}

void project_free(project *self) {
    free(self->implementations.items);
    free(self->checks.items);
    ls_arena_free(&self->arena);
}
