// A supervisor examines the inputs on which one implementation differs, on a thread and two sides of its own.
#ifndef LOCKSTEP_HUNT_SUPERVISOR_H
#define LOCKSTEP_HUNT_SUPERVISOR_H

#include "causes/examiner.h"
#include "hunt/state.h"

typedef struct supervisor {
    hunt_state *shared;
    track *own;
    pair sides;
    triage books;
    examiner causes;
    finding_list lapses;
    size_t announced; // findings
    double next_publication;
    pthread_t thread;
    bool is_running;

    // Under the hunt's lock.
    tally examined;
    size_t new_count;
    finding_list published; // its findings of a moment ago
    bool has_unpublished;   // a finding is not among those yet
    bool has_news;          // one is that was not; cleared by the reader
    LIST(sample) timeline;
} supervisor;

// Set `shared` and `own` first. Says why when it fails. Close it either way.
bool supervisor_open(supervisor *self, const char *impl);
void supervisor_close(supervisor *self);

// Takes up its part of an earlier hunt's results, and checks the known entries. Says why when it fails.
bool supervisor_resume(supervisor *self, const results *earlier);

// It runs until the hunt is closing and the workers have ended. By then it has published everything.
bool supervisor_start(supervisor *self);
void supervisor_join(supervisor *self);

// All its cases so far. It needs the lock.
tally supervisor_total(const supervisor *self);

#endif
