#include "template/lexer.h"

#include "base/utf8.h"
#include "template/escape.h"

const char *ls_tpl_token_spelling(tpl_token_type type) {
#define SPELLING(name, spelling) spelling,
    static const char *const spellings[] = {TPL_TOKENS(SPELLING)};
#undef SPELLING
    return spellings[type];
}

size_t ls_tpl_name_end(lockstep_text text, size_t at) {
    if (at >= text.length || !tpl_is_name_start(text.data[at])) return at;
    while (at < text.length && tpl_is_name_part(text.data[at])) at++;
    return at;
}

tpl_token_type ls_tpl_word_type(lockstep_text word) {
    if (ls_text_equal(word, LS_TEXT("null"))) return TOKEN_NULL;
    if (ls_text_equal(word, LS_TEXT("true"))) return TOKEN_TRUE;
    if (ls_text_equal(word, LS_TEXT("false"))) return TOKEN_FALSE;
    return ls_text_equal(word, LS_TEXT("in")) ? TOKEN_IN : TOKEN_IDENT;
}

bool ls_tpl_reject(tpl_parser *self, tpl_code code, tpl_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_tpl_vfail(self->engine, tpl_place_in(self->parsed, span), code, format, arguments);
    va_end(arguments);
    return false;
}

static bool reject_found(tpl_parser *self, tpl_span span, const char *expected) {
    tpl_code code = TPL_E(PARSE_UNEXPECTED_TOKEN);
    if (span.start == self->length)
        return ls_tpl_reject(self, code, span, "expected %s before the end", expected);
    while (ls_utf8_is_continuation(self->source[span.end])) span.end++;
    lockstep_text found = tpl_source_text(self->parsed, span);
    return ls_tpl_reject(self, code, span, "expected %s, not '%.*s'", expected, TPL_QUOTED(found));
}

bool ls_tpl_reject_unexpected(tpl_parser *self, tpl_span span, const char *expected) {
    if (!self->closer_length || self->in_scope_item ||
        memchr(self->source + span.start, self->close, self->length - span.start))
        return reject_found(self, span, expected);
    return ls_tpl_reject(self, TPL_E(PARSE_UNTERMINATED_TAG), (tpl_span){self->open_at, self->open_at + 1},
                         "the tag has no closing '%c'", self->close);
}

bool ls_tpl_at_closer(const tpl_parser *self, uint32_t at) {
    return self->closer_length && self->source[at] == self->close &&
           (self->closer_length == 1 || self->source[at + 1] == self->close);
}

// ---- Strings ----

// The length of the escape at `at`, or 0 if it is not one.
static size_t read_escape(const tpl_parser *self, size_t at, uint32_t *code_point) {
    switch (self->source[at + 1]) {
    case '\\':
    case '\'':
    case '"': *code_point = (uint32_t)self->source[at + 1]; return 2;
    case 'n': *code_point = '\n'; return 2;
    case 'r': *code_point = '\r'; return 2;
    case 't': *code_point = '\t'; return 2;
    default: return ls_tpl_read_unicode_escape(self->parsed->source, at, code_point);
    }
}

bool ls_tpl_skip_string(tpl_parser *self) {
    uint32_t start = self->at++;
    while (self->source[self->at] != self->source[start]) {
        if (self->at == self->length)
            return ls_tpl_reject(self, TPL_E(PARSE_UNTERMINATED_STRING), (tpl_span){start, start + 1},
                                 "the string has no closing quote");
        uint32_t ignored = 0;
        size_t length = self->source[self->at] == '\\' ? read_escape(self, self->at, &ignored) : 1;
        if (!length)
            return ls_tpl_reject(self, TPL_E(PARSE_INVALID_ESCAPE), (tpl_span){self->at, self->at + 2},
                                 "an escape is one of \\\\ \\' \\\" \\n \\r \\t, or \\u and four hex digits");
        self->at += (uint32_t)length;
    }
    self->at++;
    return true;
}

lockstep_text ls_tpl_decode_string(tpl_parser *self, tpl_span literal) {
    tpl_span inside = {literal.start + 1, literal.end - 1};
    lockstep_text written = tpl_source_text(self->parsed, inside);
    if (!memchr(written.data, '\\', written.length)) return written;
    char *decoded = ls_arena_allocate(&self->parsed->arena, written.length);
    size_t length = 0;
    for (size_t at = inside.start; decoded && at < inside.end;) {
        if (self->source[at] != '\\') {
            decoded[length++] = self->source[at++];
            continue;
        }
        uint32_t code_point = 0;
        at += read_escape(self, at, &code_point);
        length += ls_utf8_encode(code_point, decoded + length);
    }
    return ls_text(decoded, length);
}

// ---- Tokens ----

static bool take(tpl_parser *self, char wanted) {
    if (self->source[self->at] != wanted) return false;
    self->at++;
    return true;
}

static bool take_digits(tpl_parser *self) {
    uint32_t start = self->at;
    while (ls_is_digit(self->source[self->at])) self->at++;
    return self->at > start;
}

static tpl_token_type bad_number(tpl_parser *self, uint32_t start) {
    while (tpl_is_name_part(self->source[self->at]) || self->source[self->at] == '.') self->at++;
    tpl_span span = {start, self->at};
    lockstep_text written = tpl_source_text(self->parsed, span);
    ls_tpl_reject(self, TPL_E(PARSE_INVALID_NUMBER), span, "'%.*s' is not a number", TPL_QUOTED(written));
    return TOKEN_INVALID;
}

