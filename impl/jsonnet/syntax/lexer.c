#include "jsonnet/syntax/lexer.h"

#include "base/utf8.h"
#include "base/word.h"

enum { SPACE = 1, WORD = 2, SYMBOL = 4, STRING_STOP = 8 };

#define CLASS(c)                                                                                             \
    (((c) == ' ' || (c) == '\n' || (c) == '\t' || (c) == '\r') * SPACE |                                     \
     ((((c) | 32) >= 'a' && ((c) | 32) <= 'z') || ((c) >= '0' && (c) <= '9') || (c) == '_') * WORD |         \
     ((c) == '!' || (c) == '$' || (c) == ':' || (c) == '~' || (c) == '+' || (c) == '-' || (c) == '&' ||      \
      (c) == '|' || (c) == '^' || (c) == '=' || (c) == '<' || (c) == '>' || (c) == '*' || (c) == '%') *      \
         SYMBOL |                                                                                            \
     ((c) == '"' || (c) == '\'' || (c) == '\\' || (c) >= 0x80) * STRING_STOP)
#define CLASS_4(c) CLASS(c), CLASS((c) + 1), CLASS((c) + 2), CLASS((c) + 3)
#define CLASS_16(c) CLASS_4(c), CLASS_4((c) + 4), CLASS_4((c) + 8), CLASS_4((c) + 12)
#define CLASS_64(c) CLASS_16(c), CLASS_16((c) + 16), CLASS_16((c) + 32), CLASS_16((c) + 48)

// A slash is not a SYMBOL here: it can start a run of symbols, but never continue one.
static const uint8_t classes[256] = {CLASS_64(0), CLASS_64(64), CLASS_64(128), CLASS_64(192)};

static bool is_a(char byte, int class) {
    return classes[(unsigned char)byte] & class;
}

static int byte_at(const jast_lexer *self, uint32_t at) {
    return at < self->length ? (unsigned char)self->text[at] : -1;
}

static bool has_bars_at(const jast_lexer *self, uint32_t at, size_t count) {
    return self->length - at >= count && memcmp(self->text + at, "|||", count) == 0;
}

static uint32_t line_end(const jast_lexer *self, uint32_t at) {
    const char *end = memchr(self->text + at, '\n', self->length - at);
    return end ? (uint32_t)(end - self->text) : self->length;
}

static void emit(jast_lexer *self, jast_token_kind kind, int detail, uint32_t begin, uint32_t end) {
    self->token = (jast_token){.range = {begin, end}, .kind = kind, .detail = detail};
}

static void refuse(jast_lexer *self, jast_flaw flaw, uint32_t at) {
    emit(self, JAST_TOKEN_INVALID, flaw, at, at);
}

static inline jast_token_kind kind_of_word(const char *word, size_t length) {
#define KEYWORD(text, kind)                                                                                  \
    if (length == sizeof(text) - 1 && memcmp(word, text, sizeof(text) - 1) == 0) return JAST_TOKEN_##kind
    switch (word[0]) {
    case 'a': KEYWORD("assert", ASSERT); break;
    case 'e':
        KEYWORD("else", ELSE);
        KEYWORD("error", ERROR);
        break;
    case 'f':
        KEYWORD("false", FALSE);
        KEYWORD("for", FOR);
        KEYWORD("function", FUNCTION);
        break;
    case 'i':
        KEYWORD("if", IF);
        KEYWORD("in", IN);
        KEYWORD("import", IMPORT);
        KEYWORD("importbin", IMPORTBIN);
        KEYWORD("importstr", IMPORTSTR);
        break;
    case 'l': KEYWORD("local", LOCAL); break;
    case 'n': KEYWORD("null", NULL); break;
    case 's':
        KEYWORD("self", SELF);
        KEYWORD("super", SUPER);
        break;
    case 't':
        KEYWORD("then", THEN);
        KEYWORD("true", TRUE);
        KEYWORD("tailstrict", TAILSTRICT);
        break;
    }
    return JAST_TOKEN_NAME;
#undef KEYWORD
}

