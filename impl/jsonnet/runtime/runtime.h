// What the standard library is written against.
//
// Failure. Any function that takes the vm may not return: an error, a spent budget or a failed allocation
// unwinds to the evaluator's entry point. So there is nothing to check, and nothing may be held that needs
// freeing. Memory comes from jn_scratch and jn_buffer_open; around anything else, use jn_protect.
//
// Collection. The collector never moves a cell, and finds its roots by scanning the C stack. A value, or a
// pointer to or into a cell (the text of a string, the items of an array), is safe in any local variable,
// in any struct on the stack and in jn_scratch memory. It is not safe in an ls_buffer or ls_arena.
//
// Frames. The language's stack limit counts go-jsonnet's frames, including those of the functions that it
// writes in Jsonnet. jn_parameter, jn_enter, jn_reach and jn_force_under stand in for these.
#ifndef LOCKSTEP_JSONNET_RUNTIME_RUNTIME_H
#define LOCKSTEP_JSONNET_RUNTIME_RUNTIME_H

#include "base/buffer.h"
#include "jsonnet/runtime/value.h"

#include <lockstep/jsonnet.h>

// ---- Errors and budgets ----

// Raises a runtime error at the call in progress. A message that holds users' text, which may hold NUL,
// is built in a buffer instead.
_Noreturn __attribute__((format(printf, 2, 3), cold)) void jn_raise(jn_vm *vm, const char *format, ...);
_Noreturn __attribute__((cold)) void jn_raise_text(jn_vm *vm, lockstep_text message);
_Noreturn __attribute__((cold)) void jn_raise_buffer(jn_vm *vm, ls_buffer *message);
_Noreturn __attribute__((cold)) void jn_raise_about(jn_vm *vm, const char *before, lockstep_text subject,
                                                    const char *after);

// "Unexpected type string, expected number", and "Unexpected type string".
_Noreturn __attribute__((cold)) void jn_raise_expected(jn_vm *vm, jn_value actual, jn_type expected);
_Noreturn __attribute__((cold)) void jn_raise_unexpected(jn_vm *vm, jn_value actual);

// Ends the work without an answer. LOCKSTEP_STOP_NONE keeps the reason that the meter already has.
_Noreturn __attribute__((cold)) void jn_stop(jn_vm *vm, lockstep_stop reason);

// A vm starts with its meter.
static inline ls_meter *jn_meter(jn_vm *vm) {
    return (ls_meter *)vm;
}

// Allocating and calling are charged already. Charge for other loops: a step is one item, or 32 bytes.
enum { JN_BYTES_PER_STEP = 32 };
static inline void jn_step(jn_vm *vm, uint64_t steps) {
    if (!ls_meter_step(jn_meter(vm), steps)) jn_stop(vm, LOCKSTEP_STOP_NONE);
}

typedef jn_value jn_task(jn_vm *vm, void *context, jn_value value);

// Returns what `task` does, or JN_ABSENT if it unwinds. Then either pass the failure on with jn_rethrow,
// or call jn_drop_error, which returns only where go-jsonnet v0.21.0 can go on without that error.
jn_value jn_protect(jn_vm *vm, jn_task *task, void *context, jn_value value);
_Noreturn void jn_rethrow(jn_vm *vm);
void jn_drop_error(jn_vm *vm);

// Every recursion in C goes through this. It finds more stack when needed, charges a step, and stops the
// work at the budget's depth.
jn_value jn_descend(jn_vm *vm, jn_task *task, void *context, jn_value value);

// Pushes `frames` (1 to 30000) frames, or raises "max stack frames exceeded.". Returns a mark for
// jn_leave, which pops back to it. Returning from a builtin or a jn_producer does that too.
size_t jn_enter(jn_vm *vm, size_t frames);
void jn_leave(jn_vm *vm, size_t mark);

// Raises the same unless `frames` more would fit.
void jn_reach(jn_vm *vm, size_t frames);

// The embedder's options, with the defaults filled in.
const lockstep_jsonnet_options *jn_options(const jn_vm *vm);

// ---- Shortcuts ----
// These save work that go-jsonnet does. Few things can tell the difference: std.trace, an array that changes,
// a stack overflow and a dropped error. Before any of those shows, the evaluation starts again without them.

