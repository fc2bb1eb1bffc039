// Runs functions and calls.
#include "jsonnet/runtime/vm.h"

#include <math.h>

enum { FEW_ARGUMENTS = 12 };

// The positional arguments come first, and `names` has those of the others.
typedef struct arguments {
    const jn_lazy *items;
    size_t count, positional;
    jn_string *const *names;
    bool strict;
} arguments;

static jn_cell *cell_of(jn_value function) {
    return jn_untag(function.bits, JN_TYPE_FUNCTION);
}

jn_value jn_run_function(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_closure *closure = jn_allocate(vm, JN_KIND_CLOSURE, sizeof *closure, 0);
    closure->frame = frame;
    closure->code = node;
    return (jn_value){(uintptr_t)closure + JN_TYPE_FUNCTION};
}

jn_value jn_function_identity(jn_value function) {
    const jn_closure *closure = (const jn_closure *)cell_of(function);
    if (closure->cell.kind != JN_KIND_CLOSURE || !closure->code->function.is_closed) return function;
    return (jn_value){(uintptr_t)closure->code + JN_NUMBER_OFFSET};
}

size_t jn_function_arity(jn_value function) {
    const jn_cell *cell = cell_of(function);
    if (cell->kind == JN_KIND_BUILTIN) return ((const jn_builtin *)cell)->required;
    if (cell->kind == JN_KIND_HOST_FUNCTION) return ((const jn_setting *)cell)->parameter_count;
    const jn_node *code = ((const jn_closure *)cell)->code;
    size_t required = 0;
    for (size_t i = 0; i < code->function.count; i++) required += !code->function.formals[i].fallback;
    return required;
}

// ---- Matching arguments to parameters ----

// Fills the zeroed `slots` with the arguments. Names are symbols, so comparing pointers is enough.
static void match(jn_vm *vm, const jn_formal *formals, size_t count, const arguments *given, jn_lazy *slots) {
    if (given->positional > count)
        jn_raise(vm, "function expected %zu positional argument(s), but got %zu", count, given->positional);
    for (size_t i = 0; i < given->positional; i++) slots[formals[i].slot] = given->items[i];
    size_t at = 0; // named arguments tend to come in order
    for (size_t i = given->positional; i < given->count; i++) {
        const jn_string *name = given->names[i - given->positional];
        size_t tried = 0;
        for (; tried < count && formals[at].name != name; tried++) at = at + 1 < count ? at + 1 : 0;
        jn_step(vm, tried / 8);
        if (tried == count) jn_raise_about(vm, "function has no parameter ", jn_text(name), "");
        if (slots[formals[at].slot].bits) jn_raise_about(vm, "Argument ", jn_text(name), " already provided");
        slots[formals[at].slot] = given->items[i];
    }
    for (size_t i = given->positional; i < count; i++)
        if (!slots[formals[i].slot].bits && !formals[i].fallback)
            jn_raise_about(vm, "Missing argument: ", jn_text(formals[i].name), "");
}

JN_INLINE bool suits(const jn_node *function, size_t count, size_t positional) {
    return count == positional && count >= function->function.enough && count <= function->function.count;
}

JN_INLINE void add_defaults(jn_vm *vm, const jn_node *function, jn_frame *frame, size_t first) {
    for (size_t i = first; i < function->function.count; i++) {
        const jn_formal *formal = &function->function.formals[i];
        if (!frame->slots[formal->slot].bits)
            frame->slots[formal->slot] = jn_delay(vm, formal->fallback, frame);
    }
}

JN_INLINE jn_frame *frame_for(jn_vm *vm, const jn_closure *closure, const arguments *given) {
    const jn_node *code = closure->code;
    jn_frame *frame = jn_frame_new(vm, closure->frame, code->function.slot_count);
    if (JN_LIKELY(suits(code, given->count, given->positional))) {
        for (size_t i = 0; i < given->count; i++) frame->slots[i] = given->items[i];
    } else {
        match(vm, code->function.formals, code->function.count, given, frame->slots);
    }
    add_defaults(vm, code, frame, given->positional);
    return frame;
}

// ---- Functions written in C ----