bool jast_is_identifier(lockstep_text text) {
    for (size_t i = 0; i < text.length; i++)
        if (!is_a(text.data[i], WORD)) return false;
    return text.length && !ls_is_digit(text.data[0]) &&
           kind_of_word(text.data, text.length) == JAST_TOKEN_NAME;
}

// An underscore that no digit follows is passed too, and is then the last byte.
static uint32_t skip_digits(jast_lexer *self, uint32_t at) {
    while (ls_is_digit(byte_at(self, at))) {
        if (byte_at(self, ++at) != '_' || !self->next) continue;
        self->token.plain = false;
        at++;
    }
    return at;
}

static void read_number(jast_lexer *self, uint32_t begin) {
    const char *text = self->text;
    if (self->next && text[begin] == '0' && byte_at(self, begin + 1) == '_') {
        refuse(self, JAST_FLAW_ZERO_UNDERSCORE, begin + 1);
        return;
    }
    self->token.plain = true;
    uint32_t at = text[begin] == '0' ? begin + 1 : skip_digits(self, begin);
    jast_flaw flaw = JAST_FLAW_FRACTION;
    if (text[at - 1] != '_' && byte_at(self, at) == '.') at = skip_digits(self, at + 1);
    if (ls_is_digit(text[at - 1]) && (byte_at(self, at) | 32) == 'e') {
        bool has_sign = byte_at(self, at + 1) == '+' || byte_at(self, at + 1) == '-';
        flaw = has_sign ? JAST_FLAW_EXPONENT_SIGN : JAST_FLAW_EXPONENT;
        at = skip_digits(self, at + 1 + has_sign);
    }
    if (!ls_is_digit(text[at - 1])) {
        refuse(self, text[at - 1] == '_' ? JAST_FLAW_UNDERSCORE : flaw, at);
        return;
    }
    bool plain = self->token.plain;
    emit(self, JAST_TOKEN_NUMBER, 0, begin, at);
    self->token.plain = plain;
}

void jast_append_digits(ls_buffer *out, lockstep_text spelling) {
    for (size_t i = 0; i < spelling.length; i++)
        if (spelling.data[i] != '_') ls_buffer_append_byte(out, spelling.data[i]);
}

// False if none of eight bytes is the quote, a backslash or beyond ASCII.
static bool may_stop_string(const char *bytes, char quote) {
    uint64_t word = ls_word_load(bytes);
    uint64_t quotes = (word ^ ls_word_of((uint8_t)quote)) - ls_word_of(1);
    uint64_t backslashes = (word ^ ls_word_of('\\')) - ls_word_of(1);
    return (word | quotes | backslashes) & ls_word_of(0x80);
}

static void read_quoted(jast_lexer *self, uint32_t begin) {
    const char *text = self->text;
    char quote = text[begin];
    bool plain = true;
    for (uint32_t at = begin + 1, length = self->length; at < length; at++) {
        while (length - at > 8 && !may_stop_string(text + at, quote)) at += 8;
        while (at + 1 < length && !is_a(text[at], STRING_STOP)) at++;
        if (text[at] == quote) {
            emit(self, JAST_TOKEN_STRING, quote == '"' ? JAST_DOUBLE_QUOTED : JAST_SINGLE_QUOTED, begin,
                 at + 1);
            self->token.plain = plain;
            return;
        }
        if (text[at] == '\\') {
            plain = false;
            at++;
        } else {
            ls_rune rune = ls_utf8_decode(text + at, length - at);
            plain = plain && rune.valid;
            at += rune.length - 1;
        }
    }
    refuse(self, JAST_FLAW_OPEN_STRING, begin);
}

