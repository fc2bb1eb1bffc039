// Marking: conservative on the C stack and in scratch memory, and exact everywhere else.
#include "jsonnet/runtime/object.h"

#if defined(__has_feature)
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define TAKE_AS_INITIALISED(variable) __msan_unpoison(&(variable), sizeof(variable))
#endif
#endif
#ifdef LOCKSTEP_MEMCHECK
#include <valgrind/memcheck.h>
#define TAKE_AS_INITIALISED(variable) VALGRIND_MAKE_MEM_DEFINED(&(variable), sizeof(variable))
#endif
#ifndef TAKE_AS_INITIALISED
#define TAKE_AS_INITIALISED(variable) (void)0
#endif

enum { LOWEST_POINTER = 64 };

static JN_OUT_OF_LINE void grow_grey(jn_vm *vm) {
    jn_heap *heap = &vm->heap;
    heap->grey = jn_granted(vm, ls_reserve(&vm->meter, heap->grey, &heap->grey_capacity,
                                           heap->grey_count + 256, sizeof(jn_cell *)));
}

JN_INLINE void mark(jn_vm *vm, const void *pointer) {
    jn_cell *cell = (jn_cell *)pointer;
    if (!cell || cell->marked) return;
    jn_heap *heap = &vm->heap;
    cell->marked = true;
    if (!cell->large) {
        jn_block *block = jn_block_of(cell);
        block->live = true;
        heap->live += block->cell_size;
    }
    if (cell->kind < JN_KIND_STRING) return;
    if (heap->grey_count == heap->grey_capacity) grow_grey(vm);
    heap->grey[heap->grey_count++] = cell;
}

// A thunk that has been forced is replaced by its value on the way.
JN_INLINE void mark_word(jn_vm *vm, uint64_t *word) {
    if (jn_has_tag(*word, JN_TAG_THUNK)) {
        const jn_outcome *thunk = jn_untag(*word, JN_TAG_THUNK);
        if (thunk->cell.kind == JN_KIND_FORCED) *word = thunk->value.bits;
    }
    if (*word - LOWEST_POINTER < JN_NUMBER_OFFSET - LOWEST_POINTER)
        mark(vm, jn_untag(*word & ~(uint64_t)JN_TAG_MASK, 0));
}

static void mark_words(jn_vm *vm, void *words, size_t count) {
    for (size_t i = 0; i < count; i++) mark_word(vm, (uint64_t *)words + i);
}

__attribute__((no_sanitize("address"))) static void mark_possible(jn_vm *vm, const void *begin,
                                                                  const void *end) {
    const jn_heap *heap = &vm->heap;
    if (!heap->region_count) return;
    const jn_region *last = &heap->regions[heap->region_count - 1];
    uintptr_t lowest = (uintptr_t)heap->regions[0].start;
    uintptr_t extent = (uintptr_t)last->start + last->size - lowest;
    for (const volatile uintptr_t *word = begin; word < (const uintptr_t *)end; word++) {
        uintptr_t address = *word;
        TAKE_AS_INITIALISED(address);
        if (address - lowest > extent) continue;
        jn_cell *cell = jn_heap_find(heap, address);
        if (cell && cell->kind == JN_KIND_SUM) cell->flags |= JN_SUM_PINNED;
        mark(vm, cell);
        // A loop may keep only a pointer to the end of what it walks.
        if (!cell || (uintptr_t)cell == address) mark(vm, jn_heap_find(heap, address - 1));
    }
}

static void trace_shape(jn_vm *vm, jn_shape *shape) {
    mark(vm, shape->listing);
    for (size_t i = 0; i < shape->cell.count; i++) {
        mark(vm, shape->fields[i].name);
        mark_word(vm, &shape->fields[i].bound.bits);
    }
}

