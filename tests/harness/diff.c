// `lockstep diff` can fail, and says why.
#include "harness/scene.h"

#define ONE                                                                                                  \
    "{\"lang\":\"expr\",\"input\":\"1\",\"answer\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"1\","   \
    "\"json\":\"1\"}}"

static test_outcome diff_recording(const char *lines) {
    scene_write("cases.jsonl", lines);
    return lockstep("diff", "--corpus", "cases.jsonl");
}

TEST(a_falsified_answer_is_found) {
    scene_begin();
    assert_contains(assert_exit(diff_recording(ONE "\n"), 0).out, "Nothing unexplained.");
    test_outcome outcome = diff_recording(ONE "\n{\"lang\":\"expr\",\"input\":\"1\",\"answer\":{\"status\":"
                                              "\"ok\",\"kind\":\"Number\",\"text\":\"2\",\"json\":\"1\"}}");
    assert_contains(assert_exit(outcome, 1).out, "* text    1       2\n");
    const finding *found = &last_diff()->findings.items[0];
    assert_int_equal(found->minimal.outcome, VERDICT_VALUE);
    assert_int_equal(found->minimal.line, 2);
    const char *input = scene_path(test_format("lockstep-out/diff/%s.expr", found->id));
    assert_text(test_read(input), "1");

    assert_exit(diff_recording(ONE), 0);
    assert_text(shell("ls lockstep-out/diff").out, "findings.json\n");
}

TEST(also_after_a_nul) {
    scene_begin();
    const char *line =
        "{\"lang\":\"fromjson\",\"input\":\"'a\\u0000b'\",\"answer\":{\"status\":\"ok\",\"kind\":\"String\","
        "\"text\":\"a\\u0000%c\",\"json\":\"\\\"a\\\\u0000b\\\"\"}}";
    assert_exit(diff_recording(test_format(line, 'b')), 0);
    assert_contains(assert_exit(diff_recording(test_format(line, 'c')), 1).out, "a<U+0000>c");
}

TEST(each_level_compares_more) {
    scene_begin();
    scene_write("cases.jsonl",
                "{\"input\":\"1\",\"answer\":{\"status\":\"error\"}}\n"
                "{\"input\":\"2\",\"answer\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"2\"}}\n"
                "{\"input\":\"(\",\"answer\":{\"status\":\"error\",\"stage\":\"parse\",\"message\":\"no\"}}\n"
                "{\"input\":\"3\",\"answer\":{\"status\":\"limit\"}}\n");
    const char *levels[] = {"status", "value", "message"};
    for (size_t i = 0; i < LS_COUNT(levels); i++) {
        assert_exit(lockstep("diff", "expr", "--corpus", "cases.jsonl", "--compare", levels[i]), 1);
        const tally *counts = &last_diff()->runs.items[0].counts;
        assert_int_equal(counts->differing, i + 1);
        assert_int_equal(counts->agreed, 2 - i);
        assert_int_equal(counts->skipped, 1);
    }
}

TEST(comparing_nothing_is_a_failure) {
    scene_begin();
    assert_exit(shell("mkdir empty"), 0);
    assert_refused(lockstep("diff", "--corpus", "empty"), "nothing was compared");
    assert_refused(lockstep("diff", "expr", "--corpus", "missing"), "cannot read missing: No such file");
    assert_refused(diff_recording("\n"), "cases.jsonl:1: the recording holds no case");
    assert_refused(lockstep("diff", "expr", "--against", "c"), "both sides are c");
    assert_refused(lockstep("diff", "expr", "--against", "recorded:nobody"), "no recording of nobody");
    scene_inputs("'nobody has recorded this'");
    assert_refused(lockstep("diff", "expr", "--corpus", "inputs"), "none of these expr cases is recorded");
    scene_write("cases.jsonl", ONE);
    assert_refused(lockstep("diff", "expr", "fromjson", "--corpus", "cases.jsonl"), "holds no fromjson case");
}

