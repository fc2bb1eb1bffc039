#include "jsonnet/std/support.h"

#include "base/number.h"
#include "base/utf8.h"

#include <math.h>

void jstd_raise_type(jn_vm *vm, const char *before, jn_value value) {
    jn_raise(vm, "%s%s", before, jn_type_name(jn_type_of(value)));
}

void jstd_raise_number(jn_vm *vm, const char *before, double number) {
    ls_buffer *message = jn_buffer_open(vm);
    ls_buffer_append_string(message, before);
    jn_append_go_number(message, number);
    jn_raise_buffer(vm, message);
}

int32_t jstd_need_int(jn_vm *vm, jn_value value) {
    double number = jn_need_number(vm, value);
    if (!jstd_is_int(number)) jstd_raise_number(vm, "Expected an integer, but got ", number);
    return (int32_t)number;
}

static jn_value produce_relayed(jn_vm *vm, jn_lazy item, jn_lazy frames, jn_lazy unused) {
    (void)unused;
    return jn_force_under(vm, item, (size_t)jn_as_number(jn_force(vm, frames)));
}

jn_lazy jstd_relay(jn_vm *vm, jn_lazy item, size_t frames) {
    return jn_defer(vm, produce_relayed, item, jstd_ready_index(frames), JN_NO_CAPTURE);
}

jn_value jstd_field_under(jn_vm *vm, jn_object *object, const jn_entry *entry, size_t frames) {
    size_t mark = jn_enter(vm, frames - 1);
    jn_value value = jn_object_at(vm, object, entry);
    jn_leave(vm, mark);
    return value;
}

size_t jstd_length_of(jn_vm *vm, jn_value value) {
    switch (jn_type_of(value)) {
    case JN_TYPE_ARRAY: return jn_count(jn_as_array(value));
    case JN_TYPE_STRING: return jn_string_length(jn_as_string(value));
    case JN_TYPE_OBJECT: return jn_object_list(vm, jn_as_object(value))->visible;
    case JN_TYPE_FUNCTION: return jn_function_arity(value);
    default: jn_raise_unexpected(vm, value);
    }
}

static jn_value produce_element(jn_vm *vm, jn_lazy sequence, jn_lazy index, jn_lazy unused) {
    (void)unused;
    return jn_index(vm, jn_force(vm, sequence), jn_force(vm, index));
}

static bool reads_late(const jn_vm *vm) {
    return !jn_may_take(vm, JN_SHARE_ITEMS) || jn_is_near_limit(vm);
}

jn_lazy jstd_defer_element(jn_vm *vm, jn_value sequence, size_t index) {
    return jn_defer(vm, produce_element, jn_ready(sequence), jstd_ready_index(index), JN_NO_CAPTURE);
}

jn_lazy jstd_element(jn_vm *vm, jn_value sequence, size_t index) {
    if (jn_is_string(sequence) && !jn_is_near_limit(vm))
        return jn_ready(jn_index(vm, sequence, jn_number((double)index)));
    if (jn_is_array(sequence) && !reads_late(vm)) {
        jn_lazy item = jn_as_array(sequence)->items[index];
        if (!jn_has_tag(item.bits, JN_TAG_THUNK)) return item;
    }
    return jstd_defer_element(vm, sequence, index);
}

jn_lazy jstd_take(jn_vm *vm, jn_value sequence, size_t index) {
    if (jn_is_array(sequence) && !reads_late(vm)) return jn_as_array(sequence)->items[index];
    return jstd_element(vm, sequence, index);
}

jn_array *jstd_take_between(jn_vm *vm, jn_array *array, size_t begin, size_t end) {
    // Counting frames must not make a loop over a long array quadratic.
    enum { LONGEST_COUNTED = 1000 };
    if (!reads_late(vm) || (end - begin > LONGEST_COUNTED && jn_may_take(vm, JN_SHARE_ITEMS)))
        return jn_array_slice(vm, array, begin, end);
    jn_array *part = jn_array_with_room(vm, end - begin);
    for (size_t i = begin; i < end; i++) jn_array_push(vm, part, jstd_take(vm, jn_array_value(array), i));
    return part;
}

jn_array *jstd_elements(jn_vm *vm, jn_value sequence) {
    if (jn_is_array(sequence)) return jn_as_array(sequence);
    size_t count = jstd_length_of(vm, sequence);
    jn_array *elements = jn_array_with_room(vm, count);
    if (!jn_is_string(sequence)) {
        for (size_t i = 0; i < count; i++) jn_array_push(vm, elements, jstd_element(vm, sequence, i));
        return elements;
    }
    lockstep_text text = jn_text(jn_as_string(sequence));
    for (size_t at = 0; at < text.length;) {
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        jn_array_push(vm, elements, jn_ready(jn_string_from_code_point(vm, rune.code_point)));
        at += rune.length;
    }
    return elements;
}

jn_value jstd_characters_between(jn_vm *vm, jn_string *string, size_t begin, size_t end) {
    size_t first_byte = jn_string_offset(vm, string, begin);
    size_t last_byte =
        end == jn_string_length(string) ? string->cell.count : jn_string_offset(vm, string, end);
    return jn_string_slice(vm, string, first_byte, last_byte);
}

void jstd_append_fixed(ls_buffer *out, double number, int decimals) {
    if (!isfinite(number)) {
        ls_buffer_append_string(out, isnan(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf");
    } else if (decimals >= 0) {
        ls_number_append_fixed(out, number, decimals);
    } else if (number != 0 && jstd_is_int(number)) {
        ls_number_append_integer(out, (int64_t)number);
    } else {
        if (signbit(number)) ls_buffer_append_byte(out, '-');
        ls_decimal digits = ls_decimal_shortest(number);
        ls_decimal_append_fixed(out, &digits);
    }
}
