// The evaluation tests of go-jsonnet and of the C++ implementation. The collector runs at every chance.
#include "jsonnet/api/engine.h"
#include "support/support.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct bench {
    lockstep_jsonnet *jsonnet;
    lockstep_jsonnet_files *files;
    ls_buffer traces;
    glob_t found;
} bench;

static void keep_trace(void *traces, lockstep_text file, size_t line, lockstep_text message) {
    ls_buffer_format(traces, "TRACE: %.*s:%zu %.*s\n", LS_PRINTF_TEXT(file), line, LS_PRINTF_TEXT(message));
}

static void bench_open(bench *self, const char *folder, const char *pattern) {
    assert_int_equal(chdir(test_suite_path(test_format("jsonnet/%s", folder))), 0);
    *self = (bench){.files = lockstep_jsonnet_files_new(NULL, NULL)};
    self->jsonnet = lockstep_jsonnet_new(
        &(lockstep_jsonnet_options){.importer = lockstep_jsonnet_files_importer(self->files),
                                    .trace = keep_trace,
                                    .trace_context = &self->traces});
    self->jsonnet->vm.heap.fixed_allowance = 1;
    assert_int_equal(glob(pattern, 0, NULL, &self->found), 0);
}

static void bench_close(bench *self) {
    lockstep_jsonnet_delete(self->jsonnet);
    lockstep_jsonnet_files_delete(self->files);
    ls_buffer_free(&self->traces);
    globfree(&self->found);
}

static void bind(bench *self, lockstep_jsonnet_binding binding, const char *name, const char *value) {
    assert_true(lockstep_jsonnet_bind(self->jsonnet, binding, ls_text_of(name), ls_text_of(value)));
}

static bool agree(const char *name, lockstep_text actual, lockstep_text expected) {
    if (ls_text_equal(actual, expected)) return true;
    print_error("%s gives\n%.*s\ninstead of\n%.*s\n", name, LS_PRINTF_TEXT(actual), LS_PRINTF_TEXT(expected));
    return false;
}

// ---- go-testdata ----

static void append_compact(ls_buffer *out, const lockstep_jsonnet_value *value) {
    bool is_object = value->type == LOCKSTEP_JSONNET_TYPE_OBJECT;
    switch (value->type) {
    case LOCKSTEP_JSONNET_TYPE_NULL: ls_buffer_append_string(out, "null"); return;
    case LOCKSTEP_JSONNET_TYPE_BOOLEAN:
        ls_buffer_append_string(out, value->boolean ? "true" : "false");
        return;
    case LOCKSTEP_JSONNET_TYPE_NUMBER: jn_append_number(out, value->number); return;
    case LOCKSTEP_JSONNET_TYPE_STRING: jn_append_quoted(out, value->string); return;
    default: ls_buffer_append_byte(out, is_object ? '{' : '[');
    }
    for (size_t i = 0; i < value->count; i++) {
        if (i) ls_buffer_append_byte(out, ',');
        if (is_object) ls_buffer_format(out, "\"%s\":", value->items[i].name.data);
        append_compact(out, &value->items[i]);
    }
    ls_buffer_append_byte(out, is_object ? '}' : ']');
}

static void json_to_string(void *context, const lockstep_jsonnet_value *arguments,
                           lockstep_jsonnet_call *call) {
    (void)context;
    ls_buffer text = {0};
    append_compact(&text, arguments);
    lockstep_jsonnet_return(
        call, &(lockstep_jsonnet_value){LOCKSTEP_JSONNET_TYPE_STRING, .string = ls_buffer_text(&text)});
    ls_buffer_free(&text);
}

static void fail_with(void *message, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)arguments;
    lockstep_jsonnet_fail(call, ls_text_of(message));
}

