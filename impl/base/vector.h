// Looking at sixteen bytes at once, for every scanner. Compare a vector with C's operators, and turn the
// result into one bit for each byte:
//
//   ls_vector bytes = ls_vector_load_before(at, end);
//   unsigned found = ls_vector_bits((bytes == '"') | (bytes == '\\'));
//   if (found) return at + __builtin_ctz(found);
//
// The compiler chooses the instructions. Only gathering the bits has a form of its own for x86-64.
#ifndef LOCKSTEP_BASE_VECTOR_H
#define LOCKSTEP_BASE_VECTOR_H

#include "base/word.h"

enum { LS_VECTOR_SIZE = 16, LS_VECTOR_ALL = 0xFFFF };

typedef uint8_t ls_vector __attribute__((vector_size(LS_VECTOR_SIZE)));

// What a comparison gives: all ones in each byte for which it holds.
typedef __typeof__((ls_vector){0} == (ls_vector){0}) ls_matches;

static inline ls_vector ls_vector_load(const char *bytes) {
    ls_vector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

static inline void ls_vector_store(char *to, ls_vector vector) {
    memcpy(to, &vector, sizeof vector);
}

// As ls_vector_load, but reads nothing from `end` on, and has zeros there instead.
static inline ls_vector ls_vector_load_before(const char *at, const char *end) {
    typedef uint64_t words __attribute__((vector_size(LS_VECTOR_SIZE)));
    size_t count = (size_t)(end - at);
    if (__builtin_expect(count >= LS_VECTOR_SIZE, 1)) return ls_vector_load(at);
    uint64_t low = count >= 8 ? ls_word_load(at) : ls_word_load_few(at, count);
    uint64_t high = count > 8 ? ls_word_load(end - 8) >> 8 * (LS_VECTOR_SIZE - count) : 0;
    return (ls_vector)(words){ls_word_in_memory_order(low), ls_word_in_memory_order(high)};
}

static inline unsigned ls_vector_bits_portably(ls_matches matches) {
    // Multiplying gathers the lowest bit of each byte in the top byte.
    const uint64_t gather = 0x0102040810204080U;
    uint64_t low = ls_word_load((const char *)&matches) & ls_word_of(1);
    uint64_t high = ls_word_load((const char *)&matches + 8) & ls_word_of(1);
    return (unsigned)(low * gather >> 56 | high * gather >> 56 << 8);
}

// The first byte becomes the lowest bit.
static inline unsigned ls_vector_bits(ls_matches matches) {
#ifdef __SSE2__
    typedef char chars __attribute__((vector_size(LS_VECTOR_SIZE)));
    return (unsigned)__builtin_ia32_pmovmskb128((chars)matches);
#else
    return ls_vector_bits_portably(matches);
#endif
}

#endif
