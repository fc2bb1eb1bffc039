// The lexer and parser. Every message here is go-jsonnet's.
#include "jsonnet/syntax/parser.h"
#include "jsonnet/syntax/place.h"
#include "support/support.h"

static ls_meter meter;
static ls_arena arena;

// The tree lasts until the next call.
static const jast_node *parse(const char *source, jast_error *error) {
    ls_arena_free(&arena);
    ls_meter_init(&meter, NULL, NULL, JAST_MAX_DEPTH);
    arena = ls_arena_make(&meter);
    return jast_parse(&arena, (jast_source){.text = ls_text_of(source)}, 0, error ? error : &(jast_error){0});
}

static void assert_refused(const char *source, const char *expected) {
    jast_error error;
    assert_null(parse(source, &error));
    ls_buffer said = {0};
    jast_append_place(&said, LS_TEXT(""), &(jast_lines){.text = ls_text_of(source)}, error.range);
    ls_buffer_format(&said, " %s", error.message.data);
    assert_text(ls_buffer_text(&said), expected);
    ls_buffer_free(&said);
}

TEST(strings_are_decoded) {
    assert_text(parse("'a\\n\\u00e9\\ud83d\\ude00\\/'", NULL)->text, "a\né😀/");
    assert_text(parse("'\\ud800\\u0041'", NULL)->text, "\uFFFD");
    assert_text(parse("'\xff'", NULL)->text, "\uFFFD");
    assert_text(parse("@\"a\"\"\\n\"", NULL)->text, "a\"\\n");
    assert_text(parse("|||\n\n  a\n   b\n\n |||", NULL)->text, "\na\n b\n\n");
    assert_text(parse("|||-\n\ta\n|||", NULL)->text, "a");
}

TEST(operators_bind_by_precedence_and_from_the_left) {
    const jast_node *or = parse("1 - 2 - 3 * -4 || $||5", NULL)->left, *minus = or->left;
    assert_string_equal(jast_operator_text(or->op), "||");
    assert_int_equal(or->operand->kind, JAST_DOLLAR);
    assert_int_equal(minus->left->op, JAST_OP_MINUS);
    assert_int_equal(minus->operand->op, JAST_OP_MULTIPLY);
    assert_int_equal(minus->operand->operand->kind, JAST_UNARY);
    assert_ptr_equal(jast_leftmost(or)->outer->outer, minus);
}

TEST(places_are_the_same_with_an_index_of_lines) {
    jast_lines plain = {.text = LS_TEXT("a\n\nbé\r\nc\n")}, indexed = plain;
    ls_arena storage = {0};
    assert_true(jast_lines_index(&indexed, &storage));
    for (uint32_t at = 0; at <= plain.text.length; at++) {
        assert_int_equal(jast_locate(&indexed, at).line, jast_locate(&plain, at).line);
        assert_int_equal(jast_locate(&indexed, at).column, jast_locate(&plain, at).column);
    }
    assert_int_equal(jast_locate(&indexed, 6).column, 4);
    ls_arena_free(&storage);
}

TEST(a_repeated_name_is_found_among_many) {
    ls_buffer source = {0};
    ls_buffer_append_byte(&source, '{');
    for (int i = 0; i < 300; i++) ls_buffer_format(&source, "k%d: 0,\n", i);
    assert_int_equal(parse(test_format("%s}", ls_buffer_text(&source).data), NULL)->object.count, 300);
    assert_refused(test_format("%s'k7': 0}", source.data), "301:1-5 Duplicate field: k7");
    ls_buffer_free(&source);
}

TEST(bad_tokens_are_named) {
    assert_refused("`", "1:1 Could not lex the character '`'");
    assert_refused("é", "1:1 Could not lex the character '\\u00e9'");
    assert_refused("\t", "1:2 Could not lex the character '\\x7f'");
    assert_refused("😀", "1:1 Could not lex the character '\\U0001f600'");
    assert_refused("\\", "1:1 Could not lex the character '\\\\'");
    assert_refused("1.", "1:3 Couldn't lex number, junk after decimal point: '\\ufffd'");
    assert_refused("1.e", "1:3 Couldn't lex number, junk after decimal point: 'e'");
    assert_refused("1e", "1:3 Couldn't lex number, junk after 'E': '\\ufffd'");
    assert_refused("1e+x", "1:4 Couldn't lex number, junk after exponent sign: 'x'");
    assert_refused("@x", "1:1 Couldn't lex verbatim string, junk after '@': 120");
    assert_refused("'a", "1:1 Unterminated String");
    assert_refused("@'a''", "1:1 Unterminated String");
    assert_refused("/* a", "1:1 Multi-line comment has no terminating */");
    assert_refused("||| a\n", "1:1 Text block requires new line after |||.");
    assert_refused("|||\na\n|||", "1:1 Text block's first line must start with whitespace");
    assert_refused("|||\n a", "1:1 Unexpected EOF");
    assert_refused("|||\n a\nb", "1:1 Text block not terminated with |||");
    assert_refused("] 'an earlier syntax error does not count", "1:3 Unterminated String");
}

TEST(bad_escapes_are_named) {
    assert_refused("'\\x'", "1:1-5 1:1-5 Unknown escape sequence in string literal: \\x");
    assert_refused("'\\u12'", "1:1-7 1:1-7 Truncated unicode escape sequence in string literal.");
    assert_refused("'ab\\u12xy'", "1:1-11 1:1-11 Unicode escape sequence was malformed: ab\\u");
    assert_refused("'\\ud800'",
                   "1:1-9 1:1-9 Truncated unicode surrogate pair escape sequence in string literal.");
    assert_refused(
        "'\\ud800abcdef'",
        "1:1-15 1:1-15 Unicode surrogate pair escape sequence missing low surrogate in string literal.");
    assert_refused("'\\ud800\\uxyzw'",
                   "1:1-15 1:1-15 Unicode low surrogate escape sequence was malformed: \\ud8");
}

