// lockstep-template, against the command-line contract.
#include "support/support.h"

#include <unistd.h>

static const char *folder;

#define RUN(...)                                                                                             \
    test_run_in(folder, LS_TEXT(""), (const char *const[]){"lockstep-template", __VA_ARGS__, NULL})

static int set_up(__attribute__((unused)) void **state) {
    folder = test_folder();
    test_write(folder, "site/pages/a.tpl", LS_TEXT("{= x} {= now()}{?# h}{# h}{/}"));
    test_write(folder, "site/pages/data.json", LS_TEXT("{\"x\": \"beside\"}"));
    test_write(folder, "site/data.json", LS_TEXT("{\"x\": \"<\\u0000\"}\r\n"));
    test_write(folder, "site/define.json", LS_TEXT("{\"h\": {\"html\": \"<hr>\"}}"));
    test_write(folder, "site/bad.json", LS_TEXT("{\"x\": 1e400}"));
    test_write(folder, "env.json", LS_TEXT("{\"now\": 5}"));
    test_write(folder, "odd.tpl", LS_TEXT("-=1!"));
    test_write(folder, "loose.tpl", LS_TEXT("<p>\n{=1}\n</p>"));
    test_write(folder, "bad.tpl", LS_TEXT("a{/}"));
    return 0;
}

static void assert_prints(test_outcome outcome, lockstep_text expected) {
    assert_text(outcome.err, "");
    assert_int_equal(outcome.status, 0);
    assert_texts_equal(outcome.out, expected);
}

static void assert_fails(test_outcome outcome, int status, const char *part) {
    assert_contains(outcome.err, part);
    assert_int_equal(outcome.status, status);
    assert_text(outcome.out, "");
}

TEST(inputs_are_taken_from_the_root) {
    const char *env = test_format("--env=%s/env.json", folder);
    assert_prints(RUN("render", "--data", "data.json", env, "site/pages/a.tpl"), LS_TEXT("beside 5"));
    assert_prints(RUN("render", "--root=site/", "--data=data.json", "--define", "define.json", "--env",
                      "../env.json", "./site/x/../pages/a.tpl"),
                  LS_TEXT("&lt;\0 5<hr>"));
    assert_contains(RUN("parse", "--root", "site", "site/pages/a.tpl").out, "\"name\":\"pages/a.tpl\"");
    assert_contains(RUN("parse", "--root", "/", "odd.tpl").out,
                    test_format("\"name\":\"%s/odd.tpl\"", folder + 1));
}

TEST(each_action_prints_no_more_than_its_result) {
    assert_prints(RUN("render", "--delimiters=-!", "odd.tpl"), LS_TEXT("1"));
    assert_prints(RUN("tokens", "--delimiters", "-!", "--", "odd.tpl"),
                  LS_TEXT("[[0,1,\"delimiter\"],[1,2,\"keyword\"],[2,3,\"number\"],[3,4,\"delimiter\"]]"));
    assert_prints(RUN("parse", "odd.tpl"),
                  LS_TEXT("{\"type\":\"Template\",\"name\":\"odd.tpl\",\"body\":[{\"type\":\"Text\",\"span\":"
                          "[0,4],\"value\":\"-=1!\"}],\"comments\":[]}"));
    assert_prints(RUN("format", "loose.tpl"), LS_TEXT("<p>\n  {= 1}\n</p>"));
    assert_prints(RUN("format", "--indent", "none", "loose.tpl"), LS_TEXT("<p>\n{= 1}\n</p>"));
    assert_prints(RUN("format", "--indent=tab", "loose.tpl"), LS_TEXT("<p>\n\t{= 1}\n</p>"));
    assert_prints(RUN("format", "--indent=8", "loose.tpl"), LS_TEXT("<p>\n        {= 1}\n</p>"));
    assert_contains(RUN("--help").out, "Usage:");
    assert_contains(RUN("render", "--version").out, "lockstep-template ");
}

