// What a run did not examine is no pass, and what is no side's fault is no failure.
#include "harness/scene.h"

#include <stdlib.h>

#define diff_numbers(impl, ...)                                                                              \
    lockstep("diff", "expr", "--impl", (impl), "--against", "c", "--corpus", "inputs.jsonl", __VA_ARGS__)

static tally last_counts(void) {
    return last_diff()->runs.items[0].counts;
}

TEST(more_than_one_skip_in_a_hundred_fails) {
    scene_begin();
    scene_write_numbers(200);
    assert_exit(diff_numbers(faulty("unsupported", "#100"), "--jobs", "1"), 0);
    assert_int_equal(last_counts().skipped, 2);
    assert_contains(assert_exit(diff_numbers(faulty("limit", "#66"), "--jobs", "1"), 1).out,
                    "3 of 200 cases were skipped");
    assert_contains(lockstep("report", "lockstep-out", "--junit", "-").out, "<failure message=\"in expr");
    assert_contains(lockstep("report", "lockstep-out", "--markdown", "-").out, "Too little was examined");
    assert_contains(lockstep("report", "lockstep-out", "--html", "-").out, "against c; skipped: 3</small>");

    assert_exit(diff_numbers(faulty("limit", "#66"), "--max-skipped", "1.5%"), 0);
    assert_null(strstr(lockstep("report", "lockstep-out", "--junit", "-").out.data, "<failure"));
    assert_refused(diff_numbers("c-next", "--max-skipped", "most"), "a percentage");
}

TEST(a_language_that_was_not_named_cannot_be_skipped_whole) {
    scene_begin();
    scene_write("cases/a.expr", "1");
    scene_write("cases/a.jsonnet", "1");
    assert_refused(lockstep("diff", "--against", "c", "--corpus", "cases", "--impl",
                            "exec:sed -u 's/\"lang\":\"jsonnet\"/\"lang\":\"none\"/' | lockstep serve"),
                   "all 1 jsonnet cases were unsupported");
}

TEST(what_a_side_lacks_is_not_sent_and_is_counted_apart) {
    scene_begin();
    scene_inputs("1", "'case(x)'", "CASE(true, 1, 2)", "github.*", "fromJSON('[1,]')", "fromJSON('[1')",
                 "1\n%%lockstep options\n{\"max_memory\":1000}", "1\n%%lockstep op\nparse",
                 "1\n%%lockstep op\ntokens");
    setenv("MOCK_HELLO",
           "\"lacks\":[\"case\",\"filters\",\"lenient\",\"options\"],\"ops\":[\"eval\",\"parse\"]", 1);
    const char *impl = test_format("exec:tee sent | %s", faulty("", "") + strlen("exec:"));
    assert_contains(
        assert_exit(lockstep("diff", "expr", "--impl", impl, "--against", "c", "--corpus", "inputs"), 0).out,
        "Left out: 5");
    assert_int_equal(last_counts().agreed, 4);
    assert_int_equal(last_counts().skipped, 0);
    assert_text(shell("grep -c '^{\"id\"' sent").out, "4\n");
    assert_refused(lockstep("diff", "expr", "--impl", impl, "--op", "tokens"), "nothing was compared");
}

TEST(a_reply_may_name_a_declared_lack) {
    scene_begin();
    scene_write_numbers(4);
    assert_exit(diff_numbers(faulty("lack", "2"), "--jobs", "1"), 1);
    setenv("MOCK_HELLO", "\"lacks\":[\"limits\"]", 1);
    assert_exit(diff_numbers(faulty("lack", "2"), "--jobs", "1"), 0);
    assert_int_equal(last_counts().left_out, 1);
}

static void assert_left_out(const char *lang, const char *feature, const char *with, const char *without) {
    const char *impl = test_format("exec:lockstep serve | sed -u '1s/}$/,\"lacks\":[\"%s\"]}/'", feature);
    assert_contains(lockstep("run", lang, "--impl", impl, "-e", with).out, "says that it lacks");
    assert_contains(lockstep("run", lang, "--impl", impl, "-e", without, "--json").out, "\"status\":\"ok\"");
}

TEST(each_language_knows_its_features) {
    scene_begin();
    assert_left_out("expr", "job_functions", "!always()", "toJSON('always()')");
    assert_left_out("fromjson", "constructors", "new A(1)", "\"new A(1)\"");
    assert_left_out("jsonnet", "bad_utf8", "'\xFF'", "'\xC3\xA9'");
    assert_left_out("jsonnet", "files", "1\n%%lockstep file a\n", "1");
    assert_left_out("jsonnet", "option:string", "'a'\n%%lockstep options\n{\"string\":true}",
                    "1\n%%lockstep options\n{\"ext_str\":{\"string\":\"\"}}");
    assert_left_out("yaml", "anchors", "- &a 1", "- a &b");
    assert_left_out("yaml", "tags", "!!str 1", "'!!str'");
    assert_left_out("template", "include", "{+ a.tpl}", "{= 1 + 1}");
}

