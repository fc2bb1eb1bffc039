// Files as they are written: their YAML with its spans, and the expressions in them.
#include "rig.h"

static void outline(ls_buffer *out, const char *source, const lockstep_workflow_node *node) {
    for (; node; node = lockstep_workflow_node_next_sibling(node)) {
        lockstep_workflow_place place = lockstep_workflow_node_place(node);
        ls_buffer_format(out, "<%.*s", (int)(place.end - place.start), source + place.start);
        lockstep_text text = lockstep_workflow_node_text(node);
        if (text.length && !ls_text_equal(text, ls_text(source + place.start, place.end - place.start)))
            ls_buffer_format(out, "=%.*s", LS_PRINTF_TEXT(text));
        outline(out, source, lockstep_workflow_node_first_child(node));
        ls_buffer_append_byte(out, '>');
    }
}

static lockstep_text finish(lockstep_workflow_engine *engine, ls_buffer *out) {
    const lockstep_workflow_error *error = lockstep_workflow_engine_error(engine);
    if (error->status) ls_buffer_format(out, "! %zu: %.30s", error->place.line, error->message.data);
    const char *kept = test_format("%s", ls_buffer_text(out).data);
    ls_buffer_free(out);
    lockstep_workflow_engine_free(engine);
    return ls_text_of(kept);
}

// Each node as <SOURCE=TEXT CHILDREN>, and then any error.
static lockstep_text tree_of(const char *source) {
    lockstep_workflow_engine *engine = lockstep_workflow_engine_new(NULL);
    const lockstep_workflow_node *root = NULL;
    ls_buffer out = {0};
    lockstep_workflow_read_yaml(engine, source, strlen(source), &root);
    outline(&out, source, root);
    return finish(engine, &out);
}

// A line for each: its line, `if` for a condition, `~` unless it is verbatim, and its text.
static lockstep_text expressions_of(const char *source) {
    lockstep_workflow_engine *engine = lockstep_workflow_engine_new(NULL);
    const lockstep_workflow_expression *found = NULL;
    size_t count = 0;
    ls_buffer out = {0};
    lockstep_workflow_find_expressions(engine, source, strlen(source), &found, &count);
    for (const lockstep_workflow_expression *each = found; count > 0; each++, count--) {
        ls_buffer_format(&out, "%zu%s%s %.*s\n", each->line, each->is_condition ? "if" : "",
                         each->is_verbatim ? "" : "~", LS_PRINTF_TEXT(each->text));
        if (each->is_verbatim)
            assert_texts_equal(ls_text(source + each->start, each->text.length), each->text);
    }
    return finish(engine, &out);
}

TEST(each_node_has_its_bytes) {
    assert_text(tree_of("a: &x 010 # c\nb:\n- *x\n-\n"),
                "<a: &x 010 # c\nb:\n- *x\n-<a><&x 010=010><b><- *x\n-<*x=x><>>>");
    assert_text(tree_of("[k: 'it''s', {[]}]"),
                "<[k: 'it''s', {[]}]<k: 'it''s'<k><'it''s'=it's>><{[]}<[]><>>>");
    assert_text(tree_of("- >\n a\n b\n"), "<- >\n a\n b\n<>\n a\n b\n=a b\n>>");
}

TEST(what_came_before_a_fault_is_kept) {
    assert_text(tree_of("- a\n- [b, @"), "<- a\n-<a>>! 2: While scanning for the next to");
    assert_text(tree_of("a:\n  : b"), "<a:\n  <a><>>! 2: While parsing a block mapping,");
    assert_text(tree_of("a\n---\nb"), "<a>! 2: Expected stream end parse even");
    assert_text(tree_of("# nothing"), "! 2: Expected document start parse ");
    assert_text(tree_of("\xFF"), "! 1: The file is not UTF-8 text");
}

TEST(bodies_are_found_whatever_the_rules_say) {
    assert_text(expressions_of("nope: a ${{ one }} ${{ '${{' }} ${{ }} ${{two}} # ${{ comment }}\n"
                               "${{ insert }}: \"${{ '\\t' }} \\x24{{ hidden }}\"\n"
                               "block: | # ${{ header }}\n"
                               "  text\n"
                               "  ${{\xC2\xA0three( \n"
                               "  ) }}\n"),
                "1 one\n1 '${{'\n1 two\n2~ '\t'\n2~ hidden\n5~ three( \n)\n");
}

TEST(conditions_are_what_the_runner_takes_for_them) {
    assert_text(
        expressions_of("env: {if: text, a: &shared anchored}\n"
                       "jobs:\n"
                       "  a:\n"
                       "    if: ${{ 'a == 3' }}\n"
                       "    snapshot: {if: 0x10}\n"
                       "    steps: &steps\n"
                       "      - if: ~\n"
                       "      - if: !unknown tag\n"
                       "      - if: ${{ braced }}\n"
                       "      - if: ${{ mixed }} text\n"
                       "      - {if: *shared, with: {if: text}}\n"
                       "      - if: |\n"
                       "          last\n"
                       "  b: {steps: *steps, snapshot: *shared}\n"
                       "runs: {pre-if: before, post-if: after}\n"),
        "1if anchored\n4if a == 3\n5if~ 16\n9if braced\n10 mixed\n13if last\n\n15if before\n15if after\n");
}

TEST(a_fault_hides_only_what_it_must) {
    assert_text(expressions_of("a: ${{ 1 }}\nb: |\n  x\n  ${{ open\nc: ${{ 2 }} ${{"),
                "1 1\n5 2\n! 4: The expression is not closed. ");
    assert_text(expressions_of("jobs:\n  a: {if: b}\n  c:\n    if: @"),
                "2if b\n! 4: While scanning for the next to");
    assert_text(expressions_of("\xFF"), "! 1: The file is not UTF-8 text");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_node_has_its_bytes),
        cmocka_unit_test(what_came_before_a_fault_is_kept),
        cmocka_unit_test(bodies_are_found_whatever_the_rules_say),
        cmocka_unit_test(conditions_are_what_the_runner_takes_for_them),
        cmocka_unit_test(a_fault_hides_only_what_it_must),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
