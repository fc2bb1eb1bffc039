// The functions of numbers. Rounding works on a number's shortest decimal digits, not on its binary value.
#include "base/number.h"
#include "template/functions.h"

#include <math.h>
#include <stdlib.h>

// The digit that stands for 10^power.
static char digit_at(const ls_decimal *decimal, int power) {
    int index = decimal->exponent - power;
    return (char)(index >= 0 && index < decimal->count ? decimal->digits[index] : '0');
}

// The magnitude of the first argument, rounded half up to the places of the second. Zero has no digits.
static bool round_digits(const tpl_call *call, ls_decimal *decimal) {
    double places = tpl_number_argument(call, 1, 0);
    if (places < 0) return !tpl_failed(ls_tpl_refuse(call, "cannot keep a negative number of places"));
    *decimal = ls_decimal_shortest(call->arguments[0].as.number);
    bool slow = decimal->count > TPL_QUICK_DIGITS || abs(decimal->exponent) > TPL_QUICK_DIGITS;
    double kept = decimal->exponent + 1 + places;
    if (kept < decimal->count) {
        bool up = kept >= 0 && decimal->digits[(int)kept] >= '5';
        decimal->count = kept > 0 ? (int)kept : 0;
        while (decimal->count && decimal->digits[decimal->count - 1] == (up ? '9' : '0')) decimal->count--;
        if (up && decimal->count) {
            decimal->digits[decimal->count - 1]++;
        } else if (up) {
            *decimal = (ls_decimal){"1", 1, decimal->exponent + 1};
        }
    }
    if (!decimal->count || decimal->digits[0] == '0') *decimal = (ls_decimal){0};
    return ls_meter_step(&call->render->engine->meter, slow ? TPL_SLOW_NUMBER_STEPS : TPL_QUICK_DIGITS);
}

tpl_value ls_tpl_number(const tpl_call *call) {
    ls_decimal decimal;
    if (!round_digits(call, &decimal)) return TPL_FAILED;
    double places = fmin(tpl_number_argument(call, 1, 0), UINT32_MAX);
    if (!ls_tpl_fits(call->render, (size_t)places, call->node->span)) return TPL_FAILED;

    if (decimal.count && call->arguments[0].as.number < 0) ls_buffer_append_byte(call->out, '-');
    for (int power = decimal.exponent > 0 ? decimal.exponent : 0; power >= 0; power--) {
        ls_buffer_append_byte(call->out, digit_at(&decimal, power));
        if (!power || power % 3) continue;
        ls_buffer_append_text(call->out, tpl_text_argument(call, 3, LS_TEXT(",")));
        if (!ls_tpl_may_grow(call)) return TPL_FAILED;
    }
    if (places > 0) ls_buffer_append_text(call->out, tpl_text_argument(call, 2, LS_TEXT(".")));
    int written = 0;
    while (written < decimal.count - 1 - decimal.exponent)
        ls_buffer_append_byte(call->out, digit_at(&decimal, -++written));
    ls_buffer_append_repeated(call->out, '0', (size_t)places - (size_t)written);
    return ls_tpl_built(call);
}

tpl_value ls_tpl_round(const tpl_call *call) {
    ls_decimal decimal;
    if (!round_digits(call, &decimal)) return TPL_FAILED;
    if (!decimal.count) return tpl_number(0);
    ls_decimal_append_scientific(call->out, &decimal, 'e', 1);
    double magnitude = 0;
    ls_number_parse(ls_buffer_text(call->out), &magnitude);
    return tpl_number(copysign(magnitude, call->arguments[0].as.number));
}

tpl_value ls_tpl_floor(const tpl_call *call) {
    return tpl_number(floor(call->arguments[0].as.number));
}

tpl_value ls_tpl_ceil(const tpl_call *call) {
    return tpl_number(ceil(call->arguments[0].as.number));
}

tpl_value ls_tpl_abs(const tpl_call *call) {
    return tpl_number(fabs(call->arguments[0].as.number));
}

// The argument that is furthest in `direction`, which is -1 or 1.
static tpl_value extreme(const tpl_call *call, int direction) {
    tpl_value best = call->arguments[0];
    for (size_t i = 0; i < call->count; i++) {
        if (call->arguments[i].kind != TPL_NUMBER) return ls_tpl_refuse(call, "takes only numbers");
        if (tpl_order(call->arguments[i], best) == direction) best = call->arguments[i];
    }
    return best;
}

tpl_value ls_tpl_min(const tpl_call *call) {
    return extreme(call, -1);
}

tpl_value ls_tpl_max(const tpl_call *call) {
    return extreme(call, 1);
}
