// Go's limits, budgets, pathological inputs, failing allocations and a small stack.
#include "read.h"

typedef struct job {
    const char *text;
    lockstep_yaml_options options;
    reading result;
} job;

static void *run_job(void *context) {
    job *self = context;
    self->result = read_text(ls_text_of(self->text), &self->options);
    return NULL;
}

static reading read_with(const char *text, lockstep_yaml_options options) {
    job self = {.text = text, .options = options};
    test_on_small_stack(run_job, &self);
    return self.result;
}

static lockstep_text answer_to(const char *text) {
    return read_with(text, (lockstep_yaml_options){0}).text;
}

static lockstep_stop stop_of(const char *text, lockstep_budget budget) {
    return read_with(text, (lockstep_yaml_options){.budget = budget}).stop;
}

// `format` `count` times, with its index in place of each $, and the next in place of each +.
static const char *series(const char *format, int count) {
    ls_buffer out = {0};
    for (int i = 0; i < count; i++)
        for (const char *at = format; *at; at++) {
            if (*at == '$' || *at == '+') {
                ls_buffer_format(&out, "%d", i + (*at == '+'));
            } else {
                ls_buffer_append_byte(&out, *at);
            }
        }
    const char *text = test_format("%s", ls_buffer_text(&out).data);
    ls_buffer_free(&out);
    return text;
}

static const char *nest(const char *open, const char *close, int depth) {
    return test_format("%s1%s", series(open, depth), series(close, depth));
}

static size_t depth_of(const char *text) {
    lockstep_yaml *yaml = lockstep_yaml_parse(text, strlen(text), NULL);
    size_t depth = lockstep_yaml_root(yaml) ? lockstep_yaml_depth(lockstep_yaml_root(yaml)) : 0;
    lockstep_yaml_delete(yaml);
    return depth;
}

TEST(nesting_ends_where_it_does_in_go) {
    assert_int_equal(depth_of(nest("[", "]", 10000)), 10000);
    assert_int_equal(depth_of(nest("- ", "", 10000)), 10000);
    assert_text(answer_to(nest("[", "]", 10001)), CONVERTING "yaml: exceeded max depth of 10000");
    assert_text(answer_to(nest("- ", "", 10001)), CONVERTING "yaml: exceeded max depth of 10000");
    assert_text(answer_to(series("{a: ", 200000)), CONVERTING "yaml: exceeded max depth of 10000");
    assert_text(answer_to(test_format("%s%s", series("- ", 6000), nest("{a: ", "}", 6000))),
                "failed to parse YAML: error unmarshaling JSON: while decoding JSON: invalid character '{' "
                "exceeded max depth");
}

TEST(nothing_recurses) {
    assert_text(answer_to(nest("[", "]", 2000)), nest("[", "]", 2000));
    assert_text(answer_to(test_format("%s{a: 1}%s", series("{<<: ", 9000), series("}", 9000))), "{\"a\": 1}");
    assert_contains(answer_to(test_format("? %s", nest("[", "]", 9000))), "invalid map key");
}

TEST(a_key_has_at_most_1024_characters) {
    assert_contains(answer_to(test_format("%s: 1", series("é", 1024))), "\": 1}");
    assert_contains(answer_to(test_format("%s: 1", series("é", 1025))), "mapping values are not allowed");
}

TEST(go_loses_a_last_line_that_fills_its_buffer) {
    assert_text(answer_to(test_format("a: 1\nb: %4093s", "2")), "{\"a\": 1}");
    assert_text(answer_to(test_format("a: 1\nb: %4094s", "2")), "{\"a\": 1,\"b\": 2}");
}

TEST(a_control_character_counts_only_within_gos_window) {
    assert_contains(answer_to(test_format("a\n...\n%500s\1", "")), "control characters are not allowed");
    assert_text(answer_to(test_format("a\n...\n%520s\1", "")), "\"a\"");
}

