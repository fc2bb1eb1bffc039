// Jsonnet programs with their imports. A case finds a file by its exact name and never reaches the file
// system, so each imported file gets a name without folders, and the imports are rewritten to match.
#include "jsonnet/syntax/lexer.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "store/corpus.h"

#include <libgen.h>
#include <limits.h>
#include <lockstep/jsonnet.h>
#include <stdlib.h>
#include <sys/stat.h>

// One file, as code or as the data of importstr and importbin. Its text is shared by all cases that have it.
typedef struct unit {
    const char *path; // resolved
    bool is_code;
    const char *name; // NULL until it is imported
    lockstep_text text;
    LIST(struct unit *) imports;
    size_t visit; // the last program that reached it, from 1
} unit;

typedef struct project {
    corpus *into;
    LIST(const char *) roots; // resolved: the project's, and then the library folders as they were given
    LIST(unit *) units;       // those from `loaded` on have no text yet
    size_t loaded;
    ls_table by_path[2]; // as data, and as code
    ls_table by_name;
    lockstep_jsonnet *parser;
    size_t missing;
    const char *first_missing; // in words
    const char *outside;       // what the latest search found outside the roots; may be NULL
} project;

static const char *resolve(const char *folder, const char *path, ls_arena *arena) {
    char real[PATH_MAX];
    if (*path != '/') path = arena_format(arena, "%s/%s", folder, path);
    return realpath(path, real) ? arena_format(arena, "%s", real) : NULL;
}

static const char *parent_of(const char *path, ls_arena *arena) {
    return dirname(ls_arena_copy(arena, path, strlen(path) + 1));
}

static bool holds(const char *folder, const char *name, ls_arena *arena) {
    return path_exists(arena_format(arena, "%s/%s", folder, name));
}

// The nearest repository around `start`; or else the outermost jsonnet-bundler project; or else `start`.
static const char *root_around(const char *start, ls_arena *arena) {
    const char *root = start;
    for (const char *folder = start; strcmp(folder, "/") != 0; folder = parent_of(folder, arena)) {
        if (holds(folder, ".git", arena)) return folder;
        if (holds(folder, "jsonnetfile.json", arena)) root = folder;
    }
    return root;
}

// A project may be anybody's, and its cases end up in reports, so nothing outside the roots is read.
static const char *find_in(project *self, const char *folder, const char *path, ls_arena *arena) {
    const char *found = resolve(folder, path, arena);
    struct stat file;
    if (!found || stat(found, &file) != 0 || !S_ISREG(file.st_mode) || strstr(found, "/.git/")) return NULL;
    for (size_t i = 0; i < self->roots.count; i++)
        if (path_is_below(found, self->roots.items[i])) return found;
    self->outside = found;
    return NULL;
}

// Beside the importing file; in the library folders, the last first; then in lib/, vendor/ and the top of
// each project around that file.
static const char *find_import(project *self, const unit *from, const char *path, ls_arena *arena) {
    const char *folder = parent_of(from->path, arena);
    const char *found = find_in(self, folder, path, arena);
    for (size_t i = self->roots.count; !found && --i > 0;)
        found = find_in(self, self->roots.items[i], path, arena);
    for (const char *root = self->roots.items[0]; !found && path_is_below(folder, root);
         folder = parent_of(folder, arena)) {
        static const char *const parts[] = {"lib", "vendor", "."};
        bool is_root = strcmp(folder, root) == 0;
        bool is_project = is_root || holds(folder, "jsonnetfile.json", arena);
        for (size_t i = 0; i < LS_COUNT(parts) && is_project && !found; i++)
            found = find_in(self, arena_format(arena, "%s/%s", folder, parts[i]), path, arena);
        if (is_root) break;
    }
    return found;
}

