#include "project.h"

#include "base/utf8.h"
#include "languages/actions/repository.h"
#include "languages/yaml/project.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"

#include <stdlib.h>

typedef struct reading {
    corpus *into;
    const corpus_source *from;
    lockstep_workflow_engine *engine;

    // The workflow whose calls are being followed
    lockstep_text top;
    LIST(request_file) called;
    bool lacks_a_file;
} reading;

// Only a file that the survey found is read, so no call leads out of the repository.
static bool read_called(void *data, lockstep_text name, lockstep_text *text) {
    reading *self = data;
    ls_arena *arena = &self->into->arena;
    const char *path = arena_format(arena, "%.*s%s", LS_PRINTF_TEXT(self->top), name.data);
    size_t index = 0;
    while (index < self->from->count && strcmp(self->from->paths[index], path) != 0) index++;
    bool is_found = index < self->from->count && request_is_file_name(name) &&
                    !ls_text_is(name, WORKFLOW_INPUT_NAME) && read_file(path, arena, text);
    self->lacks_a_file |= !is_found;
    if (is_found &&
        !request_find_file(&(request){.files = self->called.items, .file_count = self->called.count}, name))
        *LIST_ADD(&self->called) = (request_file){ls_arena_text(arena, name).data, *text};
    return is_found;
}

// A case with files fails on any call that they do not answer, so it is made only if they answer all.
static void add_with_calls(reading *self, corpus_case alone) {
    self->top = ls_text(alone.file, repository_top_length(alone.file));
    self->called.count = 0;
    self->lacks_a_file = false;
    lockstep_workflow *workflow = NULL;
    lockstep_workflow_source source = {alone.asked.input, WORKFLOW_INPUT_NAME, read_called, self};
    lockstep_workflow_load(self->engine, &source, &workflow);
    lockstep_workflow_free(workflow);
    if (self->lacks_a_file || !self->called.count) return;
    alone.asked.files =
        ls_arena_copy(&self->into->arena, self->called.items, self->called.count * sizeof(request_file));
    alone.asked.file_count = self->called.count;
    *LIST_ADD(&self->into->cases) = alone;
}

// A workflow that does not load is a case like any other, but one that is not text has no answer.
static bool add_workflow(reading *self, const char *path) {
    corpus_case alone = {.file = path};
    if (!read_file(path, &self->into->arena, &alone.asked.input) || !refuse_utf16(path, alone.asked.input))
        return false;
    if (!ls_utf8_is_valid(alone.asked.input)) return problem("%s is not UTF-8 text", path);
    *LIST_ADD(&self->into->cases) = alone;
    add_with_calls(self, alone);
    return true;
}

static bool add_if_shaped_so(reading *self, const char *path) {
    ls_arena arena = harness_arena();
    lockstep_text text;
    const lockstep_workflow_node *root = NULL;
    bool is_read = read_file(path, &arena, &text);
    if (is_read) lockstep_workflow_read_yaml(self->engine, text.data, text.length, &root);
    bool is_workflow = is_shaped_as_workflow(root);
    ls_arena_free(&arena);
    return is_workflow ? corpus_add_text_form(self->into, path) : is_read;
}

static bool is_repository(const corpus_source *from, ls_arena *arena) {
    for (size_t i = 0; i < from->count; i++)
        if (repository_top_length(from->paths[i]) != SIZE_MAX) return true;
    return path_exists(arena_format(arena, "%s/.git", from->given)) ||
           path_exists(arena_format(arena, "%s/.github", from->given));
}

// It goes on after a faulty file, so that one run names them all.
static bool read_workflows(corpus *into, const corpus_source *from) {
    reading self = {into, from, .engine = lockstep_workflow_engine_new(NULL)};
    if (!self.engine) return problem("out of memory");
    into->has_project = is_repository(from, &into->arena);
    bool is_read = true;
    for (size_t i = 0; i < from->count && !interrupted(); i++) {
        const char *path = from->paths[i];
        is_read &= repository_top_length(path) != SIZE_MAX ? add_workflow(&self, path)
                   : into->has_project                     ? add_if_shaped_so(&self, path)
                                                           : corpus_add_text_form(into, path);
    }
    free(self.called.items);
    lockstep_workflow_engine_free(self.engine);
    return is_read;
}

const corpus_reader workflow_reader = {claims_yaml, .read = read_workflows};
