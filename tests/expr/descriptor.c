// How the harness's requests reach the engine.
#include "model/language.h"
#include "support/support.h"

// The answer's status and fields, joined by spaces.
static lockstep_text ask(const char *name, engine_setup setup, request asked) {
    const language *descriptor = language_named(name);
    void *engine = descriptor->open(&setup);
    assert_non_null(engine);
    ls_arena arena = harness_arena();
    answer given = descriptor->run(engine, &asked, &arena);
    descriptor->close(engine);
    const char *joined = answer_status_name(given.status);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (given.fields[i].data) joined = test_format("%s %.*s", joined, LS_PRINTF_TEXT(given.fields[i]));
    ls_arena_free(&arena);
    return ls_text_of(joined);
}

static const engine_setup plain = {.context = LS_TEXT_INIT("{\"a\":1}")};
static const engine_setup next = {.next = true};

static request input(const char *text) {
    return (request){.input = ls_text_of(text)};
}

static request with_options(const char *text, const char *options) {
    return (request){.input = ls_text_of(text), .options = ls_text_of(options)};
}

TEST(each_outcome_has_its_answer) {
    assert_text(ask("expr", plain, input("'x'")), "ok String x \"x\"");
    assert_text(ask("expr", plain, input(" ")), "ok Empty");
    assert_contains(ask("expr", plain, input("b")), "error parse Unrecognized named-value");
    assert_contains(ask("expr", plain, input("case(a, 2, 3)")), "error eval case predicate");
    assert_contains(ask("expr", plain, input("\xff")), "unsupported");
    assert_contains(ask("expr", (engine_setup){.budget.max_depth = 2}, input("!!1")), "limit");
    assert_text(ask("fromjson", plain, input("-0.0")), "ok Number -0 -0");
    assert_text(ask("fromjson", next, input("{")), "error eval Error parsing fromJson");
    assert_contains(ask("fromjson", plain, input("\xff")), "unsupported");
    assert_text(ask("expr", plain, (request){.input = LS_TEXT("!a"), .op = LS_TEXT("tokens")}),
                "ok BANG 0:0-0:1 !\nIDENTIFIER 0:1-0:2 a\nEOF 0:1-0:2 \n");
}

TEST(the_parse_op_checks_names_and_evaluates_nothing) {
    request asked = {.input = LS_TEXT("case(a, 2, 3)"), .op = LS_TEXT("parse")};
    assert_text(ask("expr", plain, asked), "ok");
    asked.context = LS_TEXT("{}");
    assert_contains(ask("expr", plain, asked), "error parse Unrecognized named-value");
}

TEST(a_request_may_replace_the_context) {
    assert_text(ask("expr", plain, input("a")), "ok Number 1 1");
    assert_text(ask("expr", plain, (request){.input = LS_TEXT("a"), .context = LS_TEXT("{\"a\":2}")}),
                "ok Number 2 2");
    assert_contains(ask("expr", plain, (request){.input = LS_TEXT("a"), .context = LS_TEXT("{}")}),
                    "error parse");
    assert_contains(ask("expr", plain, (request){.input = LS_TEXT("a"), .context = LS_TEXT("[]")}),
                    "unsupported");
    assert_null(language_named("expr")->open(&(engine_setup){.context = LS_TEXT("{")}));
}

TEST(options_are_honoured_or_refused) {
    assert_contains(ask("expr", plain, with_options("'a'", "{\"max_memory\":27}")), "error eval");
    assert_contains(ask("expr", plain, with_options("'a'", "{\"max_memory\":28}")), "ok");
    assert_contains(ask("fromjson", next, with_options("010", "{\"strict_json\":true}")), "error eval");
    assert_contains(ask("expr", plain, with_options("1", "{\"strict_json\":true}")), "unsupported");
    assert_contains(ask("expr", next, with_options("1", "{\"strict_json\":1}")), "unsupported");
    assert_contains(ask("expr", plain, with_options("1", "{\"max_memory\":-1}")), "unsupported");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_outcome_has_its_answer),
        cmocka_unit_test(the_parse_op_checks_names_and_evaluates_nothing),
        cmocka_unit_test(a_request_may_replace_the_context),
        cmocka_unit_test(options_are_honoured_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
