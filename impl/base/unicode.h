// Unicode's white space, and look-ups in the case-folding tables that gen/tables makes.
#ifndef LOCKSTEP_BASE_UNICODE_H
#define LOCKSTEP_BASE_UNICODE_H

#include <lockstep/base.h>

// The White_Space property, which both .NET and Go follow.
static inline bool ls_is_unicode_space(uint32_t code_point) {
    if (code_point < 0x80) return code_point == ' ' || (code_point >= '\t' && code_point <= '\r');
    return code_point == 0x85 || code_point == 0xA0 || code_point == 0x1680 ||
           (code_point >= 0x2000 && code_point <= 0x200A) || code_point == 0x2028 || code_point == 0x2029 ||
           code_point == 0x202F || code_point == 0x205F || code_point == 0x3000;
}

// Every `stride`th code point from `first` to `last` folds by adding `offset`.
typedef struct ls_fold_run {
    uint32_t first;
    uint32_t last;
    uint32_t stride;
    int32_t offset;
} ls_fold_run;

// `runs` are in order, and do not overlap.
static inline uint32_t ls_fold_by(const ls_fold_run *runs, size_t count, uint32_t code_point) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (runs[middle].last < code_point) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == count || code_point < runs[low].first ||
        (code_point - runs[low].first) % runs[low].stride != 0)
        return code_point;
    return (uint32_t)((int32_t)code_point + runs[low].offset);
}

#endif