static void trace_sum(jn_vm *vm, jn_sum *sum) {
    if (sum->cell.count >= JN_TALL_SUM && !(sum->cell.flags & JN_SUM_PINNED) &&
        vm->heap.derived > vm->heap.allocated / 2) {
        sum->layers = NULL;
        sum->listing = NULL;
    }
    sum->cell.flags &= ~JN_SUM_PINNED;
    mark(vm, sum->left);
    mark(vm, sum->right);
    mark(vm, sum->layers);
    mark(vm, sum->cache);
    mark(vm, sum->listing);
}

static void trace(jn_vm *vm, jn_cell *cell) {
    switch (cell->kind) {
    case JN_KIND_STRING: mark(vm, ((jn_string *)cell)->owner); break;
    case JN_KIND_ARRAY: {
        jn_array *array = (jn_array *)cell;
        mark(vm, array->owner);
        if (!array->owner) mark_words(vm, array->items, cell->count);
        break;
    }
    case JN_KIND_ITEM_STORE: {
        jn_store *store = (jn_store *)cell;
        mark_words(vm, (jn_lazy *)store->data + store->begin, store->end - store->begin);
        break;
    }
    case JN_KIND_LAYER_STORE:
        mark(vm, ((jn_layers *)cell)->index);
        for (size_t i = 0; i < cell->count; i++) mark(vm, ((jn_layers *)cell)->items[i].leaf);
        break;
    case JN_KIND_LEAF:
        mark(vm, ((jn_leaf *)cell)->parent);
        mark(vm, ((jn_leaf *)cell)->shape);
        mark_words(vm, ((jn_leaf *)cell)->values, cell->count);
        break;
    case JN_KIND_SUM: trace_sum(vm, (jn_sum *)cell); break;
    case JN_KIND_SHAPE: trace_shape(vm, (jn_shape *)cell); break;
    case JN_KIND_LISTING:
        for (size_t i = 0; i < cell->count; i++) mark(vm, ((jn_listing *)cell)->entries[i].name);
        break;
    case JN_KIND_WORDS: mark_words(vm, ((jn_words *)cell)->items, cell->count); break;
    case JN_KIND_CLOSURE: mark(vm, ((jn_closure *)cell)->frame); break;
    case JN_KIND_THUNK: mark(vm, ((jn_thunk *)cell)->frame); break;
    case JN_KIND_DEFERRED: mark_words(vm, ((jn_deferred *)cell)->captures, cell->flags); break;
    case JN_KIND_FORCED: mark_word(vm, &((jn_outcome *)cell)->value.bits); break;
    case JN_KIND_FRAME:
        mark(vm, ((jn_frame *)cell)->parent);
        mark_words(vm, ((jn_frame *)cell)->slots, cell->count);
        break;
    default: mark_possible(vm, ((jn_words *)cell)->items, ((jn_words *)cell)->items + cell->count); break;
    }
}

static void mark_sources(jn_vm *vm, jn_source *source) {
    for (; source; source = source->next) {
        mark_word(vm, &source->value.bits);
        mark_word(vm, &source->std.bits);
        mark_word(vm, &source->string.bits);
    }
}

static void mark_settings(jn_vm *vm, jn_setting *setting) {
    for (; setting; setting = setting->next) mark_word(vm, &setting->value.bits);
}

size_t jn_mark(jn_vm *vm) {
    mark_sources(vm, vm->program.imported);
    mark_sources(vm, vm->program.passing);
    mark_settings(vm, vm->externals);
    mark_settings(vm, vm->arguments);
    for (size_t i = 0; i < LS_COUNT(vm->characters); i++) mark(vm, vm->characters[i]);
    for (jn_notes *entry = vm->notes; entry < vm->notes + JN_NOTES_COUNT; entry++) {
        mark_word(vm, &entry->first.bits);
        mark_word(vm, &entry->second.bits);
        mark_word(vm, &entry->notes.bits);
    }
    jn_stack_visit(vm, mark_possible);
    while (vm->heap.grey_count) trace(vm, vm->heap.grey[--vm->heap.grey_count]);

    size_t scanned = 0;
    for (const jn_segment *segment = vm->stack.segment; segment; segment = segment->previous)
        scanned += (size_t)(segment->top - segment->left_at);
    return scanned;
}
