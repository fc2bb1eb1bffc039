// AFL++'s driver calls this in persistent mode. The mutator runs inside afl-fuzz: see mutator/afl.c.
#include "hunter/hunter.h"
#include "targets/target.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

// The coverage map of AFL++'s runtime.
extern uint8_t *__afl_area_ptr;
extern uint32_t __afl_map_size;

enum { RAREST_HIT_COUNT = 128 };

static queue *shared;

// Between runs it is stopped, and would stay so for ever if the fork server were killed.
static void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) { // NOLINT(readability-non-const-parameter)
    (void)count, (void)arguments;
    shared = hunter_open(NULL)->queue;
    return pthread_atfork(NULL, NULL, die_with_parent);
}

// AFL++ runs each of its finds again, so the repeats alone cover all that it has reached.
static void count_edges(void) {
    static uint8_t *covered;
    static size_t count;
    if (!covered) covered = harness_allocate(__afl_map_size, 1);
    for (size_t start = 0; start + sizeof(uint64_t) <= __afl_map_size; start += sizeof(uint64_t)) {
        uint64_t hits = 0;
        memcpy(&hits, __afl_area_ptr + start, sizeof hits);
        for (size_t edge = start; hits && edge < start + sizeof hits; edge++) {
            count += __afl_area_ptr[edge] && !covered[edge];
            covered[edge] |= __afl_area_ptr[edge];
        }
    }
    if (count > shared->edges) shared->edges = count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // A language with no engine leaves the engines' part of the map free.
    coverage_map map = {__afl_area_ptr, __afl_map_size >= GRAMMAR_COUNTERS ? GRAMMAR_COUNTERS : 0};
    hunter_run run = hunter_try(ls_text((const char *)data, size), map);
    if (run.is_repeat) count_edges();
    // Most of the map belongs to the other languages, so this is nearly always new.
    if (run.favored_slot != QUEUE_NOT_FOUND)
        __afl_area_ptr[run.favored_slot % __afl_map_size] = RAREST_HIT_COUNT;
    return 0;
}
