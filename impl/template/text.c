#include "template/text.h"

lockstep_text ls_tpl_keep_text(lockstep_template *parsed, lockstep_text text) {
    char *copy = ls_arena_allocate(&parsed->arena, text.length + TPL_TEXT_PADDING);
    if (!copy) return (lockstep_text){0};
    if (text.length) memcpy(copy, text.data, text.length);
    memset(copy + text.length, 0, TPL_TEXT_PADDING);
    return ls_text(copy, text.length);
}

typedef struct collector {
    lockstep_template *parsed;
    const uint32_t *escapes;
    size_t escapes_left;
    ls_buffer *joined; // the text since the last statement
    tpl_span span;
} collector;

static void collect(collector *self, uint32_t start, uint32_t end) {
    if (start >= end) return;
    if (!self->joined->length) self->span.start = start;
    self->span.end = end;
    for (; self->escapes_left && *self->escapes < end; self->escapes++, self->escapes_left--) {
        ls_buffer_append_text(self->joined, tpl_source_text(self->parsed, (tpl_span){start, *self->escapes}));
        start = *self->escapes + 1;
    }
    ls_buffer_append_text(self->joined, tpl_source_text(self->parsed, (tpl_span){start, end}));
}

static bool attach(collector *self, tpl_tag *tag) {
    if (self->joined->failed) return false;
    if (tag->kind == TAG_COMMENT || tag->kind == TAG_DIRECTIVE || !self->joined->length) return true;
    tag->text_span = self->span;
    tag->text = tpl_source_text(self->parsed, self->span);
    if (tag->text.length != self->joined->length)
        tag->text = ls_tpl_keep_text(self->parsed, ls_buffer_text(self->joined));
    ls_buffer_clear(self->joined);
    return tag->text.data;
}

static bool is_all_space(const char *source, uint32_t start, uint32_t end) {
    while (start < end && tpl_is_space(source[start])) start++;
    return start == end;
}

// Lines that tags join into one.
typedef struct group {
    tpl_span span; // with its last line ending
    const tpl_tag *last;
    bool standalone;
} group;

// The group that begins with `first`. The one before it ended at `earliest`.
static group find_group(const lockstep_template *parsed, const tpl_tag *first, uint32_t earliest) {
    const char *source = parsed->source.data;
    const char *line_break = memrchr(source + earliest, '\n', first->span.start - earliest);
    group found = {.span.start = line_break ? (uint32_t)(line_break + 1 - source) : earliest};
    found.standalone = is_all_space(source, found.span.start, first->span.start);
    for (found.last = first;; found.last++) {
        uint32_t gap = found.last->span.end;
        line_break = memchr(source + gap, '\n', found.last[1].span.start - gap);
        found.span.end = line_break ? (uint32_t)(line_break + 1 - source) : found.last[1].span.start;
        found.standalone &= found.last->kind != TAG_ECHO && is_all_space(source, gap, found.span.end);
        if (line_break || found.last[1].kind == TAG_END) return found;
    }
}

bool ls_tpl_attach_texts(lockstep_template *parsed, const uint32_t *escapes, size_t escape_count,
                         ls_buffer *joined) {
    collector self = {parsed, escapes, escape_count, joined, {0}};
    ls_buffer_clear(joined);
    uint32_t at = 0;
    uint32_t group_end = 0;
    tpl_tag *tag = parsed->tags;
    while (tag->kind != TAG_END) {
        group lines = find_group(parsed, tag, group_end);
        for (; tag <= lines.last; tag++) {
            collect(&self, at, lines.standalone ? lines.span.start : tag->span.start);
            if (!attach(&self, tag)) return false;
            at = lines.standalone ? lines.span.end : tag->span.end;
        }
        group_end = lines.span.end;
    }
    collect(&self, at, tag->span.start);
    return attach(&self, tag);
}
