// The lenient reader's numbers: decimal, hex, octal, and integers of up to 380 characters.
#include <math.h>

#include "base/number.h"
#include "base/unicode.h"
#include "lenient.h"
#include "unicode.h"

enum {
    LONGEST_INTEGER = 380,
    LIMBS = 40, // of 32 bits, which hold 385 digits
    INT64_DIGITS = 19,
    MANTISSA_BITS = 53
};

static bool continues_number(char byte) {
    return ls_hex_value(byte) >= 0 || byte == '.' || byte == '-' || byte == '+' || byte == 'x' || byte == 'X';
}

static bool ends_number(const char *at, const char *end) {
    if (at == end || *at == ',' || *at == '}' || *at == ']' || *at == ')' || *at == '/' || *at == '\0')
        return true;
    return ls_is_unicode_space(fromjson_decode(&at, end));
}

// Within a constructor, an integer is printed with all its digits.
static bool keep_verbatim(fromjson_reader *reader, lockstep_value *out) {
    if (!fromjson_keep_scratch(reader, out)) return false;
    out->tag = LENIENT_VERBATIM;
    return true;
}

static inline bool make_integer(const lenient_scope *scope, int64_t integer, lockstep_value *out) {
    *out = lockstep_value_number((double)integer);
    if (!scope->as_text) return true;
    scope->reader->scratch.length = 0;
    ls_number_append_integer(&scope->reader->scratch, integer);
    return keep_verbatim(scope->reader, out);
}

static bool fail_invalid(const lenient_scope *scope, lockstep_text token) {
    lenient_report(
        scope, token.data + token.length,
        (lenient_problem){.before = "Input string '", .quoted = token, .after = "' is not a valid number"});
    return false;
}

// Hex and octal take 64 bits, of which the top one is the sign.
static bool convert_bits(const lenient_scope *scope, lockstep_text token, lockstep_value *out) {
    bool hex = token.data[1] == 'x' || token.data[1] == 'X';
    int width = hex ? 4 : 3;
    size_t first = hex ? 2 : 1;
    if (first == token.length) return fail_invalid(scope, token);
    uint64_t bits = 0;
    for (size_t i = first; i < token.length; i++) {
        int digit = ls_hex_value(token.data[i]);
        if (digit < 0 || digit >= 1 << width || bits >> (64 - width)) return fail_invalid(scope, token);
        bits = bits << width | (uint64_t)digit;
    }
    return make_integer(scope, (int64_t)bits, out);
}

// .NET's BigInteger becomes a double by dropping bits, not by rounding.
static double truncate_digits(lockstep_text digits) {
    uint32_t limbs[LIMBS] = {0};
    int used = 0;
    for (size_t i = 0; i < digits.length; i++) {
        uint64_t carry = (uint64_t)(digits.data[i] - '0');
        for (int limb = 0; limb < used; limb++) {
            carry += (uint64_t)limbs[limb] * 10;
            limbs[limb] = (uint32_t)carry;
            carry >>= 32;
        }
        if (carry) limbs[used++] = (uint32_t)carry;
    }
    uint64_t mantissa = 0;
    int dropped = used * 32;
    while (dropped > 0 && !(mantissa >> (MANTISSA_BITS - 1))) {
        dropped--;
        mantissa = mantissa << 1 | (limbs[dropped / 32] >> dropped % 32 & 1);
    }
    return ldexp((double)mantissa, dropped);
}

// `digits` is `token` without its sign.
static bool convert_integer(const lenient_scope *scope, lockstep_text token, lockstep_text digits,
                            lockstep_value *out) {
    bool negative = token.length > digits.length;
    if (digits.length <= INT64_DIGITS) {
        uint64_t magnitude = 0;
        for (size_t i = 0; i < digits.length; i++)
            magnitude = magnitude * 10 + (uint64_t)(digits.data[i] - '0');
        if (magnitude <= (uint64_t)INT64_MAX + negative)
            return make_integer(scope, (int64_t)(negative ? 0 - magnitude : magnitude), out);
    }
    if (token.length > LONGEST_INTEGER) {
        lenient_report(
            scope, token.data + token.length,
            (lenient_problem){.before = "JSON integer ", .quoted = token, .after = " is too large to parse"});
        return false;
    }
    while (digits.length > 0 && digits.data[0] == '0') digits = ls_text_slice(digits, 1, digits.length);
    if (digits.length == 0) return make_integer(scope, 0, out);
    if (!scope->as_text) {
        double magnitude = truncate_digits(digits);
        *out = lockstep_value_number(negative ? -magnitude : magnitude);
        return true;
    }
    scope->reader->scratch.length = 0;
    ls_buffer_append_repeated(&scope->reader->scratch, '-', negative);
    ls_buffer_append_text(&scope->reader->scratch, digits);
    return keep_verbatim(scope->reader, out);
}

static bool convert_real(const lenient_scope *scope, lockstep_text token, lockstep_value *out) {
    double number = 0;
    if (ls_number_parse(token, &number) != token.length) return fail_invalid(scope, token);
    *out = lockstep_value_number(number);
    return true;
}

const char *lenient_read_number(lenient_scope *scope, const char *at, lockstep_value *out) {
    const char *end = scope->reader->end;
    const char *digits = at + (*at == '-');
    const char *digits_end = fromjson_skip_digits(scope->reader, digits);
    const char *after = digits_end;
    while (after < end && continues_number(*after)) after++;
    if (!ends_number(after, end))
        return lenient_fail_on(scope, after, "Unexpected character encountered while parsing number: ");
    scope->count++;

    lockstep_text token = ls_text(at, (size_t)(after - at));
    bool converted = false;
    if (*at == '0' && token.length > 1 && at[1] != '.' && at[1] != 'e' && at[1] != 'E') {
        converted = convert_bits(scope, token, out);
    } else if (after == digits_end && after > digits) {
        converted = convert_integer(scope, token, ls_text(digits, (size_t)(after - digits)), out);
    } else {
        converted = convert_real(scope, token, out);
    }
    return converted ? after : NULL;
}
