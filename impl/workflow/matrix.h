// A strategy's runs: the product of its vectors, less `exclude`, with `include`.
#ifndef LOCKSTEP_WORKFLOW_MATRIX_H
#define LOCKSTEP_WORKFLOW_MATRIX_H

#include "engine.h"

// For a load. The runner expands a strategy that has no expression there and then, so that one with too
// many runs does not load.
bool wf_check_strategy(wf_engine *engine, const wf_node *strategy);

typedef struct wf_runs {
    lockstep_workflow_run *items;
    size_t count, capacity;
} wf_runs;

// Expands an evaluated strategy, or NULL for none. `stem` begins each run's name.
bool wf_expand_strategy(wf_engine *engine, const wf_node *strategy, lockstep_text stem, ls_arena *arena,
                        wf_runs *runs);

#endif
