// The runner's limits at their exact edges, and the engine's own.
#include "rig.h"

static const lockstep_workflow_options modest = {.budget.max_bytes = 100 << 20};

static const char *nested(size_t depth, const char *inside) {
    return test_format("%s%s%s", repeated("[", depth), inside, repeated("]", depth));
}

static const char *deep_matrix(size_t depth) {
    return test_format(MATRIX("v: %s"), nested(depth, "1"));
}

static const char *deep_condition(size_t depth) {
    return test_format(STEPS("{run: x, if: \"always() && fromJSON('%s')\"}"), nested(depth, "1"));
}

TEST(depth) {
    assert_loads(deep_matrix(45));
    assert_text(matrices_of(deep_matrix(46)), "main.yml: Maximum object depth exceeded");
    assert_text(matrices_of(deep_matrix(100000)), "main.yml: Maximum object depth exceeded");
    assert_text(matrices_of(MATRIX("v: &v [*v]")), "main.yml: Maximum object depth exceeded");
    assert_contains(plan_of(deep_condition(48)), "'if':true,'run'");
    assert_contains(plan_of(deep_condition(49)), "'if':{'error':'Maximum object depth exceeded'}");
    assert_contains(matrices_of(test_format("on:\n%s x", repeated("- ", 300))),
                    "Maximum object depth exceeded");
}

TEST(the_size_of_a_file) {
    const char *head = JOB("") "\n#\xF0\x9F\x98\x80";
    size_t room = LOCKSTEP_WORKFLOW_MAX_LENGTH - (strlen(head) - 2);
    assert_loads(test_format("%s%s", head, repeated("x", room)));
    const char *refusal = "main.yml: The maximum file size of 1048576 characters has been exceeded";
    assert_text(matrices_of(test_format("%s%s", head, repeated("x", room + 1))), refusal);
    assert_text(matrices_of(repeated("xxxx", LOCKSTEP_WORKFLOW_MAX_LENGTH)), refusal);
    assert_loads(test_format("on: [%s]\n" JOB(""), repeated("1,", 49983)));
    assert_text(matrices_of(test_format("on: [%s]\n" JOB(""), repeated("1,", 49984))),
                "main.yml: Maximum YAML nodes exceeded");
}

TEST(a_key_without_a_question_mark_has_1024_characters) {
    assert_loads(test_format("on:\n  %s: 1\n" JOB(""), repeated("x", 1024)));
    assert_contains(matrices_of(test_format("on:\n  %s: 1\n" JOB(""), repeated("x", 1025))),
                    "Mapping values are not allowed");
    assert_loads(test_format("on: [[%s]]\n" JOB(""), repeated("1,", 600)));
}

TEST(the_limits_of_expressions_apply_to_what_the_runner_makes_of_them) {
    assert_loads(test_format(STEPS("run: '%s'"), repeated("${{ 1 }}", 254)));
    lockstep_text refusal = matrices_of(test_format(STEPS("run: '%s'"), repeated("${{ 1 }}", 255)));
    assert_contains(refusal, "Too many parameters supplied");
    assert_int_equal(refusal.length, 500 + strlen("[...]"));
    assert_contains(matrices_of(test_format(STEPS("run: '%s${{ 1 }}'"), repeated("x", 21000))),
                    "Exceeded max expression length");
    assert_contains(matrices_of(test_format(STEPS("run: 'x${{ %s1 }}'"), repeated("!", 49))),
                    "Exceeded max expression depth");
    assert_contains(plan_of(test_format(STEPS("{run: x, if: '%s1'}"), repeated("!", 49))),
                    "'if':{'error':'Exceeded max expression depth 50'}");
    assert_text(matrices_of(test_format(MATRIX("v: [1], exclude: [{v: %s}]"), repeated("x", 21000))),
                "Exceeded max expression length 21000");
    assert_contains(matrices_of(test_format(MATRIX("v: [%s], exclude: [{v: 1}]"), repeated("x", 524238))),
                    "The maximum allowed memory size was exceeded while evaluating the following expression: "
                    "(matrix.v == 1)");
}

// An expression for `seed`, 1000 × `times` times over.
static const char *multiplied(const char *seed, size_t times) {
    return test_format("format('%s', format('%s', '%s'))", repeated("{0}", times), repeated("{0}", 1000),
                       seed);
}

TEST(an_evaluation_is_limited_in_memory_and_events) {
    const char *script = STEPS("run: \"${{ %s }}\"");
    assert_contains(plan_of(test_format(script, multiplied("x", 1744))), "'run':'xxx");
    assert_contains(plan_of(test_format(script, multiplied("x", 1745))),
                    "'run':{'error':'Maximum object size exceeded'}");
    const char *condition = STEPS("{run: x, if: \"always() && fromJSON(format('[{0}1]', %s))\"}");
    assert_contains(plan_of(test_format(condition, multiplied("[],", 166))), "'if':true,'run'");
    assert_contains(plan_of(test_format(condition, multiplied("[],", 167))),
                    "'if':{'error':'Maximum events exceeded");
    assert_contains(plan_of(test_format(STEPS("{run: x, if: \"%s\"}"), multiplied("xxxxxx", 1000))),
                    "'if':{'error':'The maximum allowed memory size was exceeded");
}

