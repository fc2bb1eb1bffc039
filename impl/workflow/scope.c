// The names that expressions may use: when they are checked, and when they are evaluated.
#include "expression.h"
#include "rules.h"

static bool give_boolean(lockstep_expr_call *call, void *data, lockstep_value *result) {
    (void)call;
    *result = lockstep_value_boolean(data != NULL);
    return true;
}

static bool set_status(lockstep_expr_context *context, const char *name, size_t most_arguments, bool holds) {
    return lockstep_expr_context_set_function(context, name, 0, most_arguments, give_boolean,
                                              holds ? context : NULL);
}

static bool set_statuses(lockstep_expr_context *context, lockstep_workflow_job_status status,
                         size_t most_jobs) {
    return set_status(context, "always", 0, true) &&
           set_status(context, "cancelled", 0, status == LOCKSTEP_WORKFLOW_JOB_CANCELLED) &&
           set_status(context, "failure", most_jobs, status == LOCKSTEP_WORKFLOW_JOB_FAILURE) &&
           set_status(context, "success", most_jobs, status == LOCKSTEP_WORKFLOW_JOB_SUCCESS);
}

static bool set_hash_files(lockstep_expr_context *context, lockstep_expr_function *function, void *data) {
    return lockstep_expr_context_set_function(context, "hashFiles", 1, LOCKSTEP_EXPR_MAX_ARGUMENTS, function,
                                              data);
}

static bool fill_vocabulary(lockstep_expr_context *context, unsigned names) {
    for (unsigned left = names & NAMED_VALUES; left; left &= left - 1)
        if (!lockstep_expr_context_set_value(context, wf_named_values[__builtin_ctz(left)].data,
                                             lockstep_value_null()))
            return false;
    if (names & NAME_HASH_FILES && !set_hash_files(context, NULL, NULL)) return false;
    return !(names & NAME_STATUS) ||
           set_statuses(context, LOCKSTEP_WORKFLOW_JOB_SUCCESS, names & NAME_STATUS_OF_JOBS ? SIZE_MAX : 0);
}

const lockstep_expr_context *wf_vocabulary(wf_engine *engine, unsigned names) {
    names &= ALL_NAMES;
    size_t i = 0;
    for (; i < engine->vocabulary_count; i++)
        if (engine->vocabularies[i].names == names) return engine->vocabularies[i].context;
    lockstep_expr_context *context =
        i < WF_MAX_VOCABULARIES ? lockstep_expr_context_new(&engine->meter.allocator) : NULL;
    if (!context || !fill_vocabulary(context, names)) {
        lockstep_expr_context_free(context);
        ls_meter_stop(&engine->meter, LOCKSTEP_STOP_OUT_OF_MEMORY);
        return NULL;
    }
    engine->vocabulary_count++;
    engine->vocabularies[i].names = names;
    return engine->vocabularies[i].context = context;
}

bool wf_enter_run(wf_engine *engine, const lockstep_workflow_run *run) {
    return lockstep_expr_context_set_value(engine->scope, "matrix", run->matrix) &&
           lockstep_expr_context_set_value(engine->scope, "strategy", run->strategy);
}

bool wf_enter_scope(wf_engine *engine, const lockstep_workflow_scope *scope) {
    static const lockstep_workflow_scope empty = {0};
    if (!scope) scope = &empty;
    lockstep_expr_context *context = engine->scope = lockstep_expr_context_new(&engine->meter.allocator);
    return context && lockstep_expr_context_set_values(context, scope->values) &&
           lockstep_expr_context_set_job_functions(context) &&
           set_statuses(context, scope->job_status, SIZE_MAX) &&
           (!scope->hash_files || set_hash_files(context, scope->hash_files, scope->hash_files_data)) &&
           (!scope->run || wf_enter_run(engine, scope->run)) &&
           (!scope->env || lockstep_expr_context_set_value(context, "env", *scope->env));
}
