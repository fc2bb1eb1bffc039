// Upstream's public cases, in the engine and through the command.
#include "commands.h"

TEST(every_public_case_passes) {
    scene_begin();
    const char *suite = test_suite_path("template");
    const char *const impls[] = {"c", WHOLE_SUITE_IMPL};
    for (size_t i = 0; i < LS_COUNT(impls); i++)
        assert_contains(assert_exit(lockstep("conform", suite, "--partial", "-q", "--impl", impls[i]), 0).out,
                        "\n155 passed, 0 failed.\n");
    assert_contains(assert_exit(lockstep("conform", suite, "--check"), 1).out, "case.json is missing");
}

int main(void) {
    if (!test_suite_path("template")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_public_case_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
