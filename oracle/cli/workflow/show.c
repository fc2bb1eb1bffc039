#include "show.h"

#include "base/display.h"
#include "base/number.h"

#include <math.h>

// As many as the JSON of a plan has.
enum { RUNS_WITH_STEPS = 4 };

typedef lockstep_workflow_node node;

static const node *get(const node *mapping, const char *key) {
    return lockstep_workflow_node_get(mapping, key);
}

static void put(const show *self, const char *text) {
    ls_buffer_append_string(self->out, text);
}

static void indent(const show *self, size_t level) {
    ls_buffer_append_repeated(self->out, ' ', 2 * level);
}

// Notes a failure, and returns whether there was none.
static bool check(show *self, lockstep_workflow_status status) {
    if (status == LOCKSTEP_WORKFLOW_OK) return true;
    self->has_failed = true;
    self->is_stopped |= status != LOCKSTEP_WORKFLOW_EVAL_ERROR;
    workflow_files_report(self->files, lockstep_workflow_engine_error(self->engine), self->err);
    return false;
}

static void put_failure(const show *self) {
    put(self, " (error: ");
    ls_display_append(self->out, lockstep_workflow_engine_error(self->engine)->message);
    put(self, ")");
}

static bool is_going(const show *self) {
    return !self->is_stopped && !self->out->failed;
}

// ---- Values ----

