#include "mutator/libfuzzer.h"
#include "hunter/hunter.h"
#include "targets/target.h"

// libFuzzer counts these as coverage, so it keeps a favoured input when it rereads the corpus.
__attribute__((section("__libfuzzer_extra_counters"), used)) static uint8_t favored_counters[QUEUE_SET_SLOTS];

static breeder *shared;

int LLVMFuzzerInitialize(int *count, char ***arguments) { // NOLINT(readability-non-const-parameter)
    (void)count, (void)arguments;
    shared = hunter_open(LLVMFuzzerMutate);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    hunter_run run = hunter_try(ls_text((const char *)data, size));
    if (run.favored_slot != QUEUE_NOT_FOUND) favored_counters[run.favored_slot] = 1;
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    queue_await_demand(shared->queue); // here it does not count towards a run's time limit
    if (shared->mode == FUZZER_BYTES) return LLVMFuzzerMutate(data, size, max_size);
    return breed_in_place(shared, data, size, max_size, seed);
}
