// Finding a suite's parts, and reading its case directories.
#include "languages/template/conform/suite.h"

#include "base/utf8.h"
#include "os/console.h"
#include "os/files.h"
#include "store/paths.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char list_ending[] = "-cases.json";

typedef LIST(request_file) file_list;

void suite_free(suite *self) {
    for (size_t i = 0; i < self->documents.count; i++) cJSON_Delete(self->documents.items[i]);
    free((void *)self->documents.items);
    free(self->cases.items);
    ls_arena_free(&self->arena);
}

bool suite_case_matches(const suite_case *self, const char *selector) {
    size_t length = strlen(selector);
    if (length > 0 && selector[length - 1] == '/') length--;
    return strncmp(self->id, selector, length) == 0 && (self->id[length] == '\0' || self->id[length] == '/');
}

static const char *joined(const char *folder, const char *name, ls_arena *arena) {
    return arena_format(arena, "%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", name);
}

static const cJSON *parse(suite *self, lockstep_text text) {
    return *LIST_ADD(&self->documents) = json_parse(ls_utf8_skip_bom(text), NULL);
}

const char *suite_read_rules(suite_case *into, const cJSON *object) {
    const cJSON *rules = json_member(object, "rules");
    if (!cJSON_IsArray(rules)) return "\"rules\" is missing, or is not an array";
    for (const cJSON *rule = rules->child; rule; rule = rule->next)
        if (!cJSON_IsString(rule)) return "a rule is not a string";
    into->rules = rules;
    return NULL;
}

const char *suite_read_options(suite *self, suite_case *into, lockstep_text text) {
    const cJSON *options = parse(self, text);
    if (!cJSON_IsObject(options)) return "not a JSON object";
    for (const cJSON *option = options->child; option; option = option->next) {
        if (strcmp(option->string, "delimiters") != 0) return "the only option is \"delimiters\"";
        into->delimiters = cJSON_GetStringValue(option);
        if (!into->delimiters || strlen(into->delimiters) != 2) return "\"delimiters\" is not two characters";
    }
    return NULL;
}

static answer *expect(suite *self, suite_case *into, check_kind run, lockstep_text text) {
    answer *expected = LS_ARENA_NEW(&self->arena, answer);
    expected->fields[FIELD_TEXT] = text;
    into->expected[run] = expected;
    return expected;
}

const char *suite_read_result(suite *self, suite_case *into, check_kind run, const cJSON *result) {
    const char *key = run == CHECK_RENDER ? "html" : "text";
    const char *text = json_member_string(result, key);
    const cJSON *error = json_member(result, "error");
    if (!text == !error) return arena_format(&self->arena, "a result needs either \"%s\" or \"error\"", key);
    answer *expected = expect(self, into, run, text ? json_text(text, &self->arena) : (lockstep_text){0});
    return error ? check_read_error(error, run != CHECK_RENDER, &self->arena, expected) : NULL;
}

static bool is_token_list(const cJSON *tokens) {
    if (!cJSON_IsArray(tokens)) return false;
    for (const cJSON *token = tokens->child; token; token = token->next)
        if (!cJSON_IsArray(token) || cJSON_GetArraySize(token) != 3 || !cJSON_IsNumber(token->child) ||
            !cJSON_IsNumber(token->child->next) || !cJSON_IsString(token->child->next->next))
            return false;
    return true;
}

// Takes in one of the files that describe a case. Returns NULL, or what is wrong.
static const char *read_description(suite *self, suite_case *into, const char *name, lockstep_text text) {
    if (strcmp(name, "options.json") == 0) return suite_read_options(self, into, text);
    if (strcmp(name, HTML_FILE) == 0) {
        if (into->expected[CHECK_RENDER]) return "a case cannot have " ERROR_FILE " too (CNF-2)";
        expect(self, into, CHECK_RENDER, text);
        return NULL;
    }
    const cJSON *value = parse(self, text);
    if (strcmp(name, "case.json") == 0) {
        if (!value) return "not valid JSON";
        double stage = cJSON_GetNumberValue(json_member(value, "stage"));
        return stage == 1 || stage == 2 || stage == 3 ? suite_read_rules(into, value)
                                                      : "\"stage\" is not 1, 2 or 3";
    }
    if (strcmp(name, ERROR_FILE) == 0)
        return check_read_error(value, false, &self->arena, expect(self, into, CHECK_RENDER, text));
    if (strcmp(name, FORMAT_FILE) == 0) {
        if (!json_member(value, "indent") || !json_member(value, "keep"))
            return "not a JSON object with \"indent\" and \"keep\"";
        const char *fault = suite_read_result(self, into, CHECK_INDENT, json_member(value, "indent"));
        return fault ? fault : suite_read_result(self, into, CHECK_KEEP, json_member(value, "keep"));
    }
    if (strcmp(name, AST_FILE) == 0) {
        expect(self, into, CHECK_PARSE, ls_utf8_skip_bom(text));
        return cJSON_IsObject(value) ? NULL : "not a JSON object";
    }
    if (strcmp(name, TOKENS_FILE) != 0) return "no run has an expected file of this name (CNF-2)";
    expect(self, into, CHECK_TOKENS, ls_utf8_skip_bom(text));
    return is_token_list(value) ? NULL : "not a JSON array of [start, end, type]";
}

