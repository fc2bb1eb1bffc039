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

TEST(no_mutant_makes_a_command_read_an_outside_file) {
    scene_begin();
    scene_write("private", "the secret");
    scene_write("repo/.git/HEAD", "");
    scene_write("repo/a.jsonnet", test_format("[1, importstr '%s']", scene_path("private")));
    scene_write("command", "lockstep-jsonnet \"$1\" >out$$; status=$?; tee -a printed <out$$; exit $status");
    lockstep("hunt", "jsonnet", "--impl", "cli:sh command {file}", "--against", "c", "--corpus", "repo",
             "--out", "out", "--no-seeds", "--seed", "1", "--max-inputs", "30", "--no-reduce");
    assert_exit(shell("grep -rl 'the secret' printed out"), 1);
    assert_true(scene_results("out")->runs.items[0].counts.left_out > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_honest_side_passes_a_hunt),
        cmocka_unit_test(no_mutant_makes_a_command_read_an_outside_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
