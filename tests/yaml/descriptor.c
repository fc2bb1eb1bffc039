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
    ls_arena arena = harness_arena();
    language_named("yaml")->normalize(&(request){0}, &given, &arena);
    const char *text = test_format("%.*s", LS_PRINTF_TEXT(given.fields[FIELD_MESSAGE]));
    ls_arena_free(&arena);
    return ls_text_of(text);
}

TEST(a_message_is_compared_without_its_trace) {
    assert_text(normalized("RUNTIME ERROR: bad\n\tmain.jsonnet:1:1-35\t$\n\tDuring evaluation\t\n"), "bad");
    assert_text(normalized("RUNTIME ERROR: `a\n\tb` as a !!int\n\tDuring evaluation\t\n"),
                "`a\n\tb` as a !!int");
    assert_text(normalized("`a\n\tb` as a !!int"), "`a\n\tb` as a !!int");
}

TEST(the_fault_comes_first_and_nothing_is_lost) {
    assert_text(normalized("failed to parse YAML: error converting YAML to JSON: yaml: line 12: bad key"),
                "bad key\nfailed to parse YAML: error converting YAML to JSON: yaml: line 12: ");
    assert_text(normalized("failed to parse YAML: other"), "other\nfailed to parse YAML: ");
}

// Each span as rule<text>, with a star on an item.
static lockstep_text spans_of(const char *source) {
    syntax tree = {0};
    language_named("yaml")->spans(NULL, ls_text_of(source), &tree);
    syntax_finish(&tree, ls_text_of(source));
    const char *joined = "";
    for (const syntax_span *span = tree.nodes; span < tree.nodes + tree.node_count; span++)
        joined =
            test_format("%s %s%s<%.*s>", joined, span->flags & SYNTAX_ITEM ? "*" : "",
                        span->rule ? span->rule : "", LS_PRINTF_TEXT(syntax_text(span, ls_text_of(source))));
    syntax_free(&tree);
    return ls_text_of(joined);
}

TEST(spans_follow_the_structure) {
    assert_text(spans_of("&a !t b"), " node<&a !t b> flow<&a !t b> anchor<a> loose_tag<!t> scalar<b>");
    assert_contains(spans_of("a: 1 # c\r\n? b\r\n: 2"), " *entry<? b\r\n: 2> key<b> scalar<b> flow<2>");
    assert_contains(spans_of("- a\n# c\n- |\n b\n"),
                    " *item<- |\n b> node<|\n b> flow<|\n b> block_scalar<|\n b>");
    assert_contains(spans_of("&x [a, {b: *x}]"),
                    " *<{b: *x}> flow<{b: *x}> *pair<b: *x> key<b> scalar<b> flow<*x> anchor<x>");
    assert_contains(spans_of("a\n---\nb"), " *document<b> node<b>");
}

TEST(spans_end_at_a_fault) {
    assert_text(spans_of("a: 1\nb: @"), " *entry<a: 1> key<a> scalar<a> flow<1> scalar<1> key<b> scalar<b>");
    assert_text(spans_of("a: \xFF"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_outcome_has_its_answer),
        cmocka_unit_test(printing_has_the_commands_stack),
        cmocka_unit_test(a_message_is_compared_without_its_trace),
        cmocka_unit_test(the_fault_comes_first_and_nothing_is_lost),
        cmocka_unit_test(spans_follow_the_structure),
        cmocka_unit_test(spans_end_at_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
