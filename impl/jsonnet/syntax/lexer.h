// Splits Jsonnet into tokens, one at a time, without allocating. White space and comments are skipped.
#ifndef LOCKSTEP_JSONNET_SYNTAX_LEXER_H
#define LOCKSTEP_JSONNET_SYNTAX_LEXER_H

#include "base/buffer.h"
#include "jsonnet/syntax/tree.h"

typedef enum jast_token_kind {
    JAST_TOKEN_END,
    JAST_TOKEN_INVALID, // `detail` is a jast_flaw, and the range is the point to report
    JAST_TOKEN_NAME,
    JAST_TOKEN_NUMBER,
    JAST_TOKEN_STRING,   // `detail` is a jast_quoting
    JAST_TOKEN_OPERATOR, // any run of symbols; `detail` is a jast_operator or a jast_sign
    JAST_TOKEN_OPEN_BRACE,
    JAST_TOKEN_CLOSE_BRACE,
    JAST_TOKEN_OPEN_BRACKET,
    JAST_TOKEN_CLOSE_BRACKET,
    JAST_TOKEN_OPEN_PAREN,
    JAST_TOKEN_CLOSE_PAREN,
    JAST_TOKEN_COMMA,
    JAST_TOKEN_DOLLAR,
    JAST_TOKEN_DOT,
    JAST_TOKEN_SEMICOLON,
    JAST_TOKEN_ASSERT,
    JAST_TOKEN_ELSE,
    JAST_TOKEN_ERROR,
    JAST_TOKEN_FALSE,
    JAST_TOKEN_FOR,
    JAST_TOKEN_FUNCTION,
    JAST_TOKEN_IF,
    JAST_TOKEN_IMPORT,
    JAST_TOKEN_IMPORTBIN,
    JAST_TOKEN_IMPORTSTR,
    JAST_TOKEN_IN,
    JAST_TOKEN_LOCAL,
    JAST_TOKEN_NULL,
    JAST_TOKEN_SELF,
    JAST_TOKEN_SUPER,
    JAST_TOKEN_TAILSTRICT,
    JAST_TOKEN_THEN,
    JAST_TOKEN_TRUE,
} jast_token_kind;

// The runs of symbols that are not operators of expressions.
typedef enum jast_sign {
    JAST_SIGN_COLON = JAST_OP_BIT_NOT + 1, // these three are in the order of jast_visibility
    JAST_SIGN_TWO_COLONS,
    JAST_SIGN_THREE_COLONS,
    JAST_SIGN_PLUS_COLON, // and so are these
    JAST_SIGN_PLUS_TWO_COLONS,
    JAST_SIGN_PLUS_THREE_COLONS,
    JAST_SIGN_ASSIGN,
    JAST_SIGN_UNKNOWN,
} jast_sign;

typedef enum jast_flaw {
    JAST_FLAW_CHARACTER,
    JAST_FLAW_FRACTION,
    JAST_FLAW_EXPONENT,
    JAST_FLAW_EXPONENT_SIGN,
    JAST_FLAW_UNDERSCORE,
    JAST_FLAW_VERBATIM_QUOTE,
    JAST_FLAW_ZERO_UNDERSCORE,
    JAST_FLAW_OPEN_STRING,
    JAST_FLAW_OPEN_COMMENT,
    JAST_FLAW_BLOCK_START,
    JAST_FLAW_BLOCK_INDENT,
    JAST_FLAW_BLOCK_CUT_SHORT,
    JAST_FLAW_BLOCK_END,
} jast_flaw;

typedef struct jast_token {
    jast_range range;
    uint8_t kind; // jast_token_kind
    uint8_t detail;
    bool plain; // a quoted string whose value is just what stands between its quotes, or a number without _
} jast_token;

typedef struct jast_lexer {
    jast_token token;
    const char *text;
    uint32_t length;
    uint32_t single_symbols_end; // up to here, each symbol is known to be a token of its own
    bool next;                   // as in go-jsonnet v0.22.0, _ may stand between a number's digits
} jast_lexer;

enum { JAST_MAX_SOURCE = INT32_MAX };

// Reads the first token of `text`, which is at most JAST_MAX_SOURCE bytes long.
void jast_lexer_start(jast_lexer *self, lockstep_text text, bool next);

// Reads the next token. The end, and an invalid token, repeat for ever.
void jast_lexer_advance(jast_lexer *self);

// Says what is wrong with the current token, which is invalid.
void jast_lexer_append_flaw(ls_buffer *out, const jast_lexer *self);

// A number's spelling without its underscores.
void jast_append_digits(ls_buffer *out, lockstep_text spelling);

// Could `text` be written as a variable?
bool jast_is_identifier(lockstep_text text);

#endif
