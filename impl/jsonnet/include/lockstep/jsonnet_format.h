// The Jsonnet formatter, which gives the bytes of go-jsonnet's `jsonnetfmt`.
//
//     const lockstep_jsonnet_formatted *result = lockstep_jsonnet_format(name, source, NULL);
//     if (result->status == LOCKSTEP_JSONNET_FORMAT_OK)
//         fwrite(result->text.data, 1, result->text.length, stdout);
//     lockstep_jsonnet_formatted_free(result);
//
// Calls share nothing, so any number of threads may format at once.
#ifndef LOCKSTEP_JSONNET_FORMAT_H
#define LOCKSTEP_JSONNET_FORMAT_H

#include <lockstep/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// For `indent` and `max_blank_lines`: keep what the source has. The command spells this 0.
#define LOCKSTEP_JSONNET_FORMAT_LEAVE SIZE_MAX

// A string that holds one kind of quote is always written with the other.
typedef enum lockstep_jsonnet_string_style {
    LOCKSTEP_JSONNET_STRINGS_SINGLE,
    LOCKSTEP_JSONNET_STRINGS_DOUBLE,
    LOCKSTEP_JSONNET_STRINGS_LEAVE,
} lockstep_jsonnet_string_style;

// A #! line at the start is never changed.
typedef enum lockstep_jsonnet_comment_style {
    LOCKSTEP_JSONNET_COMMENTS_SLASH,
    LOCKSTEP_JSONNET_COMMENTS_HASH,
    LOCKSTEP_JSONNET_COMMENTS_LEAVE,
} lockstep_jsonnet_comment_style;

typedef enum lockstep_jsonnet_strip {
    LOCKSTEP_JSONNET_STRIP_NOTHING,
    LOCKSTEP_JSONNET_STRIP_COMMENTS,
    LOCKSTEP_JSONNET_STRIP_EVERYTHING,       // comments and line breaks
    LOCKSTEP_JSONNET_STRIP_ALL_BUT_COMMENTS, // the program becomes `null`
} lockstep_jsonnet_strip;

// All zeros gives the defaults of `jsonnetfmt`.
typedef struct lockstep_jsonnet_format_options {
    lockstep_allocator allocator;
    lockstep_budget budget; // depth is at most 1,000
    size_t indent;          // spaces for each level; 0 is 2
    size_t max_blank_lines; // 0 is 2
    lockstep_jsonnet_string_style string_style;
    lockstep_jsonnet_comment_style comment_style;
    lockstep_jsonnet_strip strip;
    bool pad_arrays;        // [ 1, 2 ] instead of [1, 2]
    bool unpad_objects;     // {a: 1} instead of { a: 1 }
    bool keep_field_names;  // { 'a': b['c'] } does not become { a: b.c }
    bool keep_import_order; // the imports at the top are not sorted
    bool explicit_plus;     // a { b: 1 } becomes a + { b: 1 }, instead of the reverse
    bool next;              // follow go-jsonnet v0.22.0
} lockstep_jsonnet_format_options;

typedef enum lockstep_jsonnet_format_status {
    LOCKSTEP_JSONNET_FORMAT_OK,           // `text` is the formatted program
    LOCKSTEP_JSONNET_FORMAT_SYNTAX_ERROR, // `text` is go-jsonnet's message, which starts with the place
    LOCKSTEP_JSONNET_FORMAT_STOPPED,      // `stop` says why, and `text` says it in words
} lockstep_jsonnet_format_status;

// Later releases may add members at the end.
typedef struct lockstep_jsonnet_formatted {
    lockstep_jsonnet_format_status status;
    lockstep_stop stop;
    lockstep_text text;            // has a terminator
    size_t error_begin, error_end; // of a syntax error, in bytes of the source
} lockstep_jsonnet_formatted;

// Formats `source`. `name` appears in messages, and `options` may be NULL. The result is never NULL, even
// when memory runs out, and borrows nothing.
const lockstep_jsonnet_formatted *lockstep_jsonnet_format(lockstep_text name, lockstep_text source,
                                                          const lockstep_jsonnet_format_options *options);

void lockstep_jsonnet_formatted_free(const lockstep_jsonnet_formatted *result);

#ifdef __cplusplus
}
#endif

#endif
