// Unwinding, and moving to another stack.
#include "jsonnet/runtime/vm.h"

#include <setjmp.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WITH_ASAN
#elif __has_feature(thread_sanitizer)
#define WITH_TSAN
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define WITH_ASAN
#elif defined(__SANITIZE_THREAD__)
#define WITH_TSAN
#endif

#ifdef WITH_ASAN
#include <sanitizer/asan_interface.h>
#elif defined(WITH_TSAN)
#include <sanitizer/tsan_interface.h>
#endif

enum {
    CALLER_SHARE = 256 << 10,
    SEGMENT_SIZE = 1 << 20,
    RED_ZONE = 128 << 10, // for the deepest builtin and the C library
    AMPLE = 4 << 20,

    // Recursion that the language does not count ends here. A higher stack limit raises it.
    MAX_SEGMENTS = 256,
    FRAMES_PER_SEGMENT = 1024,
};

typedef struct jn_handler {
    jmp_buf jump;
} jn_handler;

_Noreturn void jn_rethrow(jn_vm *vm) {
    _longjmp(vm->stack.handler->jump, 1);
}

jn_value jn_protect(jn_vm *vm, jn_task *task, void *context, jn_value value) {
    jn_handler handler;
    jn_handler *const outer = vm->stack.handler;
    jn_buffer *const buffer = vm->open_buffer;
    const jn_node *const site = vm->site;
    const size_t depth = vm->depth;
    const size_t nesting = vm->meter.depth;
    vm->stack.handler = &handler;
    if (_setjmp(handler.jump)) {
        vm->stack.handler = outer;
        jn_buffers_unwind(vm, buffer);
        vm->site = site;
        vm->depth = depth;
        vm->meter.depth = nesting;
        return JN_ABSENT;
    }
    jn_value result = task(vm, context, value);
    vm->stack.handler = outer;
    return result;
}

JN_OUT_OF_LINE bool jn_start(jn_vm *vm, jn_task *task, void *context) {
    jn_segment first = {.top = __builtin_frame_address(0)};
    vm->stack.segment = vm->stack.home = &first;
    vm->stack.limit = (uintptr_t)first.top - CALLER_SHARE;
    bool finished = !jn_is_absent(jn_protect(vm, task, context, JN_NULL));
    vm->stack.segment = vm->stack.home = NULL;
    return finished;
}

// Calls function(argument, the old stack pointer) with the stack pointer at `top`.
__attribute__((visibility("hidden"))) void
jn_switch_stack(void *argument, void (*function)(void *, const char *), const char *top);
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl jn_switch_stack\n"
        ".hidden jn_switch_stack\n"
        ".type jn_switch_stack, %function\n"
        "jn_switch_stack:\n"
        ".cfi_startproc\n"
#ifdef __x86_64__
        "push %rbp\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset %rbp, -16\n"
        "mov %rsp, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "mov %rdx, %rsp\n"
        "mov %rsi, %rax\n"
        "mov %rbp, %rsi\n"
        "call *%rax\n"
        "leave\n"
#else
        "stp x29, x30, [sp, -16]!\n"
        "mov x29, sp\n"
        ".cfi_def_cfa x29, 16\n"
        ".cfi_offset x29, -16\n"
        ".cfi_offset x30, -8\n"
        "mov sp, x2\n"
        "mov x3, x1\n"
        "mov x1, x29\n"
        "blr x3\n"
        "mov sp, x29\n"
        "ldp x29, x30, [sp], 16\n"
#endif
        "ret\n"
        ".cfi_endproc\n"
        ".size jn_switch_stack, .-jn_switch_stack\n"
        ".popsection\n");

typedef struct errand {
    jn_vm *vm;
    jn_task *task;
    void *context;
    jn_value value;
    bool finished;
} errand;

static jn_value run_errand(jn_vm *vm, void *context, jn_value value) {
    errand *self = context;
    self->value = self->task(vm, self->context, value);
    self->finished = true;
    return JN_NULL;
}

// No jump crosses from one stack to another: a failure is caught here, and thrown again on the other side.
__attribute__((no_sanitize("address"))) static void begin_segment(void *context, const char *left_at) {
    errand *self = context;
    jn_segment *previous = self->vm->stack.segment->previous;
    previous->left_at = left_at;
#ifdef WITH_ASAN
    __sanitizer_finish_switch_fiber(previous->fake_stack, &previous->bottom, &previous->size);
#endif
    jn_protect(self->vm, run_errand, self, self->value);
#ifdef WITH_ASAN
    __sanitizer_start_switch_fiber(&previous->fake_stack, previous->bottom, previous->size);
#endif
}

