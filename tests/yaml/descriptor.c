// How the harness's requests reach the engine.
#include "model/language.h"
#include "support/support.h"

// The answer's status and fields, joined by spaces.
static lockstep_text ask(lockstep_budget budget, const char *input) {
    const language *yaml = language_named("yaml");
    void *engine = yaml->open(&(engine_setup){.budget = budget});
    ls_arena arena = harness_arena();
    answer given = yaml->run(engine, &(request){.input = ls_text_of(input)}, &arena);
    yaml->close(engine);
    const char *joined = answer_status_name(given.status);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (given.fields[i].data) joined = test_format("%s %.*s", joined, LS_PRINTF_TEXT(given.fields[i]));
    ls_arena_free(&arena);
    return ls_text_of(joined);
}

static const lockstep_budget usual = {0};

TEST(each_outcome_has_its_answer) {
    assert_text(ask(usual, "a: [1]"), "ok {\n   \"a\": [\n      1\n   ]\n}\n");
    assert_contains(ask(usual, "*a"), "error eval failed to parse YAML: ");
    assert_text(ask((lockstep_budget){.max_depth = 1}, "[[]]"), "limit the depth budget is used up");
}

TEST(printing_has_the_commands_stack) {
    char dashes[2 * 499 + 1] = "";
    for (size_t i = 0; i < sizeof dashes - 1; i++) dashes[i] = "- "[i % 2];
    assert_contains(ask(usual, test_format("%s[]", dashes)), "ok [");
    assert_text(ask(usual, test_format("%s[1]", dashes)), "error eval max stack frames exceeded.");
}

static lockstep_text normalized(const char *message) {
    answer given = answer_saying(ANSWER_ERROR, message);
    language_named("yaml")->normalize(&(request){0}, &given, NULL);
    return given.fields[FIELD_MESSAGE];
}

TEST(a_message_is_compared_without_its_trace) {
    assert_text(normalized("RUNTIME ERROR: bad\n\tmain.jsonnet:1:1-35\t$\n\tDuring evaluation\t\n"), "bad");
    assert_text(normalized("RUNTIME ERROR: `a\n\tb` as a !!int\n\tDuring evaluation\t\n"),
                "`a\n\tb` as a !!int");
    assert_text(normalized("`a\n\tb` as a !!int"), "`a\n\tb` as a !!int");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_outcome_has_its_answer),
        cmocka_unit_test(printing_has_the_commands_stack),
        cmocka_unit_test(a_message_is_compared_without_its_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
