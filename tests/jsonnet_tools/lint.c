// What the linter finds. The expected texts are go-jsonnet's, except where a test says that it has none.
#include "support/support.h"

#include <lockstep/jsonnet_lint.h>

static const char *const files[][2] = {
    {"lib", "local unused = 1; { a: 1(), b: import 'lib2' }"},
    {"lib2", "{ back: import 'lib', c: 2, d: importstr 'gone' }"},
    {"libbad", "[x]"},
    {"main", "{ a: (import 'main')() }"},
};

static bool find_file(void *context, lockstep_text from, lockstep_text path, lockstep_jsonnet_import *found) {
    (void)context;
    (void)from;
    for (size_t i = 0; i < LS_COUNT(files); i++) {
        *found = (lockstep_jsonnet_import){.found_at = path, .contents = ls_text_of(files[i][1])};
        if (ls_text_is(path, files[i][0])) return true;
    }
    found->error = ls_text_of(
        test_format("couldn't open import \"%.*s\": no match locally or in the Jsonnet library paths",
                    LS_PRINTF_TEXT(path)));
    return false;
}

static const lockstep_jsonnet_lint_options options = {.importer.import = find_file};

static const lockstep_jsonnet_linted *lint(const char *path, const char *source) {
    return lockstep_jsonnet_lint(&(lockstep_jsonnet_lint_file){ls_text_of(path), ls_text_of(source)}, 1,
                                 &options);
}

// `expected` has the first line of each problem.
static void assert_finds(const char *source, const char *expected) {
    const lockstep_jsonnet_linted *result = lint("", source);
    assert_int_equal(result->stop, LOCKSTEP_STOP_NONE);
    const char *lines = "";
    for (const char *line = result->report.data; *line; line = strstr(line, "\n\n\n") + 3)
        lines = test_format("%s%.*s\n", lines, (int)strcspn(line, "\n"), line);
    assert_string_equal(lines, expected);
    lockstep_jsonnet_linted_free(result);
}

TEST(unused_variables_are_listed_in_gos_order) {
    assert_finds(
        "local a = 1, f(x) = x, b = b; 1",
        "1:7-12 Unused variable: a\n Unused variable: f\n1:28-29 Endless loop in local definition\n");
    assert_finds("{ [local k = 1; \"a\"]: local v = 1; 1, assert local s = 1; true, local l = 1 }",
                 "1:71-76 Unused variable: l\n1:52-57 Unused variable: s\n1:29-34 Unused variable: "
                 "v\n1:10-15 Unused variable: k\n");
    assert_finds("function(x=local d = 1; 1) local b = 1; [1 for i in local s = 1; []]",
                 "1:18-23 Unused variable: d\n1:34-39 Unused variable: b\n1:59-64 Unused variable: s\n");
    assert_finds("{ local l = 1, local m = 2, [k]: m for k in [] }", "1:9-14 Unused variable: l\n");
    assert_finds("local a = 1; { local a = 2, [a]: 1 }", "1:22-27 Unused variable: a\n");
}

TEST(endless_loops_are_found) {
    assert_finds("local a = b, b = a + 1; a", "1:11-12 Endless loop in local definition\n");
    assert_finds("local a = 1, b = a + a; b", "1:22-23 Endless loop in local definition\n");
    assert_finds("local a = [a], b = { c: b }, f = function() f, g = std.length(g), h = h % 1; 1", "");
    assert_finds("local a = { [a]: 1 }; local b = if true then -b; [a, b]",
                 "1:14-15 Endless loop in local definition\n1:47-48 Endless loop in local definition\n");
}

TEST(calls_are_checked) {
    assert_finds("[1(), (error \"e\")(), (if true then [] else {})()]",
                 "1:2-5 Called value must be a function, but it is assumed to be a number\n1:7-20 Called "
                 "value must be a function, but it is assumed to be void\n1:22-49 Called value must be a "
                 "function, but it is assumed to be an object or an array\n");
    assert_finds("local f(a, b=1) = 1; [f(), f(1, 2, 3, assert true; 4), f(1, a=2), f(c=1), f(b=1, a=2)]",
                 "1:23-26 Missing argument: a\n1:36-37 Too many arguments, there can be at most 2, but 4 "
                 "provided\n Too many arguments, there can be at most 2, but 4 provided\n1:63-64 Argument a "
                 "already provided\n1:71-72 function has no parameter c\n");
    assert_finds("local f = if true then function(a=1, b=1) 1 else function(c=1) 1; [f(), f(1), f(1, 2, 3)]",
                 "1:68-71 Too few arguments: got 0, but expected at least 1\n1:79-89 Too many arguments: got "
                 "3, but expected at most 2\n");
    assert_finds("local f = if true then function(a) 1 else function(a) 2; f()",
                 "1:58-61 Missing argument: a\n");
    assert_finds("(function() 1)(1)", "1:1-18 Too many arguments: got 1, but expected at most 0\n");
}