static void read_verbatim(jast_lexer *self, uint32_t begin) {
    int quote = byte_at(self, begin + 1);
    if (quote != '"' && quote != '\'') {
        refuse(self, JAST_FLAW_VERBATIM_QUOTE, begin);
        return;
    }
    for (uint32_t at = begin + 2; at < self->length; at++) {
        if (self->text[at] != quote || byte_at(self, ++at) == quote) continue;
        emit(self, JAST_TOKEN_STRING, quote == '"' ? JAST_VERBATIM_DOUBLE : JAST_VERBATIM_SINGLE, begin, at);
        return;
    }
    refuse(self, JAST_FLAW_OPEN_STRING, begin);
}

static uint32_t skip_indent(const jast_lexer *self, uint32_t at) {
    while (byte_at(self, at) == ' ' || byte_at(self, at) == '\t') at++;
    return at;
}

static uint32_t skip_empty_lines(const jast_lexer *self, uint32_t at) {
    while (byte_at(self, at) == '\n') at++;
    return at;
}

static void read_text_block(jast_lexer *self, uint32_t begin) {
    uint32_t at = begin + 3 + (byte_at(self, begin + 3) == '-');
    while (at < self->length && self->text[at] != '\n' && is_a(self->text[at], SPACE)) at++;
    if (byte_at(self, at) != '\n') {
        refuse(self, JAST_FLAW_BLOCK_START, begin);
        return;
    }
    at = skip_empty_lines(self, at);
    const char *indent = self->text + at;
    uint32_t width = skip_indent(self, at) - at;
    if (!width) {
        refuse(self, JAST_FLAW_BLOCK_INDENT, begin);
        return;
    }
    do {
        at = line_end(self, at);
        if (at == self->length) {
            refuse(self, JAST_FLAW_BLOCK_CUT_SHORT, begin);
            return;
        }
        at = skip_empty_lines(self, at);
    } while (self->length - at >= width && memcmp(self->text + at, indent, width) == 0);
    at = skip_indent(self, at);
    if (has_bars_at(self, at, 3))
        emit(self, JAST_TOKEN_STRING, JAST_TEXT_BLOCK, begin, at + 3);
    else
        refuse(self, JAST_FLAW_BLOCK_END, begin);
}

static int meaning_of_symbols(const char *symbols, size_t length) {
#define RUN(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)
    if (length > 4) return JAST_SIGN_UNKNOWN;
    uint32_t run = 0;
    for (size_t i = 0; i < length; i++) run |= (uint32_t)symbols[i] << 8 * i;
    switch (run) {
    case '*': return JAST_OP_MULTIPLY;
    case '/': return JAST_OP_DIVIDE;
    case '%': return JAST_OP_PERCENT;
    case '+': return JAST_OP_PLUS;
    case '-': return JAST_OP_MINUS;
    case '>': return JAST_OP_GREATER;
    case '<': return JAST_OP_LESS;
    case '&': return JAST_OP_BIT_AND;
    case '^': return JAST_OP_BIT_XOR;
    case '|': return JAST_OP_BIT_OR;
    case '!': return JAST_OP_NOT;
    case '~': return JAST_OP_BIT_NOT;
    case ':': return JAST_SIGN_COLON;
    case '=': return JAST_SIGN_ASSIGN;
    case RUN('<', '<', 0, 0): return JAST_OP_SHIFT_LEFT;
    case RUN('>', '>', 0, 0): return JAST_OP_SHIFT_RIGHT;
    case RUN('>', '=', 0, 0): return JAST_OP_GREATER_EQUAL;
    case RUN('<', '=', 0, 0): return JAST_OP_LESS_EQUAL;
    case RUN('=', '=', 0, 0): return JAST_OP_EQUAL;
    case RUN('!', '=', 0, 0): return JAST_OP_NOT_EQUAL;
    case RUN('&', '&', 0, 0): return JAST_OP_AND;
    case RUN('|', '|', 0, 0): return JAST_OP_OR;
    case RUN(':', ':', 0, 0): return JAST_SIGN_TWO_COLONS;
    case RUN(':', ':', ':', 0): return JAST_SIGN_THREE_COLONS;
    case RUN('+', ':', 0, 0): return JAST_SIGN_PLUS_COLON;
    case RUN('+', ':', ':', 0): return JAST_SIGN_PLUS_TWO_COLONS;
    case RUN('+', ':', ':', ':'): return JAST_SIGN_PLUS_THREE_COLONS;
    default: return JAST_SIGN_UNKNOWN;
    }
#undef RUN
}

