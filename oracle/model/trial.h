// A case with the answers of two implementations, and the verdict on them.
#ifndef LOCKSTEP_MODEL_TRIAL_H
#define LOCKSTEP_MODEL_TRIAL_H

#include "model/compare.h"

enum { IMPL, AGAINST }; // the index of a side, and of its answer

// One case on its way through a pair.
typedef struct trial {
    request asked;
    answer answers[2];
    bool is_answered[2]; // set before sending for an answer that is at hand already
    bool has_stand_in;   // the reference's is that of `c`, from a fixture
    verdict outcome;
    bool is_relaxed;  // they agree, but only under a rule of model/relax.h
    const char *file; // where the case is from; may be NULL
    size_t line;
} trial;

trial trial_copy(const trial *self, ls_arena *arena);

// Whether two pairs of names are the same, in either order.
bool are_same_pair(const char *const a[2], const char *const b[2]);

#define RECORDED_PREFIX "recorded:"

// An implementation's name without its `recorded:`.
const char *side_identity(const char *name);

#endif
