// Jsonnet, exactly as go-jsonnet v0.21.0 evaluates it, or on request v0.22.0.
//
//     lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
//     const lockstep_jsonnet_result *result =
//         lockstep_jsonnet_evaluate(jsonnet, name, source, LOCKSTEP_JSONNET_JSON);
//     ...
//     lockstep_jsonnet_delete(jsonnet);
//
// An evaluator belongs to one thread at a time, and separate evaluators share nothing. A callback must not
// use the evaluator that called it, and always runs on the caller's own stack. Texts that are passed in are
// copied, unless a function says otherwise. In every options struct, all zeros means the defaults.
#ifndef LOCKSTEP_JSONNET_H
#define LOCKSTEP_JSONNET_H

#include <lockstep/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Imports ----

typedef struct lockstep_jsonnet_import {
    lockstep_text found_at; // the file's one name: std.thisFile, and the `from` of its own imports
    lockstep_text contents;
    lockstep_text error; // the message, on failure; leaving it empty reports a lack of memory
} lockstep_jsonnet_import;

typedef struct lockstep_jsonnet_importer {
    // Finds `path` for the file `from`, which is empty for a snippet. The texts in `result` need only last
    // until the next call. An evaluator keeps the first contents that it sees under each `found_at`.
    bool (*import)(void *context, lockstep_text from, lockstep_text path, lockstep_jsonnet_import *result);
    void *context;
} lockstep_jsonnet_importer;

// A ready importer for the file system. It looks beside the importing file, then in the library folders.
typedef struct lockstep_jsonnet_files lockstep_jsonnet_files;

// With a `root`, a file outside that folder is refused, whether it is reached by .., an absolute path or a
// symbolic link, even one that appears meanwhile. Both arguments may be NULL. Returns NULL, with the cause in
// errno, on failure.
lockstep_jsonnet_files *lockstep_jsonnet_files_new(const lockstep_allocator *allocator, const char *root);
void lockstep_jsonnet_files_delete(lockstep_jsonnet_files *self);

// Later folders are searched first. False means out of memory.
bool lockstep_jsonnet_files_add_library(lockstep_jsonnet_files *self, lockstep_text folder);

// `self` must outlive the importer's use, and serves one thread at a time.
lockstep_jsonnet_importer lockstep_jsonnet_files_importer(lockstep_jsonnet_files *self);

// ---- The evaluator ----

typedef struct lockstep_jsonnet lockstep_jsonnet;

typedef struct lockstep_jsonnet_options {
    lockstep_allocator allocator;

    // For each evaluation. `max_depth` bounds the nesting of source text (at most 1,000), and of values
    // that are compared or written out (by default 5,000, or `max_stack` if that is more).
    lockstep_budget budget;

    size_t max_stack; // the language's limit on frames; 0 is 500
    size_t max_trace; // the frames shown in an error's report; 0 is 20, and SIZE_MAX all

    lockstep_jsonnet_importer importer; // without one, every import fails

    // Receives each std.trace. Without it they are dropped.
    void (*trace)(void *context, lockstep_text file, size_t line, lockstep_text message);
    void *trace_context;

    bool next; // follow go-jsonnet v0.22.0
} lockstep_jsonnet_options;

// `options` may be NULL. Returns NULL when out of memory.
lockstep_jsonnet *lockstep_jsonnet_new(const lockstep_jsonnet_options *options);
void lockstep_jsonnet_delete(lockstep_jsonnet *self);

// Changes every option but the allocator, for the evaluations that follow.
void lockstep_jsonnet_configure(lockstep_jsonnet *self, const lockstep_jsonnet_options *options);

// Imported files are read and compiled once, and kept from one evaluation to the next. The first function
// forgets them. The second also forgets the variables, arguments and native functions.
void lockstep_jsonnet_forget_imports(lockstep_jsonnet *self);
void lockstep_jsonnet_reset(lockstep_jsonnet *self);

typedef enum lockstep_jsonnet_binding {
    LOCKSTEP_JSONNET_EXT_STRING, // for std.extVar
    LOCKSTEP_JSONNET_EXT_CODE,
    LOCKSTEP_JSONNET_TLA_STRING, // for a program that is a function
    LOCKSTEP_JSONNET_TLA_CODE,
} lockstep_jsonnet_binding;

// Sets or replaces an external variable or a top-level argument. False means out of memory.
bool lockstep_jsonnet_bind(lockstep_jsonnet *self, lockstep_jsonnet_binding binding, lockstep_text name,
                           lockstep_text value);

// ---- Results ----

typedef enum lockstep_jsonnet_output {
    LOCKSTEP_JSONNET_JSON,           // one JSON text
    LOCKSTEP_JSONNET_STRING,         // a string, unquoted (-S)
    LOCKSTEP_JSONNET_STREAM,         // a document for each item of an array (-y)
    LOCKSTEP_JSONNET_MULTI,          // a document for each field of an object (-m)
    LOCKSTEP_JSONNET_MULTI_STRINGS,  // the same, each a string, unquoted (-m -S)
    LOCKSTEP_JSONNET_STREAM_STRINGS, // a stream of unquoted strings, which only libjsonnet offers
} lockstep_jsonnet_output;

