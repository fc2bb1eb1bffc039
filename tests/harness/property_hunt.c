// Misbehaving and honest sides, through `lockstep hunt`.
#include "harness/misbehaviour.h"

static test_outcome hunt(const char *impl, const char *timeout, const char *seed, int inputs) {
    return lockstep("hunt", "expr", "--impl", impl, "--against", "c", "--out", "out", "--timeout", timeout,
                    "--seed", seed, "--max-inputs", test_format("%d", inputs), "--max-findings", "1",
                    "--jobs", "1", "--no-seeds");
}

TEST(only_an_honest_side_passes_a_hunt) {
    assert_verdicts_are_right(hunt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_honest_side_passes_a_hunt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
