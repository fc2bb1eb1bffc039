// Common numbers take exact shortcuts. The rest go to the C library, in forms that hold no decimal
// point or whose point is skipped, since the point is all that the locale changes.
#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The powers of ten that a double holds exactly.
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { LARGEST_EXACT_POWER = 22 };

// A point halfway between two doubles has at most 768 significant digits. Past those, it only
// matters whether any digit is not zero.
enum { DECISIVE_DIGITS = 770 };

// `digits` is an integer's digits, followed by room for an exponent.
static double scale_digits(char *digits, size_t count, int64_t exponent) {
    if (count == 0) return 0;
    if (count <= DBL_DIG && llabs(exponent) <= LARGEST_EXACT_POWER) {
        int64_t integer = 0;
        for (size_t i = 0; i < count; i++) integer = integer * 10 + (digits[i] - '0');
        return exponent < 0 ? (double)integer / powers_of_ten[-exponent]
                            : (double)integer * powers_of_ten[exponent];
    }
    (void)snprintf(digits + count, 24, "e%lld", (long long)exponent);
    return strtod(digits, NULL);
}

// Adds an exponent at `at`, if there is one, to `*exponent`. Returns where the number ends.
static size_t parse_exponent(lockstep_text text, size_t at, int64_t *exponent) {
    if (at == text.length || (text.data[at] != 'e' && text.data[at] != 'E')) return at;
    size_t end = at + 1;
    bool negative = end < text.length && text.data[end] == '-';
    if (negative || (end < text.length && text.data[end] == '+')) end++;
    if (end == text.length || !ls_is_digit(text.data[end])) return at;
    int64_t written = 0;
    for (; end < text.length && ls_is_digit(text.data[end]); end++)
        if (written < INT64_MAX / 100) written = written * 10 + (text.data[end] - '0');
    *exponent += negative ? -written : written;
    return end;
}

size_t ls_number_parse(lockstep_text text, double *value) {
    return ls_number_parse_scaled(text, 0, value);
}

size_t ls_number_parse_scaled(lockstep_text text, int64_t exponent, double *value) {
    char digits[DECISIVE_DIGITS + 32];
    size_t count = 0;
    bool seen_digit = false;
    bool seen_point = false;
    bool inexact = false;

    bool negative = text.length > 0 && text.data[0] == '-';
    size_t at = negative || (text.length > 0 && text.data[0] == '+');
    for (; at < text.length; at++) {
        char c = text.data[at];
        if (c == '.' && !seen_point) {
            seen_point = true;
            continue;
        }
        if (!ls_is_digit(c)) break;
        seen_digit = true;
        exponent -= seen_point;
        if (count == DECISIVE_DIGITS) {
            exponent++;
            inexact |= c != '0';
        } else if (count > 0 || c != '0') {
            digits[count++] = c;
        }
    }
    if (!seen_digit) return 0;
    if (inexact) {
        digits[count++] = '1';
        exponent--;
    }
    at = parse_exponent(text, at, &exponent);
    double magnitude = scale_digits(digits, count, exponent);
    *value = negative ? -magnitude : magnitude;
    return at;
}

// Writes backwards from `end`, and returns the first digit.
static char *write_digits(char *end, uint64_t value) {
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + (unsigned)value % 10);
    if (value >= 10) *--end = (char)('0' + (unsigned)value / 10);
    return end;
}

// The decimal for integer × 10^scale.
static ls_decimal decimal_of(uint64_t integer, int scale) {
    if (integer == 0) return (ls_decimal){"0", 1, 0};
    for (; integer % 10 == 0; integer /= 10) scale++;
    ls_decimal decimal = {0};
    char digits[sizeof decimal.digits];
    const char *first = write_digits(digits + sizeof digits, integer);
    decimal.count = (int)(digits + sizeof digits - first);
    decimal.exponent = scale + decimal.count - 1;
    memcpy(decimal.digits, first, (size_t)decimal.count);
    return decimal;
}

// Finds a form of at most 15 digits that reads back as `magnitude`. There is never more than one.
static bool find_short_decimal(double magnitude, ls_decimal *decimal) {
    for (int scale = 0; scale <= LARGEST_EXACT_POWER; scale++) {
        double scaled = magnitude * powers_of_ten[scale];
        if (scaled >= 1e15) break;
        int64_t integer = llrint(scaled);
        if ((double)integer / powers_of_ten[scale] == magnitude) {
            *decimal = decimal_of((uint64_t)integer, -scale);
            return true;
        }
    }
    return false;
}

