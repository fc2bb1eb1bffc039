// The language, where it surprises. Each expected text is the runner's answer.
#include "rig.h"

#define BLOCK_STEP "jobs:\n  a:\n    runs-on: u\n    steps:\n      - "

TEST(text_with_expressions_is_one_call_of_format) {
    assert_contains(plan_of(BLOCK_STEP "run: k-${{ 1e15 }}-${{ '}}' }}"), "'run':'k-1E+15-}}'");
    assert_contains(plan_of(BLOCK_STEP "run: it's {a} long enough {to be} copied in blocks ${{ 1 }}}"),
                    "'run':'it's {a} long enough {to be} copied in blocks 1}'");
    assert_contains(plan_of(BLOCK_STEP "run: ${{ fromJSON('[1]') }}"),
                    "'run':{'error':'A sequence was not expected'}");
    assert_contains(plan_of(BLOCK_STEP "run: a ${{ fromJSON('[1]') }}"), "'run':'a Array'");
    assert_contains(plan_of(BLOCK_STEP "run: ${{ 1"), "(Line: 5, Col: 14): The expression is not closed.");
    assert_contains(plan_of(BLOCK_STEP "run: ${{ insert a (b c) 'd e' }}"), "Actual parameter count: 3");
}

TEST(an_opener_is_found_by_collation) {
    assert_contains(plan_of(STEPS("run: \"$\\u00AD{{ 1 }}\"")), "Unexpected symbol: '{'");
    assert_contains(plan_of(STEPS("run: \"${{\\u0301 1 }}\"")), "'run':'${{\xCC\x81 1 }}'");
    assert_contains(plan_of(STEPS("run: \"${{\\u200D\\u0301 1 }}\"")), "'run':'${{");
    assert_contains(plan_of(STEPS("run: \"\\u0600${{ 1 }}\"")), "${{ 1 }}'");
    assert_loads(STEPS("uses: \".\\0/x\""));
    assert_contains(plan_of(STEPS("uses: \"./\\u0301\"")), "Expected format {org}/{repo}[/path]@ref.");
}

TEST(a_condition_with_text_around_its_braces_is_a_string) {
    assert_contains(plan_of(BLOCK_STEP "run: x\n        if: ${{ 'a' }} == 'b'"), "'if':true,'run':'x'");
    assert_contains(plan_of(BLOCK_STEP "run: x\n        if: |\n          ${{ false }}\n"),
                    "'if':true,'run':'x'");
    assert_contains(plan_of(BLOCK_STEP "run: x\n        if: |-\n          ${{ false }}\n"),
                    "'if':false,'run':'x'");
    assert_contains(plan_of(BLOCK_STEP "run: x\n        if: ${{ 'false' }}"), "'if':false,'run':'x'");
}

TEST(a_status_function_takes_away_the_implicit_success) {
    question asked = {
        STEPS("{run: a}, {run: b, if: 1}, {run: c, if: failure()}, {run: d, if: '!cancelled()'},"
              "{run: e, if: \"hashFiles('x') == ''\"}"),
        .view = LOCKSTEP_WORKFLOW_PLAN};
    const char *const expected[] = {"11011", "00110", "00000"};
    for (size_t status = 0; status < LS_COUNT(expected); status++) {
        asked.job_status = (lockstep_workflow_job_status)status;
        lockstep_text plan = ask(asked);
        for (size_t i = 0; expected[status][i]; i++)
            assert_contains(plan, test_format("'if':%s,'run':'%c'",
                                              expected[status][i] == '1' ? "true" : "false", 'a' + (int)i));
    }
}

TEST(each_key_has_its_own_names) {
    assert_text(
        plan_of(JOB("if: matrix.a == 1")),
        "main.yml (Line: 1, Col: 28): Unrecognized named-value: 'matrix'. Located at position 1 within "
        "expression: matrix.a == 1");
    assert_loads(JOB("if: success('b')"));
    assert_contains(plan_of(STEPS("{run: x, if: success('b')}")), "Too many parameters supplied");
    assert_contains(plan_of(STEPS("{run: x, if: secrets.A}")), "Unrecognized named-value: 'secrets'");
    assert_contains(plan_of(STEPS("{uses: '${{ 1 }}'}")),
                    "A template expression is not allowed in this context");
}

TEST(scalars_follow_the_core_schema) {
    assert_text(matrices_of(MATRIX("v: [on, 010, 0b10, 3.10]")),
                "{'a':[{'v':'on'},{'v':10},{'v':'0b10'},{'v':3.1}]}");
    assert_text(
        matrices_of(MATRIX("v: [[0xFFFFFFFF, 0o17, 1_000, -0, -.inf, .NaN, ~, TRUE, !!str 1, !!float 1]]")),
        "{'a':[{'v':[-1,15,'1_000',-0.0,'-Infinity','NaN',null,true,'1',1]}]}");
}

