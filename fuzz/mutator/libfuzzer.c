// The mutator's front end for libFuzzer, compiled into the target named LOCKSTEP_FUZZ_TARGET.
#include "mutator/libfuzzer.h"

// Raw bytes reach what no grammar describes, such as broken UTF-8.
enum { ONE_RAW_MUTATION_IN = 5 };

// Other engines that OSS-Fuzz links in lack it, and never call a custom mutator.
#pragma weak LLVMFuzzerMutate

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static breeder shared;
    if (!shared.inputs) shared = breeder_for_target(LOCKSTEP_FUZZ_TARGET, LLVMFuzzerMutate);
    if (seed % ONE_RAW_MUTATION_IN == 0) return LLVMFuzzerMutate(data, size, max_size);
    return breed_in_place(&shared, data, size, max_size, seed);
}
