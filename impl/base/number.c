// Common numbers take exact shortcuts: Clinger's, or arithmetic in 128 bits.
// The rest go to the C library, in forms that hold no decimal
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

// The powers of five that 63 bits hold, and the digits that 64 always do.
enum { LARGEST_WIDE_POWER = 27, WORD_DIGITS = 19 };

static uint64_t power_of_five(int exponent) {
    uint64_t power = 1;
    for (uint64_t square = 5; exponent; exponent >>= 1, square *= square)
        if (exponent & 1) power *= square;
    return power;
}

// 2^exponent, within the range of normal doubles.
static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// `digits` is followed by room for an exponent.
static double scale_slowly(char *digits, size_t count, int64_t exponent) {
    (void)snprintf(digits + count, 24, "e%lld", (long long)exponent);
    return strtod(digits, NULL);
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

// Apart, so that the commonest numbers pay nothing for it.
__attribute__((noinline)) static double scale_widely(uint64_t integer, int64_t exponent) {
    if (!integer) return 0;
    if (llabs(exponent) > LARGEST_WIDE_POWER) {
        char text[48];
        char *first = write_digits(text + 20, integer);
        return scale_slowly(first, (size_t)(text + 20 - first), exponent);
    }
    uint64_t fives = power_of_five((int)llabs(exponent));
    if (exponent >= 0) return (double)((__uint128_t)integer * fives) * power_of_two((int)exponent);
    // The quotient gets 63 or 64 bits. Its last notes a remainder, so that it is rounded only once.
    int shift = __builtin_clzll(integer) + 63 - __builtin_clzll(fives);
    __uint128_t dividend = (__uint128_t)integer << shift;
    uint64_t quotient = (uint64_t)(dividend / fives);
    quotient |= (__uint128_t)quotient * fives != dividend;
    return (double)quotient * power_of_two((int)exponent - shift);
}

double ls_number_scale(uint64_t integer, int64_t exponent) {
    if (integer >> DBL_MANT_DIG || llabs(exponent) > LARGEST_EXACT_POWER)
        return scale_widely(integer, exponent);
    double exact = (double)(int64_t)integer;
    return exponent < 0 ? exact / powers_of_ten[-exponent] : exact * powers_of_ten[exponent];
}

// `digits` is an integer's digits, followed by room for an exponent.
static double scale_digits(char *digits, size_t count, int64_t exponent) {
    if (count > WORD_DIGITS) return scale_slowly(digits, count, exponent);
    uint64_t integer = 0;
    for (size_t i = 0; i < count; i++) integer = integer * 10 + (uint64_t)(digits[i] - '0');
    return ls_number_scale(integer, exponent);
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
        int64_t integer = (int64_t)(scaled + 0.5); // NOLINT(bugprone-incorrect-roundings): it is checked
        if ((double)integer / powers_of_ten[scale] == magnitude) {
            *decimal = decimal_of((uint64_t)integer, -scale);
            return true;
        }
    }
    return false;
}

// The same as round_to_digits, for the magnitudes with which 128 bits can do it exactly.
static bool round_widely(double magnitude, int precision, int *scale, uint64_t *rounded) {
    int twos = 0;
    uint64_t mantissa = (uint64_t)(frexp(magnitude, &twos) * 0x1p53);
    // From log10(2). It may be one too many, which gives a digit too many.
    int tens = precision - 1 - (int)floor((twos - 1) * 0.30102999566398120);
    for (; mantissa && tens >= 0 && tens <= LARGEST_WIDE_POWER; tens--) {
        int shift = DBL_MANT_DIG - twos - tens;
        if (shift <= 0 || shift >= 128) break;
        __uint128_t exact = (__uint128_t)mantissa * power_of_five(tens);
        uint64_t whole = (uint64_t)(exact >> shift);
        if (whole >= (uint64_t)powers_of_ten[precision]) continue;
        __uint128_t rest = exact - ((__uint128_t)whole << shift);
        __uint128_t half = (__uint128_t)1 << (shift - 1);
        *rounded = whole + (rest > half || (rest == half && whole % 2));
        *scale = -tens;
        return true;
    }
    return false;
}

// Rounds to `precision` digits: an integer, which stands for that integer × 10^`*scale`.
static uint64_t round_to_digits(double magnitude, int precision, int *scale) {
    uint64_t integer = 0;
    if (round_widely(magnitude, precision, scale, &integer)) return integer;
    char text[48];
    (void)snprintf(text, sizeof text, "%.*e", precision - 1, magnitude);
    const char *letter = strrchr(text, 'e');
    for (const char *c = text; c < letter; c++)
        if (ls_is_digit(*c)) integer = integer * 10 + (uint64_t)(*c - '0');
    *scale = (int)strtol(letter + 1, NULL, 10) - (precision - 1);
    return integer;
}

static bool reads_back(uint64_t integer, int scale, double magnitude) {
    return ls_number_scale(integer, scale) == magnitude;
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
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = 1 + (value < 0);
    for (uint64_t bound = 10; bound <= magnitude; bound *= 10) length++; // 10^19 is above all, and fits
    char *room = ls_buffer_reserve(out, length);
    if (!room) return;
    *room = '-';
    write_digits(room + length, magnitude);
    out->length += length;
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
