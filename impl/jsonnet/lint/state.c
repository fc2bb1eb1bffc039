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

void *jlint_grow(jlint *self, const void *items, size_t *capacity, size_t size) {
    // Lists are indexed with 32 bits.
    if (*capacity > INT32_MAX / 2) jlint_stop(self, LOCKSTEP_STOP_BYTES);
    size_t larger = 2 * *capacity + 16;
    void *block = ls_arena_array(&self->arena, larger, size);
    if (!block) jlint_stop(self, LOCKSTEP_STOP_OUT_OF_MEMORY);
    if (items) memcpy(block, items, *capacity * size);
    *capacity = larger;
    return block;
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
