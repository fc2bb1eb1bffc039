// Contexts, reusable trees, extension functions and errors, as an embedder uses them.
#include "job.h"

#include <pthread.h>
#include <stdlib.h>

static lockstep_expr_tree *parse(job *self, const lockstep_expr_context *context, const char *source) {
    lockstep_expr_tree *tree = NULL;
    assert_int_equal(lockstep_expr_parse(self->engine, context, source, strlen(source), &tree),
                     LOCKSTEP_EXPR_OK);
    return tree;
}

TEST(a_tree_outlives_its_source_context_and_engine) {
    job first = job_open(DEFAULTS);
    char *source = strdup("format('it''s {0}', matrix)");
    lockstep_expr_tree *tree = parse(&first, first.context, source);
    free(source);
    job_close(&first);

    job self = job_open(DEFAULTS);
    for (int i = 0; i < 100; i++) {
        lockstep_value value;
        assert_true(lockstep_expr_context_set_value(self.context, "MATRIX", lockstep_value_number(i)));
        assert_int_equal(lockstep_expr_evaluate(self.engine, self.context, tree, &value), LOCKSTEP_EXPR_OK);
        assert_text(ls_text(value.as.string, value.length), test_format("it's %d", i));
    }
    lockstep_expr_tree_free(tree);
    job_close(&self);
}

TEST(names_may_be_left_open_until_evaluation) {
    static const struct {
        const char *source, *message;
    } examples[] = {{"nobody.home", ""},
                    {"nope(1)", "Unrecognized function: 'nope'"},
                    {"success(1)", "Wrong number of parameters supplied: 'success'"},
                    {"hashFiles()", "Wrong number of parameters supplied: 'hashFiles'"},
                    {" ", "The expression is empty"}};
    job self = job_open(DEFAULTS);
    for (size_t i = 0; i < LS_COUNT(examples); i++) {
        lockstep_expr_tree *tree = parse(&self, NULL, examples[i].source);
        lockstep_value value;
        lockstep_expr_evaluate(self.engine, self.context, tree, &value);
        assert_text(lockstep_expr_engine_error(self.engine)->message, examples[i].message);
        assert_int_equal(value.kind, LOCKSTEP_KIND_NULL);
        lockstep_expr_tree_free(tree);
    }
    job_close(&self);
}

TEST(everything_optional_may_be_null) {
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    lockstep_value value;
    lockstep_expr_tree *tree = NULL;
    assert_int_equal(lockstep_expr_run(engine, NULL, NULL, 0, &value), LOCKSTEP_EXPR_EMPTY);
    assert_int_equal(lockstep_expr_run(engine, NULL, "a", 1, &value), LOCKSTEP_EXPR_PARSE_ERROR);
    assert_int_equal(lockstep_expr_parse(engine, NULL, NULL, 0, &tree), LOCKSTEP_EXPR_OK);
    assert_null(lockstep_expr_tree_root(tree));
    assert_int_equal(lockstep_expr_evaluate(engine, NULL, tree, &value), LOCKSTEP_EXPR_EMPTY);
    lockstep_expr_tree_free(tree);
    lockstep_expr_engine_free(engine);
    lockstep_expr_engine_free(NULL);
    lockstep_expr_context_free(NULL);
    lockstep_expr_tree_free(NULL);
}

TEST(an_object_may_keep_the_case_of_its_keys) {
    job self = job_open(DEFAULTS);
    lockstep_member members[] = {{"Path", 4, 0, lockstep_value_number(1)},
                                 {"PATH", 4, 0, lockstep_value_number(2)}};
    lockstep_value env;
    assert_true(lockstep_value_object(self.arena, members, 2, LOCKSTEP_KEYS_EXACT, &env));
    assert_true(lockstep_expr_context_set_value(self.context, "env", env));
    assert_text(job_answer(&self, "format('{0},{1},{2}', ENV.Path, env['PATH'], env.path)"), "\"1,2,\"");
    assert_text(job_answer(&self, "join(env.*)"), "\"1,2\"");
    job_close(&self);
}

