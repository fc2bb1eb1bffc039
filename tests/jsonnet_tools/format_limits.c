// The parser and formatter under budgets, failing allocations and pathological input.
#include "shapes.h"

#include <lockstep/jsonnet_format.h>

static const char program[] =
    "// a\nlocal b = import \"b\", a = import 'a';\n/* c\n d */ {\n'k': [x for x in @'y'], t: |||\n z\n|||}";

static lockstep_stop stop_of(lockstep_text source, lockstep_jsonnet_format_options options) {
    const lockstep_jsonnet_formatted *result = lockstep_jsonnet_format(LS_TEXT("a"), source, &options);
    lockstep_stop stop =
        result->status == LOCKSTEP_JSONNET_FORMAT_SYNTAX_ERROR ? SHAPE_REFUSED : result->stop;
    lockstep_jsonnet_formatted_free(result);
    return stop;
}

static lockstep_stop format_within_a_gigabyte(lockstep_text source) {
    return stop_of(source, (lockstep_jsonnet_format_options){.budget = shape_budget});
}

static bool formats_alike(const lockstep_allocator *allocator, void *context) {
    lockstep_text source = ls_text_of(context);
    const lockstep_jsonnet_formatted *expected = lockstep_jsonnet_format(LS_TEXT("a"), source, NULL);
    const lockstep_jsonnet_formatted *result = lockstep_jsonnet_format(
        LS_TEXT("a"), source, &(lockstep_jsonnet_format_options){.allocator = *allocator});
    bool finished = result->stop != LOCKSTEP_STOP_OUT_OF_MEMORY;
    assert_texts_equal(result->text, finished ? expected->text : LS_TEXT("out of memory"));
    lockstep_jsonnet_formatted_free(result);
    lockstep_jsonnet_formatted_free(expected);
    return finished;
}

TEST(every_failed_allocation_is_reported) {
    const char *long_string = shape_text((shape){"", "\\n", "", ""}, 300);
    const char *sources[] = {program, shape_text((shape){"{", "k%zu: ['\\n', /* a\n*/ 1],", "}", ""}, 400),
                             test_format("{'%s': 1, '%s': 2}", long_string, long_string),
                             test_format("'%s\\x'", long_string), "1 `"};
    for (size_t i = 0; i < LS_COUNT(sources); i++)
        test_fail_each_allocation(formats_alike, (void *)sources[i]);
}

TEST(each_budget_stops_it) {
    lockstep_text source = ls_text_of(shape_text((shape){"[", "[[1]], ", "]", ""}, 5000));
    for (size_t i = 0; i < LS_COUNT(tight_budgets); i++)
        assert_int_equal(
            stop_of(source, (lockstep_jsonnet_format_options){.budget = tight_budgets[i].budget}),
            tight_budgets[i].stop);
    lockstep_jsonnet_format_options wide = {.indent = SIZE_MAX - 1, .budget.max_bytes = 1 << 20};
    assert_int_equal(stop_of(ls_text_of(program), wide), LOCKSTEP_STOP_BYTES);
}

TEST(deep_nesting_fits_a_small_stack_or_is_refused) {
    assert_nesting_is_bounded(format_within_a_gigabyte);
}

TEST(chains_may_be_as_long_as_the_source) {
    assert_chains_are_unbounded(format_within_a_gigabyte);
    assert_shape((shape){"", "local a%zu = import 'a';\n", "1", ""}, 20000, format_within_a_gigabyte,
                 LOCKSTEP_STOP_NONE);
    assert_shape((shape){"", "/* a\n*/", "1", ""}, 20000, format_within_a_gigabyte, LOCKSTEP_STOP_NONE);
    assert_shape((shape){"1", "-", "1 +", ""}, 200000, format_within_a_gigabyte, LOCKSTEP_STOP_DEPTH);
}

// go-jsonnet lays out a comprehension's source once more for each filter.
TEST(layout_that_doubles_with_each_level_is_refused) {
    assert_shape((shape){"", "[1 for x in ", "[]", " if 1]"}, 60, format_within_a_gigabyte,
                 LOCKSTEP_STOP_STEPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(each_budget_stops_it),
        cmocka_unit_test(deep_nesting_fits_a_small_stack_or_is_refused),
        cmocka_unit_test(chains_may_be_as_long_as_the_source),
        cmocka_unit_test(layout_that_doubles_with_each_level_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
