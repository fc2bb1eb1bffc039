// A grammar, read from the files that docs/grammars.md describes.
//
// Everything in gen/ takes its memory from a meter whose allocator does not return on failure.
#ifndef LOCKSTEP_GEN_GRAMMAR_H
#define LOCKSTEP_GEN_GRAMMAR_H

#include "base/arena.h"
#include "base/buffer.h"

typedef struct grammar grammar;
typedef struct grammar_rule grammar_rule;

// A file that is compiled in.
typedef struct named_text {
    const char *name;
    lockstep_text text;
} named_text;

// The files of gen/grammars/, named without ".grammar" and ending with a row of zeros.
extern const named_text grammar_sources[];

// What a user's language without a grammar has in its place: lines, brackets and tokens.
#define PLAIN_GRAMMAR "plain"

typedef struct grammar_setup {
    const char *name;
    const char *without; // features to leave out, with commas between; unknown ones are ignored
    const char *folder;  // read NAME.grammar from here, where there is one, and not the built-in file
    const char *path;    // a user's .grammar or .abnf file, read in place of NAME.grammar
    const char *start;   // the rule for a whole input, if it is not `start` or the first one in ABNF
    lockstep_text text;  // if its `data` is set, what `path` holds; no file is read then
} grammar_setup;

// The grammar lives in `arena`. On failure returns NULL, with the place and the cause in `*error`.
const grammar *grammar_load(const grammar_setup *setup, ls_arena *arena, const char **error);

// The rule `name`, which may be "common.NAME"; NULL if there is none, or if it needs a left-out feature.
const grammar_rule *grammar_find(const grammar *self, const char *name);

// The rule for a whole input.
const grammar_rule *grammar_start(const grammar *self);

// The rule `name`_`op` if there is one, or else `name`. `op` may be NULL.
const grammar_rule *grammar_find_for_op(const grammar *self, const char *name, const char *op);

typedef struct text_list {
    const lockstep_text *items;
    size_t count;
} text_list;

// The index of `text`, or `list.count`.
size_t text_list_find(text_list list, lockstep_text text);

// Every feature that the grammar names, left out or not, sorted.
text_list grammar_features(const grammar *self);
bool grammar_uses_feature(const grammar *self, const char *name);

// The grammar's own fixed texts, without the blanks around them, sorted.
text_list grammar_words(const grammar *self);

// Writes the words in the dictionary format of libFuzzer and AFL++.
void grammar_write_dictionary(const grammar *self, ls_buffer *out);

#endif
