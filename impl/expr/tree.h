// The syntax tree, and the parser that builds it.
#ifndef LOCKSTEP_EXPR_TREE_H
#define LOCKSTEP_EXPR_TREE_H

#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "lockstep/expr.h"

typedef enum expr_builtin {
    EXPR_CASE,
    EXPR_CONTAINS,
    EXPR_ENDS_WITH,
    EXPR_FORMAT,
    EXPR_FROM_JSON,
    EXPR_JOIN,
    EXPR_STARTS_WITH,
    EXPR_TO_JSON,
    EXPR_EXTENSION
} expr_builtin;

typedef struct lockstep_expr_node expr_node;

// Children are a linked list, so that joining two `&&` chains takes constant time.
struct lockstep_expr_node {
    // A literal's value; for a name, property or call, its name as a string.
    lockstep_value value;
    expr_node *first;
    expr_node *last;
    expr_node *next;
    const char *source; // where the node's span begins
    // What a name or extension call means in the context that it was parsed with.
    const struct expr_binding *binding;
    uint32_t start;
    uint32_t end;
    uint32_t hash;   // of the name
    uint16_t count;  // of a call's arguments
    uint16_t height; // the length limit keeps this and `count` in range
    uint8_t kind;    // a lockstep_expr_node_kind
    uint8_t builtin; // an expr_builtin
    bool has_call;   // here or below
};

// How tightly a node's operator binds. Everything that is not an operator binds tightest.
static inline int expr_precedence(lockstep_expr_node_kind kind) {
    switch (kind) {
    case LOCKSTEP_EXPR_OR: return 1;
    case LOCKSTEP_EXPR_AND: return 2;
    case LOCKSTEP_EXPR_EQUAL:
    case LOCKSTEP_EXPR_NOT_EQUAL: return 3;
    case LOCKSTEP_EXPR_LESS:
    case LOCKSTEP_EXPR_LESS_EQUAL:
    case LOCKSTEP_EXPR_GREATER:
    case LOCKSTEP_EXPR_GREATER_EQUAL: return 4;
    case LOCKSTEP_EXPR_NOT: return 5;
    default: return 6;
    }
}

#define EXPR_TOO_LONG "Exceeded max expression length 21000"

// Parses `text`, which has passed expr_check_source and which the nodes point into.
// `*root` is NULL if it has no tokens.
// A NULL `context` accepts any name.
bool expr_parse(lockstep_expr_engine *engine, ls_arena *arena, const lockstep_expr_context *context,
                lockstep_text text, const expr_node **root);

// Appends a subtree as the runner quotes it in a message. That form is
// lossy: `(!a).b` reads `!a.b`.
void expr_print_as_runner(ls_buffer *out, const expr_node *node, lockstep_expr_dialect dialect);

#endif