const char *jast_operator_text(jast_operator op) {
    static const char texts[][3] = {"*",  "/",  "%",  "+", "-", "<<", ">>", ">",  ">=", "<", "<=",
                                    "in", "==", "!=", "&", "^", "|",  "&&", "||", "!",  "~"};
    return texts[op];
}

// A run stops before ||. One that ends in a symbol that could start an operand falls apart
// entirely: a==-b is a = = - b.
static void read_symbols(jast_lexer *self, uint32_t begin) {
    uint32_t end = begin + 1;
    if (begin >= self->single_symbols_end) {
        while (end < self->length && is_a(self->text[end], SYMBOL) && !has_bars_at(self, end, 2)) end++;
        char last = self->text[end - 1];
        if (last == '+' || last == '-' || last == '~' || last == '!' || last == '$') {
            self->single_symbols_end = end;
            end = begin + 1;
        }
    }
    if (end == begin + 1 && self->text[begin] == '$')
        emit(self, JAST_TOKEN_DOLLAR, 0, begin, end);
    else
        emit(self, JAST_TOKEN_OPERATOR, meaning_of_symbols(self->text + begin, end - begin), begin, end);
}

// The tokens that are told apart by more than their first byte.
__attribute__((noinline)) static void read_rare(jast_lexer *self, uint32_t at) {
    char first = self->text[at];
    if (first == '@')
        read_verbatim(self, at);
    else if (has_bars_at(self, at, 3))
        read_text_block(self, at);
    else if (ls_is_digit(first))
        read_number(self, at);
    else if (first == '/' || is_a(first, SYMBOL))
        read_symbols(self, at);
    else
        refuse(self, JAST_FLAW_CHARACTER, at);
}

// Returns where the comment at `at` ends, or 0 if it is never closed.
static uint32_t skip_comment(const jast_lexer *self, uint32_t at) {
    if (self->text[at] == '#' || byte_at(self, at + 1) == '/') return line_end(self, at);
    const char *close = memmem(self->text + at + 2, self->length - at - 2, "*/", 2);
    return close ? (uint32_t)(close - self->text) + 2 : 0;
}

static const uint8_t punctuation[128] = {
    ['{'] = JAST_TOKEN_OPEN_BRACE,    ['}'] = JAST_TOKEN_CLOSE_BRACE, ['['] = JAST_TOKEN_OPEN_BRACKET,
    [']'] = JAST_TOKEN_CLOSE_BRACKET, ['('] = JAST_TOKEN_OPEN_PAREN,  [')'] = JAST_TOKEN_CLOSE_PAREN,
    [','] = JAST_TOKEN_COMMA,         ['.'] = JAST_TOKEN_DOT,         [';'] = JAST_TOKEN_SEMICOLON,
};

void jast_lexer_advance(jast_lexer *self) {
    if (self->token.kind == JAST_TOKEN_INVALID) return;
    const char *text = self->text;
    uint32_t at = self->token.range.end, length = self->length;
    for (;;) {
        while (at < length && is_a(text[at], SPACE))
            for (at++; length - at >= 4 && memcmp(text + at, "    ", 4) == 0;) at += 4;
        if (at == length) {
            emit(self, JAST_TOKEN_END, 0, at, at);
            return;
        }
        if (text[at] != '#' &&
            (text[at] != '/' || (byte_at(self, at + 1) != '/' && byte_at(self, at + 1) != '*')))
            break;
        uint32_t end = skip_comment(self, at);
        if (!end) {
            refuse(self, JAST_FLAW_OPEN_COMMENT, at);
            return;
        }
        at = end;
    }

    unsigned char first = text[at];
    uint32_t end = at + 1;
    if (is_a(first, WORD) && first > '9') {
        while (end < length && is_a(text[end], WORD)) end++;
        emit(self, kind_of_word(text + at, end - at), 0, at, end);
    } else if (first < LS_COUNT(punctuation) && punctuation[first]) {
        emit(self, punctuation[first], 0, at, end);
    } else if (first == ':' && byte_at(self, end) == ' ') {
        emit(self, JAST_TOKEN_OPERATOR, JAST_SIGN_COLON, at, end);
    } else if (first == '"' || first == '\'') {
        read_quoted(self, at);
    } else {
        read_rare(self, at);
    }
}

