// Runs one fuzz target under libFuzzer or AFL++, and goes on after each crash.
#ifndef LOCKSTEP_CAMPAIGN_FUZZING_H
#define LOCKSTEP_CAMPAIGN_FUZZING_H

#include "campaign/crashes.h"
#include "hunt/fuzzer.h"

typedef struct fuzzing {
    crash_list crashes; // its folder also holds the log, and what the fuzzer writes
    const char *corpus; // started from, and added to
    uint64_t seed;
    uint64_t runs, edges; // under the last engine
    const char *failure;
    ls_arena arena;
} fuzzing;

// Paths are full ones. These return false, with `failure` set, if they fail or are interrupted.

// Close it either way.
bool fuzzing_open(fuzzing *self, const target *of, const char *folder, const char *corpus, uint64_t seed);
void fuzzing_close(fuzzing *self);

// First tries the crashes from before again: the folder's, and those in `earlier`.
bool fuzzing_run(fuzzing *self, fuzzer_engine engine, double seconds, const finding_list *earlier);

// Files the crashes that a run that was killed has left.
bool fuzzing_salvage(fuzzing *self);

// Such as "41,200 runs, 913 edges, 1 crash".
const char *fuzzing_summary(fuzzing *self);

#endif