TEST(indices_are_checked) {
    assert_finds(
        "[true[0], [1].a, \"s\".a, (if true then \"s\" else []).a, {}[0], (if true then {} else [])[null]]",
        "1:2-9 Indexed value is neither an array nor an object nor a string\n1:11-16 Indexed value is "
        "assumed to be an array, but index is not a number\n1:18-23 Indexed value is assumed to be a string, "
        "but index is not a number\n1:25-53 Indexed value is assumed to be an array or a string, but index "
        "is not a number\n1:55-60 Indexed value is assumed to be an object, but index is not a "
        "string\n1:62-93 Index is neither a number (for indexing arrays and string) nor a string (for "
        "indexing objects)\n");
    assert_finds("[{ a: 1 }.b, { a: 1 }[\"\\n\"], { [\"a\" + \"\"]: 1 }.b, ({ a: 1 } { b: 2 }).c, { a: $.b, "
                 "c: self.d }]",
                 "1:2-12 Indexed object has no field \"b\"\n1:14-28 Indexed object has no field "
                 "\"\\n\"\n1:51-72 Indexed object has no field \"c\"\n");
}

TEST(unary_operators_are_checked) {
    assert_finds(
        "[!1, -\"a\", ~(1 + \"a\"), +(1 - 1), !(1 in {}), -{ a: \"a\" in super, b: super.a, c: super[\"a\"] "
        "}.a]",
        "1:2-4 Operand is not a boolean, it is assumed to be a number\n1:6-10 Operand is not a number, it is "
        "assumed to be a string\n1:46-95 Operand is not a number, it is assumed to be a bool\n");
}

TEST(types_flow_through_values) {
    assert_finds("local t = [1, \"s\", 3, 4, 5, null]; [t[1](), t[5](), t[0.5]()]",
                 "1:37-43 Called value must be a function, but it is assumed to be a string\n1:45-51 Called "
                 "value must be a function, but it is assumed to be a string\n1:53-61 Called value must be a "
                 "function, but it is assumed to be a string\n");
    assert_finds("local o = { f(x): { a: x, b: [o] } }; [o.f(1).a(), o.f(1).b[0].f(1).c]",
                 "1:52-70 Indexed object has no field \"c\"\n");
    assert_finds(
        "{ a: 1, [\"a\"]+: 2, [\"b\" + \"\"]: null }[\"a\" + \"\"]() + { a: 1, [\"b\" + \"\"]: null }.c()",
        "1:53-83 Called value must be a function, but it is assumed to be a null\n");
    assert_finds("\"s\"[0]() + [1][0:1]()",
                 "1:1-9 Called value must be a function, but it is assumed to be a string\n1:12-22 Called "
                 "value must be a function, but it is assumed to be an array\n");
    assert_finds("{ assert 1() }", "");
}

TEST(gos_beliefs_about_std_are_kept) {
    assert_finds(
        "[std.length(1)(), std.clamp, std.sort([], key=1), std.range(1, 2)[0](), -std.all([]), "
        "std.thisFile()]",
        "1:2-17 Called value must be a function, but it is assumed to be a number\n1:19-28 Indexed object "
        "has no field \"clamp\"\n1:47-48 function has no parameter key\n1:51-71 Called value must be a "
        "function, but it is assumed to be a number\n1:73-85 Operand is not a number, it is assumed to be an "
        "array\n1:87-101 Called value must be a function, but it is assumed to be a string\n");
    assert_finds("std[6]()", "1:1-7 Indexed value is assumed to be an object, but index is not a "
                             "string\n1:1-9 Too few arguments: got 0, but expected at least 1\n");
    assert_finds("local std = 1; std % 2", "");
}

TEST(gos_shared_state_is_kept) {
    assert_finds("local a = { x: 1 }; [a.y, if true then a else { y: 1 }]", "");
    assert_finds("local a = { x: 1 }; [a.y, if true then { y: 1 } else a, a + { y: 1 }]",
                 "1:22-25 Indexed object has no field \"y\"\n");
    assert_finds("local t = [1, function() 1]; function(i) [t[0], t[i]()]",
                 "1:49-55 Called value must be a function, but it is assumed to be a number\n");
    assert_finds("local t = [1, function() 1]; function(i) [t[i](), t[0]]", "");
}

TEST(shorthand_inside_super_is_taken_literally) {
    assert_finds("local o = { a: 1 }; { b: super[o['\\u0061'] + o[1 in o]] }",
                 "1:32-43 Indexed object has no field \"\\\\u0061\"\n");
    assert_finds("{ a: super[local f() = 1, g() = 2; f()] }",
                 "1:27-34 Unused variable: g\n1:36-39 Called value must be a function, but it is assumed to "
                 "be a number\n");
}

TEST(imports_give_types_and_are_followed) {
    assert_finds("(import \"lib\").b.back.b.c()",
                 "lib2:1:32-48 couldn't open import \"gone\": no match locally or in the Jsonnet library "
                 "paths\n1:1-28 Called value must be a function, but it is assumed to be a number\n");
    assert_finds(
        "[(import \"libbad\")(), import \"gone\", (importstr \"libbad\")(), (importbin \"lib\")[0]()]",
        "1:3-18 libbad:1:2-3 Unknown variable: x\n1:23-36 couldn't open import \"gone\": no match locally or "
        "in the Jsonnet library paths\n1:38-60 Called value must be a function, but it is assumed to be a "
        "string\n1:62-84 Called value must be a function, but it is assumed to be a number\n");
}

