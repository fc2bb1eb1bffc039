// For merge_relatives.c and merge_comparisons.c: the cases one step sideways from a minimal one.
#ifndef LOCKSTEP_CAUSES_MERGE_WALK_H
#define LOCKSTEP_CAUSES_MERGE_WALK_H

#include "causes/merge_evidence.h"

typedef LIST(observation *) case_list;

typedef struct walk {
    catalogue *known;
    probe *oracle;
    const newcomer *from;
    bool is_for_accepted; // to or from an accepted finding, which one operator does not pass on to another
    case_list steps;
} walk;

// The case with the bytes from `start` to `end` replaced.
static inline observation *walk_edited(const walk *self, size_t start, size_t end, lockstep_text text) {
    return probe_look_edited(self->oracle, &self->from->seen->done.asked, start, end, text);
}

// Adds it, unless it is there, or the engine ends otherwise on it.
void walk_add_step(walk *self, observation *step);

// Adds the steps from a case that is two operands and an operator, and whose result is a truth value.
void step_in_comparison(walk *self);

#endif