TEST(template_errors_are_one_json_object) {
    static const char *const actions[] = {"parse", "render", "tokens"};
    for (size_t i = 0; i < LS_COUNT(actions); i++) {
        test_outcome outcome = RUN(actions[i], "bad.tpl");
        assert_fails(outcome, 2, "");
        assert_text(outcome.err, "{\"code\":\"E_PARSE_UNEXPECTED_CLOSE\",\"template\":\"bad.tpl\",\"line\":1,"
                                 "\"col\":2,\"offset\":1,\"end\":3,"
                                 "\"message\":\"no if or loop is open here\"}\n");
    }
    assert_fails(
        RUN("format", "bad.tpl"), 2,
        "{\"reason\":\"parse\",\"code\":\"E_PARSE_UNEXPECTED_CLOSE\",\"line\":1,\"col\":2,\"message\":");
    assert_fails(
        RUN("render", "none.tpl"), 2,
        "\"E_LOAD_NOT_FOUND\",\"template\":\"none.tpl\",\"line\":0,\"col\":0,\"offset\":0,\"end\":0");
    assert_fails(RUN("render", "--data=site/bad.json", "--env=none.json", "bad.tpl"), 2,
                 "\"E_DATA_NUMBER_NOT_FINITE\",\"template\":\"bad.tpl\"");
    assert_int_equal(symlink("odd.tpl", test_format("%s/link.tpl", folder)), 0);
    assert_fails(RUN("render", "link.tpl"), 2, "E_LOAD_FAILED");
}

TEST(usage_errors) {
    assert_fails(test_run("lockstep-template"), 1, "expected parse, render, tokens or format");
    assert_fails(RUN("draw\x1B", "odd.tpl"), 1, "draw<U+001B>: expected parse");
    assert_fails(RUN("--root=.", "parse", "odd.tpl"), 1, "not an option here");
    assert_fails(RUN("parse"), 1, "expected a FILE");
    assert_fails(RUN("parse", "odd.tpl", "--root=."), 1, "nothing may follow FILE");
    assert_fails(RUN("parse", "--root"), 1, "needs a value");
    static const char *const unknown[] = {"--data=x", "--indent=2", "--ro=.", "--nope", "-x"};
    for (size_t i = 0; i < LS_COUNT(unknown); i++)
        assert_fails(RUN("parse", unknown[i], "odd.tpl"), 1, unknown[i]);
    assert_fails(RUN("format", "--root=.", "odd.tpl"), 1, "not an option here");
    static const char *const indents[] = {"0", "9", "22", "", "Tab"};
    for (size_t i = 0; i < LS_COUNT(indents); i++)
        assert_fails(RUN("format", "--indent", indents[i], "odd.tpl"), 1, "--indent takes");
    assert_fails(RUN("render", "--delimiters={", "odd.tpl"), 1, "--delimiters takes");
    assert_fails(RUN("render", "--root=site", "odd.tpl"), 1, "not inside the root");
    assert_fails(RUN("render", "--root=odd", "odd.tpl"), 1, "not inside the root");
    assert_fails(RUN("render", "--data=none.json", "odd.tpl"), 1, "none.json: No such file");
    assert_fails(RUN("tokens", "none.tpl"), 1, "none.tpl: No such file");
    assert_fails(RUN("format", "site"), 1, "site: Is a directory");
}

TEST(a_full_disk_is_reported) {
    test_outcome outcome =
        test_run_in(folder, LS_TEXT(""),
                    (const char *const[]){"sh", "-c", "lockstep-template render odd.tpl >/dev/full", NULL});
    assert_fails(outcome, 1, "standard output: No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_are_taken_from_the_root),
        cmocka_unit_test(each_action_prints_no_more_than_its_result),
        cmocka_unit_test(template_errors_are_one_json_object),
        cmocka_unit_test(usage_errors),
        cmocka_unit_test(a_full_disk_is_reported),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
