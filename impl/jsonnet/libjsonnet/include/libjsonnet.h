// The C interface of libjsonnet 0.21.0, served by Lockstep's engine, for bindings that were written
// against it. New code is better off with <lockstep/jsonnet.h>.
//
// Values and messages are go-jsonnet's. Where libjsonnet aborts for lack of memory, this returns NULL or
// makes the next evaluation fail. Every char * that is returned belongs to the caller, who frees it with
// jsonnet_realloc(vm, text, 0).
#ifndef LIB_JSONNET_H
#define LIB_JSONNET_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LIB_JSONNET_VERSION "v0.21.0"

struct JsonnetVm;
struct JsonnetJsonValue;

const char *jsonnet_version(void);

struct JsonnetVm *jsonnet_make(void);
void jsonnet_destroy(struct JsonnetVm *vm);

// As realloc; a size of 0 frees.
char *jsonnet_realloc(struct JsonnetVm *vm, char *block, size_t size);

// ---- Settings ----

void jsonnet_max_stack(struct JsonnetVm *vm, unsigned frames);
void jsonnet_max_trace(struct JsonnetVm *vm, unsigned frames); // 0 shows all
void jsonnet_string_output(struct JsonnetVm *vm, int enabled);
void jsonnet_jpath_add(struct JsonnetVm *vm, const char *folder);

// These two do nothing: the collector paces itself.
void jsonnet_gc_min_objects(struct JsonnetVm *vm, unsigned count);
void jsonnet_gc_growth_trigger(struct JsonnetVm *vm, double factor);

void jsonnet_ext_var(struct JsonnetVm *vm, const char *name, const char *value);
void jsonnet_ext_code(struct JsonnetVm *vm, const char *name, const char *code);
void jsonnet_tla_var(struct JsonnetVm *vm, const char *name, const char *value);
void jsonnet_tla_code(struct JsonnetVm *vm, const char *name, const char *code);

// Finds `path` for a file in `folder`. Returns 0 with the file's name and contents, or else 1 with a message
// in `contents`. Both come from jsonnet_realloc, and the library frees them.
typedef int JsonnetImportCallback(void *context, const char *folder, const char *path, char **found_at,
                                  char **contents, size_t *length);
void jsonnet_import_callback(struct JsonnetVm *vm, JsonnetImportCallback *function, void *context);

// Returns a new value, which the library frees. If it sets `*success` to 0, that is the message.
typedef struct JsonnetJsonValue *
JsonnetNativeCallback(void *context, const struct JsonnetJsonValue *const *arguments, int *success);

// `parameters` ends with NULL.
void jsonnet_native_callback(struct JsonnetVm *vm, const char *name, JsonnetNativeCallback *function,
                             void *context, const char *const *parameters);

// ---- The values of native functions ----

const char *jsonnet_json_extract_string(struct JsonnetVm *vm,
                                        const struct JsonnetJsonValue *value); // or NULL
int jsonnet_json_extract_number(struct JsonnetVm *vm, const struct JsonnetJsonValue *value, double *number);
int jsonnet_json_extract_bool(struct JsonnetVm *vm, const struct JsonnetJsonValue *value); // 2 if it is none
int jsonnet_json_extract_null(struct JsonnetVm *vm, const struct JsonnetJsonValue *value);

struct JsonnetJsonValue *jsonnet_json_make_string(struct JsonnetVm *vm, const char *string);
struct JsonnetJsonValue *jsonnet_json_make_number(struct JsonnetVm *vm, double number);
struct JsonnetJsonValue *jsonnet_json_make_bool(struct JsonnetVm *vm, int truth);
struct JsonnetJsonValue *jsonnet_json_make_null(struct JsonnetVm *vm);
struct JsonnetJsonValue *jsonnet_json_make_array(struct JsonnetVm *vm);
struct JsonnetJsonValue *jsonnet_json_make_object(struct JsonnetVm *vm);

// The container takes `item` over.
void jsonnet_json_array_append(struct JsonnetVm *vm, struct JsonnetJsonValue *array,
                               struct JsonnetJsonValue *item);
void jsonnet_json_object_append(struct JsonnetVm *vm, struct JsonnetJsonValue *object, const char *name,
                                struct JsonnetJsonValue *item);
void jsonnet_json_destroy(struct JsonnetVm *vm, struct JsonnetJsonValue *value);

// ---- Evaluating ----
// Each returns the output, or sets `*error` and returns the message.

char *jsonnet_evaluate_file(struct JsonnetVm *vm, const char *path, int *error);
char *jsonnet_evaluate_snippet(struct JsonnetVm *vm, const char *path, const char *source, int *error);

// Names and texts by turns, each terminated, and then an empty string.
char *jsonnet_evaluate_file_multi(struct JsonnetVm *vm, const char *path, int *error);
char *jsonnet_evaluate_snippet_multi(struct JsonnetVm *vm, const char *path, const char *source, int *error);

// Documents, each terminated, and then an empty string.
char *jsonnet_evaluate_file_stream(struct JsonnetVm *vm, const char *path, int *error);
char *jsonnet_evaluate_snippet_stream(struct JsonnetVm *vm, const char *path, const char *source, int *error);

#ifdef __cplusplus
}
#endif

#endif
