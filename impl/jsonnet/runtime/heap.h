// The garbage-collected heap: mark and sweep, without moving.
//
// Small cells lie in blocks of one size each, and are handed out by bumping a pointer through a run of
// free ones. Sweeping is lazy: it finds the next run. Large cells come straight from the allocator.
#ifndef LOCKSTEP_JSONNET_RUNTIME_HEAP_H
#define LOCKSTEP_JSONNET_RUNTIME_HEAP_H

#include "jsonnet/runtime/value.h"

enum {
    JN_BLOCK_SIZE = 8192, // and its alignment
    JN_EXACT_CELL = 128,  // up to here, each multiple of 8 is a size class
    JN_LARGEST_CELL = 2040,
    JN_CLASS_COUNT = JN_EXACT_CELL / 8 + 12,
};

typedef struct jn_block {
    struct jn_block *next;
    uint32_t cell_size; // 0 in a free block
    bool live;          // it has a marked cell
} jn_block;

// Zeroed cells. It is a whole number of them.
typedef struct jn_span {
    char *next, *end;
} jn_span;

typedef struct jn_size_class {
    char *sweep, *sweep_end; // what is left of the block in use
    jn_block *unswept;
    size_t run_size;
} jn_size_class;

// A piece of memory from the allocator: a chunk of blocks, or one large cell.
typedef struct jn_region {
    char *start;
    size_t size;
    size_t used; // the bytes that have been blocks, or 0 for a large cell
} jn_region;

typedef struct jn_heap {
    jn_span runs[JN_CLASS_COUNT];
    jn_size_class classes[JN_CLASS_COUNT];
    jn_block *free_blocks;
    char *chunk; // the start of the region that still has untouched blocks
    size_t chunk_index;
    jn_span clean; // blocks that the last evaluation has zeroed behind it
    bool has_collected;
    jn_region *regions;
    size_t region_count, region_capacity;
    size_t allocated, allowance; // bytes since the last collection, and until the next
    size_t live;
    size_t derived;         // of `allocated`, the layers and listings of tall sums, which can be made again
    size_t fixed_allowance; // for tests of the collector
    jn_cell **grey;
    size_t grey_count, grey_capacity;
} jn_heap;

static inline jn_block *jn_block_of(const void *cell) {
    return (jn_block *)((uintptr_t)cell & ~(uintptr_t)(JN_BLOCK_SIZE - 1));
}

void *jn_allocate_slowly(jn_vm *vm, size_t size);

// Forgets every cell. The first chunk is kept for the next evaluation.
void jn_heap_reset(jn_vm *vm);
void jn_heap_free(jn_vm *vm);

// The cell in use that `address` points into, or NULL. Only during marking.
jn_cell *jn_heap_find(const jn_heap *heap, uintptr_t address);

// Marks all that can be reached, and returns the bytes of C stack that it scanned.
size_t jn_mark(jn_vm *vm);

#endif
