#include "base/display.h"

#include "base/utf8.h"

typedef struct range {
    uint32_t first, last;
} range;

// Controls, unusual spaces, direction marks, selectors, private use and non-characters.
static const range invisible[] = {{0x00, 0x1F},     {0x7F, 0xA0},     {0xAD, 0xAD},     {0x61C, 0x61C},
                                  {0x1680, 0x1680}, {0x180E, 0x180E}, {0x2000, 0x200F}, {0x2028, 0x202F},
                                  {0x205F, 0x206F}, {0x3000, 0x3000}, {0xD7FC, 0xF8FF}, {0xFDD0, 0xFDEF},
                                  {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}, {0xFFF0, 0xFFFF}, {0xE0000, 0x10FFFF}};
// The main blocks only: wcwidth knows more, but needs a locale.
static const range wide[] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},  {0xF900, 0xFAFF},
                             {0xFF00, 0xFF60}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
static const range combining[] = {{0x300, 0x36F}};

static bool in_ranges(uint32_t code_point, const range *ranges, size_t count) {
    for (size_t i = 0; i < count && ranges[i].first <= code_point; i++)
        if (code_point <= ranges[i].last) return true;
    return false;
}

size_t ls_display_append(ls_buffer *out, lockstep_text text) {
    size_t columns = 0;
    for (size_t at = 0; at < text.length;) {
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        uint32_t c = rune.code_point;
        if (rune.valid && !in_ranges(c, invisible, LS_COUNT(invisible))) {
            ls_buffer_append(out, text.data + at, rune.length);
            columns += !in_ranges(c, combining, LS_COUNT(combining)) + in_ranges(c, wide, LS_COUNT(wide));
        } else {
            size_t before = out->length;
            if (!rune.valid) {
                ls_buffer_format(out, "<%02X>", (unsigned char)text.data[at]);
            } else if (c == '\n' || c == '\r' || c == '\t') {
                ls_buffer_format(out, "\\%c", c == '\t' ? 't' : "nr"[c == '\r']);
            } else {
                ls_buffer_format(out, "<U+%04X>", (unsigned)c);
            }
            columns += out->length - before;
        }
        at += rune.length;
    }
    return columns;
}

void ls_display_append_lines(ls_buffer *out, lockstep_text text) {
    for (size_t start = 0, at = 0; at <= text.length; at++) {
        if (at < text.length && text.data[at] != '\n' && text.data[at] != '\t') continue;
        ls_display_append(out, ls_text_slice(text, start, at));
        if (at < text.length) ls_buffer_append_byte(out, text.data[at]);
        start = at + 1;
    }
}

void ls_display_append_caret(ls_buffer *out, lockstep_text source, size_t offset) {
    enum { WINDOW = 60 };
    if (offset > source.length) offset = source.length;
    size_t start = offset;
    while (start > 0 && source.data[start - 1] != '\n' && offset - start < WINDOW) start--;
    while (start < offset && ls_utf8_is_continuation(source.data[start])) start++;
    size_t end = offset;
    while (end < source.length && source.data[end] != '\n' && end - offset < WINDOW) end++;
    while (end > offset && end < source.length && ls_utf8_is_continuation(source.data[end])) end--;

    size_t columns = start > 0 && source.data[start - 1] != '\n' ? ls_display_append(out, LS_TEXT("...")) : 0;
    columns += ls_display_append(out, ls_text_slice(source, start, offset));
    ls_display_append(out, ls_text_slice(source, offset, end));
    ls_buffer_append_string(out, end < source.length && source.data[end] != '\n' ? "...\n" : "\n");
    ls_buffer_append_repeated(out, ' ', columns);
    ls_buffer_append_string(out, "^\n");
}