TEST(a_crash_counts_where_the_other_side_has_no_answer) {
    scene_begin();
    scene_write_numbers(200);
    assert_exit(lockstep("diff", "expr", "--impl", faulty("die", "177"), "--against", faulty("limit", "177"),
                         "--corpus", "inputs.jsonl", "--no-reduce"),
                1);
    assert_int_equal(last_diff()->findings.items[0].minimal.outcome, VERDICT_CRASH);
    scene_inputs("'no recording has this boom'");
    assert_exit(lockstep("diff", "expr", "--impl", faulty("die", "boom"), "--corpus", "inputs"), 1);
    assert_int_equal(last_diff()->findings.items[0].minimal.outcome, VERDICT_CRASH);
}

TEST(a_reference_that_runs_out_of_time_is_skipped) {
    scene_begin();
    scene_write_numbers(200);
    assert_exit(lockstep("diff", "expr", "--impl", faulty("", ""), "--against", faulty("hang", "177"),
                         "--corpus", "inputs.jsonl", "--timeout", "0.5"),
                0);
    assert_int_equal(last_counts().skipped, 1);
}

TEST(against_the_engine_only_heavy_work_is_an_excuse) {
    scene_begin();
    scene_write("command", "grep -q slow \"$1\" && sleep 600; echo 1");
    scene_write("cases/a.jsonnet", "1");
    const char *const programs[] = {"std.foldl(function(slow, b) 1, std.range(1, 200000), 0)", "1 // slow"};
    for (int i = 0; i < 2; i++) {
        scene_write("cases/b.jsonnet", programs[i]);
        assert_exit(lockstep("diff", "jsonnet", "--against", "cli:sh command {file}", "--corpus", "cases",
                             "--timeout", "0.5", "--max-skipped", "50", "--no-reduce"),
                    i);
    }
}

TEST(one_output_gets_one_verdict) {
    scene_begin();
    scene_write("cases/a.jsonnet", "[]");
    scene_write("adapter", "echo '{\"protocol\":1,\"languages\":[\"jsonnet\"]}'; while read -r line; do "
                           "echo \"${line%%,*}\"',\"status\":\"ok\",\"text\":\"[]\"}'; done");
    const char *const sides[] = {"exec:sh adapter", "cli:printf '[]'"};
    for (size_t i = 0; i < LS_COUNT(sides); i++) {
        const char *diff = test_format(
            "lockstep diff jsonnet --impl \"%s\" --against c --corpus cases --no-reduce", sides[i]);
        assert_exit(shell(diff), 0);
        assert_exit(shell(test_format("%s --compare message", diff)), 1);
        assert_exit(shell(test_format("%s --op format", diff)), 1);
    }
}

static void assert_differs(const char *lang, const char *op, const char *input, const char *printed) {
    scene_write("case", input);
    scene_write("printed", printed);
    assert_exit(lockstep("diff", lang, "--impl", "cli:cat printed", "--against", "c", "--corpus", "case",
                         "--no-reduce", op),
                1);
}

TEST(output_that_happens_to_be_json_still_differs) {
    scene_begin();
    assert_differs("jsonnet", "--op=format", "[1,2,    3]", "[1,2,    3]");
    assert_differs("template", NULL, "1.50", "1.5");
    assert_differs("expr", NULL, "'[1, 2]'", "[1,2]");
    assert_differs("expr", NULL, "toJSON(fromJSON('{\"b\":1,\"a\":2}'))", "{\"a\":2,\"b\":1}");
    assert_differs("jsonnet", NULL, "9007199254740992", "9007199254740993");
}

TEST(no_repeated_option_is_dropped) {
    scene_begin();
    assert_refused(lockstep("hunt", "yaml", "--against", "mine", "--against", "c"), "both 'mine' and 'c'");
    assert_refused(lockstep("diff", "--known", "a.json", "--known", "none"), "--known takes one value");
    assert_refused(lockstep("run", "expr", "-e", "1", "--text", "2"), "--text takes one value");
    assert_refused(lockstep("gen", "expr", "--without", "case", "--without", "filters"), "takes one value");
    assert_refused(lockstep("record", "expr", "--oracle", "a", "--oracle", "b"), "takes one value");
    assert_exit(lockstep("run", "expr", "-e", "1", "--json", "--json", "--timeout", "5", "--timeout", "5"),
                0);
    scene_write("a.json", "{}");
    scene_write("b.json", "{}");
    scene_write("a.tpl", "a");
    assert_refused(shell("lockstep-expr --context a.json --context b.json 1"), "a second --context");
    assert_contains(assert_exit(shell("lockstep-template render --data a.json --data b.json a.tpl"), 1).err,
                    "twice");
}

