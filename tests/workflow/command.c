// lockstep-workflow.
#include "support/support.h"

#include <unistd.h>

#define MAIN ".github/workflows/ci.yml"
#define JOB(members) "jobs: {a: {runs-on: u, " members "}}\n"
#define workflow(...)                                                                                        \
    test_run_in(folder, LS_TEXT(""), (const char *const[]){"lockstep-workflow", __VA_ARGS__, NULL})

static const char *folder;

static void begin(const char *text) {
    folder = test_folder();
    test_write(folder, MAIN, ls_text_of(text));
}

static void assert_outcome(test_outcome outcome, int status, const char *out, const char *err) {
    assert_text(outcome.err, err);
    assert_text(outcome.out, out);
    assert_int_equal(outcome.status, status);
}

static void assert_fails(test_outcome outcome, int status, const char *part) {
    assert_contains(outcome.err, part);
    assert_int_equal(outcome.status, status);
}

TEST(check_reports_each_files_first_error_with_a_caret) {
    begin("\xEF\xBB\xBFon: push\r\n" JOB(""));
    test_write(folder, "bad.yml", LS_TEXT("run-name: |\n  text\n  ${{ 1 && nope }}\n"));
    assert_outcome(workflow("check", MAIN), 0, "", "");
    assert_outcome(workflow("check", "bad.yml", MAIN), 1, "",
                   "bad.yml:1:11: error: Unrecognized named-value: 'nope'. Located at position 6 within "
                   "expression: 1 && nope\n"
                   "  ${{ 1 && nope }}\n"
                   "           ^\n");
    assert_fails(workflow("check", "missing.yml", "bad.yml"), 2,
                 "missing.yml: No such file or directory\nbad.yml:1:11:");
    test_write(folder, "utf16.yml", LS_TEXT("\xFF\xFEo\0n\0"));
    assert_fails(workflow("check", "utf16.yml"), 1, "utf16.yml:1:1: error: The file is not UTF-8 text");
    assert_fails(
        test_run_in(NULL, LS_TEXT("a: 1"), (const char *const[]){"lockstep-workflow", "check", "-", NULL}), 1,
        "<stdin>:1:1: error: Unexpected value 'a'");
}

TEST(json_has_a_line_for_each_file) {
    begin(JOB("strategy: {matrix: {v: [on, 010, 0b10, 3.10]}}"));
    test_write(folder, "b\xE9.yml", LS_TEXT("a: 1"));
    assert_outcome(workflow("check", "--json", MAIN, "b\xE9.yml"), 1,
                   "{\"file\":\"" MAIN "\",\"valid\":true}\n"
                   "{\"file\":\"b\xEF\xBF\xBD.yml\",\"valid\":false,\"error\":\"b\xEF\xBF\xBD.yml (Line: 1, "
                   "Col: 1): Unexpected "
                   "value 'a'\",\"message\":\"Unexpected value 'a'\",\"line\":1,\"column\":1}\n",
                   "");
    assert_outcome(workflow("matrix", MAIN, "--json"), 0,
                   "{\"a\":[{\"v\":\"on\"},{\"v\":10},{\"v\":\"0b10\"},{\"v\":3.1}]}\n", "");
}

TEST(matrix_lists_the_runs) {
    begin(JOB("strategy: {matrix: {v: ['1', [~, true, -.inf]]}}"));
    assert_outcome(
        workflow("matrix", MAIN), 0,
        "job a: 2 runs\n  a (1)  {v: \"1\"}\n  a (true, -Infinity)  {v: [null, true, -Infinity]}\n", "");
    assert_contains(workflow("matrix", MAIN, MAIN).out, "\n# " MAIN "\njob a");
}

TEST(the_manual_shows_its_examples_plan) {
    test_outcome outcome = test_run("lockstep-workflow", "plan", "--event", "push", "docs/examples/ci.yml");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "step 2 (skipped)");
    assert_contains(test_read("docs/workflow.md"), outcome.out.data);
    assert_contains(test_read("docs/workflow.md"), test_read("docs/examples/ci.yml").data);
}

TEST(plan_takes_values_an_event_and_a_status) {
    begin("on: [push]\n" JOB("if: always(), steps: [{if: failure(), env: {E: '${{ github.event_name }}'},"
                             "run: \"${{ env.E }} ${{ github.event.n }}\\n${{ github.ref }}\\e\"}]"));
    test_write(folder, "context.json", LS_TEXT("{\"github\": {\"ref\": \"main\", \"event\": 1}}"));
    test_write(folder, "event.json", LS_TEXT("{\"n\": 7}"));
    assert_outcome(workflow("plan", "--context", "context.json", "--event", "push", "--event", "event.json",
                            "--status", "failure", MAIN),
                   0,
                   "job a: 1 run\n  a\n    runs-on: u\n    step 1\n      env:\n        E: push\n      run: "
                   "|\n        push 7\n"
                   "        main<U+001B>\n",
                   "");
    assert_contains(workflow("plan", MAIN).out, "step 1 (skipped)\n      env:\n        E: \"\"\n");
    assert_fails(workflow("plan", "--event", "release", MAIN), 0, "`on` does not list release");
}

