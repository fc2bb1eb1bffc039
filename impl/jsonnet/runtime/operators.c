// The unary and binary operators.
#include "jsonnet/runtime/object.h"

#include <inttypes.h>
#include <math.h>

// % and `in` are calls of functions that go-jsonnet writes in Jsonnet. This is how far down those
// evaluate their operands.
enum { PERCENT_OPERAND = 5, PERCENT_FORMAT_VALUES = 7, PERCENT_WRONG_OPERAND = 3, IN_OPERAND = 3 };

jn_value jn_checked_number(jn_vm *vm, double number) {
    if (!isfinite(number)) jn_raise(vm, "%s", isnan(number) ? "Not a number" : "Overflow");
    return jn_number(number);
}

JN_INLINE jn_value checked_at(jn_vm *vm, const jn_node *site, double number) {
    if (JN_LIKELY(isfinite(number))) return jn_number(number);
    vm->site = site;
    return jn_checked_number(vm, number);
}

typedef struct operands {
    jn_value left, right;
} operands;

JN_INLINE operands run_operands(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value left = jn_operand(vm, node->left, frame);
    return (operands){left, jn_operand(vm, node->right, frame)};
}

JN_INLINE bool are_numbers(operands both) {
    return JN_LIKELY(jn_is_number(both.left) && jn_is_number(both.right));
}

JN_INLINE operands run_numbers(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_operands(vm, node, frame);
    if (!are_numbers(both))
        jn_raise_expected_at(vm, node, jn_is_number(both.left) ? both.right : both.left, JN_TYPE_NUMBER);
    return both;
}

// ---- Arithmetic ----

jn_value jn_add(jn_vm *vm, jn_value left, jn_value right) {
    if (jn_is_string(right))
        return jn_string_concat(vm, jn_as_string(jn_to_string(vm, left)), jn_as_string(right));
    switch (jn_type_of(left)) {
    case JN_TYPE_STRING:
        return jn_string_concat(vm, jn_as_string(left), jn_as_string(jn_to_string(vm, right)));
    case JN_TYPE_NUMBER: return jn_checked_number(vm, jn_as_number(left) + jn_need_number(vm, right));
    case JN_TYPE_OBJECT:
        return jn_object_value(jn_object_add(vm, jn_as_object(left), jn_need_object(vm, right)));
    case JN_TYPE_ARRAY:
        return jn_array_value(jn_array_concat(vm, jn_as_array(left), jn_need_array(vm, right)));
    default: jn_raise_unexpected(vm, left);
    }
}

jn_value jn_run_add(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_operands(vm, node, frame);
    if (are_numbers(both)) return checked_at(vm, node, jn_as_number(both.left) + jn_as_number(both.right));
    vm->site = node;
    return jn_add(vm, both.left, both.right);
}

jn_value jn_run_subtract(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_numbers(vm, node, frame);
    return checked_at(vm, node, jn_as_number(both.left) - jn_as_number(both.right));
}

jn_value jn_run_multiply(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_numbers(vm, node, frame);
    return checked_at(vm, node, jn_as_number(both.left) * jn_as_number(both.right));
}

jn_value jn_run_divide(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_numbers(vm, node, frame);
    vm->site = node;
    if (jn_as_number(both.right) == 0) jn_raise(vm, "Division by zero.");
    return checked_at(vm, node, jn_as_number(both.left) / jn_as_number(both.right));
}

jn_value jn_modulo(jn_vm *vm, double left, double right) {
    if (right == 0) jn_raise(vm, "Division by zero.");
    if (left > 0 && left < 0x1p53 && right > 0 && right < 0x1p53) {
        int64_t whole_left = (int64_t)left;
        int64_t whole_right = (int64_t)right;
        if ((double)whole_left == left && (double)whole_right == right)
            return jn_number((double)(whole_left % whole_right));
    }
    return jn_checked_number(vm, fmod(left, right));
}

