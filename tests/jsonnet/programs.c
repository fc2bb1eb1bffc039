// The benchmark programs, for their answers.
#include "runs.h"

TEST(all_20_have_gos_digest) {
    assert_int_equal(check_runs("bench", test_suite_path("jsonnet/bench")), 20);
}

int main(void) {
    if (!test_suite_path("jsonnet")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_20_have_gos_digest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
