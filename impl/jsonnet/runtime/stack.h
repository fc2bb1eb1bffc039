// The C stack. Evaluation starts on the caller's and, when it has used its share, goes on in segments
// from the allocator, so that deep recursion is bounded by the language's limit alone. The embedder's
// callbacks go back to the caller's stack, since a host such as Go or the JVM checks which one it is on.
#ifndef LOCKSTEP_JSONNET_RUNTIME_STACK_H
#define LOCKSTEP_JSONNET_RUNTIME_STACK_H

#include "jsonnet/runtime/runtime.h"

// A stretch of stack in use.
typedef struct jn_segment {
    struct jn_segment *previous;
    const char *top;
    const char *left_at; // the stack pointer, while a later segment is in use

    // AddressSanitizer's: its hidden frames, and the bounds of the whole stack that this is a part of.
    void *fake_stack;
    const void *bottom;
    size_t size;
} jn_segment;

typedef struct jn_stack {
    uintptr_t limit; // below it there is only room to finish what has been started
    jn_segment *segment;
    jn_segment *home; // the latest on the caller's stack
    size_t segment_count;
    char *spare;
    struct jn_handler *handler;
} jn_stack;

static inline __attribute__((always_inline)) uintptr_t jn_stack_pointer(void) {
    uintptr_t pointer = 0;
#if defined(__x86_64__)
    __asm__ volatile("mov %%rsp, %0" : "=r"(pointer));
#elif defined(__aarch64__)
    __asm__ volatile("mov %0, sp" : "=r"(pointer));
#else
#error "The Jsonnet engine switches stacks only on x86-64 and AArch64."
#endif
    return pointer;
}

static inline __attribute__((always_inline)) bool jn_stack_is_low(const jn_stack *stack) {
    return __builtin_expect(jn_stack_pointer() < stack->limit, 0);
}

// Where every evaluation starts. Returns false if `task` unwinds.
bool jn_start(jn_vm *vm, jn_task *task, void *context);

jn_value jn_on_new_stack(jn_vm *vm, jn_task *task, void *context, jn_value value);

// For a task that calls the embedder, and does not unwind. It also serves outside an evaluation.
jn_value jn_on_callers_stack(jn_vm *vm, jn_task *task, void *context);

void jn_stack_free(jn_vm *vm);

// For the parser, which recurses by itself: the bytes that it may use here, and a place with megabytes.
size_t jn_stack_room(const jn_vm *vm);
jn_value jn_with_ample_stack(jn_vm *vm, jn_task *task, void *context, jn_value value);

// Calls `visit` on every range of memory that holds the evaluation's local variables or registers.
void jn_stack_visit(jn_vm *vm, void (*visit)(jn_vm *vm, const void *begin, const void *end));

#endif
