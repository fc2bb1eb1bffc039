// A stable merge sort. Unlike qsort it never allocates, and it is compiled into each caller, whose item size
// and comparison then cost nothing to pass.
#ifndef LOCKSTEP_BASE_SORT_H
#define LOCKSTEP_BASE_SORT_H

#include <lockstep/base.h>

#include <string.h>

// Runs of this many items are sorted by insertion, and then merged.
enum { LS_SORT_RUN = 8 };

typedef bool ls_precedes(const void *a, const void *b, void *context);

// `spare` has room for `count` items of `size` bytes.
static inline __attribute__((always_inline)) void ls_sort(void *items, size_t count, size_t size, void *spare,
                                                          ls_precedes *precedes, void *context) {
    char *all = items;
    for (size_t i = 1; i < count; i++) {
        char *place = all + i * size;
        const char *first = place - i % LS_SORT_RUN * size;
        if (place == first || !precedes(place, place - size, context)) continue;
        memcpy(spare, place, size);
        do {
            memcpy(place, place - size, size);
            place -= size;
        } while (place > first && precedes(spare, place - size, context));
        memcpy(place, spare, size);
    }
    for (size_t width = LS_SORT_RUN; width < count; width *= 2) {
        for (size_t middle = width; middle < count; middle += 2 * width) {
            char *right = all + middle * size;
            if (!precedes(right, right - size, context)) continue;
            const char *end = all + (count - middle < width ? count : middle + width) * size;
            char *out = right - width * size;
            const char *left = memcpy(spare, out, width * size);
            for (; out < right && right < end; out += size) {
                if (precedes(right, left, context)) {
                    memcpy(out, right, size);
                    right += size;
                } else {
                    memcpy(out, left, size);
                    left += size;
                }
            }
            memcpy(out, left, (size_t)(right - out));
        }
    }
}

#endif
