#include "harness/corpus.h"

#include "conform/sides.h"
#include "harness/console.h"
#include "harness/fixture.h"
#include "harness/paths.h"
#include "harness/recording.h"

#include <stdlib.h>
#include <sys/stat.h>

void corpus_free(corpus *self) {
    free(self->cases.items);
    ls_arena_free(&self->arena);
    *self = (corpus){0};
}

static bool add_text_form(corpus *self, const char *path) {
    lockstep_text text;
    if (!read_file(path, &self->arena, &text)) return false;
    *LIST_ADD(&self->cases) = (corpus_case){request_from_text(text, &self->arena), .file = path};
    return true;
}

static bool is_another_languages(const corpus *self, const char *path) {
    for (const language *const *other = languages; *other; other++)
        if (*other != self->lang && path_ends_with(path, (*other)->file_ending)) return true;
    return false;
}

static bool add_file(corpus *self, const char *path, bool was_named) {
    if (path_ends_with(path, ".jsonl") || path_ends_with(path, ".jsonl.gz"))
        return recording_read(path, self, NULL);
    if (path_ends_with(path, "-cases.json")) return corpus_add_template_cases(self, path);
    if (path_ends_with(path, FIXTURE_ENDING)) return fixture_read(path, self);
    return (!was_named && is_another_languages(self, path)) || add_text_form(self, path);
}

// Hidden files are other programs' own, and a link to a folder could lead in a circle.
static bool add_folder(corpus *self, const char *folder) {
    if (is_case_directory(folder, &self->arena)) return corpus_add_template_cases(self, folder);
    const char *const *names = path_list(folder, &self->arena);
    if (!names) return file_problem("read", folder);
    for (; *names && !interrupted(); names++) {
        if (**names == '.') continue;
        const char *path =
            arena_format(&self->arena, "%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", *names);
        struct stat file;
        if (lstat(path, &file) != 0) return file_problem("read", path);
        if (S_ISDIR(file.st_mode)) {
            if (!add_folder(self, path)) return false;
        } else if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && !add_file(self, path, false)) {
            return false;
        }
    }
    return true;
}

bool corpus_add_path(corpus *self, const char *path) {
    path = arena_format(&self->arena, "%s", path);
    return path_is_folder(path) ? add_folder(self, path) : add_file(self, path, true);
}

bool corpus_add_folders(corpus *self, const char *relative) {
    for (const char *const *path = paths_in_corpora(self->lang, relative, &self->arena); *path; path++)
        if (!corpus_add_path(self, *path)) return false;
    return true;
}

static bool read_context(const language *lang, const char *path, ls_arena *arena, lockstep_text *context) {
    *context = LS_TEXT("");
    if (!lang->has_context) return true;
    cJSON *values = read_json_file(path);
    bool usable = values && (cJSON_IsObject(values) || problem("%s: not a JSON object", path));
    if (usable) *context = json_compact(values, arena);
    cJSON_Delete(values);
    return usable;
}

bool corpus_shipped_context(const language *lang, ls_arena *arena, lockstep_text *context) {
    return read_context(lang, path_shipped(lang, "context.json", arena), arena, context);
}

bool corpus_context(const language *lang, ls_arena *arena, lockstep_text *context) {
    const char *own = path_own(lang, "context.json", arena);
    return path_exists(own) ? read_context(lang, own, arena, context)
                            : corpus_shipped_context(lang, arena, context);
}

void corpus_select_op(corpus *self, const char *op) {
    size_t kept = 0;
    for (size_t i = 0; i < self->cases.count; i++) {
        corpus_case next = self->cases.items[i];
        if (op && !next.asked.op.length) {
            next.asked.op = ls_text_of(op);
            next.recorded = NULL;
        }
        if (ls_text_is(next.asked.op, op)) self->cases.items[kept++] = next;
    }
    self->cases.count = kept;
}