enum {
    JN_SHARE_FIELDS =
        1, // Go evaluates locals anew for each field, fields for each heir, and keys for each search
    JN_SKIP_THUNKS = 2, // Go passes values on through thunks, which only take frames
    JN_SHARE_ITEMS = 4, // Go reads the items of a slice from its source, and only when they are needed
    JN_ALL_SHORTCUTS = 7,
};

bool jn_may_take(const jn_vm *vm, unsigned shortcut);

// Starts the evaluation again, unless it is already without all of `shortcuts`.
void jn_do_without(jn_vm *vm, unsigned shortcuts);

// Whether frames are worth counting even where that takes extra thunks: in the upper half of the stack, and
// without JN_SKIP_THUNKS.
bool jn_is_near_limit(const jn_vm *vm);

// ---- Temporary memory ----

// Zeroed memory that may hold values, and is collected when nothing points into it.
void *jn_scratch(jn_vm *vm, size_t count, size_t item_size);

// An empty buffer. Buffers are closed in the reverse order of opening; closing one closes all later ones,
// as does unwinding. Closing reports a failed append. A loop that can write without bound calls
// jn_buffer_check as it goes.
ls_buffer *jn_buffer_open(jn_vm *vm);
void jn_buffer_close(jn_vm *vm, ls_buffer *buffer);
jn_value jn_buffer_finish(jn_vm *vm, ls_buffer *buffer); // closes it, and gives its valid UTF-8 as a string

static inline void jn_buffer_check(jn_vm *vm, const ls_buffer *buffer) {
    if (buffer->failed) jn_stop(vm, LOCKSTEP_STOP_NONE);
    if (buffer->length > JN_MAX_STRING) jn_stop(vm, LOCKSTEP_STOP_BYTES);
}

// ---- Types ----

const char *jn_type_name(jn_type type);
jn_value jn_type_string(jn_vm *vm, jn_type type); // the same, without allocating

static inline bool jn_need_boolean(jn_vm *vm, jn_value value) {
    if (!jn_is_boolean(value)) jn_raise_expected(vm, value, JN_TYPE_BOOLEAN);
    return jn_as_boolean(value);
}

static inline double jn_need_number(jn_vm *vm, jn_value value) {
    if (!jn_is_number(value)) jn_raise_expected(vm, value, JN_TYPE_NUMBER);
    return jn_as_number(value);
}

static inline jn_string *jn_need_string(jn_vm *vm, jn_value value) {
    if (!jn_is_string(value)) jn_raise_expected(vm, value, JN_TYPE_STRING);
    return jn_as_string(value);
}

static inline jn_array *jn_need_array(jn_vm *vm, jn_value value) {
    if (!jn_is_array(value)) jn_raise_expected(vm, value, JN_TYPE_ARRAY);
    return jn_as_array(value);
}

static inline jn_object *jn_need_object(jn_vm *vm, jn_value value) {
    if (!jn_is_object(value)) jn_raise_expected(vm, value, JN_TYPE_OBJECT);
    return jn_as_object(value);
}

static inline jn_value jn_need_function(jn_vm *vm, jn_value value) {
    if (!jn_is_function(value)) jn_raise_expected(vm, value, JN_TYPE_FUNCTION);
    return value;
}

// Raises "Not a number" or "Overflow".
jn_value jn_checked_number(jn_vm *vm, double number);

// ---- Laziness and calls ----

jn_value jn_force_thunk(jn_vm *vm, jn_lazy thunk);

// A thunk runs one frame down.
static inline jn_value jn_force(jn_vm *vm, jn_lazy lazy) {
    return jn_has_tag(lazy.bits, JN_TAG_THUNK) ? jn_force_thunk(vm, lazy) : (jn_value){lazy.bits};
}

// The same, `frames` (at least 1) frames down.
jn_value jn_force_under(jn_vm *vm, jn_lazy lazy, size_t frames);

// A thunk that runs `produce` on three captures, of which unused ones may be JN_NO_CAPTURE.
typedef jn_value jn_producer(jn_vm *vm, jn_lazy first, jn_lazy second, jn_lazy third);
#define JN_NO_CAPTURE ((jn_lazy){0})
jn_lazy jn_defer(jn_vm *vm, jn_producer *produce, jn_lazy first, jn_lazy second, jn_lazy third);

// An array whose item i is produce(first, second, i). `second` may be JN_NO_CAPTURE.
jn_array *jn_defer_each(jn_vm *vm, size_t count, jn_producer *produce, jn_lazy first, jn_lazy second);

