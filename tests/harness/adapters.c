// An adapter that misbehaves costs one case, and the right one.
#include "harness/scene.h"

static test_outcome diff_with(const char *impl) {
    return lockstep("diff", "expr", "--impl", impl, "--against", "c", "--corpus", "inputs", "--timeout", "1",
                    "--known", "none", "--no-reduce");
}

static void assert_blamed(const char *fault, verdict class, const char *said) {
    scene_begin();
    scene_inputs("1", "2", "'boom'", "3", "github.ref");
    test_outcome outcome = assert_exit(diff_with(faulty(fault, "boom")), 1);
    assert_contains(outcome.err, "failed on `'boom'`");
    assert_contains(outcome.err, said);
    assert_null(memchr(outcome.err.data, '\033', outcome.err.length));
    assert_null(memchr(outcome.out.data, '\033', outcome.out.length));
    const results *left = last_diff();
    assert_int_equal(left->runs.items[0].counts.agreed, 4);
    assert_int_equal(left->findings.count, 1);
    assert_text(left->findings.items[0].minimal.asked.input, "'boom'");
    assert_int_equal(left->findings.items[0].minimal.outcome, class);
}

TEST(dying) {
    assert_blamed("die", VERDICT_CRASH, "exit status 3\n  | the mock gives up");
    assert_blamed("abort", VERDICT_CRASH, "signal 9");
}

TEST(hanging) {
    assert_blamed("hang", VERDICT_TIMEOUT, "no reply in 1 s");
}

TEST(closing_its_output) {
    assert_blamed("close", VERDICT_CRASH, "it ended");
}

TEST(flooding) {
    assert_blamed("flood", VERDICT_CRASH, "longer than 16 MiB");
    assert_blamed("flood-log", VERDICT_TIMEOUT, "no reply");
    assert_blamed("flood-lines", VERDICT_TIMEOUT, "no reply");
}

TEST(printing_garbage) {
    assert_blamed("garbage", VERDICT_CRASH, "not a JSON object in UTF-8: Warning: <U+001B>[31mred");
    assert_blamed("wrong-id", VERDICT_CRASH, "does not have the \"id\" 3");
    assert_blamed("bad-status", VERDICT_CRASH, "\"status\" is not");
}

TEST(what_happens_after_a_reply_is_not_the_next_inputs_fault) {
    scene_begin();
    scene_inputs("1", "'boom'", "3", "'boom' || 1", "5");
    assert_exit(diff_with(faulty("die-after", "boom")), 1);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 5);
    assert_true(finding_is_lapse(&last_diff()->findings.items[0]));
    assert_exit(diff_with(faulty("crlf", "")), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 5);
}

TEST(failing_to_start) {
    scene_begin();
    scene_inputs("1");
    assert_refused(diff_with(faulty("no-hello", "")),
                   "exit status 1 before its hello line\n  | cannot find module");
    assert_refused(diff_with(faulty("protocol", "")), "\"protocol\" is not 1");
    assert_refused(diff_with("exec:echo hello"), "not the protocol's hello: hello");
    assert_refused(diff_with("exec:./missing"), "exit status 127");
    assert_refused(diff_with("exec:"), "names no implementation");
    assert_refused(diff_with("nobody"), "no implementation called 'nobody'");
    assert_refused(diff_with("js"), "js is not installed: install Node.js");
    assert_refused(lockstep("diff", "fromjson", "--impl", faulty("", "")), "does not implement fromjson");
}

TEST(failing_on_everything_ends_the_run) {
    scene_begin();
    assert_refused(lockstep("diff", "expr", "--impl", faulty("die", ""), "--no-reduce"),
                   "each of its first 20 cases");
}

TEST(unsupported_is_not_agreement) {
    scene_begin();
    scene_inputs("1", "'boom'");
    assert_contains(assert_exit(diff_with(faulty("unsupported", "boom")), 1).out, "1 unsupported");
    assert_int_equal(tally_compared(&last_diff()->runs.items[0].counts), 1);
    assert_refused(diff_with(faulty("unsupported", "")), "nothing was compared");
}

TEST(full_pipes_do_not_deadlock) {
    scene_begin();
    for (int i = 0; i < 150; i++) scene_write(test_format("inputs/%d", i), test_format("'%20000d'", i));
    assert_exit(lockstep("diff", "expr", "--impl", faulty("", ""), "--against", "exec:lockstep serve",
                         "--corpus", "inputs"),
                0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 150);
}

TEST(no_child_outlives_the_run) {
    scene_begin();
    scene_inputs("1");
    assert_exit(diff_with("exec:sleep 600 & echo $! >child; lockstep serve"), 0);
    assert_ended("child");
}

TEST(an_interrupt_keeps_the_findings) {
    scene_begin();
    scene_inputs("1", "2");
    scene_write("adapter",
                "echo $$ >child; echo '{\"protocol\":1,\"languages\":[\"expr\"]}'\n"
                "echo '{\"id\":1,\"status\":\"error\"}'; sleep 1; kill -INT $(cat parent); sleep 600");
    test_outcome outcome = shell(
        "echo $$ >parent; exec lockstep diff expr --impl 'exec:sh adapter' --against c --corpus inputs");
    assert_contains(assert_exit(outcome, 2).out, "Stopped early. 1 new finding");
    assert_true(last_diff()->was_interrupted);
    assert_text(last_diff()->findings.items[0].minimal.asked.input, "1");
    assert_ended("child");
}

TEST(a_hangup_is_ignored_under_nohup) {
    scene_begin();
    scene_inputs("1");
    assert_exit(shell("echo $$ >parent; exec nohup lockstep diff expr --against c --corpus inputs "
                      "--impl 'exec:kill -HUP $(cat parent); lockstep serve'"),
                0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dying),
        cmocka_unit_test(hanging),
        cmocka_unit_test(closing_its_output),
        cmocka_unit_test(flooding),
        cmocka_unit_test(printing_garbage),
        cmocka_unit_test(what_happens_after_a_reply_is_not_the_next_inputs_fault),
        cmocka_unit_test(failing_to_start),
        cmocka_unit_test(failing_on_everything_ends_the_run),
        cmocka_unit_test(unsupported_is_not_agreement),
        cmocka_unit_test(full_pipes_do_not_deadlock),
        cmocka_unit_test(no_child_outlives_the_run),
        cmocka_unit_test(an_interrupt_keeps_the_findings),
        cmocka_unit_test(a_hangup_is_ignored_under_nohup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
