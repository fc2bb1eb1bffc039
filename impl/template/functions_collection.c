// The functions of lists and maps, some of which take a string as a list of code points.
#include "base/sort.h"
#include "base/utf8.h"
#include "template/functions.h"

#include <math.h>

enum { LONGEST_RANGE = 1000000 };

static tpl_value *new_members(const tpl_call *call, size_t count) {
    return ls_tpl_scratch(call->render, count * sizeof(tpl_value), call->node->span);
}

tpl_value ls_tpl_contains(const tpl_call *call) {
    tpl_value whole = call->arguments[0];
    tpl_value part = call->arguments[1];
    if (whole.kind == TPL_LIST) return tpl_bool(ls_tpl_list_holds(call->render, whole, part));
    if (part.kind != TPL_STRING) return ls_tpl_refuse(call, "can look only for a string in a string");
    return tpl_bool(ls_tpl_string_holds(call->render, whole, tpl_text(part)));
}

static size_t length_of(const tpl_call *call, tpl_value value) {
    if (value.kind != TPL_STRING) return value.length;
    size_t count = ls_utf8_count(tpl_text(value));
    return tpl_call_spends(call, (size_t)value.length * (count == value.length ? 1 : TPL_SEARCH_WEIGHT))
               ? count
               : 0;
}

tpl_value ls_tpl_length(const tpl_call *call) {
    tpl_value value = call->arguments[0];
    if (value.kind != TPL_NULL && value.kind != TPL_STRING && !tpl_is_container(value))
        return ls_tpl_refuse(call, "takes a string, a list, a map or null");
    return tpl_number((double)length_of(call, value));
}

// A map's keys or values, by their place in an entry. For a list, its indexes.
static tpl_value list_column(const tpl_call *call, size_t column) {
    tpl_value whole = call->arguments[0];
    tpl_value *members = new_members(call, whole.length);
    if (!members) return TPL_FAILED;
    for (size_t i = 0; i < whole.length; i++)
        members[i] = whole.kind == TPL_MAP ? whole.as.members[2 * i + column] : tpl_number((double)i);
    return ls_tpl_list_over(members, whole.length, HOME_SCRATCH);
}

tpl_value ls_tpl_keys(const tpl_call *call) {
    return list_column(call, 0);
}

tpl_value ls_tpl_values(const tpl_call *call) {
    return call->arguments[0].kind == TPL_LIST ? call->arguments[0] : list_column(call, 1);
}

tpl_value ls_tpl_first(const tpl_call *call) {
    tpl_value whole = call->arguments[0];
    if (!whole.length) return TPL_NULL_VALUE;
    if (whole.kind == TPL_LIST) return whole.as.members[0];
    return tpl_substring(whole, 0, ls_tpl_skip_code_points(tpl_text(whole), 0, 1));
}

tpl_value ls_tpl_last(const tpl_call *call) {
    tpl_value whole = call->arguments[0];
    if (!whole.length) return TPL_NULL_VALUE;
    size_t last = whole.length - 1;
    if (whole.kind == TPL_LIST) return whole.as.members[last];
    while (ls_utf8_is_continuation(whole.as.string[last])) last--;
    return tpl_substring(whole, last, whole.length);
}

static tpl_value reverse_string(const tpl_call *call, lockstep_text text) {
    char *reversed = ls_tpl_scratch(call->render, text.length, call->node->span);
    if (!reversed || !ls_meter_step(&call->render->engine->meter, text.length)) return TPL_FAILED;
    for (size_t at = 0, length = 0; at < text.length; at += length) {
        length = ls_utf8_decode(text.data + at, text.length - at).length;
        memcpy(reversed + text.length - at - length, text.data + at, length);
    }
    return tpl_string(ls_text(reversed, text.length), HOME_SCRATCH);
}

tpl_value ls_tpl_reverse(const tpl_call *call) {
    tpl_value whole = call->arguments[0];
    if (whole.kind == TPL_STRING) return reverse_string(call, tpl_text(whole));
    tpl_value *members = new_members(call, whole.length);
    if (!members) return TPL_FAILED;
    for (size_t i = 0; i < whole.length; i++) members[i] = whole.as.members[whole.length - 1 - i];
    return ls_tpl_list_over(members, whole.length, HOME_SCRATCH);
}

