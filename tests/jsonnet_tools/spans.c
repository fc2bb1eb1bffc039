// The descriptor's syntax spans, and its ops `format` and `lint`.
#include "model/language.h"
#include "support/support.h"

// `expected` has the text of each span of the rule, and then a bar. A NULL rule stands for the items.
static void assert_spans(const char *source, const char *rule, const char *expected) {
    syntax tree = {0};
    language_named("jsonnet")->spans(NULL, ls_text_of(source), &tree);
    syntax_finish(&tree, ls_text_of(source));
    const char *found = "";
    for (size_t i = 0; i < tree.node_count; i++) {
        const syntax_span *node = &tree.nodes[i];
        if (rule ? ls_text_is(ls_text_of(node->rule), rule) : node->flags & SYNTAX_ITEM)
            found = test_format("%s%.*s|", found, LS_PRINTF_TEXT(syntax_text(node, ls_text_of(source))));
    }
    assert_string_equal(found, expected);
    syntax_free(&tree);
}

TEST(expressions_reach_their_true_ends) {
    assert_spans("-super.a + f() tailstrict", "expr",
                 "-super.a + f() tailstrict|-super.a|super.a|f() tailstrict|f|");
    assert_spans("assert a; if b then super[ 0 ]", "expr",
                 "assert a; if b then super[ 0 ]|a|if b then super[ 0 ]|b|super[ 0 ]|0|");
    assert_spans("(a)[b][:c] in super", "expr", "(a)[b][:c] in super|(a)[b][:c]|(a)[b]|(a)|a|b|c|");
    assert_spans("1 +", "expr", "");
}

TEST(lists_have_items) {
    assert_spans("{ 'a': 1, /* b */ local c(d) = 2, [e]+: 3, assert f }", "member",
                 "'a': 1|local c(d) = 2|[e]+: 3|assert f|");
    assert_spans("local a = 1, b = 2; f(x, y=[3 for i in z if i])", NULL,
                 "a = 1|b = 2|x|y=[3 for i in z if i]|3|for i in z|if i|");
}

TEST(names_are_those_that_the_program_chose) {
    assert_spans("function(a) std.length(a.b { c: import 'd' })", "name", "a|a|");
    assert_spans("function(a) std.length(a.b { c: import 'd' })", "common.word", "b|c|");
}

static answer ask(const char *text, ls_arena *arena) {
    const language *jsonnet = language_named("jsonnet");
    void *engine = jsonnet->open(&(engine_setup){0});
    request asked = request_from_text(ls_text_of(text), arena);
    answer given = jsonnet->run(engine, &asked, arena);
    jsonnet->close(engine);
    return given;
}

TEST(the_ops_take_options_and_files) {
    ls_arena arena = harness_arena();
#define FORMAT "\n%%lockstep op\nformat\n%%lockstep options\n"
    assert_text(ask("['a']" FORMAT "{\"string_style\":\"d\",\"pad_arrays\":true}", &arena).fields[FIELD_TEXT],
                "[ \"a\" ]\n");
    assert_text(ask("[" FORMAT "{}", &arena).fields[FIELD_MESSAGE],
                "main.jsonnet:1:2 Unexpected end of file\n");
    assert_int_equal(ask("1" FORMAT "{\"indent\":-1}", &arena).status, ANSWER_UNSUPPORTED);
    assert_int_equal(ask("1" FORMAT "{\"comment_style\":\"x\"}", &arena).status, ANSWER_UNSUPPORTED);
    assert_contains(ask("!import 'a'\n%%lockstep op\nlint\n%%lockstep file a\n1", &arena).fields[FIELD_TEXT],
                    "main.jsonnet:1:1-12 Operand is not a boolean, it is assumed to be a number");
    ls_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_reach_their_true_ends),
        cmocka_unit_test(lists_have_items),
        cmocka_unit_test(names_are_those_that_the_program_chose),
        cmocka_unit_test(the_ops_take_options_and_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
