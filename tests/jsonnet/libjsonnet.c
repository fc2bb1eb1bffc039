// The stand-in for libjsonnet, through its shared library alone.
#include "support/support.h"

#include <libjsonnet.h>
#include <libjsonnet_fmt.h>

typedef struct JsonnetVm machine;
typedef struct JsonnetJsonValue json;

static machine *vm;
static int error;

static int make(void **state) {
    (void)state;
    return !(vm = jsonnet_make());
}

static int destroy(void **state) {
    (void)state;
    jsonnet_destroy(vm);
    return 0;
}

// The literal's own terminator is compared too.
#define check(call, failed, expected)                                                                        \
    do {                                                                                                     \
        char *text = call;                                                                                   \
        assert_string_equal(text, expected);                                                                 \
        assert_memory_equal(text, expected, sizeof(expected));                                               \
        assert_int_equal(error, failed);                                                                     \
        jsonnet_realloc(vm, text, 0);                                                                        \
    } while (false)

TEST(evaluates_in_every_mode) {
    assert_string_equal(jsonnet_version(), LIB_JSONNET_VERSION);
    jsonnet_gc_min_objects(vm, 1);
    jsonnet_gc_growth_trigger(vm, 2);
    jsonnet_ext_var(vm, "a", "1");
    jsonnet_ext_code(vm, "b", "1 + 1");
    jsonnet_tla_var(vm, "c", "3");
    jsonnet_tla_code(vm, "d", "2 + 2");
    check(jsonnet_evaluate_snippet(
              vm, "f", "function(c, d) std.extVar('a') + std.extVar('b') + c + d + std.thisFile", &error),
          0, "\"1234f\"\n");
    check(jsonnet_evaluate_snippet_stream(vm, "f", "[1, []]", &error), 0, "1\n\0[ ]\n\0");
    check(jsonnet_evaluate_snippet_stream(vm, "f", "[]", &error), 0, "");
    check(jsonnet_evaluate_snippet_multi(vm, "f", "{b: 'x', a: true}", &error), 0, "a\0true\n\0b\0\"x\"\n\0");
    jsonnet_string_output(vm, 1);
    check(jsonnet_evaluate_snippet(vm, "f", "'x'", &error), 0, "x\n");
    check(jsonnet_evaluate_snippet_multi(vm, "f", "{b: 'x'}", &error), 0, "b\0x\n\0");
    check(jsonnet_evaluate_snippet_stream(vm, "f", "['x', '']", &error), 0, "x\n\0\n\0");
    check(jsonnet_evaluate_snippet_stream(vm, "f", "['x', 1]", &error), 1,
          "RUNTIME ERROR: expected string result, got: number\n\tArray element 1\t\n\tDuring "
          "manifestation\t\n");

    check(jsonnet_evaluate_snippet(vm, "f", "x", &error), 1, "STATIC ERROR: f:1:1-2: Unknown variable: x\n");
    jsonnet_max_stack(vm, 5);
    jsonnet_max_trace(vm, 1);
    check(jsonnet_evaluate_snippet(vm, "f", "local x = x; x", &error), 1,
          "RUNTIME ERROR: max stack frames exceeded.\n\t...\n\tDuring evaluation\t\n");
}

// A test cannot put a file in those folders, but it can climb out of them.
TEST(searches_the_default_folders) {
    const char *path = test_write(test_folder(), "value", LS_TEXT("7"));
    const char *source = test_format("import '../../..%s'", path);
    check(jsonnet_evaluate_snippet(vm, "/a/b/c/d/e/f", source, &error), 0, "7\n");
}

TEST(reads_files_afresh_each_time) {
    const char *folder = test_folder();
    const char *path = test_write(folder, "main", LS_TEXT("import 'value'"));
    jsonnet_jpath_add(vm, test_format("%s/lib", folder));
    test_write(folder, "lib/value", LS_TEXT("[1]"));
    check(jsonnet_evaluate_file(vm, path, &error), 0, "[\n   1\n]\n");
    check(jsonnet_evaluate_file_stream(vm, path, &error), 0, "1\n\0");
    test_write(folder, "lib/value", LS_TEXT("{a: null}"));
    check(jsonnet_evaluate_file_multi(vm, path, &error), 0, "a\0null\n\0");
    check(jsonnet_fmt_file(vm, path, &error), 0, "import 'value'\n");
    check(jsonnet_evaluate_file(vm, "none", &error), 1,
          "Opening input file: none: No such file or directory");
    check(jsonnet_fmt_file(vm, "none", &error), 1, "Opening input file: none: No such file or directory");
}

static char *copy(const char *text) {
    return memcpy(jsonnet_realloc(vm, NULL, strlen(text) + 1), text, strlen(text) + 1);
}

