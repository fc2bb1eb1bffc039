// Reduction, grouping by cause, and `lockstep add`. c-next differs from c on negative zero, and the mock
// wherever it is told to.
#include "harness/scene.h"

static lockstep_text reduced(const char *input, const char *impl) {
    return assert_exit(
               lockstep("reduce", "expr", "-e", input, "--impl", impl, "--against", "c", "--timeout", "0.3"),
               0)
        .out;
}

TEST(it_cuts_along_the_tree) {
    scene_begin();
    assert_text(reduced("format('{0} and {1}', github.ref == 'main' || toJSON(matrix.*), -0.0e7)", "c-next"),
                "-0");
    assert_text(
        reduced("contains(join(fromJSON('[1, 2]'), 'a boom b'), github.ref)", faulty("wrong", "boom")),
        "'boom'");
}

TEST(input_that_does_not_parse_shrinks_too) {
    scene_begin();
    assert_text(reduced("((a [ 'x', \xC3\xA9 boom ) } ,, 12", faulty("die", "boom")), "boom");
    scene_write("lenient", "sed -u 's/0b0/0/g;s/,)/)/g' | lockstep serve");
    assert_text(reduced("endsWith(0b0, 1)", "exec:sh lenient"), "0b0");
    assert_text(reduced("contains(contains(join(0,), 1), 1)", "exec:sh lenient"), "join(0,)");
}

TEST(a_hang_is_reduced) {
    scene_begin();
    assert_text(reduced("1 || 7", faulty("hang", "7")), "7");
}

TEST(names_give_way_to_their_values) {
    scene_begin();
    assert_text(
        reduced("fromJSON(some.thing)\n%%lockstep context\n{\"some\":{\"other\":[1],\"thing\":\"-0.0\"}}",
                "c-next"),
        "-0");
}

TEST(the_other_parts_of_a_case_shrink) {
    scene_begin();
    assert_text(
        reduced("7\n%%lockstep options\n{\"max_memory\":5000}\n%%lockstep file a\n1", faulty("wrong", "7")),
        "7");
}

static const char *two_faults(void) {
    return test_format("%s wrong 77", faulty("reject", "8"));
}

TEST(it_keeps_to_the_same_divergence) {
    scene_begin();
    assert_text(reduced("1277 || 3", two_faults()), "77");
    assert_text(reduced("77 || 183", two_faults()), "8");
}

TEST(agreement_cannot_be_reduced) {
    scene_begin();
    assert_refused(lockstep("reduce", "expr", "-e", "1", "--impl", "c-next", "--against", "c"),
                   "nothing to reduce");
    assert_refused(lockstep("reduce", "expr", "-e", "1"),
                   "runner is not installed, so name an implementation");
    assert_contains(
        assert_exit(lockstep("reduce", "expr", "-e", "(7)", "--impl", faulty("wrong", "7")), 0).err,
        "c stands in");
}

static test_outcome diff_inputs(const char *impl) {
    return lockstep("diff", "expr", "--impl", impl, "--against", "c", "--corpus", "inputs");
}

TEST(one_cause_is_one_finding_with_a_steady_id) {
    scene_begin();
    scene_inputs("1", "true && -0.0", "format('<{0}>', -0e5)", "contains(-0, '-')", "toJSON(-.0)");
    assert_exit(diff_inputs("exec:lockstep serve --next"), 1);
    assert_int_equal(last_diff()->findings.count, 1);
    const finding *found = &last_diff()->findings.items[0];
    assert_text(found->minimal.asked.input, "-0");
    assert_int_equal(found->count, 4);
    assert_true(found->is_confirmed);
    const char *id = test_format("%s", found->id);

    scene_begin();
    scene_inputs("case(false, 1, -00.000)");
    assert_exit(diff_inputs("exec:lockstep serve --next"), 1);
    assert_string_equal(last_diff()->findings.items[0].id, id);
    assert_text(last_diff()->findings.items[0].original, "case(false, 1, -00.000)");
}

TEST(a_divergence_met_on_the_way_is_its_own_finding) {
    scene_begin();
    scene_inputs("77 || 183");
    assert_exit(diff_inputs(two_faults()), 1);
    const finding_list *found = &last_diff()->findings;
    assert_int_equal(found->count, 2);
    assert_text(found->items[0].minimal.asked.input, "8");
    assert_text(found->items[1].minimal.asked.input, "77");
}

