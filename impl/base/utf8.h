// UTF-8 as Unicode defines it: no overlong forms, no surrogates, nothing above U+10FFFF.
#ifndef LOCKSTEP_BASE_UTF8_H
#define LOCKSTEP_BASE_UTF8_H

#include <lockstep/base.h>

enum { LS_UTF8_MAX = 4, LS_REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct ls_rune {
    uint32_t code_point; // U+FFFD where the bytes are not valid
    uint8_t length;      // 1 where the bytes are not valid
    bool valid;
} ls_rune;

ls_rune ls_utf8_decode_multibyte(const char *bytes, size_t available);

// Reads the character at `bytes`. `available` is at least 1.
static inline ls_rune ls_utf8_decode(const char *bytes, size_t available) {
    unsigned char first = (unsigned char)bytes[0];
    return first < 0x80 ? (ls_rune){first, 1, true} : ls_utf8_decode_multibyte(bytes, available);
}

// Returns the length written. A surrogate, or a value above U+10FFFF, is written as U+FFFD.
size_t ls_utf8_encode(uint32_t code_point, char *out);

// The length of the longest prefix that is ASCII, and that is valid.
size_t ls_utf8_ascii_prefix(lockstep_text text);
size_t ls_utf8_valid_prefix(lockstep_text text);

static inline bool ls_utf8_is_valid(lockstep_text text) {
    return ls_utf8_valid_prefix(text) == text.length;
}

// Lengths in code points and in UTF-16 units. An invalid byte counts as one.
size_t ls_utf8_count(lockstep_text text);
size_t ls_utf8_utf16_length(lockstep_text text);

// `text` without a leading byte order mark.
lockstep_text ls_utf8_skip_bom(lockstep_text text);

static inline bool ls_utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline bool ls_is_high_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static inline bool ls_is_low_surrogate(uint32_t unit) {
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

static inline uint32_t ls_join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

#endif
