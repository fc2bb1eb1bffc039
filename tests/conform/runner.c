// `lockstep conform` on the project's own cases, with sound and faulty implementations.
#include "commands.h"

static lockstep_text failing(const char *impl, const char *selector) {
    return assert_exit(lockstep("conform", "--impl", impl, "--case", selector), 1).out;
}

TEST(the_engine_and_its_command_pass_cases_that_cover_everything) {
    scene_begin();
    assert_exit(lockstep("conform", "-q", "--impl", WHOLE_SUITE_IMPL, "--timeout", "120"), 0);
    test_outcome outcome = lockstep("conform", "--require-coverage", "-q");
    assert_contains(
        assert_exit(outcome, 0).out,
        " passed, 0 failed.\nCovered: 212 of 212 behavioural rules, 37 of 37 functions, 39 of 39");
}

TEST(one_failure_fails_the_run) {
    scene_begin();
    const char *faulty_one = test_format("mine=%s", edited("render", "s/&lt;/</"));
    test_outcome outcome =
        lockstep("conform", "--impl", "c", "--impl", faulty_one, "--case", "echo", "--case", "text/empty");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "text/empty [mine] pass (");
    assert_contains(outcome.out, "echo/escaping-and-safe-strings [mine] fail (");
    assert_contains(outcome.out, "case                            c       mine\n"
                                 "echo/escaping-and-safe-strings  pass    fail\n"
                                 "text/empty                      pass    pass\n"
                                 "passed                          2 of 2  1 of 2\n");
    assert_contains(outcome.out, "  render: at byte 5 (line 1), expected \"&amp;&lt;&gt;");
    assert_contains(outcome.out, "\n3 passed, 1 failed.\n");
}

TEST(each_run_is_compared) {
    scene_begin();
    assert_contains(failing(edited("parse", "s/Echo/Print/"), "loop/meta"),
                    "parse: at $.body[0].body[1].type, expected \"Echo\", got \"Print\"");
    assert_contains(failing(edited("parse", "s/\"comments\"/\"extra\":1,&/"), "text/empty"),
                    "at $.extra, expected nothing, got 1");
    assert_contains(failing(edited("parse", "s/:0.1\\b/&0000000000000002/"), "data/numbers-as-text"),
                    "expected 0.1, got 0.10000000000000002");
    assert_contains(failing(edited("parse", "s/}$//"), "text/empty"), "parse: the output is not JSON");
    assert_contains(failing(edited("tokens", "s/]$/,[0,0,\"x\"]]/"), "loop/meta"),
                    "expected nothing, got [0,0,\"x\"]");
    assert_contains(failing(altered("render", "lockstep-template \"$@\"; echo"), "text/empty"),
                    "expected \"\", got \"\\n\"");
    assert_contains(
        failing(altered("format", "exec lockstep-template format input.tpl"), "format/indentation"),
        "format --indent none: at byte 16");
    assert_contains(failing(altered("format", "cat input.tpl"), "format/branches-disagree"),
                    "format: expected html error at 1:15, got the output");
}

TEST(layout_of_json_is_free) {
    scene_begin();
    const char *impl = edited("parse|tokens", "s/\\([0-9]\\)]/\\1.0 ]/g; s/$/\\n/");
    assert_exit(lockstep("conform", "--impl", impl, "--case", "if/branches"), 0);
}

TEST(an_error_needs_its_status_and_its_place) {
    scene_begin();
    static const char *const rows[][2] = {
        {"echo '{\"code\":\"E_LOAD_CYCLE\",\"template\":\"part.tpl\",\"line\":1,\"col\":4}' >&2; exit 2",
         "expected E_LOAD_CYCLE at part.tpl:1:3, got E_LOAD_CYCLE at part.tpl:1:4"},
        {"lockstep-template \"$@\"; exit 1", "got crash (it ended with exit status 1\\n{"},
        {"lockstep-template \"$@\"; exit 0", "got the output \"\""},
        {"echo warning >&2; exec lockstep-template \"$@\"", "the error is not one JSON object"},
        {"echo '{\"code\":\"E_LOAD_CYCLE\"}' >&2; exit 2", "the error's \"template\" is missing"},
        {"kill -ABRT $$", "got crash (it ended with signal 6"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++)
        assert_contains(failing(altered("render", rows[i][0]), "errors/cycle"), rows[i][1]);
    const char *impl = altered("render", "sleep 600");
    assert_contains(
        assert_exit(
            lockstep("conform", "--impl", impl, "--case", "errors/unclosed-block", "--timeout", "0.2"), 1)
            .out,
        "got timeout");
}

TEST(a_missing_subcommand_is_a_failure) {
    scene_begin();
    lockstep_text out = failing(altered("tokens", "echo unknown command >&2; exit 1"), "text/empty");
    assert_contains(out, "tokens: expected the output \"[]\\n\", got crash (it ended with exit status "
                         "1\\nunknown command\\n)");
}

TEST(links_are_real) {
    scene_begin();
    const char *impl =
        altered("render", "cp -rL . ../flat$$; cd ../flat$$; exec lockstep-template render input.tpl");
    assert_contains(failing(impl, "filesystem/link-to-a-file"),
                    "expected E_LOAD_FAILED at input.tpl:2:2, got the output");
    impl = altered("render", "cp -r . ../flat$$; cd ../flat$$; exec lockstep-template render input.tpl");
    assert_contains(failing(impl, "filesystem/hard-link-under-two-names"), "got the output \"xx\"");
}

TEST(vectors_go_through_a_command) {
    scene_begin();
    assert_contains(failing(edited("render", "s/75/76/"), "vector/number-forms"),
                    "value 1: at $, expected 75, got 76");
    assert_contains(failing(edited("parse", "s/\\[2,11]/[2,10]/"), "vector/number-forms"),
                    "ast: at $.span[1], expected 9, got 8");
    assert_contains(failing(altered("parse", "echo {}"), "vector/cast"),
                    "expected E_PARSE_UNEXPECTED_TOKEN, got the output");
}

TEST(listing_and_mistakes) {
    scene_begin();
    assert_text(assert_exit(lockstep("conform", "--list", "--case", "loop/"), 0).out,
                "loop/meta\nloop/scope\n2 cases\n");
    assert_refused(lockstep("conform", "--case", "loop/met"), "there is no case or group loop/met");
    assert_refused(lockstep("conform", "--impl", "./absent"), "cannot run ./absent");
    assert_refused(lockstep("conform", "--impl", "c", "--impl", "c=c"), "two implementations are called c");
    assert_refused(lockstep("conform", "--list", "--check"), "choose one of");
    assert_refused(lockstep("conform", "absent"), "cannot read absent");
    assert_refused(lockstep("conform", "."), "holds no template case");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_engine_and_its_command_pass_cases_that_cover_everything),
        cmocka_unit_test(one_failure_fails_the_run),
        cmocka_unit_test(each_run_is_compared),
        cmocka_unit_test(layout_of_json_is_free),
        cmocka_unit_test(an_error_needs_its_status_and_its_place),
        cmocka_unit_test(a_missing_subcommand_is_a_failure),
        cmocka_unit_test(links_are_real),
        cmocka_unit_test(vectors_go_through_a_command),
        cmocka_unit_test(listing_and_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
