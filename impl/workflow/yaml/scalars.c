// Plain, quoted and block scalars. A text points into the source unless it has to be decoded.
#include "scanner.h"

// ---- Passing over text ----

// What follows the character at `at`, which is no line break.
static inline const char *pass_character(wf_scanner *self, const char *at) {
    unsigned char first = (unsigned char)*at;
    if (first < 0x80) return at + 1;
    self->origin += first < 0xE0 ? 1 : 2;
    return at + 2 + (first >= 0xE0) + (first >= 0xF0);
}

void wf_skip_line_text(wf_scanner *self) {
    const char *at = self->at;
    while (!wf_ends_line(at = wf_find_special(at, 0, 0))) at = pass_character(self, at);
    self->at = at;
}

bool wf_finish_line(wf_scanner *self) {
    while (wf_is_white(*self->at)) self->at++;
    if (*self->at == '#') wf_skip_line_text(self);
    return wf_skip_break(self) || !*self->at;
}

static inline const char *trim_white(const char *start, const char *end) {
    while (end > start && wf_is_white(end[-1])) end--;
    return end;
}

// ---- Decoding ----

static inline void put(wf_scanner *self, const char *from, const char *to) {
    memcpy(self->out, from, (size_t)(to - from));
    self->out += to - from;
}

// LS and PS stay as they are.
static inline void put_break(wf_scanner *self, const char *at, size_t length) {
    if (length == 3) {
        put(self, at, at + length);
    } else {
        *self->out++ = '\n';
    }
}

// Writes the line breaks among some blanks.
static void put_breaks(wf_scanner *self, const char *at, const char *end) {
    while (at < end) {
        size_t length = wf_break_length(at);
        if (length) put_break(self, at, length);
        at += length ? length : 1;
    }
}

// Folds the line breaks that were written from `breaks` on: one alone is a space, and of several the first
// goes.
static void fold(wf_scanner *self, char *breaks) {
    if (*breaks != '\n') return;
    if (self->out == breaks + 1) {
        *breaks = ' ';
    } else {
        memmove(breaks, breaks + 1, (size_t)(--self->out - breaks));
    }
}

static void put_folded(wf_scanner *self, const char *blanks, const char *end) {
    char *breaks = self->out;
    put_breaks(self, blanks, end);
    fold(self, breaks);
}

// The text is what was decoded from `decoded` on, and then the source from `rest` to `end`.
static inline void set_text(wf_scanner *self, wf_token *token, const char *decoded, const char *rest,
                            const char *end) {
    if (self->out != decoded) {
        put(self, rest, end);
        rest = decoded;
        end = self->out;
    }
    token->text = rest;
    token->length = (uint32_t)(end - rest);
}

// ---- Plain ----

static inline bool is_flow_indicator(char c) {
    return c == ',' || c == '?' || c == '[' || c == ']' || c == '{' || c == '}' || c == ':';
}

// Passes what one line holds of a plain scalar, and the blanks after it.
static inline void skip_plain_line(wf_scanner *self) {
    const char *at = self->at;
    bool in_flow = self->level > 0;
    for (;; at = pass_character(self, at)) {
        if (!in_flow) at = wf_find_special(at, ':', '#');
        if (in_flow ? is_flow_indicator(*at) : *at == ':' && wf_is_blank(at + 1)) break;
        if (*at == '#' ? wf_is_white(at[-1]) : wf_ends_line(at)) break;
    }
    self->at = at;
}

// Passes the line breaks and indentation that follow a line of a plain scalar.
static inline bool skip_plain_gap(wf_scanner *self, wf_mark start) {
    do {
        for (self->at = wf_skip_spaces(self->at); *self->at == '\t';
             self->at = wf_skip_spaces(self->at + 1)) {
            if (wf_column(self) <= self->indent)
                return wf_scanner_fail(
                    self, start,
                    "While scanning a plain scalar, find a tab character that violate indentation.");
        }
    } while (wf_skip_break(self));
    return true;
}

