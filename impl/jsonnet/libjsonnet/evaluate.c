// libjsonnet's machine, its settings and callbacks, and evaluation.
#include "base/file.h"
#include "base/go_text.h"
#include "jsonnet/libjsonnet/machine.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct callback {
    struct callback *next;
    machine *vm;
    JsonnetNativeCallback *function;
    void *context;
    size_t count;
} callback;

const char *jsonnet_version(void) {
    return LIB_JSONNET_VERSION;
}

// libjsonnet's clients have no other way to receive a trace.
static void print_trace(void *context, lockstep_text file, size_t line, lockstep_text message) {
    (void)context;
    fprintf(stderr, "TRACE: %.*s:%zu %.*s\n", LS_PRINTF_TEXT(file), line, LS_PRINTF_TEXT(message));
}

machine *jsonnet_make(void) {
    machine *vm = calloc(1, sizeof *vm);
    if (!vm) return NULL;
    vm->jsonnet = lockstep_jsonnet_new(NULL);
    vm->files = lockstep_jsonnet_files_new(NULL, NULL);
    vm->options = (lockstep_jsonnet_options){.importer = lockstep_jsonnet_files_importer(vm->files),
                                             .trace = print_trace};
    if (vm->jsonnet && vm->files) {
        jsonnet_jpath_add(vm, "/usr/share/jsonnet-" LIB_JSONNET_VERSION);
        jsonnet_jpath_add(vm, "/usr/local/share/jsonnet-" LIB_JSONNET_VERSION);
        if (!vm->starved) return vm;
    }
    jsonnet_destroy(vm);
    return NULL;
}

static void forget_import(machine *vm) {
    free(vm->found_at);
    free(vm->contents);
    vm->found_at = vm->contents = NULL;
}

void jsonnet_destroy(machine *vm) {
    if (!vm) return;
    while (vm->natives) {
        callback *first = vm->natives;
        vm->natives = first->next;
        free(first);
    }
    forget_import(vm);
    ls_buffer_free(&vm->scratch);
    lockstep_jsonnet_delete(vm->jsonnet);
    lockstep_jsonnet_files_delete(vm->files);
    free(vm);
}

char *jsonnet_realloc(machine *vm, char *block, size_t size) {
    (void)vm;
    if (size) return realloc(block, size);
    free(block);
    return NULL;
}

// ---- Settings ----

void jsonnet_max_stack(machine *vm, unsigned frames) {
    vm->options.max_stack = frames ? frames : 1;
}

void jsonnet_max_trace(machine *vm, unsigned frames) {
    vm->options.max_trace = frames ? frames : SIZE_MAX;
}

void jsonnet_string_output(machine *vm, int enabled) {
    vm->string_output = enabled;
}

void jsonnet_jpath_add(machine *vm, const char *folder) {
    if (*folder) vm->starved |= !lockstep_jsonnet_files_add_library(vm->files, ls_text_of(folder));
}

void jsonnet_gc_min_objects(machine *vm, unsigned count) {
    (void)vm;
    (void)count;
}

void jsonnet_gc_growth_trigger(machine *vm, double factor) {
    (void)vm;
    (void)factor;
}

static void bind(machine *vm, lockstep_jsonnet_binding binding, const char *name, const char *value) {
    vm->starved |= !lockstep_jsonnet_bind(vm->jsonnet, binding, ls_text_of(name), ls_text_of(value));
}

void jsonnet_ext_var(machine *vm, const char *name, const char *value) {
    bind(vm, LOCKSTEP_JSONNET_EXT_STRING, name, value);
}

void jsonnet_ext_code(machine *vm, const char *name, const char *code) {
    bind(vm, LOCKSTEP_JSONNET_EXT_CODE, name, code);
}

void jsonnet_tla_var(machine *vm, const char *name, const char *value) {
    bind(vm, LOCKSTEP_JSONNET_TLA_STRING, name, value);
}

void jsonnet_tla_code(machine *vm, const char *name, const char *code) {
    bind(vm, LOCKSTEP_JSONNET_TLA_CODE, name, code);
}

// ---- Callbacks ----

static bool import(void *context, lockstep_text from, lockstep_text path, lockstep_jsonnet_import *result) {
    machine *vm = context;
    forget_import(vm);
    while (from.length && from.data[from.length - 1] != '/') from.length--;
    ls_buffer *scratch = &vm->scratch;
    ls_buffer_clear(scratch);
    ls_buffer_append_text(scratch, from);
    ls_buffer_append_byte(scratch, '\0');
    ls_buffer_append_text(scratch, path);
    if (scratch->failed) return false;
    const char *folder = ls_buffer_text(scratch).data;
    size_t length = 0;
    if (!vm->import(vm->import_context, folder, folder + from.length + 1, &vm->found_at, &vm->contents,
                    &length)) {
        result->found_at = ls_text_of(vm->found_at);
        result->contents = ls_text(vm->contents, length);
        return true;
    }
    vm->found_at = NULL; // it is only ours on success
    ls_buffer_clear(scratch);
    ls_buffer_append_string(scratch, "couldn't open import ");
    ls_go_append_quoted(scratch, path);
    ls_buffer_append_string(scratch, ": ");
    ls_buffer_append(scratch, vm->contents, length);
    if (!scratch->failed) result->error = ls_buffer_text(scratch);
    return false;
}

void jsonnet_import_callback(machine *vm, JsonnetImportCallback *function, void *context) {
    vm->import = function;
    vm->import_context = context;
    vm->options.importer = (lockstep_jsonnet_importer){import, vm};
}

