// Arithmetic.
#include "jsonnet/std/go_math.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

#include <math.h>

static inline jn_value apply(jn_vm *vm, const jn_argument *arguments, double (*function)(double)) {
    return jn_checked_number(vm, function(jn_need_number(vm, arguments[0].value)));
}

static inline jn_value apply2(jn_vm *vm, const jn_argument *arguments, double (*function)(double, double)) {
    double first = jn_need_number(vm, arguments[0].value);
    return jn_checked_number(vm, function(first, jn_need_number(vm, arguments[1].value)));
}

jn_value jstd_ceil(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, ceil);
}

jn_value jstd_floor(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, floor);
}

jn_value jstd_round(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, round);
}

jn_value jstd_sqrt(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, sqrt);
}

jn_value jstd_sin(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_sin);
}

jn_value jstd_cos(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_cos);
}

jn_value jstd_tan(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_tan);
}

jn_value jstd_asin(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_asin);
}

jn_value jstd_acos(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_acos);
}

jn_value jstd_atan(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_atan);
}

jn_value jstd_exp(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_exp);
}

jn_value jstd_log(jn_vm *vm, const jn_argument *arguments) {
    return apply(vm, arguments, jstd_go_log);
}

jn_value jstd_atan2(jn_vm *vm, const jn_argument *arguments) {
    return apply2(vm, arguments, jstd_go_atan2);
}

jn_value jstd_hypot(jn_vm *vm, const jn_argument *arguments) {
    return apply2(vm, arguments, jstd_go_hypot);
}

jn_value jstd_pow(jn_vm *vm, const jn_argument *arguments) {
    return apply2(vm, arguments, jstd_go_pow);
}

jn_value jstd_log2(jn_vm *vm, const jn_argument *arguments) {
    return jn_number(jn_as_number(jstd_log(vm, arguments)) / jstd_go_log(2));
}

jn_value jstd_log10(jn_vm *vm, const jn_argument *arguments) {
    return jn_number(jn_as_number(jstd_log(vm, arguments)) / jstd_go_log(10));
}

jn_value jstd_deg2rad(jn_vm *vm, const jn_argument *arguments) {
    return jn_checked_number(vm, jn_need_number(vm, arguments[0].value) * M_PI / 180);
}

jn_value jstd_rad2deg(jn_vm *vm, const jn_argument *arguments) {
    return jn_checked_number(vm, jn_need_number(vm, arguments[0].value) * 180 / M_PI);
}

jn_value jstd_mantissa(jn_vm *vm, const jn_argument *arguments) {
    int exponent = 0;
    return jn_checked_number(vm, frexp(jn_need_number(vm, arguments[0].value), &exponent));
}

jn_value jstd_exponent(jn_vm *vm, const jn_argument *arguments) {
    double number = jn_need_number(vm, arguments[0].value);
    return jn_number(isfinite(number) && number != 0 ? ilogb(number) + 1 : 0);
}

jn_value jstd_modulo(jn_vm *vm, const jn_argument *arguments) {
    double left = jn_need_number(vm, arguments[0].value);
    return jn_modulo(vm, left, jn_need_number(vm, arguments[1].value));
}

jn_value jstd_mod(jn_vm *vm, const jn_argument *arguments) {
    jn_value left = arguments[0].value;
    jn_value right = jn_force_under(vm, arguments[1].lazy,
                                    jn_is_string(left)   ? 7
                                    : jn_is_number(left) ? 5
                                                         : 3);
    if (jn_is_number(left) && jn_is_number(right))
        return jn_modulo(vm, jn_as_number(left), jn_as_number(right));
    return jn_std_percent(vm, left, right);
}

// ---- Kinds of number ----

jn_value jstd_is_even(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(fmod(trunc(jn_need_number(vm, arguments[0].value)), 2) == 0);
}

jn_value jstd_is_odd(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(!jn_as_boolean(jstd_is_even(vm, arguments)));
}

jn_value jstd_is_integer(jn_vm *vm, const jn_argument *arguments) {
    double number = jn_need_number(vm, arguments[0].value);
    return jn_boolean(isfinite(number) && number == trunc(number));
}

jn_value jstd_is_decimal(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(!jn_as_boolean(jstd_is_integer(vm, arguments)));
}

// ---- Signs and bounds ----

static double number_or(jn_vm *vm, jn_value value, const char *complaint) {
    jstd_require(vm, jn_is_number(value), complaint, value);
    return jn_as_number(value);
}

// As in Go, std.abs(0) is -0.
jn_value jstd_abs(jn_vm *vm, const jn_argument *arguments) {
    double number = number_or(vm, arguments[0].value, "std.abs expected number, got ");
    return jn_number(number > 0 ? number : -number);
}

jn_value jstd_sign(jn_vm *vm, const jn_argument *arguments) {
    double number = number_or(vm, arguments[0].value, "std.sign expected number, got ");
    return jn_number((number > 0) - (number < 0));
}

jn_value jstd_max(jn_vm *vm, const jn_argument *arguments) {
    double a = number_or(vm, arguments[0].value, "std.max first param expected number, got ");
    double b =
        number_or(vm, jn_force_under(vm, arguments[1].lazy, 5), "std.max second param expected number, got ");
    return jn_number(a > b ? a : b);
}

jn_value jstd_min(jn_vm *vm, const jn_argument *arguments) {
    double a = number_or(vm, arguments[0].value, "std.min first param expected number, got ");
    double b =
        number_or(vm, jn_force_under(vm, arguments[1].lazy, 5), "std.min second param expected number, got ");
    return jn_number(a < b ? a : b);
}

jn_value jstd_clamp(jn_vm *vm, const jn_argument *arguments) {
    jn_value value = arguments[0].value;
    jn_enter(vm, 1);
    if (jn_compare(vm, value, arguments[1].value) < 0) return arguments[1].value;
    jn_value most = jn_force(vm, arguments[2].lazy);
    return jn_compare(vm, value, most) > 0 ? most : value;
}

// ---- Totals, which Go does not check for overflow ----

jn_value jstd_sum(jn_vm *vm, const jn_argument *arguments) {
    jn_array *array = jn_need_array(vm, arguments[0].value);
    jn_step(vm, jn_count(array));
    double sum = 0;
    for (size_t i = 0; i < jn_count(array); i++) sum += jn_need_number(vm, jn_item(vm, array, i));
    return jn_number(sum);
}

jn_value jstd_avg(jn_vm *vm, const jn_argument *arguments) {
    size_t count = jn_count(jn_need_array(vm, arguments[0].value));
    if (count == 0) jn_raise(vm, "Cannot calculate average of an empty array.");
    return jn_number(jn_as_number(jstd_sum(vm, arguments)) / (double)count);
}
