// The linter's memory and names.
#include "jsonnet/lint/linter.h"

void jlint_stop(jlint *self, lockstep_stop reason) {
    ls_meter_stop(&self->meter, reason);
    longjmp(self->stopped, 1);
}

void *jlint_allocate(jlint *self, size_t count, size_t size) {
    void *block = ls_arena_zeroed(&self->arena, count, size);
    if (!block) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    return block;
}

// The header of a block.
typedef struct jlint_block {
    struct jlint_block *next, **link;
    size_t size;
} jlint_block;

static void *resize_block(jlint *self, void *items, size_t size) {
    jlint_block *old = items ? (jlint_block *)items - 1 : NULL;
    size += sizeof *old;
    jlint_block *block = ls_resize(&self->meter, old, old ? old->size : 0, size);
    if (!block) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    if (!items) *block = (jlint_block){.next = self->blocks, .link = &self->blocks};
    block->size = size;
    *block->link = block;
    if (block->next) block->next->link = &block->next;
    return block + 1;
}

void *jlint_new_block(jlint *self, size_t count, size_t size) {
    return memset(resize_block(self, NULL, count * size), 0, count * size);
}

void jlint_release(jlint *self, void *items) {
    if (!items) return;
    jlint_block *block = (jlint_block *)items - 1;
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    ls_free(&self->meter, block, block->size);
}

void *jlint_grow(jlint *self, void *items, size_t *capacity, size_t size) {
    // Lists are indexed with 32 bits.
    if (*capacity > INT32_MAX / 2) jlint_stop(self, LOCKSTEP_STOP_BYTES);
    *capacity += *capacity < 4096 ? 3 * *capacity + 64 : *capacity / 2;
    return resize_block(self, items, *capacity * size);
}

void jlint_forget_files(jlint *self) {
    while (self->blocks) jlint_release(self, self->blocks + 1);
    ls_arena_free(&self->arena);
    ls_arena_free(&self->tree);
    self->names = (ls_table){0};
    self->programs = (jlint_files){0};
    self->pending = (jlint_terms){0};
}

lockstep_text jlint_copy(jlint *self, ls_arena *arena, lockstep_text text) {
    text = ls_arena_text(arena, text);
    if (!text.data) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    return text;
}

jlint_name *jlint_intern(jlint *self, lockstep_text text) {
    jlint_name *name = ls_table_find(&self->names, text);
    if (name) return name;
    name = ls_table_add(&self->names, &self->arena, text, sizeof *name);
    if (!name) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    *name = (jlint_name){.text = text, .number = (uint32_t)self->names.count - 1};
    return name;
}