// The message, and then each frame that has a place outside <std>. The goldens also have excerpts.
static lockstep_text essence(lockstep_text report) {
    const char *text = test_format("%.*s", LS_PRINTF_TEXT(report));
    const char *frames = strstr(text, "\n-------------------------------------------------\n\t");
    if (!frames) frames = strstr(text, "\n\t");
    if (!frames || strncmp(text, "RUNTIME", 7) != 0) return ls_text(text, strcspn(text, "\n"));
    const char *kept = test_format("%.*s", (int)(frames - text), text);
    for (; frames; frames = strstr(frames + 1, "\n\t"))
        if (!strncmp(frames, "\n\ttestdata/", 11) || !strncmp(frames, "\n\t<extvar", 9))
            return ls_text_of(test_format("%s%.*s", kept, (int)strcspn(frames + 1, "\n") + 1, frames));
    return ls_text_of(kept);
}

static bool agrees_with_go(bench *self, const char *path) {
    const char *name = test_format("%.*s", (int)(strlen(path) - strlen(".jsonnet")), path);
    const char *golden = test_format("%s.golden", name);
    struct stat status;
    assert_int_equal(stat(golden, &status), 0);
    lockstep_jsonnet_output output = !S_ISDIR(status.st_mode) ? LOCKSTEP_JSONNET_JSON
                                     : strstr(name, "string") ? LOCKSTEP_JSONNET_MULTI_STRINGS
                                                              : LOCKSTEP_JSONNET_MULTI;
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate_as(self->jsonnet, ls_text_of(name), test_read(path), output);
    if (output == LOCKSTEP_JSONNET_JSON && result->status == LOCKSTEP_JSONNET_OK)
        return agree(name, result->text, test_read(golden));
    if (output == LOCKSTEP_JSONNET_JSON)
        return agree(name, essence(result->report), essence(test_read(golden)));
    assert_int_equal(result->document_count, 2);
    for (const lockstep_jsonnet_document *file = result->documents; file < result->documents + 2; file++)
        if (!agree(name, file->text, test_read(test_format("%s/%s", golden, file->name.data)))) return false;
    return true;
}

TEST(all_699_of_go_testdata_agree) {
    bench self;
    bench_open(&self, "go-testdata", "testdata/*.jsonnet");
    lockstep_jsonnet_define(self.jsonnet, "jsonToString", (const char *const[]){"x", NULL}, json_to_string,
                            NULL);
    lockstep_jsonnet_define(self.jsonnet, "nativeError", NULL, fail_with, "native function error");
    // C has no panics, so this one fails in the words that Go wraps a panic in.
    lockstep_jsonnet_define(self.jsonnet, "nativePanic", NULL, fail_with,
                            "native function \"nativePanic\" panicked: native function panic");
    bind(&self, LOCKSTEP_JSONNET_EXT_STRING, "stringVar", "2 + 2");
    bind(&self, LOCKSTEP_JSONNET_EXT_CODE, "codeVar", "3 + 3");
    bind(&self, LOCKSTEP_JSONNET_EXT_CODE, "errorVar", "error 'xxx'");
    bind(&self, LOCKSTEP_JSONNET_EXT_CODE, "staticErrorVar", ")");
    bind(&self, LOCKSTEP_JSONNET_EXT_CODE, "UndeclaredX", "x");
    bind(&self, LOCKSTEP_JSONNET_EXT_CODE, "selfRecursiveVar",
         "[42, std.extVar(\"selfRecursiveVar\")[0] + 1]");
    bind(&self, LOCKSTEP_JSONNET_EXT_CODE, "mutuallyRecursiveVar1",
         "[42, std.extVar(\"mutuallyRecursiveVar2\")[0] + 1]");
    bind(&self, LOCKSTEP_JSONNET_EXT_CODE, "mutuallyRecursiveVar2",
         "[42, std.extVar(\"mutuallyRecursiveVar1\")[0] + 1]");
    size_t agreed = 0;
    for (char **path = self.found.gl_pathv; *path; path++) agreed += agrees_with_go(&self, *path);
    bench_close(&self);
    assert_int_equal(agreed, 699);
}

// ---- cpp-suite ----

