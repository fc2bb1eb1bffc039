// The formatter tests of go-jsonnet and of the C++ implementation.
#include "support/support.h"

#include <lockstep/jsonnet_format.h>

#include <glob.h>
#include <unistd.h>

// Returns how many programs it checked. One without a golden file is its own.
static size_t check_folder(const char *folder, bool golden_keeps_ending) {
    glob_t found;
    assert_int_equal(glob(test_format("%s/*.jsonnet", test_suite_path(folder)), 0, NULL, &found), 0);
    size_t count = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        if (strstr(*path, "/error.parse.")) continue;
        size_t stem = strlen(*path) - (golden_keeps_ending ? 0 : strlen(".jsonnet"));
        const char *golden = test_format("%.*s.fmt.golden", (int)stem, *path);
        // Go's one golden error names its file thus.
        const char *name =
            test_format("testdata%.*s", (int)(*path + stem - strrchr(*path, '/')), strrchr(*path, '/'));
        const lockstep_jsonnet_formatted *result =
            lockstep_jsonnet_format(ls_text_of(name), test_read(*path), NULL);
        assert_texts_equal(result->text, test_read(access(golden, F_OK) == 0 ? golden : *path));
        lockstep_jsonnet_formatted_free(result);
        count++;
    }
    globfree(&found);
    return count;
}

TEST(all_170_agree) {
    assert_int_equal(check_folder("jsonnet/go-testdata/formatter/testdata", false) +
                         check_folder("jsonnet/cpp-suite/test_suite", true) +
                         check_folder("jsonnet/cpp-suite/examples", true) +
                         check_folder("jsonnet/cpp-suite/examples/terraform", true),
                     170);
}

int main(void) {
    if (!test_suite_path("jsonnet")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_170_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
