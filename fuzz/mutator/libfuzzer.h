// libFuzzer's interface for mutators. Its own header is C++.
#ifndef LOCKSTEP_FUZZ_LIBFUZZER_H
#define LOCKSTEP_FUZZ_LIBFUZZER_H

#include "mutator/breeder.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// Replaces the `size` bytes of `data` with a child of `parent`, and returns its size.
static inline size_t breed_over(breeder *self, lockstep_text parent, uint8_t *data, size_t size,
                                size_t max_size, unsigned seed) {
    // The seed has only 31 bits: on its own it would repeat within a second.
    self->random.state += seed;
    lockstep_text child = breeder_next(self, parent, max_size);
    // libFuzzer takes an empty result for a failure, and has already run the empty input.
    if (!child.length) return size < max_size ? size : max_size;
    memcpy(data, child.data, child.length);
    return child.length;
}

#endif