// Strings are quoted, since `3.10` and "3.10" are not the same.
static void put_inline(const show *self, lockstep_value value) {
    if (value.kind == LOCKSTEP_KIND_NULL) put(self, "null");
    if (value.kind == LOCKSTEP_KIND_BOOLEAN) put(self, value.as.boolean ? "true" : "false");
    if (value.kind == LOCKSTEP_KIND_NUMBER) {
        double number = value.as.number;
        if (isfinite(number)) ls_number_append_shortest(self->out, number);
        if (!isfinite(number)) put(self, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
    }
    if (value.kind == LOCKSTEP_KIND_STRING) {
        put(self, "\"");
        ls_display_append(self->out, ls_text(value.as.string, value.length));
        put(self, "\"");
    }
    if (value.kind < LOCKSTEP_KIND_ARRAY) return;
    bool is_array = value.kind == LOCKSTEP_KIND_ARRAY;
    put(self, is_array ? "[" : "{");
    for (size_t i = 0; i < value.length; i++) {
        if (i > 0) put(self, ", ");
        if (!is_array) {
            ls_display_append(self->out, ls_text(value.as.members[i].key, value.as.members[i].key_length));
            put(self, ": ");
        }
        put_inline(self, is_array ? value.as.items[i] : value.as.members[i].value);
    }
    put(self, is_array ? "]" : "}");
}

static void put_lines(const show *self, size_t level, lockstep_text text) {
    for (size_t start = 0, end; start < text.length; start = end + 1) {
        end = ls_text_find(text, start, LS_TEXT("\n"));
        if (end > start) indent(self, level);
        ls_display_append_lines(self->out, ls_text_slice(text, start, end));
        put(self, "\n");
    }
}

// An object's members, and a text's lines, each get a line of their own.
static void put_member(const show *self, size_t level, lockstep_text key, lockstep_value value) {
    if (value.kind == LOCKSTEP_KIND_OBJECT && !value.length) return;
    lockstep_text text =
        value.kind == LOCKSTEP_KIND_STRING ? ls_text(value.as.string, value.length) : LS_TEXT("");
    indent(self, level);
    ls_display_append(self->out, key);
    if (value.kind == LOCKSTEP_KIND_OBJECT) {
        put(self, ":\n");
        for (const lockstep_member *each = value.as.members; each < value.as.members + value.length; each++)
            put_member(self, level + 1, ls_text(each->key, each->key_length), each->value);
    } else if (ls_text_holds(text, LS_TEXT("\n"))) {
        put(self, ": |\n");
        put_lines(self, level + 1, text);
    } else {
        put(self, ": ");
        if (text.length) ls_display_append(self->out, text);
        if (!text.length) put_inline(self, value);
        put(self, "\n");
    }
}

static void put_failed_member(const show *self, size_t level, const char *key) {
    indent(self, level);
    ls_buffer_format(self->out, "%s:", key);
    put_failure(self);
    put(self, "\n");
}

static void put_evaluated(show *self, size_t level, const node *owner, const char *key,
                          lockstep_arena *arena) {
    const node *part = get(owner, key);
    lockstep_value value;
    if (!part) return;
    if (check(self,
              lockstep_workflow_evaluate(self->engine, self->workflow, part, &self->scope, arena, &value))) {
        put_member(self, level, ls_text_of(key), value);
    } else {
        put_failed_member(self, level, key);
    }
}

// Ends the line of a job or a step.
static void put_condition(show *self, const node *owner) {
    bool holds = false;
    if (!check(self,
               lockstep_workflow_condition(self->engine, self->workflow, owner, &self->scope, &holds))) {
        put_failure(self);
    } else if (!holds) {
        put(self, " (skipped)");
    }
    put(self, "\n");
}

// ---- Jobs ----

// Lays the owner's `env` over `*env`, which the scope sees.
static lockstep_workflow_status add_env(show *self, const node *owner, lockstep_arena *arena,
                                        lockstep_value *env) {
    self->scope.env = env;
    return lockstep_workflow_add_env(self->engine, self->workflow, owner, &self->scope, arena, env);
}

static void put_step(show *self, const node *step, size_t number, lockstep_value job_env) {
    ls_arena arena = ls_arena_make(NULL);
    lockstep_value env = job_env;
    // The step's own `env` sees the job's, and all else sees both. A failure is shown below, in its place.
    add_env(self, step, &arena, &env);
    indent(self, 2);
    ls_buffer_format(self->out, "step %zu", number);
    put_condition(self, step);
    put_evaluated(self, 3, step, "name", &arena);
    self->scope.env = &job_env;
    put_evaluated(self, 3, step, "env", &arena);
    self->scope.env = &env;
    put_evaluated(self, 3, step, "uses", &arena);
    put_evaluated(self, 3, step, "with", &arena);
    put_evaluated(self, 3, step, "working-directory", &arena);
    put_evaluated(self, 3, step, "run", &arena);
    self->scope.env = NULL;
    ls_arena_free(&arena);
}

static void put_run_details(show *self, const node *job, lockstep_arena *arena) {
    put_evaluated(self, 2, job, "runs-on", arena);
    put_evaluated(self, 2, job, "uses", arena);
    put_evaluated(self, 2, job, "with", arena);
    if (get(job, "uses")) return;
    lockstep_value env = lockstep_value_null();
    if (check(self, add_env(self, lockstep_workflow_root(self->workflow), arena, &env)) &&
        check(self, add_env(self, job, arena, &env))) {
        put_member(self, 2, LS_TEXT("env"), env);
    } else {
        put_failed_member(self, 2, "env");
    }
    self->scope.env = NULL;
    const node *step = lockstep_workflow_node_first_child(get(job, "steps"));
    for (size_t number = 1; step && is_going(self); step = lockstep_workflow_node_next_sibling(step))
        put_step(self, step, number++, env);
}

static void put_run(show *self, const lockstep_workflow_job *job, const lockstep_workflow_run *run,
                    bool has_details) {
    ls_arena arena = ls_arena_make(NULL);
    lockstep_text name;
    self->scope.run = run;
    bool is_named = check(
        self, lockstep_workflow_run_name(self->engine, self->workflow, job, &self->scope, &arena, &name));
    indent(self, 1);
    ls_display_append(self->out, is_named ? name : run->name);
    if (!is_named) put_failure(self);
    if (run->matrix.kind != LOCKSTEP_KIND_NULL) {
        put(self, "  ");
        put_inline(self, run->matrix);
    }
    put(self, "\n");
    if (has_details) put_run_details(self, job->body, &arena);
    self->scope.run = NULL;
    ls_arena_free(&arena);
}

static void put_job(show *self, const lockstep_workflow_job *job) {
    bool is_plan = self->view != LOCKSTEP_WORKFLOW_MATRIX;
    ls_arena arena = ls_arena_make(NULL);
    const lockstep_workflow_run *runs = NULL;
    size_t count = 0;
    put(self, "job ");
    ls_display_append(self->out, lockstep_workflow_node_text(job->id));
    if (check(self, lockstep_workflow_expand(self->engine, self->workflow, job, &self->scope, &arena, &runs,
                                             &count))) {
        ls_buffer_format(self->out, ": %zu run%s", count, count == 1 ? "" : "s");
    } else {
        put_failure(self);
    }
    if (is_plan) put_condition(self, job->body);
    if (!is_plan) put(self, "\n");
    if (is_plan) put_evaluated(self, 1, job->body, "needs", &arena);
    size_t detailed = !is_plan ? 0 : self->view == LOCKSTEP_WORKFLOW_PLAN ? RUNS_WITH_STEPS : count;
    for (size_t i = 0; i < count && is_going(self); i++) put_run(self, job, &runs[i], i < detailed);
    if (is_plan && count > detailed) put(self, "  (--all shows the details of every run)\n");
    ls_arena_free(&arena);
}

void show_workflow(show *self) {
    size_t count = 0;
    const lockstep_workflow_job *jobs = lockstep_workflow_jobs(self->workflow, &count);
    for (size_t i = 0; i < count && is_going(self); i++) put_job(self, &jobs[i]);
}
