// Two cases have one fault if the same changes mend both, and the same changes mend neither.
#ifndef LOCKSTEP_CAUSES_PROFILE_H
#define LOCKSTEP_CAUSES_PROFILE_H

#include "causes/probe.h"

// How two cases fared with the same variants of the operands that they share.
typedef struct profile {
    size_t both, neither, only_first, only_second; // by which of them differed
    // By the trusted side's two answers: whether they end in the same way, and whether two results are equal.
    size_t unlike, equal, unequal;
    bool has_varied; // equal results were not all the same one
} profile;

// One operand, as it stands in each of two cases.
typedef struct shared_operand {
    const observation *cases[2];
    size_t starts[2], ends[2];
    const char *rule; // whose simplest texts are tried too; may be NULL
} shared_operand;

void add_to_profile(probe *oracle, profile *counts, const shared_operand *operand);

// Of two cases that are the same but for one place. It varies each leaf of `tree`, which is the first's,
// outside the bytes from `start` to `end`.
profile profile_around(probe *oracle, const observation *first, const syntax *tree, size_t start, size_t end,
                       const observation *second);

// Whether some variants failed and some did not, and no variant told the two apart.
static inline bool profile_is_shared(const profile *counts) {
    return counts->neither > 0 && counts->both > 0 && !counts->only_first && !counts->only_second;
}

// `text` in the quotes that `like` has, or in none if that is a name.
lockstep_text text_quoted_like(lockstep_text text, lockstep_text like, bool is_name, ls_arena *arena);

#endif
