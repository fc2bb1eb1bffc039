// The goldens of go-jsonnet's linter.
#include "support/support.h"

#include <lockstep/jsonnet_lint.h>

#include <glob.h>
#include <unistd.h>

// Returns how many programs it checked. The goldens name them without their ending.
static size_t check_all(const char *pattern) {
    lockstep_jsonnet_files *files = lockstep_jsonnet_files_new(NULL, NULL);
    lockstep_jsonnet_lint_options options = {.importer = lockstep_jsonnet_files_importer(files)};
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        lockstep_text name = ls_text(*path, strlen(*path) - strlen(".jsonnet"));
        const lockstep_jsonnet_linted *result =
            lockstep_jsonnet_lint(&(lockstep_jsonnet_lint_file){name, test_read(*path)}, 1, &options);
        assert_int_equal(result->stop, LOCKSTEP_STOP_NONE);
        assert_texts_equal(result->report,
                           test_read(test_format("%.*s.linter.golden", LS_PRINTF_TEXT(name))));
        lockstep_jsonnet_linted_free(result);
    }
    size_t count = found.gl_pathc;
    globfree(&found);
    lockstep_jsonnet_files_delete(files);
    return count;
}

TEST(all_761_agree) {
    assert_int_equal(chdir(test_suite_path("jsonnet/go-testdata/linter")), 0);
    assert_int_equal(check_all("testdata/*.jsonnet"), 62);
    assert_int_equal(check_all("../testdata/*.jsonnet"), 699);
}

int main(void) {
    if (!test_suite_path("jsonnet")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_761_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
