// Allocating and sweeping. mark.c has the other half of the collector.
#include "jsonnet/runtime/vm.h"

#include <stdlib.h>

enum {
    FIRST_CHUNK = 120 << 10, // below where malloc starts to map memory
    LARGEST_CHUNK = 8 << 20,
    LEAST_ALLOWANCE = 1 << 20, // a program that keeps little stays in the processor's cache
    GENEROUS_UP_TO = 32 << 20,
};

// The sizes above JN_EXACT_CELL. Each wastes little of a block.
static const uint16_t wide_sizes[] = {160, 192, 240, 288, 368, 480, 624, 816, 1016, 1360, JN_LARGEST_CELL};

static size_t class_for(size_t *size) {
    if (*size <= JN_EXACT_CELL) return *size / 8;
    size_t wide = 0;
    while (wide_sizes[wide] < *size) wide++;
    *size = wide_sizes[wide];
    return JN_EXACT_CELL / 8 + 1 + wide;
}

static size_t size_of_class(size_t index) {
    return index <= JN_EXACT_CELL / 8 ? index * 8 : wide_sizes[index - JN_EXACT_CELL / 8 - 1];
}

static char *cells_begin(jn_block *block) {
    return (char *)(block + 1);
}

static char *cells_end(jn_block *block) {
    return cells_begin(block) + (JN_BLOCK_SIZE - sizeof *block) / block->cell_size * block->cell_size;
}

static char *first_block(const jn_region *chunk) {
    return (char *)jn_block_of(chunk->start + JN_BLOCK_SIZE - 1);
}

// ---- Collecting ----

// Afterwards nothing is marked, and a dead cell cannot be mistaken for a live one.
static void sweep_cells(char *begin, const char *end, size_t size) {
    for (; begin != end; begin += size) {
        jn_cell *cell = (jn_cell *)begin;
        if (!cell->marked) cell->kind = JN_KIND_FREE;
        cell->marked = false;
    }
}

static void finish_sweeping(jn_heap *heap) {
    for (size_t index = 0; index < JN_CLASS_COUNT; index++) {
        jn_size_class *class = &heap->classes[index];
        size_t size = size_of_class(index);
        sweep_cells(class->sweep, class->sweep_end, size);
        for (jn_block *block = class->unswept; block; block = block->next)
            sweep_cells(cells_begin(block), cells_end(block), size);
    }
    memset(heap->classes, 0, sizeof heap->classes);
    memset(heap->runs, 0, sizeof heap->runs);
}

static void sort_blocks(jn_heap *heap, const jn_region *chunk) {
    for (size_t offset = chunk->used; offset;) {
        offset -= JN_BLOCK_SIZE;
        jn_block *block = (jn_block *)(first_block(chunk) + offset);
        jn_block **list = &heap->free_blocks;
        if (block->live) {
            size_t size = block->cell_size;
            list = &heap->classes[class_for(&size)].unswept;
        } else {
            block->cell_size = 0;
        }
        block->live = false;
        block->next = *list;
        *list = block;
    }
}

static void begin_sweeping(jn_vm *vm) {
    jn_heap *heap = &vm->heap;
    heap->free_blocks = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < heap->region_count; i++) {
        jn_region region = heap->regions[i];
        jn_cell *large = (jn_cell *)region.start;
        if (region.used) {
            sort_blocks(heap, &region);
            if (region.start == heap->chunk) heap->chunk_index = kept;
        } else if (large->marked) {
            large->marked = false;
            heap->live += region.size;
        } else {
            ls_free(&vm->meter, region.start, region.size);
            continue;
        }
        heap->regions[kept++] = region;
    }
    heap->region_count = kept;
}

static void set_allowance(jn_vm *vm, size_t scanned) {
    jn_heap *heap = &vm->heap;
    size_t work = heap->live + scanned;
    size_t allowance = LEAST_ALLOWANCE + work + (work < GENEROUS_UP_TO ? work : GENEROUS_UP_TO);
    size_t budget = vm->meter.budget.max_bytes;
    size_t affordable = (budget > work ? budget - work : 0) / 4 + JN_BLOCK_SIZE;
    heap->allowance = allowance < affordable ? allowance : affordable;
    if (heap->fixed_allowance) heap->allowance = heap->fixed_allowance;
    heap->allocated = heap->derived = 0;
}

