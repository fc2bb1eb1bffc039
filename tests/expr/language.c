// The language, a line for each rule. The recordings in corpora/ hold the engine to the runner at large.
#include "job.h"

typedef struct example {
    const char *source;
    const char *answer; // as JSON, or the message
} example;

static void check(lockstep_expr_options options, const example *examples, size_t count) {
    job self = job_open(options);
    for (size_t i = 0; i < count; i++) assert_text(job_answer(&self, examples[i].source), examples[i].answer);
    job_close(&self);
}

TEST(literals) {
    static const example examples[] = {
        {"0.00001", "1E-05"},
        {"1e15", "1E+15"},
        {"0.30000000000000004", "0.3"},
        {"-0", "-0"},
        {".5", "0.5"},
        {"+1.", "1"},
        {"0xffffffff", "-1"},
        {"0o17", "15"},
        {"1e309", "Infinity"},
        {"-infinity", "-Infinity"},
        {"NaN", "NaN"},
        {"'it''s'", "\"it's\""},
        {"\xc2\x85null\xe3\x80\x80", "null"},
    };
    check(DEFAULTS, examples, LS_COUNT(examples));
}

TEST(operators) {
    static const example examples[] = {
        {"' 0x10 ' == 16", "true"},
        {"null == ''", "true"},
        {"'true' == true", "false"},
        {"NaN != NaN", "true"},
        {"'_' < 'a'", "false"},
        {"'É' == 'é'", "true"},
        {"'ß' == 'SS'", "false"},
        {"github >= github", "true"},
        {"fromJSON('[]') == fromJSON('[]')", "false"},
        {"0 || '' || 'last'", "\"last\""},
        {"1 && '' && fromJSON('{')", "\"\""},
        {"!0 == 1 < 2", "true"},
    };
    check(DEFAULTS, examples, LS_COUNT(examples));
}

TEST(indexes_and_filters) {
    static const example examples[] = {
        {"GITHUB.Event_Name", "\"pull_request\""},
        {"vars[1.5]", "\"one and a half\""},
        {"vars['*']", "\"star\""},
        {"vars[github]", "null"},
        {"matrix.numbers['1.9']", "1"},
        {"matrix.numbers[-1]", "null"},
        {"github.ref[fromJSON('{')]", "null"},
        {"github.ref.*", "[]"},
        {"join(github.event.commits.*.id)", "\"a1,b2,c3\""},
        {"join(matrix.grid.*.*)", "\"1,2,3,Array\""},
        {"join(matrix.grid[*][0])", "\"1,3\""},
        {"join(needs.*.outputs.*.missing)", "\"\""},
    };
    check(DEFAULTS, examples, LS_COUNT(examples));
}

TEST(functions) {
    static const example examples[] = {
        {"contains(12345, 34) && startsWith(true, 'TR') && endsWith('é', 'É')", "true"},
        {"contains(matrix.numbers, '0.5')", "true"},
        {"contains(github, fromJSON('{'))", "false"},
        {"case(false, fromJSON('{'), true, 2, fromJSON('{'))", "2"},
        {"case(1, 2, 3)", "case predicate must evaluate to a boolean value"},
        {"join(github.event.repository.topics, github)", "\"c,CI,parser\""},
        {"join(1, fromJSON('{'))", "\"1\""},
        {"format('{1}', fromJSON('{'), 2)", "\"2\""},
        {"format('{0:}}', 1)", "The following format string is invalid: {0:}}"},
        {"format('{{{00}}}', 1)", "\"{1}\""},
        {"format('{1}', 1)", "The following format string references more arguments than were supplied: {1}"},
        {"format('{0:a}}b}', 1)", "The format specifiers 'a}b' are not valid for objects of type 'Number'"},
        {"fromJSON('010')", "8"},
        {"fromJSON('{a:[1,{}]}')", "{\n  \"a\": [\n    1,\n    {}\n  ]\n}"},
        {"success() && always() && !failure() && !cancelled() && hashFiles('a', 'b')", "\"\""},
    };
    check(DEFAULTS, examples, LS_COUNT(examples));
}

TEST(parse_errors_are_placed_in_utf16_units) {
    static const struct {
        const char *source, *problem;
        int position;
    } examples[] = {
        {"'🚀' = 1", "Unexpected symbol: '='", 6},
        {"'open", "Unexpected symbol: ''open'", 1},
        {"0b1", "Unexpected symbol: '0b1'", 1},
        {"'a'.b", "Unexpected symbol: '.'", 4},
        {"(1]", "Unexpected symbol: ']'", 3},
        {"(1 &&", "Unexpected end of expression: '&&'", 4},
        {"True", "Unrecognized named-value: 'True'", 1},
        {"!nope ()", "Unrecognized function: 'nope'", 2},
        {"join()", "Too few parameters supplied: '('", 5},
        {"success(1)", "Too many parameters supplied: '('", 8},
    };
    job self = job_open(DEFAULTS);
    for (size_t i = 0; i < LS_COUNT(examples); i++)
        assert_text(job_answer(&self, examples[i].source),
                    test_format("%s. Located at position %d within expression: %s", examples[i].problem,
                                examples[i].position, examples[i].source));
    job_close(&self);
}

TEST(a_memory_error_quotes_the_tree) {
    static const example runner = {"needs.*['result'] == -0.0", TOO_MUCH_MEMORY "(needs[*].result == -0)"};
    static const example next = {"needs.*['result'] == -0.0", TOO_MUCH_MEMORY "(needs.*.result == -0)"};
    check((lockstep_expr_options){.max_memory = 100}, &runner, 1);
    check((lockstep_expr_options){.max_memory = 100, .dialect = LOCKSTEP_EXPR_RUNNER_NEXT}, &next, 1);
}

TEST(the_newer_engine) {
    static const example lenient[] = {
        {"-0", "0"}, {"fromJSON('{')", "Error parsing fromJson"}, {"fromJSON('010')", "8"}};
    check((lockstep_expr_options){.dialect = LOCKSTEP_EXPR_RUNNER_NEXT}, lenient, LS_COUNT(lenient));

    job strict = job_open((lockstep_expr_options){.dialect = LOCKSTEP_EXPR_RUNNER_NEXT, .strict_json = true});
    assert_text(job_answer(&strict, "fromJSON('10')"), "10");
    assert_contains(job_answer(&strict, "fromJSON('010')"), "Error parsing fromJson: ");
    job_close(&strict);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals),
        cmocka_unit_test(operators),
        cmocka_unit_test(indexes_and_filters),
        cmocka_unit_test(functions),
        cmocka_unit_test(parse_errors_are_placed_in_utf16_units),
        cmocka_unit_test(a_memory_error_quotes_the_tree),
        cmocka_unit_test(the_newer_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
