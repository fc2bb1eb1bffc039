// `spec` and `contract:COMMAND` in the rest of the harness.
#include "commands.h"

static lockstep_text answer_of(const char *impl, const char *text) {
    test_outcome outcome = assert_exit(lockstep("run", "template", "--impl", impl, "-e", text, "--json"), 0);
    return ls_text_of(strstr(outcome.out.data, "{\"status\""));
}

TEST(a_command_gets_the_contracts_arguments) {
    scene_begin();
    const char *impl =
        altered("*", "[ \"$2\" != \"--root=$PWD\" ] || set -- \"$1\" \"$3\" \"$4\" \"$5\"; echo $*; ls");
    assert_contains(
        answer_of(impl, "\n%%lockstep options\n{\"delimiters\":\"-!\"}\n%%lockstep file data.json\n"),
        "\"render --data=data.json --delimiters=-! input.tpl\\ndata.json\\ninput.tpl\\n\"");
    assert_contains(answer_of(impl, "\n%%lockstep op\nformat\n%%lockstep options\n{\"indent\":4}"),
                    "\"format --indent=4 input.tpl\\n");
    static const char *const unfit[] = {"options\n{\"indent\":9}",
                                        "options\n{\"delimiters\":\"ab\"}",
                                        "options\n{\"x\":1}",
                                        "op\nlint",
                                        "file ../a\n",
                                        "file ./a\n",
                                        "file input.tpl\n"};
    for (size_t i = 0; i < LS_COUNT(unfit); i++)
        assert_contains(answer_of(impl, test_format("\n%%%%lockstep %s", unfit[i])), "\"unsupported\"");
    assert_refused(lockstep("run", "expr", "-e", "1", "--impl", impl), "does not implement expr");
}

TEST(no_answer_depends_on_the_clock) {
    scene_begin();
    assert_contains(answer_of(SOUND, "{= now()}"), "\"text\":\"0\"");
    static const char *const rows[][2] = {
        {"null", "\"0 +00:00\""},
        {"{ }", "\"0 +00:00\""},
        {"{\"timezone\": \"+01:00\"}\n", "\"0 +01:00\""},
        {"{\"now\": 5, \"now\": null}", "\"0 +00:00\""},
        {"{\"now\": 5}", "\"5 +00:00\""},
        {"{\"other\": 01}", "E_DATA_INVALID_JSON"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        const char *text =
            test_format("{= now()} {= date(0, 'P')}\n%%%%lockstep file env.json\n%s", rows[i][0]);
        assert_contains(answer_of(SOUND, text), rows[i][1]);
        assert_contains(answer_of("c", text), rows[i][1]);
    }
}

TEST(an_internal_error_is_a_crash) {
    scene_begin();
    const char *impl =
        altered("*", "echo '{\"code\":\"E_INTERNAL\",\"template\":\"\",\"line\":0,\"col\":0}' >&2; exit 2");
    assert_contains(answer_of(impl, ""), "\"crash\"");
}

TEST(spec_answers_its_cases_and_the_users) {
    scene_begin();
    assert_contains(answer_of("spec", "{= 1 < 2}"), "\"unrecorded\"");
    assert_contains(answer_of("spec", "{= }"), "\"code\":\"E_PARSE_UNEXPECTED_TOKEN\"");
    scene_write("corpora/template/cases/mine/less/input.tpl", "{= 1 < 2}");
    scene_write("corpora/template/cases/mine/less/expected.html", "yes");
    assert_contains(answer_of("spec", "{= 1 < 2}"), "\"text\":\"yes\"");
    assert_exit(lockstep("diff", "template", "--corpus", "corpora/template/cases"), 1);
    assert_text(last_diff()->findings.items[0].minimal.asked.input, "{= 1 < 2}");
    assert_refused(lockstep("diff", "expr", "--against", "spec"), "spec");
}

TEST(a_command_can_be_recorded) {
    scene_begin();
    scene_write("inputs/a.tpl", "{= '<'}");
    scene_write("inputs/b.tpl", "{/}");
    const char *impl = edited("render", "s/&lt;/</");
    assert_refused(lockstep("record", "template", "--oracle", impl, "--name", "spec"), "only spec itself");
    assert_exit(lockstep("record", "template", "--oracle", impl, "--name", "mine", "--corpus", "inputs"), 0);
    assert_exit(lockstep("diff", "template", "--against", "recorded:mine"), 1);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 1);
    assert_exit(lockstep("record", "template", "--oracle", SOUND, "--name", "mine", "--check"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_gets_the_contracts_arguments),
        cmocka_unit_test(no_answer_depends_on_the_clock),
        cmocka_unit_test(an_internal_error_is_a_crash),
        cmocka_unit_test(spec_answers_its_cases_and_the_users),
        cmocka_unit_test(a_command_can_be_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
