// Making, slicing, joining, searching and folding arrays. Several take a string as its characters.
//
// A callback may call std.removeAt on the array in hand, so no pointer to its items is kept across one.
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

#include <math.h>

// ---- Making ----

static jn_value defer_each(jn_vm *vm, size_t count, jn_producer *produce, jn_value first, jn_value second) {
    return jn_array_value(jn_defer_each(vm, count, produce, jn_ready(first), jn_ready(second)));
}

static jn_value produce_made(jn_vm *vm, jn_lazy function, jn_lazy unused, jn_lazy index) {
    (void)unused;
    return jn_call1(vm, jn_force(vm, function), index);
}

jn_value jstd_make_array(jn_vm *vm, const jn_argument *arguments) {
    int32_t size = jstd_need_int(vm, arguments[0].value);
    jn_value function = jn_need_function(vm, arguments[1].value);
    return defer_each(vm, size < 0 ? 0 : (size_t)size, produce_made, function, JN_ABSENT);
}

// v0.21.0 crashes where `to` is more than one below `from`; that is empty here.
jn_value jstd_range(jn_vm *vm, const jn_argument *arguments) {
    int64_t from = jstd_need_int(vm, arguments[0].value);
    int64_t to = jstd_need_int(vm, arguments[1].value);
    jn_array *array = jn_array_new(vm, to < from ? 0 : (size_t)(to - from + 1));
    for (int64_t number = from; number <= to; number++)
        array->items[number - from] = jn_ready(jn_number((double)number));
    return jn_array_value(array);
}

jn_value jstd_repeat(jn_vm *vm, const jn_argument *arguments) {
    jn_value what = arguments[0].value;
    if (!jn_is_string(what) && !jn_is_array(what))
        jn_raise(vm, "std.repeat first argument must be an array or a string");
    int32_t asked = jstd_need_int(vm, jn_force_under(vm, arguments[1].lazy, 4));
    size_t times = asked < 0 ? 0 : (size_t)asked;
    jn_step(vm, times);
    if (jn_is_array(what)) {
        const jn_array *unit = jn_as_array(what);
        jn_array *array = jn_array_new(vm, times * jn_count(unit));
        for (size_t at = 0; at < jn_count(array); at += jn_count(unit))
            memcpy(array->items + at, unit->items, jn_count(unit) * sizeof(jn_lazy));
        return jn_array_value(array);
    }
    lockstep_text unit = jn_text(jn_as_string(what));
    char *bytes = NULL;
    jn_value string = jn_string_allocate(vm, times * unit.length, &bytes);
    for (size_t at = 0; at < times * unit.length; at += unit.length)
        memcpy(bytes + at, unit.data, unit.length);
    return string;
}

jn_value jstd_reverse(jn_vm *vm, const jn_argument *arguments) {
    const jn_array *array = jn_need_array(vm, arguments[0].value);
    size_t count = jn_count(array);
    jn_array *reversed = jn_array_new(vm, count);
    for (size_t i = 0; i < count; i++) reversed->items[i] = array->items[count - 1 - i];
    return jn_array_value(reversed);
}

// ---- Slicing ----

static void need_sliceable(jn_vm *vm, jn_value value) {
    jstd_require_formatted(vm, jn_is_string(value) || jn_is_array(value),
                           "std.slice accepts a string or an array, but got: ", value);
}

static jn_value part_between(jn_vm *vm, jn_value sequence, size_t begin, size_t end) {
    if (jn_is_string(sequence)) return jstd_characters_between(vm, jn_as_string(sequence), begin, end);
    return jn_array_value(jstd_take_between(vm, jn_as_array(sequence), begin, end));
}

jn_value jstd_rest(jn_vm *vm, jn_value sequence, size_t from) {
    need_sliceable(vm, sequence);
    return part_between(vm, sequence, from, jstd_length_of(vm, sequence));
}

// A slice's start or end, which counts from the back if it is negative.
static double slice_bound(jn_vm *vm, const jn_argument *arguments, bool is_end) {
    jn_value bound = jn_force_under(vm, arguments[is_end ? 2 : 1].lazy, is_end ? 4 : 5);
    if (jn_is_null(bound) && !is_end) return 0;
    if (!jn_is_null(bound) && jn_compare(vm, bound, jn_number(0)) >= 0) return jn_as_number(bound);
    size_t frames = (is_end ? 5 : 11) + jn_options(vm)->next; // which reads the length through a field
    double length = (double)jstd_length_of(vm, jn_force_under(vm, arguments[0].lazy, frames));
    if (jn_is_null(bound)) return length;
    double place = jn_as_number(jn_checked_number(vm, length + jn_as_number(bound)));
    return is_end || place >= 0 ? place : 0;
}

