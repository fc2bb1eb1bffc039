#include "sides/history.h"

// Enough for a thousand short requests. An adapter may hold back replies, so open ones may be at fault too.
enum { ANSWERED_BYTES = 96 << 10, OPEN_BYTES = 32 << 10 };

static lockstep_text lines_of(const history *self) {
    return ls_text(self->lines.length ? self->lines.data : "", self->lines.length);
}

static size_t line_start(lockstep_text text, size_t at) {
    const char *end = at ? memrchr(text.data, '\n', at) : NULL;
    return end ? (size_t)(end + 1 - text.data) : 0;
}

// Just after the line that holds the byte `at`.
static size_t line_end(lockstep_text text, size_t at) {
    const char *end = at < text.length ? memchr(text.data + at, '\n', text.length - at) : NULL;
    return end ? (size_t)(end + 1 - text.data) : text.length;
}

static size_t first_kept(const history *self) {
    if (self->first_open <= ANSWERED_BYTES) return 0;
    return line_start(lines_of(self), self->first_open - ANSWERED_BYTES);
}

void history_restart(history *self) {
    ls_buffer_clear(&self->lines);
    self->first_open = self->answered = 0;
}

void history_advance(history *self) {
    self->first_open = line_end(lines_of(self), self->first_open);
    self->answered++;
    // Only once that is most of the buffer, so that no byte is moved often.
    if (self->first_open < ANSWERED_BYTES + self->lines.length / 2) return;
    size_t dropped = first_kept(self);
    memmove(self->lines.data, self->lines.data + dropped, self->lines.length -= dropped);
    self->first_open -= dropped;
}

lockstep_text history_excerpt(const history *self) {
    lockstep_text lines = lines_of(self);
    return ls_text_slice(lines, first_kept(self), line_end(lines, self->first_open + OPEN_BYTES));
}

request history_suspect(const history *self, ls_arena *arena) {
    lockstep_text lines = lines_of(self);
    request suspect = {.input = LS_TEXT("")};
    if (!lines.length) return suspect;
    size_t start = self->first_open < lines.length ? self->first_open : line_start(lines, lines.length - 1);
    request_read(json_parse_in(arena, ls_text_slice(lines, start, line_end(lines, start))), arena, &suspect);
    return suspect;
}
