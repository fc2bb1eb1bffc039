// When two minimal cases are one finding, and when they are not. The side under test is our own engine, with
// sed changing its input.
#include "harness/scene.h"

static test_outcome diff_with(const char *lang, const char *edits) {
    scene_write("edits.sed", edits);
    scene_write("adapter", "sed -u -f edits.sed | lockstep serve");
    shell(test_format("for f in inputs/*.expr; do mv $f ${f%%.expr}.%s; done",
                      strcmp(lang, "workflow") ? lang : "yml"));
    return lockstep("diff", lang, "--impl", "exec:sh adapter", "--against", "c", "--corpus", "inputs",
                    "--compare", "value");
}

// Of the inputs that scene_inputs wrote, all must differ. A finding that lists none of them does not count.
static size_t count_findings(const char *lang, const char *edits) {
    assert_exit(diff_with(lang, edits), 1);
    const results *run = last_diff();
    assert_int_equal(run->runs.items[0].counts.agreed, 0);
    size_t count = 0;
    for (size_t i = 0; i < run->findings.count; i++) count += run->findings.items[i].example_count > 0;
    return count;
}

#define assert_findings(expected, lang, edits, ...)                                                          \
    do {                                                                                                     \
        scene_begin();                                                                                       \
        scene_inputs(__VA_ARGS__);                                                                           \
        assert_int_equal(count_findings((lang), (edits)), (expected));                                       \
    } while (0)

TEST(what_stands_in_an_indifferent_place_makes_no_finding) {
    assert_findings(1, "yaml", "s/|-/|/", "|-\n {", "|-\n abc", "|-\n }");
}

TEST(two_ways_to_write_one_operation_are_one_finding) {
    assert_findings(1, "expr", "s/\"input\":\"env/\"input\":\"job/", "env.CI", "env['LIST']");
}

TEST(comparisons_of_one_operand_are_one_finding) {
    const char *null_is_nan = "/\"input\"/s/null/NaN/g";
    assert_findings(1, "expr", test_format("/[<>=]/{%s}", null_is_nan), "1 > null", "0 != null", "null < 1",
                    "-1 < null");
}

TEST(a_comparison_does_not_slip_to_another_operand) {
    assert_findings(2, "expr", "/[<>=]/{/\"input\"/s/null/NaN/g;s/'0o[0-7]*'/NaN/g}", "0 == null",
                    "'0o17' == 15");
}

TEST(a_fault_of_the_syntax_is_one_finding_in_every_function) {
    assert_findings(1, "expr", "s/,)/)/g", "join(1,)", "contains('a','b',)", "toJSON(2,)", "endsWith(1,2,)");
}

TEST(functions_that_refuse_in_one_message_are_not_one_finding) {
    assert_findings(2, "jsonnet", "s/std.\\(floor\\|ceil\\)(/std.length(/g", "std.floor(1.5)",
                    "std.ceil(1.5)");
}

TEST(a_refusal_that_names_its_function_is_that_functions_own) {
    assert_findings(
        2, "jsonnet",
        "s/std.\\(fold[lr]\\)(\\([^,]*,\\( *b)[ ab]*,\\)\\? *\\(\\x27\\|\\\\\"\\)\\)/std.\\1_s(\\2/",
        "std.foldl(function(a, b) a, '', 1)", "std.foldr(function(a, b) b, '', 1)");
}

TEST(two_marks_that_one_function_refuses_alike_are_two_findings) {
    assert_findings(2, "jsonnet", "s/%[*h]\\([a-z][\\\\\"' ]*%\\)/%q\\1/", "'%*d' % [3, 4]", "'%hd' % 4",
                    "'%hx' % 5");
}

TEST(minding_the_case_of_names_is_one_finding) {
    assert_findings(1, "expr", "s/\\.[A-Z][A-Za-z]*\"/.absent\"/", "github.EVENT", "vars.Null",
                    "fromJSON('{a:1}').A");
}

TEST(a_part_that_spoils_only_what_is_around_it_is_one_finding) {
    assert_findings(1, "jsonnet", "s/\\([^\"]\\)std.asciiUpper(/\\1std.length(/g", "[std.asciiUpper('x')]",
                    "std.length(std.asciiUpper('x'))", "{a: std.asciiUpper('x')}");
}

