// Several implementations in one `lockstep diff`, `check` or `hunt`.
#include "harness/scene.h"

// A project whose implementations a, b and d are these sides, in one check of `lang`.
static void write_project(const char *lang, const char *a, const char *b, const char *d) {
    scene_write(
        "lockstep.json",
        test_format("{\"implementations\": {\"a\": {\"command\": \"%s\"}, \"b\": {\"command\": \"%s\"},"
                    "\"d\": {\"command\": \"%s\"}}, \"checks\": [{\"lang\": \"%s\", %s"
                    "\"impl\": [\"a\", \"b\", \"d\"], \"corpus\": [\"inputs\"]}]}",
                    a, b, d, lang, strcmp(lang, "expr") == 0 ? "\"against\": \"c\"," : ""));
}

#define ALL_THREE "--impl", "a", "--impl", "b", "--impl", "d"
#define diff(...) lockstep("diff", "expr", "--against", "c", "--corpus", "inputs", __VA_ARGS__)

static const char *parties_of(const finding *found) {
    const char *text = "";
    for (size_t i = 0; i < found->votes.party_count; i++)
        for (size_t k = 0; k < found->votes.parties[i].count; k++)
            text = test_format("%s%s%s", text, k ? " " : i ? " | " : "", found->votes.parties[i].names[k]);
    return text;
}

static const run_summary *run_of(const results *all, const char *impl) {
    for (size_t i = 0; i < all->runs.count; i++)
        if (strcmp(all->runs.items[i].names[IMPL], impl) == 0) return &all->runs.items[i];
    fail_msg("no run of %s", impl);
    return NULL;
}

// Only `d` is wrong about `!`, and all three about `0x`.
static void begin_with_faults(void) {
    scene_begin();
    write_project("expr", faulty("wrong", "0x"), test_format("%s hang zzz", faulty("wrong", "0x")),
                  test_format("%s wrong !", faulty("wrong", "0x")));
    scene_inputs("0x1", "1", "!1", "0x20");
}

TEST(who_stands_alone_comes_first_and_a_shared_cause_is_shown_once) {
    begin_with_faults();
    test_outcome outcome = assert_exit(diff(ALL_THREE), 1);
    assert_contains(outcome.out, "2 new findings");
    assert_contains(outcome.out, "c is outvoted");
    assert_contains(outcome.out, "the same cause in d");
    const finding_list *found = &last_diff()->findings;
    assert_int_equal(found->count, 4);
    assert_string_equal(parties_of(&found->items[0]), "c a b | d");
    assert_int_equal(found->items[0].votes.stands, STANDING_ALONE);
    assert_string_equal(parties_of(&found->items[1]), "a b d | c");
    assert_int_equal(found->items[1].votes.stands, STANDING_OUTVOTED);
    assert_true(finding_follows(&found->items[2], &found->items[1]));
    assert_true(finding_follows(&found->items[3], &found->items[1]));
}

TEST(an_outvoted_answer_is_kept_only_on_request) {
    begin_with_faults();
    assert_exit(diff(ALL_THREE), 1);
    assert_refused(lockstep("add", "lockstep-out/diff"), "is not kept: c is outvoted");
    assert_text(shell("ls corpora/expr/regressions | wc -l").out, "1\n");
    assert_exit(lockstep("add", "lockstep-out/diff", "--despite-vote"), 0);
    assert_text(shell("ls corpora/expr/regressions | wc -l").out, "2\n");
}

TEST(known_entries_are_for_one_pair_each) {
    begin_with_faults();
    assert_exit(lockstep("check"), 1);
    assert_string_equal(parties_of(&scene_results("lockstep-out/check")->findings.items[0]), "c a b | d");
    assert_exit(lockstep("accept"), 0);
    assert_exit(lockstep("check"), 0);
    assert_exit(diff("--impl", "b"), 0);
    write_project("expr", faulty("wrong", "0x"), test_format("%s wrong 0x", faulty("wrong", "!")),
                  test_format("%s wrong !", faulty("wrong", "0x")));
    assert_exit(diff(ALL_THREE), 1);
    assert_string_equal(last_diff()->findings.items[0].names[IMPL], "b");
    assert_int_equal(results_count(last_diff(), FINDING_NEW), 1);
}

