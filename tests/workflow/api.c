// The C interface: the model, evaluating its parts, budgets and failed allocations.
#include "rig.h"

typedef lockstep_workflow_node node;

#define get lockstep_workflow_node_get
#define first_child lockstep_workflow_node_first_child
#define next_sibling lockstep_workflow_node_next_sibling

static const char sample[] = "name: 3.10\n"
                             "env: &shared {A: outer}\n"
                             "jobs:\n"
                             "  build:\n"
                             "    name: ${{ matrix.os }} ${{ strategy.job-index }}\n"
                             "    if: github.ref == 'main'\n"
                             "    runs-on: [self-hosted, '${{ matrix.os }}']\n"
                             "    timeout-minutes: 5\n"
                             "    continue-on-error: true\n"
                             "    strategy:\n"
                             "      matrix: {os: [linux, mac, \"${{ fromJSON('[1]') }}\"], exclude: [{os: "
                             "1}], include: [{os: mac, arm: true}]}\n"
                             "    env: *shared\n"
                             "    steps:\n"
                             "      - env: {a: inner, '${{ insert }}': '${{ github }}'}\n"
                             "        run: ${{ env.A }} ${{ env.a }} ${{ hashFiles('lock') }}\n"
                             "      - {run: '${{ github }}', if: failure()}\n"
                             "  deploy: {needs: build, uses: ./deploy.yml, with: {n: 1}}\n";

static const char *const files[] = {
    "deploy.yml",
    "%TAG !y! tag:yaml.org,2002:\n---\non: {workflow_call: {inputs: {n: {type: !y!str number}}}}\n" JOB(""),
    NULL};

typedef struct fixture {
    lockstep_workflow_engine *engine;
    lockstep_workflow *workflow;
    lockstep_arena *arena;
    lockstep_workflow_scope scope;
    const lockstep_workflow_job *build;
    const node *step;
} fixture;

static fixture open_sample(void) {
    fixture self = {lockstep_workflow_engine_new(NULL), .arena = lockstep_arena_new(NULL, NULL)};
    const char *values = "{\"github\": {\"ref\": \"main\"}}";
    lockstep_workflow_source source = {ls_text_of(sample), "ci.yml", read_listed, (void *)files};
    assert_int_equal(lockstep_fromjson(self.arena, values, strlen(values), NULL, &self.scope.values, NULL),
                     LOCKSTEP_FROMJSON_OK);
    assert_int_equal(lockstep_workflow_load(self.engine, &source, &self.workflow), LOCKSTEP_WORKFLOW_OK);
    size_t count = 0;
    self.build = lockstep_workflow_jobs(self.workflow, &count);
    assert_int_equal(count, 2);
    self.step = first_child(get(self.build->body, "steps"));
    return self;
}

static void close_sample(fixture *self) {
    lockstep_workflow_engine_free(self->engine);
    lockstep_workflow_free(self->workflow);
    lockstep_arena_free(self->arena);
}

static lockstep_text text_of(lockstep_value string) {
    assert_int_equal(string.kind, LOCKSTEP_KIND_STRING);
    return ls_text(string.as.string, string.length);
}

static lockstep_value evaluated(fixture *self, const node *part) {
    lockstep_value value;
    assert_int_equal(
        lockstep_workflow_evaluate(self->engine, self->workflow, part, &self->scope, self->arena, &value),
        LOCKSTEP_WORKFLOW_OK);
    return value;
}

static bool holds(fixture *self, const node *owner) {
    bool result = false;
    assert_int_equal(lockstep_workflow_condition(self->engine, self->workflow, owner, &self->scope, &result),
                     LOCKSTEP_WORKFLOW_OK);
    return result;
}

static lockstep_text run_name(fixture *self, const lockstep_workflow_job *job) {
    lockstep_text name;
    assert_int_equal(
        lockstep_workflow_run_name(self->engine, self->workflow, job, &self->scope, self->arena, &name),
        LOCKSTEP_WORKFLOW_OK);
    return name;
}

