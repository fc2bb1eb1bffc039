// --corpus on Jsonnet programs with their imports.
#include "harness/scene.h"

#include <stdlib.h>

// What the engine makes of the one case at `path`. A side that always fails makes that a finding.
static lockstep_text value_of(const char *path, const char *flag) {
    scene_write("adapter", "echo '{\"protocol\":1,\"languages\":[\"jsonnet\"]}'; read -r request");
    assert_exit(lockstep("diff", "jsonnet", "--impl", "exec:sh adapter", "--against", "c", "--no-reduce",
                         "--corpus", path, flag),
                1);
    assert_int_equal(last_diff()->findings.count, 1);
    const answer *given = &last_diff()->findings.items[0].minimal.answers[AGAINST];
    return given->fields[given->status == ANSWER_OK ? FIELD_TEXT : FIELD_MESSAGE];
}

static void write_project(void) {
    scene_begin();
    scene_write("app/jsonnetfile.json", "{}");
    scene_write(
        "app/envs/prod/main.jsonnet",
        "// import 'commented'\n"
        "local self_ = import 'main.jsonnet';\n"
        "std.join(' ', [import 'x.libsonnet', import '../x.libsonnet', import /* gap */ @'k/x.libsonnet',\n"
        "  import \"\\u0079.libsonnet\", importstr 'k/x.libsonnet', '' + (importbin '../../data/é b')[0]])");
    scene_write("app/envs/prod/x.libsonnet", "'beside'");
    scene_write("app/envs/x.libsonnet", "'above'");
    scene_write("app/lib/y.libsonnet", "'lib'");
    scene_write("app/vendor/y.libsonnet", "'shadowed'");
    scene_write("app/vendor/host/k/x.libsonnet", "import '../k/y.libsonnet'");
    scene_write("app/vendor/host/k/y.libsonnet", "local cycle = import 'x.libsonnet'; 'vendored'");
    scene_write("app/data/é b", "\xff");
    scene_write("app/README.md", "prose");
    assert_exit(shell("ln -s host/k app/vendor/k"), 0);
}

TEST(each_import_finds_the_file_that_the_command_would) {
    write_project();
    const char *expected = "\"beside above vendored lib import '../k/y.libsonnet' 255\"\n";
    assert_text(shell("lockstep-jsonnet -J app/vendor -J app/lib app/envs/prod/main.jsonnet").out, expected);
    assert_text(value_of("app/envs/prod/main.jsonnet", NULL), expected);
}

TEST(a_plain_command_gets_the_same_programs) {
    write_project();
    assert_exit(lockstep("diff", "jsonnet", "--impl", "cli:lockstep-jsonnet {file}", "--corpus", "app"), 0);
    assert_int_equal(last_diff()->runs.items[0].counts.agreed, 4);
    assert_int_equal(last_diff()->runs.items[0].counts.evaluated, 4);
}

TEST(library_folders_go_in_the_commands_order) {
    scene_begin();
    scene_write("app/main.jsonnet", "import 'x'");
    scene_write("one/x", "1");
    scene_write("two/x", "2");
    assert_contains(value_of("app", NULL), "couldn't open import \"x\"");
    setenv("JSONNET_PATH", "absent::one:two", 1);
    assert_text(value_of("app", NULL), "1\n");
    assert_text(value_of("app", "-Jtwo"), "2\n");
    unsetenv("JSONNET_PATH");
    assert_refused(lockstep("diff", "jsonnet", "--corpus", "app", "-J", "absent"), "cannot read absent");
}

TEST(nothing_outside_the_project_is_imported) {
    scene_begin();
    scene_write("private", "secret");
    scene_write("app/.git/config", "secret");
    assert_exit(shell("ln -s ../private app/link"), 0);
    const char *const paths[] = {"../private", "link", scene_path("private"), ".git/config"};
    for (size_t i = 0; i < LS_COUNT(paths); i++) {
        scene_write("app/main.jsonnet", test_format("importstr '%s'", paths[i]));
        assert_contains(value_of("app", NULL), "couldn't open import");
    }
    scene_write("app/main.jsonnet", "[importstr 'link', import 'absent']");
    assert_contains(lockstep("diff", "jsonnet", "--corpus", "app").err,
                    "/private, which is outside the project, and 1 more");
}

TEST(a_case_in_its_text_form_is_left_alone) {
    scene_begin();
    scene_write("cases/a.jsonnet", "import 'b'\n%%lockstep file b\n'own'");
    scene_write("cases/b", "1");
    assert_text(value_of("cases/a.jsonnet", NULL), "\"own\"\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_import_finds_the_file_that_the_command_would),
        cmocka_unit_test(a_plain_command_gets_the_same_programs),
        cmocka_unit_test(library_folders_go_in_the_commands_order),
        cmocka_unit_test(nothing_outside_the_project_is_imported),
        cmocka_unit_test(a_case_in_its_text_form_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
