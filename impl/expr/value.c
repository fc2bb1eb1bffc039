#include "value.h"

#include <math.h>

#include "base/number.h"
#include "chars.h"

enum { SIGNIFICANT_DIGITS = 15 };

static lockstep_text number_text(double number, lockstep_expr_dialect dialect, expr_digits *digits) {
    if (isnan(number)) return LS_TEXT("NaN");
    if (isinf(number)) return ls_text_of(number < 0 ? "-Infinity" : "Infinity");
    if (number == 0 && dialect == LOCKSTEP_EXPR_RUNNER_NEXT) return LS_TEXT("0");
    ls_buffer buffer = ls_buffer_over(NULL, digits->bytes, sizeof digits->bytes);
    ls_number_append_general(&buffer, number, SIGNIFICANT_DIGITS, 'E');
    return ls_text(digits->bytes, buffer.length);
}

lockstep_text expr_text_of(lockstep_value value, lockstep_expr_dialect dialect, expr_digits *digits) {
    switch (value.kind) {
    case LOCKSTEP_KIND_STRING: return ls_text(value.length > 0 ? value.as.string : "", value.length);
    case LOCKSTEP_KIND_NULL: return LS_TEXT("");
    case LOCKSTEP_KIND_BOOLEAN: return value.as.boolean ? LS_TEXT("true") : LS_TEXT("false");
    case LOCKSTEP_KIND_NUMBER: return number_text(value.as.number, dialect, digits);
    default: return ls_text_of(lockstep_kind_name(value.kind));
    }
}

double expr_number_of(lockstep_value value) {
    switch (value.kind) {
    case LOCKSTEP_KIND_NULL: return 0;
    case LOCKSTEP_KIND_BOOLEAN: return value.as.boolean ? 1 : 0;
    case LOCKSTEP_KIND_NUMBER: return value.as.number;
    case LOCKSTEP_KIND_STRING: return expr_string_to_number(value.as.string, value.length);
    default: return NAN;
    }
}

// The runner's ladder of coercions comes down to this: two strings compare as text, a collection
// equals only itself, and any other pair compares as numbers.
expr_order expr_compare(lockstep_value left, lockstep_value right) {
    if (left.kind == LOCKSTEP_KIND_STRING && right.kind == LOCKSTEP_KIND_STRING) {
        int order = lockstep_fold_compare(left.as.string, left.length, right.as.string, right.length);
        if (order == 0) return EXPR_SAME;
        return order < 0 ? EXPR_BELOW : EXPR_ABOVE;
    }
    if (!expr_is_primitive(left) || !expr_is_primitive(right))
        return lockstep_value_same(left, right) ? EXPR_SAME : EXPR_UNORDERED;
    double a = expr_number_of(left);
    double b = expr_number_of(right);
    if (a == b) return EXPR_SAME;
    if (a < b) return EXPR_BELOW;
    return a > b ? EXPR_ABOVE : EXPR_UNORDERED;
}

bool lockstep_expr_truthy(lockstep_value value) {
    return expr_truthy(value);
}

lockstep_expr_status lockstep_expr_to_string(lockstep_expr_engine *engine, lockstep_value value,
                                             lockstep_text *text) {
    expr_resume(engine);
    expr_digits digits;
    lockstep_text form = expr_text_of(value, engine->dialect, &digits);
    if (value.kind == LOCKSTEP_KIND_NUMBER) form = ls_arena_text(&engine->arena, form);
    *text = form;
    return expr_end(engine, form.data != NULL);
}