// Calls with positional arguments. It checks that `function` is one, and that they suit it.
jn_value jn_call(jn_vm *vm, jn_value function, size_t count, const jn_lazy *items);

static inline jn_value jn_call1(jn_vm *vm, jn_value function, jn_lazy argument) {
    return jn_call(vm, function, 1, &argument);
}

static inline jn_value jn_call2(jn_vm *vm, jn_value function, jn_lazy first, jn_lazy second) {
    return jn_call(vm, function, 2, (jn_lazy[]){first, second});
}

// Equal for two functions only if they do the same. It is for jn_notes_on, and cannot be called.
jn_value jn_function_identity(jn_value function);

// How many parameters have no default.
size_t jn_function_arity(jn_value function);

// ---- Strings ----

// Copies. jn_string_from_bytes turns each byte that is not valid UTF-8 into U+FFFD; the other trusts them.
jn_value jn_string_from(jn_vm *vm, lockstep_text text);
jn_value jn_string_from_bytes(jn_vm *vm, lockstep_text bytes);
jn_value jn_string_from_code_point(jn_vm *vm, uint32_t code_point);

// A string of `length` bytes, which the caller fills with valid UTF-8.
jn_value jn_string_allocate(jn_vm *vm, size_t length, char **bytes);

// The bytes from `begin` to `end`, in constant time.
jn_value jn_string_slice(jn_vm *vm, jn_string *string, size_t begin, size_t end);

// In code points. It is remembered, and equals the length in bytes exactly when the string is ASCII.
size_t jn_string_length(jn_string *string);

// The byte at which code point `index` (at most the length) starts. Nearby look-ups take constant time.
size_t jn_string_offset(jn_vm *vm, jn_string *string, size_t index);

// Adding to either end of a growing string or array takes amortised constant time.
jn_value jn_string_concat(jn_vm *vm, jn_string *left, jn_string *right);

// ---- Arrays ----
// Every array made here is a new one, which matters because std.removeAt changes its input.

// `count` items for the caller to set. Lowering `cell.count` afterwards is allowed.
jn_array *jn_array_new(jn_vm *vm, size_t count);

// An empty array with room for `expected` items, and for more as they are pushed.
jn_array *jn_array_with_room(jn_vm *vm, size_t expected);
void jn_array_push(jn_vm *vm, jn_array *array, jn_lazy item);
void jn_array_append(jn_vm *vm, jn_array *array, const jn_lazy *items, size_t count);

jn_array *jn_array_slice(jn_vm *vm, jn_array *array, size_t begin, size_t end); // in constant time
jn_array *jn_array_concat(jn_vm *vm, jn_array *left, jn_array *right);

// Gives `array` items of its own, which may then be changed. It does without all shortcuts.
void jn_array_unshare(jn_vm *vm, jn_array *array);

// An array, at first empty, in which to keep what is known of a pair of values. The last few are remembered.
jn_array *jn_notes_on(jn_vm *vm, jn_value first, jn_value second);

// Forces the item at `index`, which is in range.
static inline jn_value jn_item(jn_vm *vm, jn_array *array, size_t index) {
    jn_lazy *item = &array->items[index];
    if (!jn_has_tag(item->bits, JN_TAG_THUNK)) return (jn_value){item->bits};
    jn_lazy thunk = *item;
    jn_value value = jn_force_thunk(vm, thunk);
    if (item->bits == thunk.bits) *item = jn_ready(value); // unless std.removeAt has moved it
    return value;
}

// ---- Objects ----

typedef struct jn_entry {
    jn_string *name;
    uint32_t layer, index; // where the field is
} jn_entry;

// An object's fields: the visible ones sorted by name, then the hidden ones likewise.
typedef struct jn_listing {
    jn_cell cell; // counts all of them
    size_t visible;
    jn_entry entries[];
} jn_listing;

// Remembered, so cheap to ask for again.
const jn_listing *jn_object_list(jn_vm *vm, jn_object *object);

// The sorted names, as a new array.
jn_array *jn_object_names(jn_vm *vm, jn_object *object, bool with_hidden);

bool jn_object_has(jn_vm *vm, jn_object *object, jn_string *name, bool with_hidden);

// Runs the assertions, the first time. Reading a field does that too.
void jn_object_check(jn_vm *vm, jn_object *object);

// jn_object_get raises "Field does not exist". jn_object_at takes an entry of this object's listing.
jn_value jn_object_get(jn_vm *vm, jn_object *object, jn_string *name);
jn_value jn_object_at(jn_vm *vm, jn_object *object, const jn_entry *entry);