jn_value jn_run_percent(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_look_up(vm, node->helper);
    jn_drop_caller(vm, node);
    jn_value left = jn_operand_below(vm, node, PERCENT_OPERAND, node->left, frame);
    size_t frames = jn_is_number(left)   ? PERCENT_OPERAND
                    : jn_is_string(left) ? PERCENT_FORMAT_VALUES
                                         : PERCENT_WRONG_OPERAND;
    jn_value right = jn_operand_below(vm, node, frames, node->right, frame);
    vm->site = node;
    if (are_numbers((operands){left, right})) return jn_modulo(vm, jn_as_number(left), jn_as_number(right));
    size_t depth = vm->depth;
    jn_value text = jn_std_percent(vm, left, right);
    vm->depth = depth;
    return text;
}

jn_value jn_run_in(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_look_up(vm, node->helper);
    jn_drop_caller(vm, node);
    jn_value right = jn_operand_below(vm, node, IN_OPERAND, node->right, frame);
    jn_value left = jn_operand_below(vm, node, IN_OPERAND, node->left, frame);
    vm->site = node;
    jn_object *object = jn_need_object(vm, right);
    return jn_boolean(jn_object_has(vm, object, jn_need_string(vm, left), true));
}

static int64_t bits_of(jn_vm *vm, double number) {
    int64_t most = vm->options.next ? ((int64_t)1 << 53) - 1 : INT64_MAX;
    int64_t least = vm->options.next ? -most : INT64_MIN;
    if (number < (double)least || number > (double)most) {
        ls_buffer *message = jn_buffer_open(vm);
        ls_buffer_append_string(message, "Bitwise operator argument ");
        jn_append_go_number(message, number);
        ls_buffer_format(message, " outside of range [%" PRId64 ", %" PRId64 "]", least, most);
        jn_raise_buffer(vm, message);
    }
    return jn_truncate(number);
}

jn_value jn_run_bitwise(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_numbers(vm, node, frame);
    vm->site = node;
    int64_t left = bits_of(vm, jn_as_number(both.left));
    int64_t right = bits_of(vm, jn_as_number(both.right));
    if (node->variant == JAST_OP_BIT_AND) return jn_number((double)(left & right));
    if (node->variant == JAST_OP_BIT_OR) return jn_number((double)(left | right));
    if (node->variant == JAST_OP_BIT_XOR) return jn_number((double)(left ^ right));
    if (jn_as_number(both.right) < 0) jn_raise(vm, "Shift by negative exponent.");
    if (node->variant == JAST_OP_SHIFT_RIGHT) return jn_number((double)(left >> (right & 63)));
    return jn_number((double)(int64_t)((uint64_t)left << (right & 63)));
}

jn_value jn_run_unary(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value value = jn_operand(vm, node->operand, frame);
    if (node->variant == JAST_OP_NOT) return jn_boolean(!jn_truth_at(vm, node, value));
    if (!jn_is_number(value)) jn_raise_expected_at(vm, node, value, JN_TYPE_NUMBER);
    if (node->variant == JAST_OP_MINUS) return jn_number(-jn_as_number(value));
    return node->variant == JAST_OP_PLUS ? value : jn_number((double)~jn_truncate(jn_as_number(value)));
}

// ---- Order ----

JN_INLINE int compare_numbers(jn_value left, jn_value right) {
    return (jn_as_number(left) > jn_as_number(right)) - (jn_as_number(left) < jn_as_number(right));
}

static jn_value compare_arrays(jn_vm *vm, void *context, jn_value other) {
    jn_array *left = context;
    jn_array *right = jn_as_array(other);
    size_t shared = jn_count(left) < jn_count(right) ? jn_count(left) : jn_count(right);
    for (size_t i = 0; i < shared; i++) {
        jn_step(vm, 1);
        jn_value first = jn_item(vm, left, i);
        jn_value second = jn_item(vm, right, i);
        int order = are_numbers((operands){first, second}) ? compare_numbers(first, second)
                                                           : jn_compare(vm, first, second);
        if (order) return jn_number(order);
    }
    return jn_number((jn_count(left) > shared) - (jn_count(right) > shared));
}

