#include "jsonnet/syntax/place.h"

// Where the line after the one at `at` starts, or 0 if its line break is not before `end`.
static size_t next_line(lockstep_text text, size_t at, size_t end) {
    const char *line_break = at < end ? memchr(text.data + at, '\n', end - at) : NULL;
    return line_break ? (size_t)(line_break - text.data) + 1 : 0;
}

bool jast_lines_index(jast_lines *self, ls_arena *arena) {
    if (self->starts) return true;
    size_t count = jast_locate(self, (uint32_t)self->text.length).line;
    uint32_t *starts = ls_arena_array(arena, count, sizeof *starts);
    if (!starts) return false;
    starts[0] = 0;
    for (size_t i = 1; i < count; i++)
        starts[i] = (uint32_t)next_line(self->text, starts[i - 1], self->text.length);
    self->starts = starts;
    self->count = count;
    return true;
}

jast_position jast_locate(const jast_lines *lines, uint32_t offset) {
    size_t line = 0, start = 0;
    if (lines->starts) {
        for (size_t above = lines->count; above - line > 1;) {
            size_t middle = line + (above - line) / 2;
            *(lines->starts[middle] <= offset ? &line : &above) = middle;
        }
        start = lines->starts[line];
    } else {
        for (size_t next; (next = next_line(lines->text, start, offset)); start = next) line++;
    }
    return (jast_position){(uint32_t)line + 1, offset - (uint32_t)start + 1};
}

void jast_append_place(ls_buffer *out, lockstep_text name, const jast_lines *lines, jast_range range) {
    jast_position begin = jast_locate(lines, range.begin), end = jast_locate(lines, range.end);
    ls_buffer_append_text(out, name);
    if (name.length) ls_buffer_append_byte(out, ':');
    if (begin.line != end.line)
        ls_buffer_format(out, "(%u:%u)-(%u:%u)", begin.line, begin.column, end.line, end.column);
    else if (begin.column != end.column)
        ls_buffer_format(out, "%u:%u-%u", begin.line, begin.column, end.column);
    else
        ls_buffer_format(out, "%u:%u", begin.line, begin.column);
}