TEST(an_error_that_one_argument_lets_out_is_one_finding) {
    const char *is_strict = "s/std.get({a: *[01]}, *[\\\"']*a[\\\"']*,/std.length(/";
    assert_findings(1, "jsonnet", is_strict, "std.get({a:1},'a',[][0])", "std.get({a:1},'a',local b=b;b)");
}

TEST(a_file_and_an_option_move_into_the_input) {
    assert_findings(1, "jsonnet", "s/std.round/std.floor/g", "std.round(0.5)",
                    "[1][(import 'a') - 1]\n%%lockstep file a\nstd.round(0.5)",
                    "std.extVar('a')\n%%lockstep options\n{\"ext_code\":{\"a\":\"std.round(0.5)\"}}");
}

TEST(white_space_that_means_something_stays) {
    assert_findings(2, "yaml", "s/0:\\([^ ]\\)/0: \\1/g;s/: 77/: 78/", "{0:}", "{0: 77}");
}

TEST(cases_whose_root_has_no_rule_are_compared_too) {
    const char *workflow = "on: push\njobs:\n  a:\n    runs-on: u\n    steps:\n    - run: %s\n";
    assert_findings(2, "workflow", "/\"input\"/{s/hello/bye/g;s/world/moon/g}",
                    test_format(workflow, "hello"), test_format(workflow, "world"));
}

// With the first fault accepted, `other_input` fails the run once the second is there too.
static void assert_not_accepted(const char *lang, const char *input, const char *fault,
                                const char *other_input, const char *other_fault) {
    scene_begin();
    scene_inputs(input);
    assert_exit(diff_with(lang, fault), 1);
    assert_exit(lockstep("accept", "lockstep-out/diff"), 0);
    scene_inputs(other_input);
    assert_exit(diff_with(lang, fault), 0);
    assert_exit(diff_with(lang, test_format("%s;%s", fault, other_fault)), 1);
}

TEST(accepting_one_operator_accepts_no_other) {
    assert_not_accepted("jsonnet", "5 / 0", "s,/ *0\",/1\",", "7 % 0", "s,% *0\",%1\",");
    assert_not_accepted("expr", "'a' < 'B'", "/</s/'B'/'A'/", "'b' == 'B'", "/==/s/'B'/'A'/");
}

TEST(accepting_one_radix_accepts_no_other) {
    assert_not_accepted("expr", "0x1f", "s/0x/0y/", "0o17", "s/0o/0y/");
}

TEST(accepting_a_missing_function_accepts_no_other) {
    assert_not_accepted("expr", "join('a')", "s/join(/absent(/I", "toJSON(1)", "s/tojson(/absent(/I");
}

TEST(accepting_a_rare_character_accepts_no_long_text_that_has_one) {
    assert_not_accepted("yaml", "aé", "s/é/e/", test_format("a%0300dñ", 0),
                        "/\"input\":\"[^\"]\\{250,\\}\"/s/ñ/n/");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_stands_in_an_indifferent_place_makes_no_finding),
        cmocka_unit_test(two_ways_to_write_one_operation_are_one_finding),
        cmocka_unit_test(comparisons_of_one_operand_are_one_finding),
        cmocka_unit_test(a_comparison_does_not_slip_to_another_operand),
        cmocka_unit_test(a_fault_of_the_syntax_is_one_finding_in_every_function),
        cmocka_unit_test(functions_that_refuse_in_one_message_are_not_one_finding),
        cmocka_unit_test(a_refusal_that_names_its_function_is_that_functions_own),
        cmocka_unit_test(two_marks_that_one_function_refuses_alike_are_two_findings),
        cmocka_unit_test(minding_the_case_of_names_is_one_finding),
        cmocka_unit_test(a_part_that_spoils_only_what_is_around_it_is_one_finding),
        cmocka_unit_test(an_error_that_one_argument_lets_out_is_one_finding),
        cmocka_unit_test(a_file_and_an_option_move_into_the_input),
        cmocka_unit_test(white_space_that_means_something_stays),
        cmocka_unit_test(cases_whose_root_has_no_rule_are_compared_too),
        cmocka_unit_test(accepting_one_operator_accepts_no_other),
        cmocka_unit_test(accepting_a_rare_character_accepts_no_long_text_that_has_one),
        cmocka_unit_test(accepting_one_radix_accepts_no_other),
        cmocka_unit_test(accepting_a_missing_function_accepts_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
