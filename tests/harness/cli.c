// `cli:COMMAND`: a plain command as an implementation.
#include "harness/scene.h"

static const char *answer_of(const char *impl, const char *input) {
    test_outcome outcome = lockstep("run", "expr", "--impl", impl, "-e", input, "--json", "--timeout", "0.5");
    return strstr(assert_exit(outcome, 0).out.data, "{\"status\"");
}

#define assert_answer(impl, input, part) assert_contains(ls_text_of(answer_of((impl), (input))), (part))

TEST(input_never_meets_a_shell) {
    scene_begin();
    assert_answer("cli:cat {file}", "$(touch x); 'a' \"b\" {file}",
                  "\"ok\",\"text\":\"$(touch x); 'a' \\\"b\\\" {file}\"");
    assert_answer("cli:cat", "`touch x`", "\"text\":\"`touch x`\"");
    assert_text(shell("ls").out, "");
    assert_refused(lockstep("run", "expr", "-e", "1", "--impl", "cli:cat {file} | wc"),
                   "not a plain command");
    assert_refused(lockstep("run", "expr", "-e", "1", "--impl", "cli:./none {file}"),
                   "cannot run ./none: No such");
}

TEST(a_rejection_is_not_a_crash) {
    scene_begin();
    assert_answer("cli:sh {file}", "echo $0: no >&2; exit 2", "\"error\",\"message\":\"input.expr: no\\n\"");
    assert_answer("cli:sh {file}", "kill -SEGV $$", "\"crash\",\"message\":\"it ended with signal 11");
    assert_answer("cli:sh {file}", "echo thread panicked'' at x >&2; exit 101", "\"crash\"");
    assert_answer("cli:sh {file}", "echo 'panicked at x' >&2; exit 1", "\"error\"");
    assert_answer("cli:sh {file}", "sleep 600", "\"timeout\"");
    assert_answer("cli:sh {file}", "sleep 600 & echo done", "\"ok\",\"text\":\"done\\n\"");
    assert_contains(lockstep("run", "expr", "--impl", "cli:yes", "-e", "1").out, "longer than 16 MiB");
}

TEST(files_stay_in_the_cases_folder) {
    scene_begin();
    assert_answer("cli:sh {file}", "cat \"${0%/*}/a/b\"\n%%lockstep file a/b\nhere", "\"text\":\"here\"");
    assert_answer("cli:cat {file}", "1\n%%lockstep file ../b\nx", "\"unsupported\"");
    assert_answer("cli:cat {file}", "1\n%%lockstep file input.expr\nx", "\"unsupported\"");
    assert_answer("cli:cat {file}", "1\n%%lockstep context\n{}", "\"unsupported\"");
    assert_answer("cli:cat {context}", "1\n%%lockstep context\n{\"a\":1}", "\"text\":\"{\\\"a\\\":1}\"");
}

static verdict compare_texts(const char *ours, const char *theirs, const char *kind) {
    ls_arena scratch = harness_arena();
    answer a = {ANSWER_OK, .fields[FIELD_TEXT] = ls_text_of(ours)};
    answer b = {ANSWER_OK, .fields = {[FIELD_KIND] = ls_text_of(kind), [FIELD_TEXT] = ls_text_of(theirs)}};
    comparison how = {language_named("expr"), COMPARE_MESSAGE, true};
    verdict outcome = compare_answers(&how, &(request){0}, &a, &b, &scratch);
    ls_arena_free(&scratch);
    return outcome;
}

TEST(json_is_compared_by_value) {
    assert_int_equal(compare_texts("{\"b\":[0.1],\"a\":\"\\u00e9\"}",
                                   "{ \"a\": \"\xC3\xA9\", \"b\": [0.10000000000000001] }\n", NULL),
                     VERDICT_AGREED);
    assert_int_equal(compare_texts("[0.1]", "[0.10000000000000002]", NULL), VERDICT_VALUE);
    assert_int_equal(compare_texts("{\"a\":1}", "{\"b\":1}", NULL), VERDICT_VALUE);
    assert_int_equal(compare_texts("\"a\\u0000b\"", "\"a\\u0000c\"", NULL), VERDICT_VALUE);
    assert_int_equal(compare_texts("[]", "{}", NULL), VERDICT_VALUE);
    assert_int_equal(compare_texts("1000000000000000\n", "1E+15", "Number"), VERDICT_VALUE);
    assert_int_equal(compare_texts("1E+15\n", "1E+15", "Number"), VERDICT_AGREED);
}