void jast_lexer_start(jast_lexer *self, lockstep_text text, bool next) {
    *self = (jast_lexer){.text = text.data, .length = (uint32_t)text.length, .next = next};
    jast_lexer_advance(self);
}

// The code point at `at`, or -1 at the end.
static int32_t code_point_at(const jast_lexer *self, uint32_t at) {
    return at < self->length ? (int32_t)ls_utf8_decode(self->text + at, self->length - at).code_point : -1;
}

// As a Go rune literal in ASCII.
static void append_rune_literal(ls_buffer *out, int32_t rune) {
    static const char escaped[] = "\a\b\f\n\r\t\v'\\", letters[] = "abfnrtv'\\";
    const char *escape = rune > 0 && rune < 0x7F ? strchr(escaped, rune) : NULL;
    if (escape)
        ls_buffer_format(out, "'\\%c'", letters[escape - escaped]);
    else if (rune >= ' ' && rune < 0x7F)
        ls_buffer_format(out, "'%c'", rune);
    else if (rune >= 0 && rune < 0x80)
        ls_buffer_format(out, "'\\x%02x'", rune);
    else if (rune < 0x10000)
        ls_buffer_format(out, "'\\u%04x'", rune < 0 ? LS_REPLACEMENT_CHARACTER : rune);
    else
        ls_buffer_format(out, "'\\U%08x'", rune);
}

void jast_lexer_append_flaw(ls_buffer *out, const jast_lexer *self) {
    static const char *const messages[] = {
        [JAST_FLAW_CHARACTER] = "Could not lex the character ",
        [JAST_FLAW_FRACTION] = "Couldn't lex number, junk after decimal point: ",
        [JAST_FLAW_EXPONENT] = "Couldn't lex number, junk after 'E': ",
        [JAST_FLAW_EXPONENT_SIGN] = "Couldn't lex number, junk after exponent sign: ",
        [JAST_FLAW_UNDERSCORE] = "Couldn't lex number, junk after '_': ",
        [JAST_FLAW_VERBATIM_QUOTE] = "Couldn't lex verbatim string, junk after '@': ",
        [JAST_FLAW_ZERO_UNDERSCORE] = "Couldn't lex number, _ not allowed after leading 0",
        [JAST_FLAW_OPEN_STRING] = "Unterminated String",
        [JAST_FLAW_OPEN_COMMENT] = "Multi-line comment has no terminating */",
        [JAST_FLAW_BLOCK_START] = "Text block requires new line after |||.",
        [JAST_FLAW_BLOCK_INDENT] = "Text block's first line must start with whitespace",
        [JAST_FLAW_BLOCK_CUT_SHORT] = "Unexpected EOF",
        [JAST_FLAW_BLOCK_END] = "Text block not terminated with |||",
    };
    jast_flaw flaw = self->token.detail;
    uint32_t at = self->token.range.begin;
    ls_buffer_append_string(out, messages[flaw]);
    if (flaw < JAST_FLAW_VERBATIM_QUOTE) append_rune_literal(out, code_point_at(self, at));
    if (flaw == JAST_FLAW_VERBATIM_QUOTE) ls_buffer_format(out, "%d", code_point_at(self, at + 1));
}
