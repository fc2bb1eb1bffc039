// A generator for a grammar that a test spells out.
#ifndef LOCKSTEP_TESTS_GEN_TOY_H
#define LOCKSTEP_TESTS_GEN_TOY_H

#include "gen/generator.h"
#include "model/memory.h"
#include "support/support.h"

typedef struct toy {
    ls_arena arena;
    const grammar *grammar; // NULL if it did not load
    const char *error;
    generator *generator;
    ls_random random;
} toy;

// The file is called toy.grammar. `without` and `op` may be NULL.
toy *toy_open(const char *source, const char *without, const char *op);
void toy_close(toy *self);

// A set of texts. All zeros is empty.
typedef struct text_set {
    LIST(const char *) texts;
} text_set;

void text_set_add(text_set *self, lockstep_text text);

// The texts in byte order, with | between them. It empties the set.
const char *text_set_take(text_set *self);

#endif