static lockstep_text trimmed(lockstep_text text) {
    while (ls_text_ends_with(text, LS_TEXT("\n"))) text.length--;
    return text;
}

static bool go_accepts(const char *path) {
    static const char *const lenient[] = {"error.array_fractional_index.", "error.integer_conversion.",
                                          "error.integer_left_shift.", "error.integer_left_shift_runtime.",
                                          "error.std_makeArray_negative."};
    for (size_t i = 0; i < LS_COUNT(lenient); i++)
        if (strstr(path, lenient[i])) return true;
    return false;
}

TEST(the_cpp_suite_has_gos_verdicts) {
    bench self;
    bench_open(&self, "cpp-suite/test_suite", "*.jsonnet");
    size_t successes = 0;
    size_t errors = 0;
    for (char **path = self.found.gl_pathv; *path; path++) {
        bool takes_arguments = !strncmp(*path, "tla.", 4);
        lockstep_jsonnet_reset(self.jsonnet);
        bind(&self, takes_arguments ? LOCKSTEP_JSONNET_TLA_STRING : LOCKSTEP_JSONNET_EXT_STRING, "var1",
             "test");
        bind(&self, takes_arguments ? LOCKSTEP_JSONNET_TLA_CODE : LOCKSTEP_JSONNET_EXT_CODE, "var2",
             "{x:1,y:2}");
        ls_buffer_clear(&self.traces);
        const lockstep_jsonnet_result *result =
            lockstep_jsonnet_evaluate_file(self.jsonnet, ls_text_of(*path), LOCKSTEP_JSONNET_JSON);
        if (!strncmp(*path, "error.", 6)) {
            bool right = !result->stop && (result->status == LOCKSTEP_JSONNET_OK) == go_accepts(*path);
            if (!right) print_error("%s: %s\n", *path, result->report.data);
            errors += right;
            continue;
        }
        const char *golden = test_format("%s.golden", *path);
        ls_buffer_append_text(&self.traces, result->status ? result->report : result->text);
        successes += agree(*path, trimmed(ls_buffer_text(&self.traces)),
                           access(golden, F_OK) == 0 ? trimmed(test_read(golden)) : LS_TEXT("true"));
    }
    bench_close(&self);
    assert_int_equal(successes, 66);
    assert_int_equal(errors, 99);
}

static size_t agreeing_examples(const char *folder) {
    bench self;
    bench_open(&self, folder, "*.jsonnet");
    for (int top = 0; top < 2; top++) {
        bind(&self, top ? LOCKSTEP_JSONNET_TLA_STRING : LOCKSTEP_JSONNET_EXT_STRING, "prefix", "Happy Hour ");
        bind(&self, top ? LOCKSTEP_JSONNET_TLA_CODE : LOCKSTEP_JSONNET_EXT_CODE, "brunch", "true");
    }
    size_t agreed = 0;
    for (char **path = self.found.gl_pathv; *path; path++) {
        // The golden is JSON in another layout, and evaluating it gives it ours.
        const lockstep_jsonnet_result *result =
            lockstep_jsonnet_evaluate_file(self.jsonnet, ls_text_of(test_format("%s.golden", *path)), 0);
        assert_int_equal(result->status, LOCKSTEP_JSONNET_OK);
        lockstep_text expected = ls_text_of(test_format("%s", result->text.data));
        agreed +=
            agree(*path, lockstep_jsonnet_evaluate_file(self.jsonnet, ls_text_of(*path), 0)->text, expected);
    }
    bench_close(&self);
    return agreed;
}

TEST(all_25_examples_agree) {
    assert_int_equal(
        agreeing_examples("cpp-suite/examples") + agreeing_examples("cpp-suite/examples/terraform"), 25);
}

int main(void) {
    if (!test_suite_path("jsonnet")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_699_of_go_testdata_agree),
        cmocka_unit_test(the_cpp_suite_has_gos_verdicts),
        cmocka_unit_test(all_25_examples_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
