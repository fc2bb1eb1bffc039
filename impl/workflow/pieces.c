#include "pieces.h"

#include "base/number.h"
#include "base/utf8.h"
#include "base/vector.h"
#include "collation.h"
#include "expr/chars.h"

// The first `}}` outside quotes, or else the text's length.
static inline size_t find_closer(lockstep_text text, size_t from) {
    bool is_quoted = false;
    for (; from < text.length; from += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load_before(text.data + from, text.data + text.length);
        for (unsigned found = ls_vector_bits((bytes == '\'') | (bytes == '}')); found; found &= found - 1) {
            size_t at = from + (size_t)__builtin_ctz(found);
            is_quoted ^= text.data[at] == '\'';
            if (!is_quoted && text.data[at] == '}' && at + 1 < text.length && text.data[at + 1] == '}')
                return at;
        }
    }
    return text.length;
}

bool wf_find_piece(lockstep_text text, size_t from, wf_piece *piece) {
    size_t start = wf_find_opener(text, from);
    if (start == text.length) return false;
    // The body begins three UTF-16 units on, even if ignored characters made the opener longer.
    size_t body = start + 3;
    if (text.data[start + 1] != '{' || text.data[start + 2] != '{') {
        body = start;
        for (size_t units = 0; units < 3;) {
            size_t length = ls_utf8_decode(text.data + body, text.length - body).length;
            units += length == 4 ? 2 : 1;
            body += length;
        }
    }
    *piece = (wf_piece){start, text.length, LS_TEXT_INIT(""), false};
    size_t closer = find_closer(text, body);
    if (closer < text.length)
        *piece = (wf_piece){start, closer + 2, expr_trim(ls_text_slice(text, body, closer)), true};
    return true;
}

bool wf_is_insert(lockstep_text body) {
    lockstep_text word = LS_TEXT("insert");
    return ls_text_starts_with(body, word) &&
           (body.length == word.length ||
            expr_space_length(body.data + word.length, body.data + body.length, EXPR_SPACES_DOTNET));
}

bool wf_is_quotation(lockstep_text body) {
    const char *end = body.data + body.length;
    return body.length && *body.data == '\'' && expr_string_end(body.data, end) == end;
}

lockstep_text wf_unquote(lockstep_text body, ls_arena *arena) {
    char *value = ls_arena_allocate(arena, body.length);
    size_t length = 0;
    for (size_t at = 1; value && at + 1 < body.length; at += body.data[at] == '\'' ? 2 : 1)
        value[length++] = body.data[at];
    return ls_text(value, length);
}

// Doubles each quote, and in a pattern each brace too.
static inline void append_doubling(ls_buffer *out, lockstep_text text, bool is_pattern) {
    char *start = ls_buffer_reserve(out, 2 * text.length);
    if (!start) return;
    char *to = start;
    for (size_t at = 0; at < text.length;) {
        if (at + LS_VECTOR_SIZE <= text.length) {
            ls_vector bytes = ls_vector_load(text.data + at);
            unsigned found = ls_vector_bits((bytes == '\'') | (bytes == '{') | (bytes == '}'));
            size_t plain = (size_t)__builtin_ctz(found | 1U << LS_VECTOR_SIZE);
            ls_vector_store(to, bytes);
            to += plain;
            at += plain;
            if (!found) continue;
        }
        char c = *to++ = text.data[at++];
        if (c == '\'' || (is_pattern && (c == '{' || c == '}'))) *to++ = c;
    }
    out->length += (size_t)(to - start);
}

size_t wf_pattern_length(lockstep_text text) {
    size_t length = text.length;
    for (size_t at = 0; at < text.length; at += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load_before(text.data + at, text.data + text.length);
        for (unsigned found = ls_vector_bits((bytes == '\'') | (bytes == '{') | (bytes == '}')); found;
             found &= found - 1)
            length++;
    }
    return length;
}

void wf_append_quoted(ls_buffer *out, lockstep_text text) {
    ls_buffer_append_byte(out, '\'');
    append_doubling(out, text, false);
    ls_buffer_append_byte(out, '\'');
}

void wf_append_expression(ls_buffer *out, lockstep_text text) {
    wf_piece first;
    if (!wf_find_piece(text, 0, &first)) return;
    if (wf_is_whole(text, &first)) {
        ls_buffer_append_text(out, first.body);
        return;
    }
    ls_buffer_append_string(out, "format('");
    wf_piece piece = first;
    size_t at = 0;
    int64_t count = 0;
    do {
        append_doubling(out, ls_text_slice(text, at, piece.start), true);
        ls_buffer_append_byte(out, '{');
        ls_number_append_integer(out, count++);
        ls_buffer_append_byte(out, '}');
    } while (wf_find_piece(text, at = piece.end, &piece));
    append_doubling(out, ls_text_slice(text, at, text.length), true);
    ls_buffer_append_byte(out, '\'');
    piece = first;
    do {
        ls_buffer_append_string(out, ", ");
        ls_buffer_append_text(out, piece.body);
    } while (--count > 0 && wf_find_piece(text, piece.end, &piece));
    ls_buffer_append_byte(out, ')');
}
