// A hash table from texts to pointers, which lives in an arena. All zeros is empty.
#ifndef LOCKSTEP_BASE_TABLE_H
#define LOCKSTEP_BASE_TABLE_H

#include "base/arena.h"

typedef struct ls_table_row {
    lockstep_text key;
    void *item; // NULL in a free row
} ls_table_row;

typedef struct ls_table {
    ls_table_row *rows;
    size_t count, capacity;
} ls_table;

// Seeded with an address, so that input cannot choose keys that collide.
uint64_t ls_table_hash(lockstep_text key);

void *ls_table_find(const ls_table *self, lockstep_text key);

// Adds a zeroed item of `size` bytes under a new, borrowed `key`. NULL if memory runs out.
void *ls_table_add(ls_table *self, ls_arena *arena, lockstep_text key, size_t size);

#endif
