// The runner's limits, the embedder's budget, failed allocations and small stacks.
#include "job.h"

#include <stdlib.h>

#define TOO_DEEP "Exceeded max expression depth 50"
#define TOO_LONG "Exceeded max expression length 21000"

static const char *nested(const char *before, const char *middle, const char *after, size_t count) {
    return test_format("%s%s%s", repeated(before, count), middle, repeated(after, count));
}

// A string of 2 to the power of `count` characters.
static const char *doubled(size_t count) {
    return nested("format('{0}{0}', ", "'x'", ")", count);
}

TEST(length_counts_utf16_units) {
    job self = job_open(DEFAULTS);
    assert_int_equal(job_status(&self, test_format("'%s'", repeated("語", 20998))), LOCKSTEP_EXPR_OK);
    assert_int_equal(job_status(&self, test_format("'%s'", repeated("🚀", 10499))), LOCKSTEP_EXPR_OK);
    assert_text(job_answer(&self, test_format("'%s' ", repeated("🚀", 10499))), TOO_LONG);
    assert_text(job_answer(&self, repeated(" ", 100000)), TOO_LONG);
    lockstep_expr_tree *tree = NULL;
    assert_int_equal(lockstep_expr_parse(self.engine, NULL, repeated(" ", 21001), 21001, &tree),
                     LOCKSTEP_EXPR_PARSE_ERROR);
    job_close(&self);
}

TEST(depth_is_that_of_the_tree) {
    job self = job_open(DEFAULTS);
    assert_text(job_answer(&self, nested("!", "1", "", 49)), "false");
    assert_text(job_answer(&self, nested("!", "1", "", 50)), TOO_DEEP);
    assert_text(job_answer(&self, nested("", "env", ".a", 49)), "null");
    assert_text(job_answer(&self, nested("", "env", ".a", 50)), TOO_DEEP);
    assert_text(job_answer(&self, nested("1&&(", "2", ")", 4000)), "2");
    job_close(&self);
}

TEST(a_call_takes_255_arguments) {
    job self = job_open(DEFAULTS);
    assert_text(job_answer(&self, test_format("format('{253}'%s, 7)", repeated(",0", 253))), "\"7\"");
    assert_contains(job_answer(&self, test_format("format(''%s)", repeated(",0", 255))),
                    "Too many parameters");
    job_close(&self);
}

TEST(memory_is_counted_as_the_runner_counts_it) {
    job tiny = job_open((lockstep_expr_options){.max_memory = 32});
    assert_text(job_answer(&tiny, "'a🚀'"), "\"a🚀\"");
    assert_text(job_answer(&tiny, "'ab🚀'"), TOO_MUCH_MEMORY "'ab🚀'");
    job_close(&tiny);

    job library = job_open(DEFAULTS);
    assert_int_equal(job_status(&library, doubled(18)), LOCKSTEP_EXPR_OK);
    assert_contains(job_answer(&library, doubled(19)), TOO_MUCH_MEMORY);
    job_close(&library);

    job real = job_open((lockstep_expr_options){.max_memory = LOCKSTEP_EXPR_JOB_MEMORY});
    assert_int_equal(job_status(&real, doubled(22)), LOCKSTEP_EXPR_OK);
    assert_contains(job_answer(&real, doubled(48)), TOO_MUCH_MEMORY);
    job_close(&real);
}

TEST(a_spent_budget_stops_one_call_only) {
    static const struct {
        lockstep_budget budget;
        lockstep_stop stop;
    } examples[] = {{{.max_depth = 10}, LOCKSTEP_STOP_DEPTH},
                    {{.max_steps = 1000}, LOCKSTEP_STOP_STEPS},
                    {{.max_bytes = 50000}, LOCKSTEP_STOP_BYTES}};
    for (size_t i = 0; i < LS_COUNT(examples); i++) {
        job self = job_open((lockstep_expr_options){.budget = examples[i].budget});
        assert_text(job_answer(&self, doubled(17)), lockstep_stop_message(examples[i].stop));
        assert_int_equal(lockstep_expr_engine_error(self.engine)->status, LOCKSTEP_EXPR_LIMIT);
        assert_text(job_answer(&self, doubled(2)), "\"xxxx\"");
        job_close(&self);
    }
}

