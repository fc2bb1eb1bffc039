// The linter's memory and names.
#include "base/hash.h"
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

static jlint_name **find_slot(const jlint *self, lockstep_text text) {
    for (size_t at = ls_hash_text((uintptr_t)self, text);; at++) {
        jlint_name **slot = &self->names[at & (self->name_capacity - 1)];
        if (!*slot || ls_text_equal((*slot)->text, text)) return slot;
    }
}

static void enlarge_names(jlint *self) {
    jlint_name **old = self->names;
    size_t old_capacity = self->name_capacity;
    self->name_capacity = old ? 2 * old_capacity : 1024;
    self->names = jlint_allocate(self, self->name_capacity, sizeof(jlint_name *));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i]) *find_slot(self, old[i]->text) = old[i];
}

jlint_name *jlint_intern(jlint *self, lockstep_text text) {
    if (2 * self->name_count >= self->name_capacity) enlarge_names(self);
    jlint_name **slot = find_slot(self, text);
    if (!*slot) {
        *slot = jlint_allocate(self, 1, sizeof **slot);
        **slot = (jlint_name){.text = text, .number = (uint32_t)self->name_count++};
    }
    return *slot;
}
