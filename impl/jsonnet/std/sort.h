// A stable sort by the language's `<`.
#ifndef LOCKSTEP_JSONNET_STD_SORT_H
#define LOCKSTEP_JSONNET_STD_SORT_H

#include "jsonnet/runtime/runtime.h"

typedef struct jstd_keyed {
    jn_value key;
    jn_lazy item;
    uint64_t rank; // the sort's own
} jstd_keyed;

// Keys that cannot be compared raise the error that Go's sort meets first.
void jstd_sort_rows(jn_vm *vm, jstd_keyed *rows, size_t count);

#endif