static void call_native(void *context, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    const callback *native = context;
    const struct JsonnetJsonValue **pointers = calloc(native->count + 1, sizeof(void *));
    struct JsonnetJsonValue *answer = NULL;
    int success = 1;
    for (size_t i = 0; pointers && i < native->count; i++)
        pointers[i] = (const struct JsonnetJsonValue *)&arguments[i];
    if (pointers) answer = native->function(native->context, pointers, &success);
    free(pointers);
    if (!answer || native->vm->starved || !machine_gather(answer)) {
        lockstep_jsonnet_fail(call, LS_TEXT("out of memory"));
    } else if (success) {
        lockstep_jsonnet_return(call, &answer->plain);
    } else {
        lockstep_jsonnet_fail(call, answer->plain.string.data ? answer->plain.string
                                                              : LS_TEXT("the native function failed"));
    }
    jsonnet_json_destroy(native->vm, answer);
}

void jsonnet_native_callback(machine *vm, const char *name, JsonnetNativeCallback *function, void *context,
                             const char *const *parameters) {
    callback *native = malloc(sizeof *native);
    vm->starved |= !native;
    if (!native) return;
    *native = (callback){vm->natives, vm, function, context, 0};
    vm->natives = native;
    while (parameters && parameters[native->count]) native->count++;
    vm->starved |= !lockstep_jsonnet_define(vm->jsonnet, name, parameters, call_native, native);
}

// ---- Evaluating ----

char *machine_hand_over(ls_buffer *text, bool failed, int *error) {
    ls_buffer_append_byte(text, '\0');
    *error = failed || text->failed;
    if (!text->failed) return text->data;
    ls_buffer_free(text);
    return strdup("out of memory");
}

bool machine_read(const char *path, ls_buffer *out) {
    if (ls_file_read(path, LS_FILE_LIMIT, out)) return true;
    const char *cause = strerrordesc_np(errno);
    ls_buffer_clear(out);
    ls_buffer_format(out, "Opening input file: %s: %s", path, cause);
    return false;
}

static char *evaluate(machine *vm, const char *path, lockstep_text source, lockstep_jsonnet_output output,
                      int *error) {
    ls_buffer text = {.failed = vm->starved};
    if (vm->starved) return machine_hand_over(&text, true, error);
    bool is_stream = output == LOCKSTEP_JSONNET_STREAM;
    if (vm->string_output && is_stream) output = LOCKSTEP_JSONNET_STREAM_STRINGS;
    if (vm->string_output && output == LOCKSTEP_JSONNET_JSON) output = LOCKSTEP_JSONNET_STRING;
    if (vm->string_output && output == LOCKSTEP_JSONNET_MULTI) output = LOCKSTEP_JSONNET_MULTI_STRINGS;
    lockstep_jsonnet_configure(vm->jsonnet, &vm->options);
    lockstep_jsonnet_forget_imports(vm->jsonnet); // libjsonnet reads them afresh each time
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate_as(vm->jsonnet, ls_text_of(path), source, output);
    if (result->status == LOCKSTEP_JSONNET_STATIC_ERROR) {
        ls_buffer_format(&text, "STATIC ERROR: %s: %s\n", result->frames[0].place.data, result->message.data);
    } else if (result->status) {
        ls_buffer_append_text(&text, result->report);
        if (result->status == LOCKSTEP_JSONNET_RUNTIME_ERROR && !text.failed) text.length--; // the blank line
    } else if (output < LOCKSTEP_JSONNET_STREAM) {
        ls_buffer_append_text(&text, result->text);
    }
    for (size_t i = 0; i < result->document_count; i++) {
        const lockstep_jsonnet_document *document = &result->documents[i];
        if (!is_stream) ls_buffer_append(&text, document->name.data, document->name.length + 1);
        ls_buffer_append_text(&text, document->text);
        if (output == LOCKSTEP_JSONNET_MULTI_STRINGS) ls_buffer_append_byte(&text, '\n');
        ls_buffer_append_byte(&text, '\0');
    }
    return machine_hand_over(&text, result->status != LOCKSTEP_JSONNET_OK, error);
}

static char *evaluate_file(machine *vm, const char *path, lockstep_jsonnet_output output, int *error) {
    ls_buffer source = {0};
    if (!machine_read(path, &source)) return machine_hand_over(&source, true, error);
    char *text = evaluate(vm, path, ls_buffer_text(&source), output, error);
    ls_buffer_free(&source);
    return text;
}

char *jsonnet_evaluate_file(machine *vm, const char *path, int *error) {
    return evaluate_file(vm, path, LOCKSTEP_JSONNET_JSON, error);
}

char *jsonnet_evaluate_file_multi(machine *vm, const char *path, int *error) {
    return evaluate_file(vm, path, LOCKSTEP_JSONNET_MULTI, error);
}

char *jsonnet_evaluate_file_stream(machine *vm, const char *path, int *error) {
    return evaluate_file(vm, path, LOCKSTEP_JSONNET_STREAM, error);
}

char *jsonnet_evaluate_snippet(machine *vm, const char *path, const char *source, int *error) {
    return evaluate(vm, path, ls_text_of(source), LOCKSTEP_JSONNET_JSON, error);
}

char *jsonnet_evaluate_snippet_multi(machine *vm, const char *path, const char *source, int *error) {
    return evaluate(vm, path, ls_text_of(source), LOCKSTEP_JSONNET_MULTI, error);
}

char *jsonnet_evaluate_snippet_stream(machine *vm, const char *path, const char *source, int *error) {
    return evaluate(vm, path, ls_text_of(source), LOCKSTEP_JSONNET_STREAM, error);
}