bool wf_scan_plain(wf_scanner *self, wf_token *token) {
    const char *decoded = self->out;
    const char *line = self->at; // the latest line that had text, not yet decoded
    const char *end = line;
    for (;;) {
        const char *next = self->at;
        skip_plain_line(self);
        if (self->level > 0 && *self->at == ':' && !wf_is_blank(self->at + 1))
            return wf_scanner_fail(self, token->start, "While scanning a plain scalar, find unexpected ':'.");
        if (self->at == next) break;
        if (next != line) {
            put(self, line, end);
            put_folded(self, end, next);
            line = next;
        }
        end = trim_white(line, self->at);
        self->allows_key = wf_skip_break(self);
        if (!self->allows_key) break;
        if (!skip_plain_gap(self, token->start)) return false;
        if ((self->level == 0 && wf_column(self) <= self->indent) || *self->at == '#' ||
            wf_at_document_marker(self))
            break;
    }
    set_text(self, token, decoded, line, end);
    token->end = (uint32_t)(end - self->source);
    token->detail = WF_PLAIN;
    return true;
}

// ---- Quoted ----

static bool put_code_point(wf_scanner *self, wf_mark start, size_t digits) {
    uint32_t code = 0;
    for (size_t i = 0; i < digits; i++) {
        if (ls_hex_value(self->at[i]) < 0)
            return wf_scanner_fail(self, start,
                                   "While parsing a quoted scalar, did not find expected hexdecimal number.");
        code = code << 4 | (uint32_t)ls_hex_value(self->at[i]);
    }
    if (code > INT32_MAX) { // negative in the reference, so it passes the next check, and .NET objects
        wf_scanner_fail(
            self, start,
            "A valid UTF32 value is between 0x000000 and 0x10ffff, inclusive, and should not include "
            "surrogate codepoint values (0x00d800 ~ 0x00dfff). (Parameter 'utf32')");
        return self->fault.shows_marks = false;
    }
    if (code > 0x10FFFF || ls_is_high_surrogate(code) || ls_is_low_surrogate(code))
        return wf_scanner_fail(self, start,
                               "While parsing a quoted scalar, find invalid Unicode character escape code.");
    self->out += ls_utf8_encode(code, self->out);
    self->at += digits;
    return true;
}

static bool put_escape(wf_scanner *self, wf_mark start) {
    static const char letters[] = "0abt\tnvfre \"'\\N_LP";
    static const uint16_t codes[] = {0,  7,   8,   9,    9,    10,   11,   12,     13,
                                     27, ' ', '"', '\'', '\\', 0x85, 0xA0, 0x2028, 0x2029};
    char letter = self->at[1];
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    const char *simple = memchr(letters, letter, sizeof letters - 1);
    if (!digits && !simple)
        return wf_scanner_fail(self, start, "While parsing a quoted scalar, find unknown escape character.");
    self->at += 2;
    if (digits || codes[simple - letters] >= 0x80) self->document->is_ascii = false;
    if (digits) return put_code_point(self, start, digits);
    self->out += ls_utf8_encode(codes[simple - letters], self->out);
    return true;
}

// Passes a line break and the blanks after it. An escaped break is dropped, and so nothing is folded.
static bool put_quoted_gap(wf_scanner *self, wf_mark start, bool is_escaped) {
    const char *blanks = self->at;
    wf_skip_break(self);
    if (is_escaped) blanks = self->at;
    do {
        while (wf_is_white(*self->at)) self->at++;
    } while (wf_skip_break(self));
    (is_escaped ? put_breaks : put_folded)(self, blanks, self->at);
    return !wf_at_document_marker(self) ||
           wf_scanner_fail(self, start,
                           "While scanning a quoted scalar, find unexpected document indicator.");
}

bool wf_scan_quoted(wf_scanner *self, wf_token *token) {
    char quote = *self->at++;
    const char *decoded = self->out;
    const char *rest = self->at;
    for (;;) {
        const char *at = self->at = wf_find_special(self->at, quote, '\\');
        if (*at == quote) {
            if (quote == '"' || at[1] != quote) break;
            put(self, rest, at + 1);
            self->at += 2;
        } else if (*at == '\\' && quote == '"') {
            put(self, rest, at);
            bool is_break = wf_break_length(at + 1);
            self->at += is_break;
            if (!(is_break ? put_quoted_gap(self, token->start, true) : put_escape(self, token->start)))
                return false;
        } else if (!*at) {
            return wf_scanner_fail(self, token->start,
                                   "While scanning a quoted scalar, find unexpected end of stream.");
        } else if (wf_break_length(at)) {
            put(self, rest, trim_white(rest, at));
            if (!put_quoted_gap(self, token->start, false)) return false;
        } else {
            self->at = pass_character(self, at);
            continue;
        }
        rest = self->at;
    }
    set_text(self, token, decoded, rest, self->at++);
    token->end = wf_here(self).offset;
    token->detail = quote == '"' ? WF_DOUBLE_QUOTED : WF_SINGLE_QUOTED;
    return true;
}