typedef enum lockstep_jsonnet_status {
    LOCKSTEP_JSONNET_OK,
    LOCKSTEP_JSONNET_STATIC_ERROR, // of syntax or scope
    LOCKSTEP_JSONNET_RUNTIME_ERROR,
    LOCKSTEP_JSONNET_UNREADABLE, // the importer did not give the file to evaluate
    LOCKSTEP_JSONNET_STOPPED,    // no answer: see `stop`
} lockstep_jsonnet_status;

// Lines and columns count from 1, columns in bytes; the end is exclusive. All are 0 where there is no source.
typedef struct lockstep_jsonnet_range {
    size_t line, column, end_line, end_column;
} lockstep_jsonnet_range;

typedef struct lockstep_jsonnet_frame {
    lockstep_text file;
    lockstep_jsonnet_range range;
    lockstep_text place; // as go-jsonnet writes it: a.jsonnet:1:2-5, or a phrase such as Array element 2
    lockstep_text name;  // what the code is part of, such as function <f>
} lockstep_jsonnet_frame;

typedef struct lockstep_jsonnet_document {
    lockstep_text name; // empty in a stream
    lockstep_text text;
} lockstep_jsonnet_document;

// It belongs to the evaluator, and lasts until the next evaluation, reset or forgetting of imports.
typedef struct lockstep_jsonnet_result {
    lockstep_jsonnet_status status;
    lockstep_stop stop;

    // The output as the jsonnet command prints it, terminated; for several files, their texts in a row.
    lockstep_text text;
    const lockstep_jsonnet_document *documents; // of a stream or several files, sorted by name
    size_t document_count;

    lockstep_text message;                // without category or place; terminated
    lockstep_text report;                 // all that the jsonnet command prints about it; terminated
    const lockstep_jsonnet_frame *frames; // innermost first; a static error has one
    size_t frame_count;

    const struct lockstep_jsonnet_node *tree; // from lockstep_jsonnet_parse
} lockstep_jsonnet_result;

// Evaluates a snippet. `name` is for messages; imports start from nowhere, and std.thisFile is empty.
const lockstep_jsonnet_result *lockstep_jsonnet_evaluate(lockstep_jsonnet *self, lockstep_text name,
                                                         lockstep_text source,
                                                         lockstep_jsonnet_output output);

// Evaluates `source` as though it were the file `path`, from which its imports start.
const lockstep_jsonnet_result *lockstep_jsonnet_evaluate_as(lockstep_jsonnet *self, lockstep_text path,
                                                            lockstep_text source,
                                                            lockstep_jsonnet_output output);

// Evaluates the file that the importer finds for `path`.
const lockstep_jsonnet_result *lockstep_jsonnet_evaluate_file(lockstep_jsonnet *self, lockstep_text path,
                                                              lockstep_jsonnet_output output);

// Parses a snippet and checks its scopes, without evaluating it.
const lockstep_jsonnet_result *lockstep_jsonnet_check(lockstep_jsonnet *self, lockstep_text name,
                                                      lockstep_text source);

// ---- Syntax trees ----