static int import(void *context, const char *folder, const char *path, char **found_at, char **contents,
                  size_t *length) {
    bool missing = strcmp(path, context) == 0;
    if (!missing) *found_at = copy(test_format("%s%s", folder, path));
    *contents = copy(missing ? "gone!" : "std.thisFile!");
    *length = strlen(*contents) - 1;
    return missing;
}

TEST(imports_through_a_callback) {
    jsonnet_import_callback(vm, import, "missing");
    check(jsonnet_evaluate_snippet(vm, "a/b", "(import 'c') + (import 'd')", &error), 0, "\"a/ca/d\"\n");
    check(jsonnet_evaluate_snippet(vm, "f", "import 'missing'", &error), 1,
          "RUNTIME ERROR: couldn't open import \"missing\": gone\n\tf:1:1-17\t$\n\tDuring evaluation\t\n");
}

static json *describe(void *context, const json *const *arguments, int *success) {
    (void)context;
    double number = -1;
    const char *string = jsonnet_json_extract_string(vm, arguments[0]);
    *success = !jsonnet_json_extract_null(vm, arguments[0]);
    if (!*success) return jsonnet_json_make_string(vm, "null is refused");
    json *object = jsonnet_json_make_object(vm);
    json *array = jsonnet_json_make_array(vm);
    jsonnet_json_object_append(vm, object, "parts", array);
    jsonnet_json_object_append(
        vm, object, "is", jsonnet_json_make_bool(vm, jsonnet_json_extract_number(vm, arguments[0], &number)));
    jsonnet_json_array_append(vm, array,
                              string ? jsonnet_json_make_string(vm, string) : jsonnet_json_make_null(vm));
    jsonnet_json_array_append(vm, array, jsonnet_json_make_number(vm, number));
    jsonnet_json_array_append(vm, array,
                              jsonnet_json_make_number(vm, jsonnet_json_extract_bool(vm, arguments[0])));
    return object;
}

TEST(calls_native_functions) {
    jsonnet_native_callback(vm, "describe", describe, NULL, (const char *const[]){"x", NULL});
    jsonnet_string_output(vm, 1);
    check(jsonnet_evaluate_snippet(vm, "f", "'' + std.map(std.native('describe'), ['s', 5, true])", &error),
          0,
          "[{\"is\": false, \"parts\": [\"s\", -1, 2]}, {\"is\": true, \"parts\": [null, 5, 2]}, "
          "{\"is\": false, \"parts\": [null, -1, 1]}]\n");
    check(jsonnet_evaluate_snippet(vm, "f", "std.native('describe')(null)", &error), 1,
          "RUNTIME ERROR: null is refused\n\tf:1:1-29\t$\n\tDuring evaluation\t\n");
}

TEST(formats_with_every_option) {
    const char *source =
        "local b = import 'b';\nlocal a = import 'a';\n\n\n\n// c\n{'k': [\n[1]], o: { p: 1 }}";
    check(jsonnet_fmt_snippet(vm, "f", source, &error), 0,
          "local a = import 'a';\nlocal b = import 'b';\n\n\n// c\n{ k: [\n  [1],\n], o: { p: 1 } }\n");
    jsonnet_fmt_indent(vm, 4);
    jsonnet_fmt_max_blank_lines(vm, 1);
    jsonnet_fmt_string(vm, 'd');
    jsonnet_fmt_comment(vm, 'h');
    jsonnet_fmt_pad_arrays(vm, 1);
    jsonnet_fmt_pad_objects(vm, 0);
    jsonnet_fmt_pretty_field_names(vm, 0);
    jsonnet_fmt_sort_imports(vm, 0);
    check(jsonnet_fmt_snippet(vm, "f", source, &error), 0,
          "local b = import \"b\";\nlocal a = import \"a\";\n\n# c\n{\"k\": [\n    [ 1 ],\n], o: {p: 1}}\n");
    check(jsonnet_fmt_snippet(vm, "f", "1 +", &error), 1, "STATIC ERROR: f:1:4 Unexpected end of file\n");
    jsonnet_fmt_debug_desugaring(vm, 1);
    check(jsonnet_fmt_snippet(vm, "f", "1", &error), 1, "jsonnet_fmt_debug_desugaring is not supported\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(evaluates_in_every_mode, make, destroy),
        cmocka_unit_test_setup_teardown(searches_the_default_folders, make, destroy),
        cmocka_unit_test_setup_teardown(reads_files_afresh_each_time, make, destroy),
        cmocka_unit_test_setup_teardown(imports_through_a_callback, make, destroy),
        cmocka_unit_test_setup_teardown(calls_native_functions, make, destroy),
        cmocka_unit_test_setup_teardown(formats_with_every_option, make, destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
