// Changes a case along its syntax tree, with pieces from the grammar. See docs/grammars.md.
#ifndef LOCKSTEP_GEN_MUTATOR_H
#define LOCKSTEP_GEN_MUTATOR_H

#include "gen/generator.h"
#include "gen/syntax.h"

// The mutator borrows all of this.
typedef struct mutator_setup {
    const grammar *grammar;
    generator *generator; // of the same grammar
    const char *op;       // may be NULL

    // Optional: the language's syntax. Without it only tokens and bytes are changed.
    void (*spans)(void *engine, lockstep_text source, syntax *out);
    void *engine;

    // Optional: the fuzzer's own mutation, such as LLVMFuzzerMutate, which knows what the code compared.
    size_t (*mutate_bytes)(uint8_t *data, size_t size, size_t max_size);

    const simplest_texts *simplest; // optional; ends with a row of zeros
} mutator_setup;

typedef struct mutator mutator;

mutator *mutator_new(const mutator_setup *setup, ls_meter *meter);
void mutator_delete(mutator *self);

// A case that differs from `parent`, both in their text form. It has at most `max_length` bytes, and is
// valid until the next call. It is valid UTF-8 unless the grammar uses the feature `bad_utf8`. Its `data`
// is NULL if many tries gave none. Calls with the same parent share one parse.
lockstep_text mutator_mutate(mutator *self, ls_random *random, lockstep_text parent, size_t max_length);

// A subtree of `parent`'s input that is of the same rule as the whole, or else `parent`. What it computes
// is then no longer hidden by what surrounds it. It is valid until the next call.
lockstep_text mutator_uproot(mutator *self, ls_random *random, lockstep_text parent);

#endif