// Each kind, with what its `text` and its children are. Those marked * are only in raw trees.
typedef enum lockstep_jsonnet_kind {
    LOCKSTEP_JSONNET_NODE_NULL,
    LOCKSTEP_JSONNET_NODE_TRUE,
    LOCKSTEP_JSONNET_NODE_FALSE,
    LOCKSTEP_JSONNET_NODE_SELF,
    LOCKSTEP_JSONNET_NODE_DOLLAR,      // *
    LOCKSTEP_JSONNET_NODE_NUMBER,      // text: as written
    LOCKSTEP_JSONNET_NODE_STRING,      // text: its value
    LOCKSTEP_JSONNET_NODE_VARIABLE,    // text: the name
    LOCKSTEP_JSONNET_NODE_SUPER_FIELD, // * text: the name
    LOCKSTEP_JSONNET_NODE_SUPER_INDEX, // the index
    LOCKSTEP_JSONNET_NODE_PARENS,      // * the expression
    LOCKSTEP_JSONNET_NODE_UNARY,       // text: the operator; the operand
    LOCKSTEP_JSONNET_NODE_ERROR,       // the message
    LOCKSTEP_JSONNET_NODE_IMPORT,      // the path
    LOCKSTEP_JSONNET_NODE_IMPORTSTR,   // the path
    LOCKSTEP_JSONNET_NODE_IMPORTBIN,   // the path
    LOCKSTEP_JSONNET_NODE_ARRAY,       // the items
    LOCKSTEP_JSONNET_NODE_ARRAY_FOR,   // * the item, then FORs and FILTERs
    LOCKSTEP_JSONNET_NODE_OBJECT,      // MEMBERs, BINDINGs and ASSERTIONs
    LOCKSTEP_JSONNET_NODE_OBJECT_FOR,  // * a MEMBER and BINDINGs, then FORs and FILTERs
    LOCKSTEP_JSONNET_NODE_FUNCTION,    // PARAMETERs, then the body
    LOCKSTEP_JSONNET_NODE_LOCAL,       // BINDINGs, then the body
    LOCKSTEP_JSONNET_NODE_ASSERT,      // * the condition, the message or OMITTED, the rest
    LOCKSTEP_JSONNET_NODE_IF,          // the condition, then, else or OMITTED
    LOCKSTEP_JSONNET_NODE_BINARY,      // text: the operator; left, right
    LOCKSTEP_JSONNET_NODE_EXTEND,      // * left, the object after it
    LOCKSTEP_JSONNET_NODE_IN_SUPER,    // the name
    LOCKSTEP_JSONNET_NODE_FIELD,       // * text: the name; the target
    LOCKSTEP_JSONNET_NODE_INDEX,       // the target, the index
    LOCKSTEP_JSONNET_NODE_SLICE,       // * the target, then begin, end and step, or OMITTED for each
    LOCKSTEP_JSONNET_NODE_CALL,        // the function, then expressions and BINDINGs

    // Parts of the above.
    LOCKSTEP_JSONNET_NODE_OMITTED,   // *
    LOCKSTEP_JSONNET_NODE_BINDING,   // text: the name; the value
    LOCKSTEP_JSONNET_NODE_PARAMETER, // text: the name; the default, if any
    LOCKSTEP_JSONNET_NODE_MEMBER,    // text: one of : :: ::: +: +:: +:::; the name (an expression), the value
    LOCKSTEP_JSONNET_NODE_ASSERTION, // the condition, the message or OMITTED; desugared, one IF
    LOCKSTEP_JSONNET_NODE_FOR,       // * text: the variable; the array
    LOCKSTEP_JSONNET_NODE_FILTER,    // * the condition
} lockstep_jsonnet_kind;

// A chain such as a + b + c is as deep as it is long, so a walker of untrusted source should not recurse.
typedef struct lockstep_jsonnet_node {
    lockstep_jsonnet_kind kind;
    bool tailstrict;
    lockstep_text text; // terminated
    double number;
    lockstep_jsonnet_range range;
    const struct lockstep_jsonnet_node *children;
    size_t count;
} lockstep_jsonnet_node;

typedef enum lockstep_jsonnet_form {
    LOCKSTEP_JSONNET_RAW,       // as written
    LOCKSTEP_JSONNET_DESUGARED, // go-jsonnet's core language, with the variables $ and $std; scopes are
                                // checked
} lockstep_jsonnet_form;

// Gives the result's `tree`, or a static error.
const lockstep_jsonnet_result *lockstep_jsonnet_parse(lockstep_jsonnet *self, lockstep_text name,
                                                      lockstep_text source, lockstep_jsonnet_form form);

// ---- Native functions ----

typedef enum lockstep_jsonnet_type {
    LOCKSTEP_JSONNET_TYPE_NULL,
    LOCKSTEP_JSONNET_TYPE_BOOLEAN,
    LOCKSTEP_JSONNET_TYPE_NUMBER,
    LOCKSTEP_JSONNET_TYPE_STRING,
    LOCKSTEP_JSONNET_TYPE_ARRAY,
    LOCKSTEP_JSONNET_TYPE_OBJECT,
} lockstep_jsonnet_type;

// JSON as plain data. The strings and names in a native function's arguments are terminated.
typedef struct lockstep_jsonnet_value {
    lockstep_jsonnet_type type;
    bool boolean;
    double number;
    lockstep_text string;
    lockstep_text name;                         // of a field of an object
    const struct lockstep_jsonnet_value *items; // of an array, or the fields of an object
    size_t count;
} lockstep_jsonnet_value;

typedef struct lockstep_jsonnet_call lockstep_jsonnet_call;

// `arguments` has one fully evaluated value for each parameter. Before it returns, the function gives its
// answer with lockstep_jsonnet_return or lockstep_jsonnet_fail; otherwise that is null. As the language is
// lazy, the function cannot know how often it is called, so its answer should depend on its arguments alone.
typedef void lockstep_jsonnet_native(void *context, const lockstep_jsonnet_value *arguments,
                                     lockstep_jsonnet_call *call);

void lockstep_jsonnet_return(lockstep_jsonnet_call *call, const lockstep_jsonnet_value *value);
void lockstep_jsonnet_fail(lockstep_jsonnet_call *call, lockstep_text message);

// Sets or replaces std.native(name). `parameters` ends with NULL. False means out of memory.
bool lockstep_jsonnet_define(lockstep_jsonnet *self, const char *name, const char *const *parameters,
                             lockstep_jsonnet_native *function, void *context);

#ifdef __cplusplus
}
#endif

#endif
