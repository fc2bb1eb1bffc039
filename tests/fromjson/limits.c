// Limits, budgets, failing allocations and a small stack.
#include "support/support.h"

#include <lockstep/fromjson.h>

typedef struct job {
    const char *text;
    lockstep_fromjson_dialect dialect;
    lockstep_budget budget;
    lockstep_fromjson_status status; // expected, or found
    lockstep_stop stop;
} job;

static job run_with(const lockstep_allocator *allocator, job self) {
    lockstep_arena *arena = lockstep_arena_new(allocator, &self.budget);
    if (!arena) return (job){.status = LOCKSTEP_FROMJSON_STOPPED, .stop = LOCKSTEP_STOP_OUT_OF_MEMORY};
    lockstep_value value;
    lockstep_fromjson_error error = {0};
    lockstep_fromjson_options options = {.dialect = self.dialect};
    self.status = lockstep_fromjson(arena, self.text, strlen(self.text), &options, &value, &error);
    self.stop = error.stop;
    lockstep_arena_free(arena);
    return self;
}

static const char *repeat(const char *part, size_t count) {
    ls_buffer out = {0};
    while (count--) ls_buffer_append_string(&out, part);
    const char *text = test_format("%s", ls_buffer_text(&out).data);
    ls_buffer_free(&out);
    return text;
}

static const char *nest(const char *open, const char *close, size_t depth) {
    return test_format("%s1%s", repeat(open, depth), repeat(close, depth));
}

static void *run_in_place(void *context) {
    job *self = context;
    *self = run_with(NULL, *self);
    return NULL;
}

static bool accepts(lockstep_fromjson_dialect dialect, const char *text) {
    job self = {.text = text, .dialect = dialect};
    test_on_small_stack(run_in_place, &self);
    assert_int_not_equal(self.status, LOCKSTEP_FROMJSON_STOPPED);
    return self.status == LOCKSTEP_FROMJSON_OK;
}

static void assert_deepest(lockstep_fromjson_dialect dialect, const char *open, const char *close,
                           size_t depth) {
    assert_true(accepts(dialect, nest(open, close, depth)));
    assert_false(accepts(dialect, nest(open, close, depth + 1)));
    assert_false(accepts(dialect, repeat(open, 100000)));
}

TEST(nesting_is_bounded_and_fits_a_small_stack) {
    assert_deepest(LOCKSTEP_FROMJSON_LEGACY, "[", "]", 64);
    assert_deepest(LOCKSTEP_FROMJSON_LEGACY, "{a:", "}", 64);
    assert_deepest(LOCKSTEP_FROMJSON_NEXT, "new A(", ")", 64);
    assert_deepest(LOCKSTEP_FROMJSON_STRICT, "[", "]", 100);
    assert_deepest(LOCKSTEP_FROMJSON_STRICT, "{\"a\":", "}", 100);
}

TEST(long_runs_do_not_recurse) {
    assert_true(accepts(LOCKSTEP_FROMJSON_LEGACY, test_format("[%s]", repeat("/**/", 200000))));
    assert_true(accepts(LOCKSTEP_FROMJSON_LEGACY, test_format("[%s]", repeat(",", 200000))));
    assert_true(accepts(LOCKSTEP_FROMJSON_LEGACY, test_format("'%s'", repeat("\\ud800", 200000))));
    assert_true(accepts(LOCKSTEP_FROMJSON_LEGACY, test_format("0.%s", repeat("9", 200000))));
}

TEST(an_integer_has_at_most_380_characters) {
    assert_true(accepts(LOCKSTEP_FROMJSON_LEGACY, repeat("9", 380)));
    assert_false(accepts(LOCKSTEP_FROMJSON_LEGACY, repeat("9", 381)));
    assert_false(accepts(LOCKSTEP_FROMJSON_LEGACY, test_format("-%s", repeat("9", 380))));
    assert_true(accepts(LOCKSTEP_FROMJSON_STRICT, repeat("9", 381)));
}

