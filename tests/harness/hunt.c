// `lockstep hunt`, against a mock with planted faults.
#include "harness/scene.h"

#define hunt(impl, ...) lockstep("hunt", "expr", "--impl", (impl), "--out", "out", "--seed", "1", __VA_ARGS__)

static const finding *finding_of(verdict class) {
    const finding_list *found = &scene_results("out")->findings;
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].minimal.outcome == class) return &found->items[i];
    fail_msg("no finding of class %s", verdict_name(class));
    return NULL;
}

TEST(a_faithful_side_gives_no_finding) {
    scene_begin();
    test_outcome outcome =
        hunt(faulty("", ""), "--max-inputs", "3000", "--jobs", "2", "--compare", "message");
    assert_contains(assert_exit(outcome, 0).err, "runner is not installed, so c stands in");
    const run_summary *run = &scene_results("out")->runs.items[0];
    assert_true(run->counts.agreed >= 3000);
    assert_true(run->counts.evaluated * 2 >= run->counts.agreed);
    assert_true(run->timeline[run->sample_count - 1].edges > 0);
}

TEST(a_fault_is_found_and_the_hunt_resumes) {
    scene_begin();
    scene_write("adapter", "lockstep serve --next");
    assert_exit(hunt("exec:sh adapter", "--no-seeds", "--max-findings", "1"), 1);
    const char *id = test_format("%s", finding_of(VERDICT_VALUE)->id);
    assert_text(finding_of(VERDICT_VALUE)->minimal.asked.input, "-0");
    assert_refused(lockstep("diff", "--out", "out"), "holds a hunt");

    assert_exit(hunt("exec:sh adapter", "--max-inputs", "1"), 1);
    assert_string_equal(finding_of(VERDICT_VALUE)->id, id);
    assert_exit(shell("cp -r out copy; cp -r out coarse; mkdir coarse/fuzzer-corpus.fuzzer-killed"), 0);
    assert_exit(lockstep("hunt", "expr", "--impl", "exec:sh adapter", "--out", "coarse", "--max-inputs", "1",
                         "--compare", "status"),
                0);
    assert_text(shell("ls coarse").out,
                test_format("earlier-findings-1.json\n%s.expr\nfindings.json\nfuzzer-corpus\n", id));
    scene_write("adapter", "lockstep serve");
    assert_contains(assert_exit(hunt("exec:sh adapter", "--max-inputs", "1"), 0).err, "no longer differs");
    test_outcome other =
        lockstep("hunt", "expr", "--impl", faulty("", ""), "--out", "copy", "--max-inputs", "1");
    assert_contains(assert_exit(other, 0).err, "kept as copy/earlier-findings-1.json");
}

// A hunt's folder whose one finding, `'zq'`, also stands for a longer input.
static void begin_with_finding(void) {
    scene_begin();
    scene_write("adapter", faulty("wrong", "zq") + strlen("exec:"));
    scene_inputs("1", "'zq'", "'zq' || 'kj'");
    assert_exit(lockstep("diff", "expr", "--impl", "exec:sh adapter", "--against", "c", "--corpus", "inputs",
                         "--out", "out"),
                1);
}

TEST(a_finding_that_is_mended_in_part_is_not_dropped) {
    begin_with_finding();
    scene_write("adapter", faulty("wrong", "kj") + strlen("exec:"));
    assert_exit(hunt("exec:sh adapter", "--no-seeds", "--max-inputs", "1"), 1);
    assert_contains(finding_of(VERDICT_VALUE)->minimal.asked.input, "kj");
}

TEST(a_hunt_with_more_relaxations_sets_the_findings_aside) {
    begin_with_finding();
    assert_contains(hunt("exec:sh adapter", "--no-seeds", "--max-inputs", "1", "--relax", "numbers").err,
                    "kept as out/earlier-findings-1.json");
}

TEST(a_common_hang_does_not_hide_another_fault) {
    scene_begin();
    const char *impl = test_format("%s wrong 0x", faulty("hang", "||"));
    assert_exit(hunt(impl, "--timeout", "0.2", "--seconds", "120", "--max-findings", "2"), 1);
    assert_non_null(strstr(finding_of(VERDICT_VALUE)->minimal.asked.input.data, "0x"));
    assert_text(finding_of(VERDICT_TIMEOUT)->minimal.asked.input, "||");
}

TEST(a_hang_is_found_without_reduction_too) {
    scene_begin();
    assert_exit(hunt(faulty("hang", "&&"), "--timeout", "0.2", "--no-reduce", "--max-findings", "1"), 1);
    assert_non_null(strstr(finding_of(VERDICT_TIMEOUT)->minimal.asked.input.data, "&&"));
}

TEST(an_interrupt_keeps_everything) {
    scene_begin();
    test_outcome outcome =
        shell("(until ls out/expr-* >/dev/null 2>&1; do sleep 0.05; done; kill -INT $$) &"
              "exec lockstep hunt expr --impl 'exec:lockstep serve --next' --out out --seconds 200");
    assert_contains(assert_exit(outcome, 1).out, "Stopped early.");
    assert_text(finding_of(VERDICT_VALUE)->minimal.asked.input, "-0");
}

TEST(a_hunt_needs_two_live_sides) {
    scene_begin();
    assert_refused(hunt("c", "--against", "recorded:runner"), "cannot answer new inputs");
    assert_refused(hunt("c", "--against", "c"), "both sides are c");
    assert_refused(hunt(faulty("no-hello", ""), "--seconds", "1"), "did not start");
    assert_refused(hunt("cli:./none {file}", "--seconds", "1"), "cannot run ./none");
    assert_refused(hunt("c-next", "--without", "nonsense"), "no feature 'nonsense'");
    assert_text(shell("ls").out, "");
    assert_refused(hunt(faulty("unsupported", ""), "--seconds", "0.5"), "nothing was compared");
    assert_refused(hunt("c-next", "--engine", "honggfuzz"), "--engine does not take");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faithful_side_gives_no_finding),
        cmocka_unit_test(a_fault_is_found_and_the_hunt_resumes),
        cmocka_unit_test(a_finding_that_is_mended_in_part_is_not_dropped),
        cmocka_unit_test(a_hunt_with_more_relaxations_sets_the_findings_aside),
        cmocka_unit_test(a_common_hang_does_not_hide_another_fault),
        cmocka_unit_test(a_hang_is_found_without_reduction_too),
        cmocka_unit_test(an_interrupt_keeps_everything),
        cmocka_unit_test(a_hunt_needs_two_live_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
