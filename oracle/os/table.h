// A table of text for a terminal. Cells are added row by row, and are shown as text whatever they hold.
#ifndef LOCKSTEP_OS_TABLE_H
#define LOCKSTEP_OS_TABLE_H

#include "model/memory.h"

typedef struct table {
    size_t column_count;
    size_t first_number_column; // from here on, cells are aligned to the right
    size_t wrap_columns;        // a wider cell goes on below
    LIST(lockstep_text) cells;
    ls_arena arena;
} table;

static inline table table_make(size_t column_count) {
    return (table){column_count, SIZE_MAX, SIZE_MAX, .arena = harness_arena()};
}

// Borrows `text`.
void table_text(table *self, lockstep_text text);
__attribute__((format(printf, 2, 3))) void table_cell(table *self, const char *format, ...);

// Appends the table to `out`, and frees it.
void table_finish(table *self, ls_buffer *out);

#endif
