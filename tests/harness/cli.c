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

// The report is in a file of its own, since a case that holds such words may only be quoted.
static void assert_reported(const char *report, const char *ending, const char *status) {
    scene_write("report", report);
    assert_answer("cli:sh {file}", test_format("cat report %s", ending),
                  test_format("{\"status\":\"%s\"", status));
}

TEST(a_runtimes_report_is_a_crash) {
    const char *python =
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 1\n";
    scene_begin();
    assert_reported(python, ">&2; exit 1", "crash");
    assert_reported(python, "; exit 1", "crash");
    assert_reported(python, ">&2 | cat", "crash");
    assert_reported("a.js:1\nthrow 1\n^\n1\n\nNode.js v18.19.0\n", ">&2; exit 1", "crash");
    assert_reported("TypeError: f is not a function\n    at g (/a.js:1:1)\n", ">&2; exit 1", "crash");
    assert_reported("a.rb:1:in `f': undefined method (NoMethodError)\n", ">&2; exit 1", "crash");
    assert_reported("sjsonnet.Error: no\n    at [Error].(main.jsonnet:1:1)\n", ">&2; exit 1", "error");
    assert_reported("TypeError: cannot add a string to a number\n", ">&2; exit 1", "error");
}

TEST(a_scripts_exit_status_tells_what_became_of_its_command) {
    scene_begin();
    for (int signal = 6; signal <= 11; signal++)
        assert_answer("cli:sh {file}", test_format("exit %d", 128 + signal), "\"crash\"");
    assert_answer("cli:sh {file}", "timeout 0.01 sleep 600", "\"timeout\"");
    assert_answer("cli:sh {file}", "exit 255", "\"error\"");
    assert_refused(lockstep("run", "expr", "--impl", "cli:sh {file}", "-e", "./absent"), "exit status 127");
    assert_refused(lockstep("run", "expr", "--impl", "cli:sh {file}", "-e", "/"), "exit status 126");
    assert_refused(lockstep("run", "expr", "--impl", "cli:bash {file}", "-e", "absent; exit 1"),
                   "cannot find");
    assert_refused(lockstep("run", "expr", "--impl", "cli:sh absent {file}", "-e", "("), "cannot find");
    assert_answer("cli:sh {file}", "sh -c 'kill -KILL $$' || exit 1", "\"crash\"");
}

static test_outcome diff_jsonnet(const char *impl, const char *level) {
    return lockstep("diff", "jsonnet", "--impl", impl, "--against", "c", "--corpus", "cases", "--compare",
                    level);
}

static void assert_counts(uint64_t agreed, uint64_t left_out) {
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, agreed);
    assert_int_equal(last_diff()->runs.items[0].counts.left_out, left_out);
}

TEST(a_program_does_not_see_the_scratch_folder) {
    scene_begin();
    scene_write("cases/a.jsonnet", "[std.length(std.thisFile), std.split(std.thisFile, '/')]");
    scene_write("cases/b.jsonnet", "1");
    scene_write("bin/outer", "sh bin/inner \"$1\"");
    scene_write("bin/inner", "lockstep-jsonnet \"$1\"");
    assert_exit(diff_jsonnet("cli:sh bin/outer {file}", "value"), 0);
    assert_counts(2, 0);
    assert_text(shell("ls bin").out, "inner\nouter\n");

    scene_write("bin/inner", "cd /; lockstep-jsonnet \"$1\"");
    assert_exit(diff_jsonnet("cli:sh bin/outer {file}", "value"), 0);
    assert_counts(1, 1);
    assert_exit(diff_jsonnet("cli:lockstep-jsonnet -", "value"), 0);
    assert_counts(1, 1);
}

TEST(the_message_level_holds_a_command_to_the_messages) {
    scene_begin();
    scene_write("cases/a.jsonnet", "local f() = error 'no'; f()");
    scene_write("cases/b.jsonnet", "(");
    assert_exit(diff_jsonnet("cli:lockstep-jsonnet {file}", "message"), 0);
    scene_write("mute", "lockstep-jsonnet \"$1\" 2>/dev/null");
    const char *mute = "cli:sh mute {file}";
    assert_exit(diff_jsonnet(mute, "value"), 0);
    assert_exit(diff_jsonnet(mute, "message"), 1);
}

