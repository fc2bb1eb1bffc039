// A pattern is a minimal case with the parts marked that do not matter, and the way in which it fails:
//
//     std.foldl(<expr>,<string>,<expr>)      "expected an array, got a string"
//
// It is what a person reads, and what a known entry accepts. causes/ makes patterns and matches them.
#ifndef LOCKSTEP_STORE_PATTERN_H
#define LOCKSTEP_STORE_PATTERN_H

#include "model/failure.h"

// A part of the example's input in whose place others fail too.
typedef struct hole {
    size_t start, end;
    const char *rule; // any part of this rule will do; NULL for any literal of the same sort
} hole;

// It borrows everything.
typedef struct pattern {
    request example;
    const hole *holes; // in the order of the text
    size_t hole_count;
    failure fails;
} pattern;

// "string", "number" or "word".
const char *literal_sort(lockstep_text literal);

static inline bool literal_is_word(lockstep_text literal) {
    return strcmp(literal_sort(literal), "word") == 0;
}

pattern pattern_copy(const pattern *self, ls_arena *arena);

// The input, with <RULE> for each hole.
lockstep_text pattern_text(const pattern *self, ls_arena *arena);

// Returns NULL, or what is wrong.
const char *pattern_read(const cJSON *object, ls_arena *arena, pattern *out);
void pattern_write(const pattern *self, json_writer *writer);

#endif