TEST(the_model_has_kinds_values_and_places) {
    fixture self = open_sample();
    // A workflow outlives its engine.
    lockstep_workflow_engine_free(self.engine);
    self.engine = NULL;
    const node *root = lockstep_workflow_root(self.workflow);
    const node *body = self.build->body;
    assert_text(text_of(lockstep_workflow_node_value(get(root, "name"))), "3.1");
    assert_true(lockstep_workflow_node_value(get(body, "timeout-minutes")).as.number == 5);
    assert_true(lockstep_workflow_node_value(get(body, "continue-on-error")).as.boolean);
    assert_text(lockstep_workflow_node_text(get(body, "continue-on-error")), "");
    assert_text(lockstep_workflow_node_text(body), "");

    const node *label = next_sibling(first_child(get(body, "runs-on")));
    lockstep_workflow_place place = lockstep_workflow_node_place(label);
    assert_int_equal(lockstep_workflow_node_kind(label), LOCKSTEP_WORKFLOW_EXPRESSION);
    assert_text(lockstep_workflow_node_text(label), "${{ matrix.os }}");
    assert_true(place.line == 7 && place.column == 28);
    assert_text(ls_text(sample + place.start, place.end - place.start), "'${{ matrix.os }}'");
    assert_int_equal(lockstep_workflow_node_place(get(body, "env")).line, 2);
    assert_true(!next_sibling(label) && !first_child(label) && !get(label, "a") && !get(body, "nope") &&
                !next_sibling(root));
    assert_true(!next_sibling(NULL) && !first_child(NULL) && !get(NULL, "a"));

    const lockstep_workflow_job *deploy = self.build + 1;
    assert_true(!self.build->called && deploy->called_job_count == 1);
    assert_text(lockstep_workflow_node_text(deploy->called_jobs->id), "a");
    assert_text(lockstep_workflow_node_file(self.workflow, deploy->called), "deploy.yml");
    assert_text(lockstep_workflow_node_file(self.workflow, deploy->id), "ci.yml");
    close_sample(&self);
}

static bool hash_files(lockstep_expr_call *call, void *data, lockstep_value *result) {
    *result = lockstep_value_string(data, strlen(data));
    return lockstep_expr_call_count(call) == 1;
}

TEST(a_local_runner_evaluates_a_job_part_by_part) {
    fixture self = open_sample();
    const lockstep_workflow_run *runs = NULL;
    size_t count = 0;
    assert_true(holds(&self, self.build->body));
    assert_int_equal(lockstep_workflow_expand(self.engine, self.workflow, self.build, &self.scope, self.arena,
                                              &runs, &count),
                     LOCKSTEP_WORKFLOW_OK);
    assert_int_equal(count, 2);
    assert_text(runs[1].name, "build (mac)");
    assert_true(lockstep_value_get(runs[1].matrix, "arm", 3)->as.boolean);
    assert_text(run_name(&self, self.build + 1), "deploy");

    self.scope.run = &runs[1];
    self.scope.hash_files = hash_files;
    self.scope.hash_files_data = "digest";
    assert_text(run_name(&self, self.build), "mac 1");
    assert_text(text_of(evaluated(&self, get(self.build->body, "runs-on")).as.items[1]), "mac");
    lockstep_value env;
    const node *const layers[] = {lockstep_workflow_root(self.workflow), self.build->body, self.step};
    for (size_t i = 0; i < LS_COUNT(layers); i++, self.scope.env = &env)
        assert_int_equal(
            lockstep_workflow_add_env(self.engine, self.workflow, layers[i], &self.scope, self.arena, &env),
            LOCKSTEP_WORKFLOW_OK);
    assert_text(text_of(*lockstep_value_get(env, "ref", 3)), "main");
    assert_text(text_of(evaluated(&self, get(self.step, "run"))), "outer inner digest");

    assert_true(holds(&self, self.step) && !holds(&self, next_sibling(self.step)));
    self.scope.job_status = LOCKSTEP_WORKFLOW_JOB_FAILURE;
    assert_true(!holds(&self, self.step) && holds(&self, next_sibling(self.step)));
    close_sample(&self);
}

