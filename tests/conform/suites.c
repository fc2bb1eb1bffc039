// Reading, checking and updating a user's suite.
#include "commands.h"

#define CASE "tests/cases/group/name/"
#define CASE_JSON "{\"rules\": [\"GRM-6\"], \"stage\": 1}"
#define PARSE_ERROR                                                                                          \
    "{\"code\": \"E_PARSE_UNEXPECTED_CLOSE\", \"template\": \"input.tpl\", \"line\": 1, \"col\": 1}"

static test_outcome update_all(void) {
    return lockstep("conform", "tests", "--update=format", "--update=tokens", "--update=ast",
                    "--update=error", "--update=html");
}

static void begin_with_a_case(void) {
    scene_begin();
    scene_write(CASE "input.tpl", "{=abs(-1)}");
    scene_write(CASE "case.json", CASE_JSON);
    assert_contains(assert_exit(update_all(), 0).out, "4 files written.");
}

TEST(update_completes_a_new_case) {
    begin_with_a_case();
    assert_text(test_read(scene_path(CASE "expected.html")), "1");
    assert_text(test_read(scene_path(CASE "expected.format.json")),
                "{\n  \"indent\": {\"text\":\"{= abs(-1)}\"},\n  \"keep\": {\"text\":\"{= abs(-1)}\"}\n}\n");
    scene_write("tests/cases/group/bad/input.tpl", "{/}");
    scene_write("tests/cases/group/bad/case.json", CASE_JSON);
    assert_text(assert_exit(update_all(), 0).out,
                "tests/cases/group/bad/expected.error.json\n1 file written.\n");
    lockstep_text out = assert_exit(lockstep("conform", ".", "--impl", SOUND), 0).out;
    assert_contains(out,
                    "2 passed, 0 failed.\nCovered: 1 of 212 behavioural rules, 1 of 37 functions, 1 of 39");
    assert_contains(out, "No case covers (CNF-3): LEX-1..24 GRM-1..5 GRM-7..24 EXP-1..38");
    assert_exit(lockstep("conform", "tests", "--require-coverage"), 1);
}

TEST(update_loses_nothing) {
    begin_with_a_case();
    scene_write(CASE "expected.tokens.json", "broken");
    assert_contains(assert_exit(update_all(), 0).out, "expected.tokens.json\n1 file written.");
    scene_write(CASE "input.tpl", "{= 1 / 0}");
    assert_contains(assert_exit(lockstep("conform", "tests", "--update", "html"), 1).err,
                    "expected.html is left as it is: render gave E_RUNTIME_DIV_ZERO at input.tpl:1:4");
    assert_exit(lockstep("conform", "tests", "--update", "ast", "--impl", altered("parse", "echo half")), 1);
    assert_text(test_read(scene_path(CASE "expected.html")), "1");
    assert_contains(test_read(scene_path(CASE "expected.ast.json")), "\"abs\"");
    assert_refused(lockstep("conform", "tests", "--update", "all"), "--update takes ast, html");
    assert_refused(lockstep("conform", "tests", "--update", "ast", "--impl", "c", "--impl", SOUND),
                   "from one --impl");
}