TEST(the_same_input_answered_in_two_wrong_ways_is_two_causes) {
    scene_begin();
    write_project("expr", faulty("wrong", "0x"), faulty("die", "0x"), faulty("", ""));
    scene_inputs("1", "0x1");
    assert_contains(assert_exit(diff(ALL_THREE), 1).out, "2 new findings");
}

TEST(each_input_goes_to_every_side_once) {
    scene_begin();
    scene_inputs("1", "2", "3");
    const char *counting = faulty("wrong", "@1000");
    assert_exit(lockstep("diff", "expr", "--corpus", "inputs", "--against", counting, "--impl", "c", "--impl",
                         faulty("", "")),
                0);
    assert_text(shell("cat asked").out, "...");
    assert_refused(diff("--impl", counting, "--impl", counting), "is named twice");
}

TEST(a_recording_votes_on_the_inputs_that_it_holds) {
    begin_with_faults();
    scene_write("some.jsonl", "{\"input\": \"0x20\"}\n{\"input\": \"1\"}\n");
    assert_exit(lockstep("record", "expr", "--oracle", "b", "--corpus", "some.jsonl"), 0);
    scene_inputs("0x20", "1", "!1", "2");
    assert_contains(assert_exit(diff("--impl", "d", "--impl", "recorded:b"), 1).out,
                    "Not asked: 2 of recorded:b");
    const results *all = last_diff();
    assert_int_equal(run_of(all, "recorded:b")->counts.unasked, 2);
    assert_int_equal(run_of(all, "recorded:b")->counts.skipped, 0);
    assert_string_equal(parties_of(&all->findings.items[0]), "c | d");
    assert_string_equal(parties_of(&all->findings.items[1]), "d recorded:b | c");
}

TEST(the_shipped_recordings_give_a_second_opinion) {
    scene_begin();
    assert_exit(
        lockstep("diff", "jsonnet", "--impl", "recorded:cpp-jsonnet", "--impl", "recorded:go-jsonnet-0.22"),
        0);
    scene_write("one.jsonnet", "std.set('')");
    assert_exit(lockstep("diff", "jsonnet", "--impl", "cli:echo []", "--impl", "recorded:cpp-jsonnet",
                         "--impl", "recorded:go-jsonnet-0.22", "--corpus", "one.jsonnet", "--no-reduce"),
                1);
    assert_string_equal(parties_of(last_diff()->findings.items),
                        "recorded:go-jsonnet recorded:go-jsonnet-0.22 | cli:echo [] recorded:cpp-jsonnet");
}

// Implementations of a user's language that print a number, and drop some digits of it.
static void begin_with_numbers(const char *a, const char *b, const char *d) {
    scene_begin();
    scene_write("number.abnf", "number = 1*4DIGIT\n");
    write_project("./number.abnf", test_format("cli:tr -d %s", a), test_format("cli:tr -d %s", b),
                  test_format("cli:tr -d %s", d));
    scene_write("inputs/numbers.jsonl", "{\"input\": \"12\"}\n{\"input\": \"17\"}\n");
}

