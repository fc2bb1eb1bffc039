// Chooses a few cases that have the features of many: a greedy set cover. Every edge is kept, whatever that
// takes. What room is left goes to the finer features.
#ifndef LOCKSTEP_FUZZ_DISTILLER_COVER_H
#define LOCKSTEP_FUZZ_DISTILLER_COVER_H

#include "distiller/features.h"

typedef struct candidate {
    size_t index; // the caller's
    feature_set features;
    double gain; // at most this, since a gain only falls as others are chosen
} candidate;

typedef struct cover {
    uint32_t *offered; // for each feature, how many cases had it
    uint32_t *kept;    // and how many of the chosen do
    LIST(candidate) candidates;
    LIST(size_t) chosen;
    size_t edges;
    ls_arena arena;
} cover;

cover cover_make(void);
void cover_free(cover *self);

// Offer the cases in the order in which they are preferred.
void cover_offer(cover *self, size_t index, feature_set features);

// Fills `chosen` with at most `room` indexes, unless the edges need more.
void cover_choose(cover *self, size_t room);

#endif
