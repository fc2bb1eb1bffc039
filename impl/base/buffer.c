#include "base/buffer.h"

#include "base/utf8.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 128 };

void ls_buffer_free(ls_buffer *self) {
    if (!self->borrowed) ls_free(self->meter, self->data, self->capacity);
    *self = ls_buffer_make(self->meter);
}

bool ls_buffer_grow(ls_buffer *self, size_t extra) {
    if (self->failed) return false;
    size_t needed = extra < SIZE_MAX - self->length ? self->length + extra + 1 : SIZE_MAX;
    size_t capacity = self->capacity < FIRST_CAPACITY ? FIRST_CAPACITY : self->capacity * 2;
    if (capacity < needed) capacity = needed;

    char *data = self->borrowed ? ls_allocate(self->meter, capacity)
                                : ls_resize(self->meter, self->data, self->capacity, capacity);
    if (!data) {
        self->failed = true;
        return false;
    }
    if (self->borrowed) memcpy(data, self->data, self->length);
    self->data = data;
    self->capacity = capacity;
    self->borrowed = false;
    return true;
}

void ls_buffer_append_repeated(ls_buffer *self, char byte, size_t count) {
    char *room = ls_buffer_reserve(self, count);
    if (!room) return;
    memset(room, byte, count);
    self->length += count;
}

void ls_buffer_append_code_point(ls_buffer *self, uint32_t code_point) {
    char *room = ls_buffer_reserve(self, LS_UTF8_MAX);
    if (room) self->length += ls_utf8_encode(code_point, room);
}

void ls_buffer_vformat(ls_buffer *self, const char *format, va_list arguments) {
    size_t wanted = 0;
    for (char *room; (room = ls_buffer_reserve(self, wanted));) {
        size_t available = self->capacity - self->length;
        va_list copy;
        va_copy(copy, arguments);
        int written = vsnprintf(room, available, format, copy);
        va_end(copy);
        wanted = written < 0 ? SIZE_MAX : (size_t)written;
        if (wanted < available) {
            self->length += wanted;
            return;
        }
    }
}

void ls_buffer_format(ls_buffer *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(self, format, arguments);
    va_end(arguments);
}