TEST(plan_details_four_runs_unless_asked_for_all) {
    begin(JOB("strategy: {matrix: {v: [1, 2, 3, 4, 5]}}"));
    assert_contains(workflow("plan", MAIN).out, "{v: 5}\n  (--all shows");
    assert_contains(workflow("plan", "--all", MAIN).out, "{v: 5}\n    runs-on: u\n");
    assert_contains(workflow("plan", "--all", "--json", MAIN).out, "{\"v\":5},\"env\":{}");
}

TEST(a_part_that_fails_is_marked_and_explained_once) {
    begin("jobs:\n  a:\n    runs-on: u\n    strategy: {matrix: {v: [1, 2]}}\n    steps:\n    - run: ${{ "
          "matrix }}\n");
    test_outcome outcome = workflow("plan", MAIN);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "run: (error: A mapping was not expected)\n  a (2)");
    assert_text(outcome.err,
                MAIN ":6:12: error: A mapping was not expected\n    - run: ${{ matrix }}\n           ^\n"
                     "hint: named values, such as needs, are null without --context FILE\n");
    assert_int_equal(workflow("plan", "--json", MAIN).status, 1);
    assert_int_equal(workflow("matrix", "--json", MAIN).status, 0);
}

TEST(it_follows_calls_inside_the_repository) {
    begin("jobs: {a: {uses: ./.github/workflows/b.yml}, b: {uses: o/r/x.yml@v1}}");
    assert_fails(workflow("check", MAIN), 1, "error: .github/workflows/b.yml: File not found");
    test_write(folder, ".github/workflows/b.yml", LS_TEXT("on: workflow_call\nnope: 1\n"));
    assert_fails(
        test_run("lockstep-workflow", "check", test_format("%s/" MAIN, folder)), 1,
        ".github/workflows/b.yml:2:1: error: Unexpected value 'nope'\nnope: 1\n^\nnote: in a workflow that ");
    test_write(folder, ".github/workflows/b.yml", LS_TEXT("on: workflow_call\n" JOB("")));
    assert_contains(workflow("plan", MAIN).out, "    uses: ./.github/workflows/b.yml\n");
    // A loose file may belong to a repository that is not here.
    test_write(folder, "loose.yml", LS_TEXT("jobs: {a: {uses: ./elsewhere.yml}}"));
    assert_outcome(workflow("check", "loose.yml"), 0, "", "");
}

TEST(it_quotes_no_file_outside_the_repository) {
    const char *outside = test_write(test_folder(), "private.yml", LS_TEXT("private: 1"));
    begin("jobs: {a: {uses: ./link.yml}}");
    assert_int_equal(symlink(outside, test_format("%s/link.yml", folder)), 0);
    assert_fails(workflow("check", MAIN), 1, "error: link.yml: File not found");
    test_write(folder, MAIN,
               ls_text_of(test_format("jobs: {a: {uses: './../../../../../../../..%s'}}", outside)));
    assert_fails(workflow("check", MAIN), 1, "private.yml: File not found");
}

TEST(bad_usage_is_named) {
    begin(JOB(""));
    assert_fails(workflow("--json"), 2, "say check, matrix or plan");
    assert_fails(workflow("lint", MAIN), 2, "lint: not check, matrix or plan");
    assert_fails(workflow("check"), 2, "no file given");
    assert_fails(workflow("check", "--nope", MAIN), 2, "--nope: no such option");
    assert_fails(workflow("check", "-xy", MAIN), 2, "-x: no such option");
    assert_fails(workflow("plan", MAIN, "--status"), 2, "--status: needs a value");
    assert_fails(workflow("plan", "--status", "red", MAIN), 2,
                 "red: --status takes success, failure or cancelled");
    assert_fails(workflow("plan", "--event", "a", "--event", "b", MAIN), 2, "b: a second name for --event");
    assert_fails(workflow("plan", "--context", MAIN, MAIN), 2, "line 1: not valid JSON");
    assert_fails(workflow("plan", "--event", "none.json", MAIN), 2, "none.json: No such file");
    assert_contains(workflow("--help").out, "Usage: lockstep-workflow check");
    assert_contains(workflow("--version").out, "lockstep-workflow ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_reports_each_files_first_error_with_a_caret),
        cmocka_unit_test(json_has_a_line_for_each_file),
        cmocka_unit_test(matrix_lists_the_runs),
        cmocka_unit_test(the_manual_shows_its_examples_plan),
        cmocka_unit_test(plan_takes_values_an_event_and_a_status),
        cmocka_unit_test(plan_details_four_runs_unless_asked_for_all),
        cmocka_unit_test(a_part_that_fails_is_marked_and_explained_once),
        cmocka_unit_test(it_follows_calls_inside_the_repository),
        cmocka_unit_test(it_quotes_no_file_outside_the_repository),
        cmocka_unit_test(bad_usage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
