// What the members of std share.
//
// go-jsonnet writes about half of them in Jsonnet. Those accept whatever their operations happen to accept
// (a string for an array, say), evaluate their arguments only as they need them, and use up stack frames.
// The frame counts in this folder are Go's, so that a program overflows where it does there;
// tests/jsonnet_std/frames.c holds the measurements.
#ifndef LOCKSTEP_JSONNET_STD_SUPPORT_H
#define LOCKSTEP_JSONNET_STD_SUPPORT_H

#include "jsonnet/runtime/runtime.h"

// Raises `before` followed by the name of the value's type.
_Noreturn __attribute__((cold)) void jstd_raise_type(jn_vm *vm, const char *before, jn_value value);

// Raises `before` followed by the number, as Go's %v writes it.
_Noreturn __attribute__((cold)) void jstd_raise_number(jn_vm *vm, const char *before, double number);

static inline void jstd_require(jn_vm *vm, bool holds, const char *before, jn_value value) {
    if (!holds) jstd_raise_type(vm, before, value);
}

static inline bool jstd_is_int(double number) {
    return number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number;
}

int32_t jstd_need_int(jn_vm *vm, jn_value value);

// How far down Go's std.format goes to read a directive, and to write a number with %d.
enum { JSTD_FORMAT_FRAMES = 29, JSTD_FORMAT_INTEGER_FRAMES = 31 };

// jstd_require, for a member that builds its message with %.
static inline void jstd_require_formatted(jn_vm *vm, bool holds, const char *before, jn_value value) {
    if (!holds) jn_reach(vm, JSTD_FORMAT_FRAMES + 2);
    jstd_require(vm, holds, before, value);
}

// A thunk that takes `frames` (at least 1) frames before it forces `item`.
jn_lazy jstd_relay(jn_vm *vm, jn_lazy item, size_t frames);

// The same for an item of a result, which far from the limit is left as it is.
static inline jn_lazy jstd_relay_near_limit(jn_vm *vm, jn_lazy item, size_t frames) {
    return jn_is_near_limit(vm) ? jstd_relay(vm, item, frames) : item;
}

// Forces an item of an array, `frames` (at least 1) frames down.
static inline jn_value jstd_item_under(jn_vm *vm, const jn_array *array, size_t index, size_t frames) {
    return jn_force_under(vm, array->items[index], frames);
}

// Reads a field, `frames` (at least 2) frames down.
jn_value jstd_field_under(jn_vm *vm, jn_object *object, const jn_entry *entry, size_t frames);

// std.length.
size_t jstd_length_of(jn_vm *vm, jn_value value);

// sequence[index], unevaluated. `index` is below the length, but `sequence` may be of any type.
// Only the first always makes a thunk.
jn_lazy jstd_defer_element(jn_vm *vm, jn_value sequence, size_t index);
jn_lazy jstd_element(jn_vm *vm, jn_value sequence, size_t index);

// Items for a new array. Go reads each from the old one only when it is needed, which takes a frame,
// and shows if that one changes in between.
jn_lazy jstd_take(jn_vm *vm, jn_value sequence, size_t index);
jn_array *jstd_take_between(jn_vm *vm, jn_array *array, size_t begin, size_t end);

// An array as it is, a string as its characters, and anything else as elements that fail.
jn_array *jstd_elements(jn_vm *vm, jn_value sequence);

// The same for a fold from the `side` l or r, which takes only arrays and strings.
jn_array *jstd_fold_items(jn_vm *vm, jn_value sequence, char side);

// sequence[from:]
jn_value jstd_rest(jn_vm *vm, jn_value sequence, size_t from);

// Code points `begin` to `end`, which are in range.
jn_value jstd_characters_between(jn_vm *vm, jn_string *string, size_t begin, size_t end);

// std.char and std.codepoint.
uint32_t jstd_code_point_from(jn_vm *vm, double number);
uint32_t jstd_code_point_of(jn_vm *vm, jn_value character);

// The first index of `wanted` in `array`, or SIZE_MAX.
size_t jstd_index_of(jn_vm *vm, jn_array *array, jn_value wanted);

void jstd_append_replaced(jn_vm *vm, ls_buffer *out, lockstep_text text, lockstep_text from,
                          lockstep_text to);

// std.deepJoin, onto `out`.
void jstd_append_deep(jn_vm *vm, ls_buffer *out, jn_value value);

// As Go's %f writes a number with `decimals`; with a negative count, in the fewest digits that read back.
void jstd_append_fixed(ls_buffer *out, double number, int decimals);

static inline void jstd_charge_bytes(jn_vm *vm, size_t bytes) {
    jn_step(vm, bytes / 32);
}

static inline jn_lazy jstd_ready_index(size_t index) {
    return jn_ready(jn_number((double)(int64_t)index));
}

#endif
