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
    scene_write("repo/chart/template.yaml", "{{ not: yaml");
    assert_exit(diff_repository(), 0);
    scene_write(WORKFLOW, "a: ${{ 1 }}\nb: ${{ open\n");
    assert_refused(diff_repository(), WORKFLOW ":2: this ${{ is never closed");
    scene_write(WORKFLOW, "a: ${{ 1 }}\nc: [${{ 2 }}\n");
    scene_write("repo/action.yml", "\ta: b");
    assert_refused(diff_repository(), WORKFLOW ":2: not valid YAML");
    assert_refused(diff_repository(), "repo/action.yml:1: not valid YAML");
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
        cmocka_unit_test(only_githubs_files_count),
        cmocka_unit_test(a_repository_is_not_a_folder_of_inputs),
        cmocka_unit_test(each_faulty_file_is_named_and_fails_the_run),
        cmocka_unit_test(utf16_is_named),
        cmocka_unit_test(a_finding_names_its_file_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
