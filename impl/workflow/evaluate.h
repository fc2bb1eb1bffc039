// Evaluates parts of a loaded workflow, with the names in `engine->scope` (see wf_enter_scope).
// Results are built in `arena`, and may point into the workflow.
#ifndef LOCKSTEP_WORKFLOW_EVALUATE_H
#define LOCKSTEP_WORKFLOW_EVALUATE_H

#include "matrix.h"

bool wf_evaluate(wf_engine *engine, const wf_node *node, ls_arena *arena, lockstep_value *value);

// A step's `run`, which the runner evaluates as an input of the step.
bool wf_evaluate_script(wf_engine *engine, const wf_node *run, ls_arena *arena, lockstep_value *value);

// A `with` or an `env`, which is empty if `node` is NULL.
bool wf_evaluate_strings(wf_engine *engine, const wf_node *node, ls_arena *arena, lockstep_value *strings);

// Evaluates an `env`, and lays it over the object `*env`. That stays as it was if the layer fails.
bool wf_add_layer(wf_engine *engine, const wf_node *node, ls_arena *arena, lockstep_value *env,
                  lockstep_value *layer);

bool wf_evaluate_condition(wf_engine *engine, const wf_node *owner, bool *holds);
bool wf_evaluate_runs(wf_engine *engine, const lockstep_workflow_job *job, ls_arena *arena, wf_runs *runs);
bool wf_evaluate_run_name(wf_engine *engine, const lockstep_workflow_job *job,
                          const lockstep_workflow_run *run, ls_arena *arena, lockstep_text *name);

// The value of a tree that holds no expression. It borrows the tree's texts.
bool wf_value_of(const wf_node *node, ls_arena *arena, ls_arena *scratch, lockstep_value *value);

#endif
