// From a minimal case to a pattern. Each part is made anew from its grammar rule some tens of times, and one
// that keeps the failure whatever stands there is a hole. This is DDSET (Gopinath and others, 2020).
#ifndef LOCKSTEP_CAUSES_GENERALISE_H
#define LOCKSTEP_CAUSES_GENERALISE_H

#include "causes/probe.h"
#include "gen/generator.h"
#include "store/pattern.h"

// Other texts for a part of a case.
typedef struct sampler {
    const grammar *rules; // NULL if the language has none
    generator *maker;
    ls_arena arena;
} sampler;

void sampler_open(sampler *self, const side_setup *setup);
void sampler_close(sampler *self);

// The pattern borrows from the probe.
pattern generalise(probe *oracle, sampler *samples, observation *minimal);

// The case most like `minimal` on which the sides agree, if possible one that they accept; or NULL.
const observation *nearest_agreeing(probe *oracle, const observation *minimal);

// Texts that are one small edit away from `literal`, such as with one character less. Returns how many.
enum { MAX_NEIGHBOURS = 24 };
size_t list_neighbours(lockstep_text literal, ls_arena *arena, lockstep_text out[MAX_NEIGHBOURS]);

#endif