static tpl_token_type read_number(tpl_parser *self) {
    uint32_t start = self->at;
    take_digits(self);
    if (self->source[self->at] == '.' && ls_is_digit(self->source[self->at + 1])) {
        self->at++;
        take_digits(self);
    }
    if (take(self, 'e') || take(self, 'E')) {
        if (!take(self, '+')) take(self, '-');
        if (!take_digits(self)) return bad_number(self, start);
    }
    char after = self->source[self->at];
    bool dot_closes = self->closer_length && self->close == '.' && !self->brackets;
    return tpl_is_name_part(after) || (after == '.' && !dot_closes) ? bad_number(self, start) : TOKEN_NUMBER;
}

// After the dot.
static tpl_token_type read_dot(tpl_parser *self) {
    uint32_t dot = self->at - 1;
    char next = self->source[self->at];
    if (next == '.' && self->source[self->at + 1] == '.') {
        self->at += 2;
        return TOKEN_SPREAD;
    }
    bool touches = tpl_ends_operand(self->previous.type) && self->previous.span.end == dot;
    if (take_digits(self)) return touches ? TOKEN_DOT_INDEX : bad_number(self, dot);
    if (!touches || !tpl_is_name_start(next)) return TOKEN_INVALID;
    self->at = (uint32_t)ls_tpl_name_end(self->parsed->source, self->at);
    return TOKEN_DOT_IDENT;
}

static tpl_token_type read_punctuation(tpl_parser *self) {
    switch (self->source[self->at++]) {
    case '(': return TOKEN_LPAREN;
    case ')': return TOKEN_RPAREN;
    case '[': return TOKEN_LBRACKET;
    case ']': return TOKEN_RBRACKET;
    case ',': return TOKEN_COMMA;
    case '+': return TOKEN_PLUS;
    case '-': return TOKEN_MINUS;
    case '*': return TOKEN_STAR;
    case '/': return TOKEN_SLASH;
    case '%': return TOKEN_PERCENT;
    case '.': return read_dot(self);
    case '|': return take(self, '|') ? TOKEN_OR : TOKEN_PIPE;
    case '&': return take(self, '&') ? TOKEN_AND : TOKEN_INVALID;
    case ':': return take(self, ':') ? TOKEN_DOUBLE_COLON : TOKEN_COLON;
    case '<': return take(self, '=') ? TOKEN_LE : TOKEN_LT;
    case '>': return take(self, '=') ? TOKEN_GE : TOKEN_GT;
    case '?': return take(self, '?') ? TOKEN_COALESCE : take(self, ':') ? TOKEN_ELVIS : TOKEN_QUESTION;
    case '!': return !take(self, '=') ? TOKEN_BANG : take(self, '=') ? TOKEN_SNE : TOKEN_NE;
    case '=':
        if (take(self, '>')) return TOKEN_ARROW;
        return !take(self, '=') ? TOKEN_INVALID : take(self, '=') ? TOKEN_SEQ : TOKEN_EQ;
    default: return TOKEN_INVALID;
    }
}

// A closer that could also be part of an expression counts only after a complete operand.
static bool closes_here(const tpl_parser *self) {
    return ls_tpl_at_closer(self, self->at) && ((tpl_ends_operand(self->previous.type) && !self->brackets) ||
                                                !strchr("()[],|?:=><.+-*/%!&'\"", self->close));
}

static tpl_token_type read_token(tpl_parser *self) {
    uint32_t start = self->at;
    char first = self->source[start];
    if (start == self->length) return TOKEN_EOF;
    if (closes_here(self)) {
        self->at += self->closer_length;
        return TOKEN_CLOSER;
    }
    if (tpl_is_name_start(first)) {
        self->at = (uint32_t)ls_tpl_name_end(self->parsed->source, start);
        return ls_tpl_word_type(ls_text(self->source + start, self->at - start));
    }
    if (ls_is_digit(first)) return read_number(self);
    if (first == '"' || first == '\'') return ls_tpl_skip_string(self) ? TOKEN_STRING : TOKEN_INVALID;
    tpl_token_type type = read_punctuation(self);
    if (type == TOKEN_INVALID) reject_found(self, (tpl_span){start, start + 1}, "an operand or an operator");
    return type;
}

void ls_tpl_lexer_start(tpl_parser *self) {
    self->previous = (tpl_token){{self->at, self->at}, TOKEN_EOF};
    self->has_ahead = false;
    self->brackets = 0;
}

tpl_token ls_tpl_lex(tpl_parser *self) {
    while (tpl_is_space(self->source[self->at])) self->at++;
    uint32_t start = self->at;
    tpl_token_type type = read_token(self);
    return (tpl_token){{start, self->at}, type};
}

void ls_tpl_add_token(tpl_parser *self, tpl_token_type type, tpl_span span) {
    lockstep_template *parsed = self->parsed;
    tpl_token *tokens = ls_reserve(&self->engine->meter, parsed->tokens, &parsed->token_capacity,
                                   parsed->token_count + 1, sizeof *tokens);
    if (!tokens) return;
    parsed->tokens = tokens;
    tokens[parsed->token_count++] = (tpl_token){span, type};
}

tpl_token ls_tpl_advance(tpl_parser *self) {
    tpl_token token = self->previous = self->ahead;
    self->has_ahead = false;
    if (token.type == TOKEN_LPAREN || token.type == TOKEN_LBRACKET) self->brackets++;
    if (token.type == TOKEN_RPAREN || token.type == TOKEN_RBRACKET) self->brackets--;
    if (!self->in_scope_item) ls_tpl_add_token(self, token.type, token.span);
    return token;
}
