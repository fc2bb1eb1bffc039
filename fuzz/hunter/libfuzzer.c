#include "mutator/libfuzzer.h"
#include "hunter/hunter.h"
#include "targets/target.h"

// libFuzzer counts these as coverage, so it keeps a favoured input when it rereads the corpus. It scans
// them all after every run, and tells these eight counts apart, so one counter serves eight slots.
static const uint8_t distinct_counts[] = {1, 2, 3, 4, 8, 16, 32, 128};
enum { SLOTS_PER_COUNTER = LS_COUNT(distinct_counts) };
__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t favored_counters[QUEUE_SET_SLOTS / SLOTS_PER_COUNTER];
__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t grammar_counters[GRAMMAR_COUNTERS];

static breeder *shared;

// Showing libFuzzer every comparison takes 40% of a run, and only its byte mutations learn from that.
// So the linker routes the hooks through here (--wrap), and the other modes show it a sample of the runs.
enum { RUNS_PER_TRACE = 32 };
static bool is_tracing;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GATE(hook, first, second)                                                                            \
    void __real___sanitizer_cov_trace_##hook(first a, second b);                                             \
    void __wrap___sanitizer_cov_trace_##hook(first a, second b);                                             \
    void __wrap___sanitizer_cov_trace_##hook(first a, second b) {                                            \
        if (__builtin_expect(is_tracing, 0)) __real___sanitizer_cov_trace_##hook(a, b);                      \
    }
// NOLINTEND(bugprone-macro-parentheses)
GATE(cmp1, uint8_t, uint8_t)
GATE(cmp4, uint32_t, uint32_t)
GATE(cmp8, uint64_t, uint64_t)
GATE(const_cmp1, uint8_t, uint8_t)
GATE(const_cmp4, uint32_t, uint32_t)
GATE(const_cmp8, uint64_t, uint64_t)
GATE(switch, uint64_t, uint64_t *)

int LLVMFuzzerInitialize(int *count, char ***arguments) { // NOLINT(readability-non-const-parameter)
    (void)count, (void)arguments;
    shared = hunter_open(LLVMFuzzerMutate);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    is_tracing = shared->mode == FUZZER_BYTES || shared->queue->runs % RUNS_PER_TRACE == 0;
    hunter_run run =
        hunter_try(ls_text((const char *)data, size), (coverage_map){grammar_counters, GRAMMAR_COUNTERS});
    is_tracing = false;
    if (run.favored_slot != QUEUE_NOT_FOUND)
        favored_counters[run.favored_slot / SLOTS_PER_COUNTER] =
            distinct_counts[run.favored_slot % SLOTS_PER_COUNTER];
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    queue_await_demand(shared->queue); // here it does not count towards a run's time limit
    if (shared->mode == FUZZER_BYTES) return LLVMFuzzerMutate(data, size, max_size);
    return breed_over(shared, ls_text((const char *)data, size), data, size, max_size, seed);
}
