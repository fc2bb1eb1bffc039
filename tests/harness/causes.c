// Causes: patterns, attribution by repair, and what a known entry accepts. The mock is wrong wherever it is
// told to be, and the jsonnet command wherever sed changes its input.
#include "harness/scene.h"
#include "store/known.h"

#define OUT "lockstep-out/diff"

// The inputs are written as expressions, and get their language's ending here.
static test_outcome diff_inputs(const char *lang, const char *impl) {
    shell(test_format("for f in inputs/*.expr; do mv $f ${f%%.expr}.%s; done", lang));
    return lockstep("diff", lang, "--impl", impl, "--against", "c", "--corpus", "inputs");
}

// One name for a side whose faults a test changes.
static const char *mock_with(const char *faults) {
    scene_write("adapter", test_format("%s %s", faulty("wrong", "never") + strlen("exec:"), faults));
    return "exec:sh adapter";
}

static const char *jsonnet_with(const char *edits) {
    scene_write("adapter", test_format("sed -u '%s' | lockstep serve", edits));
    return "exec:sh adapter";
}

static const finding *finding_for(const char *input) {
    const finding_list *found = &last_diff()->findings;
    for (size_t i = 0; i < found->count; i++)
        if (ls_text_is(found->items[i].minimal.asked.input, input)) return &found->items[i];
    fail_msg("no finding for %s", input);
    return NULL;
}

static void accept_finding(const char *input) {
    assert_exit(lockstep("add", OUT, test_format("%s", finding_for(input)->id), "--known", "a test"), 0);
}

static const tally *counts(void) {
    return &last_diff()->runs.items[0].counts;
}

TEST(a_finding_has_a_pattern_a_title_and_a_neighbour) {
    scene_begin();
    scene_inputs("local word = 'abc'; {a: std.length(word) + 1}", "std.length([1, 2])");
    // This side takes std.length of a string for std.objectFields.
    const char *edits = "s/std.length(\\(word\\|[\\\\\\x27]\\)/std.objectFields(\\1/";
    assert_exit(diff_inputs("jsonnet", jsonnet_with(edits)), 1);
    const finding *found = &last_diff()->findings.items[0];
    assert_string_equal(found->title, "`std.length` refuses a string");
    assert_non_null(found->nearest.data);
    lockstep_text shown = assert_exit(lockstep("show", OUT, test_format("%s", found->id)), 0).out;
    assert_contains(shown, "std.length(<string>)");
    assert_contains(shown, "The sides agree on:");
    assert_contains(shown, "inputs/");
    assert_contains(shown, ": local word = 'abc'; {a: std.length(word) + 1}\n");
    assert_refused(lockstep("show", OUT, "jsonnet-none"), "has no finding jsonnet-none");
}

TEST(an_accepted_fault_hides_no_other_in_the_same_program) {
    scene_begin();
    const char *round_is_floor = "s/std.round/std.floor/g";
    scene_inputs("std.round(0.5)");
    assert_exit(diff_inputs("jsonnet", jsonnet_with(round_is_floor)), 1);
    assert_exit(lockstep("add", OUT, "--known", "a test"), 0);
    scene_inputs("[std.round(7.5), std.pow(2, 3)]", "local x = 2.5; std.round(x) + std.pow(x, 3)");
    assert_exit(diff_inputs("jsonnet", jsonnet_with(round_is_floor)), 0);
    assert_int_equal(counts()->known, 2);
    assert_exit(diff_inputs("jsonnet", jsonnet_with("s/std.round/std.floor/g;s/std.pow/std.max/g")), 1);
    assert_int_equal(counts()->known, 0);
}