static bool cancel_on_second_poll(void *context) {
    int *polls = context;
    return ++*polls == 2;
}

TEST(each_bound_of_the_budget_stops_a_reading) {
    const char *text = test_format("[%s1]", repeat("[[1]],", 5000));
    for (int strict = 0; strict < 2; strict++) {
        int polls = 0;
        const job bounds[] = {
            {.budget.max_depth = 2, .stop = LOCKSTEP_STOP_DEPTH},
            {.budget.max_depth = 3},
            {.budget.max_steps = 10, .stop = LOCKSTEP_STOP_STEPS},
            {.budget.max_steps = 10000, .stop = LOCKSTEP_STOP_STEPS},
            {.budget.max_steps = 20000},
            {.budget.max_bytes = 100000, .stop = LOCKSTEP_STOP_BYTES},
            {.budget.max_bytes = 1000000},
            {.budget = {.is_cancelled = cancel_on_second_poll, .cancel_context = &polls},
             .stop = LOCKSTEP_STOP_CANCELLED},
        };
        for (size_t i = 0; i < LS_COUNT(bounds); i++) {
            lockstep_fromjson_dialect dialect = strict ? LOCKSTEP_FROMJSON_STRICT : LOCKSTEP_FROMJSON_LEGACY;
            job done = run_with(NULL, (job){.text = text, .dialect = dialect, .budget = bounds[i].budget});
            assert_int_equal(done.stop, bounds[i].stop);
            assert_int_equal(done.status, done.stop ? LOCKSTEP_FROMJSON_STOPPED : LOCKSTEP_FROMJSON_OK);
        }
    }
}

static bool run_disturbed(const lockstep_allocator *allocator, void *context) {
    const job *expected = context;
    job done = run_with(allocator, *expected);
    if (done.stop == LOCKSTEP_STOP_OUT_OF_MEMORY) return false;
    assert_int_equal(done.status, expected->status);
    return true;
}

// Each text outgrows the reader's own storage, and makes the arena grow for a different kind of object.
TEST(every_failed_allocation_is_reported) {
    const char *escapes = repeat("ab\\n\\u00e9", 2000);
    const char *json[] = {
        test_format("[%s1]", repeat("[1,2,3],", 600)),
        test_format("[%s1]", repeat("{\"a\":1,\"A\":2,\"a\":3},", 300)),
        test_format("{%s\"a\":1}", repeat("\"a\":1,\"A\":2,", 300)),
        test_format("{\"%s\":\"%s%s\"}", escapes, escapes, escapes),
    };
    for (size_t i = 0; i < LS_COUNT(json); i++) {
        test_fail_each_allocation(run_disturbed, &(job){.text = json[i]});
        test_fail_each_allocation(run_disturbed,
                                  &(job){.text = json[i], .dialect = LOCKSTEP_FROMJSON_STRICT});
    }
    job others[] = {
        {.text = test_format("new A(%s)", repeat("1,", 2000))},
        {.text = test_format("new A(%s)", repeat(test_format("%s,{a:1.5},", repeat("9", 300)), 50))},
        {.text = test_format("{'%s':?", escapes), .status = LOCKSTEP_FROMJSON_INVALID},
        {.text = test_format("tr%s", escapes),
         .dialect = LOCKSTEP_FROMJSON_STRICT,
         .status = LOCKSTEP_FROMJSON_INVALID},
    };
    for (size_t i = 0; i < LS_COUNT(others); i++) test_fail_each_allocation(run_disturbed, &others[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nesting_is_bounded_and_fits_a_small_stack),
        cmocka_unit_test(long_runs_do_not_recurse),
        cmocka_unit_test(an_integer_has_at_most_380_characters),
        cmocka_unit_test(each_bound_of_the_budget_stops_a_reading),
        cmocka_unit_test(every_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
