// A worker is one job of a hunt: a thread that puts one fuzzer's inputs to two sides of its own, and queues
// those that differ for the supervisor.
#ifndef LOCKSTEP_HUNT_WORKER_H
#define LOCKSTEP_HUNT_WORKER_H

#include "hunt/hunt.h"
#include "hunt/schedule.h"

#include <pthread.h>
#include <stdatomic.h>

// An input that differed, or on which a side ran out of a worker's short patience.
typedef struct waiting_case {
    trial done;
    double found_after;
    struct waiting_case *next;
    ls_arena arena; // holds all of this
} waiting_case;

// What the workers share with the supervisor.
typedef struct hunt_state {
    const hunt_setup *setup;
    double start;
    atomic_bool is_over, has_failed;

    pthread_mutex_t lock; // for the rest
    tally counts;         // of the cases that were not queued
    waiting_case *first_waiting, *last_waiting;
    size_t waiting;
    schedule plan;
    size_t edges;
    finding_list lapses;
} hunt_state;

// Runs until the hunt is over. `number` sets its fuzzer apart from the others.
void worker_run(hunt_state *shared, uint64_t number);

#endif
