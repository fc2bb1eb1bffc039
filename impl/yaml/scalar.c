// The five styles of scalar. One that needs no folding or unescaping stays a slice of the document.
#include "yaml/token.h"

// Appends the line breaks between `from` and `to`, leaving out blanks. U+2028 and U+2029 stay
// themselves, and every other break becomes a line feed.
static void append_breaks(ls_buffer *out, const char *from, const char *to) {
    while ((from = yaml_after_blanks(from)) < to) {
        size_t length = yaml_break_length(from);
        ls_buffer_append_text(out, length == 3 ? ls_text(from, 3) : LS_TEXT("\n"));
        from += length;
    }
}

// The same, but a first line feed becomes a space if it is alone, and otherwise nothing.
static void append_folded(ls_buffer *out, const char *from, const char *to) {
    from = yaml_after_blanks(from);
    size_t first = yaml_break_length(from);
    if (first < 3) from += first;
    if (first < 3 && yaml_after_blanks(from) >= to) ls_buffer_append_byte(out, ' ');
    append_breaks(out, from, to);
}

// A scalar's content is the scratch buffer, and then the document from `rest` on.
typedef struct content {
    ls_buffer *out;
    const char *rest;
    bool is_rewritten;
} content;

// Leaves `from` to `to` out of the content. Returns the buffer, for what stands in its place.
static ls_buffer *cut(content *self, const char *from, const char *to) {
    ls_buffer_append(self->out, self->rest, (size_t)(from - self->rest));
    self->rest = to;
    self->is_rewritten = true;
    return self->out;
}

static inline bool finish(content *self, yaml_cursor *cursor, const char *end, yaml_token *token) {
    token->text = ls_text(self->rest, (size_t)(end - self->rest));
    if (!self->is_rewritten) return true;
    cut(self, end, end);
    return yaml_keep_scratch(cursor->job, &token->text);
}

// ---- Plain ----

static inline const char *end_of_plain_word(const char *at, unsigned stops) {
    at = yaml_find(at, stops);
    while (*at == ':' && !yaml_ends_word(at + 1)) at = yaml_find(at + 1, stops);
    return at;
}

bool yaml_read_plain(yaml_cursor *cursor, yaml_token *token, bool *ends_on_new_line) {
    unsigned stops = YAML_BLANK | YAML_COLON | (cursor->brackets ? YAML_FLOW_MARK : 0);
    content text = {.out = &cursor->job->scratch, .rest = cursor->at};
    const char *end = cursor->at;
    bool broke = false;
    do {
        const char *word = cursor->at;
        const char *word_end = end_of_plain_word(word, stops);
        if (word_end == word) break;
        if (broke) append_folded(cut(&text, end, word), end, word);
        end = word_end;
        yaml_look_along(cursor, word, end, 2);
        broke = false;
        if (*end == ':') {
            cursor->at = end;
            break;
        }
        cursor->at = yaml_after_blanks(end);
        while (yaml_take_break(cursor)) {
            broke = true;
            cursor->at = yaml_after_spaces(cursor->at);
            if (*cursor->at != '\t') continue;
            if (cursor->at - cursor->line_start <= cursor->indent)
                return yaml_cursor_fail(cursor, "found a tab character that violates indentation");
            cursor->at = yaml_after_blanks(cursor->at);
        }
        if (cursor->at == end) break;
        yaml_look(cursor, cursor->at, 1);
        if (!cursor->brackets && yaml_column(cursor) <= cursor->indent) break;
        yaml_look(cursor, cursor->at, 4);
    } while (*cursor->at != '#' && !yaml_at_document_mark(cursor));
    *ends_on_new_line = broke;
    token->end = (uint32_t)(end - cursor->document.text.data);
    return finish(&text, cursor, end, token);
}

// ---- Quoted ----

// The character that `letter` stands for after a backslash, or -1.
static int simple_escape(char letter) {
    switch (letter) {
    case '0': return 0;
    case 'a': return '\a';
    case 'b': return '\b';
    case 't': return '\t';
    case 'n': return '\n';
    case 'v': return '\v';
    case 'f': return '\f';
    case 'r': return '\r';
    case 'e': return 0x1B;
    case 'N': return 0x85;
    case '_': return 0xA0;
    case 'L': return 0x2028;
    case 'P': return 0x2029;
    case '\t':
    case ' ':
    case '"':
    case '\'':
    case '\\': return letter;
    default: return -1;
    }
}

static bool read_escape(yaml_cursor *cursor, content *text) {
    const char *start = cursor->at;
    size_t digits = start[1] == 'x' ? 2 : start[1] == 'u' ? 4 : start[1] == 'U' ? 8 : 0;
    int64_t value = digits ? 0 : simple_escape(start[1]);
    if (value < 0) return yaml_cursor_fail(cursor, "found unknown escape character");
    cursor->at += 2;
    yaml_look(cursor, cursor->at, digits);
    for (size_t i = 0; i < digits; i++) {
        int digit = ls_hex_value(cursor->at[i]);
        if (digit < 0) return yaml_cursor_fail(cursor, "did not find expected hexdecimal number");
        value = value * 16 + digit;
    }
    if ((value >= 0xD800 && value <= 0xDFFF) || value > 0x10FFFF)
        return yaml_cursor_fail(cursor, "found invalid Unicode character escape code");
    cursor->at += digits;
    ls_buffer_append_code_point(cut(text, start, cursor->at), (uint32_t)value);
    return true;
}

