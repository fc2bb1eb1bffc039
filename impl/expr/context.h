// The names that an expression may use.
#ifndef LOCKSTEP_EXPR_CONTEXT_H
#define LOCKSTEP_EXPR_CONTEXT_H

#include <stdint.h>

#include "base/arena.h"
#include "lockstep/expr.h"

// A node of an AA tree ordered by hash and then by name, so that colliding names cost no more than others.
typedef struct expr_binding {
    struct expr_binding *below[2];
    uint32_t level;
    uint32_t hash;
    lockstep_text name;
    lockstep_value value;
    lockstep_expr_function *function;
    void *data;
    size_t min_arguments;
    size_t max_arguments;
} expr_binding;

struct lockstep_expr_context {
    ls_meter meter;
    ls_arena arena;
    expr_binding *values;
    expr_binding *functions;
};

// `name` is a string, and `hash` its lockstep_key_hash. NULL if it is not there.
const expr_binding *expr_names_find(expr_binding *names, lockstep_value name, uint32_t hash);

#endif
