#include "gen/edit.h"

size_t section_start(lockstep_text text, size_t from) {
    if (from >= text.length) return text.length;
    const char *found = memmem(text.data + from, text.length - from, SECTION_MARKER, strlen(SECTION_MARKER));
    return found ? (size_t)(found - text.data) : text.length;
}

void change_case(char *text, size_t length, ls_random *random) {
    enum { UPPER, LOWER, ONE, EACH, CASE_BIT = 0x20 };
    size_t way = ls_random_below(random, EACH + 1);
    size_t chosen = random_chance(random, 50) ? 0 : ls_random_below(random, length);
    for (size_t i = 0; i < length; i++) {
        if (!ls_is_letter(text[i])) continue;
        if (way == UPPER) text[i] = (char)(text[i] & ~CASE_BIT);
        if (way == LOWER) text[i] = (char)(text[i] | CASE_BIT);
        if (way == EACH ? random_chance(random, 50) : way == ONE && i >= chosen) {
            text[i] = (char)(text[i] ^ CASE_BIT);
            if (way == ONE) return;
        }
    }
}

void append_reindented(ls_buffer *out, lockstep_text text, size_t from, size_t to) {
    for (const char *line_break = NULL; from != to && (line_break = memchr(text.data, '\n', text.length));) {
        size_t end = (size_t)(line_break - text.data) + 1;
        ls_buffer_append(out, text.data, end);
        size_t spaces = 0;
        while (end + spaces < text.length && text.data[end + spaces] == ' ') spaces++;
        text = ls_text_slice(text, end + spaces, text.length);
        if (text.length && spaces + to > from) ls_buffer_append_repeated(out, ' ', spaces + to - from);
    }
    ls_buffer_append_text(out, text);
}

void buffer_replace(ls_buffer *self, size_t start, size_t end, lockstep_text text) {
    if (!ls_buffer_reserve(self, text.length)) return;
    memmove(self->data + start + text.length, self->data + end, self->length - end);
    if (text.length) memcpy(self->data + start, text.data, text.length);
    self->length += text.length - (end - start);
}