TEST(past_its_time_a_diff_examines_only_what_fails_in_a_new_way) {
    scene_begin();
    scene_inputs("77", "2277", "'aaaazq'");
    const char *impl = test_format("%s wrong 77", faulty("reject", "zq"));
    assert_exit(lockstep("diff", "expr", "--impl", impl, "--against", "c", "--corpus", "inputs",
                         "--reduce-seconds", "1e-9"),
                1);
    assert_int_equal(last_diff()->findings.count, 2);
    assert_int_equal(last_diff()->runs.items[0].counts.unreduced, 1);
}

TEST(flaky_is_told_from_real) {
    scene_begin();
    scene_inputs("1", "1 && 7");
    assert_exit(diff_inputs(faulty("flaky", "7")), 1);
    assert_int_equal(last_diff()->findings.count, 1);
    assert_int_equal(last_diff()->findings.items[0].minimal.outcome, VERDICT_FLAKY);
    assert_text(last_diff()->findings.items[0].minimal.asked.input, "7");
    assert_refused(lockstep("add", "lockstep-out/diff"), "no steady answer");
}

TEST(a_long_answer_is_told_from_real_too) {
    scene_begin();
    scene_inputs("1", test_format("'7%020000d'", 0));
    assert_exit(diff_inputs(faulty("seldom-right", "7")), 1);
    for (size_t i = 0; i < last_diff()->findings.count; i++)
        assert_int_equal(last_diff()->findings.items[i].minimal.outcome, VERDICT_FLAKY);
}

TEST(a_long_token_in_a_message_does_not_stop_the_reduction) {
    scene_begin();
    scene_write("strict", "sed -u 's/0x/0y/' | lockstep serve");
    assert_text(reduced(test_format("0x%0900d", 1), "exec:sh strict"), "0x0");
}

#define RECORDED(input, text)                                                                                \
    "{\"lang\":\"expr\",\"input\":\"" input                                                                  \
    "\",\"answer\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"" text "\",\"json\":\"" text "\"}}\n"

TEST(the_engine_stands_in_for_a_recording) {
    scene_begin();
    scene_write("cases.jsonl", RECORDED("0 || 918273645", "918273645"));
    test_outcome outcome =
        lockstep("diff", "expr", "--impl", faulty("wrong", "918273"), "--corpus", "cases.jsonl");
    assert_contains(assert_exit(outcome, 1).out, "c, for runner");
    assert_text(last_diff()->findings.items[0].minimal.asked.input, "918273");
    assert_false(last_diff()->findings.items[0].is_confirmed);
}

