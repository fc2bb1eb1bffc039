#include "languages/user/user.h"

#include "gen/generator.h"
#include "gen/parser.h"
#include "languages/user/settings.h"
#include "os/files.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_FIRST_INPUT = 24000 }; // what a hunt allows

typedef struct users_language {
    language base;
    const char *resolved; // its path; NULL if it only stands in for a language whose files are gone
    const grammar *grammar;
    ls_arena arena;
    struct users_language *next;
} users_language;

// Descriptors are compared by their addresses, so each is made once and kept.
static users_language *loaded;

// Its `parser` is NULL if there is no grammar.
typedef struct reading {
    parser *parser;
} reading;

static void *open_reading(const engine_setup *setup) {
    const users_language *lang = (const users_language *)setup->lang;
    reading *self = harness_allocate(1, sizeof *self);
    if (lang->base.grammar_path) self->parser = parser_new(lang->grammar, &harness_meter);
    return self;
}

static void close_reading(void *engine) {
    reading *self = engine;
    if (self->parser) parser_delete(self->parser);
    free(self);
}

static void add_spans(void *engine, lockstep_text source, syntax *out) {
    const reading *self = engine;
    if (self->parser) {
        parser_spans(self->parser, source, out);
    } else {
        plain_spans(source, out);
    }
}

static users_language *new_language(const char *path) {
    static const recorded_pair no_pairs[] = {{0}};
    static const side_form forms[] = {{GRAMMAR_SIDE, &grammar_side}, {0}};
    users_language *self = harness_allocate(1, sizeof *self);
    self->arena = harness_arena();
    self->base = (language){.path = arena_format(&self->arena, "%s", path),
                            .pairs = no_pairs,
                            .output = OUTPUT_JSON,
                            .forms = forms,
                            .open = open_reading,
                            .close = close_reading,
                            .spans = add_spans};
    return self;
}

static const language *keep_if(bool is_usable, users_language *self) {
    if (is_usable) {
        self->next = loaded;
        loaded = self;
        return &self->base;
    }
    ls_arena_free(&self->arena);
    free(self);
    return NULL;
}

// A grammar that would only fail later, in a fuzzer or a reducer, is refused here.
static const char *load_grammar(users_language *self) {
    const char *fault = NULL;
    grammar_setup wanted = language_grammar_setup(&self->base, NULL);
    if (!(self->grammar = grammar_load(&wanted, &self->arena, &fault))) return fault;
    generator *maker = generator_new(self->grammar, NULL, &harness_meter);
    bool generates = generator_case(maker, &(ls_random){0}, LONGEST_FIRST_INPUT).data;
    generator_delete(maker);
    if (!generates)
        return arena_format(&self->arena, "%s gives no input within %d bytes and a bounded amount of work",
                            wanted.path, LONGEST_FIRST_INPUT);
    parser *reader = parser_new(self->grammar, &harness_meter);
    if (!reader) return arena_format(&self->arena, "%s is too large to parse with", wanted.path);
    parser_delete(reader);
    self->base.simplest = grammar_simplest(self->grammar, &self->arena);
    return NULL;
}

static users_language *loaded_as(const char *name) {
    users_language *known = loaded;
    while (known && strcmp(known->base.name, name) != 0) known = known->next;
    return known;
}

// Stored files hold this path, so it is relative wherever it can be. It always has a slash.
static const char *portable_path(const char *given, ls_arena *arena) {
    lockstep_text path = ls_text_of(arena_format(arena, "%s%s", *given == '/' ? "" : "./", given));
    if (ls_text_ends_with(path, LS_TEXT("/" SETTINGS_FILE))) path.length -= strlen(SETTINGS_FILE);
    while (path.length > 2 && path.data[path.length - 1] == '/') path.length--;
    while (ls_text_starts_with(path, LS_TEXT("././")) || ls_text_starts_with(path, LS_TEXT("./../")))
        path = ls_text_slice(path, 2, path.length);
    const char *trimmed = ls_arena_text(arena, path).data;
    char here[PATH_MAX];
    if (*trimmed != '/' || !getcwd(here, sizeof here) || !path_is_below(trimmed, here) || !here[1])
        return trimmed;
    return trimmed[strlen(here)] ? arena_format(arena, ".%s", trimmed + strlen(here)) : "./";
}

static const language *load(const char *path, ls_buffer *error) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) *resolved = '\0';
    for (const users_language *known = loaded; known; known = known->next)
        if (known->resolved && strcmp(known->resolved, resolved) == 0) return &known->base;

    users_language *self = new_language(path);
    self->resolved = arena_format(&self->arena, "%s", resolved);
    const char *fault = settings_read(&self->base, &self->arena);
    const users_language *twin = fault ? NULL : loaded_as(self->base.name);
    if (twin && twin->resolved)
        fault = arena_format(&self->arena,
                             "%s and %s are both called %s; give one a \"name\" in a " SETTINGS_FILE,
                             twin->base.path, path, self->base.name);
    if (!fault) fault = load_grammar(self);
    if (fault) ls_buffer_append_string(error, fault);
    return keep_if(!fault, self);
}

// A bare word that happens to name a folder is more likely a slip than a folder of samples.
static bool claims(const char *word) {
    ls_arena arena = harness_arena();
    bool is_path = strchr(word, '/') || strchr(word, '.') ||
                   path_exists(arena_format(&arena, "%s/" SETTINGS_FILE, word));
    ls_arena_free(&arena);
    return *word && is_path;
}

static const language *find(const char *given, ls_buffer *error) {
    ls_arena arena = harness_arena();
    const language *found = load(portable_path(given, &arena), error);
    ls_arena_free(&arena);
    return found;
}

// A report can be read anywhere, and a grammar may have moved. So what is not found gets a stand-in, which
// lacks only the grammar and the seeds. Commands that need those are given their language by the user.
static const language *restore(const char *name, const cJSON *stored) {
    const users_language *known = loaded_as(name);
    const char *written = json_member_string(stored, "path");
    if (known || !written) return known ? &known->base : NULL;
    users_language *self = new_language("");
    self->base.path = json_text(written, &self->arena).data;
    ls_buffer ignored = harness_buffer();
    const language *found = claims(self->base.path) ? find(self->base.path, &ignored) : NULL;
    ls_buffer_free(&ignored);
    if (found && strcmp(found->name, name) != 0) found = NULL;
    const language *stand_in = keep_if(
        !found && settings_restore(&self->base, name, stored, &self->arena) && !load_grammar(self), self);
    return found ? found : stand_in;
}

const language_loader users_languages = {claims, find, restore};
