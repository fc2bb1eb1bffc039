// The project file: how it is found and read, and what its names are good for.
#include "harness/scene.h"

static void write_project(const char *implementations, const char *check) {
    scene_write("lockstep.json",
                test_format("{\"implementations\":{%s},\"checks\":[%s]}", implementations, check));
}

#define MINE "\"mine\":{\"command\":\"cli:cat\"}"
#define CHECK(more)                                                                                          \
    "{\"lang\":\"expr\",\"impl\":[\"mine\"],\"against\":\"c\",\"corpus\":[\"inputs\"]" more "}"

TEST(a_mistake_is_named_with_its_place) {
    const char *mistakes[][3] = {
        {MINE, CHECK(",\"corpora\":[]"), "lockstep.json: check 1: there is no member \"corpora\""},
        {MINE, CHECK("") "," CHECK(",\"lang\":\"yaml\""), "check 2: \"lang\" is there twice"},
        {MINE, CHECK(",\"relax\":[\"ulp=1\"]"), "check 1: \"relax\": 'ulp=1' is not"},
        {MINE, CHECK(",\"without\":[\"filter\"]"), "check expr: \"without\": there is no feature 'filter'"},
        {MINE, CHECK(",\"timeout\":\"5\""), "\"timeout\" must be a number"},
        {MINE, CHECK(",\"compare\":\"all\""), "\"compare\" must be"},
        {MINE, CHECK(",\"op\":\"lint\""), "expr has no op 'lint'"},
        {MINE, CHECK(",\"name\":\"../up\""), "\"name\": a name is"},
        {MINE, CHECK(",\"name\":\"a\"") "," CHECK(",\"name\":\"a\""), "another check has it"},
        {MINE, CHECK(",\"libraries\":[\"a\\u0000b\"]"), "\"libraries\" must be a list of strings"},
        {MINE, "{\"lang\":\"exp\",\"impl\":\"mine\"}", "'exp' is not one of the languages"},
        {MINE, "{\"lang\":\"expr\"}", "\"impl\" must name"},
        {MINE, "{\"lang\":\"expr\",\"impl\":\"mien\"}", "no implementation called 'mien'"},
        {MINE, "", "has no \"checks\""},
        {MINE, CHECK("") ",", "lockstep.json:1: not valid JSON"},
        {MINE "," MINE, CHECK(""), "implementation \"mine\": it is there twice"},
        {"\"mine\":{\"command\":\"./mine\"}", CHECK(""), "must start with its form"},
        {"\"runner\":{\"command\":\"cli:cat\"}", CHECK(""), "the name of a reference"},
        {"\"c\":{\"command\":\"cli:cat\"}", CHECK(""), "the name of a reference"}};
    scene_begin();
    assert_refused(lockstep("check"), "`lockstep init` writes one");
    for (size_t i = 0; i < LS_COUNT(mistakes); i++) {
        write_project(mistakes[i][0], mistakes[i][1]);
        assert_refused(lockstep("check"), mistakes[i][2]);
    }
}

TEST(the_file_may_be_saved_as_editors_save_it) {
    scene_begin();
    scene_inputs("1");
    scene_write("lockstep.json", "\xEF\xBB\xBF{\"comment\":\"ours\",\r\n\"implementations\":{" MINE
                                 "},\r\n\"checks\":[" CHECK("") "]}\r\n");
    assert_exit(lockstep("check"), 0);
}

TEST(names_and_paths_hold_from_a_folder_below) {
    scene_begin();
    scene_inputs("1", "1e15");
    scene_write("echo.sh", "cat \"$1\"");
    scene_write("adapter.sh", "exec lockstep serve");
    scene_write("a/b/keep", "");
    write_project(
        "\"mine\":{\"command\":\"cli:sh echo.sh {file}\"},\"served\":{\"command\":\"exec:sh adapter.sh\"}",
        CHECK(""));
    assert_contains(
        assert_exit(shell("cd a/b && lockstep run expr -e 42 --impl mine --impl served --impl c"), 0).out,
        "42");
    assert_exit(shell("cd a/b && lockstep check --out here"), 1);
    assert_string_equal(scene_results("a/b/here")->findings.items[0].identities[IMPL], "mine");
    assert_exit(
        shell("cd a && lockstep add b/here --known 'It only echoes' && test -f ../corpora/expr/known.json"),
        0);
    assert_exit(lockstep("check"), 0);
}

TEST(a_name_keeps_its_known_entries_when_its_command_changes) {
    scene_begin();
    scene_inputs("1e15");
    write_project(MINE, CHECK(""));
    assert_exit(lockstep("check"), 1);
    assert_exit(lockstep("add", "lockstep-out/check", "--known", "It only echoes"), 0);
    write_project("\"mine\":{\"command\":\"cli:cat {file}\"}", CHECK(""));
    assert_exit(lockstep("check"), 0);
    assert_exit(lockstep("diff", "expr", "--impl", "cli:cat {file}", "--against", "c", "--corpus", "inputs"),
                0);
    assert_refused(lockstep("diff", "expr", "--impl", "cli:cat {file}", "--against", "mine"),
                   "compares nothing");
}