TEST(an_input_with_two_causes_is_known_once_both_are) {
    scene_begin();
    scene_inputs("[std.round(0.5), std.pow(0, 2)]");
    const char *impl = jsonnet_with("s/std.round/std.floor/g;s/std.pow/std.max/g");
    assert_exit(diff_inputs("jsonnet", impl), 1);
    assert_int_equal(last_diff()->findings.count, 2);
    assert_exit(shell("cp -r " OUT " first"), 0);
    const char *ids[2];
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(last_diff()->findings.items[i].count, 1);
        ids[i] = test_format("%s", last_diff()->findings.items[i].id);
    }
    assert_exit(lockstep("add", "first", ids[0], "--known", "a test"), 0);
    assert_exit(diff_inputs("jsonnet", impl), 1);
    assert_exit(lockstep("add", "first", ids[1], "--known", "a test"), 0);
    assert_exit(diff_inputs("jsonnet", impl), 0);
}

TEST(one_silent_crash_does_not_cover_another) {
    scene_begin();
    scene_inputs("1", "true && join(1)");
    assert_exit(diff_inputs("expr", mock_with("abort 'join('")), 1);
    assert_exit(lockstep("add", OUT, "--known", "a test"), 0);
    scene_inputs("1", "join('a', 'b')");
    assert_exit(diff_inputs("expr", mock_with("abort 'join('")), 0);
    scene_inputs("1", "format('a')");
    assert_exit(diff_inputs("expr", mock_with("abort 'join(' abort 'format('")), 1);
}

TEST(a_wrong_answer_for_one_number_does_not_cover_another) {
    scene_begin();
    scene_inputs("1", "918273");
    assert_exit(diff_inputs("expr", mock_with("wrong 918273")), 1);
    accept_finding("918273");
    scene_inputs("1", "564738");
    assert_exit(diff_inputs("expr", mock_with("wrong 918273 wrong 564738")), 1);
    assert_int_equal(finding_for("564738")->state, FINDING_NEW);
}

TEST(a_case_that_agreed_and_now_differs_is_new) {
    scene_begin();
    scene_inputs("'zq'", "'z' && 'q'", "0 || 'zq'", "false && 'zq'");
    // The last one is an instance of the accepted pattern too, but at first the mock is right about it.
    assert_exit(diff_inputs("expr", mock_with("none \"false && 'zq'\" wrong zq")), 1);
    assert_exit(lockstep("add", OUT, "--known", "a test"), 0);
    assert_exit(diff_inputs("expr", mock_with("none \"false && 'zq'\" wrong zq")), 0);
    assert_contains(assert_exit(diff_inputs("expr", mock_with("wrong zq")), 1).out, "agreed when");
    assert_int_equal(counts()->differing, 1);
    assert_exit(lockstep("add", OUT, "--known", "a test"), 0);
    assert_exit(diff_inputs("expr", mock_with("wrong zq")), 0);
}

TEST(an_accepted_case_with_another_wrong_result_is_new) {
    scene_begin();
    scene_inputs("std.round(1.5)", "std.round(7.75)");
    assert_exit(diff_inputs("jsonnet", jsonnet_with("s/std.round/std.floor/g")), 1);
    assert_exit(lockstep("accept", OUT), 0);
    const char *impl = jsonnet_with("s/std.round(7.75)/42/;s/std.round/std.floor/g");
    assert_contains(assert_exit(diff_inputs("jsonnet", impl), 1).out, "had another result");
    assert_int_equal(counts()->differing, 1);
    assert_exit(lockstep("accept", OUT), 0);
    assert_exit(diff_inputs("jsonnet", impl), 0);
}

// With the fault of `accepted` known, `input` passes, but not once the other fault is there too.
static void assert_not_hidden(const char *lang, const char *accepted, const char *fault, const char *input,
                              const char *other_fault) {
    scene_begin();
    scene_inputs(accepted);
    assert_exit(diff_inputs(lang, jsonnet_with(fault)), 1);
    assert_exit(lockstep("accept", OUT), 0);
    scene_inputs(input);
    assert_exit(diff_inputs(lang, jsonnet_with(fault)), 0);
    assert_exit(diff_inputs(lang, jsonnet_with(test_format("%s;%s", fault, other_fault))), 1);
}

