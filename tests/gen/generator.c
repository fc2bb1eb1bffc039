#include "toy.h"

enum { DRAWS = 400, ROOMY = 1000 };

static const char *all_of(toy *self) {
    if (!self->grammar) fail_msg("%s", self->error);
    text_set made = {0};
    for (int i = 0; i < DRAWS; i++)
        text_set_add(&made, generator_case(self->generator, &self->random, ROOMY));
    toy_close(self);
    return text_set_take(&made);
}

#define assert_makes(source, expected) assert_string_equal(all_of(toy_open((source), NULL, NULL)), (expected))

TEST(texts_and_classes) {
    assert_makes("start = \"a\\t\\\"\\x41\\u{E9}\" '\\n'", "a\t\"Aé\\n");
    assert_makes("start = [a-c\\]\\-\\u{1F600}]", "-|]|a|b|c|😀");
    assert_makes("start = <int -1 1>", "-1|0|1");
}

TEST(choices_and_rules) {
    assert_makes("start = x x\nx = 'a' | 'b' # a comment", "aa|ab|ba|bb");
    assert_makes("start = 'a'\n  | 0 'b'\nstart |= ('c' | 'd')", "a|c|d");
    assert_makes("start = two('a') | two(b) | two([cd])\ntwo(T) = T T\nb = 'b'", "aa|bb|cc|cd|dc|dd");
    assert_makes("\xEF\xBB\xBFstart = 'a'\r\n\r\n  | b\r\nb = 'b'\r\n", "a|b");
}

TEST(repetition) {
    assert_makes("start = 'a'? 'b'?100 'c'?0", "ab|b");
    assert_makes("start = 'a'{1,3} % ','", "a|a,a|a,a,a");
    assert_makes("start = 'a'{~4}", "aa|aaa|aaaa|aaaaa|aaaaaa");
    assert_makes("start = <count n 0 2> '('{n} 'x' ')'{n}", "((x))|(x)|x");
}

TEST(an_argument_may_have_alternatives) {
    assert_makes("start = two('a' 'b' | 2 'c', '-')\ntwo(T, S) = T S T", "ab-ab|ab-c|c-ab|c-c");
}

TEST(a_sized_part_has_its_own_size) {
    assert_makes("start = <sized 0 0 nest>\nnest = 'x' | 99 '(' nest ')'", "x");
    assert_makes("start = <sized 0 0 (<sized 1 1 nest> | '[' start ']' <need none>)>\n"
                 "nest = 'x' | '(' nest ')'",
                 "(x)|x");
}

TEST(pools) {
    assert_makes("start = <bind p [ab]> <last p>", "aa|bb");
    assert_makes("start = <let p 'a'> <let p 'b'> <use p>", "a|b");
    assert_makes("start = <scope <let p 'a'>> (<use p> | 'none')", "none");
    assert_makes("start = <let p 'a'> <apart (<need p> 'y' | <lack p> 'n')> <use p>", "na");
    assert_makes("start = (<let p 'a'> <use q> | '') (<use p> | 'undone')", "undone");
    assert_makes("start = <fresh 'v'> <fresh 'w'>", "v0w1");

    toy *offered = toy_open("start = <use name>", NULL, NULL);
    generator_offer(offered->generator, "name", LS_TEXT("x"));
    generator_offer(offered->generator, "name", LS_TEXT("y"));
    generator_offer(offered->generator, "unknown", LS_TEXT("z"));
    assert_string_equal(all_of(offered), "x|y");
}

TEST(transformations) {
    assert_makes("start = <json \"\\\"\\\\\\n\\x01\">", "\\\"\\\\\\n\\u0001");
    assert_makes("start = <replace 'a' 'aa' 'aba'>", "aabaa");
    assert_makes("start = <anycase 'a-B'>", "A-B|A-b|a-B|a-b");
    assert_makes("start = 'a' <indent '  ' <nl> '- ' <align 'b' <nl> 'c'>> <nl> 'd'", "a\n  - b\n    c\nd");
}

TEST(sections) {
    assert_makes("start = 'a' <file 'f' 'b'> <file 'f' 'c'>", "a\n%%lockstep file f\nb");
    assert_makes("start = <context '\"a\":1'> <options '\"b\":2'> <context '\"c\":3'>",
                 "\n%%lockstep context\n{\"a\":1,\"c\":3}\n%%lockstep options\n{\"b\":2}");
}

TEST(a_key_is_never_repeated) {
    assert_makes("start = <options '\"a\":\"},\\\"\"'> <options '\"a\":2'> <options '\"b\":[1,2]'> <options "
                 "'\"b\":{}'>",
                 "\n%%lockstep options\n{\"a\":\"},\\\"\",\"b\":[1,2]}");
    assert_makes(
        "start = <options '\"v\":{}'> <options '\"v\": {\"x\":1}'> <options '\"v\":{\"x\":2,\"y\":[3,4]}'>",
        "\n%%lockstep options\n{\"v\":{\"x\":1,\"y\":[3,4]}}");
}

TEST(features_and_ops) {
    const char *source = "start = 'a' | @x 'b' | @y 'c' | 'd' only_x\nonly_x = @x 'e'\nstart_lint = 'l'";
    assert_string_equal(all_of(toy_open(source, NULL, NULL)), "a|b|c|de");
    assert_string_equal(all_of(toy_open(source, "x", "format")), "a|c");
    assert_string_equal(all_of(toy_open(source, "other, y,x", NULL)), "a");
    assert_string_equal(all_of(toy_open(source, NULL, "lint")), "l");
}

TEST(weights_set_the_shares) {
    toy *self = toy_open("start = 3 'a' | 0.5 'b' | 1.5 'c'", NULL, NULL);
    int counts[3] = {0};
    for (int i = 0; i < 10000; i++)
        counts[generator_case(self->generator, &self->random, ROOMY).data[0] - 'a']++;
    assert_between(counts[0], 5800, 6200);
    assert_between(counts[1], 900, 1100);
    toy_close(self);
}

TEST(recursion_ends_whatever_the_weights) {
    toy *self = toy_open("start = 1000 '(' start start start* ')' | 0.01 'x'", NULL, NULL);
    size_t longest = 0;
    for (int i = 0; i < DRAWS; i++) {
        lockstep_text text = generator_case(self->generator, &self->random, 1 << 20);
        assert_non_null(text.data);
        if (text.length > longest) longest = text.length;
    }
    assert_between(longest, 30, 2000);
    toy_close(self);
}

TEST(what_cannot_fit_or_be_made_gives_nothing) {
    const char *const sources[] = {"start = 'x'{11}", "start = <use p>", "start = (''{9999}){9999} <use p>",
                                   "start = <lack p> '' start | <use p>"};
    for (size_t i = 0; i < LS_COUNT(sources); i++) {
        toy *self = toy_open(sources[i], NULL, NULL);
        assert_null(generator_case(self->generator, &self->random, 10).data);
        toy_close(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_and_classes),
        cmocka_unit_test(choices_and_rules),
        cmocka_unit_test(repetition),
        cmocka_unit_test(an_argument_may_have_alternatives),
        cmocka_unit_test(a_sized_part_has_its_own_size),
        cmocka_unit_test(pools),
        cmocka_unit_test(transformations),
        cmocka_unit_test(sections),
        cmocka_unit_test(a_key_is_never_repeated),
        cmocka_unit_test(features_and_ops),
        cmocka_unit_test(weights_set_the_shares),
        cmocka_unit_test(recursion_ends_whatever_the_weights),
        cmocka_unit_test(what_cannot_fit_or_be_made_gives_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