static unit *unit_of(project *self, const char *path, bool is_code) {
    ls_arena *arena = &self->into->arena;
    unit *known = ls_table_find(&self->by_path[is_code], ls_text_of(path));
    if (known) return known;
    lockstep_text kept = ls_arena_text(arena, ls_text_of(path));
    unit *added = *LIST_ADD(&self->units) = ls_table_add(&self->by_path[is_code], arena, kept, sizeof *added);
    *added = (unit){kept.data, .is_code = is_code};
    return added;
}

// A file keeps its own name if that is free. Otherwise its folder's name goes before it, and then a number.
static const char *name_of(project *self, unit *file) {
    ls_arena *arena = &self->into->arena;
    const char *own = strrchr(file->path, '/') + 1;
    for (size_t attempt = 0; !file->name; attempt++) {
        const char *name = own;
        if (attempt > 0)
            name = arena_format(arena, "%s-%s", strrchr(parent_of(file->path, arena), '/') + 1, own);
        if (attempt > 1) name = arena_format(arena, "%zu-%s", self->by_name.count + attempt, name);
        if (!request_is_file_name(ls_text_of(name)) || strlen(name) > NAME_MAX)
            name = arena_format(arena, "file-%zu", self->by_name.count + attempt);
        bool is_the_programs = strcmp(name, self->into->lang->input_name) == 0;
        if (!is_the_programs && names_add(&self->by_name, name, arena)) file->name = name;
    }
    return file->name;
}

// The file that the string `literal` of an import names, or NULL.
static unit *imported(project *self, const unit *from, lockstep_text literal, bool is_code,
                      const char **written, ls_arena *arena) {
    const lockstep_jsonnet_result *parsed =
        lockstep_jsonnet_parse(self->parser, LS_TEXT(""), literal, LOCKSTEP_JSONNET_RAW);
    if (parsed->status != LOCKSTEP_JSONNET_OK || strlen(parsed->tree->text.data) != parsed->tree->text.length)
        return NULL;
    self->outside = NULL;
    const char *found = find_import(self, from, *written = parsed->tree->text.data, arena);
    if (found) return unit_of(self, found, is_code);
    if (self->missing++ > 0) return NULL;
    self->first_missing =
        self->outside
            ? arena_format(&self->into->arena, "%s imports %s, which is outside the project", from->path,
                           self->outside)
            : arena_format(&self->into->arena, "%s imports %s, which is not found", from->path, *written);
    return NULL;
}

// A source that does not lex keeps the imports before its fault.
static void link_imports(project *self, unit *file) {
    lockstep_text source = file->text;
    ls_buffer rewritten = harness_buffer();
    ls_arena scratch = harness_arena();
    size_t copied = 0;
    jast_lexer lexer;
    for (jast_lexer_start(&lexer, source, true); lexer.token.kind > JAST_TOKEN_INVALID;
         ls_arena_reset(&scratch)) {
        jast_token_kind keyword = lexer.token.kind;
        jast_lexer_advance(&lexer);
        bool is_import = keyword == JAST_TOKEN_IMPORT || keyword == JAST_TOKEN_IMPORTSTR ||
                         keyword == JAST_TOKEN_IMPORTBIN;
        if (!is_import || lexer.token.kind != JAST_TOKEN_STRING) continue;
        jast_range range = lexer.token.range;
        const char *written = NULL;
        unit *target = imported(self, file, ls_text_slice(source, range.begin, range.end),
                                keyword == JAST_TOKEN_IMPORT, &written, &scratch);
        if (!target) continue;
        *LIST_ADD(&file->imports) = target;
        if (strcmp(name_of(self, target), written) == 0) continue;
        ls_buffer_append_text(&rewritten, ls_text_slice(source, copied, range.begin));
        json_write_string(&(json_writer){.out = &rewritten}, NULL, target->name);
        copied = range.end;
    }
    if (copied) {
        ls_buffer_append_text(&rewritten, ls_text_slice(source, copied, source.length));
        file->text = arena_take(&self->into->arena, &rewritten);
    }
    ls_arena_free(&scratch);
}