tpl_value ls_tpl_slice(const tpl_call *call) {
    tpl_value whole = call->arguments[0];
    double start = call->arguments[1].as.number;
    if (start < 0) start = fmax(start + (double)length_of(call, whole), 0);
    double count = fmax(tpl_number_argument(call, 2, whole.length), 0);
    if (whole.kind == TPL_STRING) {
        size_t from = ls_tpl_skip_code_points(tpl_text(whole), 0, start);
        size_t to = ls_tpl_skip_code_points(tpl_text(whole), from, count);
        return tpl_call_spends(call, to * 2) ? tpl_substring(whole, from, to) : TPL_FAILED;
    }
    if (start >= whole.length) return ls_tpl_list_over(NULL, 0, HOME_LASTING);
    size_t length = (size_t)fmin(count, whole.length - start);
    if (!tpl_call_spends(call, length * sizeof(tpl_value))) return TPL_FAILED;
    return ls_tpl_list_over(whole.as.members + (size_t)start, length, tpl_home_of_part(whole));
}

static tpl_value follow_path(const tpl_call *call, tpl_value value, lockstep_text path) {
    if (!ls_meter_step(&call->render->engine->meter, path.length)) return TPL_FAILED;
    for (size_t start = 0, end = 0; start <= path.length; start = end + 1) {
        for (end = start; end < path.length && path.data[end] != '.';) end++;
        value = ls_tpl_lookup_text(value, ls_text_slice(path, start, end));
    }
    return value;
}

typedef struct key_order {
    ls_meter *meter;
    const tpl_value *keys;
} key_order;

// Once the meter has stopped nothing moves, so the sort soon ends.
static inline bool position_precedes(const void *a, const void *b, void *context) {
    const key_order *by = context;
    tpl_value key = by->keys[*(const uint32_t *)b];
    return ls_meter_step(by->meter, 4 + key.length / TPL_BYTES_PER_STEP) &&
           tpl_order(by->keys[*(const uint32_t *)a], key) < 0;
}

tpl_value ls_tpl_sort(const tpl_call *call) {
    tpl_value list = call->arguments[0];
    ls_meter *meter = &call->render->engine->meter;
    tpl_value *keys = new_members(call, list.length);
    uint32_t *order = ls_tpl_scratch(call->render, 2 * sizeof *order * list.length, call->node->span);
    if (!keys || !order) return TPL_FAILED;
    for (uint32_t i = 0; i < list.length; i++) {
        order[i] = i;
        keys[i] = call->count > 1 ? follow_path(call, list.as.members[i], tpl_text(call->arguments[1]))
                                  : list.as.members[i];
        if (keys[i].kind != keys[0].kind || (keys[i].kind != TPL_NUMBER && keys[i].kind != TPL_STRING))
            return ls_tpl_refuse(call, "needs keys that are all numbers or all strings");
    }
    ls_sort(order, list.length, sizeof *order, order + list.length, position_precedes,
            &(key_order){meter, keys});
    if (meter->stop) return TPL_FAILED;
    tpl_value *sorted = keys;
    for (size_t i = 0; i < list.length; i++) sorted[i] = list.as.members[order[i]];
    return ls_tpl_list_over(sorted, list.length, HOME_SCRATCH);
}

tpl_value ls_tpl_join(const tpl_call *call) {
    tpl_value list = call->arguments[0];
    for (size_t i = 0; i < list.length; i++) {
        tpl_digits digits;
        lockstep_text text;
        if (!ls_tpl_need_text(call->render, list.as.members[i], call->node->span, &digits, &text) ||
            !ls_tpl_may_grow(call))
            return TPL_FAILED;
        if (i) ls_buffer_append_text(call->out, tpl_text_argument(call, 1, LS_TEXT(",")));
        ls_buffer_append_text(call->out, text);
    }
    return ls_tpl_built(call);
}

tpl_value ls_tpl_range(const tpl_call *call) {
    double from = call->arguments[0].as.number;
    double step = tpl_number_argument(call, 2, 1);
    if (step == 0) return ls_tpl_refuse(call, "needs a step other than 0");
    double wanted = floor((call->arguments[1].as.number - from) / step) + 1;
    if (wanted > LONGEST_RANGE)
        return ls_tpl_raise(call->render, TPL_E(RUNTIME_LIMIT), call->node->span,
                            "the range has over 1000000 elements");
    size_t count = wanted > 0 ? (size_t)wanted : 0;
    tpl_value *members = new_members(call, count);
    if (!members) return TPL_FAILED;
    for (size_t i = 0; i < count; i++) members[i] = tpl_number(from + (double)i * step);
    if (count && !isfinite(members[count - 1].as.number))
        return ls_tpl_refuse(call, "has too large an element");
    return ls_tpl_list_over(members, count, HOME_SCRATCH);
}

tpl_value ls_tpl_default(const tpl_call *call) {
    return call->arguments[tpl_is_truthy(call->arguments[0]) ? 0 : 1];
}