// Rounds to an integer of `precision` digits, which stands for that integer × 10^`*scale`.
static uint64_t round_to_digits(double magnitude, int precision, int *scale) {
    char text[48];
    (void)snprintf(text, sizeof text, "%.*e", precision - 1, magnitude);
    const char *letter = strrchr(text, 'e');
    uint64_t integer = 0;
    for (const char *c = text; c < letter; c++)
        if (ls_is_digit(*c)) integer = integer * 10 + (uint64_t)(*c - '0');
    *scale = (int)strtol(letter + 1, NULL, 10) - (precision - 1);
    return integer;
}

static bool reads_back(uint64_t integer, int scale, double magnitude) {
    char text[48];
    char *first = write_digits(text + 20, integer);
    return scale_digits(first, (size_t)(text + 20 - first), scale) == magnitude;
}

ls_decimal ls_decimal_shortest(double value) {
    double magnitude = fabs(value);
    ls_decimal decimal;
    if (find_short_decimal(magnitude, &decimal)) return decimal;

    // Above a power of two the doubles are twice as far apart, so the decimal just above may read
    // back where the nearest one, just below, does not.
    int binary_exponent = 0;
    bool lopsided = frexp(magnitude, &binary_exponent) == 0.5;
    for (int precision = magnitude < DBL_MIN ? 1 : DBL_DIG;; precision++) {
        int scale = 0;
        uint64_t integer = round_to_digits(magnitude, precision, &scale);
        if (precision == DBL_DECIMAL_DIG || reads_back(integer, scale, magnitude))
            return decimal_of(integer, scale);
        if (lopsided && reads_back(integer + 1, scale, magnitude)) return decimal_of(integer + 1, scale);
    }
}

ls_decimal ls_decimal_rounded(double value, int precision) {
    double magnitude = fabs(value);
    ls_decimal decimal;
    if (magnitude < 1e15 &&
        (precision == DBL_DIG || (precision > DBL_DIG && magnitude == floor(magnitude))) &&
        find_short_decimal(magnitude, &decimal))
        return decimal;
    int scale = 0;
    uint64_t integer = round_to_digits(magnitude, precision, &scale);
    return decimal_of(integer, scale);
}

void ls_decimal_append_fixed(ls_buffer *out, const ls_decimal *decimal) {
    size_t count = (size_t)decimal->count;
    if (decimal->exponent < 0) {
        ls_buffer_append_string(out, "0.");
        ls_buffer_append_repeated(out, '0', (size_t)(-decimal->exponent - 1));
        ls_buffer_append(out, decimal->digits, count);
        return;
    }
    size_t whole = (size_t)decimal->exponent + 1;
    if (count <= whole) {
        ls_buffer_append(out, decimal->digits, count);
        ls_buffer_append_repeated(out, '0', whole - count);
        return;
    }
    ls_buffer_append(out, decimal->digits, whole);
    ls_buffer_append_byte(out, '.');
    ls_buffer_append(out, decimal->digits + whole, count - whole);
}

void ls_decimal_append_scientific(ls_buffer *out, const ls_decimal *decimal, char letter,
                                  int min_exponent_digits) {
    ls_decimal mantissa = *decimal;
    mantissa.exponent = 0;
    ls_decimal_append_fixed(out, &mantissa);
    ls_buffer_format(out, "%c%+0*d", letter, min_exponent_digits + 1, decimal->exponent);
}

void ls_number_append_integer(ls_buffer *out, int64_t value) {
    char text[24];
    char *first = write_digits(text + sizeof text, value < 0 ? -(uint64_t)value : (uint64_t)value);
    if (value < 0) *--first = '-';
    ls_buffer_append(out, first, (size_t)(text + sizeof text - first));
}

void ls_number_append_general(ls_buffer *out, double value, int precision, char letter) {
    ls_decimal decimal = ls_decimal_rounded(value, precision);
    if (signbit(value)) ls_buffer_append_byte(out, '-');
    if (decimal.exponent < -4 || decimal.exponent >= precision) {
        ls_decimal_append_scientific(out, &decimal, letter, 2);
    } else {
        ls_decimal_append_fixed(out, &decimal);
    }
}

void ls_number_append_fixed(ls_buffer *out, double value, int decimals) {
    size_t point = out->length + (signbit(value) != 0);
    ls_buffer_format(out, "%.*f", decimals, value);
    if (out->failed || decimals == 0) return;
    while (ls_is_digit(out->data[point])) point++;
    out->data[point] = '.';
    memmove(out->data + point + 1, out->data + out->length - decimals, (size_t)decimals);
    out->length = point + 1 + (size_t)decimals;
}

void ls_number_append_shortest(ls_buffer *out, double value) {
    ls_decimal decimal = ls_decimal_shortest(value);
    if (signbit(value)) ls_buffer_append_byte(out, '-');
    if (decimal.exponent < -6 || decimal.exponent >= 21) {
        ls_decimal_append_scientific(out, &decimal, 'e', 1);
    } else {
        ls_decimal_append_fixed(out, &decimal);
    }
}
