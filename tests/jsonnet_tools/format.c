// What the formatter writes. The expected texts are go-jsonnet's, except where a test says that it has none.
#include "base/random.h"
#include "jsonnet/format/quicksort.h"
#include "support/support.h"

#include <lockstep/jsonnet_format.h>

static void check(const char *source, const char *expected, lockstep_jsonnet_format_options options) {
    const lockstep_jsonnet_formatted *result =
        lockstep_jsonnet_format(LS_TEXT("a"), ls_text_of(source), &options);
    assert_text(result->text, expected);
    assert_int_equal(result->status, LOCKSTEP_JSONNET_FORMAT_OK);
    lockstep_jsonnet_formatted_free(result);
}

#define assert_formats_with(source, expected, ...)                                                           \
    check(source, expected, (lockstep_jsonnet_format_options){__VA_ARGS__})
#define assert_formats(source, expected) assert_formats_with(source, expected, .indent = 0)

TEST(spaces_are_regular) {
    assert_formats("local f(a,b=1)=-a[0]+b.c;f(1,b=2)tailstrict",
                   "local f(a, b=1) = -a[0] + b.c; f(1, b=2) tailstrict\n");
    assert_formats("{assert a:b,local c=1,[d]+:: $.e,f(x):super.f(super[x])}",
                   "{ assert a : b, local c = 1, [d]+:: $.e, f(x): super.f(super[x]) }\n");
    assert_formats("[x for x in y if\"a\"in super]", "[x for x in y if 'a' in super]\n");
    assert_formats("a[1:]+a[::2]+a[:2:]+a[\":\"]", "a[1:] + a[::2] + a[:2] + a[:]\n");
    assert_formats("function(x)if x then error\"e\"else importstr\"f\"",
                   "function(x) if x then error 'e' else importstr 'f'\n");
}

TEST(one_line_break_expands_a_list) {
    assert_formats("{a:1,\nb:[1,2,]}", "{\n  a: 1,\n  b: [1, 2],\n}\n");
    assert_formats("[1\n]", "[\n  1,\n]\n");
    assert_formats("f(a,\nb,c)+g(\nd)", "f(a,\n  b,\n  c) + g(\n  d\n)\n");
    assert_formats("local a=1,\nb=2,c=3;a", "local a = 1,\n      b = 2,\n      c = 3; a\n");
    assert_formats("[x,for x in y\nif x]", "[\n  x\n  for x in y\n  if x\n]\n");
    assert_formats("(\n1)+((2))", "(\n  1\n) + (2)\n");
    assert_formats("[1\n,]", "[1,\n]\n");
}

TEST(continued_lines_line_up) {
    assert_formats("a+\nb+f({\nc:1})", "a +\nb + f({\n  c: 1,\n})\n");
    assert_formats("if a then\nb else if c\nthen d\nelse\ne",
                   "if a then\n  b else if c\nthen d\nelse\n  e\n");
    assert_formats("local long=[1,[\n2]];\nassert a:\n\"b\";\nlong\n.b[\n1\n]",
                   "local long = [1, [\n  2,\n]];\nassert a :\n       'b';\nlong\n.b[\n  1\n]\n");
    assert_formats("{a:|||\n\tx\n\n\t y\n|||,\nb:|||-\n z\r\n|||}",
                   "{\n  a: |||\n    x\n\n     y\n  |||,\n  b: |||-\n    z\n  |||,\n}\n");
    assert_formats("[x for x in [\n1] if [\n       2]]", "[x for x in [\n  1,\n] if [\n       2,\n]]\n");
}

TEST(comments_and_blank_lines_stay) {
    assert_formats("#!/bin/j\n# a\n\n\n\n\n{ // b\n/* c */a:1,/* d\n     e */\n}# f",
                   "#!/bin/j\n// a\n\n\n{  // b\n  /* c */\n  a: 1,\n  /* d\n  e */\n}  // f\n");
    assert_formats("\n\n1\r\n\r\n", "1\n");
    assert_formats("[1/* a */,/* b */]", "[1 /* a */ /* b */]\n");
    assert_formats("a/* x */+/* y */{}", "a /* x */ /* y */ {}\n");
}

TEST(strings_and_names_are_respelt) {
    assert_formats("[\"a\",\"it's\",'\\\"','\\'\"',\"\\u00e9\\u0001\\/\",@\"a\"\"\"]",
                   "['a', \"it's\", '\"', '\\'\"', 'é\\u0001/', @\"a\"\"\"]\n");
    assert_formats("{'a':b['c'],['d']:b['if'],['e-f']:1,'1':2}",
                   "{ a: b.c, d: b['if'], 'e-f': 1, '1': 2 }\n");
    assert_formats("a+{}+{}", "a {} + {}\n");
}