static int compare_regions(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const jn_region *)a)->start;
    uintptr_t right = (uintptr_t)((const jn_region *)b)->start;
    return (left > right) - (left < right);
}

static void collect(jn_vm *vm) {
    jn_heap *heap = &vm->heap;
    heap->has_collected = true;
    heap->clean = (jn_span){0};
    finish_sweeping(heap);
    if (heap->region_count) qsort(heap->regions, heap->region_count, sizeof *heap->regions, compare_regions);
    memset(vm->cursors, 0, sizeof vm->cursors);
    heap->live = 0;
    size_t scanned = jn_mark(vm);
    begin_sweeping(vm);
    set_allowance(vm, scanned);
}

jn_cell *jn_heap_find(const jn_heap *heap, uintptr_t address) {
    size_t low = 0;
    size_t high = heap->region_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)heap->regions[middle].start <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!low) return NULL;
    const jn_region *region = &heap->regions[low - 1];
    if (!region->used)
        return address - (uintptr_t)region->start < region->size ? (jn_cell *)region->start : NULL;
    if (address - (uintptr_t)first_block(region) >= region->used) return NULL;
    jn_block *block = jn_block_of((void *)address);
    uint32_t offset = (uint32_t)(address - (uintptr_t)cells_begin(block));
    if (!block->cell_size || offset >= JN_BLOCK_SIZE) return NULL;
    offset -= offset % block->cell_size;
    if (offset + block->cell_size > JN_BLOCK_SIZE - sizeof *block) return NULL;
    jn_cell *cell = (jn_cell *)(cells_begin(block) + offset);
    return cell->kind == JN_KIND_FREE ? NULL : cell;
}

// ---- Allocating ----

static jn_region *add_region(jn_vm *vm, size_t size) {
    jn_heap *heap = &vm->heap;
    heap->regions = jn_granted(vm, ls_reserve(&vm->meter, heap->regions, &heap->region_capacity,
                                              heap->region_count + 1, sizeof *heap->regions));
    char *start = jn_granted(vm, ls_allocate(&vm->meter, size));
    heap->regions[heap->region_count] = (jn_region){start, size, 0};
    return &heap->regions[heap->region_count++];
}

static jn_block *take_block(jn_vm *vm) {
    jn_heap *heap = &vm->heap;
    jn_block *block = heap->free_blocks;
    if (block) {
        heap->free_blocks = block->next;
        return block;
    }
    jn_region *chunk = heap->chunk ? &heap->regions[heap->chunk_index] : NULL;
    if (!chunk || (size_t)(first_block(chunk) - chunk->start) + chunk->used + JN_BLOCK_SIZE > chunk->size) {
        size_t size = chunk ? chunk->size : FIRST_CHUNK;
        if (chunk && size * 2 <= LARGEST_CHUNK && size * 2 <= vm->meter.budget.max_bytes / 16) size *= 2;
        chunk = add_region(vm, size);
        heap->chunk = chunk->start;
        heap->chunk_index = heap->region_count - 1;
    }
    block = (jn_block *)(first_block(chunk) + chunk->used);
    chunk->used += JN_BLOCK_SIZE;
    return block;
}

// Sweeps up to the end of the next run of dead cells.
static jn_span sweep_to_run(jn_size_class *class, size_t size) {
    for (;;) {
        char *at = class->sweep;
        for (; at != class->sweep_end && ((jn_cell *)at)->marked; at += size) ((jn_cell *)at)->marked = false;
        jn_span run = {at, at};
        while (run.end != class->sweep_end && !((jn_cell *)run.end)->marked) run.end += size;
        class->sweep = run.end;
        jn_block *block = class->unswept;
        if (run.next != run.end || !block) return run;
        class->unswept = block->next;
        class->sweep = cells_begin(block);
        class->sweep_end = cells_end(block);
    }
}

static void collect_if_due(jn_vm *vm, size_t wanted) {
    if (!vm->heap.allowance) set_allowance(vm, 0);
    if (vm->heap.allocated + wanted > vm->heap.allowance) collect(vm);
}

static bool holds(jn_span span, const char *address) {
    return (uintptr_t)address - (uintptr_t)span.next < (uintptr_t)span.end - (uintptr_t)span.next;
}

