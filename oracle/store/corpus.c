#include "store/corpus.h"

#include "base/utf8.h"
#include "model/request_map.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "store/fixture.h"
#include "store/paths.h"
#include "store/recording.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

void corpus_free(corpus *self) {
    free(self->cases.items);
    ls_arena_free(&self->arena);
    *self = (corpus){0};
}

lockstep_text corpus_case_text(const language *lang, lockstep_text contents) {
    return lang->skips_bom ? ls_utf8_skip_bom(contents) : contents;
}

void corpus_append_case_file(const language *lang, const request *asked, ls_buffer *out) {
    // An input that starts with a byte order mark gets a second one, for the reader to skip.
    ls_buffer_append(out, asked->input.data,
                     asked->input.length - corpus_case_text(lang, asked->input).length);
    request_append_text(asked, out);
}

bool corpus_add_text_form(corpus *self, const char *path) {
    lockstep_text text;
    if (!read_file(path, &self->arena, &text)) return false;
    *LIST_ADD(&self->cases) =
        (corpus_case){request_from_text(corpus_case_text(self->lang, text), &self->arena), .file = path};
    return true;
}

static bool is_named_for(const language *lang, const char *path) {
    const corpus_reader *reader = lang->reader;
    return path_ends_with(path, lang->file_ending) || (reader && reader->claims(path, false));
}

bool corpus_is_another_languages(const language *lang, const char *path) {
    const language *const *owner = languages;
    while (*owner && !is_named_for(*owner, path)) owner++;
    return *owner && !is_named_for(lang, path) && !path_is_folder(path);
}

bool corpus_is_recording(const char *path) {
    return path_ends_with(path, ".jsonl") || path_ends_with(path, ".jsonl.gz");
}

static bool add_file(corpus *self, const char *path) {
    if (corpus_is_recording(path)) return recording_read(path, self, NULL);
    return path_ends_with(path, FIXTURE_ENDING) ? fixture_read(path, self) : corpus_add_text_form(self, path);
}

// What lies below a folder.
typedef struct survey {
    corpus *into;
    const corpus_reader *reader; // may be NULL
    bool claims_files;           // if not, the reader only gets folders
    const char *top;
    bool is_repository;
    LIST(const char *) claimed;
    LIST(const char *) others;
} survey;

static bool claim(survey *self, const char *path, bool is_folder) {
    if (!self->reader || !(is_folder || self->claims_files) || !self->reader->claims(path, is_folder))
        return false;
    *LIST_ADD(&self->claimed) = path;
    return true;
}

// Hidden files are other programs' own, but for those of the forges that run workflows.
static bool is_left_out(const survey *self, const char *name) {
    static const char *const forges[] = {".github", ".gitea", ".forgejo"};
    for (size_t i = 0; i < LS_COUNT(forges); i++)
        if (strcmp(name, forges[i]) == 0) return false;
    const char *libraries = self->reader ? self->reader->library_folder : NULL;
    bool is_result = strcmp(name, RESULTS_FILE) == 0 || path_ends_with(name, REQUESTS_ENDING);
    return *name == '.' || is_result || strcmp(name, "node_modules") == 0 || strcmp(name, OUT_FOLDER) == 0 ||
           (libraries && strcmp(name, libraries) == 0);
}

// A repository may be anybody's, and its cases end up in reports.
static bool leads_astray(const survey *self, const char *link) {
    char target[PATH_MAX];
    char root[PATH_MAX];
    if (!self->is_repository || !realpath(link, target) || !realpath(self->top, root) ||
        path_is_folder(target) || (path_is_below(target, root) && !strstr(target, "/.git/")))
        return false;
    if (is_named_for(self->into->lang, link)) note("%s links outside the project, and is left out", link);
    return true;
}

