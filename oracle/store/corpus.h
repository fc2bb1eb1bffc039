// The cases of one language that a run compares, from files, folders, fixtures and recordings.
#ifndef LOCKSTEP_STORE_CORPUS_H
#define LOCKSTEP_STORE_CORPUS_H

#include "model/language.h"

enum { CORPUS_MAX_CASES = 2000000 };

typedef struct corpus_case {
    request asked;
    const answer *recorded; // NULL if it brings none
    const char *oracle;     // who gave it
    const char *file;       // where the case is from
    size_t line;            // 0 for a whole file
    bool is_text_only;      // the answer is what a plain command printed
} corpus_case;

typedef struct corpus {
    const language *lang;
    // The run's named values. A case that was recorded with others carries them as its own.
    lockstep_text context;
    bool has_text_only_answers;   // it holds a recording of a plain command
    bool has_project;             // it holds a real project's cases, which no recording will have
    const char *const *libraries; // more folders to find imports in, ending with NULL; may be NULL
    ls_arena arena;
    LIST(corpus_case) cases;
} corpus;

static inline corpus corpus_make(const language *lang, lockstep_text context) {
    return (corpus){.lang = lang, .context = context, .arena = harness_arena()};
}

void corpus_free(corpus *self);

// Whether a file's name says that it is for some other language.
bool corpus_is_another_languages(const language *lang, const char *path);

bool corpus_is_recording(const char *path);

// The text form of the case in a file, read as the language's command would read it; and the reverse.
lockstep_text corpus_case_text(const language *lang, lockstep_text contents);
void corpus_append_case_file(const language *lang, const request *asked, ls_buffer *out);

// These say why when they fail.

// Adds a recording (.jsonl or .jsonl.gz), a fixture, a case in its text form, a file that the language's
// reader claims, or all of those below a folder.
bool corpus_add_path(corpus *self, const char *path);
bool corpus_add_text_form(corpus *self, const char *path);

// Adds the user's and the shipped `seeds` or `regressions`.
bool corpus_add_folders(corpus *self, const char *relative);

// The named values of a language, empty if it has none: the shipped ones, or the user's if there are any.
bool corpus_shipped_context(const language *lang, ls_arena *arena, lockstep_text *context);
bool corpus_context(const language *lang, ls_arena *arena, lockstep_text *context);

// Adds up to `count` cases from the language's grammar, the same ones each time. `op` and `without` may be
// NULL.
void corpus_add_generated(corpus *self, const char *op, const char *without, size_t count);

// Keeps the cases of `op`, and asks those of the default op that too, which drops their answers.
void corpus_select_op(corpus *self, const char *op);

// Keeps the first of each case.
void corpus_drop_repeats(corpus *self);

// The files and folders that a reader claimed at or below the path `given`.
typedef struct corpus_source {
    const char *given;
    const char *const *paths;
    size_t count;
} corpus_source;

// Takes cases from a language's files as projects keep them, such as expressions from workflows.
typedef struct corpus_reader {
    bool (*claims)(const char *path, bool is_folder);
    bool (*read)(corpus *into, const corpus_source *from);
    const char *library_folder; // the name of folders that hold others' code; may be NULL
} corpus_reader;

#endif
