// A hunt: fuzzers feed the sides, and what differs is reduced and filed as it comes.
#ifndef LOCKSTEP_HUNT_HUNT_H
#define LOCKSTEP_HUNT_HUNT_H

#include "hunt/fuzzer.h"
#include "sides/pair.h"

typedef struct hunt_setup {
    pair_setup sides;
    fuzzer_setup fuzzing; // its engine, mode, seed and corpus; the rest follows from the sides
    const char *known;    // as for known_load
    const char *folder;   // claimed already
    double seconds;
    uint64_t jobs;
    uint64_t max_inputs, max_findings; // 0 for no limit
    bool reduces;
} hunt_setup;

// Takes up the findings in the folder, and saves there as it goes. False, having said why, if it could not
// run to its end; `found` then has what there was. An interrupt is an ordinary end. It empties `seeds`.
bool hunt_run(const hunt_setup *setup, corpus *seeds, results *found);

#endif
