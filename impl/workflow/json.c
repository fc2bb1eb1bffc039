// A whole workflow's matrices or plan, as JSON.
#include "base/number.h"
#include "evaluate.h"
#include "expr/value.h"
#include "expression.h"
#include "fromjson/escape.h"

#include <math.h>

enum { RUNS_WITH_STEPS = 4 };

typedef struct writer {
    wf_engine *engine;
    ls_buffer *out;
    size_t paid; // bytes of `out`
    size_t runs_with_steps;
    ls_arena job_arena, run_arena, step_arena;
} writer;

static void put(const writer *self, const char *text) {
    ls_buffer_append_string(self->out, text);
}

static void put_string(const writer *self, lockstep_text text) {
    put(self, "\"");
    fromjson_append_escaped(self->out, text.data, text.length, '"');
    put(self, "\"");
}

static void put_number(const writer *self, double number) {
    expr_digits digits;
    if (!isfinite(number)) {
        put_string(self, expr_text_of(lockstep_value_number(number), LOCKSTEP_EXPR_RUNNER, &digits));
    } else if (number == 0 && signbit(number)) {
        put(self, "-0.0"); // many readers take -0 for an integer, which has no sign
    } else {
        ls_number_append_shortest(self->out, number);
    }
}

static void put_value(const writer *self, lockstep_value value) {
    switch (value.kind) {
    case LOCKSTEP_KIND_NULL: put(self, "null"); return;
    case LOCKSTEP_KIND_BOOLEAN: put(self, value.as.boolean ? "true" : "false"); return;
    case LOCKSTEP_KIND_NUMBER: put_number(self, value.as.number); return;
    case LOCKSTEP_KIND_STRING: put_string(self, ls_text(value.as.string, value.length)); return;
    default: break;
    }
    bool is_array = value.kind == LOCKSTEP_KIND_ARRAY;
    put(self, is_array ? "[" : "{");
    for (size_t i = 0; i < value.length; i++) {
        if (i > 0) put(self, ",");
        if (!is_array) {
            put_string(self, ls_text(value.as.members[i].key, value.as.members[i].key_length));
            put(self, ":");
        }
        put_value(self, is_array ? value.as.items[i] : value.as.members[i].value);
    }
    put(self, is_array ? "]" : "}");
}

// Output is paid for in steps, so that the default budget bounds its size too.
static bool pay(writer *self) {
    size_t bytes = self->out->length - self->paid;
    self->paid = self->out->length;
    return ls_meter_step(&self->engine->meter, 1 + bytes / 2);
}

// Writes the error of a part that failed. False if it was the engine that did.
static bool put_error(writer *self) {
    lockstep_workflow_error *error = &self->engine->error;
    if (error->status != LOCKSTEP_WORKFLOW_EVAL_ERROR) return false;
    put(self, "{\"error\":");
    put_string(self, error->message);
    put(self, "}");
    error->status = LOCKSTEP_WORKFLOW_OK;
    self->engine->failed_parts++;
    return pay(self);
}

static bool put_part(writer *self, bool is_evaluated, const lockstep_value *value) {
    if (!is_evaluated) return put_error(self);
    put_value(self, *value);
    return pay(self);
}

static bool put_condition(writer *self, const wf_node *owner) {
    lockstep_value holds = lockstep_value_boolean(false);
    put(self, "\"if\":");
    return put_part(self, wf_evaluate_condition(self->engine, owner, &holds.as.boolean), &holds);
}

// ---- Inside a job ----

static bool set_env(const writer *self, lockstep_value env) {
    return lockstep_expr_context_set_value(self->engine->scope, "env", env);
}

// The step's own `env` is evaluated first, since all else sees it.
static bool put_step(writer *self, const wf_node *step, lockstep_value env) {
    wf_engine *engine = self->engine;
    ls_arena *arena = &self->step_arena;
    ls_arena_reset(arena);
    lockstep_value value;
    put(self, "{\"env\":");
    if (!set_env(self, env) ||
        !put_part(self, wf_add_layer(self->engine, wf_get(step, "env"), arena, &env, &value), &value) ||
        !set_env(self, env))
        return false;
    put(self, ",");
    if (!put_condition(self, step)) return false;
    const wf_node *name = wf_get(step, "name");
    if (name) {
        put(self, ",\"name\":");
        if (!put_part(self, wf_evaluate(engine, name, arena, &value), &value)) return false;
    }
    const wf_node *uses = wf_get(step, "uses");
    if (!uses) {
        put(self, ",\"run\":");
        return put_part(self, wf_evaluate_script(engine, wf_get(step, "run"), arena, &value), &value);
    }
    put(self, ",\"uses\":");
    put_string(self, wf_text(uses));
    put(self, ",\"with\":");
    return put_part(self, wf_evaluate_strings(self->engine, wf_get(step, "with"), arena, &value), &value);
}

