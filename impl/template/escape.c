#include "template/escape.h"

#include "base/utf8.h"

// Text is escaped in pieces, so that room for the worst case is never much more than is needed.
enum { PIECE = 1024 };

void ls_tpl_append_html(ls_buffer *out, lockstep_text text) {
    for (size_t at = 0; at < text.length; at += PIECE) {
        size_t length = text.length - at < PIECE ? text.length - at : PIECE;
        char *room = ls_buffer_reserve(out, tpl_html_room(length));
        if (!room) return;
        out->length += (size_t)(tpl_write_html(room, text.data + at, text.data + at + length) - room);
    }
}

static void append_json_escape(ls_buffer *out, uint32_t c) {
    static const char letters[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f',
                                   ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\'};
    static const char hex[] = "0123456789abcdef";
    if (c < sizeof letters && letters[c]) {
        ls_buffer_append(out, (char[]){'\\', letters[c]}, 2);
    } else {
        ls_buffer_append(
            out, (char[]){'\\', 'u', hex[c >> 12], hex[c >> 8 & 15], hex[c >> 4 & 15], hex[c & 15]}, 6);
    }
}

void ls_tpl_append_json_string(ls_buffer *out, lockstep_text text, bool for_script) {
    ls_buffer_append_byte(out, '"');
    size_t written = 0;
    for (size_t at = 0; at < text.length;) {
        if ((unsigned char)text.data[at] < 0x80) {
            ls_vector bytes = ls_vector_load_before(text.data + at, text.data + text.length);
            unsigned marks = ls_vector_bits((bytes < ' ') | (bytes >= 0x80) | (bytes == '"') |
                                            (bytes == '\\') | (bytes == '&') | ((bytes | 2) == '>'));
            at += marks ? (size_t)__builtin_ctz(marks) : LS_VECTOR_SIZE;
            if (!marks || at == text.length) continue;
        }
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        uint32_t c = rune.code_point;
        if (c < ' ' || c == '"' || c == '\\' || !rune.valid ||
            (for_script && (c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029))) {
            ls_buffer_append_text(out, ls_text_slice(text, written, at));
            append_json_escape(out, c);
            written = at + rune.length;
        }
        at += rune.length;
    }
    ls_buffer_append_text(out, ls_text_slice(text, written, text.length));
    ls_buffer_append_byte(out, '"');
}

static bool read_unit(lockstep_text text, size_t at, uint32_t *unit) {
    return text.length - at >= 6 && text.data[at] == '\\' && text.data[at + 1] == 'u' &&
           ls_read_hex4(text.data + at + 2, 4, unit) == 4;
}

size_t ls_tpl_read_unicode_escape(lockstep_text text, size_t at, uint32_t *code_point) {
    if (!read_unit(text, at, code_point)) return 0;
    uint32_t low = 0;
    if (!ls_is_high_surrogate(*code_point) || !read_unit(text, at + 6, &low) || !ls_is_low_surrogate(low))
        return 6;
    *code_point = ls_join_surrogates(*code_point, low);
    return 12;
}
