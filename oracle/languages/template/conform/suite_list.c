// Reading a JSON list of file trees or of expression vectors.
#include "languages/template/conform/suite.h"
#include "os/console.h"
#include "os/files.h"

static const char *check_texts(const cJSON *entry, const char *key, bool is_required, ls_arena *arena) {
    const cJSON *texts = json_member(entry, key);
    if (!is_required && (!texts || cJSON_IsNull(texts))) return NULL;
    if (!cJSON_IsObject(texts)) return arena_format(arena, "\"%s\" is missing, or is not an object", key);
    for (const cJSON *text = texts->child; text; text = text->next) {
        if (!cJSON_IsString(text))
            return arena_format(arena, "\"%s\" holds a value that is not a string", key);
        // Only a link's target is a name too.
        const char *name = is_required || !tree_is_name(text->string) ? text->string : text->valuestring;
        if (!tree_is_name(name)) return arena_format(arena, "\"%s\" is not a path below the root", name);
    }
    return NULL;
}

static const char *read_links(suite_case *into, const cJSON *entry, ls_arena *arena) {
    static const char *const keys[] = {"hardLinks", "symbolicLinks"};
    size_t count = 0;
    for (size_t i = 0; i < LS_COUNT(keys); i++) {
        const char *fault = check_texts(entry, keys[i], false, arena);
        if (fault) return fault;
        count += (size_t)cJSON_GetArraySize(json_member(entry, keys[i]));
    }
    tree_link *links = ls_arena_zeroed(arena, count, sizeof *links);
    into->links = (link_list){links, count};
    for (size_t i = 0; i < LS_COUNT(keys); i++) {
        const cJSON *named = json_member(entry, keys[i]);
        for (const cJSON *link = named ? named->child : NULL; link; link = link->next)
            *links++ = (tree_link){link->string, link->valuestring, .is_symbolic = i == 1};
    }
    return NULL;
}

static const char *read_tree(suite *self, suite_case *into, const cJSON *entry) {
    const char *fault = suite_read_rules(into, entry);
    if (!fault) fault = check_texts(entry, "files", true, &self->arena);
    if (!fault) fault = read_links(into, entry, &self->arena);
    if (!fault) fault = suite_read_result(self, into, CHECK_RENDER, json_member(entry, "expected"));
    if (fault) return fault;

    const cJSON *texts = json_member(entry, "files");
    request_file *files = ls_arena_zeroed(&self->arena, (size_t)cJSON_GetArraySize(texts), sizeof *files);
    into->files.files = files;
    for (const cJSON *file = texts->child; file; file = file->next) {
        lockstep_text text = json_text(file->valuestring, &self->arena);
        if (strcmp(file->string, ENTRY_FILE) == 0) {
            into->files.input = text;
        } else if (strcmp(file->string, "options.json") != 0) {
            files[into->files.file_count++] = (request_file){file->string, text};
        } else if ((fault = suite_read_options(self, into, text))) {
            return arena_format(&self->arena, "options.json: %s", fault);
        }
    }
    return into->files.input.data || into->links.count ? NULL : "\"files\" lacks " ENTRY_FILE;
}

static const char *check_vector(const cJSON *entry) {
    if (!json_member_string(entry, "expr")) return "\"expr\" is not a string";
    const cJSON *cases = json_member(entry, "cases");
    if (json_member(entry, "error"))
        return json_member_string(entry, "error") && !cases ? NULL
                                                            : "\"error\" must be a code, without \"cases\"";
    if (!cJSON_IsArray(json_member(entry, "tokens")) || !cJSON_IsObject(json_member(entry, "ast")) ||
        !cJSON_IsArray(cases))
        return "a vector needs \"tokens\", \"ast\" and \"cases\", or \"error\" (CNF-12)";
    for (const cJSON *each = cases->child; each; each = each->next)
        if (!json_member(each, "data") || !json_member(each, "value"))
            return "each of \"cases\" needs \"data\" and \"value\"";
    return NULL;
}

bool suite_add_list(suite *self, const char *path, const char *group) {
    const cJSON *list = *LIST_ADD(&self->documents) = read_json_file(path);
    if (!list) return false;
    if (!cJSON_IsArray(list)) return problem("%s: not a JSON array of cases", path);
    size_t number = 1;
    for (const cJSON *entry = list->child; entry; entry = entry->next, number++) {
        const char *name = json_member_string(entry, "name");
        if (!name) return problem("%s: case %zu has no \"name\"", path, number);
        bool is_vector = json_member(entry, "expr");
        suite_case added = {is_vector ? CASE_VECTOR : CASE_TREE,
                            arena_format(&self->arena, "%s/%s", is_vector ? "vector" : group, name), path,
                            .vector = is_vector ? entry : NULL};
        added.fault = is_vector ? check_vector(entry) : read_tree(self, &added, entry);
        *LIST_ADD(&self->cases) = added;
    }
    return true;
}