TEST(a_part_that_fails_says_where) {
    fixture self = open_sample();
    const lockstep_workflow_error *error = lockstep_workflow_engine_error(self.engine);
    lockstep_value value = lockstep_value_boolean(true);
    assert_int_equal(lockstep_workflow_evaluate(self.engine, self.workflow,
                                                get(next_sibling(self.step), "run"), &self.scope, self.arena,
                                                &value),
                     LOCKSTEP_WORKFLOW_EVAL_ERROR);
    assert_int_equal(value.kind, LOCKSTEP_KIND_NULL);
    assert_text(error->full_message, "ci.yml (Line: 16, Col: 15): A mapping was not expected");
    assert_text(error->message, "A mapping was not expected");
    assert_text(error->file, "ci.yml");

    const node *insert = next_sibling(next_sibling(first_child(get(self.step, "env"))));
    assert_int_equal(lockstep_workflow_node_kind(insert), LOCKSTEP_WORKFLOW_INSERT);
    assert_int_equal(lockstep_workflow_evaluate(self.engine, self.workflow, insert, NULL, self.arena, &value),
                     LOCKSTEP_WORKFLOW_EVAL_ERROR);

    lockstep_text json;
    assert_int_equal(
        lockstep_workflow_to_json(self.engine, self.workflow, LOCKSTEP_WORKFLOW_PLAN, &self.scope, &json),
        LOCKSTEP_WORKFLOW_OK);
    assert_int_equal(lockstep_workflow_engine_failed_parts(self.engine), 2);
    assert_int_equal(error->status, LOCKSTEP_WORKFLOW_OK);
    close_sample(&self);
}

// The text from the byte that the error points at.
static lockstep_text fault_in(const char *text, lockstep_workflow_status expected) {
    lockstep_workflow_engine *engine = lockstep_workflow_engine_new(NULL);
    lockstep_workflow *workflow = NULL;
    assert_int_equal(
        lockstep_workflow_load(engine, &(lockstep_workflow_source){.text = ls_text_of(text)}, &workflow),
        expected);
    size_t offset = lockstep_workflow_engine_error(engine)->offset;
    lockstep_workflow_engine_free(engine);
    return ls_text_of(text + offset);
}

TEST(an_error_points_at_the_token_at_fault) {
    assert_text(fault_in("run-name: |\n  1 + 2\n  ${{ 1 }} ${{ 1 + 2 }}", LOCKSTEP_WORKFLOW_INVALID),
                "+ 2 }}");
    assert_text(fault_in(JOB("if: 1 && nope"), LOCKSTEP_WORKFLOW_INVALID), "nope}}");
    assert_text(fault_in("run-name: ${{ 1\n  + 2 }}", LOCKSTEP_WORKFLOW_INVALID), "${{ 1\n  + 2 }}");
    assert_text(fault_in("name: a\non: @", LOCKSTEP_WORKFLOW_INVALID), "@");
    assert_text(fault_in("name: \xC3\xA9\r\non: \xE9!", LOCKSTEP_WORKFLOW_BAD_UTF8), "\xE9!");
}

TEST(the_whole_plan_has_every_runs_steps) {
    const char *source = MATRIX("v: [1, 2, 3, 4, 5]");
    assert_contains(plan_of(source), "'matrix':{'v':5}}]");
    assert_contains(ask((question){source, .view = LOCKSTEP_WORKFLOW_WHOLE_PLAN}),
                    "'matrix':{'v':5},'env':{},'steps':[]}]");
}

// ---- Budgets and allocations ----

static bool cancel_in_turn(void *polls_left) {
    return --*(int *)polls_left < 0;
}

static lockstep_text plan_within(lockstep_budget budget) {
    return ask((question){sample, files, LOCKSTEP_WORKFLOW_PLAN, .options.budget = budget});
}