// A new object, with room for `expected` fields and for more as they are put. It must not be read until
// the last is. Putting a name again replaces its value, and returns false.
jn_object *jn_object_new(jn_vm *vm, size_t expected);
bool jn_object_put(jn_vm *vm, jn_object *object, jn_string *name, jn_lazy value);

// std.objectRemoveKey and std.$objectFlatMerge. The fields keep their late binding. Assertions are dropped,
// except by the first in v0.22.0.
jn_object *jn_object_without(jn_vm *vm, jn_object *object, jn_string *name);
jn_object *jn_object_flat_merge(jn_vm *vm, jn_array *objects);

// ---- The language's operators, with its errors ----

jn_value jn_add(jn_vm *vm, jn_value left, jn_value right);
bool jn_equal(jn_vm *vm, jn_value left, jn_value right);
int jn_compare(jn_vm *vm, jn_value left, jn_value right); // -1, 0 or 1
jn_value jn_index(jn_vm *vm, jn_value target, jn_value index);
jn_value jn_modulo(jn_vm *vm, double left, double right);

// ---- Text ----

jn_value jn_to_string(jn_vm *vm, jn_value value);
void jn_append_value(jn_vm *vm, ls_buffer *out, jn_value value); // what jn_to_string gives
void jn_append_json(jn_vm *vm, ls_buffer *out, jn_value value);  // the same, but a string is quoted too
void jn_append_quoted(ls_buffer *out, lockstep_text text);       // as in the output
void jn_append_number(ls_buffer *out, double number);            // as in the output
void jn_append_go_number(ls_buffer *out, double number);         // Go's %v

// ---- The embedder's side: std.extVar, std.native and std.trace ----

jn_value jn_external(jn_vm *vm, jn_string *name);
jn_value jn_host_function(jn_vm *vm, jn_string *name); // null if there is none
void jn_trace(jn_vm *vm, lockstep_text message);

// ---- Builtins ----

enum { JN_MAX_PARAMETERS = 5, JN_LAZY = 0 };

typedef struct jn_parameter {
    const char *name;
    // How many frames below the call go-jsonnet evaluates the argument: 1 in a function written in Go.
    // These arguments are forced in order before the builtin runs, without a thunk. JN_LAZY ones are not.
    uint8_t frames;
} jn_parameter;

// `value` for a forced parameter, `lazy` for a JN_LAZY one. Either way, one that was left out has a
// `value` that is JN_ABSENT.
typedef union jn_argument {
    jn_value value;
    jn_lazy lazy;
} jn_argument;

typedef struct jn_builtin {
    jn_cell cell;
    const char *name;
    jn_value (*run)(jn_vm *vm, const jn_argument *arguments);
    uint8_t required;
    jn_parameter parameters[JN_MAX_PARAMETERS];
} jn_builtin;

// JN_BUILTIN("sort", std_sort, 1, {"arr", 1}, {"keyF", 1})
#define JN_BUILTIN(name, run, required, ...)                                                                 \
    {                                                                                                        \
        {JN_KIND_BUILTIN, true, false, 0, sizeof((jn_parameter[]){__VA_ARGS__}) / sizeof(jn_parameter)},     \
            name, run, required, {                                                                           \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

static inline jn_value jn_builtin_value(const jn_builtin *builtin) {
    return (jn_value){(uintptr_t)builtin + JN_TYPE_FUNCTION};
}

// ---- What the standard library provides ----

// Every member of std but `pi` and `thisFile`, sorted by strcmp. A slice calls "slice".
enum { JN_STD_BUILTIN_COUNT = 162 };
extern const jn_builtin jn_std_builtins[];

// Whether the release that the vm follows has it.
bool jn_std_offers(const jn_vm *vm, const jn_builtin *builtin);

static inline bool jn_is_written_in_jsonnet(const jn_builtin *builtin) {
    return builtin->parameters[0].frames != 1;
}

// Whether go-jsonnet's `builtin`, given those arguments, hands its work to another function. Under
// tailstrict that drops the call's frame, so the call is not the place of an error.
bool jn_std_makes_tail_call(const jn_builtin *builtin, const jn_value *arguments);

// left % right, when they are not two numbers. It runs in the frame of the operator.
jn_value jn_std_percent(jn_vm *vm, jn_value left, jn_value right);

#endif