TEST(the_majority_is_trusted_in_a_users_language) {
    begin_with_numbers("7", "x", "y");
    assert_exit(lockstep("diff", "./number.abnf", "--corpus", "inputs", ALL_THREE), 1);
    const finding_list *found = &last_diff()->findings;
    assert_int_equal(found->count, 1);
    assert_text(found->items->minimal.asked.input, "7");
    assert_string_equal(found->items->names[AGAINST], "majority");
    assert_string_equal(parties_of(found->items), "b d | a");
    assert_exit(lockstep("diff", "./number.abnf", "--corpus", "inputs", "--impl", "grammar", ALL_THREE), 1);
    assert_string_equal(parties_of(last_diff()->findings.items), "grammar b d | a");
    assert_exit(lockstep("check", "--impl", "b"), 0);
    assert_exit(lockstep("check", "--impl", "a"), 1);
    assert_exit(lockstep("accept"), 0);
    assert_exit(lockstep("check"), 0);
}

TEST(a_tie_follows_the_first_and_is_no_pass) {
    begin_with_numbers("7", "x", "y");
    test_outcome outcome =
        lockstep("diff", "./number.abnf", "--corpus", "inputs", "--impl", "a", "--impl", "b");
    assert_contains(assert_exit(outcome, 1).out, "there is no majority, so a is followed");
    assert_string_equal(last_diff()->findings.items->names[IMPL], "b");
    assert_refused(lockstep("add", "lockstep-out/diff"), "there is no majority");
}

#ifdef HAS_HUNTER

TEST(a_hunt_votes_and_resumes) {
    begin_with_faults();
    assert_exit(lockstep("hunt", "expr", "--against", "c", "--impl", "a", "--impl", "b", "--out", "out",
                         "--max-findings", "2", "--seconds", "120", "--without", "text:zzz"),
                1);
    assert_exit(lockstep("hunt", "expr", "--against", "c", ALL_THREE, "--out", "out", "--max-inputs", "1"),
                1);
    const finding_list *found = &scene_results("out")->findings;
    size_t outvoted = 0;
    for (const finding *next = found->items; next < LIST_END(found); next++)
        outvoted += strcmp(parties_of(next), "a b d | c") == 0;
    assert_true(outvoted >= 3);
}

TEST(a_slow_side_does_not_set_the_pace) {
    scene_begin();
    write_project("expr", faulty("", ""), "cli:sh -c 'sleep 0.2; exit 1'", faulty("wrong", "0x"));
    lockstep("hunt", "expr", "--against", "c", "--impl", "a", "--impl", "b", "--out", "out", "--max-inputs",
             "3000", "--seconds", "120", "--no-reduce");
    const results *all = scene_results("out");
    const tally *slow = &run_of(all, "b")->counts;
    assert_true(run_of(all, "a")->counts.agreed >= 3000);
    assert_true(slow->unasked > tally_compared(slow));
    assert_int_equal(slow->skipped, 0);
}

TEST(a_hunt_trusts_the_majority) {
    begin_with_numbers("7", "x", "y");
    assert_exit(lockstep("hunt", "./number.abnf", ALL_THREE, "--out", "out", "--max-findings", "1",
                         "--seconds", "120"),
                1);
    const finding *found = scene_results("out")->findings.items;
    assert_text(found->minimal.asked.input, "7");
    assert_string_equal(parties_of(found), "b d | a");
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(who_stands_alone_comes_first_and_a_shared_cause_is_shown_once),
        cmocka_unit_test(an_outvoted_answer_is_kept_only_on_request),
        cmocka_unit_test(known_entries_are_for_one_pair_each),
        cmocka_unit_test(the_same_input_answered_in_two_wrong_ways_is_two_causes),
        cmocka_unit_test(each_input_goes_to_every_side_once),
        cmocka_unit_test(a_recording_votes_on_the_inputs_that_it_holds),
        cmocka_unit_test(the_shipped_recordings_give_a_second_opinion),
        cmocka_unit_test(the_majority_is_trusted_in_a_users_language),
        cmocka_unit_test(a_tie_follows_the_first_and_is_no_pass),
#ifdef HAS_HUNTER
        cmocka_unit_test(a_hunt_votes_and_resumes),
        cmocka_unit_test(a_slow_side_does_not_set_the_pace),
        cmocka_unit_test(a_hunt_trusts_the_majority),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
