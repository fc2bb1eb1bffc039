// A run destroys nothing of the user's, leaves nothing behind, and gives a CI server no commands.
#include "harness/scene.h"

#define diff_into(folder, impl)                                                                              \
    lockstep("diff", "expr", "--impl", (impl), "--against", "c", "--corpus", "c", "--out", (folder),         \
             "--no-reduce")

TEST(results_remove_only_their_own_files) {
    scene_begin();
    scene_write("c/expr-20240115.expr", "7");
    scene_write("c/jsonnet-20240115.jsonnet", "1");
    assert_exit(diff_into("c", faulty("wrong", "7")), 1);
    assert_text(shell("ls c | grep -c -v ^findings").out, "3\n");
    assert_exit(diff_into("c", faulty("", "")), 0);
    assert_text(shell("ls c | grep -v ^findings").out, "expr-20240115.expr\njsonnet-20240115.jsonnet\n");
}

TEST(a_findings_file_that_was_edited_stays) {
    scene_begin();
    scene_write("c/a.expr", "7");
    assert_exit(diff_into("out", faulty("wrong", "7")), 1);
    const char *name = test_format("out/%s.expr", scene_results("out")->findings.items[0].id);
    scene_write(name, "my notes");
    assert_exit(diff_into("out", faulty("wrong", "7")), 1);
    assert_text(shell("cat out/*-2.expr").out, "7");
    assert_exit(diff_into("out", faulty("", "")), 0);
    assert_text(shell("cat out/*.expr").out, "my notes");
}

TEST(a_hunts_findings_and_a_strangers_are_not_replaced) {
    scene_begin();
    scene_write("c/a.expr", "7");
    scene_write("out/findings.json", "{\"format\":1,\"command\":\"hunt\",\"findings\":[]}");
    assert_refused(diff_into("out", "c-next"), "holds a hunt");
    scene_write("out/findings.json", "[\"a scanner's\"]");
    assert_refused(diff_into("out", "c-next"), "is not Lockstep's");
    assert_text(test_read(scene_path("out/findings.json")), "[\"a scanner's\"]");
}

#define record(oracle, ...)                                                                                  \
    lockstep("record", "--oracle", (oracle), "--name", "mine", "--out", "a.jsonl", __VA_ARGS__)

TEST(a_recording_loses_no_answer) {
    scene_begin();
    scene_write_numbers(196);
    assert_exit(record(faulty("", ""), "expr", "--corpus", "inputs.jsonl"), 0);
    lockstep_text before = test_read(scene_path("a.jsonl"));
    assert_refused(record(faulty("unsupported", "177"), "expr", "--corpus", "inputs.jsonl"),
                   "no longer answers 1 of the 196 cases");
    assert_refused(record(faulty("die", "99"), "expr", "--corpus", "inputs.jsonl", "--max-skipped", "0"),
                   "such as `99`");
    assert_refused(record("exec:lockstep serve", "fromjson"), "another language or op");
    assert_refused(record(faulty("", ""), "expr", "--op", "parse"), "another language or op");
    assert_texts_equal(test_read(scene_path("a.jsonl")), before);

    assert_exit(record(faulty("unsupported", "177"), "expr", "--corpus", "a.jsonl", "--replace"), 0);
    assert_contains(test_read(scene_path("a.jsonl")), "\"cases\":195");
    assert_contains(
        assert_exit(record(faulty("limit", "1"), "expr", "--corpus", "a.jsonl", "--replace"), 1).err,
        "were skipped");
}

static void assert_no_command(test_outcome outcome) {
    assert_contains(outcome.out, "error");
    scene_write("log", test_format("%s%s", outcome.out.data, outcome.err.data));
    assert_text(shell("grep -E '^[[:space:]]*::|##(vso)?\\[' log").out, "");
}

TEST(input_stays_text_in_a_log) {
    scene_begin();
    const char *const inputs[] = {"::error::a", "'\n  ::error::a'", "'##[error]a'", "'##vso[task.error]a'"};
    for (size_t i = 0; i < LS_COUNT(inputs); i++) {
        scene_write("c/a.expr", inputs[i]);
        assert_no_command(diff_into("out", faulty("die", "error")));
        assert_no_command(lockstep("run", "expr", "c/a.expr"));
        assert_no_command(lockstep("run", "expr", "c/a.expr", "--json"));
        assert_no_command(lockstep("report", "out", "--markdown", "-", "--junit", "-", "--html", "-"));
    }
    // What scripts read keeps its value.
    assert_exit(
        shell("lockstep diff expr --impl cli:false --against c --corpus c --no-reduce --json >printed.json"),
        1);
    assert_text(scene_results("printed.json")->findings.items[0].minimal.asked.input, inputs[3]);
    assert_text(
        shell("lockstep report out --markdown - | grep 'lockstep run' | sed 's/ --impl.*/ --json/' | sh | "
              "grep -o '\"input\":\"[^\"]*'")
            .out,
        "\"input\":\"'##vso\\u005btask.error]a'\n");
}

TEST(nothing_outlives_a_killed_run) {
    const char *const signals[] = {"KILL", "QUIT"};
    for (size_t i = 0; i < LS_COUNT(signals); i++) {
        scene_begin();
        scene_write("tmp/.keep", "");
        // One child leaves the script's process group, and one drops its environment.
        scene_write("script",
                    test_format("timeout 60 sleep 60 & echo $! >moved; env -i sleep 60 & echo $! >bare\n"
                                "sleep 0.1; kill -%s $(cat parent); wait",
                                signals[i]));
        test_outcome outcome =
            shell("ulimit -c 0; echo $$ >parent; TMPDIR=tmp exec env --default-signal=QUIT "
                  "lockstep run expr -e 1 --impl 'cli:sh script {file}'");
        assert_true(outcome.status > 128);
        assert_ended("moved");
        assert_ended("bare");
        assert_exit(shell("for i in $(seq 100); do [ -z \"$(ls tmp)\" ] && exit; sleep 0.05; done; exit 1"),
                    0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_remove_only_their_own_files),
        cmocka_unit_test(a_findings_file_that_was_edited_stays),
        cmocka_unit_test(a_hunts_findings_and_a_strangers_are_not_replaced),
        cmocka_unit_test(a_recording_loses_no_answer),
        cmocka_unit_test(input_stays_text_in_a_log),
        cmocka_unit_test(nothing_outlives_a_killed_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
