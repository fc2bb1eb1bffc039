// Whether it matters what stands in one place of a case. Where it does not, a step that changes that place
// cannot have slipped to another fault, however much the answers change with it.
#ifndef LOCKSTEP_CAUSES_INDIFFERENCE_H
#define LOCKSTEP_CAUSES_INDIFFERENCE_H

#include "causes/probe.h"

// Characters of every kind, to try in a place. They end with NULL.
extern const char *const assorted_characters[];

// Whether the sides differ whatever stands where `after` departs from `before`. Both differ, with the same
// statuses.
bool is_indifferent_place(probe *oracle, const observation *before, const observation *after);

// A side may refuse whatever stands in a place that the other passes over, each time in other words. If so,
// this lists such cases and returns how many.
enum { MAX_FILLINGS = 48 };
size_t list_other_refusals(probe *oracle, const observation *seen, size_t start, size_t end,
                           observation *out[MAX_FILLINGS]);

#endif
