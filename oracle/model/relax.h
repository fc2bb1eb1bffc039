// Rules by which a user loosens a comparison on purpose. They are written as words, such as
// "ulps=4,error-text", both after --relax and in the project file. All zeros is the strict comparison.
#ifndef LOCKSTEP_MODEL_RELAX_H
#define LOCKSTEP_MODEL_RELAX_H

#include "model/text.h"

typedef struct relaxations {
    uint64_t ulps;       // numbers may be this many doubles apart
    bool numbers;        // numbers count by their value as doubles, also inside strings and plain text
    bool key_order;      // JSON counts by its value, at any level and in any language
    bool error_text;     // two errors may have different messages
    bool shared_crashes; // a case on which both sides crash is no difference
} relaxations;

static inline bool relaxes_numbers(const relaxations *self) {
    return self->numbers || self->ulps;
}

static inline bool relaxes_anything(const relaxations *self) {
    return relaxes_numbers(self) || self->key_order || self->error_text || self->shared_crashes;
}

static inline bool relaxes_no_more(const relaxations *self, const relaxations *other) {
    return self->ulps <= other->ulps && relaxes_numbers(self) <= relaxes_numbers(other) &&
           self->key_order <= other->key_order && self->error_text <= other->error_text &&
           self->shared_crashes <= other->shared_crashes;
}

// Adds the rules in `words`, which has commas between them. Returns NULL, or what is wrong.
const char *relaxations_add(relaxations *self, const char *words, ls_arena *arena);

// The reverse. NULL if there are none.
const char *relaxations_words(const relaxations *self, ls_arena *arena);

// Whether two doubles are at most `ulps` steps apart. Minus zero is zero.
bool numbers_are_near(double a, double b, uint64_t ulps);

// Whether two texts are the same but for numbers that are near. A number is one as JSON writes it, and is no
// part of a word: 0.10 is 0.1, but 007 is not 7, nor is v1.10 v1.1.
bool texts_are_near(lockstep_text a, lockstep_text b, uint64_t ulps);

#endif
