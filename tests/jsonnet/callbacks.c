// Every callback runs on the caller's own stack, however deep the evaluation has gone. A host such as Go
// dies otherwise.
#include "jsonnet/api/engine.h"
#include "support/support.h"

#include <stdlib.h>

// The evaluator's share of the caller's stack.
enum { SHARE = 384 << 10, NESTING = 3000 };

enum { ALLOCATOR, CANCELLATION, IMPORTER, TRACE, NATIVE, KINDS };

static struct {
    lockstep_jsonnet *jsonnet;
    uintptr_t top;
    size_t from_segments[KINDS], strays;
} seen;

static void note(int kind) {
    seen.strays += seen.top - (uintptr_t)__builtin_frame_address(0) > SHARE;
    seen.from_segments[kind] += seen.jsonnet && seen.jsonnet->vm.stack.segment_count;
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    (void)old_size;
    note(ALLOCATOR);
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static bool is_cancelled(void *context) {
    (void)context;
    note(CANCELLATION);
    return false;
}

static bool import(void *context, lockstep_text from, lockstep_text path, lockstep_jsonnet_import *result) {
    (void)context;
    (void)from;
    note(IMPORTER);
    *result = (lockstep_jsonnet_import){.found_at = path, .contents = path};
    return true;
}

static void trace(void *context, lockstep_text file, size_t line, lockstep_text message) {
    (void)context;
    (void)file;
    (void)line;
    (void)message;
    note(TRACE);
}

static void echo(void *context, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)context;
    note(NATIVE);
    lockstep_jsonnet_return(call, arguments);
}

// The echoed value is deep too, so copying it leaves the caller's stack again, and collects as it goes.
TEST(callbacks_run_on_the_callers_stack) {
    seen.top = (uintptr_t)__builtin_frame_address(0);
    lockstep_jsonnet *jsonnet = seen.jsonnet =
        lockstep_jsonnet_new(&(lockstep_jsonnet_options){.allocator = {resize, NULL},
                                                         .budget.is_cancelled = is_cancelled,
                                                         .max_stack = 100000,
                                                         .importer = {import, NULL},
                                                         .trace = trace});
    jsonnet->vm.heap.fixed_allowance = 100000;
    assert_true(lockstep_jsonnet_define(jsonnet, "echo", (const char *const[]){"x", NULL}, echo, NULL));
    const char *source = test_format(
        "local nest(n, x) = if n == 0 then x else [nest(n - 1, x)];"
        "local under(n, f) = if n == 0 then f() else 0 + under(n - 1, f) + 0;"
        "under(10000, function() std.length('' + std.native('echo')(nest(%d, std.trace('', import '7')))))",
        NESTING);
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate(jsonnet, LS_TEXT("main"), ls_text_of(source), LOCKSTEP_JSONNET_JSON);
    assert_text(result->text, test_format("%d\n", 2 * NESTING + 1));
    seen.jsonnet = NULL;
    lockstep_jsonnet_delete(jsonnet);
    assert_int_equal(seen.strays, 0);
    for (int kind = 0; kind < KINDS; kind++) assert_true(seen.from_segments[kind] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(callbacks_run_on_the_callers_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
