#include "base/arena.h"

#include <string.h>

// Chunks double between these sizes, so a small job stays small and a large one wastes little.
enum { FIRST_CHUNK_SIZE = 4096, LARGEST_CHUNK_SIZE = 1 << 20 };

// The head of the list is the chunk being filled, if `chunk_size` is not 0.
struct ls_arena_chunk {
    ls_arena_chunk *older;
    size_t size; // with this header
};

static void free_chunks(ls_meter *meter, ls_arena_chunk *chunk) {
    while (chunk) {
        ls_arena_chunk *older = chunk->older;
        ls_free(meter, chunk, chunk->size);
        chunk = older;
    }
}

void ls_arena_free(ls_arena *self) {
    ls_arena_chunk *chunks = self->chunks;
    ls_meter *meter = self->meter;
    *self = ls_arena_make(meter);
    free_chunks(meter, chunks);
}

void ls_arena_reset(ls_arena *self) {
    if (!self->chunk_size) {
        ls_arena_free(self);
        return;
    }
    free_chunks(self->meter, self->chunks->older);
    self->chunks->older = NULL;
    self->next = (char *)(self->chunks + 1);
    self->room = self->chunk_size - sizeof(ls_arena_chunk);
}

static void *link_chunk(ls_meter *meter, ls_arena_chunk **link, size_t size) {
    ls_arena_chunk *chunk = ls_allocate(meter, size);
    if (!chunk) return NULL;
    *chunk = (ls_arena_chunk){*link, size};
    *link = chunk;
    return chunk + 1;
}

void ls_arena_recycle(ls_arena *self) {
    if (self->chunks && (self->chunks->older || !self->chunk_size)) {
        size_t total = 0;
        for (const ls_arena_chunk *chunk = self->chunks; chunk; chunk = chunk->older) total += chunk->size;
        total &= ~(size_t)(LS_ARENA_ALIGNMENT - 1);
        ls_arena_free(self);
        if (link_chunk(self->meter, &self->chunks, total)) self->chunk_size = total;
    }
    ls_arena_reset(self);
}

void *ls_arena_allocate_slowly(ls_arena *self, size_t size) {
    size_t chunk_size = self->chunk_size ? self->chunk_size * 2 : FIRST_CHUNK_SIZE;
    if (chunk_size > LARGEST_CHUNK_SIZE) chunk_size = LARGEST_CHUNK_SIZE;

    // A large object gets a chunk of its own, behind the current one, whose room stays in use.
    if (size > chunk_size / 4) {
        size_t total = size < SIZE_MAX - sizeof(ls_arena_chunk) ? size + sizeof(ls_arena_chunk) : SIZE_MAX;
        return link_chunk(self->meter, self->chunk_size ? &self->chunks->older : &self->chunks, total);
    }
    char *start = link_chunk(self->meter, &self->chunks, chunk_size);
    if (!start) return NULL;
    size = (size + LS_ARENA_ALIGNMENT - 1) & ~(size_t)(LS_ARENA_ALIGNMENT - 1);
    self->chunk_size = chunk_size;
    self->next = start + size;
    self->room = chunk_size - sizeof(ls_arena_chunk) - size;
    return start;
}

void *ls_arena_zeroed(ls_arena *self, size_t count, size_t item_size) {
    void *items = ls_arena_array(self, count, item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}

void *ls_arena_copy(ls_arena *self, const void *source, size_t size) {
    void *copy = ls_arena_allocate(self, size);
    return copy && size ? memcpy(copy, source, size) : copy;
}

lockstep_text ls_arena_text(ls_arena *self, lockstep_text text) {
    char *copy = ls_arena_allocate(self, text.length + 1);
    if (!copy) return (lockstep_text){0};
    if (text.length) memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (lockstep_text){copy, text.length};
}
