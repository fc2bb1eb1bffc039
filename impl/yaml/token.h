// Tokens, and the readers of those that are longer than one character.
#ifndef LOCKSTEP_YAML_TOKEN_H
#define LOCKSTEP_YAML_TOKEN_H

#include "yaml/cursor.h"

typedef enum yaml_token_kind {
    TOKEN_PLAIN,
    TOKEN_STRING, // quoted, literal or folded
    TOKEN_ALIAS,
    TOKEN_ANCHOR,
    TOKEN_TAG,
    TOKEN_DASH,
    TOKEN_KEY, // "?", or implied by a later colon
    TOKEN_COLON,
    TOKEN_COMMA,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,
    TOKEN_INDENT_SEQUENCE,
    TOKEN_INDENT_MAPPING,
    TOKEN_DEDENT,
    TOKEN_VERSION_DIRECTIVE,
    TOKEN_TAG_DIRECTIVE,
    TOKEN_DOCUMENT_START,
    TOKEN_DOCUMENT_END,
    TOKEN_END,
} yaml_token_kind;

typedef struct yaml_token {
    // A scalar's content, the name of an anchor or alias, a tag's suffix, a handle's prefix, or a version.
    lockstep_text text;
    uint32_t start, end; // offsets in the document
    uint32_t line;
    uint32_t handle_start, handle_length; // of a tag or %TAG; a tag without one is taken as written
    uint8_t kind;
} yaml_token;

// Each reads from the token's first character on, and sets its text.

bool yaml_read_plain(yaml_cursor *cursor, yaml_token *token, bool *ends_on_new_line);
bool yaml_read_quoted(yaml_cursor *cursor, yaml_token *token);
bool yaml_read_block_scalar(yaml_cursor *cursor, yaml_token *token);

bool yaml_read_name(yaml_cursor *cursor, yaml_token *token);
bool yaml_read_tag(yaml_cursor *cursor, yaml_token *token);

// Sets the kind too. A version is "1.1" if it is that in any spelling.
bool yaml_read_directive(yaml_cursor *cursor, yaml_token *token);

#endif
