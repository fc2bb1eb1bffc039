// A language's supply of inputs: its grammar, generator and mutator, tied to its descriptor and context.
#ifndef LOCKSTEP_HUNT_INPUTS_H
#define LOCKSTEP_HUNT_INPUTS_H

#include "gen/mutator.h"
#include "model/language.h"

enum { DEFAULT_MAX_INPUT_LENGTH = 24000 }; // just above the longest input that any language sets a limit on

typedef struct inputs_setup {
    const language *language;
    const char *op; // NULL for the default
    bool next;
    lockstep_text context;      // a JSON object, whose names the grammar draws on; may be empty
    const char *without;        // features to leave out, with commas between; may be NULL
    const char *grammar_folder; // NULL for the built-in grammars
    size_t (*mutate_bytes)(uint8_t *data, size_t size, size_t max_size); // as in mutator_setup
} inputs_setup;

typedef struct inputs inputs;

// On failure returns NULL, and appends the cause to `error`.
inputs *inputs_new(const inputs_setup *setup, ls_buffer *error);
void inputs_delete(inputs *self);

const grammar *inputs_grammar(const inputs *self);

// Texts are cases in their text form, with no op, valid until the next call. They are empty
// if nothing fits in `max_length`.
lockstep_text inputs_generate(inputs *self, ls_random *random, size_t max_length);
lockstep_text inputs_mutate(inputs *self, ls_random *random, lockstep_text parent, size_t max_length);

// The next input for a fuzzer that has chosen `parent` from its corpus. Mostly that is a mutant of
// `parent`; but it may be newly generated, and a parent that the C engine rejects often gives way to
// one that it accepted. A `parent` that is the previous result stands for the previous parent.
lockstep_text inputs_breed(inputs *self, ls_random *random, lockstep_text parent, size_t max_length);

// The C engine's answer to a case in its text form, under the setup's op; or with no engine, whether the
// grammar accepts it. `asked` may be NULL.
answer inputs_run(inputs *self, lockstep_text text, ls_arena *arena, request *asked);

// A fuzzer's counters of coverage. `count` is a power of two.
typedef struct coverage_map {
    uint8_t *counters;
    size_t count;
} coverage_map;

// The same as inputs_run. An engine reports its own coverage; that of a grammar is added to `map`.
answer inputs_cover(inputs *self, lockstep_text text, ls_arena *arena, coverage_map map);

#endif
