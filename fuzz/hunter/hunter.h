// The differential target, which `lockstep hunt` starts. It runs the C engine for its coverage, or the
// grammar's parser where there is none, and queues each fresh input with the answer. One more file ties it to
// libFuzzer or to AFL++.
#ifndef LOCKSTEP_FUZZ_HUNTER_H
#define LOCKSTEP_FUZZ_HUNTER_H

#include "mutator/breeder.h"

// The fuzzers scan these after every run. A published grammar reaches some hundreds.
enum { GRAMMAR_COUNTERS = 1 << 11 };

typedef struct hunter_run {
    int favored_slot; // or QUEUE_NOT_FOUND
    bool is_repeat;
} hunter_run;

int LLVMFuzzerInitialize(int *count, char ***arguments);

// The breeder lasts as long as the program.
breeder *hunter_open(byte_mutator *mutate_bytes);
hunter_run hunter_try(lockstep_text text, coverage_map grammar_coverage);

#endif
