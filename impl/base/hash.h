// A fast hash for tables. It is not cryptographic: a table whose keys come from input must either
// seed it with something the input cannot know (an address will do) or bound its collisions.
#ifndef LOCKSTEP_BASE_HASH_H
#define LOCKSTEP_BASE_HASH_H

#include <lockstep/base.h>

#include <string.h>

static inline uint64_t ls_hash_mix(uint64_t state, uint64_t word) {
    __uint128_t product = (__uint128_t)(state ^ word) * 0x9E3779B97F4A7C15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t ls_hash_text(uint64_t seed, lockstep_text text) {
    uint64_t state = ls_hash_mix(seed, text.length + 1);
    uint64_t word = 0;
    size_t at = 0;
    for (; at + 8 <= text.length; at += 8) {
        memcpy(&word, text.data + at, 8);
        state = ls_hash_mix(state, word);
    }
    for (word = 1; at < text.length; at++) word = word << 8 | (unsigned char)text.data[at];
    return ls_hash_mix(state, word);
}

#endif
