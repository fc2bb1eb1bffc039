// The cases of one language that a run compares, from files, folders, fixtures and recordings.
#ifndef LOCKSTEP_HARNESS_CORPUS_H
#define LOCKSTEP_HARNESS_CORPUS_H

#include "model/language.h"

enum { CORPUS_MAX_CASES = 2000000 };

typedef struct corpus_case {
    request asked;
    const answer *recorded; // NULL if it brings none
    const char *oracle;     // who gave it
    const char *file;       // where the case is from
    size_t line;            // 0 for a whole file
} corpus_case;

typedef struct corpus {
    const language *lang;
    // The run's named values. A case that was recorded with others carries them as its own.
    lockstep_text context;
    bool has_text_only_answers; // it holds a recording of a plain command
    ls_arena arena;
    LIST(corpus_case) cases;
} corpus;

static inline corpus corpus_make(const language *lang, lockstep_text context) {
    return (corpus){.lang = lang, .context = context, .arena = harness_arena()};
}

void corpus_free(corpus *self);

// These say why when they fail.

// Adds a recording (.jsonl or .jsonl.gz), a fixture, a case in its text form, or all below a folder.
bool corpus_add_path(corpus *self, const char *path);

// Adds the user's and the shipped `seeds` or `regressions`.
bool corpus_add_folders(corpus *self, const char *relative);

// The named values of a language, empty if it has none: the shipped ones, or the user's if there are any.
bool corpus_shipped_context(const language *lang, ls_arena *arena, lockstep_text *context);
bool corpus_context(const language *lang, ls_arena *arena, lockstep_text *context);

// Keeps the cases of `op`, and asks those of the default op that too, which drops their answers.
void corpus_select_op(corpus *self, const char *op);

#endif
