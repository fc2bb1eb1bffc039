// How many of a run's cases came to what.
#ifndef LOCKSTEP_STORE_TALLY_H
#define LOCKSTEP_STORE_TALLY_H

#include "model/trial.h"

// Every case is in one of the first four, or is left out, relaxed or better.
typedef struct tally {
    uint64_t agreed, known, skipped, differing;
    uint64_t unrecorded, unsupported; // of the skipped; the rest met a limit
    uint64_t unreduced;               // of the differing: those that were not examined
    uint64_t evaluated;               // of the compared: those that the trusted side accepted
    uint64_t left_out;                // a side had declared that it lacks what they need
    uint64_t relaxed;                 // the sides agreed only under a rule of model/relax.h
    uint64_t avoided;                 // a hunt did not send them: they looked like what it had found
    uint64_t better;                  // two builds differ, and only the new one is right
    uint64_t unasked; // in a vote, others got them: this side was too slow, or is a recording that lacks them
} tally;

static inline uint64_t tally_compared(const tally *self) {
    return self->agreed + self->relaxed + self->better + self->known + self->differing;
}

void tally_count(tally *self, int trusted, const trial *done);
void tally_add(tally *self, const tally *more);

#endif
