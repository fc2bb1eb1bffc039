// `lockstep export --distil`, and `lockstep check --hunt`, which need the instrumented programs.
#include "harness/scene.h"

static long number_after(lockstep_text text, const char *words) {
    assert_contains(text, words);
    long number = 0;
    for (const char *at = strstr(text.data, words) + strlen(words); ls_is_digit(*at) || *at == ','; at++)
        if (*at != ',') number = 10 * number + (*at - '0');
    return number;
}

TEST(a_tenth_reaches_what_the_whole_does) {
    scene_begin();
    lockstep_text whole =
        assert_exit(lockstep("export", "fromjson", "--distil", "--recording", "tenth.jsonl"), 0).err;
    assert_between(number_after(whole, "wrote "), 100, number_after(whole, " of ") / 10);
    assert_exit(lockstep("diff", "fromjson", "--corpus", "tenth.jsonl"), 0);
    // An edge that depends on addresses, as a collision in a hash table does, may come and go.
    lockstep_text again =
        assert_exit(lockstep("export", "fromjson", "tenth.jsonl", "--distil", "--jsonl", "x"), 0).err;
    long edges = number_after(whole, "the same ");
    assert_between(number_after(again, "the same "), edges - edges / 200, edges + edges / 200);
}

TEST(a_users_language_is_distilled_by_its_grammar) {
    scene_begin();
    scene_write("pick.abnf", "pick = \"a\" 1*DIGIT / \"b\" 1*ALPHA\n");
    assert_exit(shell("mkdir inputs && for it in a1 a2 a3 a4 a5 a6 bx a7; do printf $it >inputs/$it; done"),
                0);
    assert_exit(
        lockstep("record", "./pick.abnf", "--oracle", "cli:cat", "--name", "cat", "--corpus", "inputs"), 0);
    assert_refused(lockstep("export", "./pick.abnf"), "pick has no reference");
    test_outcome ran =
        assert_exit(lockstep("export", "./pick.abnf", "recorded:cat", "--distil", "--jsonl", "-"), 0);
    assert_between(number_after(ran.err, "lockstep: "), 2, 4);
    assert_contains(ran.out, "\"input\":\"bx\"");
    assert_contains(ran.out, "\"input\":\"a");
}

TEST(a_check_hunts_and_goes_on_from_its_folder) {
    scene_begin();
    scene_inputs("1");
    assert_exit(lockstep("init", "expr", faulty("wrong", "contains"), "--corpus", "inputs"), 0);
    assert_exit(lockstep("check"), 0);
    assert_exit(lockstep("check", "--hunt", "1", "--seed", "1", "--jobs", "1"), 1);
    const results *found = scene_results("lockstep-out/check");
    assert_int_equal(found->runs.count, 2);
    assert_contains(found->findings.items[0].minimal.asked.input, "contains");
    assert_exit(shell("test -d lockstep-out/check/hunt-expr-mine/fuzzer-corpus"), 0);
    assert_exit(lockstep("report", "lockstep-out/check"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tenth_reaches_what_the_whole_does),
        cmocka_unit_test(a_users_language_is_distilled_by_its_grammar),
        cmocka_unit_test(a_check_hunts_and_goes_on_from_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
