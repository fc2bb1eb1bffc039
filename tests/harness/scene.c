#include "harness/scene.h"

#include <stdlib.h>

static const char *folder;

void scene_begin(void) {
    folder = test_folder();
    unsetenv("LOCKSTEP_CORPORA");
    unsetenv("MOCK_HELLO");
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

void scene_write_numbers(int count) {
    assert_exit(shell(test_format("seq %d | sed 's/.*/{\"input\":\"&\"}/' >inputs.jsonl", count)), 0);
}

test_outcome scene_run(const char *const *words) {
    return test_run_in(folder, LS_TEXT(""), words);
}

const char *faulty(const char *fault, const char *trigger) {
    return test_format("exec:exec '%s' '%s' '%s'", MOCK_ADAPTER, fault, trigger);
}

const char *faulty_command(const char *fault, const char *trigger) {
    return test_format("cli:'%s' --once {context} '%s' '%s'", MOCK_ADAPTER, fault, trigger);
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

// An orphan that was killed may stay a zombie, where nothing reaps it.
void assert_ended(const char *id_file) {
    const char *script = "for i in $(seq 100); do grep -qs '^State:.[^Z]' /proc/$(cat %s)/status || exit 0; "
                         "sleep 0.05; done; exit 1";
    assert_true(test_read(scene_path(id_file)).length > 1);
    assert_exit(shell(test_format(script, id_file)), 0);
}
