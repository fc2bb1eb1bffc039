// What the readers of the two notations share: read.c reads `.grammar` files, and abnf.c reads ABNF.
//
// The first error unwinds to grammar_load, so the arena and the loader own all memory.
#ifndef LOCKSTEP_GEN_LOAD_H
#define LOCKSTEP_GEN_LOAD_H

#include "gen/tree.h"

#include <setjmp.h>

enum { MAX_COUNT = 1 << 24 }; // of a repetition

typedef struct source_file {
    const char *name;   // by which other files refer to it
    const char *prefix; // of its rules' keys
    const char *shown;  // in messages
    bool is_built_in;
    lockstep_text text;
    struct definition *definitions;
    ls_table by_name; // each reader's own record of a rule
    struct source_file *next;
} source_file;

typedef struct loader {
    const grammar_setup *setup;
    const char *folder; // where to look for a file before the built-in ones; may be NULL
    ls_arena *arena;
    grammar *grammar;
    grammar_rule **last_rule;
    source_file *files;
    ls_buffer scratch, slots, features, used_features, limits;
    size_t nesting, bytes_read;
    const char *error;
    jmp_buf on_error;
} loader;

// A place in a file.
typedef struct reader {
    loader *loader;
    source_file *file; // NULL before the first is open
    size_t at, end;

    // In a `.grammar` file, the rule that is being read.
    const struct definition *definition;
    const struct argument *arguments;
    const char *key;
} reader;

// The byte at the place, or -1.
static inline int here(const reader *self) {
    return self->at < self->end ? (unsigned char)self->file->text.data[self->at] : -1;
}

static inline bool accept_here(reader *self, char c) {
    if (here(self) != c) return false;
    self->at++;
    return true;
}

// Ends the loading, with the place before the message.
__attribute__((format(printf, 2, 3))) _Noreturn void fail(const reader *self, const char *format, ...);
_Noreturn void fail_at_character(const reader *self);

// Moves the loader's `scratch` to the arena.
const char *take_scratch(loader *self);

// These fail once a grammar passes its limits. Pair enter_nesting with `nesting--`.
void enter_nesting(const reader *self);
void count_item(const reader *self);
grammar_item *new_item(const reader *self, item_kind kind);
grammar_item *new_range(const reader *self, int64_t low, int64_t high);
grammar_rule *new_rule(const reader *self, const char *key); // with a choice of no alternatives

// WANTED.grammar, as the file that `from` is in means it.
source_file *load_file(const reader *from, lockstep_text wanted);

// read.c
grammar_rule *read_rule(const reader *from, const char *name);
void read_all_rules(const reader *from, lockstep_text file_name);

// abnf.c. The first returns the rule `start`, or else the first; the second comes after grammar_analyze.
grammar_rule *abnf_read(reader *self, const char *start);
void abnf_check_endings(reader *self);

#endif