// Moves past white space inside quotes, which may start with an escaped line break.
static void read_quoted_gap(yaml_cursor *cursor, content *text) {
    const char *start = cursor->at;
    uint32_t line = cursor->line;
    bool is_escaped = *start == '\\';
    if (is_escaped) {
        yaml_look(cursor, cursor->at++, 3);
        yaml_take_break(cursor);
    }
    const char *gap = cursor->at;
    do cursor->at = yaml_after_blanks(cursor->at);
    while (yaml_take_break(cursor));
    if (cursor->line != line)
        (is_escaped ? append_breaks : append_folded)(cut(text, start, cursor->at), gap, cursor->at);
}

bool yaml_read_quoted(yaml_cursor *cursor, yaml_token *token) {
    char quote = *cursor->at++;
    content text = {.out = &cursor->job->scratch, .rest = cursor->at};
    yaml_look(cursor, cursor->at, 4);
    for (;;) {
        const char *at = yaml_find(cursor->at, YAML_BLANK | YAML_QUOTING);
        yaml_look_along(cursor, cursor->at, at, 2);
        cursor->at = at;
        bool escapes = *at == '\\' && quote == '"';
        if (*at == quote) {
            cursor->at++;
            if (quote == '"' || at[1] != '\'') return finish(&text, cursor, at, token);
            cut(&text, at + 1, ++cursor->at);
        } else if (escapes && !yaml_break_length(at + 1)) {
            if (!read_escape(cursor, &text)) return false;
        } else if (!escapes && (yaml_class(at) & YAML_QUOTING)) {
            cursor->at++;
        } else {
            read_quoted_gap(cursor, &text);
            yaml_look(cursor, cursor->at, 4);
            if (yaml_at_document_mark(cursor))
                return yaml_cursor_fail(cursor, "found unexpected document indicator");
            if (!*cursor->at) return yaml_cursor_fail(cursor, "found unexpected end of stream");
        }
    }
}

// ---- Literal and folded ----

typedef struct block_header {
    bool folds;
    char chomping; // '+', '-' or 0
    int indent;    // of the content; 0 until it is known
} block_header;

static bool read_block_header(yaml_cursor *cursor, block_header *header) {
    *header = (block_header){.folds = *cursor->at++ == '>'};
    for (;; cursor->at++) {
        char c = *cursor->at;
        if (!header->chomping && (c == '+' || c == '-')) {
            header->chomping = c;
        } else if (!header->indent && ls_is_digit(c)) {
            if (c == '0') return yaml_cursor_fail(cursor, "found an indentation indicator equal to 0");
            header->indent = (cursor->indent < 0 ? 0 : cursor->indent) + c - '0';
        } else {
            return yaml_finish_line(cursor);
        }
    }
}

// Moves past empty lines and the next line's indentation. The first call can discover the indentation.
static bool skip_block_margin(yaml_cursor *cursor, block_header *header) {
    int widest = cursor->indent < 0 ? 1 : cursor->indent + 1;
    do {
        int spaces = (int)(yaml_after_spaces(cursor->at) - cursor->at);
        bool is_margin = !header->indent || spaces < header->indent;
        cursor->at += is_margin ? spaces : header->indent;
        if (is_margin && *cursor->at == '\t')
            return yaml_cursor_fail(cursor, "found a tab character where an indentation space is expected");
        if (spaces > widest) widest = spaces;
    } while (yaml_take_break(cursor));
    if (!header->indent) header->indent = widest;
    return true;
}

bool yaml_read_block_scalar(yaml_cursor *cursor, yaml_token *token) {
    block_header header;
    if (!read_block_header(cursor, &header)) return false;
    ls_buffer *out = &cursor->job->scratch;
    const char *gap = cursor->at; // from the end of the last line of content, or of the header
    bool has_content = false;
    bool last_folds = false;
    for (;;) {
        if (!skip_block_margin(cursor, &header)) return false;
        const char *line = cursor->at;
        if (line - cursor->line_start != header.indent || !*line) break;
        bool folds = header.folds && !(yaml_class(line) & YAML_BLANK);
        (folds && last_folds ? append_folded : append_breaks)(out, gap, cursor->line_start);
        last_folds = folds;
        has_content = true;
        gap = cursor->at = yaml_find(line, 0);
        ls_buffer_append(out, line, (size_t)(gap - line));
        if (!yaml_take_break(cursor)) break;
    }
    yaml_look(cursor, cursor->at, 1);
    if (header.chomping == '+') append_breaks(out, gap, cursor->line_start);
    if (!header.chomping && has_content) append_breaks(out, gap, gap + yaml_break_length(gap));
    token->end = (uint32_t)(gap - cursor->document.text.data) - !has_content;
    return yaml_keep_scratch(cursor->job, &token->text);
}
