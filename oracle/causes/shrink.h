// Reduces a differing case without slipping: every step keeps the way in which it fails.
#ifndef LOCKSTEP_CAUSES_SHRINK_H
#define LOCKSTEP_CAUSES_SHRINK_H

#include "causes/probe.h"

typedef struct shrinking {
    observation *best; // the case to start from, and then the result
    // Dropping a part may change how two results differ, as when `f(x) == 1` becomes `f(x)`. Set this where
    // some part differs on its own, and so could take the whole's place without being its cause.
    bool is_strict;
    bool is_loose;      // for a case that is minimal otherwise; see slip.h
    bool is_flaky;      // keep that a side answers in two ways, whatever those are
    size_t least_batch; // 0 suits the sides

    // Optional. Told of each better case; true ends the reduction.
    bool (*is_familiar)(void *context, observation *best, bool is_pruned);
    // Optional. Told of each candidate that fails in another way.
    void (*met)(void *context, observation *other);
    void *context;

    const uint32_t *origins; // as in reduce/reducer.h
} shrinking;

void shrink(probe *oracle, shrinking *job);

#endif
