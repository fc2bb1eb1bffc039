// Runs the expression engine on the workflow engine's budget, and makes its errors ours.
//
// `where` says how an error is to be reported. What these give lasts until the next of them is called.
#ifndef LOCKSTEP_WORKFLOW_EXPRESSION_H
#define LOCKSTEP_WORKFLOW_EXPRESSION_H

#include "engine.h"
#include "expr/tree.h"

// A context that has the `names` of rules.h, for parsing only. NULL if memory runs out.
const lockstep_expr_context *wf_vocabulary(wf_engine *engine, unsigned names);

// A NULL `context` accepts any name. The tree is built in `arena`, if that is given, and points into `text`.
bool wf_parse_expression(wf_engine *engine, lockstep_text text, const lockstep_expr_context *context,
                         ls_arena *arena, wf_problem where, const expr_node **root);

// Which of the runner's evaluators is at work.
typedef enum wf_evaluator {
    WF_SERVER,        // conditions, strategies and names of jobs
    WF_MATRIX_FILTER, // the same engine, with the smaller limit of memory that is its default
    WF_RUNNER         // what happens inside a job
} wf_evaluator;

// `root` was parsed just now, or else into an arena.
bool wf_evaluate_expression(wf_engine *engine, const expr_node *root, const lockstep_expr_context *context,
                            wf_evaluator evaluator, wf_problem where, lockstep_value *value);

// Sets `engine->scope` to the names of `scope`, which may be NULL. All of it is borrowed.
bool wf_enter_scope(wf_engine *engine, const lockstep_workflow_scope *scope);
bool wf_enter_run(wf_engine *engine, const lockstep_workflow_run *run);

#endif
