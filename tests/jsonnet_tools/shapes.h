// Pathological programs and tight budgets, which the formatter and the linter must both withstand.
#ifndef LOCKSTEP_TESTS_JSONNET_SHAPES_H
#define LOCKSTEP_TESTS_JSONNET_SHAPES_H

#include "support/support.h"

// The second and last parts are repeated. The second may hold one %zu, for its number.
typedef struct shape {
    const char *head, *opening, *middle, *closing;
} shape;

// Returns why the tool stopped, or SHAPE_REFUSED for a static error.
typedef lockstep_stop shape_tool(lockstep_text source);
#define SHAPE_REFUSED ((lockstep_stop)(LOCKSTEP_STOP_CANCELLED + 1))

// The budget for such a tool. Frames are several times as large without optimisation, or with sanitizers.
extern const lockstep_budget shape_budget;

const char *shape_text(shape parts, size_t count);

// These run the tool on a 512 KB stack.
void assert_shape(shape parts, size_t count, shape_tool *tool, lockstep_stop expected);
void assert_nesting_is_bounded(shape_tool *tool);
void assert_chains_are_unbounded(shape_tool *tool);

// Each is too little for 5,000 items that are three levels deep.
extern const struct tight_budget {
    lockstep_budget budget;
    lockstep_stop stop;
} tight_budgets[4];

#endif
