// Makes cases from a grammar. The same grammar, names and seed give the same cases on every machine.
#ifndef LOCKSTEP_GEN_GENERATOR_H
#define LOCKSTEP_GEN_GENERATOR_H

#include "base/random.h"
#include "gen/grammar.h"

typedef struct generator generator;

// `rules` and `meter` outlive it. `op` may be NULL.
generator *generator_new(const grammar *rules, const char *op, ls_meter *meter);
void generator_delete(generator *self);

// Puts a copy of `text` in a pool for good. It does nothing if the grammar has no such pool.
void generator_offer(generator *self, const char *pool, lockstep_text text);

// One case in its text form, of at most `max_length` bytes and valid until the next call. Its `data` is
// NULL if many tries gave none.
lockstep_text generator_case(generator *self, ls_random *random, size_t max_length);

// The rest serves the mutator, which generates pieces of a case.

// Forgets the pushed names and the sections of the last case.
void generator_begin(generator *self, size_t first_fresh_name);

// Pushes `text`, which is borrowed, until the next generator_begin.
void generator_push(generator *self, const char *pool, lockstep_text text);

typedef struct piece_order {
    const grammar_rule *rule;
    size_t size; // roughly, the number of inner nodes
    size_t max_length;
    size_t column;        // of the place where it will stand
    lockstep_text filler; // if its `data` is set, it stands in the piece for one inner use of the rule
} piece_order;

// Valid until the next call. Its `data` is NULL on failure.
lockstep_text generator_piece(generator *self, ls_random *random, const piece_order *order);

// Adds the files and members that the pieces asked for to a case in its text form.
void generator_add_sections(generator *self, ls_buffer *text);

#endif
