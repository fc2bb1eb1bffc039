// What a check says has changed, since the baseline or since an earlier build, and how that is accepted.
#include "harness/scene.h"

// The mock's faults, as FAULT TRIGGER pairs.
static const char *build_with(const char *faults) {
    return test_format("%s %s", faulty("wrong", "never"), faults);
}

static void write_project(const char *faults) {
    ls_buffer quoted = harness_buffer();
    json_write_string(&(json_writer){.out = &quoted}, NULL, build_with(faults));
    const char *check = "{\"lang\":\"expr\",\"impl\":\"mine\",\"against\":\"c\",\"corpus\":\"inputs\"}";
    scene_write("lockstep.json",
                test_format("{\"implementations\":{\"mine\":{\"command\":%s}},\"checks\":[%s,%s]}",
                            ls_buffer_text(&quoted).data, check, check));
    ls_buffer_free(&quoted);
}

static void begin(const char *faults) {
    scene_begin();
    scene_inputs("1", "join('a') || 1", "toJSON(2) || 1", "format('b')");
    write_project(faults);
}

TEST(a_run_is_worse_better_or_the_same) {
    begin("reject join");
    assert_refused(lockstep("accept"), "`lockstep check` writes it");
    assert_contains(assert_exit(lockstep("check"), 1).out,
                    "Worse than the baseline: 1 new, 0 fixed, 0 as accepted.");
    assert_exit(lockstep("accept"), 0);
    assert_contains(assert_exit(lockstep("check"), 0).out,
                    "The same as the baseline: 0 new, 0 fixed, 1 as accepted.");
    write_project("reject toJSON");
    assert_contains(assert_exit(lockstep("check"), 1).out,
                    "and worse in part, than the baseline: 1 new, 1 fixed");
    assert_contains(assert_exit(lockstep("accept", "--fixed"), 0).err, "accepted 0, and removed 1 fixed");
    assert_contains(assert_exit(lockstep("check"), 1).out, "Worse than the baseline: 1 new, 0 fixed");
    write_project("");
    assert_exit(lockstep("check"), 0);
}

TEST(a_fixed_bug_cannot_come_back_unseen) {
    begin("reject join");
    assert_exit(lockstep("check"), 1);
    assert_exit(lockstep("accept"), 0);
    write_project("");
    assert_contains(assert_exit(lockstep("check"), 1).out, "Better than the baseline");
    assert_exit(lockstep("accept"), 0);
    assert_exit(shell("rm $(grep -l join inputs/*)"), 0);
    assert_exit(lockstep("check"), 0);
    write_project("reject join");
    assert_contains(assert_exit(lockstep("check"), 1).out, "1 new");
}

TEST(accepting_a_clean_run_keeps_the_cases_that_agree) {
    scene_begin();
    scene_inputs("1", "'zq'", "0 || 'zq'");
    write_project("none '&&' wrong zq");
    assert_exit(lockstep("check"), 1);
    assert_exit(lockstep("accept"), 0);
    scene_write("inputs/later.expr", "false && 'zq'");
    assert_exit(lockstep("check"), 0);
    assert_exit(lockstep("accept"), 0);
    write_project("wrong zq");
    assert_contains(assert_exit(lockstep("check"), 1).out, "agreed when");
}

TEST(a_case_that_was_mended_cannot_break_again_unseen) {
    scene_begin();
    scene_inputs("1", "'zq'", "0 || 'zq'");
    for (int is_mended = 0; is_mended < 2; is_mended++) {
        write_project(is_mended ? "none '||' wrong zq" : "wrong zq");
        assert_exit(lockstep("check"), !is_mended);
        assert_exit(lockstep("accept"), 0);
    }
    write_project("wrong zq");
    assert_contains(assert_exit(lockstep("check"), 1).out, "agreed when");
    assert_exit(lockstep("accept"), 0);
    assert_exit(lockstep("check"), 0);
}

TEST(findings_can_be_accepted_singly_with_a_reason) {
    begin("reject join wrong toJSON");
    assert_exit(lockstep("check"), 1);
    const char *id = test_format("%s", scene_results("lockstep-out/check")->findings.items[0].id);
    assert_refused(lockstep("accept", "expr-000000"), "has no finding expr-000000");
    assert_refused(lockstep("accept", id, "--fixed"), "has no fixed finding");
    assert_exit(lockstep("accept", id, "--reason", "On purpose"), 0);
    assert_contains(assert_exit(lockstep("check"), 1).out, "1 new, 0 fixed, 1 as accepted");
    assert_exit(lockstep("accept"), 0);
    assert_contains(test_read(scene_path("corpora/expr/known.json")), "On purpose");
}

