// --corpus on a repository's workflow and action files.
#include "harness/scene.h"
#include "store/corpus.h"

#define WORKFLOW "repo/.github/workflows/ci.yml"

// A line of FILE:LINE INPUT for each case that `lang` takes from `path`.
static lockstep_text cases_of(const char *lang, const char *path) {
    corpus cases = corpus_make(language_named(lang), LS_TEXT(""));
    assert_true(corpus_add_path(&cases, scene_path(path)));
    const char *listed = "";
    for (size_t i = 0; i < cases.cases.count; i++) {
        const corpus_case *each = &cases.cases.items[i];
        listed = test_format("%s%s:%zu %.*s\n", listed, strrchr(each->file, '/') + 1, each->line,
                             LS_PRINTF_TEXT(each->asked.input));
    }
    corpus_free(&cases);
    return ls_text_of(listed);
}

TEST(bodies_and_conditions_with_their_lines) {
    scene_begin();
    scene_write(WORKFLOW, "---\n"
                          "on: push # ${{ comment }}\n"
                          "env: {'${{ key }}': \"${{ 'tab\\t' }}\"}\n"
                          "jobs:\n"
                          "  build:\n"
                          "    if: github.ref == 'a' # comment\n"
                          "    name: '${{ ''it''''s }} ${{'' }} and ${{second}}'\n"
                          "    steps:\n"
                          "      - run: |\n"
                          "          echo ${{ one }}\n"
                          "\n"
                          "          echo ${{ two(\n"
                          "            2) }} ${{ one }} ${{ }}\n"
                          "        if: ${{ braced }}\n"
                          "      - if: >-\n"
                          "          folded &&\n"
                          "          lines\n"
                          "        with: {if: text, steps: [{if: text}], shared: &shared anchored}\n"
                          "      - {if: *shared}\n"
                          "      - if: false\n"
                          "      - if:\n"
                          "      - just text\n");
    const char *expected = "ci.yml:3 key\n"
                           "ci.yml:3 'tab\t'\n"
                           "ci.yml:6 github.ref == 'a'\n"
                           "ci.yml:7 'it''s }} ${{'\n"
                           "ci.yml:7 second\n"
                           "ci.yml:10 one\n"
                           "ci.yml:12 two(\n  2)\n"
                           "ci.yml:14 braced\n"
                           "ci.yml:15 folded && lines\n"
                           "ci.yml:18 anchored\n"
                           "ci.yml:20 false\n";
    assert_text(cases_of("expr", "repo"), expected);
    assert_exit(shell("sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' " WORKFLOW), 0);
    assert_text(cases_of("expr", WORKFLOW), expected);
}

TEST(expressions_are_those_that_the_runner_would_parse) {
    scene_begin();
    scene_write(WORKFLOW, "unknown: key\n"
                          "jobs:\n"
                          "  a:\n"
                          "    if: ~\n"
                          "    snapshot: {if: snapped}\n"
                          "    env:\n"
                          "      ${{ insert }}: ${{\xC2\xA0trimmed }}\n"
                          "  b:\n"
                          "    if: ${{ 'a == 3' }}\n");
    assert_text(cases_of("expr", "repo"), "ci.yml:5 snapped\nci.yml:7 trimmed\nci.yml:9 a == 3\n");
}

TEST(each_workflow_is_a_case) {
    scene_begin();
    scene_write(WORKFLOW, "not: [valid");
    scene_write("repo/templates/starter.yaml", "{on: a, jobs: b}");
    scene_write("repo/azure-pipelines.yml", "jobs: c");
    scene_write("repo/action.yml", "runs: {using: d}");
    assert_text(cases_of("workflow", "repo"), "ci.yml:0 not: [valid\nstarter.yaml:0 {on: a, jobs: b}\n");
    assert_text(cases_of("workflow", "repo/azure-pipelines.yml"), "azure-pipelines.yml:0 jobs: c\n");
    scene_write("inputs/a.yml", "1");
    scene_write("inputs/b", "2");
    assert_text(cases_of("workflow", "inputs"), "a.yml:0 1\nb:0 2\n");

    scene_write(WORKFLOW, "name: \xE9");
    assert_refused(lockstep("diff", "workflow", "--corpus", "repo"), WORKFLOW " is not UTF-8");
}

// The names of the files that come with each case of ci.yml, if it has this `uses`.
static lockstep_text files_for(const char *uses) {
    scene_write(WORKFLOW, test_format("jobs: {a: {uses: %s}}", uses));
    corpus cases = corpus_make(language_named("workflow"), LS_TEXT(""));
    assert_true(corpus_add_path(&cases, scene_path("repo")));
    const char *listed = "";
    for (const corpus_case *each = cases.cases.items; each < cases.cases.items + cases.cases.count; each++) {
        if (!strstr(each->file, WORKFLOW)) continue;
        listed = test_format("%s;", listed);
        for (size_t i = 0; i < each->asked.file_count; i++)
            listed = test_format("%s %s", listed, each->asked.files[i].name);
    }
    corpus_free(&cases);
    return ls_text_of(listed);
}

