// The inputs of yaml/yaml-test-suite, each with go-jsonnet's answer.
#include "model/language.h"
#include "support/support.h"

#include <stdio.h>

#define SUITE "yaml/suite.jsonl"

static bool agree(const answer *ours, const answer *gos) {
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!ls_text_equal(ours->fields[i], gos->fields[i])) return false;
    return ours->status == gos->status;
}

TEST(every_input_gets_gos_answer) {
    const language *yaml = language_named("yaml");
    void *engine = yaml->open(&(engine_setup){0});
    ls_arena arena = harness_arena();
    size_t agreed = 0;
    size_t crashes = 0;
    for (const char *line = test_read(test_suite_path(SUITE)).data; *line; line = strchr(line, '\n') + 1) {
        cJSON *row = json_parse(ls_text(line, strcspn(line, "\n")), NULL);
        request asked = {0};
        answer expected;
        assert_null(request_read(row, &arena, &asked));
        assert_null(answer_read(json_member(row, "answer"), &arena, &expected));
        answer given = yaml->run(engine, &asked, &arena);
        if (expected.status == ANSWER_CRASH) {
            crashes++;
        } else if (agree(&given, &expected)) {
            agreed++;
        } else {
            print_error("%s differs\n", json_member_string(row, "id"));
        }
        cJSON_Delete(row);
    }
    ls_arena_free(&arena);
    yaml->close(engine);
    assert_int_equal(agreed, 401);
    assert_int_equal(crashes, 1);
}

int main(void) {
    if (!test_suite_path(SUITE)) {
        puts("skipped: LOCKSTEP_SUITES has no " SUITE);
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_input_gets_gos_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