TEST(a_thousand_ids_alike_are_too_many) {
    const char *refusal = "Unable to create a unique name";
    assert_loads(test_format(MATRIX("v: [%s]"), repeated("_,", 999)));
    assert_text(matrices_of(test_format(MATRIX("v: [%s]"), repeated("_,", 1000))), refusal);
    assert_text(matrices_of(test_format(MATRIX("v: [%s]"), repeated("twenty-five-characters-of-%zu,", 1000))),
                refusal);
    const char *const alike[][2] = {{"run: x", "uses: 'docker://'"},
                                    {"uses: a/b.c@1", "uses: A//b_c/d@2"},
                                    {"uses: ./a", "uses: 'docker://self'"},
                                    {"uses: $/a@1", "uses: $/b@1"}};
    for (size_t i = 0; i < LS_COUNT(alike); i++) {
        const char *steps = repeated(test_format("{%s},", alike[i][0]), 999);
        assert_loads(test_format(STEPS("%s {id: x, %s}"), steps, alike[i][1]));
        assert_text(matrices_of(test_format(STEPS("%s {%s}"), steps, alike[i][1])), refusal);
    }
}

TEST(an_alias_bomb_is_refused) {
    const char *levels = "&a0 [x, x, x, x, x, x, x, x, x, x]";
    for (int i = 1; i <= 12; i++)
        levels = test_format("%s, &a%d [%s]", levels, i, repeated(test_format("*a%d,", i - 1), 10));
    assert_text(ask((question){test_format("on: [%s]", levels), .options = modest}),
                "main.yml: Maximum YAML nodes exceeded");
    assert_text(ask((question){test_format("on: [&a %s, %s]", repeated("x", 500000), repeated("*a,", 40000)),
                               .options = modest}),
                "main.yml: Maximum object size exceeded");
}

static lockstep_text billion_runs(const char *more, lockstep_workflow_options options) {
    const char *values = repeated("%zu,", 1000);
    return ask((question){test_format(MATRIX("x: [%s], y: [%s], z: [%s], %s"), values, values, values, more),
                          .options = options});
}

TEST(a_matrix_of_a_billion_runs_is_refused) {
    assert_text(billion_runs("", modest), "Maximum object size exceeded");
    assert_text(billion_runs("w: ['${{ 1 }}']", modest), "{'a':{'error':'Maximum object size exceeded'}}");
    assert_text(billion_runs("w: [1, 2, 3]", modest), "Arithmetic operation resulted in an overflow.");
    assert_loads(test_format(MATRIX("v: [%s '${{ 1 }}']"), repeated("%zu,", 14000)));
}

// The runner would go through them all.
TEST(so_is_one_that_excludes_them_all) {
    lockstep_workflow_options options = {
        .budget = {.max_bytes = 1 << 20, .max_steps = LOCKSTEP_WORKFLOW_DEFAULT_STEPS / 100}};
    assert_text(billion_runs("w: [1], exclude: [{w: 1}]", options), "the step budget is used up");
}

// Each alias costs the runner's estimate a few bytes, and the reader a pass over the whole scalar.
TEST(steps_are_bounded_even_without_a_budget) {
    assert_text(matrices_of(test_format(MATRIX("v: [&a \"${{ 'x' %s }}\", %s]"), repeated(" ", 20000),
                                        repeated("*a,", 40000))),
                "the step budget is used up");
}

static void *plan_deeply(void *source) {
    lockstep_workflow_engine *engine = lockstep_workflow_engine_new(NULL);
    lockstep_workflow *workflow = NULL;
    lockstep_text json;
    lockstep_workflow_source *planned = source;
    if (!lockstep_workflow_load(engine, planned, &workflow) &&
        !lockstep_workflow_to_json(engine, workflow, LOCKSTEP_WORKFLOW_PLAN, NULL, &json) &&
        !lockstep_workflow_engine_failed_parts(engine))
        planned->name = "planned";
    lockstep_workflow_free(workflow);
    lockstep_workflow_engine_free(engine);
    return NULL;
}

TEST(the_deepest_workflow_fits_a_small_stack) {
    lockstep_workflow_source source = {
        .text = ls_text_of(test_format(MATRIX("v: [%s\"${{ %s1 }}\"%s]"), repeated("{k: ", 44),
                                       repeated("!", 49), repeated("}", 44)))};
    test_on_small_stack(plan_deeply, &source);
    assert_non_null(source.name);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth),
        cmocka_unit_test(the_size_of_a_file),
        cmocka_unit_test(a_key_without_a_question_mark_has_1024_characters),
        cmocka_unit_test(the_limits_of_expressions_apply_to_what_the_runner_makes_of_them),
        cmocka_unit_test(an_evaluation_is_limited_in_memory_and_events),
        cmocka_unit_test(a_thousand_ids_alike_are_too_many),
        cmocka_unit_test(an_alias_bomb_is_refused),
        cmocka_unit_test(a_matrix_of_a_billion_runs_is_refused),
        cmocka_unit_test(so_is_one_that_excludes_them_all),
        cmocka_unit_test(steps_are_bounded_even_without_a_budget),
        cmocka_unit_test(the_deepest_workflow_fits_a_small_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
