// The language, the op and the level decide how answers are compared, and the transport does not.
#include "harness/scene.h"

static verdict verdict_on(comparison how, request asked, answer a, answer b) {
    ls_arena scratch = harness_arena();
    verdict outcome = compare_answers(&how, &asked, &a, &b, &scratch);
    assert_int_equal(compare_answers(&how, &asked, &b, &a, &scratch), outcome);
    ls_arena_free(&scratch);
    return outcome;
}

static answer text(const char *printed) {
    return (answer){ANSWER_OK, .fields[FIELD_TEXT] = ls_text_of(printed)};
}

// The one verdict that both an adapter and a plain command get.
static verdict verdict_at(compare_level level, const language *lang, request asked, const char *a,
                          const char *b) {
    verdict outcome = verdict_on((comparison){lang, level, .is_text_only = false}, asked, text(a), text(b));
    assert_int_equal(verdict_on((comparison){lang, level, .is_text_only = true}, asked, text(a), text(b)),
                     outcome);
    return outcome;
}

static bool agree(const char *lang, const char *op, const char *a, const char *b) {
    return verdict_at(COMPARE_VALUE, language_named(lang), (request){.op = ls_text_of(op)}, a, b) ==
           VERDICT_AGREED;
}

TEST(json_is_compared_by_value) {
    const char *pairs[][2] = {
        {"[]", "[ ]\n"},
        {"{\"b\":[0.1],\"a\":\"\\u00e9\"}", "{ \"a\": \"\xC3\xA9\", \"b\": [0.10000000000000001] }\n"},
        {"[100,-0.05,1e-07,\"\\\\\",\"\\\"01\",true,0]",
         "[1E+02, -5e-2, 0.0000001, \"\\\\\", \"\\\"01\", true, 0.00]"},
        {"{\"1\":2,\"-\":3}", "{\"-\":3.0,\"1\":20e-1}"},
        {"1e23", "99999999999999991611392"},
        {"5.684341886080802e-14", "5.6843418860808015e-14"},
        {"5e-324", "4.9406564584124654e-324"},
        {"1e999", "10e998"}};
    for (size_t i = 0; i < LS_COUNT(pairs); i++) {
        assert_true(agree("jsonnet", NULL, pairs[i][0], pairs[i][1]));
        assert_true(agree("yaml", NULL, pairs[i][0], pairs[i][1]));
        assert_int_equal(
            verdict_at(COMPARE_MESSAGE, language_named("yaml"), (request){0}, pairs[i][0], pairs[i][1]),
            VERDICT_MESSAGE);
    }
}

TEST(other_values_and_what_is_not_json_differ) {
    const char *pairs[][2] = {{"9007199254740993", "9007199254740992"},
                              {"0.1", "0.10000000000000002"},
                              {"0.1", "0.100000000000000001"},
                              {"1e999", "2e999"},
                              {"1e-999", "0"},
                              {"1e99999999999999999999", "1e99999999999999999998"},
                              {"-0", "0"},
                              {"[1,2]", "[2,1]"},
                              {"{\"a\":1}", "{\"b\":1}"},
                              {"{\"a\":1,\"a\":2}", "{\"a\":2,\"a\":1}"},
                              {"\"a\\u0000b\"", "\"a\\u0000c\""},
                              {"[]", "{}"},
                              {"true", "false"},
                              {"\"a\tb\"", "\"a\\tb\""},
                              {"[01]", "[1]"},
                              {"[-01]", "[-1]"},
                              {"1.", "1"},
                              {"-.5", "-0.5"},
                              {"[\1]", "[]"},
                              {"\xEF\xBB\xBF[1]", "[1]"}};
    for (size_t i = 0; i < LS_COUNT(pairs); i++)
        if (agree("jsonnet", NULL, pairs[i][0], pairs[i][1]))
            fail_msg("%s agrees with %s", pairs[i][0], pairs[i][1]);
}

TEST(text_that_only_looks_like_json_is_bytes) {
    assert_false(agree("jsonnet", "format", "[1,2,    3]\n", "[1, 2, 3]\n"));
    assert_false(agree("jsonnet", "format", "1", "1\n"));
    assert_false(agree("template", NULL, "1.5", "1.50"));
    assert_false(agree("template", NULL, "a\n", "a"));
    assert_false(agree("expr", NULL, "[1,2]", "[1, 2]"));
    assert_false(agree("expr", NULL, "{\"a\":1,\"b\":2}", "{\"b\":2,\"a\":1}"));
    assert_false(agree("fromjson", NULL, "1000000000000000", "1E+15"));
    request as_string = {.options = LS_TEXT("{\"string\":true}")};
    assert_int_equal(verdict_at(COMPARE_VALUE, language_named("jsonnet"), as_string, "[]\n", "[ ]\n"),
                     VERDICT_VALUE);
}

TEST(a_language_chooses_its_form) {
    language lang = {.output = OUTPUT_JSON};
    assert_int_equal(verdict_at(COMPARE_VALUE, &lang, (request){0}, "[1.50]", "[ 15e-1 ]"), VERDICT_AGREED);
    assert_int_equal(verdict_at(COMPARE_VALUE, &lang, (request){0}, "1e23", "99999999999999991611392"),
                     VERDICT_VALUE);
    lang.output = OUTPUT_IGNORED;
    assert_int_equal(verdict_at(COMPARE_MESSAGE, &lang, (request){0}, "a", "b"), VERDICT_AGREED);
}

TEST(a_command_may_end_a_string_form_with_a_line_break) {
    comparison how = {language_named("expr"), COMPARE_VALUE, .is_text_only = true};
    answer exact = text("a\n");
    exact.fields[FIELD_KIND] = LS_TEXT("String");
    assert_int_equal(verdict_on(how, (request){0}, text("a\n"), exact), VERDICT_AGREED);
    assert_int_equal(verdict_on(how, (request){0}, text("a\n\n"), exact), VERDICT_AGREED);
    assert_int_equal(verdict_on(how, (request){0}, text("a"), exact), VERDICT_VALUE);
}

TEST(a_crash_is_never_skipped) {
    comparison how = {language_named("expr"), .level = COMPARE_STATUS};
    for (answer_status other = ANSWER_OK; other <= ANSWER_UNRECORDED; other++)
        assert_int_equal(
            verdict_on(how, (request){0}, (answer){.status = ANSWER_CRASH}, (answer){.status = other}),
            VERDICT_CRASH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_is_compared_by_value),
        cmocka_unit_test(other_values_and_what_is_not_json_differ),
        cmocka_unit_test(text_that_only_looks_like_json_is_bytes),
        cmocka_unit_test(a_language_chooses_its_form),
        cmocka_unit_test(a_command_may_end_a_string_form_with_a_line_break),
        cmocka_unit_test(a_crash_is_never_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
