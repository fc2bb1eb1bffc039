// The harness's memory. Unlike an engine's it cannot fail: running out ends the program, with status 2.
#ifndef LOCKSTEP_MODEL_MEMORY_H
#define LOCKSTEP_MODEL_MEMORY_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/table.h"

extern ls_meter harness_meter;

static inline ls_arena harness_arena(void) {
    return ls_arena_make(&harness_meter);
}

static inline ls_buffer harness_buffer(void) {
    return ls_buffer_make(&harness_meter);
}

// Zeroed; released with free().
__attribute__((returns_nonnull)) void *harness_allocate(size_t count, size_t item_size);

__attribute__((format(printf, 2, 3))) const char *arena_format(ls_arena *arena, const char *format, ...);

// Moves what `buffer` holds into `arena`, and frees the buffer.
lockstep_text arena_take(ls_arena *arena, ls_buffer *buffer);

// Adds a borrowed `name` to a set. Returns whether it is new.
static inline bool names_add(ls_table *names, const char *name, ls_arena *arena) {
    return !ls_table_find(names, ls_text_of(name)) && ls_table_add(names, arena, ls_text_of(name), 1);
}

// A growable array. All zeros is empty, and free(list.items) releases it.
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

// Just past the last item. An empty list has no address to add to.
#define LIST_END(list) ((list)->count ? (list)->items + (list)->count : (list)->items)

// Appends a zeroed item and gives its address, which holds until the next append.
#define LIST_ADD(list)                                                                                       \
    ((list)->items = list_make_room((list)->items, (list)->count, &(list)->capacity,                         \
                                    sizeof(__typeof__(*(list)->items))),                                     \
     &(list)->items[(list)->count++])

__attribute__((returns_nonnull)) void *list_make_room(void *items, size_t count, size_t *capacity,
                                                      size_t item_size);

#endif