// True once the budget is enough.
static bool is_whole_or_stopped(lockstep_budget budget, lockstep_text whole, lockstep_stop stop) {
    lockstep_text answer = plan_within(budget);
    if (!ls_text_equal(answer, whole)) assert_text(answer, lockstep_stop_message(stop));
    return ls_text_equal(answer, whole);
}

TEST(any_budget_stops_the_work_or_changes_nothing) {
    lockstep_text whole = plan_within((lockstep_budget){.max_depth = SIZE_MAX});
    assert_contains(whole, "'name':'mac 1'");
    size_t spent = 1;
    while (!is_whole_or_stopped((lockstep_budget){.max_steps = spent}, whole, LOCKSTEP_STOP_STEPS)) spent++;
    assert_true(spent > 100);
    for (spent = 1; !is_whole_or_stopped((lockstep_budget){.max_bytes = spent}, whole, LOCKSTEP_STOP_BYTES);)
        spent += 97;
    assert_true(spent > sizeof sample);
    for (spent = 1; !is_whole_or_stopped((lockstep_budget){.max_depth = spent}, whole, LOCKSTEP_STOP_DEPTH);)
        spent++;
    assert_int_equal(spent, 7);
    int polls = 0;
    lockstep_budget cancelled = {.is_cancelled = cancel_in_turn, .cancel_context = &polls};
    for (spent = 0; !is_whole_or_stopped(cancelled, whole, LOCKSTEP_STOP_CANCELLED);) polls = (int)++spent;
    assert_true(spent > 0);
}

TEST(an_embedders_value_may_be_of_any_depth) {
    fixture self = open_sample();
    lockstep_member github = {"github", 6, 0, lockstep_value_null()};
    for (int i = 0; i < 100000; i++)
        assert_true(lockstep_value_array(self.arena, &github.value, 1, &github.value));
    assert_true(lockstep_value_object(self.arena, &github, 1, LOCKSTEP_KEYS_IGNORE_CASE, &self.scope.values));
    lockstep_value value;
    assert_int_equal(lockstep_workflow_evaluate(self.engine, self.workflow,
                                                get(next_sibling(self.step), "run"), &self.scope, self.arena,
                                                &value),
                     LOCKSTEP_WORKFLOW_LIMIT);
    close_sample(&self);
}

TEST(an_embedders_value_may_hold_any_bytes) {
    fixture self = open_sample();
    const char *bytes = repeated("\xF0", 10000);
    const char *values =
        test_format("{\"vars\": {%s \"%s\": [\"%s\"]}}", repeated("\"k%zu\": [1],", 20), bytes, bytes);
    assert_int_equal(lockstep_fromjson(self.arena, values, strlen(values), NULL, &self.scope.values, NULL),
                     LOCKSTEP_FROMJSON_OK);
    lockstep_workflow_free(self.workflow);
    lockstep_workflow_source source = {.text = LS_TEXT_INIT(JOB("strategy: {matrix: '${{ vars }}'}"))};
    lockstep_text json;
    assert_int_equal(lockstep_workflow_load(self.engine, &source, &self.workflow), LOCKSTEP_WORKFLOW_OK);
    assert_int_equal(
        lockstep_workflow_to_json(self.engine, self.workflow, LOCKSTEP_WORKFLOW_MATRIX, &self.scope, &json),
        LOCKSTEP_WORKFLOW_OK);
    assert_contains(json, test_format("\"%s\":\"%s\"", bytes, bytes));
    close_sample(&self);
}

TEST(the_callers_arena_has_its_own_budget) {
    fixture self = open_sample();
    lockstep_arena *small = lockstep_arena_new(NULL, &(lockstep_budget){.max_bytes = 300});
    const lockstep_workflow_run *runs = NULL;
    size_t count = 1;
    assert_int_equal(
        lockstep_workflow_expand(self.engine, self.workflow, self.build, NULL, small, &runs, &count),
        LOCKSTEP_WORKFLOW_LIMIT);
    assert_true(!runs && !count);
    lockstep_arena_free(small);
    close_sample(&self);
}

