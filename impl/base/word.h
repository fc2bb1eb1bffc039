// Looking at eight bytes at once.
#ifndef LOCKSTEP_BASE_WORD_H
#define LOCKSTEP_BASE_WORD_H

#include <lockstep/base.h>

#include <string.h>

// The first byte becomes the lowest.
static inline uint64_t ls_word_load(const char *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

static inline uint64_t ls_word_of(uint8_t byte) {
    return 0x0101010101010101U * byte;
}

// 0 if no byte of `word` is `byte`. Otherwise its lowest set bit is in the first that is.
static inline uint64_t ls_word_find(uint64_t word, uint8_t byte) {
    word ^= ls_word_of(byte);
    return (word - ls_word_of(1)) & ~word & ls_word_of(0x80);
}

// How many of the bytes begin a code point of UTF-8, that is, are not 10xxxxxx.
static inline size_t ls_word_count_starts(uint64_t word) {
    return ((~word >> 7 | word >> 6) & ls_word_of(1)) * ls_word_of(1) >> 56;
}

#endif
