#include "os/table.h"

#include "base/display.h"
#include "base/utf8.h"

#include <stdlib.h>

enum { GAP = 2 };

void table_text(table *self, lockstep_text text) {
    *LIST_ADD(&self->cells) = text;
}

void table_cell(table *self, const char *format, ...) {
    ls_buffer text = harness_buffer();
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    table_text(self, arena_take(&self->arena, &text));
}

// Moves one line's worth from the start of `cell` to `line`, and returns its width. A line ends after a
// line break, or else after the last space that fits.
static size_t take_line(const table *self, lockstep_text *cell, ls_buffer *line) {
    size_t end = 0;
    size_t after_space = 0;
    ls_buffer_clear(line);
    for (size_t width = 0; end < cell->length;) {
        if (width >= self->wrap_columns) {
            if (after_space > end / 2) end = after_space;
            break;
        }
        lockstep_text next =
            ls_text(cell->data + end, ls_utf8_decode(cell->data + end, cell->length - end).length);
        width += ls_display_append(line, next);
        end += next.length;
        if (*next.data == ' ') after_space = end;
        if (*next.data == '\n' && self->wrap_columns != SIZE_MAX) break;
    }
    lockstep_text taken = ls_text_slice(*cell, 0, end);
    *cell = ls_text_slice(*cell, end, cell->length);
    ls_buffer_clear(line);
    return ls_display_append(line, taken);
}

// Returns whether any cell has more to show.
static bool append_line(table *self, lockstep_text *row, const size_t *widths, ls_buffer *line,
                        ls_buffer *out) {
    bool has_more = false;
    size_t padding = 0;
    for (size_t column = 0; column < self->column_count; column++) {
        size_t spare = widths[column] - take_line(self, &row[column], line);
        bool is_number = column >= self->first_number_column;
        padding += is_number ? spare : 0;
        if (line->length) {
            ls_buffer_append_repeated(out, ' ', padding);
            ls_buffer_append_text(out, ls_buffer_text(line));
            padding = 0;
        }
        padding += GAP + (is_number ? 0 : spare);
        has_more |= row[column].length > 0;
    }
    ls_buffer_append_byte(out, '\n');
    return has_more;
}

void table_finish(table *self, ls_buffer *out) {
    size_t *widths = ls_arena_zeroed(&self->arena, self->column_count, sizeof *widths);
    ls_buffer line = harness_buffer();
    for (size_t i = 0; i < self->cells.count; i++) {
        for (lockstep_text rest = self->cells.items[i]; rest.length > 0;) {
            size_t width = take_line(self, &rest, &line);
            if (width > widths[i % self->column_count]) widths[i % self->column_count] = width;
        }
    }
    for (size_t first = 0; first < self->cells.count; first += self->column_count)
        while (append_line(self, &self->cells.items[first], widths, &line, out)) continue;
    ls_buffer_free(&line);
    free(self->cells.items);
    ls_arena_free(&self->arena);
}
