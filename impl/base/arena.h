// An arena gives many objects one lifetime. All zeros is an empty arena on the C library's allocator.
#ifndef LOCKSTEP_BASE_ARENA_H
#define LOCKSTEP_BASE_ARENA_H

#include "base/meter.h"

// Enough for pointers, doubles and 64-bit integers.
enum { LS_ARENA_ALIGNMENT = 8 };

typedef struct ls_arena_chunk ls_arena_chunk;

typedef struct ls_arena {
    char *next;
    size_t room; // a multiple of the alignment
    ls_arena_chunk *chunks;
    size_t chunk_size; // of the chunk that `next` points into
    ls_meter *meter;
} ls_arena;

// `meter` may be NULL, and otherwise outlives the arena. Nothing is allocated yet.
static inline ls_arena ls_arena_make(ls_meter *meter) {
    return (ls_arena){.meter = meter};
}

// Starts in the caller's aligned `storage`, so that small jobs never reach the allocator.
static inline ls_arena ls_arena_over(ls_meter *meter, void *storage, size_t size) {
    return (ls_arena){.next = storage, .room = size & ~(size_t)(LS_ARENA_ALIGNMENT - 1), .meter = meter};
}

void ls_arena_free(ls_arena *self);

// Forgets every object, but keeps the current chunk for the next job.
void ls_arena_reset(ls_arena *self);

// The same, but keeps room for as much as it held, in one chunk. If that cannot be had, it keeps nothing.
void ls_arena_recycle(ls_arena *self);

void *ls_arena_allocate_slowly(ls_arena *self, size_t size);

// Uninitialised memory, or NULL with the reason in the meter. A size of 0 gives a valid pointer.
static inline void *ls_arena_allocate(ls_arena *self, size_t size) {
    if (__builtin_expect(size >= self->room, 0)) return ls_arena_allocate_slowly(self, size);
    size = (size + LS_ARENA_ALIGNMENT - 1) & ~(size_t)(LS_ARENA_ALIGNMENT - 1);
    void *object = self->next;
    self->next += size;
    self->room -= size;
    return object;
}

static inline void *ls_arena_array(ls_arena *self, size_t count, size_t item_size) {
    size_t size = 0;
    return ls_arena_allocate(self, __builtin_mul_overflow(count, item_size, &size) ? SIZE_MAX : size);
}

void *ls_arena_zeroed(ls_arena *self, size_t count, size_t item_size);
void *ls_arena_copy(ls_arena *self, const void *source, size_t size);

// A NUL-terminated copy. Its `data` is NULL on failure.
lockstep_text ls_arena_text(ls_arena *self, lockstep_text text);

#define LS_ARENA_NEW(arena, type) ((type *)ls_arena_zeroed((arena), 1, sizeof(type)))

#endif
