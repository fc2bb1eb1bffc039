// usage: test_fuzz_replay TARGET CORPUS
// Runs every case of CORPUS/seeds and CORPUS/regressions through a libFuzzer target.
#include "model/request.h"
#include "support/support.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct replay {
    const char *target;
    const char *corpus;
    const char *scratch;
    LIST(const char *) command;
} replay;

// A fixture is JSON around a case; the target gets the case's text form, under the same name.
static const char *write_case_of(const replay *self, const char *fixture) {
    ls_arena arena = harness_arena();
    cJSON *object = json_parse(test_read(fixture), NULL);
    request asked = {0};
    const char *problem = object ? request_read(object, &arena, &asked) : "not valid JSON";
    if (problem) fail_msg("%s: %s", fixture, problem);
    ls_buffer text = harness_buffer();
    request_append_text(&asked, &text);
    const char *path = test_write(self->scratch, fixture, ls_buffer_text(&text));
    ls_buffer_free(&text);
    cJSON_Delete(object);
    ls_arena_free(&arena);
    return path;
}

static void add_folder(replay *self, const char *folder) {
    glob_t found = {0};
    glob(test_format("%s*", folder), GLOB_MARK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = test_format("%s", found.gl_pathv[i]);
        if (ls_text_ends_with(ls_text_of(path), LS_TEXT("/"))) {
            add_folder(self, path);
            continue;
        }
        if (ls_text_ends_with(ls_text_of(path), LS_TEXT(".fixture.json"))) path = write_case_of(self, path);
        *LIST_ADD(&self->command) = path;
    }
    globfree(&found);
}

static void every_case_runs_clean(void **state) {
    replay *self = *state;
    self->scratch = test_folder();
    *LIST_ADD(&self->command) = self->target;
    add_folder(self, test_format("%s/seeds/", self->corpus));
    add_folder(self, test_format("%s/regressions/", self->corpus));
    size_t cases = self->command.count - 1;
    if (cases == 0) fail_msg("%s has no seeds", self->corpus);
    *LIST_ADD(&self->command) = NULL;

    // Given files, libFuzzer runs each once and says so.
    test_outcome outcome = test_run_in(NULL, LS_TEXT(""), self->command.items);
    free((void *)self->command.items);
    size_t executed = 0;
    const char *rest = outcome.err.data;
    for (const char *line; (line = strstr(rest, "\nExecuted ")); rest = line + 1) executed++;
    if (outcome.status != 0) fputs(rest, stderr);
    assert_int_equal(outcome.status, 0);
    assert_int_equal(executed, cases);
    print_message("%zu cases\n", cases);
}

int main(int count, char **arguments) {
    if (count != 3) return EXIT_FAILURE;
    replay self = {.target = arguments[1], .corpus = arguments[2]};
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(every_case_runs_clean, &self)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
