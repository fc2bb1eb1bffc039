// The buffers in which strings and messages are built. The vm keeps them, so an error leaks none.
#include "jsonnet/runtime/vm.h"

enum { KEPT_BUFFER = 256 << 10 };

ls_buffer *jn_buffer_open(jn_vm *vm) {
    jn_buffer **next = vm->open_buffer ? &vm->open_buffer->later : &vm->buffers;
    if (!*next) {
        *next = jn_granted(vm, ls_allocate(&vm->meter, sizeof **next));
        **next = (jn_buffer){ls_buffer_make(&vm->meter), vm->open_buffer, NULL};
    }
    vm->open_buffer = *next;
    ls_buffer_clear(&vm->open_buffer->buffer);
    return &vm->open_buffer->buffer;
}

void jn_buffers_unwind(jn_vm *vm, jn_buffer *last) {
    for (; vm->open_buffer != last; vm->open_buffer = vm->open_buffer->earlier) {
        ls_buffer *buffer = &vm->open_buffer->buffer;
        if (buffer->capacity <= KEPT_BUFFER) continue;
        ls_buffer_free(buffer);
        *buffer = ls_buffer_make(&vm->meter);
    }
}

void jn_buffer_close(jn_vm *vm, ls_buffer *buffer) {
    jn_buffer_check(vm, buffer);
    jn_buffers_unwind(vm, ((jn_buffer *)buffer)->earlier);
}

jn_value jn_buffer_finish(jn_vm *vm, ls_buffer *buffer) {
    jn_buffer_check(vm, buffer);
    jn_value string = jn_string_from(vm, ls_text(buffer->data, buffer->length));
    jn_buffers_unwind(vm, ((jn_buffer *)buffer)->earlier);
    return string;
}

void jn_buffers_free(jn_vm *vm) {
    while (vm->buffers) {
        jn_buffer *first = vm->buffers;
        vm->buffers = first->later;
        ls_buffer_free(&first->buffer);
        ls_free(&vm->meter, first, sizeof *first);
    }
}
