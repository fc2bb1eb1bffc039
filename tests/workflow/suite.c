// The 806 workflows of the public suite, each under every op, against the runner's recorded answers.
#include "model/language.h"
#include "model/same_value.h"
#include "support/support.h"

typedef struct suite {
    const language *workflow;
    void *engine;
    ls_arena arena;
} suite;

static lockstep_text normalized(suite *self, const request *asked, answer given) {
    self->workflow->normalize(asked, &given, &self->arena);
    return given.fields[FIELD_TEXT];
}

static void check(suite *self, const cJSON *line, const char *op, const char *member) {
    request asked = {json_text(json_member_string(line, "input"), &self->arena), .op = ls_text_of(op)};
    answer given = self->workflow->run(self->engine, &asked, &self->arena);
    const char *error = json_member_string(line, "error");
    assert_texts_equal(given.fields[FIELD_MESSAGE], error ? json_text(error, &self->arena) : LS_TEXT(""));
    assert_int_equal(given.status, error ? ANSWER_ERROR : ANSWER_OK);
    if (error || !member) return;
    answer recorded = {ANSWER_OK,
                       .fields[FIELD_TEXT] = json_compact(json_member(line, member), &self->arena)};
    lockstep_text ours = normalized(self, &asked, given);
    lockstep_text theirs = normalized(self, &asked, recorded);
    if (!same_value(ours, theirs, &(value_rules){0}, &self->arena)) assert_texts_equal(ours, theirs);
}

static size_t check_file(const char *name) {
    suite self = {.workflow = language_named("workflow")};
    self.engine = language_open(
        self.workflow, (engine_setup){.context = test_read(test_suite_path("actions/context.json"))});
    lockstep_text lines = test_run("gzip", "-dc", test_suite_path(name)).out;
    size_t count = 0;
    for (size_t start = 0, end; start < lines.length; start = end + 1, count++, ls_arena_reset(&self.arena)) {
        end = ls_text_find(lines, start, LS_TEXT("\n"));
        const cJSON *line = json_parse_in(&self.arena, ls_text_slice(lines, start, end));
        check(&self, line, "parse", NULL);
        check(&self, line, "matrix", "matrix");
        check(&self, line, "", "plan");
    }
    self.workflow->close(self.engine);
    ls_arena_free(&self.arena);
    return count;
}

TEST(every_corner_gets_the_recorded_answer) {
    assert_int_equal(check_file("workflow/corners.jsonl.gz"), 98);
}

TEST(every_public_workflow_gets_the_recorded_answer) {
    assert_int_equal(check_file("workflow/public.jsonl.gz"), 708);
}

int main(void) {
    if (!test_suite_path("workflow/public.jsonl.gz")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_corner_gets_the_recorded_answer),
        cmocka_unit_test(every_public_workflow_gets_the_recorded_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
