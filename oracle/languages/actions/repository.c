#include "repository.h"

#include "base/go_text.h"
#include "base/utf8.h"
#include "languages/yaml/project.h"
#include "model/request_map.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"

size_t repository_top_length(const char *path) {
    static const char *const folders[] = {".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/"};
    size_t length = SIZE_MAX;
    for (size_t at = 0; path[at]; at++)
        for (size_t i = 0; i < LS_COUNT(folders) && (at == 0 || path[at - 1] == '/'); i++)
            if (strncmp(path + at, folders[i], strlen(folders[i])) == 0) length = at;
    return length;
}

bool refuse_utf16(const char *path, lockstep_text text) {
    bool is_utf16 = ls_text_starts_with(text, LS_TEXT("\xFF\xFE")) ||
                    ls_text_starts_with(text, LS_TEXT("\xFE\xFF")) ||
                    (text.length >= 2 && (!text.data[0] || !text.data[1]));
    return !is_utf16 || problem("%s is in UTF-16; save it as UTF-8", path);
}

static bool is_named_as_githubs(const char *path, ls_arena *arena) {
    const char *rooted = arena_format(arena, "/%s", path);
    return repository_top_length(path) != SIZE_MAX || path_ends_with(rooted, "/action.yml") ||
           path_ends_with(rooted, "/action.yaml");
}

static bool is_shaped_as_githubs(lockstep_workflow_engine *engine, lockstep_text text) {
    const lockstep_workflow_node *root = NULL;
    lockstep_workflow_read_yaml(engine, text.data, text.length, &root);
    return is_shaped_as_workflow(root) ||
           lockstep_workflow_node_get(lockstep_workflow_node_get(root, "runs"), "using");
}

typedef struct reading {
    corpus *into;
    lockstep_workflow_engine *engine;
    request_map seen;
    ls_arena arena; // for one file
} reading;

// An expression that is written twice is one case, from its first place.
static void add_expression(reading *self, const char *path, const lockstep_workflow_expression *found) {
    self->into->has_project = true;
    if (request_map_find(&self->seen, &(request){.input = found->text})) return;
    request *asked = LS_ARENA_NEW(&self->into->arena, request);
    asked->input = ls_arena_text(&self->into->arena, found->text);
    request_map_add(&self->seen, asked, asked);
    *LIST_ADD(&self->into->cases) = (corpus_case){*asked, .file = path, .line = found->line};
}

static bool read_expressions_of(reading *self, const char *path, bool is_named_so) {
    lockstep_text bytes;
    if (!read_file(path, &self->arena, &bytes)) return false;
    if ((is_named_so || ls_text_holds(bytes, LS_TEXT("$\0{\0{"))) && !refuse_utf16(path, bytes)) return false;
    ls_buffer repaired = harness_buffer();
    ls_go_append_repaired(&repaired, ls_utf8_skip_bom(bytes));
    lockstep_text text = arena_take(&self->arena, &repaired);
    // The shape of a file that is too large to read cannot be told.
    bool may_be_githubs = text.length > LOCKSTEP_WORKFLOW_MAX_LENGTH && ls_text_holds(text, LS_TEXT("${{"));
    if (!is_named_so && !may_be_githubs && !is_shaped_as_githubs(self->engine, text)) return true;

    const lockstep_workflow_expression *found = NULL;
    size_t count = 0;
    lockstep_workflow_status status =
        lockstep_workflow_find_expressions(self->engine, text.data, text.length, &found, &count);
    for (size_t i = 0; i < count; i++) add_expression(self, path, &found[i]);
    if (status == LOCKSTEP_WORKFLOW_OK) return true;
    const lockstep_workflow_error *error = lockstep_workflow_engine_error(self->engine);
    // That is how the runner refuses a file that is empty or all comments, which hides no expression.
    if (ls_text_is(error->message, "Expected document start parse event")) return true;
    const char *line = error->place.line ? arena_format(&self->arena, ":%zu", error->place.line) : "";
    return problem("%s%s: %.*s", path, line, LS_PRINTF_TEXT(error->message));
}

// It goes on after a faulty file, so that one run names them all.
static bool read_expressions(corpus *into, const corpus_source *from) {
    reading self = {into, lockstep_workflow_engine_new(NULL), .arena = harness_arena()};
    if (!self.engine) return problem("out of memory");
    bool is_read = true;
    for (size_t i = 0; i < from->count && !interrupted(); i++, ls_arena_reset(&self.arena)) {
        const char *path = from->paths[i];
        is_read &=
            read_expressions_of(&self, path, path == from->given || is_named_as_githubs(path, &self.arena));
    }
    lockstep_workflow_engine_free(self.engine);
    ls_arena_free(&self.arena);
    request_map_free(&self.seen);
    return is_read;
}

const corpus_reader expression_reader = {claims_yaml, .read = read_expressions};
