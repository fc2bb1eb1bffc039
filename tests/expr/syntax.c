// Trees, printing, and the tokens of @actions/expressions.
#include "job.h"

static void describe(const lockstep_expr_node *node, lockstep_text source, ls_buffer *out) {
    static const char *const kinds[] = {"literal", "name", "property", "wildcard", "index",
                                        "call",    "not",  "lt",       "le",       "gt",
                                        "ge",      "eq",   "ne",       "and",      "or"};
    lockstep_expr_span span = lockstep_expr_node_span(node);
    ls_buffer_format(out, "%s<%.*s>", kinds[lockstep_expr_node_get_kind(node)],
                     LS_PRINTF_TEXT(ls_text_slice(source, span.start, span.end)));
    for (node = lockstep_expr_node_first_child(node); node; node = lockstep_expr_node_next_sibling(node)) {
        ls_buffer_append_string(out, " {");
        describe(node, source, out);
        ls_buffer_append_string(out, "}");
    }
}

static lockstep_expr_tree *parse(lockstep_expr_engine *engine, const char *source) {
    lockstep_expr_tree *tree = NULL;
    assert_int_equal(lockstep_expr_parse(engine, NULL, source, strlen(source), &tree), LOCKSTEP_EXPR_OK);
    return tree;
}

TEST(a_tree_can_be_walked) {
    static const char *const examples[][2] = {
        {" (a).b[*] ", "index<(a).b[*]> {index<(a).b> {name<a>} {property<b>}} {wildcard<*>}"},
        {"(a && (b && c))", "and<a && (b && c)> {name<a>} {name<b>} {name<c>}"},
        {"!a>=f(1,'x')", "ge<!a>=f(1,'x')> {not<!a> {name<a>}} {call<f(1,'x')> {literal<1>} {literal<'x'>}}"},
    };
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    for (size_t i = 0; i < LS_COUNT(examples); i++) {
        lockstep_expr_tree *tree = parse(engine, examples[i][0]);
        ls_buffer out = {0};
        describe(lockstep_expr_tree_root(tree), ls_text_of(examples[i][0]), &out);
        assert_text(ls_buffer_text(&out), examples[i][1]);
        ls_buffer_free(&out);
        lockstep_expr_tree_free(tree);
    }
    lockstep_expr_engine_free(engine);
}

TEST(nodes_give_their_names_and_values) {
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    lockstep_expr_tree *tree = parse(engine, "ToJson('it''s')");
    const lockstep_expr_node *call = lockstep_expr_tree_root(tree);
    const lockstep_expr_node *literal = lockstep_expr_node_first_child(call);
    assert_text(lockstep_expr_node_name(call), "ToJson");
    assert_null(lockstep_expr_node_value(call));
    assert_text(lockstep_expr_node_name(literal), "");
    const lockstep_value *value = lockstep_expr_node_value(literal);
    assert_text(ls_text(value->as.string, value->length), "it's");
    lockstep_expr_tree_free(tree);
    lockstep_expr_engine_free(engine);
}

TEST(printing_keeps_only_the_parentheses_that_matter) {
    static const char *const examples[][2] = {
        {"((a))&&(b&&c)||(d)", "a && b && c || d"},
        {"(a||b)&&!(c<d)", "(a || b) && !(c < d)"},
        {"(a==b)!=(c==d)", "a == b != (c == d)"},
        {"(!a).b [*] ['c']", "(!a).b.*['c']"},
        {"(0x10).a<=f( 1.0,'''' )", "(0x10).a <= f(1.0, '''')"},
    };
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    for (size_t i = 0; i < LS_COUNT(examples); i++) {
        lockstep_expr_tree *tree = parse(engine, examples[i][0]);
        lockstep_text text;
        assert_int_equal(lockstep_expr_print(engine, lockstep_expr_tree_root(tree), &text), LOCKSTEP_EXPR_OK);
        assert_text(text, examples[i][1]);
        lockstep_expr_tree_free(tree);
    }
    lockstep_expr_engine_free(engine);
}

static void assert_tokens(const char *source, const char *expected) {
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    const lockstep_expr_token *tokens = NULL;
    size_t count = 0;
    ls_buffer out = {0};
    if (lockstep_expr_tokenize(engine, source, strlen(source), &tokens, &count) != LOCKSTEP_EXPR_OK)
        ls_buffer_append_text(&out, lockstep_expr_engine_error(engine)->message);
    for (size_t i = 0; i < count; i++)
        ls_buffer_format(&out, "%s%s %d:%d-%d", i ? ", " : "", tokens[i].type, tokens[i].start.line,
                         tokens[i].start.column, tokens[i].end.column);
    assert_text(ls_buffer_text(&out), expected);
    ls_buffer_free(&out);
    lockstep_expr_engine_free(engine);
}

TEST(tokens_are_those_of_the_javascript_library) {
    assert_tokens("", "EOF 0:0-0");
    assert_tokens("a.true true", "IDENTIFIER 0:0-1, DOT 0:1-2, IDENTIFIER 0:2-6, TRUE 0:7-11, EOF 0:7-11");
    assert_tokens("0b1<=.5", "NUMBER 0:0-3, LESS_EQUAL 0:3-5, NUMBER 0:5-7, EOF 0:5-7");
    assert_tokens("'🚀'\n null\n", "STRING 0:0-4, NULL 1:1-5, EOF 2:-1-0");
    assert_tokens("'a\nb' !", "STRING 1:0-5, BANG 1:6-7, EOF 1:6-7");
    assert_tokens("1 0b2", "Unexpected symbol: '0b2'. Located at position 3 within expression: 1 0b2");
    assert_tokens(repeated("1", 21001), "ErrorExceededMaxLength");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_can_be_walked),
        cmocka_unit_test(nodes_give_their_names_and_values),
        cmocka_unit_test(printing_keeps_only_the_parentheses_that_matter),
        cmocka_unit_test(tokens_are_those_of_the_javascript_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