TEST(a_repair_does_not_take_another_cause_along) {
    assert_not_hidden("yaml", "a: yes", "s/\\byes\\b/yep/g", "- &x yes\n- *x\n- 010", "s/ 010/ 10/");
    assert_not_hidden("jsonnet", "std.round(1.5)", "s/std.round/std.floor/g",
                      "local a = 1.5; [[5, 6, 7][std.round(a) - 1], 1 / std.round(a + 1), std.pow(a, 3)]",
                      "s/std.pow/std.max/g");
}

TEST(a_repair_that_shortens_an_input_hides_no_limit) {
    const char *input =
        test_format("std.round(1.5 + 0 * std.length('%0240d')) + 1000000 + 1000000 + 1000000", 0);
    assert_not_hidden("jsonnet", "std.round(1.5)", "s/std.round/std.floor/g", input,
                      "s/\"input\":\"[^\"]\\{300,\\}\"/\"input\":\"(\"/");
}

TEST(what_there_was_no_time_to_repair_is_not_known) {
    scene_begin();
    scene_inputs("a: yes");
    assert_exit(diff_inputs("yaml", jsonnet_with("s/\\byes\\b/yep/g")), 1);
    assert_exit(lockstep("accept", OUT), 0);
    assert_exit(shell("(yes -- '- yes' | head -1100; echo '- 010') >inputs/long.yaml"), 0);
    assert_exit(diff_inputs("yaml", jsonnet_with("s/\\byes\\b/yep/g;s/ 010/ 10/")), 1);
}

TEST(a_cause_that_only_a_repair_shows_must_be_accepted_too) {
    scene_begin();
    scene_inputs("[yes, 010]");
    const char *impl = jsonnet_with("s/\\byes\\b/yep/g;s/\\b010/10/");
    assert_exit(diff_inputs("yaml", impl), 1);
    accept_finding("yes");
    assert_exit(diff_inputs("yaml", impl), 1);
    accept_finding("010");
    assert_exit(diff_inputs("yaml", impl), 0);
}

TEST(accepting_every_finding_covers_every_case_of_the_run) {
    scene_begin();
    assert_exit(shell("mkdir -p inputs && lockstep gen jsonnet -n 60 --seed 3 >inputs/cases.jsonl"), 0);
    // Repairs bring in texts that this side gets wrong too.
    const char *impl = jsonnet_with("s/true/false/g;s/null/0/g;s/\\[\\]/{}/g");
    assert_exit(lockstep("diff", "jsonnet", "--impl", impl, "--against", "c", "--corpus", "inputs"), 1);
    assert_exit(lockstep("accept", OUT), 0);
    assert_exit(
        lockstep("diff", "jsonnet", "--impl", impl, "--against", "c", "--corpus", "inputs", "--no-reduce"),
        0);
}

TEST(putting_a_value_in_its_place_does_not_lead_to_another_fault) {
    scene_begin();
    scene_inputs("vars");
    // The context comes out as null, and every object from fromJSON as a string.
    const char *edits = "s/\"input\":\"vars\"/\"input\":\"null\"/;s/\"input\":\"fromjson(/\"input\":\"(/I";
    assert_exit(diff_inputs("expr", jsonnet_with(edits)), 1);
    assert_int_equal(finding_for("vars")->count, 1);
}

TEST(a_reduction_does_not_end_in_the_empty_input) {
    scene_begin();
    scene_inputs("1", "zq");
    scene_write("adapter", "sed -u 's/\"input\":\"\\(zq\\|\\)\"/\"input\":\"1\"/' | lockstep serve");
    assert_exit(diff_inputs("yaml", "exec:sh adapter"), 1);
    assert_non_null(finding_for("zq"));
}

