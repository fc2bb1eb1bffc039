// How the harness's requests reach the engine.
#include "model/language.h"
#include "support/support.h"

// The compared form of the answer to a case's text form: its status and fields, joined by bars.
static lockstep_text ask_within(uint64_t steps, const char *text) {
    const language *descriptor = language_named("jsonnet");
    void *engine = descriptor->open(&(engine_setup){.budget.max_steps = steps});
    ls_arena arena = harness_arena();
    request asked = request_from_text(ls_text_of(text), &arena);
    answer given = descriptor->run(engine, &asked, &arena);
    descriptor->normalize(&asked, &given, &arena);
    descriptor->close(engine);
    const char *joined = answer_status_name(given.status);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (given.fields[i].data) joined = test_format("%s|%.*s", joined, LS_PRINTF_TEXT(given.fields[i]));
    ls_arena_free(&arena);
    return ls_text_of(joined);
}

static lockstep_text ask(const char *source, const char *options) {
    return ask_within(0, test_format("%s\n%%%%lockstep options\n%s", source, options));
}

TEST(errors_have_a_stage_and_a_location_but_no_trace) {
    assert_text(ask("[std.abs('a')]", "{}"),
                "error|eval|RUNTIME ERROR: std.abs expected number, got string\n|main.jsonnet:1:2-14");
    assert_text(ask("error 'a\\n\\tb'", "{}"), "error|eval|RUNTIME ERROR: a\n\tb\n|main.jsonnet:1:1-15");
    assert_contains(ask("x", "{}"), "error|parse|main.jsonnet:1:1-2 Unknown variable: x\n");
}

TEST(imports_find_only_the_files_of_the_case) {
    assert_text(ask_within(0, "import 'a'\n%%lockstep file a\nstd.thisFile"), "ok|\"a\"\n");
    assert_contains(ask("importstr 'Makefile'", "{}"), "couldn't open import \"Makefile\": no match");
}

TEST(options_bind_variables_and_choose_the_output) {
    assert_text(ask("function(c, d) std.extVar('a') + std.extVar('b') + c + d",
                    "{\"ext_str\":{\"a\":\"1\"},\"ext_code\":{\"b\":\"1+1\"},\"tla_str\":{\"c\":\"3\"},"
                    "\"tla_code\":{\"d\":\"2*2\"},\"string\":true}"),
                "ok|1234\n");
    assert_text(ask("[1, 2]", "{\"output\":\"stream\"}"), "ok|---\n1\n---\n2\n...\n");
    assert_text(ask("{b: 2, a: 1}", "{\"output\":\"multi\"}"), "ok|a\n1\nb\n2\n");
    assert_contains(ask("[[[1]]]", "{\"max_stack\":3}"), "max stack frames exceeded.");
}

TEST(malformed_options_and_spent_budgets_are_not_answers) {
    static const char *const malformed[] = {"{\"max_stack\":0}", "{\"string\":1}",
                                            "{\"output\":1}",    "{\"output\":\"x\"}",
                                            "{\"ext_str\":1}",   "{\"ext_str\":{\"a\":1}}"};
    for (size_t i = 0; i < LS_COUNT(malformed); i++) assert_contains(ask("1", malformed[i]), "unsupported|");
    assert_contains(ask_within(1000, "std.sum(std.range(1, 100000))"), "limit|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_have_a_stage_and_a_location_but_no_trace),
        cmocka_unit_test(imports_find_only_the_files_of_the_case),
        cmocka_unit_test(options_bind_variables_and_choose_the_output),
        cmocka_unit_test(malformed_options_and_spent_budgets_are_not_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
