// Each rule forgives what it names and no more, and what it forgives is counted apart.
#include "harness/scene.h"

static answer text(const char *printed) {
    return (answer){ANSWER_OK, .fields[FIELD_TEXT] = ls_text_of(printed)};
}

static bool answers_agree(const char *rules, const char *lang, compare_level level, answer a, answer b) {
    ls_arena arena = harness_arena();
    comparison how = {language_named(lang), .level = level};
    assert_null(relaxations_add(&how.relaxed, rules, &arena));
    verdict outcome = compare_answers(&how, &(request){0}, &a, &b, &arena);
    assert_int_equal(compare_answers(&how, &(request){0}, &b, &a, &arena), outcome);
    ls_arena_free(&arena);
    return outcome == VERDICT_AGREED;
}

static bool agree(const char *rules, const char *lang, const char *a, const char *b) {
    return answers_agree(rules, lang, COMPARE_VALUE, text(a), text(b));
}

TEST(ulps_count_the_doubles_between) {
    assert_false(agree(NULL, "jsonnet", "[1]", "[ 1.0000000000000002 ]"));
    assert_false(agree("numbers", "jsonnet", "[1]", "[ 1.0000000000000002 ]"));
    assert_true(agree("ulps=1", "jsonnet", "[1]", "[ 1.0000000000000002 ]"));
    assert_false(agree("ulps=1", "jsonnet", "1", "1.0000000000000004"));
    assert_true(agree("ulps=2", "jsonnet", "-5e-324", "5e-324"));
    assert_false(agree("ulps=1", "jsonnet", "-5e-324", "5e-324"));
    assert_false(agree("ulps=999999999999", "jsonnet", "1", "-1"));
    assert_false(agree("ulps=1", "jsonnet", "1.7976931348623157e308", "1e999"));
}

TEST(numbers_count_by_value_in_strings_and_plain_text) {
    const char *pairs[][2] = {
        {"{\"a\":\"x 0.1\\n1e21.\"}", "{ \"a\": \"x 0.10000000000000001\\n1000000000000000000000.\" }"},
        {"9007199254740993", "9007199254740992"},
        {"-0", "0"}};
    for (size_t i = 0; i < LS_COUNT(pairs); i++) {
        assert_false(agree(NULL, "jsonnet", pairs[i][0], pairs[i][1]));
        assert_true(agree("numbers", "jsonnet", pairs[i][0], pairs[i][1]));
    }
    assert_true(agree("numbers", "expr", "1E+15 or 1E-07", "1000000000000000 or 1e-7"));
}

TEST(what_only_looks_like_a_number_stays_strict) {
    const char *pairs[][2] = {{"007", "7"}, {"v1.10", "v1.1"}, {"1.10.2", "1.1.2"}, {"1e1f", "10f"},
                              {"1", "1 "},  {"\"1\"", "1"},    {"1.", "1"},         {"+1", "1"},
                              {"12", "1"},  {"1e999", "2e999"}};
    for (size_t i = 0; i < LS_COUNT(pairs); i++)
        assert_false(agree("ulps=4", "expr", pairs[i][0], pairs[i][1]));
}

TEST(key_order_makes_any_json_count_by_value) {
    const char *ours = "{\"a\":1,\"b\":[1,2]}";
    const char *theirs = "{\"b\":[1,2],\"a\":1}";
    assert_false(agree("numbers", "expr", ours, theirs));
    assert_true(agree("key-order", "expr", ours, theirs));
    assert_false(agree("key-order", "expr", ours, "{\"a\":1,\"b\":[2,1]}"));
    assert_false(answers_agree(NULL, "jsonnet", COMPARE_MESSAGE, text(ours), text(theirs)));
    assert_true(answers_agree("key-order", "jsonnet", COMPARE_MESSAGE, text(ours), text(theirs)));
}

TEST(error_text_leaves_the_stage) {
    answer ours = answer_saying(ANSWER_ERROR, "no");
    answer theirs = answer_saying(ANSWER_ERROR, "never");
    assert_false(answers_agree(NULL, "expr", COMPARE_MESSAGE, ours, theirs));
    assert_true(answers_agree("error-text", "expr", COMPARE_MESSAGE, ours, theirs));
    theirs.fields[FIELD_STAGE] = LS_TEXT("parse");
    assert_false(answers_agree("error-text", "expr", COMPARE_MESSAGE, ours, theirs));
}

TEST(a_crash_is_forgiven_only_if_it_is_shared) {
    answer crash = answer_saying(ANSWER_CRASH, "signal 11");
    assert_false(answers_agree(NULL, "expr", COMPARE_VALUE, crash, crash));
    assert_true(answers_agree("shared-crashes", "expr", COMPARE_VALUE, crash, crash));
    assert_false(answers_agree("shared-crashes", "expr", COMPARE_VALUE, crash, text("1")));
}

TEST(relaxed_cases_are_counted_apart) {
    scene_begin();
    scene_inputs("1", "1e15");
    assert_exit(
        lockstep("diff", "expr", "--impl", "cli:cat", "--against", "c", "--corpus", "inputs", "--no-reduce"),
        1);
    test_outcome ran = lockstep("diff", "expr", "--impl", "cli:cat", "--against", "c", "--corpus", "inputs",
                                "--relax", "numbers");
    assert_contains(assert_exit(ran, 0).out, "on 1 more expr cases, cli:cat agrees only under numbers");
    const run_summary *run = &last_diff()->runs.items[0];
    assert_int_equal(run->counts.agreed, 1);
    assert_int_equal(run->counts.relaxed, 1);
    assert_true(run->relaxed.numbers);
    assert_contains(lockstep("report", "lockstep-out", "--markdown", "-").out,
                    "1 agreed only under a relaxed rule");
}

TEST(a_wrong_rule_is_refused) {
    scene_begin();
    assert_refused(lockstep("diff", "expr", "--relax", "numbers,ulps"), "'ulps' is not one of the rules");
    assert_refused(lockstep("diff", "expr", "--relax", "ulps=0"), "'ulps=0' is not");
    assert_refused(lockstep("diff", "expr", "--relax", "ulps=99999999999999999999"), "is not one of");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ulps_count_the_doubles_between),
        cmocka_unit_test(numbers_count_by_value_in_strings_and_plain_text),
        cmocka_unit_test(what_only_looks_like_a_number_stays_strict),
        cmocka_unit_test(key_order_makes_any_json_count_by_value),
        cmocka_unit_test(error_text_leaves_the_stage),
        cmocka_unit_test(a_crash_is_forgiven_only_if_it_is_shared),
        cmocka_unit_test(relaxed_cases_are_counted_apart),
        cmocka_unit_test(a_wrong_rule_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