TEST(a_damaged_recording_names_its_line) {
    scene_begin();
    assert_refused(diff_recording(ONE "\n\n{\"lang\":\"expr\",\"inp"), "cases.jsonl:3: not valid JSON");
    assert_refused(diff_recording(ONE "\n{\"lang\":\"expr\"}\n"), "cases.jsonl:2: \"input\" is missing");
    assert_refused(diff_recording("{\"format\":1,\"oracle\":\"runner\",\"cases\":2}\n" ONE "\n"),
                   "truncated");
    assert_refused(diff_recording(ONE "\n{\"lang\":\"Expr\",\"input\":\"1\"}"),
                   ":2: \"lang\" is not a language");
    assert_refused(diff_recording("{\"format\":2}\n" ONE), "later Lockstep");
    assert_refused(diff_recording("{\"format\":1,\"oracle\":\"runner\"}\n{\"input\":\"1\"}"),
                   "cases.jsonl:2: the answer is missing");

    scene_write("one", ONE "\n" ONE "\n");
    assert_exit(shell("gzip <one >whole.jsonl.gz; head -c -4 whole.jsonl.gz >cut.jsonl.gz;"
                      "{ head -c -8 whole.jsonl.gz; printf 12345678; } >bad.jsonl.gz;"
                      "head -c 20000000 /dev/zero | gzip -1 >bomb.jsonl.gz"),
                0);
    assert_exit(lockstep("diff", "--corpus", "whole.jsonl.gz"), 0);
    assert_refused(lockstep("diff", "--corpus", "cut.jsonl.gz"),
                   "cut.jsonl.gz:3: the recording is truncated");
    assert_refused(lockstep("diff", "--corpus", "bad.jsonl.gz"), "gzip data is corrupt");
    assert_refused(lockstep("diff", "--corpus", "bomb.jsonl.gz"), "bomb.jsonl.gz:1: the line is longer");

    // Cut where a buffer is just full; in two members; and with lines that were appended uncompressed.
    assert_exit(
        shell("{ cat one; yes '' ; } | head -c 262144 | gzip | head -c -8 >full.jsonl.gz;"
              "cat whole.jsonl.gz whole.jsonl.gz >two.jsonl.gz; head -c -4 two.jsonl.gz >part.jsonl.gz;"
              "cat whole.jsonl.gz one >mixed.jsonl.gz"),
        0);
    assert_refused(lockstep("diff", "--corpus", "full.jsonl.gz"), "the recording is truncated");
    assert_exit(lockstep("diff", "--corpus", "two.jsonl.gz"), 0);
    assert_refused(lockstep("diff", "--corpus", "part.jsonl.gz"), ":5: the recording is truncated");
    assert_refused(lockstep("diff", "--corpus", "mixed.jsonl.gz"),
                   ":3: the recording's gzip data is corrupt");
}

