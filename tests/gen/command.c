#include "support/support.h"

TEST(prints_json_lines_and_the_share_that_evaluates) {
    const char *folder = test_folder();
    test_write(folder, "expr.grammar", LS_TEXT("start = \"'\\\"'\" | @bad '['"));
    test_outcome outcome =
        test_run("lockstep", "gen", "expr", "--count", "2", "--grammar", folder, "--without", "bad");
    assert_int_equal(outcome.status, 0);
    assert_text(outcome.out,
                "{\"lang\":\"expr\",\"input\":\"'\\\"'\"}\n{\"lang\":\"expr\",\"input\":\"'\\\"'\"}\n");
    assert_contains(outcome.err, "100.0% evaluate");
    assert_contains(test_run("lockstep", "gen", "expr", "--grammar", folder, "--why").err,
                    "Unexpected symbol: '['");
    assert_text(test_run("lockstep", "gen", "expr", "--grammar", folder, "--dictionary").out,
                "\"'\\x22'\"\n\"[\"\n");
    assert_contains(test_run("lockstep", "gen", "expr", "--grammar", folder, "--features").out, "bad\n");
}

TEST(the_seed_picks_the_cases) {
    lockstep_text first = test_run("lockstep", "gen", "fromjson", "--seed", "5").out;
    assert_texts_equal(test_run("lockstep", "gen", "fromjson", "--seed", "5").out, first);
    assert_false(ls_text_equal(test_run("lockstep", "gen", "fromjson", "--seed", "6").out, first));
    assert_false(
        ls_text_equal(test_run("lockstep", "gen", "fromjson", "--seed", "5", "--mutate").out, first));
}

TEST(slips_are_usage_failures) {
    static const char *const rows[][3] = {
        {"--without", "lenient,lenent", "there is no feature 'lenent'"},
        {"--grammar", "no/such/folder", "--grammar takes a folder"},
        {"--op", "dance", "has no op 'dance'"},
        {"--count", "-1", "--count"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        test_outcome outcome = test_run("lockstep", "gen", "fromjson", rows[i][0], rows[i][1]);
        assert_int_equal(outcome.status, 2);
        assert_text(outcome.out, "");
        assert_contains(outcome.err, rows[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_json_lines_and_the_share_that_evaluates),
        cmocka_unit_test(the_seed_picks_the_cases),
        cmocka_unit_test(slips_are_usage_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