static double slice_step(jn_vm *vm, const jn_argument *arguments) {
    jn_value step = arguments[3].value;
    if (jn_is_null(step)) return 1;
    bool backwards = jn_compare(vm, step, jn_number(0)) < 0;
    if (!backwards && jn_as_number(step) != 0) return jn_as_number(step);
    jn_reach(vm, JSTD_FORMAT_FRAMES + 2);
    ls_buffer *message = jn_buffer_open(vm);
    ls_buffer_append_string(message, backwards ? "got [" : "got ");
    for (int is_end = 0; backwards && is_end <= 1; is_end++) {
        jn_enter(vm, is_end ? 1 : 16);
        jn_append_number(message, slice_bound(vm, arguments, is_end));
        ls_buffer_append_byte(message, ':');
    }
    jn_append_number(message, jn_as_number(step));
    ls_buffer_append_string(message, backwards ? "] but negative steps are not supported"
                                               : " but step must be greater than 0");
    jn_raise_buffer(vm, message);
}

// The bounds and the step may have fractions: each position that they give is rounded down.
jn_value jstd_slice(jn_vm *vm, const jn_argument *arguments) {
    double step = slice_step(vm, arguments);
    jn_value sequence = jn_force_under(vm, arguments[0].lazy, 5);
    need_sliceable(vm, sequence);
    double position = slice_bound(vm, arguments, false);
    double end = slice_bound(vm, arguments, true);
    double length = (double)jstd_length_of(vm, sequence);
    if (end > length) end = length;
    if (!(position < end)) return part_between(vm, sequence, 0, 0);
    if (step == 1 && jstd_is_int(position))
        return part_between(vm, sequence, (size_t)position, (size_t)ceil(end));

    jn_checked_number(vm, step);
    jn_array *items = jn_array_with_room(vm, 0);
    ls_buffer *text = jn_buffer_open(vm);
    while (position < end) {
        jn_step(vm, 1);
        if (jn_is_array(sequence)) {
            jn_array_push(vm, items, jstd_take(vm, sequence, (size_t)position));
        } else {
            jn_append_value(vm, text, jn_index(vm, sequence, jn_number(position)));
            jn_buffer_check(vm, text);
        }
        position += step;
    }
    jn_value string = jn_buffer_finish(vm, text);
    return jn_is_array(sequence) ? jn_array_value(items) : string;
}

// ---- Mapping and filtering ----

static jn_lazy element_at(jn_vm *vm, jn_lazy sequence, jn_lazy index) {
    return jstd_element(vm, jn_force(vm, sequence), (size_t)jn_as_number(jn_force(vm, index)));
}

static jn_value produce_mapped(jn_vm *vm, jn_lazy function, jn_lazy sequence, jn_lazy index) {
    jn_enter(vm, 1);
    return jn_call1(vm, jn_force(vm, function), element_at(vm, sequence, index));
}

static jn_value produce_mapped_with_index(jn_vm *vm, jn_lazy function, jn_lazy sequence, jn_lazy index) {
    jn_enter(vm, 1);
    return jn_call2(vm, jn_force(vm, function), index, element_at(vm, sequence, index));
}

jn_value jstd_map(jn_vm *vm, const jn_argument *arguments) {
    jn_value function = arguments[0].value;
    jstd_require(vm, jn_is_function(function), "std.map first param must be function, got ", function);
    jn_value sequence = jn_force_under(vm, arguments[1].lazy, 5);
    jstd_require(vm, jn_is_array(sequence) || jn_is_string(sequence),
                 "std.map second param must be array / string, got ", sequence);
    return defer_each(vm, jstd_length_of(vm, sequence), produce_mapped, function, sequence);
}

jn_value jstd_map_with_index(jn_vm *vm, const jn_argument *arguments) {
    jn_value function = arguments[0].value;
    jstd_require(vm, jn_is_function(function), "std.mapWithIndex first param must be function, got ",
                 function);
    jn_value sequence = jn_force_under(vm, arguments[1].lazy, 5);
    jstd_require(vm, jn_is_array(sequence) || jn_is_string(sequence),
                 "std.mapWithIndex second param must be array, got ", sequence);
    return defer_each(vm, jstd_length_of(vm, sequence), produce_mapped_with_index, function, sequence);
}

