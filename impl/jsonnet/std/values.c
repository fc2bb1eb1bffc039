// Types, equality and order, and the members that reach the embedder.
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

jn_value jstd_id(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return arguments[0].value;
}

jn_value jstd_type(jn_vm *vm, const jn_argument *arguments) {
    return jn_type_string(vm, jn_type_of(arguments[0].value));
}

jn_value jstd_is_array(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return jn_boolean(jn_is_array(arguments[0].value));
}

jn_value jstd_is_boolean(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return jn_boolean(jn_is_boolean(arguments[0].value));
}

jn_value jstd_is_function(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return jn_boolean(jn_is_function(arguments[0].value));
}

jn_value jstd_is_null(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return jn_boolean(jn_is_null(arguments[0].value));
}

jn_value jstd_is_number(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return jn_boolean(jn_is_number(arguments[0].value));
}

jn_value jstd_is_object(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return jn_boolean(jn_is_object(arguments[0].value));
}

jn_value jstd_is_string(jn_vm *vm, const jn_argument *arguments) {
    (void)vm;
    return jn_boolean(jn_is_string(arguments[0].value));
}

jn_value jstd_length(jn_vm *vm, const jn_argument *arguments) {
    return jn_number((double)jstd_length_of(vm, arguments[0].value));
}

jn_value jstd_to_string(jn_vm *vm, const jn_argument *arguments) {
    return jn_to_string(vm, arguments[0].value);
}

// ---- Equality ----

jn_value jstd_xor(jn_vm *vm, const jn_argument *arguments) {
    bool left = jn_need_boolean(vm, arguments[0].value);
    return jn_boolean(left != jn_need_boolean(vm, arguments[1].value));
}

jn_value jstd_xnor(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(!jn_as_boolean(jstd_xor(vm, arguments)));
}

jn_value jstd_equals(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(jn_equal(vm, arguments[0].value, arguments[1].value));
}

jn_value jstd_primitive_equals(jn_vm *vm, const jn_argument *arguments) {
    jn_value left = arguments[0].value;
    if (jn_type_of(left) == jn_type_of(arguments[1].value) && (jn_is_array(left) || jn_is_object(left)))
        jstd_raise_type(vm, "primitiveEquals operates on primitive types, got ", left);
    return jstd_equals(vm, arguments);
}

jn_value jstd_assert_equal(jn_vm *vm, const jn_argument *arguments) {
    jn_enter(vm, 1);
    if (jn_equal(vm, arguments[0].value, arguments[1].value)) return jn_boolean(true);
    jn_reach(vm, 2);
    ls_buffer *message = jn_buffer_open(vm);
    ls_buffer_append_string(message, "Assertion failed. ");
    jn_append_json(vm, message, arguments[0].value);
    ls_buffer_append_string(message, " != ");
    jn_append_json(vm, message, arguments[1].value);
    jn_raise_buffer(vm, message);
}

// ---- Order ----

static int order_values(jn_vm *vm, jn_value left, jn_value right);

// `context` points to the right side, which is evaluated once the left is known to have a length.
static jn_value order_sequences(jn_vm *vm, void *context, jn_value left) {
    size_t left_length = jstd_length_of(vm, left);
    jn_value right = jn_force_under(vm, *(jn_lazy *)context, 11);
    size_t right_length = jstd_length_of(vm, right);
    size_t mark = jn_enter(vm, 3);
    int order = 0;
    for (size_t i = 0; order == 0 && i < left_length && i < right_length; i++) {
        jn_step(vm, 1);
        if (i == 1) jn_enter(vm, 1);
        jn_value from_left = jn_force_under(vm, jstd_element(vm, left, i), 4);
        order = order_values(vm, from_left, jn_force_under(vm, jstd_element(vm, right, i), 4));
    }
    jn_leave(vm, mark);
    return jn_number(order ? order : (left_length > right_length) - (left_length < right_length));
}

static int order_values(jn_vm *vm, jn_value left, jn_value right) {
    jn_type type = jn_type_of(left);
    if (type != jn_type_of(right)) {
        jn_raise(vm, "Comparison requires matching types. Got %s and %s", jn_type_name(type),
                 jn_type_name(jn_type_of(right)));
    }
    if (type == JN_TYPE_FUNCTION || type == JN_TYPE_OBJECT || type == JN_TYPE_BOOLEAN)
        jn_raise(vm, "Values of type %s are not comparable.", jn_type_name(type));
    if (type != JN_TYPE_ARRAY) return jn_compare(vm, left, right);
    jn_reach(vm, 12);
    size_t mark = jn_enter(vm, 1);
    jn_lazy other = jn_ready(right);
    int order = (int)jn_as_number(jn_descend(vm, order_sequences, &other, left));
    jn_leave(vm, mark);
    return order;
}

jn_value jstd_compare(jn_vm *vm, const jn_argument *arguments) {
    return jn_number(order_values(vm, arguments[0].value, arguments[1].value));
}

jn_value jstd_compare_array(jn_vm *vm, const jn_argument *arguments) {
    jn_lazy right = arguments[1].lazy;
    return order_sequences(vm, &right, arguments[0].value);
}

static double array_order(jn_vm *vm, const jn_argument *arguments) {
    jstd_length_of(vm, arguments[0].value);
    jn_lazy right = jn_ready(jn_force_under(vm, arguments[1].lazy, 13));
    jn_enter(vm, 1);
    return jn_as_number(order_sequences(vm, &right, arguments[0].value));
}

jn_value jstd_array_less(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(array_order(vm, arguments) < 0);
}

jn_value jstd_array_less_or_equal(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(array_order(vm, arguments) <= 0);
}

jn_value jstd_array_greater(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(array_order(vm, arguments) > 0);
}

jn_value jstd_array_greater_or_equal(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(array_order(vm, arguments) >= 0);
}

// ---- The embedder ----

jn_value jstd_ext_var(jn_vm *vm, const jn_argument *arguments) {
    return jn_external(vm, jn_need_string(vm, arguments[0].value));
}

jn_value jstd_native(jn_vm *vm, const jn_argument *arguments) {
    return jn_host_function(vm, jn_need_string(vm, arguments[0].value));
}

jn_value jstd_trace(jn_vm *vm, const jn_argument *arguments) {
    jn_trace(vm, jn_text(jn_need_string(vm, arguments[0].value)));
    return arguments[1].value;
}
