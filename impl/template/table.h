// A hash table from texts to pointers, which lives in an arena. All zeros is empty.
#ifndef LOCKSTEP_TEMPLATE_TABLE_H
#define LOCKSTEP_TEMPLATE_TABLE_H

#include "base/arena.h"

typedef struct tpl_row {
    lockstep_text key;
    void *item; // NULL in a free row
} tpl_row;

typedef struct tpl_table {
    tpl_row *rows;
    size_t count, capacity;
} tpl_table;

// Seeded with an address, so that input cannot choose keys that collide.
uint64_t ls_tpl_hash(lockstep_text key);

void *ls_tpl_table_find(const tpl_table *self, lockstep_text key);

// Adds a zeroed item of `size` bytes under a new, borrowed `key`. NULL if memory runs out.
void *ls_tpl_table_add(tpl_table *self, ls_arena *arena, lockstep_text key, size_t size);

#endif
