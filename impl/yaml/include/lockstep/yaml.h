// Reads YAML as go-jsonnet v0.21.0's std.parseYaml does: YAML 1.1, converted to JSON's six kinds of
// value, with Go's error messages.
//
//     lockstep_yaml *yaml = lockstep_yaml_parse(text, length, NULL);
//     const lockstep_yaml_value *root = lockstep_yaml_root(yaml);
//     if (root) use(root);
//     else complain(lockstep_yaml_failure(yaml)->message);
//     lockstep_yaml_delete(yaml);
//
// Nothing here recurses or keeps global state. Many threads may read one result at a time.
#ifndef LOCKSTEP_YAML_H
#define LOCKSTEP_YAML_H

#include <lockstep/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Parsing ----

// All zeros is the default.
typedef struct lockstep_yaml_options {
    lockstep_allocator allocator;

    // With no `max_depth`, Go's own limit holds: values may nest 10,000 deep. A caller that walks
    // the result recursively should set one. A step is a token, a value or 64 bytes of text.
    lockstep_budget budget;

    // How much aliases may repeat, in bytes of text plus 64 for each value. 0 means 256 MB. More
    // than that is LOCKSTEP_STOP_BYTES.
    size_t max_expansion;

    // Follow go-jsonnet v0.22.0, where a line such as "--- a" also starts a document of a stream.
    bool next;
} lockstep_yaml_options;

// The outcome of one parse. It owns every value and text that is reached through it.
typedef struct lockstep_yaml lockstep_yaml;
typedef struct lockstep_yaml_value lockstep_yaml_value;

typedef struct lockstep_yaml_error {
    // LOCKSTEP_STOP_NONE when it is the input that is wrong.
    lockstep_stop stop;

    // Go's whole message, from "failed to parse YAML: " on, or a phrase for `stop`. NUL-terminated.
    lockstep_text message;

    // The line of the input, from 1, or 0 if the fault has no one place. The line in Go's message
    // differs: it counts from the start of the document, and is often one too low.
    size_t line;
} lockstep_yaml_error;

// Never returns NULL, and keeps no pointer into `text`. `options` may be NULL. Each byte that is not
// valid UTF-8 is read as U+FFFD, as in a Jsonnet string.
lockstep_yaml *lockstep_yaml_parse(const char *text, size_t length, const lockstep_yaml_options *options);
void lockstep_yaml_delete(lockstep_yaml *self);

// The value, or NULL after a failure. Text with a line of just "---" is a stream, whose value is the
// array of its documents. Empty text, on which Go crashes, is null.
const lockstep_yaml_value *lockstep_yaml_root(const lockstep_yaml *self);
bool lockstep_yaml_is_stream(const lockstep_yaml *self);

// NULL after a success.
const lockstep_yaml_error *lockstep_yaml_failure(const lockstep_yaml *self);

// ---- Values ----
//
// Asked of a value of another kind, or past its end, these give false, 0, empty text or NULL.

typedef enum lockstep_yaml_kind {
    LOCKSTEP_YAML_NULL,
    LOCKSTEP_YAML_BOOLEAN,
    LOCKSTEP_YAML_NUMBER,
    LOCKSTEP_YAML_STRING,
    LOCKSTEP_YAML_ARRAY,
    LOCKSTEP_YAML_OBJECT,
} lockstep_yaml_kind;

lockstep_yaml_kind lockstep_yaml_kind_of(const lockstep_yaml_value *value);
bool lockstep_yaml_boolean(const lockstep_yaml_value *value);

// Always finite.
double lockstep_yaml_number(const lockstep_yaml_value *value);

// Valid UTF-8, not NUL-terminated.
lockstep_text lockstep_yaml_string(const lockstep_yaml_value *value);

// An array's items, or an object's members, which have distinct keys and are in the order of those.
size_t lockstep_yaml_count(const lockstep_yaml_value *value);
const lockstep_yaml_value *lockstep_yaml_item(const lockstep_yaml_value *value, size_t index);
lockstep_text lockstep_yaml_key(const lockstep_yaml_value *value, size_t index);
const lockstep_yaml_value *lockstep_yaml_find(const lockstep_yaml_value *value, const char *key,
                                              size_t length);

// The levels of arrays and objects in `value`: 0 for a scalar, 1 for [] and [1], 2 for [[]].
size_t lockstep_yaml_depth(const lockstep_yaml_value *value);

// ---- Writing JSON ----

// Takes the next piece of output. Returning false ends the writing, as LOCKSTEP_STOP_CANCELLED.
typedef bool lockstep_yaml_sink(void *context, const char *bytes, size_t length);

// Writes `value` as the jsonnet command prints it, with the final line break. `options` may be NULL.
lockstep_stop lockstep_yaml_write_json(const lockstep_yaml_value *value, lockstep_yaml_sink *sink,
                                       void *context, const lockstep_yaml_options *options);

#ifdef __cplusplus
}
#endif

#endif