// Steps see those layers of `env` that did not fail.
static bool put_steps(writer *self, const wf_node *job) {
    ls_arena *arena = &self->run_arena;
    const wf_node *outermost = wf_get(lockstep_workflow_root(self->engine->workflow), "env");
    lockstep_value env;
    lockstep_value layer;
    put(self, ",\"env\":");
    if (!wf_evaluate_strings(self->engine, NULL, arena, &env) ||
        !put_part(self,
                  wf_add_layer(self->engine, outermost, arena, &env, &layer) &&
                      wf_add_layer(self->engine, wf_get(job, "env"), arena, &env, &layer),
                  &env))
        return false;
    put(self, ",\"steps\":[");
    const wf_node *first = lockstep_workflow_node_first_child(wf_get(job, "steps"));
    for (const wf_node *step = first; step; step = lockstep_workflow_node_next_sibling(step)) {
        if (step != first) put(self, ",");
        if (!put_step(self, step, env)) return false;
        put(self, "}");
    }
    put(self, "]");
    return true;
}

// ---- Jobs ----

static bool put_run(writer *self, const lockstep_workflow_job *job, const lockstep_workflow_run *run,
                    bool has_steps) {
    ls_arena_reset(&self->run_arena);
    if (!wf_enter_run(self->engine, run)) return false;
    lockstep_text name = {0};
    bool is_named = wf_evaluate_run_name(self->engine, job, run, &self->run_arena, &name);
    lockstep_value value = lockstep_value_string(name.data, name.length);
    put(self, "{\"name\":");
    if (!put_part(self, is_named, &value)) return false;
    put(self, ",\"matrix\":");
    put_value(self, run->matrix);
    if (has_steps && !put_steps(self, job->body)) return false;
    put(self, "}");
    return true;
}

static bool put_runs(writer *self, const lockstep_workflow_job *job) {
    wf_runs runs;
    ls_arena_reset(&self->job_arena);
    if (!wf_evaluate_runs(self->engine, job, &self->job_arena, &runs)) return put_error(self);
    size_t with_steps = wf_get(job->body, "uses") ? 0 : self->runs_with_steps;
    put(self, "[");
    for (size_t i = 0; i < runs.count; i++) {
        if (i > 0) put(self, ",");
        if (!self->runs_with_steps) {
            put_value(self, runs.items[i].matrix);
        } else if (!put_run(self, job, &runs.items[i], i < with_steps)) {
            return false;
        }
    }
    put(self, "]");
    return pay(self);
}

static bool put_jobs(writer *self) {
    const lockstep_workflow *workflow = self->engine->workflow;
    bool is_plan = self->runs_with_steps > 0;
    put(self, "{");
    for (size_t i = 0; i < workflow->job_count; i++) {
        const lockstep_workflow_job *job = &workflow->jobs[i];
        if (i > 0) put(self, ",");
        put_string(self, wf_text(job->id));
        put(self, is_plan ? ":{" : ":");
        if (is_plan && !put_condition(self, job->body)) return false;
        if (is_plan) put(self, ",\"runs\":");
        if (!put_runs(self, job)) return false;
        if (is_plan) put(self, "}");
    }
    put(self, "}");
    return !self->out->failed;
}

lockstep_workflow_status lockstep_workflow_to_json(lockstep_workflow_engine *engine,
                                                   const lockstep_workflow *workflow,
                                                   lockstep_workflow_view view,
                                                   const lockstep_workflow_scope *scope,
                                                   lockstep_text *json) {
    wf_begin(engine, workflow);
    writer self = {.engine = engine, .out = &engine->json};
    if (view != LOCKSTEP_WORKFLOW_MATRIX)
        self.runs_with_steps = view == LOCKSTEP_WORKFLOW_PLAN ? RUNS_WITH_STEPS : SIZE_MAX;
    self.job_arena = self.run_arena = self.step_arena = ls_arena_make(&engine->meter);
    bool succeeded = wf_enter_scope(engine, scope) && put_jobs(&self);
    ls_arena_free(&self.job_arena);
    ls_arena_free(&self.run_arena);
    ls_arena_free(&self.step_arena);
    lockstep_workflow_status status = wf_end(engine, succeeded, NULL);
    *json = status == LOCKSTEP_WORKFLOW_OK ? ls_buffer_text(&engine->json) : LS_TEXT("");
    return status;
}
