// Reading and editing the gaps between tokens.
#include "base/go_text.h"
#include "base/utf8.h"
#include "jsonnet/format/document.h"

enum { TAB_WIDTH = 8 };

typedef struct gap_reader {
    jfmt *document;
    const char *text;
    size_t at, end;
    size_t max_blanks;
    jfmt_gap gap;
    size_t capacity;
} gap_reader;

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static bool ends_line(jfmt_gap gap) {
    return gap.count && gap.fillers[gap.count - 1].kind != JFMT_INLINE;
}

static jfmt_gap copy_gap(jfmt *self, jfmt_gap gap, size_t capacity) {
    jfmt_gap copy = {jfmt_allocate(self, capacity, sizeof(jfmt_filler)), gap.count};
    if (gap.count) memcpy(copy.fillers, gap.fillers, gap.count * sizeof(jfmt_filler));
    return copy;
}

static void add(gap_reader *self, jfmt_filler filler) {
    if (self->gap.count == self->capacity) {
        self->capacity = 2 * self->capacity + 1;
        self->gap = copy_gap(self->document, self->gap, self->capacity);
    }
    self->gap.fillers[self->gap.count++] = filler;
}

// Passes white space, describes it in `filler`, and returns whether it had a line break.
static bool read_space(gap_reader *self, jfmt_filler *filler) {
    size_t breaks = 0, indent = 0, at = self->at;
    for (; at < self->end; at++) {
        char byte = self->text[at];
        if (byte == ' ') {
            indent++;
        } else if (byte == '\n') {
            breaks++;
            indent = 0;
        } else if (byte == '\t') {
            indent += TAB_WIDTH;
        } else if (byte != '\r') {
            break;
        }
    }
    self->at = at;
    if (!breaks) return false;
    filler->blanks = (uint32_t)(breaks - 1 < self->max_blanks ? breaks - 1 : self->max_blanks);
    filler->indent = indent;
    return true;
}

// The line at `at`, without the blanks at its end. `*next` is where its line break is, or `end`.
static lockstep_text trimmed_line(const char *text, size_t at, size_t end, size_t *next) {
    const char *line_break = memchr(text + at, '\n', end - at);
    *next = end = line_break ? (size_t)(line_break - text) : end;
    while (end > at && is_blank(text[end - 1])) end--;
    return ls_text(text + at, end - at);
}

static bool starts_line(const gap_reader *self) {
    size_t at = self->at;
    while (at && is_blank(self->text[at - 1])) at--;
    return !at || self->text[at - 1] == '\n';
}

static void read_line_comment(gap_reader *self) {
    jfmt_filler filler = {.kind = starts_line(self) ? JFMT_PARAGRAPH : JFMT_LINE_END};
    filler.comment = trimmed_line(self->text, self->at, self->end, &self->at);
    if (!ls_utf8_is_valid(filler.comment)) {
        ls_go_append_repaired(&self->document->scratch, filler.comment);
        filler.comment = jfmt_keep_scratch(self->document, 0);
    }
    read_space(self, &filler);
    add(self, filler);
}

// The comment up to `end`, each line without as much indentation as the comment's start has.
static lockstep_text outdent(gap_reader *self, size_t end) {
    ls_buffer *lines = &self->document->scratch;
    const char *line_break = memrchr(self->text, '\n', self->at);
    size_t margin = line_break ? (size_t)(self->text + self->at - line_break) - 1 : self->at;
    for (size_t at = self->at;; at++) {
        for (size_t start = at; at - start < margin && is_blank(self->text[at]);) at++;
        ls_go_append_repaired(lines, trimmed_line(self->text, at, end, &at));
        if (at == end) return jfmt_keep_scratch(self->document, 0);
        ls_buffer_append_byte(lines, '\n');
    }
}

static void read_block_comment(gap_reader *self) {
    const char *start = self->text + self->at;
    size_t length = (size_t)((const char *)memmem(start + 2, self->end - self->at - 2, "*/", 2) - start) + 2;
    if (!memchr(start, '\n', length)) {
        add(self, (jfmt_filler){.kind = JFMT_INLINE, .comment = {start, length}});
        self->at += length;
        jfmt_filler line_end = {.kind = JFMT_LINE_END};
        if (read_space(self, &line_end)) add(self, line_end);
        return;
    }
    jfmt_filler paragraph = {.kind = JFMT_PARAGRAPH, .comment = outdent(self, self->at + length)};
    self->at += length;
    read_space(self, &paragraph);
    if (!ends_line(self->gap)) add(self, (jfmt_filler){.kind = JFMT_LINE_END, .indent = paragraph.indent});
    add(self, paragraph);
}

jfmt_gap jfmt_read_gap(jfmt *self, lockstep_text source, jast_range range, bool sealed) {
    gap_reader reader = {.document = self,
                         .text = source.data,
                         .at = range.begin,
                         .end = range.end,
                         .max_blanks = sealed ? SIZE_MAX : self->options.max_blank_lines};
    jfmt_filler line_end = {.kind = JFMT_LINE_END};
    if (read_space(&reader, &line_end) && reader.at < source.length) add(&reader, line_end);
    while (reader.at < reader.end) {
        jfmt_step(self, 1);
        if (source.data[reader.at] == '/' && source.data[reader.at + 1] == '*')
            read_block_comment(&reader);
        else
            read_line_comment(&reader);
    }
    return reader.gap;
}

// At the seam, a paragraph must start a line, and a line end must not.
jfmt_gap jfmt_join_gaps(jfmt *self, jfmt_gap first, jfmt_gap second) {
    if (!first.count || !second.count) return first.count ? first : second;
    jfmt_gap joined = copy_gap(self, first, first.count + second.count + 1);
    jfmt_filler seam = second.fillers[0];
    if (!ends_line(first) && seam.kind == JFMT_PARAGRAPH)
        joined.fillers[joined.count++] = (jfmt_filler){.kind = JFMT_LINE_END, .indent = seam.indent};
    if (ends_line(first) && seam.kind == JFMT_LINE_END) {
        seam.kind = JFMT_PARAGRAPH;
        if (!seam.comment.length) {
            jfmt_filler last = joined.fillers[--joined.count];
            seam = (jfmt_filler){last.comment, seam.indent, last.blanks + seam.blanks, last.kind};
        }
    }
    joined.fillers[joined.count++] = seam;
    for (size_t i = 1; i < second.count; i++) joined.fillers[joined.count++] = second.fillers[i];
    return joined;
}

void jfmt_move_gap(jfmt *self, jfmt_part *from, jfmt_part *to) {
    to->gap = jfmt_join_gaps(self, from->gap, to->gap);
    from->gap = (jfmt_gap){0};
}

void jfmt_end_line(jfmt *self, jfmt_gap *gap) {
    if (ends_line(*gap)) return;
    *gap = copy_gap(self, *gap, gap->count + 1);
    gap->fillers[gap->count++] = (jfmt_filler){.kind = JFMT_LINE_END};
}

void jfmt_strip_gap(const jfmt *self, jfmt_gap *gap) {
    if (self->options.strip == LOCKSTEP_JSONNET_STRIP_NOTHING) return;
    size_t kept = 0;
    for (size_t i = 0; i < gap->count && self->options.strip == LOCKSTEP_JSONNET_STRIP_COMMENTS; i++) {
        if (gap->fillers[i].kind != JFMT_LINE_END) continue;
        gap->fillers[kept] = gap->fillers[i];
        gap->fillers[kept++].comment = (lockstep_text){0};
    }
    gap->count = kept;
}
