#include "harness/scene.h"

#include <stdlib.h>

static const char *folder;

void scene_begin(void) {
    folder = test_folder();
    unsetenv("LOCKSTEP_CORPORA");
    setenv("LOCKSTEP_ORACLES", scene_path("oracles"), 1);
}

const char *scene_path(const char *name) {
    return test_format("%s/%s", folder, name);
}

void scene_write(const char *name, const char *contents) {
    test_write(folder, name, ls_text_of(contents));
}

void scene_write_inputs(const char *const *inputs) {
    for (int i = 0; inputs[i]; i++) scene_write(test_format("inputs/%03d.expr", i), inputs[i]);
}

test_outcome scene_run(const char *const *words) {
    return test_run_in(folder, LS_TEXT(""), words);
}

const char *faulty(const char *fault, const char *trigger) {
    return test_format("exec:exec '%s' '%s' '%s'", MOCK_ADAPTER, fault, trigger);
}

const results *scene_results(const char *name) {
    static results last;
    results_free(&last);
    assert_true(results_read(scene_path(name), &last));
    return &last;
}

test_outcome scene_assert_exit(test_outcome outcome, int expected, const char *file, int line) {
    if (outcome.status == expected) return outcome;
    print_error("exit status %d, not %d\n%s%s", outcome.status, expected, outcome.out.data, outcome.err.data);
    _fail(file, line);
    return outcome;
}
