// JSON that loses no byte. cJSON reads it, but cuts strings at NUL and refuses a lone surrogate, so
// json_parse hides both from it, and json_text brings them back.
#ifndef LOCKSTEP_MODEL_JSON_H
#define LOCKSTEP_MODEL_JSON_H

#include "model/memory.h"

#include <cJSON.h>

// Reads one value and nothing but white space after it. On failure returns NULL, and sets
// `*error_offset`, if given, to a byte on the line at fault. Free the result with cJSON_Delete.
cJSON *json_parse(lockstep_text text, size_t *error_offset);

// The same, but the tree is in `arena` and must not be deleted. For many small texts that is quicker.
const cJSON *json_parse_in(ls_arena *arena, lockstep_text text);

// The same as json_parse for an implementation's output, where what cJSON forgives would hide a fault.
cJSON *json_parse_strictly(lockstep_text text);

// NULL, or the limit that `text` passes. A tree takes up to 40 times its text's size, so ask before parsing a
// whole file.
const char *json_excess(lockstep_text text);

// A terminated copy of a key or string of a parsed value. A lone surrogate gives its three
// ill-formed bytes.
lockstep_text json_text(const char *parsed, ls_arena *arena);

static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

// A member that is a name or other NUL-free string, borrowed from `object`; NULL if it is not one.
static inline const char *json_member_string(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_member(object, key));
}

// Reads the string `member`, which is in base64 if its key ends in "_base64". False if it is neither.
bool json_read_bytes(const cJSON *member, ls_arena *arena, lockstep_text *bytes);

// Whether `member` is named `key` or `key`_base64.
bool json_is_bytes_key(const cJSON *member, const char *key);

// A value's compact text.
lockstep_text json_compact(const cJSON *value, ls_arena *arena);

// Writes values one after another. Inside an object each takes a `key`; elsewhere that is NULL.
typedef struct json_writer {
    ls_buffer *out;
    int indented_depth; // containers down to this depth get a line for each member
    int depth;
    bool after_value;
} json_writer;

void json_open(json_writer *self, const char *key, char bracket);
void json_close(json_writer *self, char bracket);
void json_write_raw(json_writer *self, const char *key, lockstep_text json);
void json_write_number(json_writer *self, const char *key, double number);
void json_write_bool(json_writer *self, const char *key, bool value);
void json_write_value(json_writer *self, const char *key, const cJSON *value);

// Invalid bytes become U+FFFD. A NULL `string` writes nothing.
void json_write_text(json_writer *self, const char *key, lockstep_text text);
void json_write_string(json_writer *self, const char *key, const char *string);

// Writes `key`, or `key`_base64 if `bytes` is not valid UTF-8.
void json_write_bytes(json_writer *self, const char *key, lockstep_text bytes);

void json_write_base64(json_writer *self, const char *key, lockstep_text bytes);
bool json_decode_base64(const char *encoded, ls_arena *arena, lockstep_text *bytes);

#endif
