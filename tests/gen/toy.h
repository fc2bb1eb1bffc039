// A generator for a grammar that a test spells out.
#ifndef LOCKSTEP_TESTS_GEN_TOY_H
#define LOCKSTEP_TESTS_GEN_TOY_H

#include "gen/generator.h"
#include "gen/parser.h"
#include "model/memory.h"
#include "support/support.h"

typedef struct toy {
    ls_arena arena;
    const grammar *grammar; // NULL if it did not load
    const char *error;
    generator *generator;
    parser *parser; // see toy_parser
    ls_random random;
} toy;

// The file is called toy.grammar. `without` and `op` may be NULL.
toy *toy_open(const char *source, const char *without, const char *op);
void toy_close(toy *self);

// The same for a user's grammar, whose `name` says which notation it is in.
toy *toy_open_file(const char *name, const char *source, const char *without);

parser *toy_parser(toy *self);

// Those of `texts` that the grammar accepts. Both lists have | between their texts.
const char *toy_accepted(toy *self, const char *texts);

// A set of texts. All zeros is empty.
typedef struct text_set {
    LIST(const char *) texts;
} text_set;

void text_set_add(text_set *self, lockstep_text text);

// The texts in byte order, with | between them. It empties the set.
const char *text_set_take(text_set *self);

#endif