int jn_compare(jn_vm *vm, jn_value left, jn_value right) {
    if (jn_is_number(left)) {
        jn_need_number(vm, right);
        return compare_numbers(left, right);
    }
    if (jn_is_string(left)) {
        lockstep_text first = jn_text(jn_as_string(left));
        lockstep_text second = jn_text(jn_need_string(vm, right));
        jn_step(vm, (first.length < second.length ? first.length : second.length) / JN_BYTES_PER_STEP);
        int order = ls_text_compare(first, second);
        return (order > 0) - (order < 0);
    }
    if (!jn_is_array(left)) jn_raise_unexpected(vm, left);
    jn_need_array(vm, right);
    return (int)jn_as_number(jn_descend(vm, compare_arrays, jn_as_array(left), right));
}

jn_value jn_run_order(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_operands(vm, node, frame);
    if (are_numbers(both))
        return jn_boolean(node->variant >> (compare_numbers(both.left, both.right) + 1) & 1);
    vm->site = node;
    return jn_boolean(node->variant >> (jn_compare(vm, both.left, both.right) + 1) & 1);
}

// ---- Equality ----

static jn_value equal_arrays(jn_vm *vm, void *context, jn_value other) {
    jn_array *left = context;
    for (size_t i = 0; i < jn_count(left); i++) {
        jn_step(vm, 1);
        jn_value first = jn_item(vm, left, i);
        if (!jn_equal(vm, first, jn_item(vm, jn_as_array(other), i))) return jn_boolean(false);
    }
    return jn_boolean(true);
}

static jn_value equal_objects(jn_vm *vm, void *left, jn_value other) {
    jn_object *right = jn_as_object(other);
    const jn_listing *ours = jn_object_list(vm, left);
    const jn_listing *theirs = jn_object_list(vm, right);
    if (ours->visible != theirs->visible) return jn_boolean(false);
    jn_step(vm, ours->visible);
    for (size_t i = 0; i < ours->visible && ours != theirs; i++)
        if (!jn_same_string(ours->entries[i].name, theirs->entries[i].name)) return jn_boolean(false);
    for (size_t i = 0; i < ours->visible; i++) {
        jn_value first = jn_object_at(vm, left, &ours->entries[i]);
        if (!jn_equal(vm, first, jn_object_at(vm, right, &theirs->entries[i]))) return jn_boolean(false);
    }
    return jn_boolean(true);
}

bool jn_equal(jn_vm *vm, jn_value left, jn_value right) {
    jn_type type = jn_type_of(left);
    if (type != jn_type_of(right)) return false;
    switch (type) {
    case JN_TYPE_NUMBER: return jn_as_number(left) == jn_as_number(right);
    case JN_TYPE_STRING:
        if (jn_as_string(left)->cell.count != jn_as_string(right)->cell.count) return false;
        jn_step(vm, jn_as_string(left)->cell.count / JN_BYTES_PER_STEP);
        return jn_same_string(jn_as_string(left), jn_as_string(right));
    case JN_TYPE_ARRAY:
        return jn_count(jn_as_array(left)) == jn_count(jn_as_array(right)) &&
               jn_as_boolean(jn_descend(vm, equal_arrays, jn_as_array(left), right));
    case JN_TYPE_OBJECT: return jn_as_boolean(jn_descend(vm, equal_objects, jn_as_object(left), right));
    case JN_TYPE_FUNCTION: jn_raise(vm, "Cannot test equality of functions");
    default: return left.bits == right.bits;
    }
}

jn_value jn_run_equal(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    operands both = run_operands(vm, node, frame);
    bool wanted = node->variant == JAST_OP_EQUAL;
    if (are_numbers(both)) return jn_boolean((jn_as_number(both.left) == jn_as_number(both.right)) == wanted);
    vm->site = node;
    return jn_boolean(jn_equal(vm, both.left, both.right) == wanted);
}
