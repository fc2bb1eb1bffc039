// What the parser's files share. Only they include this.
//
// Each parsing function starts at the current token and leaves the one after its construct current.
// It fails by returning NULL or false, once the error is recorded or the meter has stopped.
#ifndef LOCKSTEP_JSONNET_SYNTAX_PARSE_H
#define LOCKSTEP_JSONNET_SYNTAX_PARSE_H

#include "jsonnet/syntax/lexer.h"
#include "jsonnet/syntax/parser.h"

typedef struct jast_parser {
    jast_lexer lexer;
    ls_arena *arena;
    size_t depth, max_depth;
    size_t deepest;    // the greatest depth inside the innermost array or object
    ls_buffer pending; // the items of the lists that are still open
    ls_buffer names;   // the names declared in the scopes that are still open
    ls_buffer text;    // a string's value, or a message
    jast_source source;
    jast_error *error;
} jast_parser;

// The names of one object or one `local`, which must differ.
typedef struct jast_scope {
    size_t base;     // in `names`
    uint32_t *table; // once there are many
    size_t mask;
} jast_scope;

typedef enum jast_namespace { JAST_FIELDS, JAST_VARIABLES } jast_namespace;

// parse_state.c

// Records an error, and returns false. In `format`, %t describes `token`, %d is its text, and %s is `word`.
__attribute__((cold)) bool jast_fail_at(jast_parser *self, const jast_token *token, const char *format,
                                        const char *word);
__attribute__((cold)) bool jast_fail_expecting(jast_parser *self, jast_token_kind kind, const char *context);

// The token's text as the reference holds it: without quotes, and decoded unless it has escapes to
// keep. Valid until the next call.
lockstep_text jast_token_text(jast_parser *self, const jast_token *token);

// Refuses `name`, at `token`, if the scope has it already. `name` must outlive the scope.
bool jast_declare(jast_parser *self, jast_scope *scope, jast_namespace space, lockstep_text name,
                  const jast_token *token);

// Moves the items pushed since `base` to the arena.
void *jast_close_list(jast_parser *self, size_t base, size_t item_size, size_t *count);

// parser.c
jast_node *jast_parse_expression(jast_parser *self);
jast_node *jast_parse_string(jast_parser *self);

// parse_list.c
jast_node *jast_parse_array(jast_parser *self);
jast_node *jast_parse_object(jast_parser *self);
jast_node *jast_parse_parameters(jast_parser *self, const char *noun);  // a function without its body
bool jast_parse_arguments(jast_parser *self, jast_bindings *arguments); // up to the closing parenthesis
bool jast_parse_locals(jast_parser *self, jast_bindings *locals);

static inline bool jast_at(const jast_parser *self, jast_token_kind kind) {
    return self->lexer.token.kind == kind;
}

static inline bool jast_at_sign(const jast_parser *self, jast_sign sign) {
    return jast_at(self, JAST_TOKEN_OPERATOR) && self->lexer.token.detail == sign;
}

// Passes the current token, and returns its range.
static inline jast_range jast_take(jast_parser *self) {
    jast_range range = self->lexer.token.range;
    jast_lexer_advance(&self->lexer);
    return range;
}

static inline bool jast_accept(jast_parser *self, jast_token_kind kind) {
    if (!jast_at(self, kind)) return false;
    jast_take(self);
    return true;
}

static inline bool jast_expect(jast_parser *self, jast_token_kind kind) {
    return jast_accept(self, kind) || jast_fail_expecting(self, kind, "");
}

static inline bool jast_fail(jast_parser *self, const char *format) {
    return jast_fail_at(self, &self->lexer.token, format, NULL);
}

static inline lockstep_text jast_spelling(const jast_parser *self, jast_range range) {
    return ls_text(self->lexer.text + range.begin, range.end - range.begin);
}

// The size of a node that ends with `member`.
#define JAST_SIZE_WITH(member) (offsetof(jast_node, member) + sizeof((jast_node){0}.member))

static inline jast_node *jast_new_node(jast_parser *self, jast_kind kind, size_t size, jast_range range) {
    jast_node *node = ls_meter_step(self->arena->meter, 1) ? ls_arena_allocate(self->arena, size) : NULL;
    if (!node) return NULL;
    memset(node, 0, size);
    node->kind = kind;
    node->range = range;
    return node;
}

#endif
