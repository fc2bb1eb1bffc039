#include "toy.h"

TEST(a_fault_is_named_with_its_line) {
    static const char *const rows[][2] = {
        {"x = 'a'", "there is no rule 'start'"},
        {"start = 'a'\n\nunused = missing", "toy.grammar:3: there is no rule 'missing'"},
        {"start = other.x", "toy.grammar:1: there is no other.grammar"},
        {"start = 'a'\nstart = 'b'", "toy.grammar:2: 'start' is already a rule; |= adds to it"},
        {"start 'a'", "expected '='"},
        {"start = 'a\n", "toy.grammar:1: this text is not closed on its line"},
        {"start = [a\n", "this text or class is not closed on its line"},
        {"start = \"\\q\"", "there is no escape \\q"},
        {"start = \"\\x1\"", "expected a hexadecimal digit"},
        {"start = ('a'", "expected ')'"},
        {"start = 'a')", "unexpected ')'"},
        {"start = 'a' | | 'b'", "this alternative is empty"},
        {"start = 'a'{3,2}", "this range is empty"},
        {"start = 'a'{99999999}", "a count is from 0 to"},
        {"start = <int 1 99999999999999999999>", "this number is too large"},
        {"start = <shout 'a'>", "shout"},
        {"start = f('a', 'b')\nf(T) = T", "'f' takes 1 arguments"},
        {"start = f(start)\nf(T) = f(g(T))\ng(T) = T", "expand without end"},
        {"start = 'a' start", "'start' can produce nothing"},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        toy *self = toy_open(rows[i][0], NULL, NULL);
        assert_null(self->grammar);
        assert_contains(ls_text_of(self->error), rows[i][1]);
        toy_close(self);
    }
}

TEST(deep_nesting_is_refused) {
    ls_buffer source = harness_buffer();
    ls_buffer_append_string(&source, "start = ");
    ls_buffer_append_repeated(&source, '(', 100000);
    toy *self = toy_open(ls_buffer_text(&source).data, NULL, NULL);
    assert_contains(ls_text_of(self->error), "nest too deeply");
    toy_close(self);
    ls_buffer_free(&source);
}

TEST(the_dictionary_has_the_words_that_can_be_made) {
    toy *self = toy_open(
        "start = ' if ' | '\"\\' | \"\\u{E9}\" | 'if' | @x 'gone' | common.word\nunused = 'no'", "x", NULL);
    ls_buffer out = harness_buffer();
    grammar_write_dictionary(self->grammar, &out);
    assert_text(ls_buffer_text(&out), "\"\\x22\\x5C\"\n\"if\"\n\"\\xC3\\xA9\"\n");
    assert_true(text_list_find(grammar_features(self->grammar), LS_TEXT("x")) <
                grammar_features(self->grammar).count);
    assert_false(grammar_uses_feature(self->grammar, "x"));
    ls_buffer_free(&out);
    toy_close(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_named_with_its_line),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(the_dictionary_has_the_words_that_can_be_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
