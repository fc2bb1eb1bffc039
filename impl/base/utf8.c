#include "base/utf8.h"

#include "base/text.h"
#include "base/vector.h"

static bool is_scalar_value(uint32_t code_point) {
    return code_point < 0xD800 || (code_point > 0xDFFF && code_point <= 0x10FFFF);
}

// One branch for each length, so that a loop over a text need not wait for a length to be computed.
static inline __attribute__((always_inline)) ls_rune decode_multibyte(const char *bytes, size_t available) {
    const ls_rune invalid = {LS_REPLACEMENT_CHARACTER, 1, false};
    unsigned char first = (unsigned char)bytes[0];
    if (first < 0xC2 || first > 0xF4 || available < 2 || !ls_utf8_is_continuation(bytes[1])) return invalid;
    uint32_t rest = (unsigned char)bytes[1] & 0x3FU;
    if (first < 0xE0) return (ls_rune){(first & 0x1FU) << 6 | rest, 2, true};

    if (available < 3 || !ls_utf8_is_continuation(bytes[2])) return invalid;
    rest = rest << 6 | ((unsigned char)bytes[2] & 0x3FU);
    if (first < 0xF0) {
        uint32_t code_point = (first & 0x0FU) << 12 | rest;
        return code_point >= 0x800 && is_scalar_value(code_point) ? (ls_rune){code_point, 3, true} : invalid;
    }

    if (available < 4 || !ls_utf8_is_continuation(bytes[3])) return invalid;
    uint32_t code_point = (first & 0x07U) << 18 | rest << 6 | ((unsigned char)bytes[3] & 0x3FU);
    return code_point >= 0x10000 && is_scalar_value(code_point) ? (ls_rune){code_point, 4, true} : invalid;
}

ls_rune ls_utf8_decode_multibyte(const char *bytes, size_t available) {
    return decode_multibyte(bytes, available);
}

size_t ls_utf8_encode(uint32_t code_point, char *out) {
    if (code_point < 0x80) {
        out[0] = (char)code_point;
        return 1;
    }
    if (!is_scalar_value(code_point)) code_point = LS_REPLACEMENT_CHARACTER;
    size_t length = 2 + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6) out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)((0xF00U >> length) | code_point);
    return length;
}

size_t ls_utf8_ascii_prefix(lockstep_text text) {
    size_t at = 0;
    for (; text.length - at >= 64; at += 64) {
        const char *block = text.data + at;
        ls_vector any = ls_vector_load(block) | ls_vector_load(block + 16) | ls_vector_load(block + 32) |
                        ls_vector_load(block + 48);
        if (ls_vector_bits(any >= 0x80)) break;
    }
    for (; at < text.length; at += LS_VECTOR_SIZE) {
        unsigned wide =
            ls_vector_bits(ls_vector_load_before(text.data + at, text.data + text.length) >= 0x80);
        if (wide) return at + (size_t)__builtin_ctz(wide);
    }
    return text.length;
}

// Whether the vector at `at` is right, given the three bytes before it. Each byte is judged by those alone,
// as in Keiser and Lemire's method.
static inline bool continues_validly(const char *at) {
    ls_vector bytes = ls_vector_load(at);
    ls_vector before = ls_vector_load(at - 1);
    ls_matches is_owed =
        (before >= 0xC0) | (ls_vector_load(at - 2) >= 0xE0) | (ls_vector_load(at - 3) >= 0xF0);
    ls_matches wrong = (is_owed ^ ((bytes & 0xC0) == 0x80)) | ((bytes | 1) == 0xC1) | (bytes > 0xF4);
    // After four first bytes the second is narrower: against overlong forms, surrogates, and too high a
    // value.
    wrong |= ((before == 0xE0) & (bytes < 0xA0)) | ((before == 0xED) & (bytes >= 0xA0)) |
             ((before == 0xF0) & (bytes < 0x90)) | ((before == 0xF4) & (bytes >= 0x90));
    return !ls_vector_bits(wrong);
}

// From the start of a character, 3 or more bytes in, to the start of a later one, while the text is dense
// with valid characters beyond ASCII.
static size_t skip_wide_text(lockstep_text text, size_t start) {
    size_t at = start;
    while (text.length - at >= LS_VECTOR_SIZE && ls_vector_bits(ls_vector_load(text.data + at) >= 0x80) &&
           continues_validly(text.data + at))
        at += LS_VECTOR_SIZE;
    // The last character may be cut, so it is left to be read again.
    while (at > start && ls_utf8_is_continuation(text.data[--at])) continue;
    return at;
}

size_t ls_utf8_valid_prefix(lockstep_text text) {
    size_t at = 0;
    while ((at += ls_utf8_ascii_prefix(ls_text_slice(text, at, text.length))) < text.length) {
        ls_rune rune = decode_multibyte(text.data + at, text.length - at);
        if (!rune.valid) break;
        at += rune.length;
        if (at >= 3 && at < text.length && (unsigned char)text.data[at] >= 0x80)
            at = skip_wide_text(text, at);
    }
    return at;
}

static size_t count_units(lockstep_text text, size_t per_astral_character) {
    size_t at = ls_utf8_ascii_prefix(text);
    size_t units = at;
    while (at < text.length) {
        // An ASCII byte counts as an invalid one does.
        ls_rune rune = decode_multibyte(text.data + at, text.length - at);
        units += rune.length == 4 ? per_astral_character : 1;
        at += rune.length;
    }
    return units;
}

size_t ls_utf8_count(lockstep_text text) {
    return count_units(text, 1);
}

size_t ls_utf8_utf16_length(lockstep_text text) {
    return count_units(text, 2);
}

lockstep_text ls_utf8_skip_bom(lockstep_text text) {
    return ls_text_starts_with(text, LS_TEXT("\xEF\xBB\xBF")) ? ls_text_slice(text, 3, text.length) : text;
}
