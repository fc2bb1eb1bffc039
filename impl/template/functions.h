// The built-in functions. Their table in functions.c checks and converts the arguments first.
#ifndef LOCKSTEP_TEMPLATE_FUNCTIONS_H
#define LOCKSTEP_TEMPLATE_FUNCTIONS_H

#include "template/render.h"

#include <math.h>

// Work that is much slower than copying bytes spends more steps.
enum { TPL_SEARCH_WEIGHT = 8, TPL_SLOW_NUMBER_STEPS = 500, TPL_QUICK_DIGITS = 15 };

// `text` is what `value` was written as. Finding many digits, or an exponent, is slow.
static inline bool tpl_spend_on_digits(tpl_render *self, tpl_value value, lockstep_text text) {
    double size = value.kind == TPL_NUMBER ? fabs(value.as.number) : 0; // one with an exponent is slow too
    bool slow = value.kind == TPL_NUMBER &&
                (text.length > TPL_QUICK_DIGITS || (size > 0 && size < 1e-6) || size >= 1e21);
    return !slow || ls_meter_step(&self->engine->meter, TPL_SLOW_NUMBER_STEPS);
}

// The number of a built-in function, from 1; or 0.
uint8_t ls_tpl_builtin_named(lockstep_text name);

tpl_value ls_tpl_call_builtin(tpl_render *render, const tpl_node *node, const tpl_value *arguments,
                              size_t count);

// `stringify` as a plain string.
tpl_value ls_tpl_to_string(tpl_render *render, tpl_value value, tpl_span span);

typedef struct tpl_call {
    tpl_render *render;
    const tpl_node *node;
    const tpl_value *arguments;
    size_t count;
    ls_buffer *out; // empty, for building a string
} tpl_call;

static inline lockstep_text tpl_text_argument(const tpl_call *call, size_t index, lockstep_text omitted) {
    return index < call->count ? tpl_text(call->arguments[index]) : omitted;
}

static inline double tpl_number_argument(const tpl_call *call, size_t index, double omitted) {
    return index < call->count ? call->arguments[index].as.number : omitted;
}

static inline bool tpl_call_spends(const tpl_call *call, size_t bytes) {
    return tpl_spend(&call->render->engine->meter, bytes);
}

// Raises E_RUNTIME_TYPE, with the function's name before `problem`.
tpl_value ls_tpl_refuse(const tpl_call *call, const char *problem);

// Whether building `out` may go on; and the string that it has become.
bool ls_tpl_may_grow(const tpl_call *call);
tpl_value ls_tpl_built(const tpl_call *call);

// The plain string of some of the bytes of `string`.
static inline tpl_value tpl_substring(tpl_value string, size_t start, size_t end) {
    return tpl_string(ls_text(string.as.string + start, end - start), tpl_home_of_part(string));
}

// The offset that is `count` code points past `at`, or the end.
size_t ls_tpl_skip_code_points(lockstep_text text, size_t at, double count);

typedef tpl_value tpl_builtin(const tpl_call *call);

// functions_encoding.c
tpl_builtin ls_tpl_escape, ls_tpl_raw, ls_tpl_json, ls_tpl_url, ls_tpl_nl2br, ls_tpl_first_argument,
    ls_tpl_type;

// functions_string.c
tpl_builtin ls_tpl_upper, ls_tpl_lower, ls_tpl_trim, ls_tpl_replace, ls_tpl_split, ls_tpl_truncate,
    ls_tpl_starts_with, ls_tpl_ends_with;

// functions_collection.c
tpl_builtin ls_tpl_contains, ls_tpl_length, ls_tpl_keys, ls_tpl_values, ls_tpl_first, ls_tpl_last,
    ls_tpl_reverse, ls_tpl_slice, ls_tpl_sort, ls_tpl_join, ls_tpl_range, ls_tpl_default;

// functions_number.c
tpl_builtin ls_tpl_number, ls_tpl_round, ls_tpl_floor, ls_tpl_ceil, ls_tpl_abs, ls_tpl_min, ls_tpl_max;

// functions_date.c
tpl_builtin ls_tpl_date, ls_tpl_now;

#endif
