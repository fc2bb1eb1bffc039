// Doubles to and from decimal text: correctly rounded, in any locale, without allocating.
#ifndef LOCKSTEP_BASE_NUMBER_H
#define LOCKSTEP_BASE_NUMBER_H

#include "base/buffer.h"

// Reads the longest prefix of the form [+-]digits[.digits][(e|E)[+-]digits], where either run of
// mantissa digits may be empty, but not both. Returns its length, or 0 if there is none. Overflow
// gives an infinity. A language checks its own, narrower grammar first.
size_t ls_number_parse(lockstep_text text, double *value);

// The same, for that number × 10^exponent.
size_t ls_number_parse_scaled(lockstep_text text, int64_t exponent, double *value);

// A finite magnitude as d.ddd × 10^exponent, without trailing zeros. Zero is the one digit 0.
typedef struct ls_decimal {
    char digits[20]; // not terminated
    int count;
    int exponent;
} ls_decimal;

// The fewest digits that read back as `value`; among those, the nearest. The sign is ignored.
ls_decimal ls_decimal_shortest(double value);

// `value` rounded to `precision` (1 to 17) significant digits, ties to even. The sign is ignored.
ls_decimal ls_decimal_rounded(double value, int precision);

// 1500 and 0.0015.
void ls_decimal_append_fixed(ls_buffer *out, const ls_decimal *decimal);

// 1.5e+3, or with 'E' and two exponent digits, 1.5E+03.
void ls_decimal_append_scientific(ls_buffer *out, const ls_decimal *decimal, char letter,
                                  int min_exponent_digits);

void ls_number_append_integer(ls_buffer *out, int64_t value);

// A finite `value` as printf's %.{precision}g writes it, with `letter` before the exponent.
void ls_number_append_general(ls_buffer *out, double value, int precision, char letter);

// A finite `value` as printf's %.{decimals}f writes it.
void ls_number_append_fixed(ls_buffer *out, double value, int decimals);

// A finite `value` in its shortest digits, laid out as ECMAScript does (1e+21, 1e-7), but keeping -0.
void ls_number_append_shortest(ls_buffer *out, double value);

#endif