static jn_array *filter(jn_vm *vm, jn_value function, const jn_array *array) {
    jn_array *kept = jn_array_with_room(vm, jn_count(array) < 16 ? jn_count(array) : 16);
    for (size_t i = 0; i < jn_count(array); i++)
        if (jn_need_boolean(vm, jn_call1(vm, function, array->items[i])))
            jn_array_push(vm, kept, array->items[i]);
    return kept;
}

jn_value jstd_filter(jn_vm *vm, const jn_argument *arguments) {
    const jn_array *array = jn_need_array(vm, arguments[1].value);
    return jn_array_value(filter(vm, jn_need_function(vm, arguments[0].value), array));
}

jn_value jstd_filter_map(jn_vm *vm, const jn_argument *arguments) {
    jn_value test = arguments[0].value;
    jstd_require(vm, jn_is_function(test), "std.filterMap first param must be function, got ", test);
    jn_value function = jn_force_under(vm, arguments[1].lazy, 5);
    jstd_require(vm, jn_is_function(function), "std.filterMap second param must be function, got ", function);
    jn_value array = jn_force_under(vm, arguments[2].lazy, 5);
    jstd_require(vm, jn_is_array(array), "std.filterMap third param must be array, got ", array);
    jn_enter(vm, 6);
    jn_reach(vm, 1);
    jn_array *kept = filter(vm, test, jn_as_array(array));
    return defer_each(vm, jn_count(kept), produce_mapped, function, jn_array_value(kept));
}

static void append_all(jn_vm *vm, jn_array *to, const jn_array *from) {
    jn_array_append(vm, to, from->items, jn_count(from));
}

jn_value jstd_flat_map(jn_vm *vm, const jn_argument *arguments) {
    jn_value function = jn_need_function(vm, arguments[0].value);
    jn_value sequence = arguments[1].value;
    jstd_require(vm, jn_is_array(sequence) || jn_is_string(sequence),
                 "std.flatMap second param must be array / string, got ", sequence);
    const jn_array *array = jstd_elements(vm, sequence);
    if (jn_is_array(sequence)) {
        jn_array *items = jn_array_with_room(vm, jn_count(array));
        for (size_t i = 0; i < jn_count(array); i++)
            append_all(vm, items, jn_need_array(vm, jn_call1(vm, function, array->items[i])));
        return jn_array_value(items);
    }
    ls_buffer *out = jn_buffer_open(vm);
    for (size_t i = 0; i < jn_count(array); i++) {
        ls_buffer_append_text(out, jn_text(jn_need_string(vm, jn_call1(vm, function, array->items[i]))));
        jn_buffer_check(vm, out);
    }
    return jn_buffer_finish(vm, out);
}

jn_value jstd_flat_map_array(jn_vm *vm, const jn_argument *arguments) {
    jn_need_array(vm, arguments[1].value);
    return jstd_flat_map(vm, arguments);
}

// ---- Folding ----

jn_array *jstd_fold_items(jn_vm *vm, jn_value sequence, char side) {
    if (!jn_is_array(sequence) && !jn_is_string(sequence)) {
        jn_raise(vm, "fold%c second parameter should be string or array, got %s", side,
                 jn_type_name(jn_type_of(sequence)));
    }
    return jstd_elements(vm, sequence);
}

jn_value jstd_foldl(jn_vm *vm, const jn_argument *arguments) {
    jn_value function = jn_need_function(vm, arguments[0].value);
    const jn_array *array = jstd_fold_items(vm, arguments[1].value, 'l');
    jn_value result = arguments[2].value;
    for (size_t i = 0; i < jn_count(array); i++)
        result = jn_call2(vm, function, jn_ready(result), array->items[i]);
    return result;
}

jn_value jstd_foldr(jn_vm *vm, const jn_argument *arguments) {
    jn_value function = jn_need_function(vm, arguments[0].value);
    const jn_array *array = jstd_fold_items(vm, arguments[1].value, 'r');
    jn_value result = arguments[2].value;
    for (size_t i = jn_count(array); i-- > 0;)
        result = jn_call2(vm, function, array->items[i], jn_ready(result));
    return result;
}

