// Tells whether findings of separate runs have one cause, by the evidence that a single run goes by
// (causes/examiner.h). It asks the two sides.
#ifndef LOCKSTEP_CAMPAIGN_SAMENESS_H
#define LOCKSTEP_CAMPAIGN_SAMENESS_H

#include "store/results.h"

typedef struct sameness sameness;

// Opens the sides of `run`, which is one of those in `job_found`. NULL, with a note, if they cannot be asked
// on this machine.
sameness *sameness_open(const results *job_found, const run_summary *run);

// `self` may be NULL.
void sameness_close(sameness *self);

// Adds a finding under the caller's `number`. If it `is_in_doubt` and has the cause of one that was added
// before, returns the number of that one; and otherwise its own.
size_t sameness_add(sameness *self, const finding *found, size_t number, bool is_in_doubt);

// Whether the sides are seen to differ on its minimal case.
bool sameness_still_differs(sameness *self, const finding *found);

#endif
