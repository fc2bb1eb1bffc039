// Pattern-defeating quicksort, with the constants and the order of operations of Go's sort.Slice.
// It is not stable, and where two imports have the same path, their order shows in the output.
#ifndef LOCKSTEP_JSONNET_FORMAT_QUICKSORT_H
#define LOCKSTEP_JSONNET_FORMAT_QUICKSORT_H

#include "base/text.h"

typedef struct jfmt_keyed {
    lockstep_text key;
    size_t index;
} jfmt_keyed;

void jfmt_quicksort(jfmt_keyed *items, size_t count);

#endif
