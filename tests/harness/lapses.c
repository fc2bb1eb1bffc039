// A failure that no single input repeats is a finding, and a side that is only slow has none.
#include "harness/scene.h"

#define diff_numbers(impl, ...)                                                                              \
    lockstep("diff", "expr", "--impl", (impl), "--against", "c", "--corpus", "inputs.jsonl", __VA_ARGS__)

// The run's only finding.
static const finding *only_lapse(test_outcome outcome, const char *said) {
    assert_contains(assert_exit(outcome, 1).out, "that no single input repeats");
    const results *left = last_diff();
    assert_int_equal(left->findings.count, 1);
    assert_int_equal(left->runs.items[0].counts.differing, 0);
    const finding *found = &left->findings.items[0];
    assert_true(finding_is_lapse(found));
    assert_contains(found->minimal.answers[found->lapse.side].fields[FIELD_MESSAGE], said);
    return found;
}

TEST(dying_on_every_thousandth_request) {
    scene_begin();
    scene_write_numbers(5500);
    test_outcome outcome = diff_numbers(faulty("die", "#1000"), "--jobs", "1");
    assert_contains(outcome.out, "exit status 3\n  | the mock gives up");
    const finding *found = only_lapse(outcome, "the mock gives up");
    assert_between(found->count, 5, 7);
    const char *id = test_format("%s", found->id);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 5500);
    // The requests that it keeps bring the failure about again.
    assert_exit(
        shell(test_format("%s <lockstep-out/diff/%s.requests", faulty("die", "#1000") + strlen("exec:"), id)),
        3);
    assert_contains(lockstep("report", "lockstep-out", "--junit", "-").out,
                    "No single input repeats this failure");
}

TEST(garbage_now_and_then) {
    scene_begin();
    scene_write_numbers(100);
    only_lapse(diff_numbers(faulty("garbage", "#40"), "--jobs", "1"), "Warning: ");
    only_lapse(diff_numbers(faulty("flood", "@40"), "--jobs", "1"), "longer than 16 MiB");
    const finding *found = only_lapse(
        lockstep("diff", "expr", "--against", faulty("wrong-id", "#40"), "--corpus", "inputs.jsonl"),
        "\"id\"");
    assert_int_equal(found->lapse.side, AGAINST);
}

TEST(a_command_that_crashes_now_and_then) {
    scene_begin();
    scene_write_numbers(20);
    const finding *found = only_lapse(diff_numbers(faulty_command("abort", "%7"), "--jobs", "1"), "gives up");
    assert_int_equal(found->count, 3);
    assert_text(found->minimal.asked.input, "7");
}

TEST(hanging_once) {
    scene_begin();
    scene_write_numbers(10);
    only_lapse(diff_numbers(faulty("hang", "@5"), "--timeout", "1"), "no reply");
    assert_exit(shell("rm asked"), 0);
    only_lapse(diff_numbers(faulty_command("hang", "@5"), "--timeout", "1"), "no reply");
}

TEST(holding_back_slow_replies_is_no_hang) {
    scene_begin();
    scene_write_numbers(5);
    // It answers when it has read all five, after longer than the timeout for one.
    scene_write("adapter",
                test_format("[ -e started ] && %s; touch started; head -n 6 | (%s) | (read -r hello; "
                            "echo \"$hello\"; tac | tac)",
                            faulty("dawdle", "") + strlen("exec:"), faulty("dawdle", "") + strlen("exec:")));
    assert_exit(diff_numbers("exec:sh adapter", "--timeout", "1"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 5);
}

TEST(ending_badly) {
    scene_begin();
    scene_write_numbers(3);
    const finding *found =
        only_lapse(diff_numbers("exec:lockstep serve; echo leaked >&2; exit 23", "--jobs", "1"),
                   "exit status 23\nleaked");
    assert_text(found->minimal.asked.input, "3");
    only_lapse(diff_numbers("exec:lockstep serve; echo bye", "--jobs", "1"),
               "after its last reply it printed: bye");
}

TEST(a_failure_while_reducing_is_kept_too) {
    scene_begin();
    scene_inputs("format('{0}', 7) || (1 == 2)");
    const char *impl = test_format("%s wrong 7", faulty("die", "@3"));
    assert_exit(lockstep("diff", "expr", "--impl", impl, "--against", "c", "--corpus", "inputs"), 1);
    assert_contains(test_read(scene_path("lockstep-out/diff/findings.json")), "the mock gives up");
}

TEST(a_crash_of_one_input_explains_no_other_failure) {
    scene_begin();
    scene_write_numbers(20);
    assert_exit(diff_numbers(test_format("%s die 17", faulty("garbage", "@3")), "--no-reduce"), 1);
    assert_int_equal(last_diff()->findings.count, 2);
}

TEST(it_can_be_accepted_but_then_covers_no_other) {
    scene_begin();
    scene_write_numbers(20);
    scene_write("adapter", faulty("die", "#15") + strlen("exec:"));
    const char *id = only_lapse(diff_numbers("exec:sh adapter", "--jobs", "1"), "status 3")->id;
    assert_exit(lockstep("add", "lockstep-out/diff", id, "--known", "it leaks"), 0);
    assert_exit(diff_numbers("exec:sh adapter", "--jobs", "1"), 0);
    scene_write("adapter", faulty("garbage", "#15") + strlen("exec:"));
    only_lapse(diff_numbers("exec:sh adapter", "--jobs", "1"), "Warning");
}

TEST(a_command_without_findings_fails_too) {
    scene_begin();
    scene_write_numbers(20);
    test_outcome outcome =
        lockstep("record", "expr", "--oracle", faulty("die", "#15"), "--corpus", "inputs.jsonl");
    assert_contains(assert_exit(outcome, 1).err, "no single input repeats it");
    assert_exit(lockstep("run", "expr", "-e", "1", "--impl", faulty_command("abort", "@1")), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dying_on_every_thousandth_request),
        cmocka_unit_test(garbage_now_and_then),
        cmocka_unit_test(a_command_that_crashes_now_and_then),
        cmocka_unit_test(hanging_once),
        cmocka_unit_test(holding_back_slow_replies_is_no_hang),
        cmocka_unit_test(ending_badly),
        cmocka_unit_test(a_failure_while_reducing_is_kept_too),
        cmocka_unit_test(a_crash_of_one_input_explains_no_other_failure),
        cmocka_unit_test(it_can_be_accepted_but_then_covers_no_other),
        cmocka_unit_test(a_command_without_findings_fails_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
