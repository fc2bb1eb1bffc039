// Sorts as Go's sort.Slice does, which is not stable.
#ifndef LOCKSTEP_JSONNET_FORMAT_QUICKSORT_H
#define LOCKSTEP_JSONNET_FORMAT_QUICKSORT_H

#include "base/text.h"

typedef struct jfmt_keyed {
    lockstep_text key;
    size_t index;
} jfmt_keyed;

void jfmt_quicksort(jfmt_keyed *items, size_t count);

#endif
