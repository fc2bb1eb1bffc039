// The names that an expression may use.
#ifndef LOCKSTEP_EXPR_CONTEXT_H
#define LOCKSTEP_EXPR_CONTEXT_H

#include <stdint.h>

#include "base/arena.h"
#include "lockstep/expr.h"

typedef struct expr_binding {
    const char *name; // NULL in a free slot
    uint32_t length;
    uint32_t hash;
    lockstep_value value;
    lockstep_expr_function *function;
    void *data;
    size_t min_arguments;
    size_t max_arguments;
} expr_binding;

// A hash table with open addressing, at most half full.
typedef struct expr_names {
    expr_binding *slots;
    size_t capacity; // zero or a power of two
    size_t count;
} expr_names;

struct lockstep_expr_context {
    ls_meter meter;
    ls_arena arena;
    expr_names values;
    expr_names functions;
};

// `name` is a string, and `hash` its lockstep_key_hash. NULL if it is not there.
const expr_binding *expr_names_find(const expr_names *names, lockstep_value name, uint32_t hash);

#endif
