// A night of the campaign: shards run its jobs, on one machine or several, and the merge ends it.
// docs/nightly.md describes the folders.
#ifndef LOCKSTEP_CAMPAIGN_NIGHT_H
#define LOCKSTEP_CAMPAIGN_NIGHT_H

#include "campaign/plan.h"

#define SHARDS_FOLDER "shards"
#define SHARD_FILE "shard.json"     // in a shard's folder: the plan, and this shard's jobs
#define OUTCOME_FILE "outcome.json" // in a job's folder, once it has ended

// Its paths are full ones.
typedef struct night_setup {
    const char *out, *state;
    const char *build;     // as in `target`, for Lockstep's own campaign; NULL for a project's
    const char *forgotten; // ids of open findings to drop from the state, with commas between; may be NULL
    double seconds;        // for one shard
    size_t jobs;           // at once
    uint64_t seed;
} night_setup;

// Runs shard `index` of `count`, from 1. It only reads the state, and running it again goes on. A job that
// fails is for the merge to report. False, having said why, if the shard itself could not run to its end.
bool night_run_shard(const night_setup *setup, plan *all, size_t index, size_t count);

// Gathers the shards, writes the report, prints a summary and carries the state on. Returns the exit status.
int night_merge(const night_setup *setup);

#endif