typedef struct attempt {
    lockstep_workflow_source source;
    lockstep_text expected; // the plan or the error, from the first run that is undisturbed
} attempt;

static bool plan_and_find(const lockstep_allocator *allocator, void *context) {
    attempt *self = context;
    lockstep_workflow_engine *engine =
        lockstep_workflow_engine_new(&(lockstep_workflow_options){.allocator = *allocator});
    if (!engine) return false;
    lockstep_workflow *workflow = NULL;
    const lockstep_workflow_expression *found = NULL;
    size_t count = 0;
    lockstep_text answer = {0};
    lockstep_text text = self->source.text;
    lockstep_workflow_status status =
        lockstep_workflow_find_expressions(engine, text.data, text.length, &found, &count);
    if (status != LOCKSTEP_WORKFLOW_NO_MEMORY)
        status = lockstep_workflow_load(engine, &self->source, &workflow);
    if (workflow) status = lockstep_workflow_to_json(engine, workflow, LOCKSTEP_WORKFLOW_PLAN, NULL, &answer);
    if (status == LOCKSTEP_WORKFLOW_INVALID) answer = lockstep_workflow_engine_error(engine)->full_message;
    if (status != LOCKSTEP_WORKFLOW_NO_MEMORY) {
        if (!self->expected.data) self->expected = ls_text_of(test_format("%s", answer.data));
        assert_texts_equal(answer, self->expected);
    }
    lockstep_workflow_free(workflow);
    lockstep_workflow_engine_free(engine);
    return status != LOCKSTEP_WORKFLOW_NO_MEMORY;
}

// The large ones outgrow the engine's own storage in each of its parts.
TEST(every_failed_allocation_is_survived) {
    const char *const sources[] = {
        sample,
        test_format("jobs: {a: {uses: ./deploy.yml, with: {n: %s}}}", repeated("\xE2\x82\xAC", 600)),
        test_format("on: [%s [%s]]\n" JOB(""), repeated("&a%zu [[[[[[[[[[1]]]]]]]]]], *a0,", 100),
                    repeated("[],", 300)),
        test_format("jobs: {a: {runs-on: u}, %s}", repeated("j%zu: {needs: [a], uses: ./main.yml},", 400)),
        test_format(MATRIX("v: [%s], w: [a, a], include: [%s], exclude: [%s]"), repeated("%zu,", 40),
                    repeated("{k%zu: [1]},", 60), repeated("{v: -%zu},", 30)),
        test_format(STEPS("{run: \"%s${{ toJSON(fromJSON('[%s1]')) }}\", if: 1e3, env: {%s}}"),
                    repeated("x", 5000), repeated("1,", 2000), repeated("k%zu: '${{ 1 }}',", 400)),
        test_format(STEPS("%s"), repeated("run: x,", 1000)),
    };
    for (size_t i = 0; i < LS_COUNT(sources); i++) {
        attempt work = {.source = {ls_text_of(sources[i]), NULL, read_listed, (void *)files}};
        assert_true(plan_and_find(&(lockstep_allocator){0}, &work));
        test_fail_each_allocation(plan_and_find, &work);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_has_kinds_values_and_places),
        cmocka_unit_test(a_local_runner_evaluates_a_job_part_by_part),
        cmocka_unit_test(a_part_that_fails_says_where),
        cmocka_unit_test(an_error_points_at_the_token_at_fault),
        cmocka_unit_test(the_whole_plan_has_every_runs_steps),
        cmocka_unit_test(any_budget_stops_the_work_or_changes_nothing),
        cmocka_unit_test(an_embedders_value_may_be_of_any_depth),
        cmocka_unit_test(an_embedders_value_may_hold_any_bytes),
        cmocka_unit_test(the_callers_arena_has_its_own_budget),
        cmocka_unit_test(every_failed_allocation_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