TEST(runs_of_symbols_split_as_in_go) {
    assert_refused("a==-b", "1:2-3 Not a binary operator: =");
    assert_refused("a=>b", "1:2-4 Not a binary operator: =>");
    assert_refused("* 1", "1:1-2 Not a unary operator: *");
    assert_refused("a ! b", "1:3-4 Not a binary operator: !");
    assert_refused("'a' in super * 2", "1:14-15 Did not expect: (OPERATOR, \"*\")");
}

TEST(bad_expressions_are_named) {
    assert_refused("", "1:1 Unexpected end of file");
    assert_refused("1 2", "1:3-4 Did not expect: (NUMBER, \"2\")");
    assert_refused("1 @\"a\"", "1:3-7 Did not expect: (VERBATIM_STRING_DOUBLE, \"a\")");
    assert_refused("1 |||\n a\n|||", "(1:3)-(3:4) Did not expect: (STRING_BLOCK, \"a\n\")");
    assert_refused("1 ''", "1:3-5 Did not expect: STRING_SINGLE");
    assert_refused("(1", "1:3 Expected token \")\" but got end of file");
    assert_refused("then", "1:1-5 Unexpected: \"then\" while parsing terminal");
    assert_refused("super", "1:1-6 Expected . or [ after super");
    assert_refused("a.1", "1:3-4 Expected token IDENTIFIER but got (NUMBER, \"1\")");
    assert_refused("a[]", "1:3-4 ast.Index requires an expression");
    assert_refused("a[1:2:3:4]", "1:8-9 Invalid slice: too many colons");
    assert_refused("a[1 2]", "1:5-6 Expected token \"]\" but got (NUMBER, \"2\")");
    assert_refused("if 1 2", "1:6-7 Expected token then but got (NUMBER, \"2\")");
    assert_refused("assert 1 2", "1:10-11 Expected token \";\" but got (NUMBER, \"2\")");
    assert_refused("function 1", "1:10-11 Expected ( but got (NUMBER, \"1\")");
    assert_refused("import a", "1:8-9 Computed imports are not allowed");
    assert_refused("import |||\n a\n|||", "(1:8)-(3:4) Block string literals not allowed in imports");
    assert_refused("local 1", "1:7-8 Expected token IDENTIFIER but got (NUMBER, \"1\")");
    assert_refused("local a 1", "1:9-10 Expected operator = but got (NUMBER, \"1\")");
    assert_refused("local a = 1 1", "1:13-14 Expected , or ; but got (NUMBER, \"1\")");
    assert_refused("local a = 1, a = 2; a", "1:14-15 Duplicate local var: a");
}

TEST(bad_lists_are_named) {
    assert_refused("[1 2]", "1:4-5 Expected a comma before next array element");
    assert_refused("[1 for 1]", "1:8-9 Expected token IDENTIFIER but got (NUMBER, \"1\")");
    assert_refused("[1 for x of y]", "1:10-12 Expected token in but got (IDENTIFIER, \"of\")");
    assert_refused("[1 for x in y, 2]", "1:14-15 Expected for, if or \"]\" after for clause, got: \",\"");
    assert_refused("f(1 2)", "1:5-6 Expected a comma before next function argument, got (NUMBER, \"2\")");
    assert_refused("f(a=1, 2)", "1:8-9 Positional argument after a named argument is not allowed");
    assert_refused("function(a b) 1",
                   "1:12-13 Expected a comma before next function parameter, got (IDENTIFIER, \"b\")");
    assert_refused("function(1) 1",
                   "1:10-11 Expected token IDENTIFIER but got (NUMBER, \"1\") while parsing parameter");
    assert_refused("{a: 1 b: 2}", "1:7-8 Expected a comma before next field");
    assert_refused("{1: 2}", "1:2-3 Unexpected: (NUMBER, \"1\") while parsing field definition");
    assert_refused("{a 1}", "1:4-5 Expected token OPERATOR but got (NUMBER, \"1\")");
    assert_refused("{a = 1}", "1:4-5 Expected one of :, ::, :::, +:, +::, +:::, got: =");
    assert_refused("{f(x)+: 1}", "1:2-3 Cannot use +: syntax sugar in a method: f");
    assert_refused("{f(x y): 1}",
                   "1:6-7 Expected a comma before next method parameter, got (IDENTIFIER, \"y\")");
    assert_refused("{a: 1, 'a': 2}", "1:8-11 Duplicate field: a");
    assert_refused("{local a = 1, local a = 2}", "1:21-22 Duplicate local var: a");
    assert_refused("{[a]: 1, assert b for x in y}", "1:19-22 Object comprehension cannot have asserts");
    assert_refused("{for x in y}", "1:2-5 Object comprehension can only have one field");
    assert_refused("{[a]:: 1 for x in y}", "1:10-13 Object comprehensions cannot have hidden fields");
    assert_refused("{a: 1 for x in y}", "1:7-10 Object comprehensions can only have [e] fields");
    assert_refused("{[a]: 1 for x in y]", "1:19-20 Expected for, if or \"}\" after for clause, got: \"]\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_are_decoded),
        cmocka_unit_test(operators_bind_by_precedence_and_from_the_left),
        cmocka_unit_test(places_are_the_same_with_an_index_of_lines),
        cmocka_unit_test(a_repeated_name_is_found_among_many),
        cmocka_unit_test(bad_tokens_are_named),
        cmocka_unit_test(bad_escapes_are_named),
        cmocka_unit_test(runs_of_symbols_split_as_in_go),
        cmocka_unit_test(bad_expressions_are_named),
        cmocka_unit_test(bad_lists_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
