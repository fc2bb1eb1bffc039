// The mutator's front end for libFuzzer, compiled into the target named LOCKSTEP_FUZZ_TARGET.
#include "mutator/libfuzzer.h"

// Raw bytes reach what no grammar describes, such as broken UTF-8.
enum { ONE_RAW_MUTATION_IN = 5 };

// libFuzzer offers a new parent for every five inputs, and preparing one costs as much as an input does. So a
// parent stays until it has had this many children.
enum { FEWEST_CHILDREN = 6 };

// A corpus fills with long inputs, since they go round loops more often, and a child costs about as much as
// its parent. So that each entry gets a like share of the time, one of n times this length serves once in n
// times.
enum { SHORT_PARENT = 400 };

// Other engines that OSS-Fuzz links in lack it, and never call a custom mutator.
#pragma weak LLVMFuzzerMutate

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static breeder shared;
    static ls_buffer parent;
    static size_t children = FEWEST_CHILDREN;
    static size_t last_size = SIZE_MAX;
    if (!shared.inputs) shared = breeder_for_target(LOCKSTEP_FUZZ_TARGET, LLVMFuzzerMutate);

    // `data` is either the last result or an entry of the corpus.
    bool serves = ls_random_below(&shared.random, size + 1) < SHORT_PARENT;
    if (serves && size != last_size && children >= FEWEST_CHILDREN) {
        ls_buffer_clear(&parent);
        ls_buffer_append(&parent, data, size);
        children = 0;
    }
    if (serves && seed % ONE_RAW_MUTATION_IN == 0) return last_size = LLVMFuzzerMutate(data, size, max_size);
    children++;
    return last_size = breed_over(&shared, ls_buffer_text(&parent), data, size, max_size, seed);
}
