// Nights with real hunts.
#include "campaign/nights.h"

#include <stdlib.h>

TEST(a_project_goes_on_from_night_to_night_in_two_shards) {
    begin_project();
    scene_inputs("1 == 77123", "true");
    set_faults("wrong 77123");
    for (int night = 1; night <= 2; night++) {
        assert_exit(
            shell("cd inputs; n='lockstep nightly --seconds 1 --jobs 1 --seed 1 --out ../out --shard'; "
                  "$n 1/2 & $n 2/2 && wait $!"),
            0);
        assert_int_equal(count_of(assert_exit(nightly("--shard", "merge"), 1).out, "hunt-expr: "), 0);
        assert_contains(reported(), night == 1 ? "77123:new" : "77123:open");
        assert_exit(shell("ls -d out/merged-shards/1-of-2/hunt-expr out/merged-shards/2-of-2/hunt-expr"), 0);
    }
    assert_exit(shell("grep -q '\"inherited\": [1-9]' out/merged-shards/2-of-2/hunt-*/outcome.json"), 0);
    set_faults("");
    assert_exit(nightly("--seconds", "1"), 0);
    assert_contains(reported(), "77123:fixed");
}

TEST(a_users_language_is_hunted) {
    begin_project();
    scene_write("bits.abnf", "bits = 1*4BIT\n");
    scene_write(
        "lockstep.json",
        "{\"checks\": [{\"lang\": \"bits.abnf\", \"impl\": [\"cli:tr 1 0\"], \"against\": \"cli:cat\"}]}");
    assert_exit(nightly("--seconds", "1", "--only", "hunt-*"), 1);
    assert_contains(reported(), "1:new");
    assert_contains(report_file("fixtures.patch"), "+++ b/corpora/bits/regressions/bits-");
}

TEST(a_difference_of_the_first_release_keeps_its_id) {
    begin_checkout(NULL);
    assert_exit(shell("rm data/fuzz/targets/*"), 0);
    restore_format_1();
    const finding_list *before = &scene_results("out/state")->findings;
    const char *id = test_format("%s", before->items[before->count - 1].id);
    install_oracle(faulty("wrong", "startsWith"));
    test_outcome ran =
        assert_exit(nightly("--build", "build", "--seconds", "1", "--only", "hunt-expr-act"), 1);
    assert_contains(ran.err, " compared, ");
    finding_list after = finding_list_make();
    finding_list_add_all(&after, &scene_results("out/merged-shards/1-of-1/hunt-expr-act")->findings);
    assert_non_null(finding_list_find(&after, id, NULL));
    finding_list_free(&after);
    assert_int_equal(count_of(reported(), ":fixed"), 0);
}

TEST(a_large_corpus_is_distilled) {
    begin_project();
    scene_inputs("1");
    set_faults("");
    assert_exit(nightly("--seconds", "1", "--shard", "1/1"), 0);
    assert_exit(shell("cd out/shards/*/hunt-*/fuzzer-corpus && seq 4100 | split -l 1 -a 3"), 0);
    assert_exit(nightly("--shard", "merge"), 0);
    assert_between(strtol(shell("ls out/state/corpus/expr | wc -l").out.data, NULL, 10), 1, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_project_goes_on_from_night_to_night_in_two_shards),
        cmocka_unit_test(a_users_language_is_hunted),
        cmocka_unit_test(a_difference_of_the_first_release_keeps_its_id),
        cmocka_unit_test(a_large_corpus_is_distilled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
