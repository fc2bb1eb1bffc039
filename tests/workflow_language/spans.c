// A workflow's spans, and that the grammar has the rules that they name.
#include "hunt/inputs.h"
#include "support/support.h"

static syntax spans_of(lockstep_text source) {
    const language *lang = language_named("workflow");
    void *engine = language_open(lang, (engine_setup){0});
    syntax tree = {0};
    lang->spans(engine, source, &tree);
    syntax_finish(&tree, source);
    lang->close(engine);
    return tree;
}

// The spans of one rule, or with NULL the items.
static lockstep_text listed(const char *rule, const char *source) {
    syntax tree = spans_of(ls_text_of(source));
    const char *list = "";
    for (size_t i = 0; i < tree.node_count; i++) {
        const syntax_span *node = &tree.nodes[i];
        if (rule ? node->rule && strcmp(node->rule, rule) == 0 : (node->flags & SYNTAX_ITEM) != 0)
            list = test_format("%s<%.*s>", list, LS_PRINTF_TEXT(syntax_text(node, ls_text_of(source))));
    }
    syntax_free(&tree);
    return ls_text_of(list);
}

TEST(jobs_steps_and_keys_are_items) {
    const char *source = "jobs:\n"
                         " a:\n"
                         "  steps:\n"
                         "  - run: x # why\n"
                         "    if:\n"
                         "  -\n"
                         "    uses: y\n"
                         " b: {needs: [a, c]}\n";
    assert_text(listed("step", source), "<- run: x # why\n    if:><-\n    uses: y>");
    assert_text(listed("run_entry", source), "<run: x><if:><uses: y>");
    assert_text(listed("job_id", source), "<a><b>");
    assert_text(listed(NULL, "b: {needs: [a, c], ? d}"),
                "<b: {needs: [a, c], ? d}><needs: [a, c]><a><c><? d>");
}

TEST(spans_go_on_inside_expressions) {
    const char *source =
        "jobs:\n a:\n  if: 1 == 2\n  env:\n   b: |\n    \xC3\xA9 ${{ !c }}\n   d: '${{ ''e'' }}'";
    assert_text(listed("expr", source), "<1 == 2><1><2><!c><c>");
    assert_text(listed("embedding", source), "<${{ !c }}>");
}

TEST(anchors_are_names) {
    const char *source = "a: &x !!str b\nc: &y\n  d: *x";
    assert_text(listed("anchor", source), "<x><y><x>");
    assert_text(listed("tag", source), "<!!str>");
    assert_text(listed("scalar", source), "<b><*x>");
}

TEST(what_comes_before_a_fault_has_spans) {
    assert_contains(listed("workflow_entry", "on: push\nname: a\njobs: [a:b]"), "<on: push><name: a>");
    assert_text(listed(NULL, ""), "");
}

static lockstep_text value_of(const char *rule, const char *source) {
    const language *lang = language_named("workflow");
    void *engine = language_open(lang, (engine_setup){0});
    ls_arena arena = harness_arena();
    syntax_span whole = {.end = strlen(source), .rule = rule, .parent = SYNTAX_NO_PARENT};
    lockstep_text value = lang->value_of(engine, &(request){.input = ls_text_of(source)}, &whole, &arena);
    const char *copy = value.data ? test_format("%.*s", LS_PRINTF_TEXT(value)) : "none";
    ls_arena_free(&arena);
    lang->close(engine);
    return ls_text_of(copy);
}

TEST(a_scalar_loses_its_quotes_and_an_expression_becomes_its_value) {
    assert_text(value_of("step_text", "'${{ ''a'' }}'"), "${{ 'a' }}");
    assert_text(value_of("step_text", ">\n  a\n  b"), "a b");
    assert_text(value_of("step_text", "|\n  a\n  b"), "none");
    assert_text(value_of("expr", "format('{0}', 1 == 1)"), "'true'");
}

TEST(the_whole_has_one_layout) {
    assert_text(value_of(NULL, "a:   # why\r\n"
                               "    b: &c\n"
                               "      - 1\n"
                               "      - 'x'\n"
                               "    d:\n"
                               "      -\n"
                               "          e: |\n"
                               "              f\n"
                               "\n"
                               "                g\n"
                               "          h: {i: j}\n"
                               "      - ${{ k }}\n"
                               "      -\n"),
                "a:\n b: &c [1,'x']\n d:\n - e: |\n    f\n\n      g\n   h: {i: j}\n - ${{ k }}\n -");
    assert_text(value_of(NULL, "{a: b}"), "none");
    assert_text(value_of(NULL, "a: [b"), "none");
}

TEST(every_rule_is_in_the_grammar) {
    const language *lang = language_named("workflow");
    ls_buffer error = harness_buffer();
    inputs *source = inputs_new(&(inputs_setup){lang, .context = LS_TEXT_INIT("{\"a\":{}}")}, &error);
    const grammar *rules = inputs_grammar(source);
    for (const simplest_texts *row = lang->simplest; row->rule; row++)
        if (!grammar_find(rules, row->rule)) fail_msg("no rule '%s'", row->rule);
    ls_random random = {0};
    for (int i = 0; i < 500; i++) {
        syntax tree = spans_of(inputs_generate(source, &random, 2000));
        for (size_t k = 0; k < tree.node_count; k++)
            if (tree.nodes[k].rule && !grammar_find(rules, tree.nodes[k].rule))
                fail_msg("no rule '%s'", tree.nodes[k].rule);
        syntax_free(&tree);
    }
    inputs_delete(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_steps_and_keys_are_items),
        cmocka_unit_test(spans_go_on_inside_expressions),
        cmocka_unit_test(anchors_are_names),
        cmocka_unit_test(what_comes_before_a_fault_has_spans),
        cmocka_unit_test(a_scalar_loses_its_quotes_and_an_expression_becomes_its_value),
        cmocka_unit_test(the_whole_has_one_layout),
        cmocka_unit_test(every_rule_is_in_the_grammar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
