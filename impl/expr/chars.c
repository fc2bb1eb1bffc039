#include "chars.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "lockstep/fromjson.h"

enum {
    L = EXPR_CHAR_LETTER,
    D = EXPR_CHAR_DIGIT,
    H = EXPR_CHAR_HYPHEN,
    P = EXPR_CHAR_PUNCTUATION,
    S = EXPR_CHAR_SPACE
};

// clang-format off
const uint8_t expr_char_classes[256] = {
  0, 0, 0, 0, 0, 0, 0, 0, 0, S, S, S, S, S, 0, 0, // 0x00
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, // 0x10
  S, P, 0, 0, 0, 0, P, 0, P, P, 0, 0, P, H, P, 0, // 0x20
  D, D, D, D, D, D, D, D, D, D, 0, 0, P, P, P, 0, // 0x30
  0, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, // 0x40
  L, L, L, L, L, L, L, L, L, L, L, P, 0, P, 0, L, // 0x50
  0, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, // 0x60
  L, L, L, L, L, L, L, L, L, L, L, 0, P, 0, 0, 0, // 0x70
};
// clang-format on

size_t expr_wide_space_length(const char *at, const char *end, expr_spaces spaces) {
    const uint8_t *bytes = (const uint8_t *)at;
    if (end - at >= 2 && bytes[0] == 0xC2)
        return bytes[1] == 0xA0 || (bytes[1] == 0x85 && spaces == EXPR_SPACES_DOTNET) ? 2 : 0;
    if (end - at < 3 || (bytes[0] & 0xF0U) != 0xE0) return 0;
    uint32_t code = (bytes[0] & 0x0FU) << 12U | (bytes[1] & 0x3FU) << 6U | (bytes[2] & 0x3FU);
    bool is_space = code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x2028 ||
                    code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000 ||
                    (code == 0xFEFF && spaces == EXPR_SPACES_JAVASCRIPT);
    return is_space ? 3 : 0;
}

const char *expr_word_end(const char *at, const char *end, bool is_number, expr_spaces spaces) {
    for (; at < end; at++) {
        if (expr_char_is(*at, EXPR_CHAR_PUNCTUATION) ? !(is_number && *at == '.')
                                                     : expr_space_length(at, end, spaces) > 0) {
            break;
        }
    }
    return at;
}

const char *expr_string_end(const char *at, const char *end) {
    // A doubled quote looks just like one string closing and the next opening.
    do {
        at = memchr(at + 1, '\'', (size_t)(end - at - 1));
        if (at == NULL) return NULL;
        at++;
    } while (at < end && *at == '\'');
    return at;
}

bool expr_is_name(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (!expr_char_is(text[i], i == 0 ? EXPR_CHAR_LETTER : EXPR_CHAR_NAME)) return false;
    }
    return length > 0;
}

// Hexadecimal and octal digits give the bits of a signed 32-bit integer.
static double read_bits(const char *digits, size_t length, unsigned base) {
    uint64_t bits = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned digit = (unsigned)ls_hex_value(digits[i]);
        bits = bits * base + digit;
        if (digit >= base || bits > UINT32_MAX) return NAN;
    }
    return bits > INT32_MAX ? (double)bits - 4294967296.0 : (double)bits;
}

lockstep_text expr_trim(lockstep_text text) {
    if (text.length == 0) return text;
    const char *at = text.data;
    const char *end = at + text.length;
    for (size_t space; at < end && (space = expr_space_length(at, end, EXPR_SPACES_DOTNET)) > 0;) at += space;
    while (end > at) {
        const char *last = end - 1;
        if (*last > ' ' && *last < 0x7F) break;
        while (last > at && end - last < 3 && ls_utf8_is_continuation(*last)) last--;
        if (expr_space_length(last, end, EXPR_SPACES_DOTNET) != (size_t)(end - last)) break;
        end = last;
    }
    return ls_text(at, (size_t)(end - at));
}

double expr_string_to_number(const char *text, size_t length) {
    lockstep_text trimmed = expr_trim(ls_text(text, length));
    text = trimmed.data;
    length = trimmed.length;
    if (length == 0) return 0;
    if (length > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'o'))
        return read_bits(text + 2, length - 2, text[1] == 'x' ? 16 : 8);
    double number = 0;
    size_t decimal = ls_number_parse(ls_text(text, length), &number);
    if (decimal == 0) {
        size_t word = text[0] == '+' || text[0] == '-' ? 1 : 0;
        if (!lockstep_fold_equal(text + word, length - word, "Infinity", strlen("Infinity"))) return NAN;
        return text[0] == '-' ? -INFINITY : INFINITY;
    }
    // .NET lets NULs follow a decimal number.
    for (size_t i = decimal; i < length; i++) {
        if (text[i] != '\0') return NAN;
    }
    return number;
}