TEST(imports_are_sorted_in_groups) {
    assert_formats("local b=import'b',// B\na=import'a';\n\nlocal d=import'd';\nlocal c=import'c';\nc",
                   "local a = import 'a';\nlocal b = import 'b';  // B\n\nlocal c = import 'c';\nlocal d = "
                   "import 'd';\nc\n");
    assert_formats("local a=import'b';local a=import'a';a",
                   "local a = import 'b';\nlocal a = import 'a';\na\n");
}

TEST(imports_of_one_path_end_in_the_order_of_gos_sort) {
    assert_formats(
        "local v0 = import 'c';\nlocal v1 = import 'a';\nlocal v2 = import 'a';\nlocal v3 = import "
        "'c';\nlocal v4 = import 'a';\nlocal v5 = import 'a';\nlocal v6 = import 'c';\nlocal v7 = import "
        "'a';\nlocal v8 = import 'a';\nlocal v9 = import 'c';\nlocal v10 = import 'a';\nlocal v11 = import "
        "'a';\nlocal v12 = import 'c';\nlocal v13 = import 'a';\n1",
        "local v10 = import 'a';\nlocal v1 = import 'a';\nlocal v2 = import 'a';\nlocal v13 = import "
        "'a';\nlocal v4 = import 'a';\nlocal v5 = import 'a';\nlocal v11 = import 'a';\nlocal v7 = import "
        "'a';\nlocal v8 = import 'a';\nlocal v6 = import 'c';\nlocal v9 = import 'c';\nlocal v0 = import "
        "'c';\nlocal v12 = import 'c';\nlocal v3 = import 'c';\n1\n");
}

TEST(each_option_has_its_effect) {
    assert_formats_with("{\na:[\n1]}", "{\n    a: [\n        1,\n    ],\n}\n", .indent = 4);
    assert_formats_with("{\n     a:|||\n\t\tb\n |||}", "{\n     a: |||\n\t\tb\n |||,\n}\n",
                        .indent = LOCKSTEP_JSONNET_FORMAT_LEAVE);
    assert_formats_with("1+\n\n\n\n2", "1 +\n\n2\n", .max_blank_lines = 1);
    assert_formats_with("1+\n\n\n\n\n2", "1 +\n\n\n\n\n2\n",
                        .max_blank_lines = LOCKSTEP_JSONNET_FORMAT_LEAVE);
    assert_formats_with("['a',\"b\"]", "[\"a\", \"b\"]\n", .string_style = LOCKSTEP_JSONNET_STRINGS_DOUBLE);
    assert_formats_with("['a',\"b\"]", "['a', \"b\"]\n", .string_style = LOCKSTEP_JSONNET_STRINGS_LEAVE);
    assert_formats_with("#a\n//b\n1", "#a\n#b\n1\n", .comment_style = LOCKSTEP_JSONNET_COMMENTS_HASH);
    assert_formats_with("#a\n//b\n1", "#a\n//b\n1\n", .comment_style = LOCKSTEP_JSONNET_COMMENTS_LEAVE);
    assert_formats_with("[[],{a:1}]", "[ [], {a: 1} ]\n", .pad_arrays = true, .unpad_objects = true);
    assert_formats_with("{'a':b['c']}", "{ 'a': b['c'] }\n", .keep_field_names = true);
    assert_formats_with("local b=import'b',a=import'a';a", "local b = import 'b', a = import 'a'; a\n",
                        .keep_import_order = true);
    assert_formats_with("a{b:1}", "a + { b: 1 }\n", .explicit_plus = true);
    assert_formats_with("// a\n[/* b */1, // c\n2]", "[\n  1,\n  2,\n]\n",
                        .strip = LOCKSTEP_JSONNET_STRIP_COMMENTS);
    assert_formats_with("// a\n[/* b */1, // c\n2]", "[1, 2,]\n", .strip = LOCKSTEP_JSONNET_STRIP_EVERYTHING);
    assert_formats_with("// a\n[/* b */1, // c\n2]", "// a\n/* b */\nnull\n",
                        .strip = LOCKSTEP_JSONNET_STRIP_ALL_BUT_COMMENTS);
}

TEST(next_keeps_the_meaning_of_an_explicit_plus) {
    assert_formats_with("a{}.b{}(1){}[c]{}*2", "((((a + {}).b + {})(1) + {})[c] + {}) * 2\n",
                        .explicit_plus = true, .next = true);
    assert_formats_with("[-a{},1-a{},1<a{},a{}+1,a{}{},a{}[1:]]",
                        "[-(a + {}), 1 - (a + {}), 1 < a + {}, a + {} + 1, a + {} + {}, a + {}[1:]]\n",
                        .explicit_plus = true, .next = true);
    assert_formats_with("a{}.b", "a + {}.b\n", .explicit_plus = true);
    assert_formats_with("1_000.0_1", "1000.01\n", .next = true);
}

