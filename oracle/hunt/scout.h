// A scout is one job of a hunt: a thread that puts one fuzzer's inputs to its own two sides.
#ifndef LOCKSTEP_HUNT_SCOUT_H
#define LOCKSTEP_HUNT_SCOUT_H

#include "hunt/backlog.h"
#include "hunt/hunt.h"

#include <pthread.h>
#include <stdatomic.h>

// A cause that kills or hangs a side, and so costs much time whenever it is met.
typedef struct hazard {
    lockstep_text input;
    uint64_t traits, failure;
    double seconds; // that inputs like it have cost the average scout
} hazard;

// What the scouts share with the supervisor.
typedef struct camp {
    const hunt_setup *setup;
    double start;
    atomic_bool is_over, has_failed;

    pthread_mutex_t lock; // for the rest
    tally counts;         // of the cases that the supervisor has not taken
    backlog waiting;
    LIST(hazard) hazards;
    size_t edges;
    finding_list lapses;
} camp;

typedef struct scout {
    camp *base;
    uint64_t number;
    pthread_t thread;
} scout;

// A thread's function, given a scout.
void *scout_run(void *context);

// Adds a case that is not reduced yet to a tally, or takes it back. A hunt's timeouts are hasty, so until
// they are confirmed they count as skipped.
void tally_waiting(tally *counts, const pair *sides, const trial *done, int64_t change);

#endif
