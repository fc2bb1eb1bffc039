// What the threads of a hunt share.
#ifndef LOCKSTEP_HUNT_STATE_H
#define LOCKSTEP_HUNT_STATE_H

#include "hunt/hunt.h"
#include "hunt/schedule.h"
#include "os/clock.h"

#include <pthread.h>
#include <stdatomic.h>

// An input that differed, or on which a side ran out of a worker's short patience.
typedef struct waiting_case {
    trial done;
    bool is_doubtful; // the sides must be asked again before its outcome counts
    double found_after;
    struct waiting_case *next;
    ls_arena arena; // holds all of this
} waiting_case;

// The part of a hunt that is about one implementation.
typedef struct track {
    pair view; // a copy of its supervisor's pair, to judge answers with and never to ask

    // Under the hunt's lock.
    tally counts; // of the cases that were not queued
    waiting_case *first_waiting, *last_waiting;
    size_t waiting;
    schedule plan;
    lapse_list lapses[2]; // of the workers' sides
} track;

typedef struct hunt_state {
    const hunt_setup *setup;
    double start;
    track *tracks;
    size_t track_count;
    atomic_size_t working;   // workers that have not ended
    atomic_size_t new_count; // findings since the start
    atomic_size_t edges;
    atomic_bool is_over;    // no more inputs are made
    atomic_bool is_closing; // no more are examined
    atomic_bool has_failed;
    pthread_mutex_t lock;
} hunt_state;

static inline double hunt_elapsed(const hunt_state *self) {
    return clock_seconds() - self->start;
}

// When findings may next be copied or saved, after that was done from `start` until now. Answers can be
// megabytes long, and saving them must not become the hunt.
static inline double hunt_next_copy(const hunt_state *self, double start) {
    double now = hunt_elapsed(self);
    return now + (now - start) * 20;
}

static inline bool hunt_has_enough(const hunt_state *self) {
    return self->setup->max_findings && self->new_count >= self->setup->max_findings;
}

// Queues a copy for the track's supervisor. It needs the lock.
void track_add_waiting(track *self, const trial *done, bool is_doubtful, double found_after);

#endif
