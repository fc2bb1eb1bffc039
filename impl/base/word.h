// Looking at eight bytes at once.
#ifndef LOCKSTEP_BASE_WORD_H
#define LOCKSTEP_BASE_WORD_H

#include <lockstep/base.h>

#include <string.h>

// Between a word whose first byte is its lowest and one as the machine stores it, either way.
static inline uint64_t ls_word_in_memory_order(uint64_t word) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

// The first byte becomes the lowest. `count` is at most 8, and best a constant.
static inline uint64_t ls_word_load_part(const char *bytes, size_t count) {
    uint64_t word = 0;
    memcpy(&word, bytes, count);
    return ls_word_in_memory_order(word);
}

static inline uint64_t ls_word_load(const char *bytes) {
    return ls_word_load_part(bytes, 8);
}

// The same for a `count` that varies, from loads that overlap.
static inline uint64_t ls_word_load_few(const char *bytes, size_t count) {
    if (count >= 4)
        return ls_word_load_part(bytes, 4) | ls_word_load_part(bytes + count - 4, 4) << 8 * (count - 4);
    if (count >= 2)
        return ls_word_load_part(bytes, 2) | ls_word_load_part(bytes + count - 2, 2) << 8 * (count - 2);
    return count ? (unsigned char)bytes[0] : 0;
}

static inline void ls_word_store(char *to, uint64_t word) {
    word = ls_word_in_memory_order(word);
    memcpy(to, &word, sizeof word);
}

// For names and keys, which are so short that calling memcmp costs more than comparing them.
static inline bool ls_same_short_bytes(const char *a, const char *b, size_t count) {
    if (count > 16) return memcmp(a, b, count) == 0;
    if (count >= 8)
        return ls_word_load(a) == ls_word_load(b) &&
               ls_word_load(a + count - 8) == ls_word_load(b + count - 8);
    if (count >= 4)
        return ls_word_load_part(a, 4) == ls_word_load_part(b, 4) &&
               ls_word_load_part(a + count - 4, 4) == ls_word_load_part(b + count - 4, 4);
    return !count || (a[0] == b[0] && a[count / 2] == b[count / 2] && a[count - 1] == b[count - 1]);
}

static inline uint64_t ls_word_of(uint8_t byte) {
    return 0x0101010101010101U * byte;
}

// How many of the bytes begin a code point of UTF-8, that is, are not 10xxxxxx.
static inline size_t ls_word_count_starts(uint64_t word) {
    return ((~word >> 7 | word >> 6) & ls_word_of(1)) * ls_word_of(1) >> 56;
}

#endif
