// Small edits of text, which the generator and the mutator share.
#ifndef LOCKSTEP_GEN_EDIT_H
#define LOCKSTEP_GEN_EDIT_H

#include "base/buffer.h"
#include "base/random.h"

// What starts each section's heading in the text form of a case.
#define SECTION_MARKER "\n%%lockstep "

// Where the first section at or after `from` starts, or the text's length.
size_t section_start(lockstep_text text, size_t from);

// Changes the case of the ASCII letters: to upper, to lower, of one, or of each at random.
void change_case(char *text, size_t length, ls_random *random);

// Appends `text` with `from` spaces fewer and `to` more at the start of each line but the first.
void append_reindented(ls_buffer *out, lockstep_text text, size_t from, size_t to);

// Replaces the bytes from `start` to `end`. `text` does not point into the buffer.
void buffer_replace(ls_buffer *self, size_t start, size_t end, lockstep_text text);

// Adds `"key": value` to the JSON object that opens at `brace`. Implementations read a repeated key in
// different ways, so the first value stays, or if both are objects takes the other's members.
void add_json_member(ls_buffer *json, size_t brace, lockstep_text member);

static inline bool random_chance(ls_random *random, size_t percent) {
    return ls_random_below(random, 100) < percent;
}

#endif