TEST(alias_bombs_are_refused) {
    const char *laughs = test_format("- &a0 [a]\n%s", series("- &a+ [*a$, *a$, *a$, *a$]\n", 40));
    assert_text(answer_to(laughs), CONVERTING "yaml: document contains excessive aliasing");
    const char *merges = test_format("- &a0 {}\n%s", series("- &a+ {<<: [*a$, *a$]}\n", 60));
    assert_text(answer_to(merges), CONVERTING "yaml: document contains excessive aliasing");

    // Go counts nodes, so it lets these through.
    const char *long_text = test_format("[&a a%1000000s, %s]", "a", series("*a,", 2000));
    assert_int_equal(stop_of(long_text, (lockstep_budget){0}), LOCKSTEP_STOP_BYTES);
    const char *empty_merges = test_format("[&a {%s}, %s]", series("<<: [],", 100), series("*a,", 100));
    assert_int_equal(read_with(empty_merges, (lockstep_yaml_options){.max_expansion = 100000}).stop,
                     LOCKSTEP_STOP_BYTES);
}

TEST(a_larger_document_may_alias_a_smaller_share) {
    const char *start = test_format("{k: [&a [%s], %s", series("1,", 9999), series("*a,", 43));
    assert_text(answer_to(test_format("%s], k: 0}", start)), "{\"k\": 0}");
    assert_contains(answer_to(test_format("%s*a], k: 0}", start)), "excessive aliasing");
}

static bool discard(void *context, const char *bytes, size_t length) {
    (void)context;
    return bytes && length;
}

// A quadratic reader would take minutes over each.
TEST(long_inputs_take_linear_time) {
    const char *const parts[] = {"k$: 1\n",  "$: 1\n", "a: 1\n", "- &a$ b\n",
                                 "a\n---\n", "é ",     "# é\n",  "\uFEFF\n"};
    for (size_t i = 0; i < LS_COUNT(parts); i++) {
        const char *text = series(parts[i], 50000);
        lockstep_yaml_options options = {.budget = {.max_steps = 1000000, .max_bytes = 32 << 20}};
        lockstep_yaml *yaml = lockstep_yaml_parse(text, strlen(text), &options);
        assert_null(lockstep_yaml_failure(yaml));
        assert_int_equal(lockstep_yaml_write_json(lockstep_yaml_root(yaml), discard, NULL, &options), 0);
        lockstep_yaml_delete(yaml);
    }
}

static bool cancel_on_second_poll(void *polls) {
    return ++*(int *)polls > 1;
}

TEST(each_budget_stops_the_work) {
    const char *wide = series("- a\n", 10000);
    int polls = 0;
    assert_int_equal(stop_of("[[1]]", (lockstep_budget){.max_depth = 2}), LOCKSTEP_STOP_NONE);
    assert_int_equal(stop_of("[[[1]]]", (lockstep_budget){.max_depth = 2}), LOCKSTEP_STOP_DEPTH);
    assert_int_equal(stop_of("[&a [1], [*a]]", (lockstep_budget){.max_depth = 2}), LOCKSTEP_STOP_DEPTH);
    assert_int_equal(stop_of("---\n[[1]]", (lockstep_budget){.max_depth = 2}), LOCKSTEP_STOP_DEPTH);
    assert_int_equal(stop_of(wide, (lockstep_budget){.max_steps = 5000}), LOCKSTEP_STOP_STEPS);
    assert_int_equal(stop_of(wide, (lockstep_budget){.max_bytes = 100000}), LOCKSTEP_STOP_BYTES);
    assert_int_equal(stop_of("a", (lockstep_budget){.max_bytes = 1}), LOCKSTEP_STOP_BYTES);
    assert_int_equal(
        stop_of(wide, (lockstep_budget){.is_cancelled = cancel_on_second_poll, .cancel_context = &polls}),
        LOCKSTEP_STOP_CANCELLED);
    assert_int_equal(read_text(ls_text("", (size_t)1 << 30), NULL).stop, LOCKSTEP_STOP_BYTES);
}

