// Seeded random numbers (Steele, Lea and Flood's SplitMix64, with Vigna's constants), the same on every
// machine.
#ifndef LOCKSTEP_BASE_RANDOM_H
#define LOCKSTEP_BASE_RANDOM_H

#include <lockstep/base.h>

// Any value is a good seed.
typedef struct ls_random {
    uint64_t state;
} ls_random;

static inline uint64_t ls_random_next(ls_random *self) {
    uint64_t bits = self->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// From 0 to `bound` - 1, or 0 when `bound` is 0.
static inline size_t ls_random_below(ls_random *self, size_t bound) {
    return (size_t)((__uint128_t)ls_random_next(self) * bound >> 64);
}

#endif
