#include "gen/edit.h"

#include "gen/tree.h"

size_t section_start(lockstep_text text, size_t from) {
    return ls_text_find(text, from, LS_TEXT(SECTION_MARKER));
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

static void append_json_content(ls_buffer *out, lockstep_text text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte == '"' || byte == '\\') ls_buffer_append_byte(out, '\\');
        if (byte >= ' ') {
            ls_buffer_append_byte(out, (char)byte);
        } else {
            ls_buffer_format(out, byte == '\n' ? "\\n" : "\\u%04x", byte);
        }
    }
}

void append_rewritten(ls_buffer *out, const grammar_item *directive, lockstep_text text, size_t max_length) {
    if (directive->kind == ITEM_JSON) {
        append_json_content(out, text);
        return;
    }
    lockstep_text old = directive->text;
    for (const char *found = NULL; (found = memmem(text.data, text.length, old.data, old.length));) {
        size_t at = (size_t)(found - text.data);
        ls_buffer_append(out, text.data, at);
        ls_buffer_append_text(out, directive->replacement);
        if (out->length > max_length) return;
        text = ls_text_slice(text, at + old.length, text.length);
    }
    ls_buffer_append_text(out, text);
}

void buffer_replace(ls_buffer *self, size_t start, size_t end, lockstep_text text) {
    if (!ls_buffer_reserve(self, text.length)) return;
    memmove(self->data + start + text.length, self->data + end, self->length - end);
    if (text.length) memcpy(self->data + start, text.data, text.length);
    self->length += text.length - (end - start);
}

// The first of `marks` from `at` on that is outside strings and brackets, or the text's length.
static size_t find_json_mark(lockstep_text json, size_t at, const char *marks) {
    bool in_string = false;
    for (size_t depth = 0; at < json.length; at++) {
        char byte = json.data[at];
        if (!in_string && !depth && ls_is_one_of(byte, marks)) return at;
        if (byte == '"') in_string = !in_string;
        if (in_string) at += byte == '\\';
        if (!in_string) depth += (size_t)(byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    }
    return json.length;
}

static lockstep_text key_of(lockstep_text member) {
    return grammar_trim(ls_text_slice(member, 0, find_json_mark(member, 0, ":")));
}

void add_json_member(ls_buffer *json, size_t brace, lockstep_text member) {
    lockstep_text whole = ls_buffer_text(json);
    if (!key_of(member).length) return;
    size_t end = brace;
    while (end < whole.length && whole.data[end] != '}') {
        size_t start = end + 1;
        end = find_json_mark(whole, start, ",}");
        lockstep_text other = ls_text_slice(whole, start, end);
        if (!ls_text_equal(key_of(other), key_of(member))) continue;
        size_t inner = start + find_json_mark(other, 0, "{");
        for (size_t at = find_json_mark(member, 0, "{") + 1, next = 0; inner < end && at < member.length;
             at = next + 1) {
            next = find_json_mark(member, at, ",}");
            add_json_member(json, inner, ls_text_slice(member, at, next));
        }
        return;
    }
    if (end == whole.length) return;
    buffer_replace(json, end, end, member);
    if (end > brace + 1) buffer_replace(json, end, end, LS_TEXT(","));
}