static jn_value call_builtin(jn_vm *vm, const jn_builtin *builtin, const arguments *given) {
    size_t count = builtin->cell.count;
    jn_lazy slots[JN_MAX_PARAMETERS] = {0};
    if (given->count == given->positional && given->count >= builtin->required && given->count <= count) {
        for (size_t i = 0; i < given->count; i++) slots[i] = given->items[i];
    } else {
        jn_formal formals[JN_MAX_PARAMETERS];
        for (size_t i = 0; i < count; i++)
            formals[i] = (jn_formal){&jn_intern(vm, ls_text_of(builtin->parameters[i].name))->string,
                                     i < builtin->required ? NULL : &jn_std_site, (uint32_t)i};
        match(vm, formals, count, given, slots);
    }
    if (JN_UNLIKELY(given->strict)) {
        jn_value forced[JN_MAX_PARAMETERS] = {0};
        for (size_t i = 0; i < count; i++) slots[i] = jn_ready(forced[i] = jn_force(vm, slots[i]));
        if (jn_std_makes_tail_call(builtin, forced)) vm->site = &jn_std_site;
    }
    jn_argument values[JN_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t frames = builtin->parameters[i].frames;
        values[i].lazy = frames && slots[i].bits ? jn_ready(jn_force_under(vm, slots[i], frames)) : slots[i];
    }
    jn_step(vm, 1);
    size_t depth = vm->depth;
    jn_value value = builtin->run(vm, values);
    vm->depth = depth;
    return value;
}

static jn_value call_host(jn_vm *vm, const jn_setting *native, const arguments *given) {
    size_t count = native->parameter_count;
    jn_formal *formals = jn_scratch(vm, count, sizeof *formals);
    jn_lazy *slots = jn_scratch(vm, count, sizeof *slots);
    const char *name = native->text.data;
    for (size_t i = 0; i < count; i++, name += strlen(name) + 1)
        formals[i] = (jn_formal){&jn_intern(vm, ls_text_of(name))->string, NULL, (uint32_t)i};
    match(vm, formals, count, given, slots);
    return jn_call_host(vm, native, slots);
}

// ---- Calls ----

JN_INLINE jn_value call(jn_vm *vm, jn_value function, const arguments *given) {
    const jn_cell *cell = cell_of(function);
    if (cell->kind == JN_KIND_BUILTIN) return call_builtin(vm, (const jn_builtin *)cell, given);
    if (cell->kind == JN_KIND_HOST_FUNCTION) return call_host(vm, (const jn_setting *)cell, given);
    const jn_closure *closure = (const jn_closure *)cell;
    jn_frame *frame = frame_for(vm, closure, given);
    return jn_run_below(vm, vm->site, 1, closure->code->function.body, frame);
}

jn_value jn_call(jn_vm *vm, jn_value function, size_t count, const jn_lazy *items) {
    const jn_node *site = vm->site;
    jn_value value = call(vm, jn_need_function(vm, function), &(arguments){items, count, count, NULL, false});
    vm->site = site;
    return value;
}

jn_value jn_call_named(jn_vm *vm, const jn_node *site, jn_value function, size_t count,
                       jn_string *const *names, const jn_lazy *items) {
    vm->site = site;
    return call(vm, function, &(arguments){items, count, 0, names, false});
}

static arguments delay_arguments(jn_vm *vm, const jn_node *node, jn_frame *frame, jn_lazy *few) {
    size_t count = node->call.count;
    jn_lazy *items = count <= FEW_ARGUMENTS ? few : jn_scratch(vm, count, sizeof *items);
    for (size_t i = 0; i < count; i++) items[i] = jn_delay(vm, node->call.arguments[i], frame);
    vm->site = node;
    return (arguments){items, count, node->call.positional, node->call.names, node->op == JN_OP_STRICT_CALL};
}

static JN_OUT_OF_LINE jn_value call_generally(jn_vm *vm, const jn_node *node, jn_frame *frame,
                                              jn_value function) {
    jn_lazy few[FEW_ARGUMENTS];
    arguments given = delay_arguments(vm, node, frame, few);
    return call(vm, function, &given);
}

JN_INLINE jn_value find_function(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value function = jn_operand(vm, node->call.target, frame);
    if (JN_UNLIKELY(!jn_is_function(function))) jn_raise_expected_at(vm, node, function, JN_TYPE_FUNCTION);
    return function;
}

// The value of an argument such as `n` or `n - 1`, if that takes no evaluation; otherwise JN_ABSENT.
JN_INLINE jn_value peek_sum(const jn_node *node, const jn_frame *frame) {
    if (node->op != JN_OP_ADD && node->op != JN_OP_SUBTRACT) return jn_peek(node, frame);
    jn_value left = jn_peek(node->left, frame), right = jn_peek(node->right, frame);
    if (!jn_is_number(left) || !jn_is_number(right)) return JN_ABSENT;
    double sum = jn_as_number(left) + (node->op == JN_OP_ADD ? jn_as_number(right) : -jn_as_number(right));
    return isfinite(sum) ? jn_number(sum) : JN_ABSENT;
}