// As the first release wrote it, for `true && -0.0`.
static const char format_1[] =
    "{\"format\":1,\"known\":[{\"id\":\"expr-0a1b2c\",\"lang\":\"expr\",\"class\":\"value\",\"impl\":\"exec:"
    "sh adapter\","
    "\"against\":\"runner\",\"reason\":\"No sign on zero\",\"input\":\"-0\",\"answers\":{"
    "\"impl\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"0\",\"json\":\"0\"},"
    "\"against\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"-0\",\"json\":\"-0\"}},\"confirmed\":"
    "false,"
    "\"covers\":[\"0123456789abcdef\"]}]}";

TEST(an_entry_of_format_1_opens_and_migrates) {
    scene_begin();
    scene_write("corpora/expr/known.json", format_1);
    scene_write("adapter", "touch ran; lockstep serve --next");
    scene_inputs("1", "format('{0}', -0e1)");
    assert_exit(diff_inputs("expr", "exec:sh adapter"), 0);
    assert_string_equal(last_diff()->findings.items[0].id, "expr-0a1b2c");

    assert_exit(
        shell("rm ran; cp corpora/expr/known.json other.json; lockstep migrate other.json && test ! -e ran"),
        0);
    assert_contains(
        assert_exit(lockstep("migrate", "corpora/expr/known.json", "--impl", "exec:sh adapter"), 0).err,
        "1 entries migrated, 1 of them generalised");
    finding_list entries = finding_list_make();
    assert_true(known_read(scene_path("corpora/expr/known.json"), &entries));
    assert_string_equal(entries.items[0].id, "expr-0a1b2c");
    assert_string_equal(entries.items[0].title, "`-0` gives `0`, not `-0`");
    assert_string_equal(entries.items[0].reason, "No sign on zero");
    assert_int_equal(entries.items[0].covers.items[0].digest, 0x0123456789abcdef);
    finding_list_free(&entries);
    assert_exit(diff_inputs("expr", "exec:sh adapter"), 0);
    assert_contains(assert_exit(lockstep("migrate", "corpora/expr/known.json"), 0).err, "0 entries migrated");
}

TEST(a_damaged_pattern_is_named) {
    scene_begin();
    scene_write("known.json", format_1);
    assert_exit(shell("sed -i "
                      "'s/\"confirmed\"/"
                      "\"patterns\":[{\"input\":\"-0\",\"holes\":[{\"start\":1,\"end\":9}]}],&/' known.json"),
                0);
    assert_refused(lockstep("diff", "expr", "--known", "known.json"),
                   "entry 1: in pattern 1, a hole lies outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_has_a_pattern_a_title_and_a_neighbour),
        cmocka_unit_test(an_accepted_fault_hides_no_other_in_the_same_program),
        cmocka_unit_test(an_input_with_two_causes_is_known_once_both_are),
        cmocka_unit_test(one_silent_crash_does_not_cover_another),
        cmocka_unit_test(a_wrong_answer_for_one_number_does_not_cover_another),
        cmocka_unit_test(a_case_that_agreed_and_now_differs_is_new),
        cmocka_unit_test(an_accepted_case_with_another_wrong_result_is_new),
        cmocka_unit_test(a_repair_does_not_take_another_cause_along),
        cmocka_unit_test(a_repair_that_shortens_an_input_hides_no_limit),
        cmocka_unit_test(what_there_was_no_time_to_repair_is_not_known),
        cmocka_unit_test(a_cause_that_only_a_repair_shows_must_be_accepted_too),
        cmocka_unit_test(accepting_every_finding_covers_every_case_of_the_run),
        cmocka_unit_test(putting_a_value_in_its_place_does_not_lead_to_another_fault),
        cmocka_unit_test(a_reduction_does_not_end_in_the_empty_input),
        cmocka_unit_test(an_entry_of_format_1_opens_and_migrates),
        cmocka_unit_test(a_damaged_pattern_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
