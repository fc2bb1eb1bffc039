// The vote on a run's findings. Each finding is between one implementation and the trusted side; here its
// minimal case goes to all the others, to see who sides with whom (store/ballot.h).
#ifndef LOCKSTEP_CAUSES_VOTE_H
#define LOCKSTEP_CAUSES_VOTE_H

#include "model/request_map.h"
#include "sides/panel.h"

// Set `sides`, which it borrows and which must be idle, and `arena`.
typedef struct vote {
    panel *sides;
    ls_arena arena;
    request_map polls; // so that no side is asked twice
    bool has_failed;   // as side_receive; no more is asked
} vote;

void vote_close(vote *self);

// Gives each finding its parties, and links those of several implementations that have one cause.
void vote_on(vote *self, finding_list *findings);

// The minimal case of a finding that was voted on, as a trial of the pair at `index`. It is skipped if a side
// of that pair was not asked.
trial vote_trial(vote *self, const finding *found, size_t index);

#endif
