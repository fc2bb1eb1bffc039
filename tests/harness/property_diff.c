// Misbehaving and honest sides, through `lockstep diff` on generated inputs.
#include "harness/misbehaviour.h"

static test_outcome diff(const char *impl, const char *timeout, const char *seed, int inputs) {
    assert_exit(shell(test_format("lockstep gen expr --count %d --seed %s >inputs.jsonl", inputs, seed)), 0);
    return lockstep("diff", "expr", "--impl", impl, "--against", "c", "--corpus", "inputs.jsonl", "--out",
                    "out", "--timeout", timeout, "--reduce-seconds", "0.2");
}

TEST(only_an_honest_side_passes_a_diff) {
    assert_verdicts_are_right(diff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_honest_side_passes_a_diff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