TEST(aliases_copy_but_do_not_merge) {
    assert_contains(plan_of(STEPS("{uses: a/b@c, with: &w {k: 1}}, {uses: d/e@f, with: *w}")),
                    "'uses':'d/e@f','with':{'k':'1'}");
    assert_text(plan_of(STEPS("&s {run: x}, {<<: *s}")),
                "main.yml (Line: 1, Col: 46): Unexpected value '<<'");
    // An alias inside a copy finds the latest anchor of its name.
    assert_text(matrices_of(MATRIX("v: [[&x 1, &y [*x], &x 2, *y]]")), "{'a':[{'v':[1,[1],2,[2]]}]}");
}

TEST(an_error_in_the_rules_comes_before_a_later_one_in_the_yaml) {
    assert_text(plan_of("nope: 1\nname: \"\\/\""), "main.yml (Line: 1, Col: 1): Unexpected value 'nope'");
    assert_text(plan_of("nope: \"\\/\""),
                "main.yml: (Line: 1, Col: 7, Idx: 6) - (Line: 1, Col: 8, Idx: 7): While "
                "parsing a quoted scalar, find unknown escape character.");
    assert_text(plan_of("on: {\xF0\x9F\x98\x80: 1, a: *b}"), "main.yml: Unknown anchor 'b'");
    assert_text(plan_of("on: {\xF0\x9F\x98\x80: 1, '': 2}"),
                "main.yml (Line: 1, Col: 13): Unexpected value ''");
}

TEST(a_tag_may_have_escapes) {
    assert_contains(plan_of("name: !a%C3%41 x"),
                    "While parsing a tag, find an incorrect trailing UTF-8 octet.");
    assert_contains(plan_of("name: !a%ED%A0%80 x"), "While parsing a tag, find an incorrect UTF-8 sequence.");
    assert_text(plan_of("name: !a%C0%80 x"), "main.yml: Unexpected tag '!a\xEF\xBF\xBD\xEF\xBF\xBD'");
}

TEST(an_empty_key_in_brackets_swallows_the_next_token) {
    assert_contains(plan_of(MATRIX("v: [? : 1]")), "did not find expected ',' or ']'.");
    assert_loads("on: [? ]]\n" JOB(""));
}

TEST(filters_compare_loosely_and_by_leaves) {
    assert_text(matrices_of(MATRIX("v: [0, '', x, {k: 1, l: 2}], exclude: [{v: false}, {V: {k: '1'}}]")),
                "{'a':[{'v':'x'}]}");
    assert_text(matrices_of(MATRIX("v: [1], exclude: [{v: 1}]")), "{'a':[null]}");
    // A filter's number is rounded to 15 digits, and the vector's is not.
    assert_text(matrices_of(MATRIX("v: [0.1234567890123456], exclude: [{v: 0.1234567890123456}]")),
                "{'a':[{'v':0.1234567890123456}]}");
    assert_contains(matrices_of(test_format(MATRIX("v: [1], include: [%s]"), repeated("{k: %zu},", 20))),
                    "[{'v':1,'k':19}]");
}

TEST(a_runs_name_lists_its_values) {
    assert_contains(plan_of(MATRIX("v: [{k: [1, ~, x]}], include: [{extra: 2}]")), "'name':'a (1, x)'");
    assert_contains(plan_of(test_format(MATRIX("v: [%s]"), repeated("x", 97))),
                    test_format("'name':'a (%s...'", repeated("x", 94)));
    assert_contains(plan_of(JOB("name: '${{ matrix.v }}!', strategy: {matrix: {v: [1]}}")), "'name':'1!'");
}

TEST(env_is_laid_in_layers_and_keeps_case) {
    assert_contains(plan_of("env: {A: 1, B: 1}\n" JOB(
                        "env: {a: 2, B: 2}, steps: [{env: {A: '${{ env.a }}3'}, run: '${{ env.A }}'}]")),
                    "'env':{'A':'1','B':'2','a':'2'},'steps':[{'env':{'A':'23'},'if':true,'run':'23'}]");
}

TEST(repeated_keys_are_found_in_a_long_mapping) {
    assert_contains(plan_of(test_format("env: {%s \xC3\xA9: 1, \xC3\x89: 2}", repeated("k%zu: 1,", 40))),
                    "'\xC3\x89' is already defined");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_with_expressions_is_one_call_of_format),
        cmocka_unit_test(an_opener_is_found_by_collation),
        cmocka_unit_test(a_condition_with_text_around_its_braces_is_a_string),
        cmocka_unit_test(a_status_function_takes_away_the_implicit_success),
        cmocka_unit_test(each_key_has_its_own_names),
        cmocka_unit_test(scalars_follow_the_core_schema),
        cmocka_unit_test(aliases_copy_but_do_not_merge),
        cmocka_unit_test(an_error_in_the_rules_comes_before_a_later_one_in_the_yaml),
        cmocka_unit_test(a_tag_may_have_escapes),
        cmocka_unit_test(an_empty_key_in_brackets_swallows_the_next_token),
        cmocka_unit_test(filters_compare_loosely_and_by_leaves),
        cmocka_unit_test(a_runs_name_lists_its_values),
        cmocka_unit_test(env_is_laid_in_layers_and_keeps_case),
        cmocka_unit_test(repeated_keys_are_found_in_a_long_mapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