TEST(a_projects_name_is_not_recorded_as_the_adapter_of_that_name) {
    scene_begin();
    scene_inputs("1");
    write_project("\"js\":{\"command\":\"cli:cat\"},"
                  "\"mine\":{\"command\":\"cli:cat -\"}",
                  "");
    assert_refused(lockstep("record", "expr", "--oracle", "js", "--corpus", "inputs"), "only js itself");
    assert_exit(lockstep("record", "expr", "--oracle", "mine", "--corpus", "inputs"), 0);
    assert_exit(shell("test -f corpora/expr/recorded/mine.jsonl.gz"), 0);
}

TEST(a_check_relaxes_and_leaves_out_only_for_itself) {
    scene_begin();
    scene_inputs("1", "1e15", "!true");
    write_project(MINE, CHECK(",\"relax\":[\"numbers\"],\"without\":[\"text:!\"]") "," CHECK(""));
    assert_exit(lockstep("check", "expr"), 0);
    tally counts = scene_results("lockstep-out/check")->runs.items[0].counts;
    assert_true(counts.agreed == 1 && counts.relaxed == 1 && counts.left_out == 1);
    assert_exit(lockstep("check"), 1);
    assert_int_equal(scene_results("lockstep-out/check")->runs.items[1].counts.differing, 2);
    assert_refused(lockstep("check", "exp"), "it has: expr expr-2");
}

TEST(a_loose_and_a_strict_check_share_one_baseline) {
    scene_begin();
    scene_inputs("1e15");
    write_project(MINE, CHECK(",\"compare\":\"status\",\"relax\":\"numbers\"") "," CHECK(""));
    assert_exit(lockstep("check"), 1);
    assert_exit(lockstep("accept"), 0);
    assert_exit(lockstep("check"), 0);
}

TEST(each_implementation_is_held_to_the_against) {
    scene_begin();
    scene_inputs("1e15");
    write_project(
        MINE ",\"served\":{\"command\":\"exec:lockstep serve\"}",
        "{\"lang\":\"expr\",\"impl\":[\"served\",\"mine\"],\"against\":\"c\",\"corpus\":\"inputs\"}");
    assert_exit(lockstep("check"), 1);
    assert_exit(lockstep("check", "--impl", "served"), 0);
    assert_refused(lockstep("check", "--impl", "other"), "none of these checks has 'other'");
}

TEST(a_check_that_cannot_run_fails_the_run_and_leaves_no_stale_result) {
    scene_begin();
    scene_inputs("1");
    write_project(MINE, CHECK(""));
    assert_exit(lockstep("check"), 0);
    write_project(MINE,
                  "{\"lang\":\"expr\",\"impl\":\"mine\",\"corpus\":\"gone\",\"against\":\"c\"}," CHECK(""));
    assert_refused(lockstep("check"), "cannot read gone");
    assert_int_equal(scene_results("lockstep-out/check")->runs.count, 1);
    write_project("\"mine\":{\"command\":\"cli:./gone\"}", CHECK(""));
    assert_refused(lockstep("check"), "cannot run ./gone");
    assert_true(scene_results("lockstep-out/check")->was_interrupted);
}

TEST(init_writes_a_file_only_for_a_command_that_works) {
    scene_begin();
    scene_inputs("1", "1e15");
    assert_refused(lockstep("init", "expr", "./gone {file}"), "cannot run ./gone");
    assert_refused(lockstep("init", "expr", "false"), "accepted none of the inputs");
    assert_refused(lockstep("init", "expr", "cat", "{file}"), "one command, in quotes");
    assert_refused(lockstep("init", "expr", "cat", "--name", "c"), "the name of a reference");
    assert_exit(shell("test ! -e lockstep.json"), 0);
    test_outcome started =
        lockstep("init", "expr", "cat", "--corpus", "inputs", "--relax", "numbers", "--name", "echo");
    assert_contains(assert_exit(started, 0).out, "On a sample of 2 cases, echo agrees with c on 2.");
    assert_contains(assert_exit(lockstep("check"), 0).out, "echo agrees only under numbers");
    assert_refused(lockstep("init", "expr", "cat"), "here already");
}

TEST(progress_is_logged_without_a_terminal) {
    scene_begin();
    scene_inputs("1");
    scene_write("slow.sh", "sleep 0.8; cat");
    write_project("\"mine\":{\"command\":\"cli:sh slow.sh\"}", CHECK(""));
    assert_contains(assert_exit(shell("LOCKSTEP_PROGRESS_SECONDS=0.05 lockstep check"), 0).err,
                    "lockstep: 0 cases compared, 0 differences waiting\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_is_named_with_its_place),
        cmocka_unit_test(the_file_may_be_saved_as_editors_save_it),
        cmocka_unit_test(names_and_paths_hold_from_a_folder_below),
        cmocka_unit_test(a_name_keeps_its_known_entries_when_its_command_changes),
        cmocka_unit_test(a_projects_name_is_not_recorded_as_the_adapter_of_that_name),
        cmocka_unit_test(a_check_relaxes_and_leaves_out_only_for_itself),
        cmocka_unit_test(a_loose_and_a_strict_check_share_one_baseline),
        cmocka_unit_test(each_implementation_is_held_to_the_against),
        cmocka_unit_test(a_check_that_cannot_run_fails_the_run_and_leaves_no_stale_result),
        cmocka_unit_test(init_writes_a_file_only_for_a_command_that_works),
        cmocka_unit_test(progress_is_logged_without_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
