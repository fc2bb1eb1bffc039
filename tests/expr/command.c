// lockstep-expr.
#include "support/support.h"

#define CONTEXT "--context", "corpora/expr/context.json"
#define expr(...) test_run("lockstep-expr", __VA_ARGS__)

static void assert_prints(test_outcome outcome, const char *expected) {
    assert_text(outcome.err, "");
    assert_text(outcome.out, expected);
    assert_int_equal(outcome.status, 0);
}

static void assert_fails(test_outcome outcome, int status, const char *part) {
    assert_contains(outcome.err, part);
    assert_text(outcome.out, "");
    assert_int_equal(outcome.status, status);
}

static const char *context_file(lockstep_text contents) {
    return test_write(test_folder(), "job.json", contents);
}

TEST(it_prints_the_value) {
    assert_prints(expr(CONTEXT, "join(github.event.commits.*.id, ' ')"), "a1 b2 c3\n");
    assert_prints(expr("needs.lint.*", CONTEXT), "[\n  \"skipped\",\n  {}\n]\n");
    assert_prints(expr("--json", "'a'"), "\"a\"\n");
    assert_prints(expr("null"), "\n");
    assert_prints(expr("-0"), "-0\n");
    assert_prints(expr("--next", "--", "-0"), "0\n");
}

TEST(it_reads_standard_input_and_keeps_every_byte) {
    test_outcome outcome = test_run_in(NULL, LS_TEXT("\xef\xbb\xbf'a\0\x1b'\r\n"),
                                       (const char *const[]){"lockstep-expr", "-", NULL});
    assert_texts_equal(outcome.out, LS_TEXT("a\0\x1b\n"));
}

TEST(an_error_has_a_caret) {
    test_outcome outcome = expr("1 = 1");
    assert_int_equal(outcome.status, 1);
    assert_text(outcome.err, "error: Unexpected symbol: '='. Located at position 3 within expression: 1 = 1\n"
                             "1 = 1\n"
                             "  ^\n");
    assert_fails(expr("true &&\n  case(1, 2, 3)"), 1, "\n  case(1, 2, 3)\n       ^\n");
    assert_null(strchr(expr("\x1b[2J").err.data, '\x1b'));
}

TEST(common_slips_get_a_hint) {
    assert_fails(expr("${{ 1 }}"), 1, "hint: give only the text between");
    assert_fails(expr("github.ref"), 1, "hint: named values come from --context");
    assert_fails(expr("1", "==", "1"), 2, "quote the whole of it");
    assert_fails(expr(""), 1, "empty");
}

TEST(options_reach_the_engine) {
    assert_fails(expr("--max-memory", "27", "'a'"), 1, "maximum allowed memory");
    assert_prints(expr("--max-memory=28", "'a'"), "a\n");
    assert_fails(expr("--next", "--strict-json", "fromJSON('010')"), 1, "Error parsing fromJson: ");
}

TEST(bad_usage_is_named) {
    assert_fails(test_run("lockstep-expr"), 2, "no expression given");
    assert_fails(expr("--nope", "1"), 2, "--nope: no such option");
    assert_fails(expr("1", "--context"), 2, "--context: needs a value");
    assert_fails(expr("--max-memory", "1k", "1"), 2, "1k: --max-memory takes");
    assert_fails(expr("--strict-json", "1"), 2, "needs --next");
    assert_contains(expr("--help").out, "Example:");
    assert_contains(expr("--version").out, "lockstep-expr ");
}

TEST(a_context_may_be_saved_on_windows) {
    assert_prints(expr("--context", context_file(LS_TEXT("\xef\xbb\xbf{\r\n\"a\": 1\r\n}\r\n\r\n")), "a"),
                  "1\n");
}

TEST(a_bad_context_is_named_with_its_line) {
    assert_fails(expr("--context", "absent.json", "1"), 2, "absent.json: No such file");
    assert_fails(expr("--context", context_file(LS_TEXT("{\n\"a\": x}")), "1"), 2,
                 "job.json: line 2: not valid JSON");
    assert_fails(expr("--context", context_file(LS_TEXT("{\n\n\"\xe9\": 1}")), "1"), 2, "line 3: not UTF-8");
    assert_fails(expr("--context", context_file(LS_TEXT("[]")), "1"), 2, "a context is a JSON object");
}

TEST(a_failed_write_is_an_error) {
    assert_fails(test_run("sh", "-c", "lockstep-expr 1 >/dev/full"), 2, "standard output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_prints_the_value),
        cmocka_unit_test(it_reads_standard_input_and_keeps_every_byte),
        cmocka_unit_test(an_error_has_a_caret),
        cmocka_unit_test(common_slips_get_a_hint),
        cmocka_unit_test(options_reach_the_engine),
        cmocka_unit_test(bad_usage_is_named),
        cmocka_unit_test(a_context_may_be_saved_on_windows),
        cmocka_unit_test(a_bad_context_is_named_with_its_line),
        cmocka_unit_test(a_failed_write_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