TEST(a_workflow_comes_again_with_those_that_it_calls) {
    scene_begin();
    scene_write("outside.yml", "on: workflow_call\njobs: {a: {runs-on: u}}");
    scene_write("repo/leaf.yml", "on: workflow_call\njobs: {a: {runs-on: u}}");
    scene_write("repo/twice.yml", "on: workflow_call\njobs: {a: {uses: ./leaf.yml}, b: {uses: ./leaf.yml}}");
    scene_write("repo/remote.yml", "on: workflow_call\njobs: {a: {uses: o/r/a.yml@v1}}");
    assert_text(files_for("./twice.yml"), ";; twice.yml leaf.yml");
    assert_text(files_for("./remote.yml"), ";");
    assert_text(files_for("./../outside.yml"), ";");
}

TEST(only_githubs_files_count) {
    scene_begin();
    scene_write("repo/tools/action.yaml", "runs:\n  pre-if: before\n  steps:\n    - if: step\n");
    scene_write("repo/templates/starter.yml", "on: push\njobs:\n  a:\n    if: starter\n");
    scene_write("repo/azure-pipelines.yml", "jobs:\n- job: ${{ parameters.name }}\n");
    scene_write("repo/node_modules/dep/action.yml", "name: ${{ dependency }}\n");
    scene_write("repo/.cache/action.yml", "name: ${{ hidden }}\n");
    scene_write("repo/README.md", "${{ prose }}");
    scene_write("repo/data.jsonl", "no recording");
    scene_write("repo/mine.expr", "own");
    assert_text(cases_of("expr", "repo"),
                "starter.yml:4 starter\naction.yaml:2 before\naction.yaml:4 step\nmine.expr:0 own\n");
    assert_text(cases_of("expr", "repo/azure-pipelines.yml"), "azure-pipelines.yml:2 parameters.name\n");
}

TEST(a_repository_is_not_a_folder_of_inputs) {
    scene_begin();
    scene_write("repo/notes", "1");
    scene_write("repo/a.yml", "a");
    assert_text(cases_of("fromjson", "repo"), "notes:0 1\n");
    scene_write("repo/.git/HEAD", "");
    assert_text(cases_of("fromjson", "repo"), "");
    assert_text(cases_of("yaml", "repo"), "a.yml:0 a\n");
    assert_refused(lockstep("diff", "expr", "--corpus", "repo"), "the corpus holds no expr case");
}

static test_outcome diff_repository(void) {
    return lockstep("diff", "expr", "--impl", "c-next", "--corpus", "repo");
}

TEST(each_faulty_file_is_named_and_fails_the_run) {
    scene_begin();
    scene_write("repo/.github/workflows/good.yml", "a: ${{ 1 }}\n");
    scene_write("repo/.github/workflows/off.yml", "# a: ${{ 2 }}\n");
    scene_write("repo/chart/template.yaml", "{{ not: yaml");
    assert_exit(diff_repository(), 0);
    scene_write(WORKFLOW, "a: ${{ 1 }}\nb: ${{ open\n");
    assert_refused(diff_repository(), WORKFLOW ":2: The expression is not closed");
    scene_write(WORKFLOW, "a: ${{ 1 }}\nc: [${{ 2 }}\n");
    scene_write("repo/action.yml", "\ta: b");
    assert_refused(diff_repository(), WORKFLOW ":2: While parsing a flow sequence");
    assert_refused(diff_repository(), "repo/action.yml:1: While scanning for the next token");
    assert_exit(shell("rm repo/action.yml " WORKFLOW "; ln -s gone " WORKFLOW), 0);
    assert_refused(diff_repository(), "cannot read " WORKFLOW);
}

TEST(utf16_is_named) {
    const char *const encodings[] = {"UTF-16", "UTF-16LE", "UTF-16BE"};
    scene_begin();
    scene_write("repo/.github/workflows/good.yml", "a: ${{ 1 }}\n");
    for (size_t i = 0; i < LS_COUNT(encodings); i++) {
        assert_exit(shell(test_format("echo 'a: ${{ 2 }}' | iconv -t %s >" WORKFLOW, encodings[i])), 0);
        assert_refused(diff_repository(), WORKFLOW " is in UTF-16");
        assert_refused(lockstep("diff", "workflow", "--corpus", "repo"), WORKFLOW " is in UTF-16");
    }
}

TEST(a_finding_names_its_file_and_line) {
    scene_begin();
    scene_write(WORKFLOW, "on: push\nrun-name: ${{ 1 }} of\n  ${{ format('{0}', 'unrecorded') }}\n");
    test_outcome outcome =
        lockstep("diff", "expr", "--impl", "cli:sed 's/.*format.*/wrong/' {file}", "--corpus", "repo");
    assert_contains(assert_exit(outcome, 1).out, "from " WORKFLOW ":3\n");
    assert_string_equal(last_diff()->runs.items[0].names[AGAINST], "c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_and_conditions_with_their_lines),
        cmocka_unit_test(expressions_are_those_that_the_runner_would_parse),
        cmocka_unit_test(each_workflow_is_a_case),
        cmocka_unit_test(a_workflow_comes_again_with_those_that_it_calls),
        cmocka_unit_test(only_githubs_files_count),
        cmocka_unit_test(a_repository_is_not_a_folder_of_inputs),
        cmocka_unit_test(each_faulty_file_is_named_and_fails_the_run),
        cmocka_unit_test(utf16_is_named),
        cmocka_unit_test(a_finding_names_its_file_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
