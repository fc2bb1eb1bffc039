// What lies behind libjsonnet's opaque types.
#ifndef LOCKSTEP_JSONNET_LIBJSONNET_MACHINE_H
#define LOCKSTEP_JSONNET_LIBJSONNET_MACHINE_H

#include "base/buffer.h"

#include <libjsonnet.h>
#include <libjsonnet_fmt.h>
#include <lockstep/jsonnet.h>
#include <lockstep/jsonnet_format.h>

typedef struct JsonnetVm machine;

struct JsonnetVm {
    lockstep_jsonnet *jsonnet;
    lockstep_jsonnet_options options;
    lockstep_jsonnet_files *files;
    bool string_output;
    bool starved; // a setting or a value was lost for lack of memory
    struct callback *natives;

    JsonnetImportCallback *import;
    void *import_context;
    char *found_at, *contents; // of the last import
    ls_buffer scratch;

    lockstep_jsonnet_format_options format;
    bool debug_desugaring;
};

// An argument has only `plain`.
struct JsonnetJsonValue {
    lockstep_jsonnet_value plain;
    struct JsonnetJsonValue *last, *previous; // of its items, and among its siblings
    lockstep_jsonnet_value *copy;             // its place in its container's `plain.items`
};

// Fills in `plain.items` throughout. Afterwards the value can only be destroyed. False means out of memory.
bool machine_gather(struct JsonnetJsonValue *value);

// Gives the caller the buffer's bytes, terminated, with `*error` set to `failed` unless memory has run out.
char *machine_hand_over(ls_buffer *text, bool failed, int *error);

// Reads a program. On failure it returns false, with the message in `out`.
bool machine_read(const char *path, ls_buffer *out);

#endif
