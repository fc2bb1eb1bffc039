// Which findings of different implementations have one cause.
//
// Two do if the implementations answer alike on both minimal cases, and some input is put down to the one
// finding in the first implementation, to the other in the second, and to nothing else in either.
#ifndef LOCKSTEP_CAUSES_SHARED_H
#define LOCKSTEP_CAUSES_SHARED_H

#include "store/finding.h"

// An input that shows one finding and no other.
typedef struct witness {
    request asked;
    const struct witness *next;
} witness;

// For each finding its first witness, or NULL, from `findings->inputs`.
const witness *const *find_witnesses(finding_list *findings, ls_arena *arena);

// Points each finding that shares a cause to the one with the smallest case (`ballot.same_id`). They must
// have their parties.
void link_shared_causes(finding_list *findings, const witness *const *witnesses);

#endif
