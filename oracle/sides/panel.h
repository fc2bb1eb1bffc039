// A run's implementations, each paired with the one side that they are all compared with. With one
// implementation it is one pair.
#ifndef LOCKSTEP_SIDES_PANEL_H
#define LOCKSTEP_SIDES_PANEL_H

#include "model/parties.h"
#include "sides/pair.h"

typedef struct panel {
    pair pairs[MAX_IMPLS]; // in the order of `side_setup.voters`
    size_t count;
} panel;

// Has `setup` test all of `names`, which end with NULL and outlive it. Says why when it fails.
bool pair_setup_set_impls(pair_setup *setup, const char *const *names);

static inline bool pair_setup_is_vote(const pair_setup *setup) {
    return setup->side.voters && !setup->tests_one_voter;
}

// Says why when it fails. Close it either way. An implementation that is named as `against` too is only
// that.
bool panel_open(panel *self, const pair_setup *setup);
void panel_close(panel *self);

// Drops the pair at `index`, which is not the only one.
void panel_drop(panel *self, size_t index);

// In a vote, a recorded implementation takes part in the cases that it holds. Another is no case of its pair.
static inline bool panel_left_unasked(const panel *self, const trial *done) {
    return self->count > 1 && done->answers[IMPL].status == ANSWER_UNRECORDED;
}

// Gets each pair's trial of one case, valid during the call.
typedef void trial_taker(void *context, size_t pair_index, const trial *done);

// Puts every case to every side once. A recorded side's answer is taken from the case where it brings one.
// False as for side_receive.
bool panel_run(panel *self, const corpus *cases, trial_taker *take, void *context);

#endif
