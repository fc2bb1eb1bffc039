// Whole nights under the real libFuzzer, on a toy target.
#include "campaign/nights.h"

#include <stdlib.h>

#define own(...) nightly("--build", "build", "--seconds", "0.01", __VA_ARGS__)
#define TOY_TARGET TOYS "/toy-target"
#define EXPR "--only", "fuzz-expr-libfuzzer"

static test_outcome night(const char *faults, int status) {
    setenv("TOY_FAULTS", faults, 1);
    return assert_exit(own(EXPR), status);
}

TEST(a_crash_fails_each_night_until_it_is_fixed) {
    begin_checkout(TOY_TARGET);
    setenv("TOY_FAULTS", "&", 1);
    assert_exit(own("--only", "fuzz-*-libfuzzer", "--shard", "1/2"), 0);
    assert_exit(shell("TOY_FAULTS= lockstep nightly --out out --build build --seconds 0.01 --shard 2/2 "
                      "--only 'fuzz-*-libfuzzer'"),
                0);
    assert_contains(assert_exit(own("--shard", "merge"), 1).out, "1 new finding\n");
    assert_text(reported(), "&:new");
    assert_exit(shell("git init -q . && git apply out/report/fixtures.patch && "
                      "test \"$(cat corpora/expr/seeds/crash-expr-*.expr)\" = '&'"),
                0);

    assert_contains(night("&", 1).out, "1 earlier finding is still open\n");
    assert_text(reported(), "&:open");
    assert_contains(report_file("junit.xml"), "<failure message=\"open since 2");
    assert_contains(report_file("report.html"), "class=\"card is-open\"");
    assert_contains(report_file("summary.md"), "<b>open</b>");

    assert_contains(night("", 0).out, "Nothing unexplained\n");
    assert_text(reported(), "&:fixed");
    assert_int_equal(count_of(report_file("junit.xml"), "<failure"), 0);
    assert_int_equal(scene_results("out/state")->findings.count, 0);
    assert_int_equal(count_of(report_file("nights.jsonl"), "\"coverage\":{\"expr\":"), 3);
    assert_exit(shell("grep -q '\"inherited\": [1-9]' out/merged-shards/1-of-1/*/outcome.json"), 0);
}

TEST(a_crash_of_the_first_release_keeps_its_id_and_can_be_accepted) {
    begin_checkout(TOY_TARGET);
    restore_format_1();
    night("&", 1);
    assert_contains(reported(), "&:open");
    assert_int_equal(count_of(reported(), ":new"), 0);
    assert_int_equal(count_of(report_file("nights.jsonl"), "\n"), 2);
    assert_exit(lockstep("accept", "out/report", "--reason", "A toy"), 0);
    night("&", 0);
    assert_contains(reported(), "&:known");
}

TEST(a_crash_that_the_mutator_meets_first_has_its_real_input) {
    begin_checkout(TOY_TARGET);
    scene_write("data/corpora/expr/seeds/c.expr", "'#'");
    assert_exit(shell("rm data/corpora/expr/seeds/[ab].expr"), 0);
    setenv("TOY_MUTATOR_FAULTS", "#", 1);
    test_outcome ran = assert_exit(
        lockstep("fuzz", "--target", "expr", "--seconds", "0.01", "--seed", "1", "--out", "out"), 1);
    assert_contains(ran.out, "crash  property failed: byte != 35");
    const finding_list *found = &scene_results("out/expr")->findings;
    assert_int_equal(found->count, 1);
    assert_text(found->items->minimal.asked.input, "#");
    assert_text(test_read(scene_path(test_format("out/expr/%s.expr", found->items->id))), "#");
}

TEST(a_killed_shard_keeps_its_crashes) {
    begin_checkout(TOY_TARGET);
    assert_exit(own(EXPR, "--shard", "1/1"), 0);
    // As if it had died between the fuzzer's end and its own look at what that left.
    assert_exit(
        shell("cd out/shards/*/fuzz-* && rm outcome.json findings.json && printf '&' >untriaged/crash-1"), 0);
    setenv("TOY_FAULTS", "&", 1);
    assert_contains(assert_exit(own("--shard", "merge"), 1).out, "fuzz-expr-libfuzzer: it did not finish");
    assert_text(reported(), "&:new");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_fails_each_night_until_it_is_fixed),
        cmocka_unit_test(a_crash_of_the_first_release_keeps_its_id_and_can_be_accepted),
        cmocka_unit_test(a_crash_that_the_mutator_meets_first_has_its_real_input),
        cmocka_unit_test(a_killed_shard_keeps_its_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