TEST(cases_that_there_was_no_time_to_reduce_can_be_accepted) {
    begin("reject '||'");
    assert_exit(lockstep("check", "--reduce-seconds", "0.000001"), 1);
    assert_exit(lockstep("accept"), 0);
    assert_exit(lockstep("check", "--reduce-seconds", "0.000001"), 0);
    assert_int_equal(scene_results("lockstep-out/check")->runs.items[0].counts.known, 2);
}

TEST(a_run_that_skips_too_much_is_not_the_same) {
    begin("unsupported join");
    test_outcome ran = assert_exit(lockstep("check"), 1);
    assert_contains(ran.out, "\"max_skipped\" sets the share");
    assert_false(ls_text_holds(ran.out, LS_TEXT("The same as")));
}

TEST(a_run_that_stopped_early_is_no_baseline) {
    begin("");
    assert_exit(shell("rm -r inputs"), 0);
    assert_exit(lockstep("check"), 2);
    assert_refused(lockstep("accept"), "stopped early");
}

TEST(entries_from_before_the_project_count_as_the_names) {
    begin("reject join");
    assert_exit(shell("mv lockstep.json later"), 0);
    assert_exit(
        lockstep("diff", "expr", "--impl", build_with("reject join"), "--against", "c", "--corpus", "inputs"),
        1);
    assert_exit(lockstep("accept", "lockstep-out/diff"), 0);
    assert_exit(shell("mv later lockstep.json"), 0);
    assert_exit(lockstep("check"), 0);
}

TEST(two_builds_differ_for_the_better_or_the_worse_and_not_by_a_shared_crash) {
    begin("abort format");
    test_outcome ran =
        assert_exit(lockstep("check", "expr", "--since", build_with("abort format reject join")), 0);
    assert_contains(ran.out, "Better than the earlier build: 0 cases worse, 1 better, 3 the same.");
    write_project("abort format wrong toJSON");
    ran = assert_exit(lockstep("check", "expr", "--since", build_with("abort format")), 1);
    assert_contains(ran.out, "Worse than the earlier build: 1 cases worse, 0 better, 3 the same.");
    assert_contains(scene_results("lockstep-out/check-since")->findings.items[0].minimal.asked.input,
                    "toJSON");
}

TEST(a_users_language_has_a_baseline_too) {
    scene_begin();
    scene_write("list.abnf", "list = 1*DIGIT *(\",\" 1*DIGIT)\n");
    scene_write(
        "adapter.py",
        "import json, sys\n"
        "print(json.dumps({'protocol': 1, 'name': 'lists', 'languages': ['list']}), flush=True)\n"
        "for asked in map(json.loads, sys.stdin):\n"
        "    parts = asked.get('input', '').split(',')\n"
        "    is_ok = all(part.isascii() and part.isdigit() for part in parts) and len(parts) < 4\n"
        "    if 'id' in asked:\n"
        "        print(json.dumps({'id': asked['id'], 'status': 'ok' if is_ok else 'error'}), flush=True)\n");
    scene_write("below/keep", "");
    assert_contains(assert_exit(lockstep("init", "./list.abnf", "exec:python3 adapter.py"), 0).out,
                    "agrees with grammar");
    assert_exit(lockstep("check"), 1);
    assert_exit(shell("cd below && lockstep accept && lockstep check && grep -q '\"./list.abnf' "
                      "../corpora/list/known.json"),
                0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_worse_better_or_the_same),
        cmocka_unit_test(a_fixed_bug_cannot_come_back_unseen),
        cmocka_unit_test(accepting_a_clean_run_keeps_the_cases_that_agree),
        cmocka_unit_test(a_case_that_was_mended_cannot_break_again_unseen),
        cmocka_unit_test(findings_can_be_accepted_singly_with_a_reason),
        cmocka_unit_test(cases_that_there_was_no_time_to_reduce_can_be_accepted),
        cmocka_unit_test(a_run_that_skips_too_much_is_not_the_same),
        cmocka_unit_test(a_run_that_stopped_early_is_no_baseline),
        cmocka_unit_test(entries_from_before_the_project_count_as_the_names),
        cmocka_unit_test(two_builds_differ_for_the_better_or_the_worse_and_not_by_a_shared_crash),
        cmocka_unit_test(a_users_language_has_a_baseline_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
