// Keys that are not strings: when two are the same key, and what string each becomes.
#include "base/number.h"
#include "yaml/value.h"

#include <float.h>
#include <math.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int yaml_compare_keys(const yaml_value *a, const yaml_value *b) {
    a = yaml_original(a);
    b = yaml_original(b);
    if (a->type != b->type) return ORDER(a->type, b->type);
    switch (a->type) {
    case TYPE_STRING: return ls_text_compare(yaml_text_of(a), yaml_text_of(b));
    case TYPE_UNSIGNED: return ORDER(a->unsigned_integer, b->unsigned_integer);
    case TYPE_FLOAT:
        return isnan(a->real) || isnan(b->real) ? ORDER(!isnan(a->real), !isnan(b->real))
                                                : ORDER(a->real, b->real);
    default: return ORDER(a->integer, b->integer);
    }
}

static double value_of_decimal(const ls_decimal *decimal) {
    char storage[48];
    ls_buffer text = ls_buffer_over(NULL, storage, sizeof storage);
    ls_decimal_append_scientific(&text, decimal, 'e', 1);
    double value = 0;
    ls_number_parse(ls_buffer_text(&text), &value);
    return value;
}

// Whether `decimal` reads back as `target`. One that only seems to lie halfway between two floats,
// because it was rounded to a double, is told apart by the digits of that double.
static bool reads_back_as(const ls_decimal *decimal, float target) {
    double wide = value_of_decimal(decimal);
    double neighbour = nextafterf(target, wide < target ? 0 : FLT_MAX);
    if (wide != target && wide - target == neighbour - wide) {
        ls_decimal exact = ls_decimal_rounded(wide, 17);
        bool is_tie = exact.count == decimal->count && !memcmp(exact.digits, decimal->digits, exact.count);
        if (!is_tie) return (memcmp(exact.digits, decimal->digits, decimal->count) < 0) == (wide < target);
    }
    return (float)wide == target;
}

static ls_decimal shortest_for_float(float value) {
    // The one power of two that lies halfway between its two shortest decimals. Go 1.26 rounds it up.
    if (value == 0x1p-12F) return ls_decimal_rounded(nextafter(value, 1), 8);
    for (int precision = 1;; precision++) {
        ls_decimal nearest = ls_decimal_rounded(value, precision);
        if (precision == FLT_DECIMAL_DIG || reads_back_as(&nearest, value)) return nearest;
        // Above a power of two the floats are twice as far apart, so the next decimal up may still do.
        int exponent = 0;
        if (frexpf(value, &exponent) != 0.5F) continue;
        ls_decimal unit = {.digits = "1", .count = 1, .exponent = nearest.exponent - precision + 1};
        ls_decimal above =
            ls_decimal_rounded(value_of_decimal(&nearest) + value_of_decimal(&unit), precision);
        if (reads_back_as(&above, value)) return above;
    }
}

void yaml_append_float(ls_buffer *out, double value, bool is_narrow) {
    if (!isfinite(value)) {
        ls_buffer_append_string(out, isnan(value) ? "NaN" : value < 0 ? "-Inf" : "+Inf");
        return;
    }
    if (signbit(value)) ls_buffer_append_byte(out, '-');
    ls_decimal decimal = is_narrow ? shortest_for_float((float)fabs(value)) : ls_decimal_shortest(value);
    if (decimal.exponent < -4 || decimal.exponent >= 6) {
        ls_decimal_append_scientific(out, &decimal, 'e', 2);
    } else {
        ls_decimal_append_fixed(out, &decimal);
    }
}

void yaml_append_key(ls_buffer *out, const yaml_value *key) {
    const double first_overflow = 0x1.ffffffp127; // halfway from the largest float to 2^128
    if (key->type == TYPE_BOOLEAN) {
        ls_buffer_append_string(out, key->integer ? "true" : "false");
    } else if (key->type == TYPE_INTEGER) {
        ls_number_append_integer(out, key->integer);
    } else if (fabs(key->real) < first_overflow) {
        yaml_append_float(out, key->real, true);
    } else {
        ls_buffer_append_string(out, isnan(key->real) ? ".nan" : key->real < 0 ? "-.inf" : ".inf");
    }
}
