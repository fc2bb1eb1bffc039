// What the readers share: the lenient and the strict one, and the quick one that is tried first.
//
// A reading function takes the place to read at and returns the place after what it read. It returns
// NULL if the text is invalid (`invalid_at` and `scratch` say where and why) or the work was stopped.
// Lines and columns are not tracked: they are worked out only for a message.
#ifndef FROMJSON_READER_H
#define FROMJSON_READER_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/vector.h"
#include "lockstep/fromjson.h"

// Above both readers' own limits, so that by default those decide.
enum { FROMJSON_DEFAULT_DEPTH = 128 };

// What fromjson_peek gives at the end of the text.
enum { FROMJSON_END = -1 };

typedef struct fromjson_reader {
    const char *start;
    const char *end;
    lockstep_fromjson_dialect dialect;
    ls_arena *arena;
    ls_meter *meter;
    ls_buffer pending; // the items and members of every container that is still open
    ls_buffer scratch; // a string being unescaped, or the message
    const char *invalid_at;
} fromjson_reader;

// As lockstep_fromjson. Tests leave out the quick reader, to check that it changes no answer.
lockstep_fromjson_status fromjson_read(lockstep_arena *arena, lockstep_text text,
                                       const lockstep_fromjson_options *options, bool tries_plain,
                                       lockstep_value *value, lockstep_fromjson_error *error);

// False if the text needs its dialect's own reader, or the work was stopped.
bool fromjson_read_plain(fromjson_reader *reader, lockstep_value *out);

const char *fromjson_read_lenient(fromjson_reader *self, lockstep_value *out);
const char *fromjson_read_strict(fromjson_reader *self, lockstep_value *out);

// Marks the text as invalid, and returns the empty buffer for the message.
ls_buffer *fromjson_reject(fromjson_reader *self, const char *at);

// Makes a string of what `scratch` holds.
bool fromjson_keep_scratch(fromjson_reader *self, lockstep_value *out);

// The character that a backslash and `letter` stand for in JSON, or 0.
static inline char fromjson_unescape(char letter) {
    static const char characters[256] = {['b'] = '\b', ['t'] = '\t',  ['n'] = '\n', ['f'] = '\f',
                                         ['r'] = '\r', ['\\'] = '\\', ['"'] = '"',  ['/'] = '/'};
    return characters[(unsigned char)letter];
}

// Reads up to four hex digits into `*unit`, and returns how many there were.
size_t fromjson_read_hex4(const fromjson_reader *self, const char *at, uint32_t *unit);

static inline int fromjson_peek(const fromjson_reader *self, const char *at) {
    return at < self->end ? (unsigned char)*at : FROMJSON_END;
}

static inline const char *fromjson_skip_digits(const fromjson_reader *self, const char *at) {
    while (at < self->end && ls_is_digit(*at)) at++;
    return at;
}

// How many bytes of `word` the text has at `at`.
static inline size_t fromjson_match(const fromjson_reader *self, const char *at, lockstep_text word) {
    size_t matched = 0;
    while (matched < word.length && fromjson_peek(self, at + matched) == word.data[matched]) matched++;
    return matched;
}

static inline bool fromjson_push(fromjson_reader *self, const void *entry, size_t size) {
    ls_buffer_append(&self->pending, entry, size);
    return !self->pending.failed;
}

// Takes back what was pushed since `pending` was `mark` long. It is valid until the next push.
static inline const void *fromjson_pop(fromjson_reader *self, size_t mark, size_t size, size_t *count) {
    *count = (self->pending.length - mark) / size;
    self->pending.length = mark;
    return self->pending.data + mark;
}

// The first `quote` or backslash from `at` on, or the end.
static inline const char *fromjson_skip_plain(const char *at, const char *end, char quote) {
    for (;; at += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load_before(at, end);
        unsigned found = ls_vector_bits((bytes == (uint8_t)quote) | (bytes == '\\'));
        if (found) return at + __builtin_ctz(found);
        if (end - at <= LS_VECTOR_SIZE) return end;
    }
}

static inline bool fromjson_is_json_space(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

// Skips the four kinds of space that JSON has, and indentation a vector at a time.
static inline const char *fromjson_skip_json_space(const char *at, const char *end) {
    while (at < end && fromjson_is_json_space(*at)) {
        at++;
        at += (unsigned)__builtin_ctz(~ls_vector_bits(ls_vector_load_before(at, end) == ' '));
    }
    return at;
}

#endif
