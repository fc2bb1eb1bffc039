#include "gen/syntax.h"
#include "toy.h"

TEST(nesting_follows_from_positions) {
    syntax tree = {0};
    syntax_add(&tree, 5, 6, "y", 0);
    syntax_add(&tree, 2, 3, "outer x", 0);
    syntax_add(&tree, 2, 3, "inner x", 0);
    syntax_add(&tree, 0, 7, "call", 0);
    syntax_add(&tree, 4, 4, "empty", 0);
    syntax_add(&tree, 6, 9, "crossing", 0);
    syntax_add(&tree, 8, 99, "outside", 0);
    syntax_finish(&tree, LS_TEXT("f(x, y) z"));
    const char *described = "";
    for (const syntax_span *node = tree.nodes; node < tree.nodes + tree.node_count; node++)
        described = test_format("%s%s %d %zu; ", described, node->rule, node->parent, node->after);
    assert_string_equal(described, "call -1 4; outer x 0 3; inner x 1 3; y 0 4; ");
    syntax_free(&tree);
}

TEST(plain_tokens_stand_in_for_a_lexer) {
    lockstep_text source = LS_TEXT("a_1 1.5<\"x\\\" y\" 'open é");
    syntax tree = {0};
    syntax_finish(&tree, source);
    const char *described = "";
    for (size_t i = 0; i < tree.token_count; i++)
        described = test_format("%s%.*s|", described, LS_PRINTF_TEXT(syntax_text(&tree.tokens[i], source)));
    assert_string_equal(described, "a_1|1.5|<|\"x\\\" y\"|'|open|é|");
    syntax_free(&tree);
}

TEST(an_item_goes_with_one_separator) {
    lockstep_text source = LS_TEXT("[a, [b], c]");
    const size_t items[][2] = {{1, 2}, {4, 7}, {5, 6}, {9, 10}};
    const char *const cuts[] = {"a, ", "[b], ", "b", ", c"};
    syntax tree = {0};
    syntax_add(&tree, 0, source.length, NULL, 0);
    for (size_t i = 0; i < LS_COUNT(items); i++)
        syntax_add(&tree, items[i][0], items[i][1], NULL, SYNTAX_ITEM);
    syntax_finish(&tree, source);
    for (size_t i = 0; i < LS_COUNT(items); i++) {
        size_t start = 0;
        size_t end = 0;
        syntax_item_extent(&tree, i + 1, &start, &end);
        assert_text(ls_text_slice(source, start, end), cuts[i]);
    }
    syntax_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nesting_follows_from_positions),
        cmocka_unit_test(plain_tokens_stand_in_for_a_lexer),
        cmocka_unit_test(an_item_goes_with_one_separator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