// Whether some item is `wanted`.
static bool has_boolean(jn_vm *vm, jn_value value, bool wanted, const char *complaint) {
    jstd_require(vm, jn_is_array(value), complaint, value);
    const jn_array *array = jn_as_array(value);
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_step(vm, 1);
        jn_value item = jstd_item_under(vm, array, i, i == 0 ? 7 : 8);
        if (!jn_is_boolean(item)) {
            jn_enter(vm, i == 0 ? 16 : 17);
            jn_reach(vm, JSTD_FORMAT_FRAMES - 13);
            ls_buffer *message = jn_buffer_open(vm);
            ls_buffer_append_string(message, "element \"");
            jn_append_value(vm, message, item);
            ls_buffer_format(message, "\" of type %s is not a boolean", jn_type_name(jn_type_of(item)));
            jn_raise_buffer(vm, message);
        }
        if (jn_as_boolean(item) == wanted) return true;
    }
    return false;
}

jn_value jstd_all(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(
        !has_boolean(vm, arguments[0].value, false, "all() parameter should be an array, got "));
}

jn_value jstd_any(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(has_boolean(vm, arguments[0].value, true, "any() parameter should be an array, got "));
}

// ---- Joining and flattening ----

static jn_value join_strings(jn_vm *vm, lockstep_text separator, jn_array *array, bool ends_each) {
    ls_buffer *out = jn_buffer_open(vm);
    bool started = false;
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_value item = jn_item(vm, array, i);
        if (jn_is_null(item)) continue;
        if (started) ls_buffer_append_text(out, separator);
        started = true;
        ls_buffer_append_text(out, jn_text(jn_need_string(vm, item)));
        jn_buffer_check(vm, out);
    }
    if (started && ends_each) ls_buffer_append_text(out, separator);
    return jn_buffer_finish(vm, out);
}

jn_value jstd_join(jn_vm *vm, const jn_argument *arguments) {
    jn_array *array = jn_need_array(vm, arguments[1].value);
    jn_value separator = arguments[0].value;
    jn_step(vm, jn_count(array));
    if (jn_is_string(separator)) return join_strings(vm, jn_text(jn_as_string(separator)), array, false);
    jstd_require(vm, jn_is_array(separator), "join first parameter should be string or array, got ",
                 separator);
    jn_array *joined = jn_array_with_room(vm, jn_count(array));
    bool started = false;
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_value item = jn_item(vm, array, i);
        if (jn_is_null(item)) continue;
        if (started) append_all(vm, joined, jn_as_array(separator));
        started = true;
        append_all(vm, joined, jn_need_array(vm, item));
    }
    return jn_array_value(joined);
}

jn_value jstd_lines(jn_vm *vm, const jn_argument *arguments) {
    jn_value lines = arguments[0].value;
    jn_enter(vm, 1);
    // Go adds an array to it, and that is where a value of another type fails.
    if (jn_is_string(lines)) jn_reach(vm, 3);
    if (!jn_is_array(lines)) lines = jn_add(vm, lines, jn_array_value(jn_array_new(vm, 0)));
    jn_array *array = jn_need_array(vm, lines);
    jn_step(vm, jn_count(array));
    return join_strings(vm, LS_TEXT("\n"), array, true);
}

static jn_value append_deep_items(jn_vm *vm, void *out, jn_value value) {
    const jn_array *array = jn_as_array(value);
    size_t mark = jn_enter(vm, 2);
    for (size_t i = 0; i < jn_count(array); i++) jstd_append_deep(vm, out, jstd_item_under(vm, array, i, 6));
    jn_leave(vm, mark);
    return JN_NULL;
}

void jstd_append_deep(jn_vm *vm, ls_buffer *out, jn_value value) {
    if (jn_is_string(value)) {
        jn_step(vm, 1);
        ls_buffer_append_text(out, jn_text(jn_as_string(value)));
        jn_buffer_check(vm, out);
        return;
    }
    jstd_require_formatted(vm, jn_is_array(value), "Expected string or array, got ", value);
    jn_descend(vm, append_deep_items, out, value);
}

jn_value jstd_deep_join(jn_vm *vm, const jn_argument *arguments) {
    ls_buffer *out = jn_buffer_open(vm);
    jstd_append_deep(vm, out, arguments[0].value);
    return jn_buffer_finish(vm, out);
}