TEST(a_static_error_ends_the_check) {
    assert_finds("local a = 1; b", "1:14-15 Unknown variable: b\n");
    assert_finds("[self, $]", "1:8-9 No top-level object found.\n");
    assert_finds("1 +", "1:4 Unexpected end of file\n");
}

TEST(what_crashes_go_gets_an_answer) {
    assert_finds("[import 'libbad', import 'libbad']", "1:2-17 libbad:1:2-3 Unknown variable: x\n"
                                                       "1:19-34 libbad:1:2-3 Unknown variable: x\n");
    assert_finds("{ a: super[{}.b] }", "1:12-16 Indexed object has no field \"b\"\n");
    const lockstep_jsonnet_linted *result = lint("main", "{ a: (import 'main')() }");
    assert_contains(result->report,
                    "main:1:6-23 Called value must be a function, but it is assumed to be an object");
    lockstep_jsonnet_linted_free(result);
}

TEST(an_import_is_what_the_importer_says_even_under_a_checked_files_name) {
    const lockstep_jsonnet_linted *result = lint("libbad", "import 'libbad'");
    assert_contains(result->report, "libbad:1:1-16 libbad:1:2-3 Unknown variable: x");
    lockstep_jsonnet_linted_free(result);
}

TEST(more_than_64_fields_are_told_apart) {
    const char *fields = "", *uses = "";
    for (int i = 0; i < 150; i++) {
        fields = i == 140 ? fields : test_format("%s + { k%d: 1 }", fields, i);
        uses = test_format("%s\no.k%d,", uses, i);
    }
    assert_finds(test_format("local o = {}%s; [%s]", fields, uses),
                 "142:1-7 Indexed object has no field \"k140\"\n");
}

TEST(the_report_quotes_whole_lines_and_problems_are_data) {
    const lockstep_jsonnet_linted *result =
        lint("main.jsonnet", "local a = 1, f(x) = x;\n\t[1,\n 2](\r\n) // é");
    assert_text(result->report, "main.jsonnet:1:7-12 Unused variable: a\n\nlocal a = 1, f(x) = x;\n\n\n "
                                "Unused variable: f\n\n\nmain.jsonnet:(2:2)-(4:2) Called value must be a "
                                "function, but it is assumed to be an array\n\n\t[1,\n 2](\r\n) // é\n\n\n");
    assert_int_equal(result->problem_count, 3);
    const lockstep_jsonnet_problem *unplaced = &result->problems[1], *call = &result->problems[2];
    assert_int_equal(unplaced->kind, LOCKSTEP_JSONNET_PROBLEM_UNUSED);
    assert_text(unplaced->message, "Unused variable: f");
    assert_int_equal(unplaced->range.column, 14);
    assert_int_equal(call->kind, LOCKSTEP_JSONNET_PROBLEM_TYPE);
    assert_text(call->file, "main.jsonnet");
    assert_int_equal(call->range.end_line, 4);
    assert_text(ls_text_slice(result->report, call->quote_begin, call->quote_end), "[1,\n 2](\r\n)");
    lockstep_jsonnet_linted_free(result);
}

TEST(it_needs_no_options_and_no_files) {
    const lockstep_jsonnet_linted *result = lockstep_jsonnet_lint(NULL, 0, NULL);
    assert_text(result->report, "");
    lockstep_jsonnet_linted_free(result);
    result = lockstep_jsonnet_lint(&(lockstep_jsonnet_lint_file){.source = LS_TEXT("import 'a'")}, 1, NULL);
    assert_text(result->problems[0].message, "there is no importer");
    lockstep_jsonnet_linted_free(result);
    lockstep_jsonnet_linted_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unused_variables_are_listed_in_gos_order),
        cmocka_unit_test(endless_loops_are_found),
        cmocka_unit_test(calls_are_checked),
        cmocka_unit_test(indices_are_checked),
        cmocka_unit_test(unary_operators_are_checked),
        cmocka_unit_test(types_flow_through_values),
        cmocka_unit_test(gos_beliefs_about_std_are_kept),
        cmocka_unit_test(gos_shared_state_is_kept),
        cmocka_unit_test(shorthand_inside_super_is_taken_literally),
        cmocka_unit_test(imports_give_types_and_are_followed),
        cmocka_unit_test(a_static_error_ends_the_check),
        cmocka_unit_test(what_crashes_go_gets_an_answer),
        cmocka_unit_test(an_import_is_what_the_importer_says_even_under_a_checked_files_name),
        cmocka_unit_test(more_than_64_fields_are_told_apart),
        cmocka_unit_test(the_report_quotes_whole_lines_and_problems_are_data),
        cmocka_unit_test(it_needs_no_options_and_no_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