static bool read_case_file(suite *self, suite_case *into, const char *path, const char *name,
                           file_list *files) {
    lockstep_text text;
    if (!read_file(path, &self->arena, &text)) return false;
    if (strcmp(name, ENTRY_FILE) == 0) {
        into->files.input = text;
    } else if (tree_describes_case(name)) {
        const char *fault = read_description(self, into, name, text);
        if (fault && !into->fault) into->fault = arena_format(&self->arena, "%s: %s", name, fault);
    } else {
        *LIST_ADD(files) = (request_file){name, text};
    }
    return true;
}

// Hidden files are other programs' own. `below` is empty or ends in a slash.
static bool read_case_folder(suite *self, suite_case *into, const char *below, file_list *files) {
    const char *folder = joined(into->source, below, &self->arena);
    const char *const *names = path_list(folder, &self->arena);
    if (!names) return file_problem("read", folder);
    for (; *names; names++) {
        if (**names == '.') continue;
        const char *path = joined(folder, *names, &self->arena);
        struct stat file;
        if (lstat(path, &file) != 0) return file_problem("read", path);
        const char *name =
            arena_format(&self->arena, "%s%s%s", below, *names, S_ISDIR(file.st_mode) ? "/" : "");
        if (S_ISDIR(file.st_mode)) {
            if (!read_case_folder(self, into, name, files)) return false;
        } else if (!S_ISREG(file.st_mode)) {
            into->fault = arena_format(
                &self->arena, "%s: not a regular file; links belong in filesystem cases (CNF-16)", name);
        } else if (!read_case_file(self, into, path, name, files)) {
            return false;
        }
    }
    return true;
}

static bool add_directory(suite *self, const char *folder) {
    char absolute[PATH_MAX];
    if (!realpath(folder, absolute)) return file_problem("read", folder);
    const char *name = arena_format(&self->arena, "%s", basename(absolute));
    suite_case added = {.id = joined(basename(dirname(absolute)), name, &self->arena), .source = folder};
    file_list files = {0};
    bool read = read_case_folder(self, &added, "", &files);
    added.files.files = ls_arena_copy(&self->arena, files.items, files.count * sizeof *files.items);
    added.files.file_count = files.count;
    free(files.items);
    if (!added.fault && !added.files.input.data) added.fault = ENTRY_FILE " is missing (CNF-2)";
    *LIST_ADD(&self->cases) = added;
    return read;
}

bool is_case_directory(const char *folder) {
    static const char *const signs[] = {"case.json", HTML_FILE,   ERROR_FILE,
                                        AST_FILE,    TOKENS_FILE, FORMAT_FILE};
    ls_arena arena = harness_arena();
    bool has_sign = false;
    for (size_t i = 0; i < LS_COUNT(signs) && !has_sign; i++)
        has_sign = path_exists(joined(folder, signs[i], &arena));
    ls_arena_free(&arena);
    return has_sign;
}

// Adds the cases up to `depth` levels below `folder`. At that depth every folder is one.
static bool add_directories(suite *self, const char *folder, int depth) {
    if (depth == 0 || is_case_directory(folder) || path_exists(joined(folder, ENTRY_FILE, &self->arena)))
        return add_directory(self, folder);
    const char *const *names = path_list(folder, &self->arena);
    if (!names) return file_problem("read", folder);
    for (; *names; names++) {
        const char *path = joined(folder, *names, &self->arena);
        if (**names != '.' && path_is_folder(path) && !add_directories(self, path, depth - 1)) return false;
    }
    return true;
}

// The trees of NAME-cases.json are the group NAME, and those of any other list the group `filesystem`.
static bool add_list(suite *self, const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    int length = path_ends_with(name, list_ending) ? (int)(strlen(name) - strlen(list_ending)) : 0;
    return suite_add_list(self, path,
                          length ? arena_format(&self->arena, "%.*s", length, name) : "filesystem");
}

static bool add_suite_folder(suite *self, const char *folder) {
    ls_arena *arena = &self->arena;
    const char *cases = joined(folder, "cases", arena);
    const char *regressions = joined(folder, REGRESSIONS_GROUP, arena);
    if (path_is_folder(cases) && !add_directories(self, cases, 2)) return false;
    if (path_is_folder(regressions) && !add_directories(self, regressions, 1)) return false;

    const char *const *names = path_list(folder, arena);
    if (!names) return file_problem("read", folder);
    for (; *names; names++)
        if (**names != '.' && path_ends_with(*names, list_ending) &&
            !add_list(self, joined(folder, *names, arena)))
            return false;
    static const char *const upstream_lists[] = {"fixtures/filesystem/cases.json",
                                                 "fixtures/expr/cases.json"};
    for (size_t i = 0; i < LS_COUNT(upstream_lists); i++) {
        const char *path = joined(folder, upstream_lists[i], arena);
        if (path_exists(path) && !add_list(self, path)) return false;
    }
    return true;
}

bool suite_add_path(suite *self, const char *path) {
    path = arena_format(&self->arena, "%s", path);
    if (!path_is_folder(path)) return add_list(self, path);
    if (path_is_folder(joined(path, "tests/cases", &self->arena))) path = joined(path, "tests", &self->arena);
    size_t before = self->cases.count;
    if (!add_suite_folder(self, path)) return false;
    return self->cases.count > before || add_directories(self, path, 2);
}

bool suite_add_corpora(suite *self) {
    for (const char *const *path = paths_in_corpora(language_named("template"), "", &self->arena); *path;
         path++)
        if (!add_suite_folder(self, *path)) return false;
    return true;
}
