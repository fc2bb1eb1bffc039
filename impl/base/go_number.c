// Reproduces where Go's strconv.ParseFloat misreads very long numbers, since go-jsonnet's answers show it.
// That depends on when its quick method, Eisel and Lemire's, gives up, so those conditions are worked out
// here.
#include "base/go_number.h"

#include "base/buffer.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>

// The quick method sees only this many digits.
enum { HEAD_DIGITS = 19 };

typedef struct head {
    uint64_t digits;
    bool is_cut; // a later digit is not zero
    int64_t whole_digits;
} head;

static head head_of(lockstep_text mantissa) {
    head found = {0};
    bool is_whole = true;
    for (size_t at = 0, taken = 0; at < mantissa.length; at++) {
        char byte = mantissa.data[at];
        is_whole &= byte != '.';
        if (!ls_is_digit(byte) || (byte == '0' && taken == 0)) continue;
        found.whole_digits += is_whole;
        if (taken++ < HEAD_DIGITS) {
            found.digits = found.digits * 10 + (uint64_t)(byte - '0');
        } else {
            found.is_cut |= byte != '0';
        }
    }
    return found;
}

static double value_of(uint64_t digits, int64_t scale) {
    char storage[32];
    ls_buffer text = ls_buffer_over(NULL, storage, sizeof storage);
    ls_buffer_format(&text, "%" PRIu64, digits);
    double value = 0;
    ls_number_parse_scaled(ls_buffer_text(&text), scale, &value);
    return value;
}

static uint64_t normalized(uint64_t bits) {
    return bits << __builtin_clzll(bits);
}

// The quick method keeps 54 bits of digits × 10^scale, and one more where its product carries. If those are
// all that there are, it cannot tell a quotient from one just below, nor whether to round a tie down.
static bool is_ambiguous(uint64_t digits, int64_t scale) {
    uint64_t bits = digits >> __builtin_ctzll(digits);
    for (int64_t step = scale; step < 0; step++, bits /= 5)
        if (bits % 5) return false;
    for (int64_t step = scale; step > 0; step--)
        if (__builtin_mul_overflow(bits, 5, &bits)) return false;
    bits = normalized(bits);
    bool is_exact = bits << (bits < normalized(digits) ? 55 : 54) == 0;
    return is_exact && (scale < 0 || (bits >> 10 & 3) == 1);
}

// It also does outside the normal range, and where the head leaves the rounding open.
static bool quick_method_gives_up(head start, int64_t scale) {
    uint64_t upper = start.digits + start.is_cut;
    double low = value_of(start.digits, scale);
    return is_ambiguous(start.digits, scale) || is_ambiguous(upper, scale) || !isnormal(low) ||
           low != value_of(upper, scale);
}

// `text` is empty, or starts with the letter.
static int64_t exponent_of(lockstep_text text) {
    int64_t exponent = 0;
    for (size_t at = 0, taken = 0; at < text.length && taken < LS_GO_EXPONENT_DIGITS; at++) {
        if (ls_is_digit(text.data[at])) exponent = exponent * 10 + (text.data[at] - '0');
        taken += exponent > 0;
    }
    return text.length && text.data[1] == '-' ? -exponent : exponent;
}

size_t ls_go_number_parse(lockstep_text text, double *value) {
    size_t length = ls_number_parse(text, value);
    if (length <= LS_GO_WHOLE_DIGITS) return length;

    size_t letter = 0;
    while (letter < length && ls_to_lower(text.data[letter]) != 'e') letter++;
    lockstep_text mantissa = ls_text_slice(text, 0, letter);
    int64_t exponent = exponent_of(ls_text_slice(text, letter, length));
    head start = head_of(mantissa);
    if (start.whole_digits > LS_GO_WHOLE_DIGITS &&
        quick_method_gives_up(start, exponent + start.whole_digits - HEAD_DIGITS))
        exponent -= start.whole_digits - LS_GO_WHOLE_DIGITS;
    ls_number_parse_scaled(mantissa, exponent, value);
    return length;
}