TEST(an_empty_text_block_on_which_go_crashes_stays_empty) {
    assert_formats("|||-\n \n|||", "|||-\n  \n|||\n");
}

TEST(a_syntax_error_has_its_place) {
    const lockstep_jsonnet_formatted *result =
        lockstep_jsonnet_format(LS_TEXT("a"), LS_TEXT("[\nthen]"), NULL);
    assert_int_equal(result->status, LOCKSTEP_JSONNET_FORMAT_SYNTAX_ERROR);
    assert_text(result->text, "a:2:1-5 Unexpected: \"then\" while parsing terminal");
    assert_int_equal(result->error_begin, 2);
    assert_int_equal(result->error_end, 6);
    lockstep_jsonnet_formatted_free(result);
    lockstep_jsonnet_formatted_free(NULL);
}

// These keys make every partition lopsided, until heap sort takes over.
TEST(the_sorts_last_resort_has_gos_order_too) {
    static const char keys[] = {20, 17, 38, 71, 8,  15, 72, 22, 23, 74, 13, 37, 72, 71, 73,
                                1,  0,  6,  7,  73, 70, 11, 12, 73, 75, 74, 16, 74, 18, 2,
                                3,  39, 21, 72, 30, 70, 71, 73, 31, 19, 9,  71, 70, 70, 4,
                                5,  10, 36, 35, 34, 33, 32, 72, 14, 29, 28, 27, 26, 25, 24};
    static const size_t order[] = {16, 15, 29, 30, 44, 45, 17, 18, 4,  40, 46, 21, 22, 10, 53,
                                   5,  26, 1,  28, 39, 0,  32, 7,  8,  59, 58, 57, 56, 55, 54,
                                   34, 38, 51, 50, 49, 48, 47, 11, 2,  31, 43, 42, 35, 20, 36,
                                   41, 3,  13, 6,  52, 12, 33, 14, 37, 19, 23, 9,  27, 25, 24};
    jfmt_keyed items[sizeof keys];
    for (size_t i = 0; i < sizeof keys; i++) items[i] = (jfmt_keyed){{&keys[i], 1}, i};
    jfmt_quicksort(items, sizeof keys);
    for (size_t i = 0; i < sizeof keys; i++) assert_int_equal(items[i].index, order[i]);
}

// Shapes that reach the sort's other special cases: random, nearly sorted, reversed, saw-toothed, and a peak.
TEST(the_sort_orders_every_shape) {
    enum { MOST = 600 };
    static char keys[MOST][2];
    static jfmt_keyed items[MOST];
    ls_random random = {1};
    for (size_t round = 0; round < 1500; round++) {
        size_t count = ls_random_below(&random, MOST), period = 1 + ls_random_below(&random, 40);
        for (size_t i = 0; i < count; i++) {
            size_t noise = ls_random_below(&random, MOST);
            size_t shapes[] = {noise, noise < 4 ? noise : i, count - i, i % period,
                               i < count / 2 ? i : count - i};
            keys[i][0] = (char)(shapes[round % 5] >> 8);
            keys[i][1] = (char)shapes[round % 5];
            items[i] = (jfmt_keyed){{keys[i], 2}, i};
        }
        jfmt_quicksort(items, count);
        bool seen[MOST] = {0};
        for (size_t i = 0; i < count; i++) {
            assert_true(!seen[items[i].index] &&
                        (!i || ls_text_compare(items[i - 1].key, items[i].key) <= 0));
            seen[items[i].index] = true;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spaces_are_regular),
        cmocka_unit_test(one_line_break_expands_a_list),
        cmocka_unit_test(continued_lines_line_up),
        cmocka_unit_test(comments_and_blank_lines_stay),
        cmocka_unit_test(strings_and_names_are_respelt),
        cmocka_unit_test(imports_are_sorted_in_groups),
        cmocka_unit_test(imports_of_one_path_end_in_the_order_of_gos_sort),
        cmocka_unit_test(each_option_has_its_effect),
        cmocka_unit_test(next_keeps_the_meaning_of_an_explicit_plus),
        cmocka_unit_test(an_empty_text_block_on_which_go_crashes_stays_empty),
        cmocka_unit_test(a_syntax_error_has_its_place),
        cmocka_unit_test(the_sorts_last_resort_has_gos_order_too),
        cmocka_unit_test(the_sort_orders_every_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