TEST(a_context_holds_many_names) {
    job self = job_open(DEFAULTS);
    for (int i = 0; i < 2000; i++)
        assert_true(
            lockstep_expr_context_set_value(self.context, test_format("n%d", i), lockstep_value_number(i)));
    for (int i = 0; i < 2000; i++)
        assert_text(job_answer(&self, test_format("N%d", i)), test_format("%d", i));
    assert_int_equal(job_status(&self, "n2000"), LOCKSTEP_EXPR_PARSE_ERROR);
    job_close(&self);
}

// pick(n, a, b, ...) gives an array of its argument number n, and counts its calls.
static bool pick(lockstep_expr_call *call, void *data, lockstep_value *result) {
    ++*(int *)data;
    lockstep_value value;
    if (!lockstep_expr_call_argument(call, 0, &value)) return false;
    if (value.kind != LOCKSTEP_KIND_NUMBER) return lockstep_expr_call_fail(call, "pick wants a number");
    return lockstep_expr_call_argument(call, (size_t)value.as.number, &value) &&
           lockstep_value_array(lockstep_expr_call_arena(call), &value, 1, result);
}

TEST(extension_functions_are_lazy_and_can_fail) {
    job self = job_open(DEFAULTS);
    int calls = 0;
    assert_true(lockstep_expr_context_set_function(self.context, "pick", 1, 3, pick, &calls));
    assert_text(job_answer(&self, "PICK(2, pick(0), 'b')[0] || pick(0)"), "\"b\"");
    assert_int_equal(calls, 1);
    assert_text(job_answer(&self, "pick(1, case(1, 2, 3))"),
                "case predicate must evaluate to a boolean value");
    assert_text(job_answer(&self, "pick(1)"), "The function asked for an argument that it was not given");
    assert_contains(job_answer(&self, "pick(1, 2, 3, 4)"), "Too many parameters");

    assert_text(job_answer(&self, "1 && pick('x')"), "pick wants a number");
    const lockstep_expr_error *error = lockstep_expr_engine_error(self.engine);
    assert_int_equal(error->status, LOCKSTEP_EXPR_EVAL_ERROR);
    assert_int_equal(error->span.start, 5);
    assert_int_equal(error->span.end, 14);
    job_close(&self);
}

TEST(an_extension_never_overrides_a_built_in) {
    job self = job_open(DEFAULTS);
    int calls = 0;
    assert_true(lockstep_expr_context_set_function(self.context, "JOIN", 0, 9, pick, &calls));
    assert_text(job_answer(&self, "join(0)"), "\"0\"");
    assert_contains(job_answer(&self, "join()"), "Too few parameters");
    assert_int_equal(calls, 0);
    job_close(&self);
}

static bool careless(lockstep_expr_call *call, void *data, lockstep_value *result) {
    (void)data;
    if (lockstep_expr_call_count(call) == 0) return false;
    lockstep_expr_call_argument(call, 0, result);
    return true;
}

TEST(a_failure_stands_whatever_an_extension_returns) {
    job self = job_open(DEFAULTS);
    assert_true(lockstep_expr_context_set_function(self.context, "careless", 0, 1, careless, NULL));
    assert_int_equal(job_status(&self, "careless(fromJSON('{'))"), LOCKSTEP_EXPR_EVAL_ERROR);
    assert_int_equal(job_status(&self, "careless()"), LOCKSTEP_EXPR_NO_MEMORY);
    assert_int_equal(job_status(&self, "careless(1)"), LOCKSTEP_EXPR_OK);
    job_close(&self);
}

static bool dump(lockstep_expr_call *call, void *engine, lockstep_value *result) {
    lockstep_text text;
    if (!lockstep_expr_call_argument(call, 0, result) ||
        lockstep_expr_to_json(engine, *result, &text) != LOCKSTEP_EXPR_OK)
        return false;
    *result = lockstep_value_string(text.data, text.length);
    return true;
}

TEST(an_extension_may_make_text_while_its_caller_does) {
    job self = job_open(DEFAULTS);
    assert_true(lockstep_expr_context_set_function(self.context, "dump", 1, 1, dump, self.engine));
    assert_text(job_answer(&self, "format('<{0}|{1}>', dump(null), dump(job.container))"), "\"<null|{}>\"");
    job_close(&self);
}

