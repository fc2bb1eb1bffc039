// Anchors, aliases, tags and directives.
#include "yaml/token.h"

static bool is_name_character(char c) {
    return ls_is_word_byte(c) || c == '-';
}

static lockstep_text take_name(yaml_cursor *cursor) {
    const char *start = cursor->at;
    while (is_name_character(*cursor->at)) cursor->at++;
    yaml_look(cursor, cursor->at, 1);
    return ls_text(start, (size_t)(cursor->at - start));
}

bool yaml_read_name(yaml_cursor *cursor, yaml_token *token) {
    cursor->at++;
    token->text = take_name(cursor);
    if (token->text.length && (yaml_ends_word(cursor->at) || ls_is_one_of(*cursor->at, "?:,]}%@`")))
        return true;
    return yaml_cursor_fail(cursor, "did not find expected alphabetic or numeric character");
}

// How many continuation bytes follow `octet` in UTF-8, or -1 if it starts no character.
static int continuations_after(int octet) {
    if (octet < 0x80) return 0;
    return octet < 0xC0 || octet >= 0xF8 ? -1 : 1 + (octet >= 0xE0) + (octet >= 0xF0);
}

// Reads the characters of a URI, which may be none, and decodes its %XX.
static bool read_uri(yaml_cursor *cursor, lockstep_text *out) {
    ls_buffer *uri = &cursor->job->scratch;
    int owed = 0;
    for (;;) {
        const char *at = cursor->at;
        if (!owed && *at != '%') {
            if (!is_name_character(*at) && !ls_is_one_of(*at, ";/?:@&=+$,.!~*'()[]")) break;
            ls_buffer_append_byte(uri, *cursor->at++);
            continue;
        }
        yaml_look(cursor, at, 3);
        if (*at != '%' || ls_hex_value(at[1]) < 0 || ls_hex_value(at[2]) < 0)
            return yaml_cursor_fail(cursor, "did not find URI escaped octet");
        int octet = ls_hex_value(at[1]) * 16 + ls_hex_value(at[2]);
        if (owed && (octet & 0xC0) != 0x80)
            return yaml_cursor_fail(cursor, "found an incorrect trailing UTF-8 octet");
        owed = owed ? owed - 1 : continuations_after(octet);
        if (owed < 0) return yaml_cursor_fail(cursor, "found an incorrect leading UTF-8 octet");
        ls_buffer_append_byte(uri, (char)octet);
        cursor->at += 3;
    }
    yaml_look(cursor, cursor->at, 1);
    return yaml_keep_scratch(cursor->job, out);
}

static bool read_required_uri(yaml_cursor *cursor, lockstep_text *out) {
    return read_uri(cursor, out) &&
           (out->length || yaml_cursor_fail(cursor, "did not find expected tag URI"));
}

// Reads "!!" or "!name!" if the cursor is at one, and otherwise "!".
static void read_handle(yaml_cursor *cursor, yaml_token *token) {
    const char *start = cursor->at++;
    take_name(cursor);
    cursor->at = *cursor->at == '!' ? cursor->at + 1 : start + 1;
    token->handle_start = (uint32_t)(start - cursor->document.text.data);
    token->handle_length = (uint32_t)(cursor->at - start);
}

static bool expect_word_end(yaml_cursor *cursor) {
    yaml_look(cursor, cursor->at, 1);
    return yaml_ends_word(cursor->at) ||
           yaml_cursor_fail(cursor, "did not find expected whitespace or line break");
}

bool yaml_read_tag(yaml_cursor *cursor, yaml_token *token) {
    token->handle_length = 0;
    if (cursor->at[1] == '<') {
        cursor->at += 2;
        if (!read_required_uri(cursor, &token->text)) return false;
        if (*cursor->at != '>') return yaml_cursor_fail(cursor, "did not find the expected '>'");
        cursor->at++;
        return expect_word_end(cursor);
    }
    read_handle(cursor, token);
    if (!(token->handle_length > 1 ? read_required_uri : read_uri)(cursor, &token->text)) return false;
    if (!token->text.length) {
        token->text = LS_TEXT("!");
        token->handle_length = 0;
    }
    return expect_word_end(cursor);
}

static bool read_version_part(yaml_cursor *cursor, int *part) {
    const char *start = cursor->at;
    for (*part = 0; ls_is_digit(*cursor->at); cursor->at++) {
        if (cursor->at - start == 2) return yaml_cursor_fail(cursor, "found extremely long version number");
        *part = *part * 10 + *cursor->at - '0';
    }
    return cursor->at > start || yaml_cursor_fail(cursor, "did not find expected version number");
}

static bool read_version(yaml_cursor *cursor, yaml_token *token) {
    int major = 0;
    int minor = 0;
    if (!read_version_part(cursor, &major)) return false;
    if (*cursor->at != '.') return yaml_cursor_fail(cursor, "did not find expected digit or '.' character");
    cursor->at++;
    if (!read_version_part(cursor, &minor)) return false;
    token->text = major == 1 && minor == 1 ? LS_TEXT("1.1") : LS_TEXT("");
    return true;
}

static bool read_handle_and_prefix(yaml_cursor *cursor, yaml_token *token) {
    if (*cursor->at != '!') return yaml_cursor_fail(cursor, "did not find expected '!'");
    read_handle(cursor, token);
    if (token->handle_length == 1 && is_name_character(*cursor->at))
        return yaml_cursor_fail(cursor, "did not find expected '!'");
    if (!(yaml_class(cursor->at) & YAML_BLANK))
        return yaml_cursor_fail(cursor, "did not find expected whitespace");
    cursor->at = yaml_after_blanks(cursor->at);
    return read_required_uri(cursor, &token->text) && expect_word_end(cursor);
}

bool yaml_read_directive(yaml_cursor *cursor, yaml_token *token) {
    cursor->at++;
    lockstep_text name = take_name(cursor);
    if (!name.length) return yaml_cursor_fail(cursor, "could not find expected directive name");
    if (!yaml_ends_word(cursor->at))
        return yaml_cursor_fail(cursor, "found unexpected non-alphabetical character");
    bool is_version = ls_text_is(name, "YAML");
    if (!is_version && !ls_text_is(name, "TAG"))
        return yaml_cursor_fail(cursor, "found unknown directive name");
    token->kind = is_version ? TOKEN_VERSION_DIRECTIVE : TOKEN_TAG_DIRECTIVE;
    cursor->at = yaml_after_blanks(cursor->at);
    return (is_version ? read_version : read_handle_and_prefix)(cursor, token) && yaml_finish_line(cursor);
}
