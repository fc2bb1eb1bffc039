// A toy target under the real AFL++.
#include "campaign/nights.h"

TEST(it_runs_whatever_options_the_user_has_for_sanitizers) {
    begin_checkout(TOYS "/toy-libfuzzer");
    assert_exit(shell("mkdir -p build/bin build/fuzz-afl/fuzz && ln -s '" AFL_MUTATOR "' build/bin && "
                      "ln -s '" TOYS "/toy-afl' build/fuzz-afl/fuzz/fuzz-expr"),
                0);
    // afl-fuzz refuses each of these.
    test_outcome ran =
        assert_exit(shell("ASAN_OPTIONS=detect_leaks=0 LSAN_OPTIONS=verbosity=0 MSAN_OPTIONS=verbosity=0 "
                          "lockstep fuzz --engine afl --target expr --seconds 1 --out out"),
                    0);
    assert_contains(ran.err, "expr under afl: ");
    assert_int_equal(count_of(ran.err, ": 0 runs"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_runs_whatever_options_the_user_has_for_sanitizers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
