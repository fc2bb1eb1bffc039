#include "model/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void *required(void *block) {
    if (block) return block;
    (void)fputs("lockstep: out of memory\n", stderr);
    exit(2);
}

static void *resize_or_exit(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context, (void)old_size;
    if (new_size) return required(realloc(block, new_size));
    free(block);
    return NULL;
}

ls_meter harness_meter = {
    .uncounted = true, .budget = {.max_bytes = SIZE_MAX}, .allocator = {.resize = resize_or_exit}};

void *harness_allocate(size_t count, size_t item_size) {
    return required(calloc(count ? count : 1, item_size));
}

lockstep_text arena_take(ls_arena *arena, ls_buffer *buffer) {
    lockstep_text text = ls_arena_text(arena, ls_buffer_text(buffer));
    ls_buffer_free(buffer);
    return text;
}

const char *arena_format(ls_arena *arena, const char *format, ...) {
    ls_buffer text = harness_buffer();
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    return arena_take(arena, &text).data;
}

void *list_make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    char *grown = required(ls_reserve(NULL, items, capacity, count + 1, item_size));
    memset(grown + count * item_size, 0, item_size);
    return grown;
}