TEST(a_faulty_case_fails_the_suite) {
    // A change to a sound case, what is said of it, and whether a partial suite may be so.
    static const struct {
        const char *script, *message;
        bool is_absence;
    } rows[] = {
        {"rm case.json", "case.json is missing (CNF-2)", true},
        {"rm expected.html", "expected.html or expected.error.json is missing", true},
        {"rm expected.ast.json", "expected.ast.json is missing (CNF-15)", true},
        {"rm expected.tokens.json", "expected.tokens.json is missing", true},
        {"rm expected.format.json", "expected.format.json is missing", true},
        {"rm input.tpl", "input.tpl is missing", false},
        {"echo '" PARSE_ERROR "' >expected.error.json", "cannot have expected.error.json too", false},
        {"rm expected.html; echo '" PARSE_ERROR "' >expected.error.json",
         "expected.ast.json must not be there", false},
        {"rm expected.html; echo '" PARSE_ERROR "' | sed s/CLOSE/END/ >expected.error.json",
         "no error code E_PARSE_UNEXPECTED_END", false},
        {"sed -i s/GRM-6/GRM-25/ case.json", "no rule GRM-25 (CNF-3)", false},
        {"sed -i s/GRM-6/GRM-06/ case.json", "no rule GRM-06", false},
        {"sed -i s/1/4/ case.json", "\"stage\" is not 1, 2 or 3", false},
        {"echo '[[0, 1]]' >expected.tokens.json", "not a JSON array of [start, end, type]", false},
        {"echo '{\"indent\": {}, \"keep\": {}}' >expected.format.json", "needs either \"text\" or \"error\"",
         false},
        {"echo '{\"delimiters\": \";\"}' >options.json", "not two characters", false},
        {"mv expected.html expected.htm", "expected.htm: no run has an expected file of this name", false},
        {"ln -s input.tpl other.tpl", "links belong in filesystem cases", false},
        {"mv ../name ../Name", "(CNF-1)", false},
    };
    begin_with_a_case();
    assert_exit(shell("mv tests sound"), 0);
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        assert_exit(shell(test_format("rm -rf tests; cp -r sound tests; cd " CASE "; %s", rows[i].script)),
                    0);
        assert_contains(assert_exit(lockstep("conform", "tests"), 1).out, rows[i].message);
        assert_exit(lockstep("conform", "tests", "--partial"), !rows[i].is_absence);
    }
}

TEST(files_as_people_save_them) {
    begin_with_a_case();
    assert_exit(
        shell("cd " CASE "; sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' *.json; touch .DS_Store ../notes.txt"),
        0);
    static const char *const parts[] = {"tests/", "tests/cases", "tests/cases/group", CASE};
    for (size_t i = 0; i < LS_COUNT(parts); i++)
        assert_contains(assert_exit(lockstep("conform", parts[i]), 0).out, "group/name [c] pass (");
}

TEST(a_case_without_expectations_is_no_pass) {
    scene_begin();
    scene_write(CASE "input.tpl", "");
    test_outcome outcome = lockstep("conform", "tests", "--partial");
    assert_refused(outcome, "nothing was compared");
    assert_contains(outcome.out, "0 passed, 0 failed, 1 with nothing to compare.");
}

TEST(lists_are_checked) {
#define TREE(members) "{\"name\": \"a\", \"rules\": [], \"expected\": {\"html\": \"\"}, " members "}"
#define ENTRY "\"files\": {\"input.tpl\": \"\"}"
    static const char *const rows[][2] = {
        {TREE(ENTRY) "," TREE(ENTRY), "filesystem/a: an earlier case has this name"},
        {TREE("\"files\": {}"), "\"files\" lacks input.tpl"},
        {TREE("\"files\": {\"../a\": \"\"}"), "\"../a\" is not a path below the root"},
        {TREE(ENTRY ", \"symbolicLinks\": {\"a\": \"/b\"}"), "\"/b\" is not a path below the root"},
        {TREE(ENTRY ", \"hardLinks\": {\"a\": 1}"), "not a string"},
        {"{\"name\": \"v\", \"expr\": \"1\"}", "vector/v: a vector needs"},
        {"{\"name\": \"v\", \"expr\": \"1\", \"tokens\": [], \"ast\": {}, \"cases\": [{}]}",
         "needs \"data\" and \"value\""},
        {"{\"name\": \"v\", \"expr\": \"1\", \"tokens\": [], \"ast\": {}, \"cases\": []}",
         "tokens: at $[0], expected nothing"},
    };
    scene_begin();
    scene_write("tests/cases/README", "");
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        scene_write("tests/fixtures/filesystem/cases.json", test_format("[%s]", rows[i][0]));
        assert_contains(assert_exit(lockstep("conform", "tests"), 1).out, rows[i][1]);
    }
    scene_write("list.json", "[{}]");
    assert_refused(lockstep("conform", "list.json"), "list.json: case 1 has no \"name\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(update_completes_a_new_case),
        cmocka_unit_test(update_loses_nothing),
        cmocka_unit_test(a_faulty_case_fails_the_suite),
        cmocka_unit_test(files_as_people_save_them),
        cmocka_unit_test(a_case_without_expectations_is_no_pass),
        cmocka_unit_test(lists_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
