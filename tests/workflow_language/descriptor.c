// How the harness's requests reach the workflow engine, and how the answers are compared.
#include "model/compare.h"
#include "support/support.h"

#define JOB "jobs:\n a:\n  runs-on: u\n"

static request asking(const char *op, const char *input) {
    return (request){.input = ls_text_of(input), .op = ls_text_of(op)};
}

// The answer's status and fields, joined by spaces.
static lockstep_text ask_with(engine_setup setup, request asked) {
    const language *lang = language_named("workflow");
    void *engine = language_open(lang, setup);
    assert_non_null(engine);
    ls_arena arena = harness_arena();
    answer given = lang->run(engine, &asked, &arena);
    lang->close(engine);
    const char *joined = answer_status_name(given.status);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (given.fields[i].data) joined = test_format("%s %.*s", joined, LS_PRINTF_TEXT(given.fields[i]));
    ls_arena_free(&arena);
    return ls_text_of(joined);
}

static lockstep_text ask(request asked) {
    return ask_with((engine_setup){.context = LS_TEXT_INIT("{\"vars\":{\"a\":\"shared\"}}")}, asked);
}

TEST(each_outcome_has_its_answer) {
    assert_text(ask(asking("parse", JOB)), "ok");
    assert_text(ask(asking("matrix", JOB)), "ok {\"a\":[null]}");
    assert_contains(ask(asking("", JOB)), "ok {\"a\":{\"if\":true,\"runs\":[{\"name\":\"a\"");
    assert_text(ask(asking("matrix", "a: 1")),
                "error parse main.yml (Line: 1, Col: 1): Unexpected value 'a'");
    assert_contains(ask(asking("", "\xff")), "unsupported");
    assert_contains(ask_with((engine_setup){.budget.max_steps = 1}, asking("", JOB "  name: ${{ 1 == 1 }}")),
                    "limit");
}

TEST(a_request_may_replace_the_context) {
    request asked = asking("", JOB "  name: ${{ vars.a }}");
    assert_contains(ask(asked), "\"shared\"");
    asked.context = LS_TEXT("{\"vars\":{\"a\":\"own\"}}");
    assert_contains(ask(asked), "\"own\"");
    asked.context = LS_TEXT("[]");
    assert_contains(ask(asked), "unsupported");
    assert_null(language_open(language_named("workflow"), (engine_setup){.context = LS_TEXT("{")}));
}

TEST(the_status_is_honoured_or_refused) {
    request asked = asking("", JOB "  if: failure()");
    assert_contains(ask(asked), "\"if\":false");
    asked.options = LS_TEXT("{\"status\":\"failure\"}");
    assert_contains(ask(asked), "\"if\":true");
    asked.options = LS_TEXT("{\"status\":\"failed\"}");
    assert_contains(ask(asked), "unsupported");
    asked.options = LS_TEXT("{\"status\":1}");
    assert_contains(ask(asked), "unsupported");
}

TEST(calls_are_followed_only_with_files) {
    request asked = asking("parse", "jobs: {a: {uses: ./b.yml}}");
    assert_text(ask(asked), "ok");
    request_file file = {"b.yml", LS_TEXT_INIT("on: push\n" JOB)};
    asked.files = &file;
    asked.file_count = 1;
    assert_contains(ask(asked), "workflow_call key is not defined");
    file.name = "c.yml";
    assert_contains(ask(asked), "b.yml: File not found");
    asked.input = LS_TEXT("on: workflow_call\njobs: {a: {uses: ./main.yml}}");
    assert_contains(ask(asked), "depth exceeded 9");
}

static verdict compared(const char *op, const char *ours, const char *theirs) {
    comparison how = {.lang = language_named("workflow"), .level = COMPARE_MESSAGE};
    request asked = asking(op, "");
    answer a = {ANSWER_OK, .fields[FIELD_TEXT] = ls_text_of(ours)};
    answer b = {ANSWER_OK, .fields[FIELD_TEXT] = ls_text_of(theirs)};
    ls_arena arena = harness_arena();
    verdict outcome = compare_answers(&how, &asked, &a, &b, &arena);
    ls_arena_free(&arena);
    return outcome;
}

