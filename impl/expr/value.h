// Coercions and comparisons.
#ifndef LOCKSTEP_EXPR_VALUE_H
#define LOCKSTEP_EXPR_VALUE_H

#include "engine.h"

// Room for the string form of any number.
typedef struct expr_digits {
    char bytes[64];
} expr_digits;

typedef enum expr_order { EXPR_UNORDERED = 0, EXPR_BELOW = 1, EXPR_SAME = 2, EXPR_ABOVE = 4 } expr_order;

static inline bool expr_is_primitive(lockstep_value value) {
    return value.kind < LOCKSTEP_KIND_ARRAY;
}

static inline bool expr_truthy(lockstep_value value) {
    switch (value.kind) {
    case LOCKSTEP_KIND_NULL: return false;
    case LOCKSTEP_KIND_BOOLEAN: return value.as.boolean;
    case LOCKSTEP_KIND_NUMBER: return value.as.number < 0 || value.as.number > 0;
    case LOCKSTEP_KIND_STRING: return value.length > 0;
    default: return true;
    }
}

// The string form. It points into `value`, `digits` or a constant.
lockstep_text expr_text_of(lockstep_value value, lockstep_expr_dialect dialect, expr_digits *digits);

double expr_number_of(lockstep_value value);

expr_order expr_compare(lockstep_value left, lockstep_value right);

#endif
