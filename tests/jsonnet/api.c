// The embedding interface.
#include "support/support.h"

#include <lockstep/jsonnet.h>

#include <math.h>

static const lockstep_jsonnet_result *run(lockstep_jsonnet *jsonnet, const char *source) {
    return lockstep_jsonnet_evaluate(jsonnet, LS_TEXT("main"), ls_text_of(source), LOCKSTEP_JSONNET_JSON);
}

typedef struct shelf {
    const char *library;
    size_t reads;
} shelf;

static bool import(void *context, lockstep_text from, lockstep_text path, lockstep_jsonnet_import *result) {
    shelf *self = context;
    self->reads++;
    result->found_at = path;
    if (ls_text_is(path, "library")) result->contents = ls_text_of(self->library);
    if (ls_text_is(path, "asker")) result->contents = from.data ? from : LS_TEXT("");
    if (ls_text_is(path, "missing")) result->error = LS_TEXT("not on the shelf");
    return result->contents.data != NULL;
}

TEST(imports_are_kept_until_they_are_forgotten) {
    shelf files = {.library = "{v: std.extVar('v'), from: importstr 'asker'}"};
    lockstep_jsonnet *jsonnet =
        lockstep_jsonnet_new(&(lockstep_jsonnet_options){.importer = {import, &files}});
    assert_true(lockstep_jsonnet_bind(jsonnet, LOCKSTEP_JSONNET_EXT_CODE, LS_TEXT("v"), LS_TEXT("1")));
    assert_text(run(jsonnet, "(import 'library').from")->text, "\"library\"\n");
    assert_text(run(jsonnet, "(import 'library').v")->text, "1\n");

    files.library = "{v: 'changed'}";
    assert_true(lockstep_jsonnet_bind(jsonnet, LOCKSTEP_JSONNET_EXT_STRING, LS_TEXT("v"), LS_TEXT("a\0b")));
    assert_text(run(jsonnet, "(import 'library').v")->text, "\"a\\u0000b\"\n");
    lockstep_jsonnet_forget_imports(jsonnet);
    assert_text(run(jsonnet, "(import 'library').v + std.length(std.extVar('v'))")->text, "\"changed3\"\n");
    lockstep_jsonnet_reset(jsonnet);
    assert_text(run(jsonnet, "std.extVar('v')")->message, "Undefined external variable: v");

    assert_text(run(jsonnet, "import 'missing'")->message, "not on the shelf");
    assert_int_equal(run(jsonnet, "import 'silent'")->stop, LOCKSTEP_STOP_OUT_OF_MEMORY);
    const lockstep_jsonnet_result *result = lockstep_jsonnet_evaluate_file(jsonnet, LS_TEXT("missing"), 0);
    assert_int_equal(result->status, LOCKSTEP_JSONNET_UNREADABLE);
    assert_text(result->message, "not on the shelf");
    lockstep_jsonnet_configure(jsonnet, NULL);
    assert_text(run(jsonnet, "import 'library'")->message, "imports are not available");
    lockstep_jsonnet_delete(jsonnet);
}

TEST(an_evaluator_that_is_used_again_and_again_stays_small) {
    shelf files = {.library = "{get(o): o.name, name: 1}"};
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(
        &(lockstep_jsonnet_options){.importer = {import, &files}, .budget.max_bytes = 2 << 20});
    for (int i = 0; i < 6000; i++) {
        const char *source =
            test_format("(import 'library').get({%s a%d: 0, name: %d})", i % 2 ? "b: 0," : "", i, i);
        assert_text(run(jsonnet, source)->text, test_format("%d\n", i));
    }
    lockstep_jsonnet_delete(jsonnet);
}

TEST(an_error_has_its_frames) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    const lockstep_jsonnet_result *result = run(jsonnet, "local f(x) =\n  error 'a\\u0000b';\n{k: f(\n1)}");
    assert_int_equal(result->status, LOCKSTEP_JSONNET_RUNTIME_ERROR);
    assert_texts_equal(result->message, LS_TEXT("a\0b"));
    assert_text(result->text, "");
    assert_int_equal(result->frame_count, 4);
    assert_text(result->frames[0].file, "main");
    assert_text(result->frames[0].name, "function <f>");
    assert_memory_equal(&result->frames[1].range, (&(lockstep_jsonnet_range){3, 5, 4, 3}),
                        sizeof(lockstep_jsonnet_range));
    assert_text(result->frames[2].place, "Field \"k\"");
    assert_int_equal(result->frames[2].range.line, 0);

    result = lockstep_jsonnet_check(jsonnet, LS_TEXT("n"), LS_TEXT("if false then x"));
    assert_int_equal(result->status, LOCKSTEP_JSONNET_STATIC_ERROR);
    assert_text(result->message, "Unknown variable: x");
    assert_text(result->frames[0].place, "n:1:15-16");
    assert_int_equal(lockstep_jsonnet_check(jsonnet, LS_TEXT("n"), LS_TEXT("error 1"))->status,
                     LOCKSTEP_JSONNET_OK);
    assert_int_equal(lockstep_jsonnet_evaluate(jsonnet, (lockstep_text){0}, (lockstep_text){0}, 0)->status,
                     LOCKSTEP_JSONNET_STATIC_ERROR);
    lockstep_jsonnet_delete(jsonnet);
    lockstep_jsonnet_delete(NULL);
}

