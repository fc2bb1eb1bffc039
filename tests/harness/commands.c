// `record`, `run`, `serve`, `oracles`, and what all commands share.
#include "harness/scene.h"

TEST(recording_is_repeatable_and_keeps_its_cases) {
    scene_begin();
    scene_inputs("2", "github.ref", "(", "2");
    assert_exit(lockstep("record", "expr", "--oracle", faulty("", ""), "--corpus", "inputs"), 0);
    const char *path = scene_path("corpora/expr/recorded/mock.jsonl.gz");
    lockstep_text first = test_read(path);
    assert_contains(shell("gzip -dc corpora/expr/recorded/*").out,
                    "{\"format\":1,\"lang\":\"expr\",\"oracle\":\"mock\",\"version\":\"1.2\",\"cases\":3,"
                    "\"setup\":{\"context\":{");
    assert_exit(lockstep("record", "expr", "--oracle", faulty("", ""), "--corpus", "inputs/002.expr"), 0);
    assert_texts_equal(test_read(path), first);

    assert_exit(lockstep("diff", "--against", "recorded:mock"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 3);
    assert_exit(shell("cp corpora/expr/recorded/mock.jsonl.gz corpora/expr/recorded/other.jsonl.gz"), 0);
    assert_refused(lockstep("diff", "expr", "--against", "recorded:other"), "holds the answers of mock");
}

TEST(check_sees_drift) {
    scene_begin();
    scene_inputs("1", "2", "3");
    assert_refused(lockstep("record", "expr", "--oracle", faulty("", ""), "--check"),
                   "no recorded expr answer");
    assert_exit(lockstep("record", "expr", "--oracle", faulty("die", "3"), "--corpus", "inputs"), 0);
    assert_contains(assert_exit(lockstep("record", "expr", "--oracle", faulty("die", "3"), "--check"), 0).out,
                    "No drift: 0 of 3");
    assert_contains(
        assert_exit(lockstep("record", "expr", "--oracle", faulty("wrong", "2"), "--check"), 1).out,
        "Drift: 2 of 3");
}

TEST(only_an_oracle_is_recorded_under_its_name) {
    scene_begin();
    assert_refused(lockstep("record", "expr", "--oracle", "c"), "not a live oracle");
    assert_refused(lockstep("record", "expr", "--oracle", "recorded:runner"), "not a live oracle");
    assert_refused(lockstep("record", "expr", "--oracle", "exec:lockstep serve"), "only c itself");
    assert_refused(lockstep("record", "expr", "--oracle", faulty("", ""), "--name", "runner"),
                   "only runner itself");
    assert_refused(lockstep("record", "expr", "--oracle", faulty("", ""), "--name", "../x"), "not a name");
    assert_text(shell("ls").out, "");
}

TEST(run_shows_answers_side_by_side) {
    scene_begin();
    assert_text(assert_exit(lockstep("run", "expr", "-e", "-0", "--impl", "c", "--impl", "c-next"), 0).out,
                "    -0\n"
                "            c       c-next\n"
                "    status  ok      ok\n"
                "    kind    Number  Number\n"
                "  * text    -0      0\n"
                "  * json    -0      0\n");
    assert_text(shell("printf 'x\\n%%%%lockstep context\\n{\"x\":1}' | lockstep run expr - --json").out,
                "{\"lang\":\"expr\",\"input\":\"x\",\"context\":{\"x\":1},\"answers\":{\"c\":"
                "{\"status\":\"ok\",\"kind\":\"Number\",\"text\":\"1\",\"json\":\"1\"}}}\n");
    assert_contains(shell("lockstep run expr -e 1 --impl 'exec:lockstep serve' <&-").out, "Number");
    assert_refused(lockstep("run", "expr"), "give one FILE, or -e TEXT");
}

TEST(serve_speaks_the_protocol) {
    test_outcome outcome = test_run_in(NULL,
                                       LS_TEXT("{\"setup\":{\"context\":{\"a\":\"x\\u0000y\"}}}\r\n\n"
                                               "{\"id\":1,\"lang\":\"expr\",\"input\":\"a\",\"new\":[]}\n"
                                               "{\"id\":2,\"lang\":\"cobol\",\"input\":\"\"}\n"
                                               "{\"id\":3,\"lang\":\"fromjson\",\"input_base64\":\"MQ==\"}"),
                                       (const char *const[]){"lockstep", "serve", NULL});
    assert_contains(assert_exit(outcome, 0).out, "{\"protocol\":1,\"name\":\"c\"");
    assert_contains(outcome.out, "\n{\"id\":1,\"status\":\"ok\",\"kind\":\"String\",\"text\":\"x\\u0000y\"");
    assert_contains(outcome.out, "\n{\"id\":2,\"status\":\"unsupported\"");
    assert_contains(outcome.out, "\n{\"id\":3,\"status\":\"ok\",\"kind\":\"Number\"");
    scene_begin();
    assert_refused(shell("printf '\\nnonsense\\n' | lockstep serve"), "line 2");
}

TEST(oracles_says_what_is_ready) {
    scene_begin();
    assert_contains(assert_exit(lockstep("oracles"), 0).out, "  js: install Node.js");
    scene_write("oracles/js/ready", "");
    assert_null(strstr(lockstep("oracles").out.data, "  js: install Node.js"));
    assert_contains(lockstep("oracles", "--json").out, "\"installed\": true");
}

TEST(every_command_has_help_with_an_example) {
    scene_begin();
    const char *line =
        strstr(assert_exit(lockstep("--help"), 0).out.data, "Commands:\n") + strlen("Commands:\n");
    assert_true(*line == ' ');
    for (; *line == ' '; line = strchr(line, '\n') + 1) {
        const char *name = test_format("%.*s", (int)strcspn(line + 2, " "), line + 2);
        const char *examples = strstr(assert_exit(lockstep(name, "--help"), 0).out.data, "Examples:\n");
        assert_contains(ls_text_of(examples), test_format("lockstep %s", name));
        assert_contains(lockstep("help", name).out, examples);
        assert_refused(lockstep(name, "--nonsense"), "there is no option --nonsense");
    }
}

TEST(wrong_usage_is_named) {
    scene_begin();
    assert_refused(lockstep("fight"), "no command 'fight'");
    assert_refused(lockstep("diff", "cobol"), "'cobol' is not one of the languages (expr, fromjson");
    assert_refused(lockstep("diff", "--impl"), "--impl needs a value");
    assert_refused(lockstep("report", ".", "--out", ""), "--out needs a value");
    assert_refused(lockstep("diff", "--compare", "all"), "not 'all'");
    assert_refused(lockstep("diff", "--jobs", "-1"), "whole number");
    assert_refused(lockstep("diff", "--timeout", "soon"), "number of seconds");
    assert_refused(lockstep("diff", "fromjson", "--op", "tokens"), "fromjson has no op 'tokens'");
    assert_refused(lockstep("diff", "--recorded-pairs", "--impl", "js"), "does not go with --impl");
}

TEST(a_recording_is_not_overwritten_by_another_oracle) {
    scene_begin();
    scene_inputs("1");
    assert_exit(
        lockstep("record", "expr", "--oracle", faulty("", ""), "--corpus", "inputs", "--out", "a.jsonl"), 0);
    assert_refused(lockstep("record", "expr", "--oracle", "cli:cat", "--name", "cat", "--out", "a.jsonl"),
                   "a.jsonl holds the answers of mock");
}

TEST(a_case_with_sections_is_read_as_people_save_it) {
    scene_begin();
    scene_write("case", "x\r\n%%lockstep context\r\n{\"x\":1}\r\n");
    assert_contains(lockstep("run", "expr", "case", "--json").out, "\"input\":\"x\",\"context\":{\"x\":1}");
    scene_write("case", "x\r\n%%lockstep context\n{\"x\":1}");
    assert_contains(lockstep("run", "expr", "case", "--json").out, "\"input\":\"x\\r\"");
    scene_write("case", "x\n%%lockstep context\n{x:1}");
    assert_contains(lockstep("run", "expr", "case").err, "sections are malformed");
    scene_write("case", "x\n%%lockstep file a\n%%lockstep file b\n%%lockstep file a\n");
    assert_contains(lockstep("run", "expr", "case").err, "sections are malformed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recording_is_repeatable_and_keeps_its_cases),
        cmocka_unit_test(check_sees_drift),
        cmocka_unit_test(only_an_oracle_is_recorded_under_its_name),
        cmocka_unit_test(run_shows_answers_side_by_side),
        cmocka_unit_test(serve_speaks_the_protocol),
        cmocka_unit_test(oracles_says_what_is_ready),
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(wrong_usage_is_named),
        cmocka_unit_test(a_recording_is_not_overwritten_by_another_oracle),
        cmocka_unit_test(a_case_with_sections_is_read_as_people_save_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
