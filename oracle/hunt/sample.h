// Prints a sample of a language's inputs, and tallies what the C engine makes of them.
#ifndef LOCKSTEP_HUNT_SAMPLE_H
#define LOCKSTEP_HUNT_SAMPLE_H

#include "hunt/inputs.h"

#include <stdio.h>

typedef struct sample_setup {
    inputs_setup inputs;
    uint64_t seed, count;
    size_t max_length;
    bool as_text;         // text forms between rules, in place of JSON Lines
    bool is_for_terminal; // their controls are spelled out
    bool mutates;         // mutants of generated inputs
    bool explains;        // list the commonest errors, each with its shortest input
} sample_setup;

// Writes the cases to `out`, and appends the tally to `summary`. On failure it appends the cause instead.
bool sample_print(const sample_setup *setup, FILE *out, ls_buffer *summary);

#endif