TEST(streams_and_files_come_as_documents) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), LS_TEXT("[1, 'a']"), LOCKSTEP_JSONNET_STREAM);
    assert_text(result->text, "---\n1\n---\n\"a\"\n...\n");
    assert_int_equal(result->document_count, 2);
    assert_text(result->documents[1].text, "\"a\"\n");
    result = lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), LS_TEXT("{b: 'B', ['a' + 1]: 'A'}"),
                                       LOCKSTEP_JSONNET_MULTI_STRINGS);
    assert_text(result->documents[0].name, "a1");
    assert_text(result->documents[1].text, "B");
    result = lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), LS_TEXT("{a: 1, b: error 1}"),
                                       LOCKSTEP_JSONNET_MULTI);
    assert_int_equal(result->document_count, 0);
    lockstep_jsonnet_delete(jsonnet);
}

static void second(void *context, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)context;
    lockstep_jsonnet_return(call, &arguments[1]);
}

static void constant(void *value, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)arguments;
    if (value) lockstep_jsonnet_return(call, value);
}

static void refuse(void *context, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)context;
    lockstep_jsonnet_fail(call, ls_text_of(arguments->string.data));
    lockstep_jsonnet_fail(call, LS_TEXT("too late"));
    lockstep_jsonnet_return(call, arguments);
}

TEST(native_functions_take_and_give_json) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    lockstep_jsonnet_value infinite = {LOCKSTEP_JSONNET_TYPE_NUMBER, .number = INFINITY};
    lockstep_jsonnet_value endless = {LOCKSTEP_JSONNET_TYPE_ARRAY, .items = &endless, .count = 1};
    assert_true(lockstep_jsonnet_define(jsonnet, "second", NULL, constant, NULL));
    assert_text(run(jsonnet, "std.native('second')()")->text, "null\n");
    assert_true(
        lockstep_jsonnet_define(jsonnet, "second", (const char *const[]){"a", "b", NULL}, second, NULL));
    assert_true(lockstep_jsonnet_define(jsonnet, "refuse", (const char *const[]){"why", NULL}, refuse, NULL));
    assert_true(lockstep_jsonnet_define(jsonnet, "infinite", NULL, constant, &infinite));
    assert_true(lockstep_jsonnet_define(jsonnet, "endless", NULL, constant, &endless));

    assert_text(
        run(jsonnet, "'' + std.native('second')(b={k: [1.5, 'é', true, null, {}], h:: 1}, a=0)")->text,
        "\"{\\\"k\\\": [1.5, \\\"é\\\", true, null, { }]}\"\n");
    assert_text(run(jsonnet, "std.length(std.native('second'))")->text, "2\n");
    assert_text(run(jsonnet, "std.native('second')(1)")->message, "Missing argument: b");
    assert_text(run(jsonnet, "std.native('second')([error 'forced'], 1)")->message, "forced");
    assert_text(run(jsonnet, "std.native('second')(1, std.length)")->message,
                "couldn't manifest function as JSON");
    assert_text(run(jsonnet, "std.native('refuse')('abcdef'[:3])")->message, "abc");
    assert_text(run(jsonnet, "std.native('infinite')()")->message, "Overflow");
    assert_int_equal(run(jsonnet, "std.native('endless')()")->stop, LOCKSTEP_STOP_DEPTH);
    assert_text(run(jsonnet, "std.native('unknown')")->text, "null\n");
    lockstep_jsonnet_delete(jsonnet);
}

static void keep_trace(void *out, lockstep_text file, size_t line, lockstep_text message) {
    ls_buffer_format(out, "%.*s:%zu %.*s;", LS_PRINTF_TEXT(file), line, LS_PRINTF_TEXT(message));
}

TEST(traces_go_to_the_sink) {
    ls_buffer traces = {0};
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    assert_text(run(jsonnet, "std.trace('dropped', 1)")->text, "1\n");
    lockstep_jsonnet_configure(jsonnet,
                               &(lockstep_jsonnet_options){.trace = keep_trace, .trace_context = &traces});
    assert_text(run(jsonnet, "std.trace('outer',\nstd.trace('inner', 1))")->text, "1\n");
    assert_text(ls_buffer_text(&traces), "main:2 inner;main:1 outer;");
    lockstep_jsonnet_delete(jsonnet);
    ls_buffer_free(&traces);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imports_are_kept_until_they_are_forgotten),
        cmocka_unit_test(an_evaluator_that_is_used_again_and_again_stays_small),
        cmocka_unit_test(an_error_has_its_frames),
        cmocka_unit_test(streams_and_files_come_as_documents),
        cmocka_unit_test(native_functions_take_and_give_json),
        cmocka_unit_test(traces_go_to_the_sink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
