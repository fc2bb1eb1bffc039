#include "base/hash.h"
#include "jsonnet/lint/types.h"

// An entry is free while its cell is JLINT_NO_CELL.
static struct jlint_entry *find(const jlint_table *self, uint32_t cell, uint32_t selector) {
    for (size_t at = ls_hash_mix((uintptr_t)self, (uint64_t)cell << 32 | selector);; at++) {
        struct jlint_entry *entry = &self->entries[at & (self->capacity - 1)];
        if (!entry->cell || (entry->cell == cell && entry->selector == selector)) return entry;
    }
}

static void enlarge(jlint *linter, jlint_table *self) {
    jlint_table old = *self;
    self->capacity = old.capacity ? 2 * old.capacity : 256;
    self->entries = jlint_new_block(linter, self->capacity, sizeof *self->entries);
    for (const struct jlint_entry *entry = old.entries; old.capacity--; entry++)
        if (entry->cell) *find(self, entry->cell, entry->selector) = *entry;
    jlint_release(linter, old.entries);
}

uint32_t *jlint_table_slot(jlint *linter, jlint_table *table, uint32_t cell, uint32_t selector) {
    if (3 * table->count >= 2 * table->capacity) enlarge(linter, table);
    struct jlint_entry *entry = find(table, cell, selector);
    if (!entry->cell) {
        *entry = (struct jlint_entry){cell, selector, 0};
        table->count++;
    }
    return &entry->value;
}

uint32_t jlint_table_get(const jlint_table *table, uint32_t cell, uint32_t selector) {
    return table->count ? find(table, cell, selector)->value : 0;
}
