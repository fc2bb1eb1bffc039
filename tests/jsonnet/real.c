// kube-prometheus, Tempo and grafonnet-lib, from the folder that LOCKSTEP_REAL names.
#include "runs.h"

#include <glob.h>
#include <stdlib.h>

TEST(all_4_runs_have_gos_digest) {
    assert_int_equal(check_runs("real", getenv("LOCKSTEP_REAL")), 4);
}

TEST(all_36_goldens_of_grafonnet_lib_match) {
    const char *folder = test_format("%s/grafonnet-lib", getenv("LOCKSTEP_REAL"));
    glob_t found;
    assert_int_equal(glob(test_format("%s/examples/*.jsonnet", folder), 0, NULL, &found), 0);
    assert_int_equal(glob(test_format("%s/tests/*/*.jsonnet", folder), GLOB_APPEND, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 36);
    for (char **path = found.gl_pathv; *path; path++) {
        const char *golden =
            test_format("%.*s_compiled.json", (int)(strlen(*path) - strlen(".jsonnet")), *path);
        assert_texts_equal(test_run("lockstep-jsonnet", "-J", folder, *path).out, test_read(golden));
    }
    globfree(&found);
}

int main(void) {
    if (!test_suite_path("jsonnet") || !getenv("LOCKSTEP_REAL")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_4_runs_have_gos_digest),
        cmocka_unit_test(all_36_goldens_of_grafonnet_lib_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