TEST(indentation_counts_as_work) {
    const char *text = test_format("%s%s%s", series("[", 5000), series("a,", 5000), series("]", 5000));
    assert_int_equal(stop_of(text, (lockstep_budget){.max_steps = 100000}), LOCKSTEP_STOP_STEPS);
}

TEST(any_step_can_be_the_last) {
    const char *text = "a: &a {b: [1, 'c']}\nd: {<<: *a}\n---\n~: [e]";
    lockstep_budget budget = {.max_steps = 1};
    while (stop_of(text, budget) == LOCKSTEP_STOP_STEPS) budget.max_steps++;
    assert_contains(read_with(text, (lockstep_yaml_options){.budget = budget}).text, "{\"e\"}");
}

static bool reads_as_before(const lockstep_allocator *allocator, void *context) {
    const job *self = context;
    reading again = read_text(ls_text_of(self->text), &(lockstep_yaml_options){.allocator = *allocator});
    if (again.stop) {
        assert_int_equal(again.stop, LOCKSTEP_STOP_OUT_OF_MEMORY);
    } else {
        assert_texts_equal(again.text, self->result.text);
    }
    return !again.stop;
}

TEST(every_allocation_may_fail) {
    const char *const texts[] = {
        "%TAG !e! tag:yaml.org,2002:\n--- \na: &a !e!int 1\nb: [*a, {<<: {c: d}}, e: f]\n\xFF: g",
        test_format("a: |\n%s\nb: \"%s\"", series("  line\n", 900), series("\\n", 5000)),
        test_format("- !%s a\n- 1%s", series("t", 5000), series("_", 9000)),
        test_format("!!binary %s", series("/w//", 2000)),
        "a: *missing",
        series("$.5: &a$ [b]\nc$: *a$\n", 200),
        series("[]\n---\n{}\n---\n", 200),
        test_format("%s%s\n- b", series("- ", 100), nest("[a: ", "]", 100)),
        test_format("- &a0 {}\n%s", series("- &a+ {<<: [*a$]}\n", 30)),
        test_format("? [%s]", series("{b: $, a: 1},", 100)),
        test_format("~: %s", nest("{a: ", "}", 50)),
    };
    for (size_t i = 0; i < LS_COUNT(texts); i++) {
        lockstep_text expected = answer_to(texts[i]);
        job self = {.text = texts[i], .result.text = ls_text_of(test_format("%s", expected.data))};
        test_fail_each_allocation(reads_as_before, &self);
    }
}

// The padding moves the place where the arena needs a new chunk from one use to the next.
TEST(any_use_of_the_arena_may_fail) {
    const char *text = series("$: &a$ !t [\"\\t\", !!binary /w==, {<<: {1: b}}]\nc$: |\n d\n", 30);
    const char *expected = test_format("%s", answer_to(text).data);
    for (size_t padding = 0; padding < 1024; padding += 8) {
        lockstep_text padded = ls_text_of(test_format("%s#%*s", text, (int)padding, ""));
        job self = {.text = padded.data, .result.text = ls_text_of(expected)};
        test_fail_each_allocation(reads_as_before, &self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nesting_ends_where_it_does_in_go),
        cmocka_unit_test(nothing_recurses),
        cmocka_unit_test(a_key_has_at_most_1024_characters),
        cmocka_unit_test(go_loses_a_last_line_that_fills_its_buffer),
        cmocka_unit_test(a_control_character_counts_only_within_gos_window),
        cmocka_unit_test(alias_bombs_are_refused),
        cmocka_unit_test(a_larger_document_may_alias_a_smaller_share),
        cmocka_unit_test(long_inputs_take_linear_time),
        cmocka_unit_test(each_budget_stops_the_work),
        cmocka_unit_test(indentation_counts_as_work),
        cmocka_unit_test(any_step_can_be_the_last),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(any_use_of_the_arena_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
