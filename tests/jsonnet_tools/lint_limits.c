// The linter under budgets, failing allocations and pathological input.
#include "shapes.h"

#include <lockstep/jsonnet_lint.h>

#include <stdio.h>
#include <stdlib.h>

// The file N imports N - 1, and 0 has a static error.
static bool count_down(void *context, lockstep_text from, lockstep_text path,
                       lockstep_jsonnet_import *found) {
    (void)from;
    long number = strtol(path.data, NULL, 10);
    sprintf(context, number ? "import '%ld'" : "x%ld", number - 1);
    *found = (lockstep_jsonnet_import){.found_at = path, .contents = ls_text_of(context)};
    return true;
}

static const lockstep_jsonnet_linted *lint(lockstep_text source, lockstep_jsonnet_lint_options options) {
    char contents[40];
    options.importer = (lockstep_jsonnet_importer){count_down, contents};
    return lockstep_jsonnet_lint(&(lockstep_jsonnet_lint_file){LS_TEXT("a"), source}, 1, &options);
}

static lockstep_stop stop_of(lockstep_text source, lockstep_budget budget) {
    const lockstep_jsonnet_linted *result = lint(source, (lockstep_jsonnet_lint_options){.budget = budget});
    bool is_refused = result->problem_count && result->problems[0].kind == LOCKSTEP_JSONNET_PROBLEM_STATIC;
    lockstep_stop stop = is_refused ? SHAPE_REFUSED : result->stop;
    lockstep_jsonnet_linted_free(result);
    return stop;
}

static lockstep_stop lint_within_a_gigabyte(lockstep_text source) {
    return stop_of(source, shape_budget);
}

static bool lints_alike(const lockstep_allocator *allocator, void *context) {
    const lockstep_jsonnet_linted *expected = lint(ls_text_of(context), (lockstep_jsonnet_lint_options){0});
    const lockstep_jsonnet_linted *result =
        lint(ls_text_of(context), (lockstep_jsonnet_lint_options){.allocator = *allocator});
    bool finished = result->stop != LOCKSTEP_STOP_OUT_OF_MEMORY;
    assert_true(expected->problem_count > 0);
    assert_texts_equal(result->report, finished ? expected->report : LS_TEXT(""));
    lockstep_jsonnet_linted_free(result);
    lockstep_jsonnet_linted_free(expected);
    return finished;
}

TEST(every_failed_allocation_is_reported) {
    const char *sources[] = {
        "local a = a, u = import '2'; ({ b: 1 } + {}).c", "1 +",
        shape_text((shape){"local o = { a: [1] }; [", "o.k%zu, o.a[0](),\n", "]", ""}, 150)};
    for (size_t i = 0; i < LS_COUNT(sources); i++) test_fail_each_allocation(lints_alike, (void *)sources[i]);
}

TEST(each_budget_stops_it) {
    lockstep_text source = ls_text_of(shape_text((shape){"[", "[[1]], ", "]", ""}, 5000));
    for (size_t i = 0; i < LS_COUNT(tight_budgets); i++)
        assert_int_equal(stop_of(source, tight_budgets[i].budget), tight_budgets[i].stop);
}

TEST(deep_nesting_fits_a_small_stack_or_is_refused) {
    assert_nesting_is_bounded(lint_within_a_gigabyte);
}

TEST(chains_may_be_as_long_as_the_source) {
    assert_chains_are_unbounded(lint_within_a_gigabyte);
    assert_shape((shape){"(", "{ a: 1 } + ", "{}).a", ""}, 20000, lint_within_a_gigabyte, LOCKSTEP_STOP_NONE);
    assert_shape((shape){"import '5000'", "", "", ""}, 0, lint_within_a_gigabyte, LOCKSTEP_STOP_NONE);
}

TEST(work_and_reports_that_grow_as_a_square_are_refused) {
    const char *sum = shape_text((shape){"local o = ", "{} + ", "{}; function(x) [", ""}, 5000);
    assert_shape((shape){sum, "(o + x).k%zu,", "]", ""}, 5000, lint_within_a_gigabyte, LOCKSTEP_STOP_STEPS);
    assert_shape((shape){"[", "1(),", "]", ""}, 20000, lint_within_a_gigabyte, LOCKSTEP_STOP_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(each_budget_stops_it),
        cmocka_unit_test(deep_nesting_fits_a_small_stack_or_is_refused),
        cmocka_unit_test(chains_may_be_as_long_as_the_source),
        cmocka_unit_test(work_and_reports_that_grow_as_a_square_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