// Every loop in the language allocates, so this is where evaluation pays its steps.
static void refill(jn_vm *vm, size_t index, size_t size) {
    jn_size_class *class = &vm->heap.classes[index];
    jn_step(vm, class->run_size / JN_BYTES_PER_STEP + 1);
    collect_if_due(vm, 0);
    jn_span run = sweep_to_run(class, size);
    if (run.next == run.end) {
        jn_block *block = take_block(vm);
        if (!holds(vm->heap.clean, (char *)block)) memset(block, 0, JN_BLOCK_SIZE);
        *block = (jn_block){.cell_size = (uint32_t)size};
        run = (jn_span){cells_begin(block), cells_end(block)};
    } else {
        memset(run.next, 0, (size_t)(run.end - run.next));
    }
    class->run_size = (size_t)(run.end - run.next);
    vm->heap.allocated += class->run_size;
    vm->heap.runs[index] = run;
}

void *jn_allocate_slowly(jn_vm *vm, size_t size) {
    if (size > JN_LARGEST_CELL) {
        jn_step(vm, size / JN_BYTES_PER_STEP);
        collect_if_due(vm, size);
        jn_cell *cell = memset(add_region(vm, size)->start, 0, size);
        cell->large = true;
        vm->heap.allocated += size;
        return cell;
    }
    size_t index = class_for(&size);
    jn_span *run = &vm->heap.runs[index];
    if (run->next == run->end) refill(vm, index, size);
    run->next += size;
    return run->next - size;
}

// A small evaluation fills little of each block, so zeroing that is quicker than zeroing them when next
// taken.
static jn_span wipe(const jn_heap *heap, const jn_region *chunk) {
    if (heap->has_collected) return (jn_span){0};
    jn_span blocks = {first_block(chunk), first_block(chunk) + chunk->used};
    for (char *at = blocks.next; at < blocks.end; at += JN_BLOCK_SIZE) {
        jn_block *block = (jn_block *)at;
        size_t size = block->cell_size;
        if (!size) return heap->clean;
        const jn_span *run = &heap->runs[class_for(&size)];
        char *end = run->end == cells_end(block) ? run->next : cells_end(block);
        memset(cells_begin(block), 0, (size_t)(end - cells_begin(block)));
    }
    if (heap->clean.next && heap->clean.end > blocks.end) blocks.end = heap->clean.end;
    return blocks;
}

void jn_heap_reset(jn_vm *vm) {
    jn_heap *heap = &vm->heap;
    jn_span clean = {0};
    jn_region kept = {0};
    for (size_t i = 0; i < heap->region_count; i++) {
        jn_region region = heap->regions[i];
        if (!kept.start && region.size == FIRST_CHUNK) {
            kept = (jn_region){region.start, region.size, 0};
            if (region.start == heap->chunk) clean = wipe(heap, &region);
        } else {
            ls_free(&vm->meter, region.start, region.size);
        }
    }
    ls_free(&vm->meter, heap->grey, heap->grey_capacity * sizeof(jn_cell *));
    *heap = (jn_heap){.regions = heap->regions,
                      .region_capacity = heap->region_capacity,
                      .clean = clean,
                      .fixed_allowance = heap->fixed_allowance};
    if (!kept.start) return;

    // A chunk has at least one block, which tells it from a large cell.
    kept.used = JN_BLOCK_SIZE;
    heap->free_blocks = (jn_block *)first_block(&kept);
    *heap->free_blocks = (jn_block){0};
    heap->regions[heap->region_count++] = kept;
    heap->chunk = kept.start;
}

void jn_heap_free(jn_vm *vm) {
    vm->heap.has_collected = true; // there is no use in wiping
    jn_heap_reset(vm);
    ls_free(&vm->meter, vm->heap.chunk, FIRST_CHUNK);
    ls_free(&vm->meter, vm->heap.regions, vm->heap.region_capacity * sizeof(jn_region));
}

// ---- Temporary memory ----

void *jn_scratch(jn_vm *vm, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > UINT32_MAX)
        jn_stop(vm, LOCKSTEP_STOP_BYTES);
    size_t words = size / 8 + 1;
    jn_words *scratch = jn_allocate(vm, JN_KIND_SCRATCH, sizeof *scratch + words * 8, words);
    return scratch->items;
}