// ---- Block ----

typedef struct block {
    wf_token *token;
    char chomping;  // '+', '-' or NUL
    int32_t indent; // of its lines; 0 until the first of them tells
} block;

static bool scan_block_header(wf_scanner *self, block *scalar) {
    wf_mark start = scalar->token->start;
    for (self->at++;; self->at++) {
        char c = *self->at;
        if (!scalar->chomping && (c == '+' || c == '-')) {
            scalar->chomping = c;
        } else if (scalar->indent || !ls_is_digit(c)) {
            break;
        } else if (c == '0') {
            return wf_scanner_fail(
                self, start, "While scanning a block scalar, find an indentation indicator equal to 0.");
        } else {
            scalar->indent = (self->indent < 0 ? 0 : self->indent) + (c - '0');
        }
    }
    return wf_finish_line(self) ||
           wf_scanner_fail(self, start,
                           "While scanning a block scalar, did not find expected comment or line break.");
}

// Writes the breaks of empty lines, and passes the indentation of the next line that has text.
static inline bool put_empty_lines(wf_scanner *self, block *scalar) {
    int32_t widest = self->indent < 0 ? 1 : self->indent + 1;
    for (;;) {
        scalar->token->end = wf_here(self).offset;
        self->at = wf_skip_spaces(self->at);
        int32_t column = wf_column(self);
        if (scalar->indent && column >= scalar->indent) {
            if (column > scalar->indent && self->source + scalar->token->end == self->origin)
                self->at = self->origin + scalar->indent;
        } else if (*self->at == '\t') {
            return wf_scanner_fail(self, scalar->token->start,
                                   "While scanning a block scalar, find a tab character where an indentation "
                                   "space is expected.");
        }
        if (column > widest) widest = column;
        size_t length = wf_break_length(self->at);
        if (!length) break;
        put_break(self, self->at, length);
        wf_skip_break(self);
    }
    if (!scalar->indent) scalar->indent = widest;
    return true;
}

// Copies while it looks for the line's end.
static inline void put_line_text(wf_scanner *self) {
    const char *at = self->at;
    char *out = self->out;
    unsigned found = 0;
    for (;; at += LS_VECTOR_SIZE, out += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load(at);
        ls_vector_store(out, bytes);
        if ((found = wf_special_bits(bytes, 0, 0))) break;
    }
    self->at = at += __builtin_ctz(found);
    self->out = out + __builtin_ctz(found);
    if (*at == '\n') return;
    wf_skip_line_text(self);
    put(self, at, self->at);
}

bool wf_scan_block(wf_scanner *self, wf_token *token) {
    token->detail = *self->at == '|' ? WF_LITERAL : WF_FOLDED;
    token->text = self->out;
    char *after_text = self->out;
    char *after_break = self->out;
    bool may_fold = false;
    block scalar = {token, 0, 0};
    if (!scan_block_header(self, &scalar) || !put_empty_lines(self, &scalar)) return false;
    while (wf_column(self) == scalar.indent && *self->at) {
        const char *line = self->at;
        // Lines that are indented further keep the breaks on both sides.
        if (may_fold && !wf_is_white(*line)) fold(self, after_text);
        may_fold = token->detail == WF_FOLDED && !wf_is_white(*line);
        put_line_text(self);
        after_text = self->out;
        if (*self->at) put_break(self, self->at, wf_break_length(self->at));
        after_break = self->out;
        wf_skip_break(self);
        if (!put_empty_lines(self, &scalar)) return false;
    }
    if (scalar.chomping != '+') self->out = scalar.chomping == '-' ? after_text : after_break;
    token->length = (uint32_t)(self->out - token->text);
    return true;
}
