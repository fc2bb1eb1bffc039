#include "base/table.h"

#include "base/hash.h"
#include "base/text.h"

uint64_t ls_table_hash(lockstep_text key) {
    static const char anchor = 0;
    return ls_hash_text((uintptr_t)&anchor, key);
}

// The row that holds `key`, or the free one where it belongs.
static ls_table_row *probe(const ls_table *self, lockstep_text key) {
    for (size_t at = ls_table_hash(key);; at++) {
        ls_table_row *row = &self->rows[at & (self->capacity - 1)];
        if (!row->item || ls_text_equal(row->key, key)) return row;
    }
}

void *ls_table_find(const ls_table *self, lockstep_text key) {
    return self->count ? probe(self, key)->item : NULL;
}

static bool grow(ls_table *self, ls_arena *arena) {
    ls_table grown = {.count = self->count, .capacity = self->capacity ? self->capacity * 2 : 16};
    grown.rows = ls_arena_zeroed(arena, grown.capacity, sizeof(ls_table_row));
    if (!grown.rows) return false;
    for (size_t i = 0; i < self->capacity; i++)
        if (self->rows[i].item) *probe(&grown, self->rows[i].key) = self->rows[i];
    *self = grown;
    return true;
}

void *ls_table_add(ls_table *self, ls_arena *arena, lockstep_text key, size_t size) {
    if (self->count * 2 >= self->capacity && !grow(self, arena)) return NULL;
    void *item = ls_arena_zeroed(arena, 1, size);
    if (!item) return NULL;
    *probe(self, key) = (ls_table_row){key, item};
    self->count++;
    return item;
}
