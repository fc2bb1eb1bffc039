#include "yaml/stream.h"

#include "base/utf8.h"
#include "base/vector.h"

enum { GO_LINE_BUFFER = 4096 };

static bool is_unicode_space(uint32_t c) {
    return (c >= '\t' && c <= '\r') || c == ' ' || c == 0x85 || c == 0xA0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F ||
           c == 0x3000;
}

static bool is_separator(lockstep_text line) {
    if (!ls_text_starts_with(line, LS_TEXT("---"))) return false;
    for (size_t at = 3; at < line.length;) {
        ls_rune rune = ls_utf8_decode(line.data + at, line.length - at);
        if (!is_unicode_space(rune.code_point)) return false;
        at += rune.length;
    }
    return true;
}

static bool is_marker(lockstep_text line) {
    if (!ls_text_starts_with(line, LS_TEXT("---"))) return false;
    return line.length == 3 || line.data[3] == ' ' || line.data[3] == '\t' || line.data[3] == '\n' ||
           ls_text_is(line, "---\r\n");
}

// Go loses a last line that has no line feed and ends exactly where its buffer does. A full buffer
// hands a final carriage return on to the next.
static bool go_drops(lockstep_text line) {
    size_t at = 0;
    while (line.length - at >= GO_LINE_BUFFER)
        at += GO_LINE_BUFFER - (line.data[at + GO_LINE_BUFFER - 1] == '\r');
    return at == line.length;
}

// From the start of a line, past those that can end no document: they start without "--", and are not near
// the end of the source.
static size_t skip_ordinary_lines(lockstep_text source, size_t line_start) {
    const char *at = source.data + line_start;
    if (*at == '-') return line_start;
    for (; source.data + source.length - at > LS_VECTOR_SIZE + 2; at += LS_VECTOR_SIZE) {
        unsigned found = ls_vector_bits((ls_vector_load(at) == '\n') & (ls_vector_load(at + 1) == '-') &
                                        (ls_vector_load(at + 2) == '-'));
        if (found) return (size_t)(at - source.data) + (size_t)__builtin_ctz(found) + 1;
    }
    const char *feed = memrchr(source.data + line_start, '\n', (size_t)(at - source.data) - line_start);
    return feed ? (size_t)(feed - source.data) + 1 : line_start;
}

// Returns the end of the document at `self->at`, and moves past its separator.
static size_t find_end(yaml_stream *self) {
    lockstep_text source = self->source;
    size_t start = self->at;
    while (self->at < source.length) {
        size_t line_start = skip_ordinary_lines(source, self->at);
        const char *feed = memchr(source.data + line_start, '\n', source.length - line_start);
        self->at = feed ? (size_t)(feed - source.data) + 1 : source.length;
        lockstep_text line = ls_text_slice(source, line_start, self->at);
        bool separates = line.data[0] == '-' && (self->next ? is_marker(line) : is_separator(line));
        self->has_separator |= separates;
        if (separates && line_start > start) return self->next ? (self->at = line_start) : line_start;
        if (feed || !go_drops(line)) continue;
        // v0.22.0 has kept a marker that ended a piece. With nothing else to read v0.21.0 would crash.
        bool stays = self->next ? separates && line_start > 0 : !separates && line_start == 0;
        if (!stays) return line_start;
    }
    return source.length;
}

// Copies `text` with one carriage return less before each line feed. Returns the length.
static size_t copy_without_crlf(char *out, lockstep_text text) {
    size_t length = 0;
    for (size_t at = 0; at < text.length;) {
        const char *found = memchr(text.data + at, '\r', text.length - at);
        size_t end = found ? (size_t)(found - text.data) + 1 : text.length;
        memcpy(out + length, text.data + at, end - at);
        length += end - at - (end < text.length && text.data[end] == '\n');
        at = end;
    }
    return length;
}

static bool is_allowed(uint32_t c) {
    if (c < 0xA0) return (c >= ' ' && c < 0x7F) || c == '\t' || c == '\n' || c == '\r' || c == 0x85;
    return c != 0xFFFE && c != 0xFFFF;
}

// The padding ends each search for a byte that is neither printable ASCII nor a line feed.
static void survey(yaml_document *self) {
    const char *end = self->text.data + self->text.length;
    for (const char *at = self->text.data;;) {
        ls_vector bytes = ls_vector_load(at);
        unsigned unusual = ls_vector_bits(((ls_vector)(bytes - ' ') >= 0x7F - ' ') & (bytes != '\n'));
        if (unusual) {
            // Of the characters beyond ASCII, only some that start with these bytes matter.
            if (ls_vector_bits(bytes >= 0x80)) self->is_ascii = false;
            unusual &= ls_vector_bits((bytes < 0x80) | (bytes == 0xC2) | (bytes == 0xE2) | (bytes == 0xEF));
        }
        if (!unusual) {
            at += LS_VECTOR_SIZE;
            continue;
        }
        at += __builtin_ctz(unusual);
        if (at == end) return;
        ls_rune rune = ls_utf8_decode(at, (size_t)(end - at));
        uint32_t c = rune.code_point;
        if (c == 0xFEFF && at > self->text.data) self->has_inner_bom = true;
        if (!self->forbidden && !is_allowed(c)) self->forbidden = at;
        if (self->forbidden || self->has_inner_bom || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029)
            self->is_ordinary = false;
        at += rune.length;
    }
}

bool yaml_stream_next(yaml_stream *self, yaml_job *job, yaml_document *out) {
    size_t start = self->at;
    lockstep_text piece = ls_text_slice(self->source, start, find_end(self));
    if (!piece.length || !ls_meter_step(job->meter, 1 + piece.length / YAML_BYTES_PER_STEP)) return false;
    char *copy = ls_arena_allocate(job->arena, piece.length + 1 + YAML_PADDING);
    if (!copy) return false;
    size_t length = piece.length;
    if (self->keeps_offsets) {
        memcpy(copy, piece.data, length);
    } else {
        length = copy_without_crlf(copy, piece);
    }
    if (copy[length - 1] != '\n') copy[length++] = '\n';
    memset(copy + length, 0, YAML_PADDING);
    *out = (yaml_document){.text = {copy, length}, .is_ascii = true, .is_ordinary = true, .offset = start};
    survey(out);
    return true;
}
