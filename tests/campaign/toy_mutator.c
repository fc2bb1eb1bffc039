// Gives the toy target the real mutator, if TOY_MUTATOR_FAULTS is set and a campaign watches. The mutator's
// engine then has those faults, and so has the target except while it is fuzzed: the mutator meets them
// first.
#include "hunt/witness.h"
#include "mutator/libfuzzer.h"
#include "targets/target.h"

#include <stdlib.h>

static const language *real;

static answer run_with_faults(void *engine, const request *asked, ls_arena *arena) {
    setenv("TOY_FAULTS", getenv("TOY_MUTATOR_FAULTS"), 1);
    LLVMFuzzerTestOneInput((const uint8_t *)asked->input.data, asked->input.length);
    unsetenv("TOY_FAULTS");
    return real->run(engine, asked, arena);
}

static bool uses_breeder(void) {
    return getenv("TOY_MUTATOR_FAULTS") && getenv(WITNESS_VARIABLE);
}

__attribute__((constructor)) static void choose_faults(void) {
    if (getenv("TOY_MUTATOR_FAULTS") && !uses_breeder())
        setenv("TOY_FAULTS", getenv("TOY_MUTATOR_FAULTS"), 1);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static language faulty;
    static const language *const table[] = {&faulty, NULL};
    static breeder shared;
    if (!uses_breeder()) return LLVMFuzzerMutate(data, size, max_size);
    if (!shared.inputs) {
        faulty = *(real = language_named("expr"));
        faulty.run = run_with_faults;
        languages = table;
        shared = breeder_for_target("expr", LLVMFuzzerMutate);
    }
    return breed_over(&shared, ls_text((const char *)data, size), data, size, max_size, seed);
}
