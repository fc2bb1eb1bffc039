// Comparing and searching text as .NET's OrdinalIgnoreCase does. A character and its fold may
// differ in length in UTF-8, so everything here walks characters, not bytes.
#include <string.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "lockstep/fromjson.h"
#include "unicode.h"

static inline uint32_t next_folded(const char **at, const char *end) {
    uint32_t code_point = fromjson_decode(at, end);
    if (code_point >= 0x80) return lockstep_fold(code_point);
    return code_point >= 'a' && code_point <= 'z' ? code_point - 0x20 : code_point;
}

// ---- Comparing ----

int lockstep_fold_compare(const char *a, size_t a_length, const char *b, size_t b_length) {
    if (a_length == 0 || b_length == 0) return (a_length != 0) - (b_length != 0);
    const char *a_end = a + a_length;
    const char *b_end = b + b_length;
    while (a < a_end && b < b_end) {
        uint32_t from_a = next_folded(&a, a_end);
        uint32_t from_b = next_folded(&b, b_end);
        if (from_a != from_b) return from_a < from_b ? -1 : 1;
    }
    return (a < a_end) - (b < b_end);
}

bool lockstep_fold_equal(const char *a, size_t a_length, const char *b, size_t b_length) {
    if (a_length == b_length && (a_length == 0 || memcmp(a, b, a_length) == 0)) return true;
    return lockstep_fold_compare(a, a_length, b, b_length) == 0;
}

bool lockstep_fold_starts_with(const char *text, size_t length, const char *part, size_t part_length) {
    if (part_length == 0 || length == 0) return part_length == 0;
    const char *end = text + length;
    const char *part_end = part + part_length;
    while (part < part_end) {
        if (text == end || next_folded(&text, end) != next_folded(&part, part_end)) return false;
    }
    return true;
}

// The last character of a non-empty text, which `*length` then leaves out.
static uint32_t pop_folded(const char *text, size_t *length) {
    const char *end = text + *length;
    const char *lead = end - 1;
    while (lead > text && end - lead < 4 && ls_utf8_is_continuation(*lead)) {
        lead--;
    }
    const char *after = lead;
    uint32_t folded = next_folded(&after, end);
    if (after != end) { // The text ends in a stray byte.
        lead = after = end - 1;
        folded = next_folded(&after, end);
    }
    *length = (size_t)(lead - text);
    return folded;
}

bool lockstep_fold_ends_with(const char *text, size_t length, const char *part, size_t part_length) {
    while (part_length > 0) {
        if (length == 0 || pop_folded(text, &length) != pop_folded(part, &part_length)) return false;
    }
    return true;
}

// ---- Searching: Crochemore and Perrin's two-way algorithm, linear and without memory ----

typedef struct cursor {
    const char *at;
    size_t index; // in characters
} cursor;

typedef struct suffix {
    cursor start;
    size_t period;
} suffix;

// False if the text ends first.
static bool skip_characters(const char **at, const char *end, size_t count) {
    for (; count > 0 && *at < end; count--) {
        fromjson_decode(at, end);
    }
    return count == 0;
}

// The suffix that sorts last (or first, if `reversed`). Sets `*count` to the part's characters.
static suffix extreme_suffix(const char *part, const char *end, bool reversed, size_t *count) {
    suffix best = {{part, 0}, 1};
    cursor rival = {part, 1};
    fromjson_decode(&rival.at, end);
    const char *in_best = part;
    cursor in_rival = rival;
    while (in_rival.at < end) {
        uint32_t ours = next_folded(&in_best, end);
        uint32_t theirs = next_folded(&in_rival.at, end);
        in_rival.index++;
        if (ours == theirs && in_rival.index - rival.index < best.period) continue;
        if (ours != theirs && (theirs > ours) != reversed) {
            best = (suffix){rival, 1};
            in_rival = (cursor){rival.at, rival.index + 1};
            fromjson_decode(&in_rival.at, end);
        } else if (ours != theirs) {
            best.period = in_rival.index - best.start.index;
        }
        rival = in_rival;
        in_best = best.start.at;
    }
    *count = in_rival.index;
    return best;
}

bool lockstep_fold_contains(const char *text, size_t length, const char *part, size_t part_length) {
    if (part_length == 0 || length == 0) return part_length == 0;
    const char *end = text + length;
    const char *part_end = part + part_length;
    size_t count = 0;
    suffix last = extreme_suffix(part, part_end, false, &count);
    suffix first = extreme_suffix(part, part_end, true, &count);
    suffix right = last.start.index > first.start.index ? last : first;
    size_t left_count = right.start.index;
    size_t left_length = (size_t)(right.start.at - part);

    // How far to move when the right half matches and the left does not.
    size_t leap = right.period;
    const char *repeat = part;
    skip_characters(&repeat, part_end, leap);
    if (!lockstep_fold_starts_with(repeat, (size_t)(part_end - repeat), part, left_length)) {
        leap = (left_count > count - left_count ? left_count : count - left_count) + 1;
    }

    const char *middle = text;
    if (!skip_characters(&middle, end, left_count)) return false;
    for (;;) {
        const char *in_text = middle;
        const char *in_part = right.start.at;
        size_t shift = 0;
        bool equal = true;
        for (; equal && in_part < part_end; shift++) {
            if (in_text == end) return false;
            equal = next_folded(&in_text, end) == next_folded(&in_part, part_end);
        }
        if (equal) {
            if (lockstep_fold_starts_with(text, (size_t)(end - text), part, left_length)) return true;
            shift = leap;
        }
        if (!skip_characters(&middle, end, shift)) return false;
        skip_characters(&text, end, shift);
    }
}

// ---- Hashing ----

static uint32_t hash_characters(const char *key, const char *end) {
    uint64_t hash = 0;
    while (key < end) {
        hash = ls_hash_mix(hash, next_folded(&key, end));
    }
    return (uint32_t)hash;
}

// Nothing outside ASCII folds into it, so an ASCII key may be hashed a word at a time.
uint32_t lockstep_key_hash(const char *key, size_t length) {
    const uint64_t case_bits = UINT64_C(0x2020202020202020);
    uint64_t hash = length;
    uint64_t all = 0;
    uint64_t word = 0;
    if (length >= 8) {
        for (size_t i = 0; i + 8 < length; i += 8) {
            memcpy(&word, key + i, 8);
            all |= word;
            hash = ls_hash_mix(hash, word | case_bits);
        }
        memcpy(&word, key + length - 8, 8);
    } else if (length >= 4) {
        uint32_t head;
        uint32_t tail;
        memcpy(&head, key, 4);
        memcpy(&tail, key + length - 4, 4);
        word = (uint64_t)tail << 32 | head;
    } else if (length > 0) {
        const unsigned char *bytes = (const unsigned char *)key;
        word =
            (uint64_t)bytes[0] << 8 | (uint64_t)bytes[length / 2] << 16 | (uint64_t)bytes[length - 1] << 24;
    }
    if (((all | word) & UINT64_C(0x8080808080808080)) != 0) return hash_characters(key, key + length);
    return (uint32_t)ls_hash_mix(hash, word | case_bits);
}
