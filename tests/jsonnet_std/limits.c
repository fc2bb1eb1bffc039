// The members of std under budgets, without memory, and on large input.
#include "check.h"

// Each of these would take for ever, or all memory.
static const char *const endless[] = {
    "std.range(1, 2e9)",
    "std.makeArray(2e9, std.id)",
    "std.repeat('ab', 2e9)",
    "std.repeat([1, 2], 2e9)",
    "'a'[0:1:1e-300]",
    "[1][0:1:1e-300]",
    "local s = std.repeat('a', 1e5); std.strReplace(s, 'a', s)",
    "local s = std.repeat('a', 1e5); std.join(s, std.stringChars(s))",
    "local s = std.repeat('a', 1e5); std.flatMap(function(c) s, s)",

    "local a = std.range(1, 1e5); std.flattenArrays(std.repeat([a], 1e5))",
    "local a = std.range(1, 1e5); std.repeat('%s', 1e5) % std.repeat([a], 1e5)",
    "std.manifestJsonMinified({ x: self })",
    "std.manifestYamlDoc({ x: self })",
    "std.manifestToml({ x: self })",
    "local a = [1, a]; std.manifestToml({ x: a })",
};

static const char *const walkers[] = {"deepJoin", "flattenDeepArray", "prune", "manifestJson",
                                      "manifestYamlDoc"};

static void *count_unstopped(void *count) {
    lockstep_jsonnet_options options = {.budget = {.max_steps = 500000, .max_bytes = 16 << 20}};
    for (size_t i = 0; i < LS_COUNT(endless) + LS_COUNT(walkers); i++) {
        const char *source =
            i < LS_COUNT(endless)
                ? endless[i]
                : test_format("std.%s(std.foldl(function(a, i) [a, a], std.range(1, 60), ''))",
                              walkers[i - LS_COUNT(endless)]);
        if (ending_of(source, &options).status == LOCKSTEP_JSONNET_STOPPED) continue;
        print_error("not stopped: %s\n", source);
        ++*(int *)count;
    }
    return NULL;
}

TEST(endless_work_is_stopped_on_a_small_stack) {
    int unstopped = 0;
    test_on_small_stack(count_unstopped, &unstopped);
    assert_int_equal(unstopped, 0);
}

// A quadratic member would need billions of steps.
TEST(large_input_takes_few_steps) {
    static const char *const uses[] = {
        "std.set(numbers)",
        "std.sort(std.map(std.toString, numbers))",
        "std.uniq(numbers)",
        "std.setUnion(numbers, numbers)",
        "std.flattenArrays([[x] for x in numbers])",
        "std.split(text, ',')",
        "std.splitLimitR(text, ',', -1)",
        "std.findSubstr(',', text)",
        "std.findSubstr(text, text + text)",
        "std.stripChars(text, 'é,')",
        "text[::2]",
        "std.repeat('%d', 50000) % numbers",
        "std.parseJson(std.manifestJson(numbers))",
        "std.mergePatch({}, { [std.toString(x)]: x for x in numbers })",
    };
    lockstep_jsonnet_options options = {.budget.max_steps = 10000000};
    for (size_t i = 0; i < LS_COUNT(uses); i++) {
        const char *source = test_format(
            "local numbers = std.range(1, 50000), text = std.repeat('é,', 50000); std.length(%s)", uses[i]);
        if (ending_of(source, &options).status != LOCKSTEP_JSONNET_OK) fail_msg("%s", uses[i]);
    }
}

static bool use_buffers(const lockstep_allocator *allocator, void *context) {
    (void)context;
    ending ended = ending_of("local s = std.repeat('é', 3000), o = { a: { b: [{ c: s }] }, d: [s + '\\n'] };"
                             "[std.parseYaml(std.manifestYamlDoc(o)), std.parseJson(std.manifestJson(o)),"
                             " std.manifestToml(o), std.manifestPython(o), '%(d)9s%%' % o, std.base64(s)]",
                             &(lockstep_jsonnet_options){.allocator = *allocator});
    if (ended.status != LOCKSTEP_JSONNET_OK) assert_int_equal(ended.stop, LOCKSTEP_STOP_OUT_OF_MEMORY);
    return ended.status == LOCKSTEP_JSONNET_OK;
}

TEST(each_failed_allocation_is_reported) {
    test_fail_each_allocation(use_buffers, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_work_is_stopped_on_a_small_stack),
        cmocka_unit_test(large_input_takes_few_steps),
        cmocka_unit_test(each_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
