// From a faulty command to a minimal finding, and from there to a case directory.
#include "commands.h"

static const char *case_file(const char *id, const char *name) {
    return scene_path(test_format("corpora/template/regressions/%s/%s", id, name));
}

TEST(conform_and_hunt_both_catch_a_faulty_command) {
    scene_begin();
    const char *impl = edited("render", "s/&lt;/</g");
    assert_exit(lockstep("conform", "--impl", impl, "--case", "echo"), 1);
    if (!HAS_HUNTER) skip();
    assert_exit(lockstep("hunt", "template", "--impl", impl, "--no-seeds", "--seed", "1", "--max-findings",
                         "1", "--seconds", "200", "--out", "hunt"),
                1);
    const finding *found = &scene_results("hunt")->findings.items[0];
    // What is met first depends on the fuzzer's version, and a function may make the `<`, as nl2br does.
    lockstep_text right = found->minimal.answers[AGAINST].fields[FIELD_TEXT];
    const char *expected = test_format("%.*s", LS_PRINTF_TEXT(right));
    assert_memory_equal(expected, "&lt;", 4);
    assert_text(found->minimal.answers[IMPL].fields[FIELD_TEXT], test_format("<%s", expected + 4));
    assert_between(found->minimal.asked.input.length, 1, 30);

    assert_contains(assert_exit(lockstep("add", "hunt", found->id), 0).err, "1 added");
    assert_contains(assert_exit(lockstep("add", "hunt", found->id), 0).err, "0 added, 1 there already");
    assert_text(test_read(case_file(found->id, "expected.html")), expected);
    assert_exit(shell("mkdir -p upstream/tests; cp -r corpora/template upstream/tests/cases"), 0);
    assert_contains(assert_exit(lockstep("conform", "upstream", "--impl", SOUND), 0).out,
                    "1 passed, 0 failed.");
    assert_exit(lockstep("conform", "--impl", impl, "--case", "regressions"), 1);

    // Its answers are the engine's, so they are not the specification's.
    test_outcome asked = lockstep("run", "template", test_format("hunt/%s.tpl", found->id), "--impl", "spec");
    assert_contains(assert_exit(asked, 0).out, "unrecorded");
}

TEST(reduce_drops_what_does_not_matter) {
    scene_begin();
    scene_write("case.tpl",
                "<p>{@ v = list}{= v}{/}{= 'a<b'}</p>\n%%lockstep file data.json\n{\"list\": [1, 2]}");
    test_outcome outcome =
        lockstep("reduce", "template", "case.tpl", "--impl", edited("render", "s/&lt;/</g"));
    assert_contains(outcome.out, "'<'");
    assert_between(outcome.out.length, 1, strlen("{= '<'}\n"));
}

// Adds `text` as a finding against a command that always crashes, and lists what that made.
static lockstep_text added(const char *text) {
    assert_exit(shell("rm -rf corpora"), 0);
    scene_write("case.tpl", text);
    assert_exit(lockstep("diff", "template", "--impl", "contract:false", "--against", "c", "--corpus",
                         "case.tpl", "--no-reduce"),
                1);
    assert_exit(lockstep("add", "lockstep-out/diff"), 0);
    assert_exit(
        shell("! ls corpora/template/regressions/*/ || lockstep conform --case regressions --impl " SOUND),
        0);
    return shell("cd corpora/template/regressions; find . -type f | sed 's/^..template-[0-9a-f]*.//' | "
                 "LC_ALL=C sort | xargs")
        .out;
}

TEST(a_case_directory_is_complete) {
    scene_begin();
    assert_text(added("{/}"), "case.json expected.error.json input.tpl\n");
    assert_text(test_read(case_file(last_diff()->findings.items[0].id, "case.json")),
                "{\"rules\": [\"ERR-8\"], \"stage\": 3}\n");
    assert_text(
        added(";+ a/b.tpl;\n%%lockstep options\n{\"delimiters\":\";;\"}\n%%lockstep file a/b.tpl\n;= now();"),
        "a/b.tpl case.json env.json expected.ast.json expected.format.json expected.html "
        "expected.tokens.json input.tpl options.json\n");
    assert_text(added("<p>{=1/0}\n%%lockstep op\nformat\n%%lockstep options\n{\"indent\":\"none\"}"),
                "case.json expected.ast.json expected.error.json expected.format.json expected.tokens.json "
                "input.tpl\n");
}

TEST(what_the_layout_cannot_hold_is_an_ordinary_fixture) {
    scene_begin();
    assert_text(added("\n%%lockstep op\nformat\n%%lockstep options\n{\"indent\":\"tab\"}"), "fixture.json\n");
    assert_text(added("{/}\n%%lockstep op\ntokens"), "fixture.json\n");
    assert_text(added("{+ case.json}\n%%lockstep file case.json\n"), "fixture.json\n");
}

TEST(diff_replays_both_kinds_of_fixture) {
    scene_begin();
    added("{/}");
    assert_exit(shell("mv corpora/template/regressions kept"), 0);
    added("{+ case.json}\n%%lockstep file case.json\n");
    assert_exit(shell("mv kept/* corpora/template/regressions"), 0);
    assert_exit(lockstep("diff", "template", "--impl", "exec:lockstep serve"), 0);
    uint64_t with_fixtures = last_diff()->runs.items[0].counts.agreed;
    assert_exit(shell("rm -r corpora; lockstep diff template --impl 'exec:lockstep serve'"), 0);
    assert_int_equal(with_fixtures, last_diff()->runs.items[0].counts.agreed + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conform_and_hunt_both_catch_a_faulty_command),
        cmocka_unit_test(reduce_drops_what_does_not_matter),
        cmocka_unit_test(a_case_directory_is_complete),
        cmocka_unit_test(what_the_layout_cannot_hold_is_an_ordinary_fixture),
        cmocka_unit_test(diff_replays_both_kinds_of_fixture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
