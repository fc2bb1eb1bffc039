// The public calls that evaluate one part of a workflow.
#include "evaluate.h"
#include "expression.h"

static bool begin_call(wf_engine *engine, const lockstep_workflow *workflow,
                       const lockstep_workflow_scope *scope) {
    wf_begin(engine, workflow);
    return wf_enter_scope(engine, scope);
}

lockstep_workflow_status lockstep_workflow_condition(lockstep_workflow_engine *engine,
                                                     const lockstep_workflow *workflow,
                                                     const lockstep_workflow_node *owner,
                                                     const lockstep_workflow_scope *scope, bool *holds) {
    *holds = false;
    return wf_end(engine, begin_call(engine, workflow, scope) && wf_evaluate_condition(engine, owner, holds),
                  NULL);
}

lockstep_workflow_status lockstep_workflow_expand(lockstep_workflow_engine *engine,
                                                  const lockstep_workflow *workflow,
                                                  const lockstep_workflow_job *job,
                                                  const lockstep_workflow_scope *scope, lockstep_arena *arena,
                                                  const lockstep_workflow_run **runs, size_t *count) {
    wf_runs made = {0};
    bool succeeded = begin_call(engine, workflow, scope) && wf_evaluate_runs(engine, job, arena, &made);
    *runs = succeeded ? made.items : NULL;
    *count = succeeded ? made.count : 0;
    return wf_end(engine, succeeded, arena);
}

lockstep_workflow_status lockstep_workflow_run_name(lockstep_workflow_engine *engine,
                                                    const lockstep_workflow *workflow,
                                                    const lockstep_workflow_job *job,
                                                    const lockstep_workflow_scope *scope,
                                                    lockstep_arena *arena, lockstep_text *name) {
    *name = LS_TEXT("");
    return wf_end(engine,
                  begin_call(engine, workflow, scope) &&
                      wf_evaluate_run_name(engine, job, scope ? scope->run : NULL, arena, name),
                  arena);
}

lockstep_workflow_status lockstep_workflow_evaluate(lockstep_workflow_engine *engine,
                                                    const lockstep_workflow *workflow,
                                                    const lockstep_workflow_node *node,
                                                    const lockstep_workflow_scope *scope,
                                                    lockstep_arena *arena, lockstep_value *value) {
    bool succeeded = begin_call(engine, workflow, scope) && wf_evaluate(engine, node, arena, value);
    if (!succeeded) *value = lockstep_value_null();
    return wf_end(engine, succeeded, arena);
}

lockstep_workflow_status lockstep_workflow_add_env(lockstep_workflow_engine *engine,
                                                   const lockstep_workflow *workflow,
                                                   const lockstep_workflow_node *owner,
                                                   const lockstep_workflow_scope *scope,
                                                   lockstep_arena *arena, lockstep_value *env) {
    *env = scope && scope->env ? *scope->env : lockstep_value_null();
    lockstep_value layer;
    return wf_end(engine,
                  begin_call(engine, workflow, scope) &&
                      (env->kind == LOCKSTEP_KIND_OBJECT || wf_evaluate_strings(engine, NULL, arena, env)) &&
                      wf_add_layer(engine, wf_get(owner, "env"), arena, env, &layer),
                  arena);
}
