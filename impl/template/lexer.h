// The parser's state, and the lexer of expressions.
//
// Tokens are read only when the grammar asks for one, which decides the error that a source with several
// faults gets. After an error the next token stays TOKEN_INVALID, which no rule accepts.
#ifndef LOCKSTEP_TEMPLATE_LEXER_H
#define LOCKSTEP_TEMPLATE_LEXER_H

#include "template/engine.h"

typedef struct tpl_parser {
    tpl_engine *engine;
    lockstep_template *parsed;
    const char *source; // terminated, so one byte past a byte that is not NUL can always be read
    uint32_t length;
    uint32_t at;
    char open, close;
    ls_table slots; // of uint32_t, by a variable's name

    // The tag that is being read.
    uint32_t open_at;
    uint32_t closer_length; // 2 if it is wrapped, and 0 for a bare expression
    bool in_scope_item;

    // The expression that is being read.
    tpl_token previous, ahead;
    bool has_ahead;
    int brackets;
    int level;
} tpl_parser;

static inline bool tpl_is_name_start(char c) {
    return ls_is_letter(c) || c == '_';
}

static inline bool tpl_is_name_part(char c) {
    return tpl_is_name_start(c) || ls_is_digit(c);
}

static inline bool tpl_is_blank(char c) {
    return c == ' ' || c == '\t';
}

// Where the name that starts at `at` ends; `at` itself if none starts there.
size_t ls_tpl_name_end(lockstep_text text, size_t at);

// TOKEN_IDENT, or the token of a reserved word.
tpl_token_type ls_tpl_word_type(lockstep_text word);

// Records an error in the source, and returns false.
__attribute__((format(printf, 4, 5), cold)) bool ls_tpl_reject(tpl_parser *self, tpl_code code, tpl_span span,
                                                               const char *format, ...);

// The same for something out of place; but if the tag has no way left to end, that is the error.
bool ls_tpl_reject_unexpected(tpl_parser *self, tpl_span span, const char *expected);

bool ls_tpl_at_closer(const tpl_parser *self, uint32_t at);

// Moves past the string literal at `self->at`, checking it.
bool ls_tpl_skip_string(tpl_parser *self);

// The value of a literal that has been checked. Its `data` is NULL if memory runs out.
lockstep_text ls_tpl_decode_string(tpl_parser *self, tpl_span literal);

// Begins an expression at `self->at`.
void ls_tpl_lexer_start(tpl_parser *self);
tpl_token ls_tpl_lex(tpl_parser *self);

static inline tpl_token tpl_peek(tpl_parser *self) {
    if (!self->has_ahead) self->ahead = ls_tpl_lex(self);
    self->has_ahead = true;
    return self->ahead;
}

// Consumes the token that was peeked, and adds it to the template's.
tpl_token ls_tpl_advance(tpl_parser *self);

// A failed allocation shows in the meter, which the parser consults at each node and tag.
void ls_tpl_add_token(tpl_parser *self, tpl_token_type type, tpl_span span);

#endif
