#include "jsonnet/std/format_number.h"

#include "jsonnet/std/go_math.h"
#include "jsonnet/std/support.h"

#include <math.h>

// Go recurses for each digit too, starting this much further down than for the zeros.
enum { DIGIT_FRAMES = 8 };

static inline double checked(jn_vm *vm, double number) {
    if (!isfinite(number)) jn_checked_number(vm, number);
    return number;
}

static double quotient(jn_vm *vm, double dividend, double divisor) {
    if (divisor == 0) jn_raise(vm, "Division by zero.");
    return checked(vm, dividend / divisor);
}

static double power_of_ten(jn_vm *vm, double exponent) {
    return checked(vm, jstd_go_pow(10, exponent));
}

static double decimal_exponent(jn_vm *vm, double number) {
    return number == 0 ? 0 : floor(checked(vm, jstd_go_log(fabs(number))) / jstd_go_log(10));
}

void jstd_pad(jn_vm *vm, ls_buffer *out, size_t start, char filler, double missing, size_t frames) {
    if (checked(vm, missing) <= 0) return;
    jn_reach(vm, (size_t)fmin(2 * ceil(missing), 0x1p40) + frames);
    if (missing > JN_MAX_STRING) jn_stop(vm, LOCKSTEP_STOP_BYTES);
    size_t count = (size_t)ceil(missing);
    size_t written = out->length - start;
    ls_buffer_append_repeated(out, filler, count);
    jn_buffer_check(vm, out);
    memmove(out->data + start + count, out->data + start, written);
    memset(out->data + start, filler, count);
}

static void append_digits(jn_vm *vm, ls_buffer *out, double magnitude, const jstd_number_style *style) {
    unsigned radix = style->conversion == 'x' ? 16 : style->conversion == 'o' ? 8 : 10;
    const char *numerals = style->capitals ? "0123456789ABCDEF" : "0123456789abcdef";
    char digits[352]; // 2^1024 has 342 in octal
    char *end = digits + sizeof digits;
    char *first = end;
    // A fraction, which a precision below zero can leave, stays on the last digit.
    double last = 0;
    if (magnitude != floor(magnitude)) {
        last = fmod(magnitude, radix);
        magnitude = floor(magnitude / radix);
    }
    while (magnitude >= 0x1p53) {
        *--first = numerals[(int)fmod(magnitude, radix)];
        magnitude = floor(magnitude / radix);
    }
    uint64_t rest = (uint64_t)magnitude;
    if (radix == 10) {
        for (; rest > 0; rest /= 10) *--first = numerals[rest % 10];
    } else {
        for (; rest > 0; rest >>= radix == 8 ? 3 : 4) *--first = numerals[rest & (radix - 1)];
    }
    if (first == end && last == 0) *--first = '0';
    jn_reach(vm, style->frames + DIGIT_FRAMES + (size_t)(end - first));
    ls_buffer_append(out, first, (size_t)(end - first));
    if (last != 0) jn_append_number(out, last);
}

// Returns the length written.
static int append_sign(ls_buffer *out, bool negative, const jstd_number_style *style) {
    char sign = negative ? '-' : style->positive_sign;
    if (sign) ls_buffer_append_byte(out, sign);
    return sign != 0;
}

static void fill_with_zeros(jn_vm *vm, ls_buffer *out, size_t start, double width,
                            const jstd_number_style *style) {
    jstd_pad(vm, out, start, '0', width - (double)(out->length - start), style->frames);
}

static void append_integer(jn_vm *vm, ls_buffer *out, double number, const jstd_number_style *style) {
    bool is_hex = style->conversion == 'x';
    double whole = checked(vm, is_hex ? floor(number) : trunc(number));
    double width = checked(vm, style->zero_width) - append_sign(out, whole < 0, style);
    if (is_hex && style->alternate) {
        ls_buffer_append_string(out, style->capitals ? "0X" : "0x");
        width -= 2;
    }
    size_t start = out->length;
    if (style->conversion == 'o' && style->alternate && whole != 0) ls_buffer_append_byte(out, '0');
    append_digits(vm, out, fabs(whole), style);
    fill_with_zeros(vm, out, start, width > style->precision ? width : style->precision, style);
}

static void append_decimal(jn_vm *vm, ls_buffer *out, double number, const jstd_number_style *style) {
    double decimals = style->precision;
    bool keeps_zeros = style->conversion != 'g' || style->alternate;
    jn_reach(vm, style->frames + (keeps_zeros || decimals == 0 ? 16 : 13));
    bool has_point = decimals != 0 || style->alternate;
    double width =
        checked(vm, style->zero_width - decimals) - has_point - append_sign(out, number < 0, style);
    double scale = power_of_ten(vm, decimals);
    double scaled = checked(vm, fabs(number) * scale) + 0.5;
    double whole = floor(quotient(vm, scaled, scale));

    size_t start = out->length;
    append_digits(vm, out, number == 0 ? 0 : whole, style);
    fill_with_zeros(vm, out, start, width, style);
    double fraction = decimals == 0 ? 0 : fmod(floor(scaled), scale);
    if (!has_point || (!keeps_zeros && fraction == 0)) return;
    ls_buffer_append_byte(out, '.');
    if (decimals == 0) return;
    start = out->length;
    jstd_number_style of_fraction = *style;
    if (!keeps_zeros) of_fraction.frames += 5;
    append_digits(vm, out, fraction, &of_fraction);
    fill_with_zeros(vm, out, start, decimals, &of_fraction);
    if (keeps_zeros) return;
    size_t padded_length = out->length;
    while (out->length > start && out->data[out->length - 1] == '0') out->length--;
    jn_reach(vm, style->frames + 14 + (padded_length - out->length));
}

static void append_scientific(jn_vm *vm, ls_buffer *out, double number, jstd_number_style style) {
    double exponent = decimal_exponent(vm, number);
    // Ten to the lowest exponent is zero.
    double mantissa = exponent == -324 ? quotient(vm, number * 10, power_of_ten(vm, exponent + 1))
                                       : quotient(vm, number, power_of_ten(vm, exponent));
    style.zero_width -= fabs(exponent) < 100 ? 4 : 5;
    jn_reach(vm, style.frames + 31 + (fabs(exponent) >= 10) + (fabs(exponent) >= 100));
    style.frames++;
    append_decimal(vm, out, mantissa, &style);
    ls_buffer_format(out, "%c%+03d", style.capitals ? 'E' : 'e', (int)exponent);
}

static void append_general(jn_vm *vm, ls_buffer *out, double number, jstd_number_style style) {
    double exponent = decimal_exponent(vm, number);
    if (exponent < -4 || exponent >= style.precision) {
        style.precision--;
        append_scientific(vm, out, number, style);
    } else {
        style.precision -= fmax(1, exponent + 1);
        append_decimal(vm, out, number, &style);
    }
}

void jstd_append_formatted(jn_vm *vm, ls_buffer *out, double number, const jstd_number_style *style) {
    switch (style->conversion) {
    case 'e': append_scientific(vm, out, number, *style); break;
    case 'f': append_decimal(vm, out, number, style); break;
    case 'g': append_general(vm, out, number, *style); break;
    default: append_integer(vm, out, number, style);
    }
}