TEST(a_byte_order_mark_is_read_as_the_languages_command_reads_it) {
    scene_begin();
    scene_write("case", "\xEF\xBB\xBF'a'");
    assert_text(shell("lockstep-expr - <case").out, "a\n");
    assert_contains(lockstep("run", "expr", "case", "--json").out, "\"text\":\"a\"");
    assert_exit(
        lockstep("diff", "expr", "--impl", "cli:false", "--against", "c", "--corpus", "case", "--no-reduce"),
        1);
    assert_contains(lockstep("run", "jsonnet", "case", "--json").out, "\"status\":\"error\"");

    // A finding's file gives its input back, mark and all.
    scene_write("cases.jsonl", "{\"input\":\"\\ufeff1\",\"answer\":{\"status\":\"ok\"}}");
    assert_exit(lockstep("diff", "expr", "--corpus", "cases.jsonl", "--no-reduce"), 1);
    assert_contains(shell("lockstep run expr lockstep-out/diff/*.expr --json").out, "\"input\":\"\xEF\xBB\xBF"
                                                                                    "1\"");
}

static int status_of(tally counts, bool was_interrupted) {
    results found = results_make();
    found.is_hunt = true;
    found.was_interrupted = was_interrupted;
    results_add_run(&found, &(run_summary){.counts = counts, .max_skipped = DEFAULT_MAX_SKIPPED});
    int status = results_exit_status(&found);
    results_free(&found);
    return status;
}

TEST(a_command_that_refuses_everything_does_not_pass_on_errors) {
    scene_begin();
    scene_inputs("1 +", "nosuch(");
    assert_refused(lockstep("diff", "expr", "--impl", "cli:false", "--against", "c", "--corpus", "inputs"),
                   "refuses every input");
    assert_exit(lockstep("diff", "expr", "--impl", faulty_command("wrong", "never"), "--against", "c",
                         "--corpus", "inputs"),
                0);
}

static void write_recording(const char *name, const char *oracle, bool is_text_only, const char *more) {
    scene_write(name, test_format("{\"format\":1,\"lang\":\"expr\",\"oracle\":\"%s\",\"text_only\":%s}\n"
                                  "{\"input\":\"%zu\",\"answer\":{\"status\":\"ok\",\"text\":\"%zu\"%s}}\n",
                                  oracle, is_text_only ? "true" : "false", strlen(name), strlen(name), more));
}

TEST(a_recording_of_a_command_does_not_loosen_the_others) {
    scene_begin();
    write_recording("whole.jsonl", "mine", false, ",\"kind\":\"String\"");
    write_recording("printed.jsonl", "other", true, "");
    const char *diff = "lockstep diff expr --corpus whole.jsonl --corpus printed.jsonl --max-skipped 50";
    assert_exit(shell(diff), 1);
    write_recording("printed.jsonl", "mine", true, "");
    assert_refused(shell(diff), "compare them apart");
}

TEST(an_unfinished_run_does_not_pass) {
    assert_int_equal(status_of((tally){.agreed = 9, .left_out = 90}, false), EXIT_CLEAN);
    assert_int_equal(status_of((tally){.agreed = 9, .differing = 1, .unreduced = 1}, false), EXIT_FOUND);
    assert_int_equal(status_of((tally){.agreed = 9}, true), EXIT_SETUP);
    assert_int_equal(status_of((tally){.left_out = 9}, false), EXIT_SETUP);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_than_one_skip_in_a_hundred_fails),
        cmocka_unit_test(a_language_that_was_not_named_cannot_be_skipped_whole),
        cmocka_unit_test(what_a_side_lacks_is_not_sent_and_is_counted_apart),
        cmocka_unit_test(a_reply_may_name_a_declared_lack),
        cmocka_unit_test(each_language_knows_its_features),
        cmocka_unit_test(a_crash_counts_where_the_other_side_has_no_answer),
        cmocka_unit_test(a_reference_that_runs_out_of_time_is_skipped),
        cmocka_unit_test(against_the_engine_only_heavy_work_is_an_excuse),
        cmocka_unit_test(one_output_gets_one_verdict),
        cmocka_unit_test(output_that_happens_to_be_json_still_differs),
        cmocka_unit_test(no_repeated_option_is_dropped),
        cmocka_unit_test(a_byte_order_mark_is_read_as_the_languages_command_reads_it),
        cmocka_unit_test(a_command_that_refuses_everything_does_not_pass_on_errors),
        cmocka_unit_test(a_recording_of_a_command_does_not_loosen_the_others),
        cmocka_unit_test(an_unfinished_run_does_not_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