TEST(work_towards_a_boolean_is_not_kept) {
    job self = job_open((lockstep_expr_options){.budget.max_bytes = 1000000});
    const char *test = test_format("contains(%s, 'y') || ", doubled(15));
    assert_text(job_answer(&self, nested(test, "1", "", 60)), "1");
    job_close(&self);
}

static bool cancel_at_third_poll(void *polls) {
    return ++*(int *)polls == 3;
}

TEST(work_can_be_cancelled) {
    int polls = 0;
    job self = job_open(
        (lockstep_expr_options){.budget = {.is_cancelled = cancel_at_third_poll, .cancel_context = &polls}});
    const char *source = nested(test_format("%s && ", doubled(12)), "1", "", 50);
    assert_int_equal(job_status(&self, source), LOCKSTEP_EXPR_CANCELLED);
    assert_int_equal(polls, 3);
    assert_text(job_answer(&self, source), "1");
    job_close(&self);
}

static void *count_allocations(void *count, void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    ++*(int *)count;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

TEST(an_everyday_expression_allocates_nothing) {
    int count = 0;
    job self = job_open((lockstep_expr_options){.allocator = {count_allocations, &count}});
    assert_text(
        job_answer(&self,
                   "contains(fromJSON(env.LIST), 'b') && format('{0}-{1}', runner.os, join(needs.*.x))"),
        "\"Linux-\"");
    assert_int_equal(count, 1); // the engine itself
    job_close(&self);
}

// ---- Failed allocations ----

typedef struct trial {
    lockstep_text source;
    lockstep_value data;
    lockstep_expr_status expected;
} trial;

static lockstep_expr_status use_every_call(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                           const trial *self) {
    lockstep_text source = self->source;
    const lockstep_expr_token *tokens = NULL;
    size_t count = 0;
    lockstep_expr_tree *tree = NULL;
    lockstep_value value;
    lockstep_text text;
    lockstep_expr_status status = lockstep_expr_tokenize(engine, source.data, source.length, &tokens, &count);
    if (!status) status = lockstep_expr_parse(engine, context, source.data, source.length, &tree);
    if (!status) status = lockstep_expr_print(engine, lockstep_expr_tree_root(tree), &text);
    if (!status) status = lockstep_expr_evaluate(engine, context, tree, &value);
    if (!status) status = lockstep_expr_to_json(engine, value, &text);
    if (!status) status = lockstep_expr_run(engine, context, source.data, source.length, &value);
    if (!status) status = lockstep_expr_to_string(engine, value, &text);
    lockstep_expr_tree_free(tree);
    return status;
}

static bool try_with(const lockstep_allocator *allocator, void *argument) {
    const trial *self = argument;
    lockstep_expr_context *context = lockstep_expr_context_new(allocator);
    bool ready = context && lockstep_expr_context_set_job_functions(context);
    for (int i = 0; ready && i < 100; i++) {
        char name[] = {'d', (char)('0' + i / 10), (char)('0' + i % 10), '\0'};
        ready = lockstep_expr_context_set_value(context, name, self->data);
    }
    lockstep_expr_engine *engine =
        ready ? lockstep_expr_engine_new(&(lockstep_expr_options){.allocator = *allocator}) : NULL;
    lockstep_expr_status status = engine ? use_every_call(engine, context, self) : LOCKSTEP_EXPR_NO_MEMORY;
    lockstep_expr_engine_free(engine);
    lockstep_expr_context_free(context);
    if (status != LOCKSTEP_EXPR_NO_MEMORY) assert_int_equal(status, self->expected);
    return status != LOCKSTEP_EXPR_NO_MEMORY;
}

TEST(every_failed_allocation_is_reported) {
    job self = job_open(DEFAULTS);
    lockstep_value data =
        job_json(&self, ls_text_of(test_format("[%s0]", repeated("{\"a\":[\"text\",1.5]},", 1200))));
    // Each is big enough to outgrow the engine's own storage.
    const struct {
        const char *source;
        lockstep_expr_status expected;
    } examples[] = {
        {"fromJSON(toJSON(d00)).*.a", LOCKSTEP_EXPR_OK},
        {"format('{0}{0}', join(d01.*.a.*, '--'))", LOCKSTEP_EXPR_OK},
        {"contains(d02.*.a.*, 'x') || hashFiles(toJSON(d03))", LOCKSTEP_EXPR_OK},
        {nested("(1).* && !d04[0] || (", "'it''s'", ")", 400), LOCKSTEP_EXPR_OK},
        {nested("format('{0}', 1) && join(2) && ", "3", "", 300), LOCKSTEP_EXPR_OK},
        {test_format("'%s'", repeated("''", 10000)), LOCKSTEP_EXPR_OK},
        {nested("(", "nobody", ")", 2000), LOCKSTEP_EXPR_PARSE_ERROR},
        {"format(toJSON(d05))", LOCKSTEP_EXPR_EVAL_ERROR},
        {"fromJSON(format('[{0}', toJSON(d06)))", LOCKSTEP_EXPR_EVAL_ERROR},
        {doubled(40), LOCKSTEP_EXPR_EVAL_ERROR},
    };
    for (size_t i = 0; i < LS_COUNT(examples); i++)
        test_fail_each_allocation(try_with,
                                  &(trial){ls_text_of(examples[i].source), data, examples[i].expected});
    job_close(&self);
}

// ---- Small stacks ----

typedef struct stack_trial {
    job *job;
    const char *source;
    lockstep_expr_status status;
} stack_trial;

static void *run_trial(void *argument) {
    stack_trial *self = argument;
    self->status = job_status(self->job, self->source);
    return NULL;
}

TEST(the_deepest_inputs_fit_a_small_stack) {
    job self = job_open((lockstep_expr_options){.max_memory = SIZE_MAX, .budget.max_depth = SIZE_MAX});
    lockstep_value value = lockstep_value_null();
    for (int depth = 1; depth <= 513; depth++) {
        assert_true(lockstep_value_array(self.arena, &value, 1, &value));
        assert_true(lockstep_expr_context_set_value(self.context, depth <= 512 ? "deep" : "deeper", value));
    }
    const char *json = test_format("fromJSON('%s')", nested("[", "", "]", 64));
    const stack_trial examples[] = {
        {&self, nested("(", "1", ")", 10499), LOCKSTEP_EXPR_OK},
        {&self, nested("!", "1", "", 20999), LOCKSTEP_EXPR_PARSE_ERROR},
        {&self, nested("env[", "1", "]", 4000), LOCKSTEP_EXPR_PARSE_ERROR},
        {&self, nested("1<", "1", "", 10000), LOCKSTEP_EXPR_PARSE_ERROR},
        {&self, nested("format('{0}',", json, ")", 48), LOCKSTEP_EXPR_OK},
        {&self, nested("format('{0}',", "toJSON(deep)", ")", 48), LOCKSTEP_EXPR_OK},
        {&self, "toJSON(deeper)", LOCKSTEP_EXPR_LIMIT},
    };
    for (size_t i = 0; i < LS_COUNT(examples); i++) {
        stack_trial tried = {&self, examples[i].source, LOCKSTEP_EXPR_EMPTY};
        test_on_small_stack(run_trial, &tried);
        assert_int_equal(tried.status, examples[i].status);
    }
    job_close(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(length_counts_utf16_units),
        cmocka_unit_test(depth_is_that_of_the_tree),
        cmocka_unit_test(a_call_takes_255_arguments),
        cmocka_unit_test(memory_is_counted_as_the_runner_counts_it),
        cmocka_unit_test(a_spent_budget_stops_one_call_only),
        cmocka_unit_test(work_towards_a_boolean_is_not_kept),
        cmocka_unit_test(work_can_be_cancelled),
        cmocka_unit_test(an_everyday_expression_allocates_nothing),
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(the_deepest_inputs_fit_a_small_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
