// A growing run of bytes. All zeros is an empty buffer on the C library's allocator.
//
// A failed allocation sticks: later appends do nothing, so a writer checks `failed` once, at its end.
#ifndef LOCKSTEP_BASE_BUFFER_H
#define LOCKSTEP_BASE_BUFFER_H

#include "base/meter.h"
#include "base/text.h"

#include <stdarg.h>

typedef struct ls_buffer {
    char *data;
    size_t length;
    size_t capacity; // above `length` whenever `data` is set, which leaves room for a terminator
    ls_meter *meter;
    bool failed;
    bool borrowed; // `data` is the caller's storage
} ls_buffer;

static inline ls_buffer ls_buffer_make(ls_meter *meter) {
    return (ls_buffer){.meter = meter};
}

// Starts in the caller's `storage`, and moves to the allocator when it outgrows that.
static inline ls_buffer ls_buffer_over(ls_meter *meter, char *storage, size_t size) {
    return (ls_buffer){.data = storage, .capacity = size, .meter = meter, .borrowed = true};
}

void ls_buffer_free(ls_buffer *self);

static inline void ls_buffer_clear(ls_buffer *self) {
    self->length = 0;
    self->failed = false;
}

bool ls_buffer_grow(ls_buffer *self, size_t extra);

// Returns room for `extra` bytes after `length`, or NULL. The caller adds what it used to `length`.
static inline char *ls_buffer_reserve(ls_buffer *self, size_t extra) {
    if (__builtin_expect(extra >= self->capacity - self->length || self->failed, 0) &&
        !ls_buffer_grow(self, extra))
        return NULL;
    return self->data + self->length;
}

static inline void ls_buffer_append(ls_buffer *self, const void *bytes, size_t length) {
    char *room = ls_buffer_reserve(self, length);
    if (!room || !length) return;
    memcpy(room, bytes, length);
    self->length += length;
}

static inline void ls_buffer_append_byte(ls_buffer *self, char byte) {
    char *room = ls_buffer_reserve(self, 1);
    if (!room) return;
    *room = byte;
    self->length++;
}

static inline void ls_buffer_append_text(ls_buffer *self, lockstep_text text) {
    ls_buffer_append(self, text.data, text.length);
}

static inline void ls_buffer_append_string(ls_buffer *self, const char *string) {
    ls_buffer_append(self, string, strlen(string));
}

void ls_buffer_append_repeated(ls_buffer *self, char byte, size_t count);
void ls_buffer_append_code_point(ls_buffer *self, uint32_t code_point);

// printf. Floating-point conversions follow the locale, so engines use base/number.h for those.
__attribute__((format(printf, 2, 3))) void ls_buffer_format(ls_buffer *self, const char *format, ...);
__attribute__((format(printf, 2, 0))) void ls_buffer_vformat(ls_buffer *self, const char *format,
                                                             va_list arguments);

// The contents, NUL-terminated and valid until the next change. `data` is never NULL.
static inline lockstep_text ls_buffer_text(ls_buffer *self) {
    if (!self->data) return LS_TEXT("");
    self->data[self->length] = '\0';
    return (lockstep_text){self->data, self->length};
}

#endif