// It is a sum, so from the first string on the result is a string.
jn_value jstd_flatten_arrays(jn_vm *vm, const jn_argument *arguments) {
    jn_array *parts = jstd_fold_items(vm, arguments[0].value, 'l');
    jn_step(vm, jn_count(parts));
    jn_enter(vm, 2);
    jn_array *items = jn_array_with_room(vm, jn_count(parts));
    size_t i = 0;
    for (jn_value part; i < jn_count(parts) && jn_is_array(part = jn_item(vm, parts, i)); i++)
        append_all(vm, items, jn_as_array(part));
    jn_value sum = jn_array_value(items);
    for (; i < jn_count(parts); i++) sum = jn_add(vm, sum, jn_item(vm, parts, i));
    return sum;
}

typedef struct harvest {
    jn_array *leaves;
    size_t level;
} harvest;

static jn_value gather_leaves(jn_vm *vm, void *context, jn_value value) {
    harvest inner = *(const harvest *)context;
    inner.level++;
    const jn_array *array = jn_as_array(value);
    jn_step(vm, jn_count(array));
    size_t mark = jn_enter(vm, 3);
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_value item = jstd_item_under(vm, array, i, 6);
        if (jn_is_array(item)) {
            jn_descend(vm, gather_leaves, &inner, item);
        } else {
            jn_array_push(vm, inner.leaves, jstd_relay_near_limit(vm, jn_ready(item), inner.level));
        }
    }
    jn_leave(vm, mark);
    return JN_NULL;
}

jn_value jstd_flatten_deep_array(jn_vm *vm, const jn_argument *arguments) {
    jn_array *leaves = jn_array_with_room(vm, 4);
    if (jn_is_array(arguments[0].value)) {
        gather_leaves(vm, &(harvest){leaves, 1}, arguments[0].value);
    } else {
        jn_array_push(vm, leaves, jn_ready(arguments[0].value));
    }
    return jn_array_value(leaves);
}

// ---- Searching and removing ----

size_t jstd_index_of(jn_vm *vm, jn_array *array, jn_value wanted) {
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_step(vm, 1);
        if (jn_equal(vm, jn_item(vm, array, i), wanted)) return i;
    }
    return SIZE_MAX;
}

jn_value jstd_contains(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(jstd_index_of(vm, jn_need_array(vm, arguments[0].value), arguments[1].value) !=
                      SIZE_MAX);
}

static jn_array *indexes_of(jn_vm *vm, jn_array *array, jn_lazy wanted) {
    jn_step(vm, jn_count(array));
    jn_array *indexes = jn_array_with_room(vm, 0);
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_value item = jn_item(vm, array, i);
        if (jn_equal(vm, item, jn_force(vm, wanted))) jn_array_push(vm, indexes, jstd_ready_index(i));
    }
    return indexes;
}

jn_value jstd_count(jn_vm *vm, const jn_argument *arguments) {
    jn_enter(vm, 3);
    return jn_number(
        (double)jn_count(indexes_of(vm, jn_need_array(vm, arguments[0].value), arguments[1].lazy)));
}

jn_value jstd_find(jn_vm *vm, const jn_argument *arguments) {
    jn_value array = arguments[1].value;
    jstd_require(vm, jn_is_array(array), "find second parameter should be an array, got ", array);
    jn_enter(vm, 2);
    return jn_array_value(indexes_of(vm, jn_as_array(array), arguments[0].lazy));
}

// In v0.21.0 the input changes too: its later items move down by one, and its last is there twice.
static jn_value remove_at(jn_vm *vm, jn_array *array, size_t index) {
    size_t count = jn_count(array) - 1;
    jn_array *rest = jn_array_with_room(vm, count);
    jn_array_append(vm, rest, array->items, index);
    jn_array_append(vm, rest, array->items + index + 1, count - index);
    if (!jn_options(vm)->next && index < count) {
        jn_array_unshare(vm, array);
        memcpy(array->items, rest->items, count * sizeof(jn_lazy));
    }
    return jn_array_value(rest);
}

jn_value jstd_remove(jn_vm *vm, const jn_argument *arguments) {
    jn_array *array = jn_need_array(vm, arguments[0].value);
    size_t index = jstd_index_of(vm, array, arguments[1].value);
    return index == SIZE_MAX ? arguments[0].value : remove_at(vm, array, index);
}

jn_value jstd_remove_at(jn_vm *vm, const jn_argument *arguments) {
    jn_array *array = jn_need_array(vm, arguments[0].value);
    int index = jstd_need_int(vm, arguments[1].value);
    if (index < 0 || (size_t)index >= jn_count(array)) // Go crashes
        jn_raise(vm, "Index %d out of bounds, not within [0, %zu)", index, jn_count(array));
    return remove_at(vm, array, (size_t)index);
}