static JN_OUT_OF_LINE void run_on(jn_stack *stack, jn_segment *segment, uintptr_t limit, errand *work) {
    jn_segment *previous = segment->previous = stack->segment;
    uintptr_t old_limit = stack->limit;
    __builtin_unwind_init(); // puts the callers' registers where the collector will look
    stack->segment = segment;
    stack->limit = limit;
#ifdef WITH_ASAN
    __sanitizer_start_switch_fiber(&previous->fake_stack, segment->bottom, segment->size);
#endif
#ifdef WITH_TSAN
    // ThreadSanitizer keeps its record of calls and jumps for each stack.
    void *fibers[] = {__tsan_get_current_fiber(), __tsan_create_fiber(0)};
    __tsan_switch_to_fiber(fibers[1], 0);
#endif
    jn_switch_stack(work, begin_segment, segment->top);
#ifdef WITH_TSAN
    __tsan_switch_to_fiber(fibers[0], 0);
    __tsan_destroy_fiber(fibers[1]);
#endif
#ifdef WITH_ASAN
    __sanitizer_finish_switch_fiber(previous->fake_stack, NULL, NULL);
#endif
    stack->limit = old_limit;
    stack->segment = previous;
}

static JN_OUT_OF_LINE jn_value on_segment(jn_vm *vm, size_t size, jn_task *task, void *context,
                                          jn_value value) {
    jn_stack *stack = &vm->stack;
    if (stack->segment_count >= MAX_SEGMENTS + vm->options.max_stack / FRAMES_PER_SEGMENT)
        jn_stop(vm, LOCKSTEP_STOP_DEPTH);
    char *memory = size == SEGMENT_SIZE ? stack->spare : NULL;
    if (memory) stack->spare = NULL;
    if (!memory) memory = jn_granted(vm, ls_allocate(&vm->meter, size));

    errand work = {vm, task, context, value, false};
    jn_segment segment = {.top = memory + size, .bottom = memory, .size = size};
    stack->segment_count++;
    run_on(stack, &segment, (uintptr_t)memory + RED_ZONE, &work);
    stack->segment_count--;
    if (size == SEGMENT_SIZE && !stack->spare) {
        stack->spare = memory;
    } else {
        ls_free(&vm->meter, memory, size);
    }
    if (!work.finished) jn_rethrow(vm);
    return work.value;
}

// The task goes on from where the caller's stack was left. That counts as low, so any recursion in what the
// embedder calls back moves to a segment again.
jn_value jn_on_callers_stack(jn_vm *vm, jn_task *task, void *context) {
    jn_stack *stack = &vm->stack;
    jn_segment *home = stack->home;
    if (stack->segment == home) return task(vm, context, JN_NULL);
    errand work = {vm, task, context, JN_NULL, false};
    jn_segment segment = {.top = home->left_at, .bottom = home->bottom, .size = home->size};
    stack->home = &segment;
    run_on(stack, &segment, (uintptr_t)segment.top, &work);
    stack->home = home;
    return work.value;
}

jn_value jn_on_new_stack(jn_vm *vm, jn_task *task, void *context, jn_value value) {
    return on_segment(vm, SEGMENT_SIZE, task, context, value);
}

void jn_stack_free(jn_vm *vm) {
    ls_free(&vm->meter, vm->stack.spare, SEGMENT_SIZE);
    vm->stack.spare = NULL;
}

static jn_value run_node(jn_vm *vm, void *node, jn_value frame) {
    return jn_run(vm, node, jn_untag(frame.bits, 0));
}

jn_value jn_run_on_new_stack(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return jn_on_new_stack(vm, run_node, (void *)node, (jn_value){(uintptr_t)frame});
}

jn_value jn_descend(jn_vm *vm, jn_task *task, void *context, jn_value value) {
    jn_step(vm, 1);
    if (!ls_meter_enter(&vm->meter)) jn_stop(vm, LOCKSTEP_STOP_NONE);
    value =
        jn_stack_is_low(&vm->stack) ? jn_on_new_stack(vm, task, context, value) : task(vm, context, value);
    ls_meter_leave(&vm->meter);
    return value;
}

jn_value jn_with_ample_stack(jn_vm *vm, jn_task *task, void *context, jn_value value) {
    return on_segment(vm, AMPLE, task, context, value);
}

size_t jn_stack_room(const jn_vm *vm) {
    uintptr_t floor = vm->stack.limit - RED_ZONE / 2;
    return jn_stack_pointer() > floor ? jn_stack_pointer() - floor : 0;
}

typedef void visitor(jn_vm *vm, const void *begin, const void *end);

__attribute__((no_sanitize("address"))) static void visit_range(jn_vm *vm, visitor *visit, const char *begin,
                                                                const char *end) {
    visit(vm, begin, end);
#ifdef WITH_ASAN
    // AddressSanitizer keeps some local variables elsewhere, with a pointer to them on the real stack.
    void *fake_stack = __asan_get_current_fake_stack();
    for (void *const *word = (void *const *)begin; fake_stack && word < (void *const *)end; word++) {
        void *first = NULL;
        void *last = NULL;
        if (__asan_addr_is_in_fake_stack(fake_stack, *word, &first, &last)) visit(vm, first, last);
    }
#endif
}

JN_OUT_OF_LINE void jn_stack_visit(jn_vm *vm, visitor *visit) {
    __builtin_unwind_init();
    vm->stack.segment->left_at = (const char *)jn_stack_pointer();
    for (const jn_segment *segment = vm->stack.segment; segment; segment = segment->previous)
        visit_range(vm, visit, segment->left_at, segment->top);
}