TEST(the_order_of_runs_counts_and_that_of_keys_does_not) {
    assert_int_equal(
        compared("matrix", "{\"a\":[{\"x\":1.0,\"y\":1E+21}]}", "{\"a\": [{\"y\":1e21, \"x\":1}]}"),
        VERDICT_AGREED);
    assert_int_equal(compared("matrix", "{\"a\":[1,2]}", "{\"a\":[2,1]}"), VERDICT_VALUE);
    assert_int_equal(compared("matrix", "{\"a\":[\"1\"]}", "{\"a\":[1]}"), VERDICT_VALUE);
    assert_int_equal(compared("matrix", "{\"a\":[0.1]}", "{\"a\":[0.10000000000000002]}"), VERDICT_VALUE);
}

static const char *plan_with(const char *key, const char *error) {
    return test_format("{\"a\":{\"runs\":[{\"steps\":[{\"%s\":{\"error\":\"%s\"}}]}]}}", key, error);
}

static verdict compared_errors(const char *key, const char *ours, const char *theirs) {
    return compared("", plan_with(key, ours), plan_with(key, theirs));
}

TEST(a_stack_trace_is_no_part_of_an_error) {
    const char *traced = "System.FormatException: bad\\n ---> Inner: x\\n   at Frame()[...]";
    assert_int_equal(compared_errors("if", "bad", traced), VERDICT_AGREED);
    assert_int_equal(compared_errors("run", "bad", traced), VERDICT_AGREED);
    assert_int_equal(compared_errors("if", "worse", traced), VERDICT_VALUE);
    assert_int_equal(
        compared_errors("if", test_format("%500d", 1), test_format("A.BException: %480s", "[...]")),
        VERDICT_AGREED);
    assert_int_equal(compared_errors("run", test_format("%500d", 1), test_format("%500d", 2)), VERDICT_VALUE);
    assert_int_equal(compared_errors("run", "a", "a\\n   at b"), VERDICT_VALUE);
}

static bool uses(const char *feature, const char *op, const char *input) {
    request asked = asking(op, input);
    return language_named("workflow")->uses_feature(&asked, ls_text_of(feature));
}

TEST(only_an_expression_in_a_matrix_makes_it_computed) {
    const char *computed = JOB "  strategy: {matrix: {a: [\"\\x24{{ 1 }}\"]}}";
    assert_true(uses("computed_matrix", "matrix", computed));
    assert_false(uses("computed_matrix", "parse", computed));
    assert_false(uses("computed_matrix", "matrix", JOB "  name: ${{ 1 }}\n  strategy: {matrix: {a: [1]}}"));
    assert_false(uses("calls", "", computed));
}

static file_use file_use_of(const char *input) {
    request asked = asking("", input);
    return language_named("workflow")->file_use_of(&asked);
}

TEST(a_path_that_leads_outside_is_kept_from_commands) {
    assert_int_equal(file_use_of("jobs: {a: {uses: ./b.yml}}\nname: cd .."), USES_OWN_FILES);
    assert_int_equal(file_use_of("jobs: {a: {uses: ./../b.yml}}"), USES_OUTSIDE_FILES);
    assert_int_equal(file_use_of("name: &a \"./\\x2e./b.yml\"\njobs: {a: {uses: *a}}"), USES_OUTSIDE_FILES);
    assert_int_equal(file_use_of("name: [a:b]\njobs: {a: {uses: .//b.yml}}"), USES_OUTSIDE_FILES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_outcome_has_its_answer),
        cmocka_unit_test(a_request_may_replace_the_context),
        cmocka_unit_test(the_status_is_honoured_or_refused),
        cmocka_unit_test(calls_are_followed_only_with_files),
        cmocka_unit_test(the_order_of_runs_counts_and_that_of_keys_does_not),
        cmocka_unit_test(a_stack_trace_is_no_part_of_an_error),
        cmocka_unit_test(only_an_expression_in_a_matrix_makes_it_computed),
        cmocka_unit_test(a_path_that_leads_outside_is_kept_from_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