TEST(where_the_engine_differs_the_smallest_recorded_input_stands) {
    scene_begin();
    scene_write("cases.jsonl", RECORDED("0 || 0 || 1", "2") RECORDED("0 || 1", "2"));
    assert_contains(assert_exit(lockstep("diff", "--corpus", "cases.jsonl"), 1).err,
                    "--against runner would shrink");
    assert_int_equal(last_diff()->findings.count, 1);
    assert_text(last_diff()->findings.items[0].minimal.asked.input, "0 || 1");

    // Listing it covers these cases, and no other that merely looks alike.
    assert_exit(lockstep("add", "lockstep-out/diff", "--known", "a test"), 0);
    assert_exit(lockstep("diff", "--corpus", "cases.jsonl"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.known, 2);
    scene_write("cases.jsonl", RECORDED("0 || 1", "2") RECORDED("0 || 0 || 0 || 1", "2"));
    assert_exit(lockstep("diff", "--corpus", "cases.jsonl"), 1);
}

static lockstep_text snapshot(void) {
    return shell("find corpora -type f | sort | while read -r name; do echo \"$name\"; cat \"$name\"; done")
        .out;
}

TEST(a_finding_becomes_a_fixture_once) {
    scene_begin();
    scene_write("adapter", faulty("wrong", "918273") + strlen("exec:"));
    scene_inputs("0 || 918273645");
    assert_exit(diff_inputs("exec:sh adapter"), 1);
    assert_refused(lockstep("add", "lockstep-out/diff", "expr-none"), "has no finding expr-none");
    assert_exit(lockstep("add", "lockstep-out/diff"), 0);
    lockstep_text first = snapshot();
    assert_contains(first, "\"input\": \"918273\",\n  \"oracle\": \"c\"");
    assert_contains(assert_exit(lockstep("add", "lockstep-out/diff"), 0).err, "0 added, 1 there already");
    assert_texts_equal(snapshot(), first);

    assert_exit(lockstep("diff", "expr", "--impl", "exec:sh adapter", "--corpus", "corpora/expr/regressions"),
                1);
    assert_false(last_diff()->findings.items[0].is_confirmed); // the fixture's answer is that of c
    scene_write("adapter", "lockstep serve");
    assert_exit(lockstep("diff", "expr", "--impl", "exec:sh adapter", "--corpus", "corpora/expr/regressions"),
                0);
}

TEST(a_known_difference_covers_its_cause_and_no_other) {
    scene_begin();
    scene_inputs("1", "true && -0.0");
    scene_write("adapter", "lockstep serve --next");
    assert_exit(diff_inputs("exec:sh adapter"), 1);
    assert_exit(lockstep("add", "lockstep-out/diff", "--known", "No sign on zero"), 0);
    lockstep_text first = snapshot();
    assert_contains(first, "\"against\": \"runner\",\n      \"reason\": \"No sign on zero\"");
    assert_contains(first, "\"confirmed\": false");
    assert_exit(lockstep("add", "lockstep-out/diff", "--known", "No sign on zero"), 0);
    assert_texts_equal(snapshot(), first);

    scene_inputs("1", "true && -0.0", "format('{0}', -0e1)");
    assert_exit(diff_inputs("exec:sh adapter"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.known, 2);
    scene_write("adapter", faulty("reject", "-0") + strlen("exec:"));
    assert_exit(diff_inputs("exec:sh adapter"), 1);
    assert_int_equal(last_diff()->runs.items[0].counts.known, 0);
}

TEST(a_known_crash_takes_in_one_that_only_calls_more) {
    scene_begin();
    const char *crashes =
        test_format("%s die 'tojson(join(0))' die 'contains(7,7)'", faulty("die", "join(7)"));
    scene_inputs("1", "join(7)");
    assert_exit(diff_inputs(crashes), 1);
    assert_exit(lockstep("add", "lockstep-out/diff", "--known", "join breaks it"), 0);
    scene_inputs("1", "tojson(join(0))");
    assert_exit(diff_inputs(crashes), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.known, 1);
    scene_inputs("1", "contains(7,7)");
    assert_exit(diff_inputs(crashes), 1);
}

TEST(add_takes_several_folders) {
    scene_begin();
    scene_inputs("7", "8");
    const char *triggers[] = {"7", "8"};
    for (size_t i = 0; i < LS_COUNT(triggers); i++)
        assert_exit(lockstep("diff", "expr", "--impl", faulty("wrong", triggers[i]), "--against", "c",
                             "--corpus", "inputs", "--out", test_format("out-%zu", i)),
                    1);
    assert_contains(assert_exit(shell("lockstep add out-*"), 0).err, "2 added");
    assert_refused(shell("flock corpora/expr lockstep add out-* --known why"), "another run is using");
    assert_contains(assert_exit(shell("lockstep add out-* --known why"), 0).err, "2 added");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_cuts_along_the_tree),
        cmocka_unit_test(input_that_does_not_parse_shrinks_too),
        cmocka_unit_test(a_hang_is_reduced),
        cmocka_unit_test(names_give_way_to_their_values),
        cmocka_unit_test(the_other_parts_of_a_case_shrink),
        cmocka_unit_test(it_keeps_to_the_same_divergence),
        cmocka_unit_test(agreement_cannot_be_reduced),
        cmocka_unit_test(one_cause_is_one_finding_with_a_steady_id),
        cmocka_unit_test(a_divergence_met_on_the_way_is_its_own_finding),
        cmocka_unit_test(past_its_time_a_diff_examines_only_what_fails_in_a_new_way),
        cmocka_unit_test(flaky_is_told_from_real),
        cmocka_unit_test(a_long_answer_is_told_from_real_too),
        cmocka_unit_test(a_long_token_in_a_message_does_not_stop_the_reduction),
        cmocka_unit_test(the_engine_stands_in_for_a_recording),
        cmocka_unit_test(where_the_engine_differs_the_smallest_recorded_input_stands),
        cmocka_unit_test(a_finding_becomes_a_fixture_once),
        cmocka_unit_test(a_known_difference_covers_its_cause_and_no_other),
        cmocka_unit_test(a_known_crash_takes_in_one_that_only_calls_more),
        cmocka_unit_test(add_takes_several_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
