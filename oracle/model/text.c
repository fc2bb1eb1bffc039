#include "model/text.h"

#include "base/utf8.h"

enum { PREVIEW_BYTES = 80 };

size_t text_shared_start(lockstep_text a, lockstep_text b) {
    size_t at = 0;
    while (at < a.length && at < b.length && a.data[at] == b.data[at]) at++;
    return at;
}

void text_find_change(lockstep_text old, lockstep_text changed, size_t *start, size_t *end) {
    *start = text_shared_start(old, changed);
    for (*end = old.length; *end > *start && changed.length > *start; --*end)
        if (old.data[*end - 1] != changed.data[--changed.length]) break;
    while (*start > 0 && *start < old.length && ls_utf8_is_continuation(old.data[*start])) --*start;
    while (*end < old.length && ls_utf8_is_continuation(old.data[*end])) ++*end;
}

bool text_equal_in_any_case(lockstep_text a, lockstep_text b) {
    if (a.length != b.length) return false;
    for (size_t at = 0; at < a.length; at++)
        if (ls_to_lower(a.data[at]) != ls_to_lower(b.data[at])) return false;
    return true;
}

size_t text_column(lockstep_text text, size_t at) {
    size_t start = at;
    while (start > 0 && text.data[start - 1] != '\n') start--;
    return at - start;
}

bool text_is_quoted(lockstep_text text) {
    return text.length > 1 && text.data[0] == text.data[text.length - 1] && text.data[0] > ' ' &&
           !ls_is_word_byte(text.data[0]);
}

lockstep_text text_replace(lockstep_text text, const char *part, const char *replacement, ls_arena *arena) {
    ls_buffer changed = harness_buffer();
    for (const char *found; text.length && (found = memmem(text.data, text.length, part, strlen(part)));) {
        size_t at = (size_t)(found - text.data);
        ls_buffer_append(&changed, text.data, at);
        ls_buffer_append_string(&changed, replacement);
        text = ls_text_slice(text, at + strlen(part), text.length);
    }
    ls_buffer_append_text(&changed, text);
    return arena_take(arena, &changed);
}

lockstep_text text_head(lockstep_text text, size_t limit) {
    if (text.length <= limit) return text;
    for (int back = 1; back < LS_UTF8_MAX && limit > 0 && ls_utf8_is_continuation(text.data[limit]); back++)
        limit--;
    return ls_text(text.data, limit);
}

preview text_preview(lockstep_text text) {
    preview out = {0};
    ls_buffer shown = ls_buffer_over(&harness_meter, out.text, sizeof out.text);
    size_t at = 0;
    for (size_t length; at < text.length && shown.length < PREVIEW_BYTES; at += length) {
        length = ls_utf8_decode(text.data + at, text.length - at).length;
        ls_buffer_append_text(&shown, text.data[at] ? ls_text(text.data + at, length) : LS_TEXT("<U+0000>"));
    }
    ls_buffer_append_string(&shown, at < text.length ? "..." : at ? "" : "(empty)");
    return out;
}

bool words_next(const char **words, lockstep_text *word) {
    if (!*words) return false;
    const char *start = *words + strspn(*words, ",");
    *word = ls_text(start, strcspn(start, ","));
    *words = start + word->length;
    return word->length > 0;
}

bool words_hold(const char *words, lockstep_text word) {
    for (lockstep_text next; words_next(&words, &next);)
        if (ls_text_equal(next, word)) return true;
    return false;
}

lockstep_text text_without_colours(lockstep_text text, ls_arena *arena) {
    ls_buffer plain = harness_buffer();
    bool in_escape = false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (!in_escape && (byte == '\n' || (unsigned char)byte >= ' ')) ls_buffer_append_byte(&plain, byte);
        in_escape = byte == '\033' || (in_escape && !ls_is_letter(byte));
    }
    return arena_take(arena, &plain);
}

void append_as_file_name(ls_buffer *name, const char *words) {
    enum { MAX_NAME_BYTES = 40 };
    bool is_new_word = true;
    for (size_t at = 0; words && words[at] && at < MAX_NAME_BYTES; at++) {
        bool is_plain = ls_is_alphanumeric(words[at]);
        if (is_plain) ls_buffer_format(name, "%s%c", is_new_word ? "-" : "", words[at]);
        is_new_word = !is_plain;
    }
}
