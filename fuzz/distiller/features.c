#include "distiller/features.h"

#include "base/hash.h"

enum { GRAMMAR_COUNTERS = 1 << 14, MAX_RUN_FEATURES = 1 << 19, FAILED_BIT = 1 };

// The hooks have nowhere else to keep their state.
static struct {
    uint8_t *counters, *counters_end;
    uint8_t grammar[GRAMMAR_COUNTERS];
    bool is_running;
    uint32_t found[MAX_RUN_FEATURES];
    size_t count;
    uint8_t is_found[FEATURE_LIMIT];
} run;

static void add(uint32_t feature) {
    if (run.is_found[feature] || run.count == MAX_RUN_FEATURES) return;
    run.is_found[feature] = true;
    run.found[run.count++] = feature;
}

// FAILED_BIT stays clear until the run's end.
static void add_finer(uint64_t place, uint64_t detail) {
    uint64_t hash = ls_hash_mix(ls_hash_mix(1, place), detail);
    add((uint32_t)(EDGE_LIMIT + hash % (FEATURE_LIMIT - EDGE_LIMIT)) & ~(uint32_t)FAILED_BIT);
}

static uint64_t bit_length(uint64_t number) {
    return number ? 64 - (uint64_t)__builtin_clzll(number) : 0;
}

static void add_edges(const uint8_t *counters, size_t count, size_t first) {
    for (size_t i = 0; i < count; i++) {
        if (!counters[i]) continue;
        add((uint32_t)((first + i) % EDGE_LIMIT));
        add_finer(~(first + i), counters[i] < 3 ? counters[i] : 1 + bit_length(counters[i]) / 2 * 2);
    }
}

coverage_map features_begin(void) {
    run.count = 0;
    if (run.counters) memset(run.counters, 0, (size_t)(run.counters_end - run.counters));
    memset(run.grammar, 0, sizeof run.grammar);
    run.is_running = true;
    return (coverage_map){run.grammar, GRAMMAR_COUNTERS};
}

feature_set features_end(bool has_failed) {
    run.is_running = false;
    add_edges(run.grammar, GRAMMAR_COUNTERS, 0);
    if (run.counters) add_edges(run.counters, (size_t)(run.counters_end - run.counters), GRAMMAR_COUNTERS);
    for (size_t i = 0; i < run.count; i++) {
        run.is_found[run.found[i]] = false;
        if (has_failed && run.found[i] >= EDGE_LIMIT) run.found[i] |= FAILED_BIT;
    }
    return (feature_set){run.found, run.count};
}

// ---- The hooks: https://clang.llvm.org/docs/SanitizerCoverage.html ----

// Equal, next to each other, or further apart, and which is the greater. The place is counted from one of our
// own, which makes it the same wherever the program is loaded.
static void add_comparison(const void *place, uint64_t a, uint64_t b) {
    if (!run.is_running) return;
    uint64_t distance = a > b ? a - b : b - a;
    add_finer((uintptr_t)place - (uintptr_t)&run, 2 * (distance < 2 ? distance : 2) + (a > b));
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
#define HOOK(name, ...)                                                                                      \
    void __sanitizer_cov_##name(__VA_ARGS__);                                                                \
    void __sanitizer_cov_##name(__VA_ARGS__)
#define COMPARISON_HOOK(name, type)                                                                          \
    HOOK(trace_##name, type a, type b) {                                                                     \
        add_comparison(__builtin_return_address(0), a, b);                                                   \
    }

COMPARISON_HOOK(cmp1, uint8_t)
COMPARISON_HOOK(cmp2, uint16_t)
COMPARISON_HOOK(cmp4, uint32_t)
COMPARISON_HOOK(cmp8, uint64_t)
COMPARISON_HOOK(const_cmp1, uint8_t)
COMPARISON_HOOK(const_cmp2, uint16_t)
COMPARISON_HOOK(const_cmp4, uint32_t)
COMPARISON_HOOK(const_cmp8, uint64_t)

// Cases that share their code share an edge. `cases` holds their count, their width, and their values.
HOOK(trace_switch, uint64_t value, const uint64_t *cases) {
    for (uint64_t i = 0; run.is_running && i < cases[0]; i++)
        if (cases[2 + i] == value) add_finer((uintptr_t)__builtin_return_address(0) - (uintptr_t)&run, value);
}

HOOK(trace_pc_indir, uintptr_t callee) {
    if (run.is_running)
        add_finer((uintptr_t)__builtin_return_address(0) - (uintptr_t)&run, callee - (uintptr_t)&run);
}

// The engines are linked statically, so their counters are one array.
HOOK(8bit_counters_init, uint8_t *start, uint8_t *end) {
    run.counters = start;
    run.counters_end = end;
}

HOOK(pcs_init, const uintptr_t *start, const uintptr_t *end) {
    (void)start, (void)end;
}

__attribute__((weak)) _Thread_local uintptr_t __sancov_lowest_stack;
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
