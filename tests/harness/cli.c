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
        cmocka_unit_test(cases_run_at_once_and_answer_in_order),
        cmocka_unit_test(a_command_can_be_recorded),
        cmocka_unit_test(a_command_gets_the_cases_own_op_and_name),
        cmocka_unit_test(hanging_on_everything_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