// A last call leaves its frame for the caller to pop with its own, so it takes none of the C stack.
JN_INLINE jn_value run_call(jn_vm *vm, const jn_node *node, jn_frame *frame, bool is_last) {
    jn_value function = find_function(vm, node, frame);
    jn_drop_caller(vm, node);
    const jn_closure *closure = (const jn_closure *)cell_of(function);
    size_t count = node->call.count;
    if (JN_UNLIKELY(closure->cell.kind != JN_KIND_CLOSURE ||
                    !suits(closure->code, count, node->call.positional)))
        return call_generally(vm, node, frame, function);
    const jn_node *code = closure->code;
    jn_frame *inner = jn_frame_new(vm, closure->frame, code->function.slot_count);
    for (size_t i = 0; i < count; i++) {
        // A thunk that would be forced at once, and has room for that, need not be made.
        const jn_node *argument = node->call.arguments[i];
        jn_value value =
            i == code->function.eager && vm->depth + 2 <= vm->room ? peek_sum(argument, frame) : JN_ABSENT;
        inner->slots[i] = jn_is_absent(value) ? jn_delay(vm, argument, frame) : jn_ready(value);
    }
    add_defaults(vm, code, inner, count);
    const jn_node *body = code->function.body;
    if (!is_last) return jn_run_below(vm, node, 1, body, inner);
    jn_push(vm, node, 1);
    return jn_stack_is_low(&vm->stack) ? jn_run_on_new_stack(vm, body, inner) : jn_run(vm, body, inner);
}

jn_value jn_run_call(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return run_call(vm, node, frame, false);
}

jn_value jn_run_last_call(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return run_call(vm, node, frame, true);
}

static JN_OUT_OF_LINE jn_frame *strict_frame(jn_vm *vm, const jn_node *node, jn_frame *frame,
                                             const jn_closure *closure) {
    const jn_node *code = closure->code;
    size_t count = node->call.count;
    jn_frame *inner = NULL;
    if (suits(code, count, node->call.positional)) {
        inner = jn_frame_new(vm, closure->frame, code->function.slot_count);
        for (size_t i = 0; i < count; i++)
            inner->slots[i] = jn_ready(jn_operand_below(vm, node, 1, node->call.arguments[i], frame));
        add_defaults(vm, code, inner, count);
    } else {
        jn_lazy few[FEW_ARGUMENTS];
        arguments given = delay_arguments(vm, node, frame, few);
        inner = frame_for(vm, closure, &given);
        count = 0;
    }
    for (size_t i = count; i < code->function.count; i++) jn_force_slot(vm, node, &inner->slots[i]);
    return inner;
}

jn_value jn_run_strict_call(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value function = find_function(vm, node, frame);
    bool dropped = jn_drop_caller(vm, node);
    const jn_closure *closure = (const jn_closure *)cell_of(function);
    if (closure->cell.kind != JN_KIND_CLOSURE) return call_generally(vm, node, frame, function);
    const jn_node *body = closure->code->function.body;
    frame = strict_frame(vm, node, frame, closure);
    if (dropped && node->tail == JN_TRUE_TAIL) {
        vm->tail_site = node;
        vm->tail_body = body;
        vm->tail_frame = frame;
        return JN_ABSENT;
    }
    for (;; node = vm->tail_site, body = vm->tail_body, frame = vm->tail_frame) {
        size_t depth = jn_push(vm, node, 1);
        vm->trace[depth] |= JN_ENTRY_DROPPABLE;
        jn_value value =
            jn_stack_is_low(&vm->stack) ? jn_run_on_new_stack(vm, body, frame) : jn_run(vm, body, frame);
        vm->depth = depth;
        if (JN_UNLIKELY(vm->is_corrupt)) jn_rethrow(vm); // the trace may have lost this call
        if (!jn_is_absent(value)) return value;
    }
}

// The compiler has put the arguments in the order of the parameters, with NULL for those left out.
jn_value jn_run_builtin_call(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    const jn_builtin *builtin = (const jn_builtin *)cell_of(jn_look_up(vm, node->call.target));
    jn_drop_caller(vm, node);
    jn_argument values[JN_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < node->call.count; i++) {
        const jn_node *argument = node->call.arguments[i];
        size_t frames = builtin->parameters[i].frames;
        if (!argument) continue;
        values[i].lazy = frames ? jn_ready(jn_operand_below(vm, node, frames, argument, frame))
                                : jn_delay(vm, argument, frame);
    }
    size_t depth = vm->depth;
    vm->site = node;
    jn_value value = builtin->run(vm, values);
    vm->depth = depth;
    return value;
}