static bool load_units(project *self) {
    for (; self->loaded < self->units.count; self->loaded++) {
        unit *file = self->units.items[self->loaded];
        if (!read_file(file->path, &self->into->arena, &file->text)) return false;
        // A case in its text form has its files with it.
        bool is_bare =
            !file->name && ls_text_equal(request_from_text(file->text, &self->into->arena).input, file->text);
        if (file->is_code && (file->name || is_bare)) link_imports(self, file);
    }
    return true;
}

// Adds a program with all that it may import, directly or not.
static void add_program(project *self, unit *program, const char *path, size_t visit) {
    ls_arena *arena = &self->into->arena;
    LIST(unit *) reached = {0};
    for (size_t done = 0; done <= reached.count; done++) {
        const unit *file = done ? reached.items[done - 1] : program;
        for (size_t i = 0; i < file->imports.count; i++) {
            if (file->imports.items[i]->visit == visit) continue;
            file->imports.items[i]->visit = visit;
            *LIST_ADD(&reached) = file->imports.items[i];
        }
    }
    request_file *files = ls_arena_array(arena, reached.count, sizeof *files);
    for (size_t i = 0; i < reached.count; i++)
        files[i] = (request_file){reached.items[i]->name, reached.items[i]->text};
    request asked = {program->text, .files = files, .file_count = reached.count};
    *LIST_ADD(&self->into->cases) =
        (corpus_case){reached.count ? asked : request_from_text(program->text, arena), .file = path};
    self->into->has_project |= reached.count > 0;
    free((void *)reached.items);
}

static bool add_library(project *self, const char *folder, bool must_exist) {
    const char *found = resolve(".", folder, &self->into->arena);
    if (found) *LIST_ADD(&self->roots) = found;
    return found || !must_exist || file_problem("read", folder);
}

// As in the jsonnet command, the last -J comes first, and then the first of JSONNET_PATH.
static bool find_roots(project *self, const char *given) {
    ls_arena *arena = &self->into->arena;
    const char *start = resolve(".", given, arena);
    if (!start) return file_problem("read", given);
    *LIST_ADD(&self->roots) = root_around(path_is_folder(start) ? start : parent_of(start, arena), arena);
    const char *setting = getenv("JSONNET_PATH");
    char *listed = ls_arena_copy(arena, setting ? setting : "", setting ? strlen(setting) + 1 : 1);
    while (*listed) {
        char *last = strrchr(listed, ':') ? strrchr(listed, ':') : listed;
        const char *folder = last + (*last == ':');
        if (*folder) add_library(self, folder, false);
        *last = '\0';
    }
    for (const char *const *folder = self->into->libraries; folder && *folder; folder++)
        if (!add_library(self, *folder, true)) return false;
    return true;
}

static bool read_programs(corpus *into, const corpus_source *from) {
    project self = {into, .parser = lockstep_jsonnet_new(NULL)};
    bool is_read = (self.parser || problem("out of memory")) && find_roots(&self, from->given);
    for (size_t i = 0; i < from->count && is_read && !interrupted(); i++) {
        const char *path = resolve(".", from->paths[i], &into->arena);
        unit *program = path ? unit_of(&self, path, true) : NULL;
        is_read = program ? load_units(&self) : file_problem("read", from->paths[i]);
        if (program && is_read) add_program(&self, program, from->paths[i], i + 1);
    }
    if (self.missing && is_read)
        note("%s%s; -J adds a folder", self.first_missing,
             self.missing > 1 ? arena_format(&into->arena, ", and %s more imports are left out",
                                             grouped(self.missing - 1).text)
                              : "");
    for (size_t i = 0; i < self.units.count; i++) free((void *)self.units.items[i]->imports.items);
    free((void *)self.units.items);
    free((void *)self.roots.items);
    lockstep_jsonnet_delete(self.parser);
    return is_read;
}

static bool claims_program(const char *path, bool is_folder) {
    return !is_folder && (path_ends_with(path, ".jsonnet") || path_ends_with(path, ".libsonnet"));
}

const corpus_reader jsonnet_reader = {claims_program, read_programs, .library_folder = "vendor"};
