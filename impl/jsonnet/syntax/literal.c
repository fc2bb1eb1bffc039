#include "jsonnet/syntax/literal.h"

#include "base/go_text.h"
#include "base/utf8.h"

// Appends `text` from `at` up to the next `stop`, and returns where that is, or the length.
static size_t append_until(ls_buffer *out, lockstep_text text, size_t at, char stop) {
    const char *found = memchr(text.data + at, stop, text.length - at);
    size_t end = found ? (size_t)(found - text.data) : text.length;
    ls_go_append_repaired(out, ls_text_slice(text, at, end));
    return end;
}

static bool complain(ls_buffer *out, const char *message, lockstep_text evidence) {
    out->length = 0;
    ls_buffer_append_string(out, message);
    ls_buffer_append_text(out, evidence);
    return false;
}

// `*at` is just after \u. The reference quotes the start of the string, not the escape that is wrong.
static bool append_unicode_escape(ls_buffer *out, lockstep_text body, size_t *at) {
    const char *digits = body.data + *at;
    size_t available = body.length - *at;
    lockstep_text nothing = {0}, start = ls_text(body.data, 4);
    if (available < 4) return complain(out, "Truncated unicode escape sequence in string literal.", nothing);
    uint32_t unit = 0;
    if (ls_read_hex4(digits, 4, &unit) < 4)
        return complain(out, "Unicode escape sequence was malformed: ", start);
    *at += 4;
    if (!ls_is_high_surrogate(unit) && !ls_is_low_surrogate(unit)) {
        ls_buffer_append_code_point(out, unit);
        return true;
    }

    if (available < 10)
        return complain(out, "Truncated unicode surrogate pair escape sequence in string literal.", nothing);
    if (digits[4] != '\\' || digits[5] != 'u')
        return complain(
            out, "Unicode surrogate pair escape sequence missing low surrogate in string literal.", nothing);
    uint32_t low = 0;
    if (ls_read_hex4(digits + 6, 4, &low) < 4)
        return complain(out, "Unicode low surrogate escape sequence was malformed: ", start);
    *at += 6;
    bool paired = ls_is_high_surrogate(unit) && ls_is_low_surrogate(low);
    ls_buffer_append_code_point(out, paired ? ls_join_surrogates(unit, low) : LS_REPLACEMENT_CHARACTER);
    return true;
}

static bool append_unescaped(ls_buffer *out, lockstep_text body) {
    static const char letters[] = "\"'\\/bfnrt", meanings[] = "\"'\\/\b\f\n\r\t";
    for (size_t at = 0; (at = append_until(out, body, at, '\\')) < body.length;) {
        ls_rune rune = ls_utf8_decode(body.data + at + 1, body.length - at - 1);
        const char *letter = memchr(letters, body.data[at + 1], sizeof letters - 1);
        at += 2;
        if (letter) {
            ls_buffer_append_byte(out, meanings[letter - letters]);
        } else if (rune.code_point == 'u') {
            if (!append_unicode_escape(out, body, &at)) return false;
        } else {
            char bytes[LS_UTF8_MAX];
            return complain(out, "Unknown escape sequence in string literal: \\",
                            ls_text(bytes, ls_utf8_encode(rune.code_point, bytes)));
        }
    }
    return true;
}

static void append_verbatim(ls_buffer *out, lockstep_text body, char quote) {
    for (size_t at = 0; (at = append_until(out, body, at, quote)) < body.length; at += 2)
        ls_buffer_append_byte(out, quote);
}

static void append_text_block(ls_buffer *out, lockstep_text literal) {
    const char *text = literal.data;
    size_t at = (size_t)((const char *)memchr(text, '\n', literal.length) - text) + 1;
    size_t end = (size_t)((const char *)memrchr(text, '\n', literal.length) - text) + 1;
    size_t indent = 0;
    for (; at < end; at++) {
        if (text[at] != '\n') {
            if (!indent)
                while (text[at + indent] == ' ' || text[at + indent] == '\t') indent++;
            at = append_until(out, literal, at + indent, '\n');
        }
        if (at + 1 < end || text[3] != '-') ls_buffer_append_byte(out, '\n');
    }
}

bool jast_append_string_value(ls_buffer *out, lockstep_text literal, jast_quoting quoting) {
    if (quoting == JAST_DOUBLE_QUOTED || quoting == JAST_SINGLE_QUOTED)
        return append_unescaped(out, ls_text_slice(literal, 1, literal.length - 1));
    if (quoting == JAST_TEXT_BLOCK)
        append_text_block(out, literal);
    else
        append_verbatim(out, ls_text_slice(literal, 2, literal.length - 1), literal.data[1]);
    return true;
}