TEST(files_are_read_as_people_save_them) {
    scene_begin();
    assert_exit(diff_recording("\xEF\xBB\xBF" ONE "\r\n\r\n  \r\n" ONE " \r\n"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 2);
    assert_exit(shell("mv cases.jsonl CASES.JSONL; lockstep diff --corpus CASES.JSONL"), 0);
}

TEST(a_recording_keeps_its_own_context) {
    scene_begin();
    assert_exit(diff_recording(
                    "{\"format\":1,\"lang\":\"expr\",\"oracle\":\"mine\",\"setup\":{\"context\":{\"x\":7}}}\n"
                    "{\"input\":\"x\",\"answer\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"7\","
                    "\"json\":\"7\"}}"),
                0);
    assert_string_equal(last_diff()->runs.items[0].names[AGAINST], "recorded:mine");
}

static test_outcome diff_known(const char *impl) {
    return lockstep("diff", "expr", "--impl", impl, "--against", "c", "--corpus", "inputs", "--known",
                    "known.json");
}

static void write_known(const char *class, const char *text) {
    scene_write(
        "known.json",
        test_format("{\"format\":1,\"known\":[{\"id\":\"expr-1\",\"lang\":\"expr\",\"class\":\"%s\","
                    "\"reason\":\"on purpose\","
                    "\"impl\":\"runner\",\"against\":\"exec:sh adapter\",\"input\":\"7\",\"answers\":{"
                    "\"impl\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"7\",\"json\":\"7\"},"
                    "\"against\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"%s\",\"json\":\"7\"}}}]}",
                    class, text));
}

TEST(a_known_entry_covers_its_cause_until_it_is_fixed) {
    scene_begin();
    scene_inputs("1", "7");
    write_known("value", "wrong");
    scene_write("adapter", faulty("wrong", "7") + strlen("exec:"));
    assert_exit(diff_known("exec:sh adapter"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.known, 1);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 1);
    assert_exit(diff_known("exec:sh ./adapter"), 1);

    scene_write("adapter", faulty("reject", "7") + strlen("exec:"));
    assert_contains(assert_exit(diff_known("exec:sh adapter"), 1).out, "1 new finding");

    scene_write("adapter", "lockstep serve");
    assert_contains(assert_exit(diff_known("exec:sh adapter"), 1).out, "expr-1  value  fixed");
    write_known("flaky", "wrong");
    assert_exit(diff_known("exec:sh adapter"), 0);
}

TEST(a_known_flaky_entry_takes_in_what_reduces_to_it) {
    scene_begin();
    scene_inputs("true && 7");
    write_known("flaky", "wrong");
    scene_write("adapter", test_format("%s flaky 7", faulty("wrong", "8") + strlen("exec:")));
    assert_exit(diff_known("exec:sh adapter"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.known, 1);

    scene_inputs("true && 8");
    assert_exit(diff_known("exec:sh adapter"), 1);
    assert_text(last_diff()->findings.items[0].minimal.asked.input, "8");
}

TEST(a_damaged_known_list_is_refused) {
    scene_begin();
    scene_inputs("1");
    scene_write("known.json", "{\"format\":1,\n\"known\":[,]}");
    assert_refused(diff_known("c-next"), "known.json:2: not valid JSON");
    scene_write("known.json", "{\"format\":1,\"known\":[{\"id\":\"a\"}]}");
    assert_refused(diff_known("c-next"), "known.json: entry 1: \"reason\" is missing");
    assert_exit(shell("yes [ | head -n 1001 >known.json"), 0);
    assert_refused(diff_known("c-next"), "known.json: it is nested over 1,000 deep");
    assert_exit(shell("{ echo [; yes 0, | head -n 8000000; echo 0]; } >known.json"), 0);
    assert_refused(diff_known("c-next"), "known.json: it holds over 8,000,000 values");
    write_known("odd", "");
    assert_refused(diff_known("c-next"), "entry 1: \"class\" is not");
}

TEST(findings_that_cannot_be_saved_are_still_shown) {
    scene_begin();
    scene_write("cases.jsonl", "{\"input\":\"1\",\"lang\":\"expr\",\"answer\":{\"status\":\"error\"}}");
    assert_refused(lockstep("diff", "--corpus", "cases.jsonl", "--out", "cases.jsonl/out"), "cannot make");
    assert_refused(shell("mkdir out; flock out lockstep diff --corpus cases.jsonl --out out"),
                   "another run is using out");
    test_outcome outcome = shell("mkdir more; ln -s /dev/full more/findings.json;"
                                 "lockstep diff --corpus cases.jsonl --out more");
    assert_refused(outcome, "No space left on device");
    assert_contains(outcome.out, "1 new finding, not saved");
}

TEST(the_workflows_agree) {
    const char *workflows = test_suite_path("actions/runner-workflows.jsonl.gz");
    if (!workflows) skip();
    scene_begin();
    assert_exit(test_run("lockstep", "diff", "expr", "--corpus", workflows, "--out", scene_path("out")), 0);
    assert_int_equal(scene_results("out")->runs.items[0].counts.agreed, 1835);
}

TEST(a_file_goes_to_the_language_of_its_ending) {
    scene_begin();
    scene_write("a.libsonnet", "1");
    assert_exit(lockstep("diff", "--against", "exec:lockstep serve", "--corpus", "a.libsonnet"), 0);
    assert_int_equal(last_diff()->runs.count, 1);
    assert_string_equal(last_diff()->runs.items[0].lang->name, "jsonnet");
}

TEST(a_repository_gives_neither_our_results_nor_what_lies_outside) {
    scene_begin();
    scene_write("private", "1");
    scene_write("repo/.git/HEAD", "");
    scene_write("repo/a.jsonnet", "2");
    scene_write("repo/lockstep-out/diff/jsonnet-000000.jsonnet", "3");
    assert_exit(shell("ln -s ../private repo/b.jsonnet; ln -s a.jsonnet repo/c.jsonnet"), 0);
    test_outcome outcome = lockstep("diff", "jsonnet", "--impl", "exec:lockstep serve", "--corpus", "repo");
    assert_contains(assert_exit(outcome, 0).err, "repo/b.jsonnet links outside the project");
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 2);
}

TEST(a_case_in_both_recordings_counts_once) {
    const char *shipped = "corpora/fromjson/recorded/runner.jsonl.gz";
    scene_begin();
    assert_exit(lockstep("diff", "fromjson"), 0);
    uint64_t agreed = last_diff()->runs.items[0].counts.agreed;
    test_write(scene_path("."), shipped, test_read(shipped));
    assert_exit(lockstep("diff", "fromjson"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, agreed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_falsified_answer_is_found),
        cmocka_unit_test(also_after_a_nul),
        cmocka_unit_test(each_level_compares_more),
        cmocka_unit_test(comparing_nothing_is_a_failure),
        cmocka_unit_test(a_damaged_recording_names_its_line),
        cmocka_unit_test(files_are_read_as_people_save_them),
        cmocka_unit_test(a_recording_keeps_its_own_context),
        cmocka_unit_test(a_known_entry_covers_its_cause_until_it_is_fixed),
        cmocka_unit_test(a_known_flaky_entry_takes_in_what_reduces_to_it),
        cmocka_unit_test(a_damaged_known_list_is_refused),
        cmocka_unit_test(findings_that_cannot_be_saved_are_still_shown),
        cmocka_unit_test(the_workflows_agree),
        cmocka_unit_test(a_file_goes_to_the_language_of_its_ending),
        cmocka_unit_test(a_repository_gives_neither_our_results_nor_what_lies_outside),
        cmocka_unit_test(a_case_in_both_recordings_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
