// How a night's findings are told from those before, and what a night that went wrong comes to. Only checks
// run here, since they need no fuzzer.
#include "campaign/nights.h"

#define checks(...) nightly("--only", "check-*", __VA_ARGS__)

static test_outcome night(const char *faults, int status) {
    set_faults(faults);
    return assert_exit(checks("--seconds", "1"), status);
}

TEST(a_night_is_red_until_each_finding_is_fixed_or_accepted) {
    begin_project();
    scene_inputs("true", "11", "'b'");
    night("die 11", 1);
    assert_text(reported(), "11:new");
    night("die 11", 1);
    assert_text(reported(), "11:open");
    assert_contains(report_file("junit.xml"), "failures=\"1\"");

    assert_contains(night("die 11 reject b", 1).out, "1 new finding, and 1 earlier finding is still open");
    assert_text(reported(), "'b':new 11:open");
    night("reject b", 1);
    assert_text(reported(), "'b':open 11:fixed");
    assert_contains(report_file("junit.xml"), "failures=\"1\"");

    assert_exit(lockstep("accept", "out/report", "--reason", "On purpose"), 0);
    night("reject b", 0);
    assert_text(reported(), "'b':known");
    assert_int_equal(count_of(report_file("junit.xml"), "<failure"), 0);
    night("die 11 reject b", 1);
    assert_text(reported(), "'b':known 11:new");
    assert_contains(night("", 1).out, "1 known finding is fixed");
}

TEST(only_a_job_that_finished_shows_that_a_finding_is_fixed) {
    begin_project();
    scene_inputs("true", "11");
    night("die 11", 1);
    scene_inputs("true", "false"); // no input shows it any more, but it is there
    night("die 11", 1);
    assert_text(reported(), "11:open");
    scene_write("mine.sh", "echo no such build >&2");
    assert_contains(assert_exit(checks("--seconds", "1"), 1).out, "Incomplete: check-expr: ");
    assert_text(reported(), "11:open");
    assert_exit(checks("--forget", test_format("%s", scene_results("out/state")->findings.items->id)), 2);
    assert_text(reported(), "");
    assert_contains(report_file("junit.xml"), "no such build");
}

// Each shard has a check of its own on the same pair, and so its own minimal input.
TEST(a_cause_that_two_shards_met_is_one_finding) {
    begin_project();
    scene_write("lockstep.json",
                "{\"implementations\": {\"mine\": {\"command\": \"exec:exec sh mine.sh\"}}, \"checks\": ["
                "{\"name\": \"a\", \"lang\": \"expr\", \"impl\": [\"mine\"], \"against\": \"c\", \"corpus\": "
                "[\"a\"]},"
                "{\"name\": \"b\", \"lang\": \"expr\", \"impl\": [\"mine\"], \"against\": \"c\", \"corpus\": "
                "[\"b\"]}]}");
    scene_write("a/1.expr", "startsWith('ab', 'c')");
    scene_write("b/1.expr", "startsWith(1, 2)");
    scene_write("b/2.expr", "11");
    set_faults("reject startsWith die 11");
    assert_exit(checks("--shard", "1/2"), 0);
    assert_exit(checks("--shard", "2/2"), 0);
    // The reducer may well reach the same input from both.
    assert_exit(shell("sed -i 's/expr-\\([0-9a-f]\\{6\\}\\)/expr-b\\1/g' out/shards/2-of-2/*/findings*"), 0);
    assert_exit(checks("--shard", "merge"), 1);
    assert_int_equal(count_of(reported(), ":new"), 2);
    assert_int_equal(count_of(reported(), "startsWith"), 1);
    assert_exit(lockstep("accept", "out/report", "--reason", "On purpose"), 0);
    assert_exit(lockstep("check"), 0);
}

static void write_vote(const char *impls) {
    scene_write(
        "lockstep.json",
        test_format("{\"checks\": [{\"lang\": \"bits.abnf\", \"impl\": [%s], \"corpus\": [\"a.bits\"]}]}",
                    impls));
}

TEST(a_vote_is_merged_and_an_implementation_that_leaves_it_is_not_fixed) {
    begin_project();
    scene_write("bits.abnf", "bits = 1*4BIT\n");
    scene_write("a.bits", "1");
    write_vote("\"cli:cat\", \"cli:cat -\", \"cli:tr 1 0\"");
    assert_exit(checks("--seconds", "1"), 1);
    assert_int_equal(ballot_standing(&scene_results("out/report")->findings.items->votes), STANDING_ALONE);
    // The majority must be asked to see that this is tonight's finding.
    assert_exit(shell("sed -i 's/\"bits-/\"bits-old/' out/state/findings.json"), 0);
    assert_exit(checks("--seconds", "1"), 1);
    assert_text(reported(), "1:open");
    write_vote("\"cli:cat\", \"cli:cat -\"");
    assert_exit(checks("--seconds", "1"), 1);
    assert_text(reported(), "1:open");
}

TEST(a_missing_shard_fails_the_merge) {
    begin_project();
    scene_inputs("true");
    set_faults("");
    assert_exit(checks("--shard", "2/2"), 0);
    assert_contains(assert_exit(checks("--shard", "merge"), 2).out, "no shard has check-expr");
    const char *const forms[] = {"summary.md", "junit.xml", "report.html"};
    for (size_t i = 0; i < LS_COUNT(forms); i++)
        assert_contains(report_file(forms[i]), "shard 1 of 2: it is missing");
}

TEST(the_first_releases_state_opens_whole) {
    begin_project();
    scene_inputs("true");
    restore_format_1();
    size_t count = scene_results("out/state")->findings.count;
    lockstep_text inputs = shell("cat out/state/corpus/*/*").out;
    night("", 1);
    assert_int_equal(count_of(reported(), ":open"), count);
    assert_int_equal(
        count_of(test_read(scene_path("out/state/findings.json")), "\"first_seen\": \"2027-01-02T"), count);
    assert_int_equal(count_of(report_file("nights.jsonl"), "\n"), 2);
    assert_texts_equal(shell("cat out/state/corpus/*/*").out, inputs);
}

TEST(slips_are_named_and_lose_nothing) {
    begin_project();
    scene_inputs("true");
    set_faults("");
    assert_refused(nightly("--shard", "3/2"), "--shard takes I/N");
    assert_refused(nightly("--shard", "merge"), "no shard to merge");
    assert_refused(nightly("--only", "hunt"), "no job matches 'hunt'; there are: check-expr hunt-expr");
    assert_refused(lockstep("fuzz", "--target", "exp"), "no target matches 'exp'");
    scene_write("out/report/mine.txt", "mine");
    assert_refused(checks("--seconds", "1"), "is not the report of a night");
    assert_text(report_file("mine.txt"), "mine");
    scene_write("out/state/findings.json", "{");
    assert_refused(checks("--seconds", "1"), "state/findings.json:1: not valid JSON");
    scene_begin();
    assert_refused(nightly("--seconds", "1"), "there is no lockstep.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_night_is_red_until_each_finding_is_fixed_or_accepted),
        cmocka_unit_test(only_a_job_that_finished_shows_that_a_finding_is_fixed),
        cmocka_unit_test(a_cause_that_two_shards_met_is_one_finding),
        cmocka_unit_test(a_vote_is_merged_and_an_implementation_that_leaves_it_is_not_fixed),
        cmocka_unit_test(a_missing_shard_fails_the_merge),
        cmocka_unit_test(the_first_releases_state_opens_whole),
        cmocka_unit_test(slips_are_named_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