TEST(a_case_that_names_an_outside_file_is_not_sent) {
    scene_begin();
    scene_write("private", "the secret");
    const char *path = scene_path("private");
    const char *const programs[] = {test_format("importstr '%s'", path),
                                    test_format("[1, importbin /**/ @'%s']", path),
                                    test_format("importstr ('%s')", path),
                                    test_format("` importstr '%s'", path),
                                    test_format("import 'a'\n%%%%lockstep file a\nimportstr '%s'", path),
                                    test_format("importstr '%s'\n%%%%lockstep file %s\nown", path, path),
                                    "importstr 'pri\\u0076ate'",
                                    "importstr '../private'"};
    scene_write("cases/own.jsonnet",
                "['import', importstr 'a'] // import 'b'\n%%lockstep file a\nimport 'c'");
    for (size_t i = 0; i < LS_COUNT(programs); i++)
        scene_write(test_format("cases/%zu.jsonnet", i), programs[i]);
    scene_write("command", "echo >>calls; lockstep-jsonnet -J . \"$1\"");
    assert_exit(diff_jsonnet("cli:sh command {file}", "value"), 0);
    assert_counts(1, LS_COUNT(programs));
    assert_text(test_read(scene_path("calls")), "\n");

    const char *const templates[] = {"{+ ../private}", "{+ /private}", "{# ../private.tpl}"};
    for (size_t i = 0; i < LS_COUNT(templates); i++)
        assert_contains(lockstep("run", "template", "--impl", "cli:cat", "-e", templates[i]).out,
                        "unsupported");
    assert_contains(
        lockstep("run", "template", "--impl", "cli:cat {file}", "-e", "{+ a}\n%%lockstep file a\n", "--json")
            .out,
        "\"status\":\"ok\"");
}

// As the first release wrote it.
TEST(an_old_recording_of_a_command_still_serves) {
    scene_begin();
    const char *lines =
        "{\"format\":1,\"lang\":\"jsonnet\",\"oracle\":\"mine\",\"text_only\":true,\"cases\":2,\"setup\":{}}"
        "\n"
        "{\"lang\":\"jsonnet\",\"input\":\"[0.1]\",\"answer\":{\"status\":\"ok\",\"text\":\"[0.1]\\n\"}}\n"
        "{\"lang\":\"jsonnet\",\"input\":\"import "
        "'a'\",\"answer\":{\"status\":\"error\",\"message\":\"no\"}}\n";
    scene_write("mine.jsonl", lines);
    assert_exit(lockstep("diff", "jsonnet", "--corpus", "mine.jsonl"), 0);
    assert_counts(2, 0);
    const char *record = "lockstep record jsonnet --oracle 'cli:grep .' --name mine --out mine.jsonl";
    assert_contains(assert_exit(shell(test_format("%s --check", record)), 0).out, "No drift: 0 of 1");
    assert_exit(shell(test_format("%s --corpus mine.jsonl", record)), 0);
    assert_text(test_read(scene_path("mine.jsonl")), lines);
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
        cmocka_unit_test(a_runtimes_report_is_a_crash),
        cmocka_unit_test(a_scripts_exit_status_tells_what_became_of_its_command),
        cmocka_unit_test(a_program_does_not_see_the_scratch_folder),
        cmocka_unit_test(the_message_level_holds_a_command_to_the_messages),
        cmocka_unit_test(a_case_that_names_an_outside_file_is_not_sent),
        cmocka_unit_test(an_old_recording_of_a_command_still_serves),
        cmocka_unit_test(files_stay_in_the_cases_folder),
        cmocka_unit_test(cases_run_at_once_and_answer_in_order),
        cmocka_unit_test(a_command_can_be_recorded),
        cmocka_unit_test(a_command_gets_the_cases_own_op_and_name),
        cmocka_unit_test(hanging_on_everything_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
