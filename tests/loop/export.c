// `lockstep export`: what it writes, and what it leaves alone.
#include "harness/scene.h"

#define HEADER "{\"format\":1,\"lang\":\"jsonnet\",\"oracle\":\"theirs\"}\n"
#define OK(text) "\"answer\":{\"status\":\"ok\",\"text\":\"" text "\\n\"}}\n"
#define ONE "{\"input\":\"1\"," OK("1")

static void assert_prints(const char *script, const char *expected) {
    assert_text(assert_exit(shell(script), 0).out, expected);
}

TEST(each_kind_of_case_gets_its_files) {
    scene_begin();
    scene_write(
        "r.jsonl", HEADER ONE ONE
        "{\"input\":\"error 'no'\",\"answer\":{\"status\":\"error\",\"message\":\"no\"}}\n"
        "{\"input\":\"import 'a/b'\",\"files\":{\"a/b\":\"2\"},\"options\":{\"max_stack\":9}," OK(
            "2") "{\"input\":\"3\",\"files\":{\"../../out\":\"3\"}," OK("3") "{\"input\":\"4\",\"answer\":{"
                                                                             "\"status\":\"crash\"}}\n"
                                                                             "{\"input\":\"5\",\"op\":"
                                                                             "\"format\"," OK("5"));
    test_outcome ran = assert_exit(lockstep("export", "jsonnet", "r.jsonl", "--out", "suite"), 0);
    assert_contains(ran.err, "left out 1 case of another op");
    assert_contains(ran.err, "left out 1 case without an answer");
    assert_contains(ran.err, "wrote 4 cases");
    assert_contains(ran.err, "1 of them cannot be given as files");
    assert_prints("cat suite/*.jsonnet suite/*.error | wc -c; cat suite/*.golden | sort", "13\n1\n2\n");
    assert_prints("cat suite/*/main.jsonnet suite/*/a/b suite/*.options.json",
                  "import 'a/b'2{\"max_stack\":9}");
    assert_prints("grep -c '\"plain\":true' suite/cases.jsonl; ls", "2\nr.jsonl\nsuite\n");
}

TEST(a_second_export_removes_only_the_firsts_files) {
    scene_begin();
    scene_write("a.jsonl", HEADER ONE "{\"input\":\"2\"," OK("2"));
    scene_write("b.jsonl", HEADER ONE);
    scene_write("suite/0123456789abcdef.golden", "mine\n");
    assert_exit(lockstep("export", "jsonnet", "a.jsonl", "--out", "suite"), 0);
    assert_exit(lockstep("export", "jsonnet", "b.jsonl", "--out", "suite"), 0);
    assert_prints("cat suite/*.golden | sort", "1\nmine\n");
    assert_refused(lockstep("export", "yaml", "--out", "suite"), "is not that of a yaml suite");
    scene_write("suite/cases.jsonl", "{\"name\":\"../a.jsonl\",\"lang\":\"jsonnet\"}\n");
    assert_refused(lockstep("export", "jsonnet", "b.jsonl", "--out", "suite"), "choose another --out");
}

TEST(the_lines_and_the_recording_name_their_oracle) {
    scene_begin();
    scene_write("r.jsonl", HEADER ONE);
    assert_exit(
        lockstep("export", "jsonnet", "r.jsonl", "--jsonl", "lines.jsonl", "--recording", "again.jsonl.gz"),
        0);
    assert_contains(assert_exit(lockstep("diff", "jsonnet", "--corpus", "lines.jsonl"), 0).out,
                    "recorded:theirs");
    assert_contains(assert_exit(lockstep("diff", "jsonnet", "--corpus", "again.jsonl.gz"), 0).out,
                    "recorded:theirs");
}

TEST(findings_and_fixtures_bring_the_right_answer) {
    scene_begin();
    scene_inputs("1e15");
    assert_exit(
        lockstep("diff", "expr", "--impl", "c", "--against", "cli:cat", "--corpus", "inputs", "--no-reduce"),
        1);
    test_outcome ran = assert_exit(lockstep("export", "expr", "lockstep-out/diff", "--jsonl", "-"), 0);
    assert_contains(ran.out,
                    "\"oracle\":\"c\",\"answer\":{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"1E+15\"");
    assert_exit(lockstep("add", "lockstep-out/diff"), 0);
    assert_exit(lockstep("export", "expr", "corpora/expr/regressions"), 0);
    assert_prints("cd lockstep-out/export-expr && cat *.expr *.golden && test -s context.json", "1e151E+15");
    assert_refused(lockstep("export", "expr", "inputs"), "there is no expr case to export");
}

TEST(only_what_an_implementation_passes_is_kept) {
    scene_begin();
    scene_write("r.jsonl", HEADER
                "{\"input\":\"1\\n\"," OK("1") "{\"input\":\"2.0\"," OK("2") "{\"input\":\"1+2\"," OK("3"));
    assert_contains(lockstep("export", "jsonnet", "r.jsonl", "--impl", "cli:cat").err,
                    "left out 1 case that cli:cat does not pass");
    assert_exit(lockstep("export", "jsonnet", "r.jsonl", "--impl", "cli:cat", "--exact"), 0);
    assert_prints("cat lockstep-out/export-jsonnet/*.golden", "1\n");
    assert_refused(lockstep("export", "jsonnet", "--exact"), "--exact goes with --impl");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_case_gets_its_files),
        cmocka_unit_test(a_second_export_removes_only_the_firsts_files),
        cmocka_unit_test(the_lines_and_the_recording_name_their_oracle),
        cmocka_unit_test(findings_and_fixtures_bring_the_right_answer),
        cmocka_unit_test(only_what_an_implementation_passes_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
