#include "yaml/cursor.h"

#include "base/utf8.h"

enum { WINDOW_REFILL = 512 };

const uint8_t yaml_classes[256] = {
    [' '] = YAML_BLANK,       ['\t'] = YAML_BLANK | YAML_RESERVED,
    ['\0'] = YAML_LINE_END,   ['\n'] = YAML_LINE_END,
    ['\r'] = YAML_LINE_END,   [0xC2] = YAML_WIDE_BREAK,
    [0xE2] = YAML_WIDE_BREAK, [':'] = YAML_COLON,
    [','] = YAML_FLOW_MARK,   ['?'] = YAML_FLOW_MARK,
    ['['] = YAML_FLOW_MARK,   [']'] = YAML_FLOW_MARK,
    ['{'] = YAML_FLOW_MARK,   ['}'] = YAML_FLOW_MARK,
    ['"'] = YAML_QUOTING,     ['\''] = YAML_QUOTING,
    ['\\'] = YAML_QUOTING,    ['|'] = YAML_RESERVED,
    ['>'] = YAML_RESERVED,    ['%'] = YAML_RESERVED,
    ['@'] = YAML_RESERVED,    ['`'] = YAML_RESERVED,
};

static void refill(yaml_cursor *self) {
    const yaml_document *document = &self->document;
    const char *end = document->text.data + document->text.length;
    if (self->window_end >= end) {
        self->window_end++; // Go adds one NUL at a time
        return;
    }
    self->window_end = end - self->window_end > WINDOW_REFILL ? self->window_end + WINDOW_REFILL : end;
    while (ls_utf8_is_continuation(*self->window_end)) self->window_end--;
    if (document->forbidden && document->forbidden < self->window_end && !self->job->failed) {
        size_t line = 1;
        for (const char *at = document->text.data; at < document->forbidden; at++) line += *at == '\n';
        yaml_fail(self->job, line, "control characters are not allowed");
    }
}

yaml_cursor yaml_cursor_make(yaml_job *job, const yaml_document *document) {
    const char *start = ls_utf8_skip_bom(document->text).data;
    yaml_cursor self = {
        .at = start,
        .line_start = start,
        .counted = start,
        .indent = -1,
        .job = job,
        .document = *document,
        .follows_window = document->forbidden || document->has_inner_bom,
        .window_start = start,
        .window_end = document->text.data,
    };
    refill(&self);
    return self;
}

static bool has_in_view(const yaml_cursor *self, const char *at, size_t count) {
    for (; count && at < self->window_end; at++) count -= !ls_utf8_is_continuation(*at);
    return !count;
}

void yaml_cursor_move_window(yaml_cursor *self, const char *from, const char *to, size_t count) {
    // On the way here Go had one character in view, so it refilled only when it ran out.
    while (self->window_end < from) {
        self->window_start = self->window_end;
        refill(self);
    }
    for (const char *at = from; at <= to; at++) {
        if (ls_utf8_is_continuation(*at) || has_in_view(self, at, count)) continue;
        self->window_start = at;
        const char *end = self->document.text.data + self->document.text.length;
        do refill(self);
        while (self->window_end <= end && !has_in_view(self, at, count));
    }
}

int yaml_cursor_count_column(yaml_cursor *self) {
    if (self->counted <= self->line_start) {
        self->counted = self->line_start;
        self->continuations = 0;
    }
    for (; self->counted < self->at; self->counted++)
        self->continuations += ls_utf8_is_continuation(*self->counted);
    return (int)(self->at - self->line_start) - self->continuations;
}

bool yaml_cursor_fail(yaml_cursor *self, const char *problem) {
    yaml_look(self, self->at, 1);
    size_t line = (size_t)self->line + 1;
    if (line == 1) return yaml_fail(self->job, line, "%s", problem);
    return yaml_fail(self->job, line, "line %zu: %s", line, problem);
}

bool yaml_finish_line(yaml_cursor *self) {
    self->at = yaml_after_blanks(self->at);
    if (*self->at == '#') self->at = yaml_find(self->at, 0);
    return yaml_take_break(self) || yaml_cursor_fail(self, "did not find expected comment or line break");
}
