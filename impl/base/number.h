// Doubles to and from decimal text: correctly rounded, in any locale, without allocating.
#ifndef LOCKSTEP_BASE_NUMBER_H
#define LOCKSTEP_BASE_NUMBER_H

#include "base/buffer.h"
#include "base/word.h"

// Reads the longest prefix of the form [+-]digits[.digits][(e|E)[+-]digits], where either run of
// mantissa digits may be empty, but not both. Returns its length, or 0 if there is none. Overflow
// gives an infinity. A language checks its own, narrower grammar first.
size_t ls_number_parse(lockstep_text text, double *value);

// The same, for that number × 10^exponent.
size_t ls_number_parse_scaled(lockstep_text text, int64_t exponent, double *value);

// `integer` × 10^exponent.
double ls_number_scale(uint64_t integer, int64_t exponent);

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

// Writes a `value` below 10^8 and returns its end, using 8 bytes of room. The digits are worked out side by
// side in one word: in halves, then quarters, then eighths.
static inline char *ls_number_write_small(char *to, uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007FU;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000FU;
    uint64_t digits = tens | (twos - tens * 10) << 8;
    unsigned zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    ls_word_store(to, (digits | ls_word_of('0')) >> 8 * zeros);
    return to + 8 - zeros;
}

void ls_number_append_integer(ls_buffer *out, int64_t value);

// A finite `value` as printf's %.{precision}g writes it, with `letter` before the exponent.
void ls_number_append_general(ls_buffer *out, double value, int precision, char letter);

// A finite `value` as printf's %.{decimals}f writes it.
void ls_number_append_fixed(ls_buffer *out, double value, int decimals);

// A finite `value` in its shortest digits, laid out as ECMAScript does (1e+21, 1e-7), but keeping -0.
void ls_number_append_shortest(ls_buffer *out, double value);

#endif
