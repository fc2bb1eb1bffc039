// Anchors, aliases, tags and directives.
#include "scanner.h"

static lockstep_text take_name(wf_scanner *self) {
    const char *start = self->at;
    while (ls_is_word_byte(*self->at) || *self->at == '-') self->at++;
    return ls_text(start, (size_t)(self->at - start));
}

static void skip_white(wf_scanner *self) {
    while (wf_is_white(*self->at)) self->at++;
}

static void put_text(wf_scanner *self, lockstep_text text) {
    memcpy(self->out, text.data, text.length);
    self->out += text.length;
}

bool wf_scan_anchor(wf_scanner *self, wf_token *token) {
    self->at++;
    lockstep_text name = take_name(self);
    if (!name.length || !(wf_is_blank(self->at) || ls_is_one_of(*self->at, "?:,]}%@`")))
        return wf_scanner_fail(
            self, token->start,
            "While scanning an anchor or alias, did not find expected alphabetic or numeric character.");
    token->text = name.data;
    token->length = (uint32_t)name.length;
    token->end = wf_here(self).offset;
    return true;
}

// ---- Tags ----

// One character, written as %XX for each of its bytes.
static bool put_escaped(wf_scanner *self, wf_mark start) {
    char bytes[LS_UTF8_MAX];
    size_t length = 1;
    for (size_t i = 0; i < length; i++, self->at += 3) {
        const char *at = self->at;
        if (*at != '%' || ls_hex_value(at[1]) < 0 || ls_hex_value(at[2]) < 0)
            return wf_scanner_fail(self, start, "While parsing a tag, did not find URI escaped octet.");
        int byte = ls_hex_value(at[1]) * 16 + ls_hex_value(at[2]);
        bytes[i] = (char)byte;
        if (i > 0 && !ls_utf8_is_continuation(bytes[i]))
            return wf_scanner_fail(self, start,
                                   "While parsing a tag, find an incorrect trailing UTF-8 octet.");
        if (i == 0 && (ls_utf8_is_continuation(bytes[i]) || byte >= 0xF8))
            return wf_scanner_fail(self, start,
                                   "While parsing a tag, find an incorrect leading UTF-8 octet.");
        if (i == 0) length += (size_t)((byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0));
    }
    // .NET reads each byte of a bad sequence as U+FFFD, and the reference takes up to two characters.
    bool is_valid = ls_utf8_decode(bytes, length).valid;
    if (!is_valid && length > 2)
        return wf_scanner_fail(self, start, "While parsing a tag, find an incorrect UTF-8 sequence.");
    put_text(self, is_valid ? ls_text(bytes, length) : LS_TEXT("\xEF\xBF\xBD\xEF\xBF\xBD"));
    return true;
}

// Completes the token's text with a URI.
static bool put_uri(wf_scanner *self, wf_token *token) {
    const char *start = self->at;
    for (char c; ls_is_word_byte(c = *self->at) || ls_is_one_of(c, "-;/?:@&=+$,.!~*'()[]%");) {
        if (c != '%') {
            *self->out++ = (char)(c == '+' ? ' ' : c);
            self->at++;
        } else if (!put_escaped(self, token->start)) {
            return false;
        }
    }
    token->length = (uint32_t)(self->out - token->text);
    return self->at > start ||
           wf_scanner_fail(self, token->start, "While parsing a tag, did not find expected tag URI.");
}

// Begins the token's text with `!`, `!!` or `!name!`. Returns where a name without its `!` ends.
static const char *put_handle(wf_scanner *self, wf_token *token) {
    const char *start = self->at++;
    take_name(self);
    const char *name_end = self->at;
    token->detail = *name_end == '!' ? HANDLE_NAMED : HANDLE_PRIMARY;
    self->at = (token->detail == HANDLE_NAMED ? name_end : start) + 1;
    put_text(self, ls_text(start, (size_t)(self->at - start)));
    return name_end;
}

bool wf_scan_tag(wf_scanner *self, wf_token *token) {
    bool is_verbatim = self->at[1] == '<';
    token->text = self->out;
    if (is_verbatim) {
        token->detail = HANDLE_NONE;
        self->at += 2;
    } else {
        put_handle(self, token);
    }
    if (!put_uri(self, token)) return false;
    if (is_verbatim && *self->at != '>')
        return wf_scanner_fail(self, token->start, "While scanning a tag, did not find the expected '>'.");
    self->at += is_verbatim;
    token->end = wf_here(self).offset;
    return wf_is_blank(self->at) ||
           wf_scanner_fail(self, token->start,
                           "While scanning a tag, did not find expected whitespace or line break.");
}

// ---- Directives ----

static bool scan_version_number(wf_scanner *self, wf_token *token) {
    enum { MOST_DIGITS = 9 };
    int number = 0;
    const char *start = self->at;
    for (; ls_is_digit(*self->at); self->at++) {
        if (self->at - start == MOST_DIGITS)
            return wf_scanner_fail(self, token->start,
                                   "While scanning a %YAML directive, find extremely long version number.");
        number = number * 10 + (*self->at - '0');
    }
    token->detail &= number == 1;
    return self->at > start ||
           wf_scanner_fail(self, token->start,
                           "While scanning a %YAML directive, did not find expected version number.");
}

static bool scan_version(wf_scanner *self, wf_token *token) {
    token->detail = true;
    skip_white(self);
    if (!scan_version_number(self, token)) return false;
    if (*self->at != '.')
        return wf_scanner_fail(
            self, token->start,
            "While scanning a %YAML directive, did not find expected digit or '.' character.");
    self->at++;
    return scan_version_number(self, token);
}

static bool scan_tag_directive(wf_scanner *self, wf_token *token) {
    wf_mark start = token->start;
    token->kinds = TOKEN_TAG_DIRECTIVE;
    token->text = self->out;
    skip_white(self);
    if (*self->at != '!')
        return wf_scanner_fail(self, start, "While scanning a tag, did not find expected '!'.");
    const char *name_end = put_handle(self, token);
    if (name_end > self->at) {
        self->at = name_end;
        return wf_scanner_fail(self, start, "While parsing a tag directive, did not find expected '!'.");
    }
    if (!wf_is_white(*self->at))
        return wf_scanner_fail(self, start,
                               "While scanning a %TAG directive, did not find expected whitespace.");
    skip_white(self);
    if (!put_uri(self, token)) return false;
    return wf_is_blank(self->at) ||
           wf_scanner_fail(
               self, start,
               "While scanning a %TAG directive, did not find expected whitespace or line break.");
}

bool wf_scan_directive(wf_scanner *self, wf_token *token) {
    wf_mark start = token->start;
    self->at++;
    lockstep_text name = take_name(self);
    if (!name.length)
        return wf_scanner_fail(self, start,
                               "While scanning a directive, could not find expected directive name.");
    if (!wf_is_blank(self->at))
        return wf_scanner_fail(self, start,
                               "While scanning a directive, find unexpected non-alphabetical character.");
    if (!ls_text_is(name, "YAML") && !ls_text_is(name, "TAG"))
        return wf_scanner_fail(self, start, "While scanning a directive, find uknown directive name.");
    if (!(ls_text_is(name, "YAML") ? scan_version : scan_tag_directive)(self, token)) return false;
    if (!wf_finish_line(self))
        return wf_scanner_fail(self, start,
                               "While scanning a directive, did not find expected comment or line break.");
    token->end = wf_here(self).offset;
    return true;
}