TEST(nul_is_data_and_bad_utf8_is_refused) {
    job self = job_open(DEFAULTS);
    lockstep_value value;
    lockstep_text text;
    assert_int_equal(lockstep_expr_run(self.engine, NULL, "'a\0b'!", 5, &value), LOCKSTEP_EXPR_OK);
    assert_int_equal(lockstep_expr_to_string(self.engine, value, &text), LOCKSTEP_EXPR_OK);
    assert_texts_equal(text, LS_TEXT("a\0b"));

    assert_int_equal(lockstep_expr_run(self.engine, NULL, "a\0", 2, &value), LOCKSTEP_EXPR_PARSE_ERROR);
    const lockstep_expr_error *error = lockstep_expr_engine_error(self.engine);
    assert_texts_equal(error->message,
                       LS_TEXT("Unexpected symbol: 'a\0'. Located at position 1 within expression: a\0"));

    assert_text(job_answer(&self, "'é\xff'"), "The expression is not valid UTF-8 at byte 4");
    assert_int_equal(error->status, LOCKSTEP_EXPR_BAD_UTF8);
    assert_int_equal(error->span.start, 3);
    job_close(&self);
}

TEST(values_have_a_truth_and_a_string_form) {
    static const struct {
        const char *source, *text;
        bool truthy;
    } examples[] = {{"null", "", false},       {"NaN", "NaN", false},
                    {"-0", "-0", false},       {"''", "", false},
                    {"false", "false", false}, {"'false'", "false", true},
                    {"-2.5", "-2.5", true},    {"job.container", "Object", true},
                    {"(1).*", "Array", true}};
    job self = job_open(DEFAULTS);
    for (size_t i = 0; i < LS_COUNT(examples); i++) {
        const char *source = examples[i].source;
        lockstep_value value;
        lockstep_text text;
        assert_int_equal(lockstep_expr_run(self.engine, self.context, source, strlen(source), &value),
                         LOCKSTEP_EXPR_OK);
        assert_int_equal(lockstep_expr_truthy(value), examples[i].truthy);
        assert_int_equal(lockstep_expr_to_string(self.engine, value, &text), LOCKSTEP_EXPR_OK);
        assert_text(text, examples[i].text);
    }
    job_close(&self);
}

typedef struct worker {
    const lockstep_expr_context *context;
    const lockstep_expr_tree *tree;
    int right;
} worker;

static void *evaluate_often(void *context) {
    worker *self = context;
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    for (int i = 0; i < 1000; i++) {
        lockstep_value value;
        self->right +=
            lockstep_expr_evaluate(engine, self->context, self->tree, &value) == LOCKSTEP_EXPR_OK &&
            ls_text_is(ls_text(value.as.string, value.length), "a1,b2,c3");
    }
    lockstep_expr_engine_free(engine);
    return NULL;
}

TEST(threads_share_a_tree_and_a_context) {
    job self = job_open(DEFAULTS);
    lockstep_expr_tree *tree = parse(&self, self.context, "join(github.event.commits.*.id)");
    worker workers[2] = {{self.context, tree, 0}, {self.context, tree, 0}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, evaluate_often, &workers[0]), 0);
    evaluate_often(&workers[1]);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_int_equal(workers[0].right + workers[1].right, 2000);
    lockstep_expr_tree_free(tree);
    job_close(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_outlives_its_source_context_and_engine),
        cmocka_unit_test(names_may_be_left_open_until_evaluation),
        cmocka_unit_test(everything_optional_may_be_null),
        cmocka_unit_test(an_object_may_keep_the_case_of_its_keys),
        cmocka_unit_test(a_context_holds_many_names),
        cmocka_unit_test(extension_functions_are_lazy_and_can_fail),
        cmocka_unit_test(an_extension_never_overrides_a_built_in),
        cmocka_unit_test(a_failure_stands_whatever_an_extension_returns),
        cmocka_unit_test(an_extension_may_make_text_while_its_caller_does),
        cmocka_unit_test(nul_is_data_and_bad_utf8_is_refused),
        cmocka_unit_test(values_have_a_truth_and_a_string_form),
        cmocka_unit_test(threads_share_a_tree_and_a_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