TEST(cases_run_at_once_and_answer_in_order) {
    scene_begin();
    scene_inputs("1", "2", "3", "'a'");
    // Each waits for all to have started.
    scene_write(
        "adapter",
        "touch \"started $$\"; while [ $(ls started* | wc -l) -lt 4 ]; do sleep 0.01; done; cat \"$1\"");
    assert_exit(lockstep("diff", "expr", "--impl", "cli:sh adapter {file}", "--against", "c", "--corpus",
                         "inputs", "--jobs", "4", "--no-reduce"),
                1);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 3);
    assert_text(last_diff()->findings.items[0].minimal.answers[IMPL].fields[FIELD_TEXT], "'a'");
}

TEST(a_command_can_be_recorded) {
    scene_begin();
    scene_inputs("1", "2");
    assert_refused(lockstep("record", "expr", "--oracle", "cli:cat", "--corpus", "inputs"), "--name");
    assert_exit(lockstep("record", "expr", "--oracle", "cli:cat", "--corpus", "inputs", "--name", "cat"), 0);
    assert_exit(lockstep("diff", "expr", "--against", "recorded:cat"), 0);
    assert_exit(lockstep("diff", "expr", "--corpus", "corpora/expr/recorded/cat.jsonl.gz"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 2);
}

TEST(what_is_not_json_is_not_forgiven) {
    const char *pairs[][2] = {
        {"\"a\tb\"", "\"a\\tb\""}, {"[01]", "[1]"}, {"[-01]", "[-1]"},         {"1.", "1"},
        {"-.5", "-0.5"},           {"[\1]", "[]"},  {"\xEF\xBB\xBF[1]", "[1]"}};
    for (size_t i = 0; i < LS_COUNT(pairs); i++)
        assert_int_equal(compare_texts(pairs[i][0], pairs[i][1], NULL), VERDICT_VALUE);
    assert_int_equal(compare_texts("[100,-0.05,1e-07,\"\\\\\",\"\\\"01\",true,0]",
                                   "[1E+02, -5e-2, 0.0000001, \"\\\\\", \"\\\"01\", true, 0.00]", NULL),
                     VERDICT_AGREED);
}

TEST(a_command_gets_the_cases_own_op_and_name) {
    scene_begin();
    assert_answer("cli:cat", "1\n%%lockstep op\ntokens\n", "\"ok\",\"text\":\"1\"");
    scene_write("case.jsonnet", "[std.thisFile, import 'a']\n%%lockstep file a\nstd.thisFile");
    assert_exit(lockstep("diff", "jsonnet", "--impl", "cli:lockstep-jsonnet {file}", "--against", "c",
                         "--corpus", "case.jsonnet"),
                0);
    assert_refused(lockstep("diff", "--impl", "cli:lockstep-jsonnet {file}"), "name a language");
}

TEST(hanging_on_everything_ends_the_run) {
    scene_begin();
    assert_refused(lockstep("diff", "expr", "--impl", "cli:sleep 600", "--timeout", "0.05", "--no-reduce"),
                   "each of its first 3 cases");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_never_meets_a_shell),
        cmocka_unit_test(a_rejection_is_not_a_crash),
        cmocka_unit_test(files_stay_in_the_cases_folder),
        cmocka_unit_test(json_is_compared_by_value),
        cmocka_unit_test(cases_run_at_once_and_answer_in_order),
        cmocka_unit_test(a_command_can_be_recorded),
        cmocka_unit_test(what_is_not_json_is_not_forgiven),
        cmocka_unit_test(a_command_gets_the_cases_own_op_and_name),
        cmocka_unit_test(hanging_on_everything_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