// A link to a folder could lead in a circle.
static bool survey_folder(survey *self, const char *folder) {
    if (claim(self, folder, true)) return true;
    ls_arena *arena = &self->into->arena;
    const char *const *names = path_list(folder, arena);
    if (!names) return file_problem("read", folder);
    for (const char *const *name = names; *name; name++)
        self->is_repository |= strcmp(*name, ".git") == 0 || strcmp(*name, ".github") == 0;
    for (; *names && !interrupted(); names++) {
        if (is_left_out(self, *names)) continue;
        const char *path =
            arena_format(arena, "%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", *names);
        struct stat file;
        if (lstat(path, &file) != 0) return file_problem("read", path);
        if (S_ISLNK(file.st_mode) && leads_astray(self, path)) continue;
        if (S_ISDIR(file.st_mode)) {
            if (!survey_folder(self, path)) return false;
        } else if (stat(path, &file) != 0) {
            if (is_named_for(self->into->lang, path)) return file_problem("read", path); // a broken link
        } else if (S_ISREG(file.st_mode) && !claim(self, path, false) &&
                   !corpus_is_another_languages(self->into->lang, path)) {
            *LIST_ADD(&self->others) = path;
        }
    }
    return true;
}

// In a folder of inputs, any file is one. In a project, only those that are named so.
static bool add_surveyed(const survey *found, const char *given) {
    corpus *self = found->into;
    bool had_project = self->has_project;
    self->has_project = false;
    if (found->claimed.count &&
        !found->reader->read(self, &(corpus_source){given, found->claimed.items, found->claimed.count}))
        return false;
    bool is_project = self->has_project || found->is_repository;
    self->has_project = had_project || is_project;
    for (size_t i = 0; i < found->others.count && !interrupted(); i++) {
        const char *path = found->others.items[i];
        bool is_named_so =
            path_ends_with(path, self->lang->file_ending) || path_ends_with(path, FIXTURE_ENDING);
        if ((is_named_so || !is_project) && !add_file(self, path)) return false;
    }
    return true;
}

static bool add_path(corpus *self, const char *path, bool claims_files) {
    path = arena_format(&self->arena, "%s", path);
    survey found = {self, self->lang->reader, .claims_files = claims_files, .top = path};
    bool is_folder = path_is_folder(path);
    if (!is_folder && !claim(&found, path, false)) return add_file(self, path);
    bool added = (!is_folder || survey_folder(&found, path)) && add_surveyed(&found, path);
    free((void *)found.claimed.items);
    free((void *)found.others.items);
    return added;
}

bool corpus_add_path(corpus *self, const char *path) {
    return add_path(self, path, true);
}

// Each seed is a whole case, whatever it imports.
bool corpus_add_folders(corpus *self, const char *relative) {
    for (const char *const *path = paths_in_corpora(self->lang, relative, &self->arena); *path; path++)
        if (!add_path(self, *path, false)) return false;
    for (const char *const *path = self->lang->seeds; path && *path && strcmp(relative, "seeds") == 0; path++)
        if (!add_path(self, *path, false)) return false;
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
    const char *path = lang->path ? lang->context_path : path_shipped(lang, "context.json", arena);
    return read_context(lang, path, arena, context);
}

bool corpus_context(const language *lang, ls_arena *arena, lockstep_text *context) {
    const char *own = path_own(lang, "context.json", arena);
    return !lang->path && path_exists(own) ? read_context(lang, own, arena, context)
                                           : corpus_shipped_context(lang, arena, context);
}

void corpus_add_generated(corpus *self, const char *op, const char *without, size_t count) {
    enum { MAX_INPUT_BYTES = 1000 };
    const grammar *rules = language_grammar(self->lang, without, &self->arena);
    if (!rules) return;
    generator *maker = language_generator(rules, op, self->context);
    ls_random random = {0};
    for (size_t i = 0; i < count; i++) {
        lockstep_text text = generator_case(maker, &random, MAX_INPUT_BYTES);
        if (text.data)
            LIST_ADD(&self->cases)->asked =
                request_from_text(ls_arena_text(&self->arena, text), &self->arena);
    }
    generator_delete(maker);
    corpus_drop_repeats(self);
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

void corpus_drop_repeats(corpus *self) {
    request_map seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < self->cases.count; i++) {
        corpus_case *next = &self->cases.items[kept];
        *next = self->cases.items[i];
        kept += request_map_add(&seen, &next->asked, next);
    }
    self->cases.count = kept;
    request_map_free(&seen);
}
