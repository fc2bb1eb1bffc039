#include "memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, MODEST = 1 << 20, MAPPED_FROM = 4 << 20, HEAP_STRIDE = 16 << 20 };

// It is only advice, so a failure does not matter.
static void advise(const char *begin, const char *end) {
    char *page = (char *)((uintptr_t)begin & ~(uintptr_t)(PAGE - 1));
    madvise(page, (size_t)(end - page), MADV_HUGEPAGE);
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    if (!new_size) {
        free(block);
        return NULL;
    }
    char *resized = realloc(block, new_size);
    if (!resized) return NULL;
    const char **advised = context;
    const char *heap_end = sbrk(0);
    if (new_size >= MAPPED_FROM) advise(resized, resized + malloc_usable_size(resized));
    if (resized + new_size > *advised && resized < heap_end && *advised < heap_end) {
        advise(*advised, heap_end);
        *advised = heap_end;
    }
    return resized;
}

lockstep_allocator eager_allocator(void) {
    static const char *advised;
    advised = (const char *)sbrk(0) + MODEST;
    mallopt(M_TOP_PAD, HEAP_STRIDE);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_THRESHOLD, MAPPED_FROM);
    return (lockstep_allocator){resize, (void *)&advised};
}
