// A request is one case: everything that an implementation needs to give an answer.
#ifndef LOCKSTEP_MODEL_REQUEST_H
#define LOCKSTEP_MODEL_REQUEST_H

#include "model/json.h"
#include "model/text.h"

// What an adapter's hello calls the default op.
#define DEFAULT_OP_NAME "eval"

typedef struct request_file {
    const char *name; // valid UTF-8 without control characters
    lockstep_text text;
} request_file;

// It borrows everything. The language is known from where the request is used.
typedef struct request {
    lockstep_text input;
    lockstep_text op;      // empty for the default, which evaluates or renders
    lockstep_text context; // a compact JSON object, or empty
    lockstep_text options; // a compact JSON object, or empty
    const request_file *files;
    size_t file_count;
} request;

request request_copy(const request *self, ls_arena *arena);
bool request_equal(const request *a, const request *b);

// The bytes of all its parts.
size_t request_size(const request *self);

// Orders the smaller first, and of one size, the one whose input has the plainer characters.
int request_compare(const request *a, const request *b);

// For tables in memory. What is stored uses a digest (model/digest.h).
uint64_t request_hash(const request *self);

// The file called `name`, or NULL.
const request_file *request_find_file(const request *self, lockstep_text name);

// Reads the request's members of `object`, ignoring others. Returns NULL, or what is wrong.
const char *request_read(const cJSON *object, ls_arena *arena, request *out);

// Writes the request's members into an open object.
void request_write(const request *self, json_writer *writer);

// The text form, which fuzzers mutate and `lockstep reduce` reads, is the input and then a section for
// each other part:
//
//     import 'a'
//     %%lockstep op
//     lint
//     %%lockstep file a
//     1
//
// The sections are `op`, `context`, `options` and `file NAME`. The line break before a heading belongs
// to the heading, and a line of content that looks like one gets one more %.
void request_append_text(const request *self, ls_buffer *out);

// Every text is a case: one whose sections are malformed is a bare input. It may borrow from `text`.
request request_from_text(lockstep_text text, ls_arena *arena);

// Whether `read`, which came from `text`, is bare because its sections were malformed.
bool request_ignored_sections(lockstep_text text, const request *read);

bool request_is_file_name(lockstep_text name);

#endif
