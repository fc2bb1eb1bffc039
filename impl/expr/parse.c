// The parser. It alternates between reading an operand and reading what may follow one, and keeps
// unfinished operators on a list of its own rather than on the C stack, since the runner lets
// parentheses nest without limit. It never reads ahead, so errors come in the runner's order.
#include <math.h>
#include <string.h>

#include "chars.h"
#include "context.h"
#include "engine.h"
#include "tree.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_BAD,
    TOKEN_WORD,
    TOKEN_NUMBER, // not yet checked
    TOKEN_STRING,
    TOKEN_BINARY,
    TOKEN_SYMBOL // one character, such as `(` or `!`
} token_kind;

typedef enum opening { OPEN_OPERATOR, OPEN_GROUP, OPEN_INDEX, OPEN_CALL } opening;

// An operator or bracket that still waits for its right-hand side.
typedef struct pending {
    struct pending *outer;
    expr_node *node; // NULL for a group
    uint32_t offset; // of the operator or bracket
    opening opening;
} pending;

typedef struct parser {
    lockstep_expr_engine *engine;
    ls_arena *arena;
    const lockstep_expr_context *context;
    const char *source;
    const char *end;

    // The latest token. At the end of the source, the pointers stay on the last real one.
    token_kind token;
    const char *token_start;
    const char *token_end;
    lockstep_expr_node_kind binary;

    pending *pending;
    pending *spare;
    // The latest complete operand, or NULL if one is due; and its extent with its parentheses.
    expr_node *operand;
    uint32_t operand_start;
    uint32_t operand_end;
    bool indexable; // a bare literal is not
} parser;

static const struct {
    const char *name;
    uint8_t length;
    uint8_t min_arguments;
    uint8_t max_arguments;
} builtins[] = {
    [EXPR_CASE] = {"case", 4, 3, LOCKSTEP_EXPR_MAX_ARGUMENTS},
    [EXPR_CONTAINS] = {"contains", 8, 2, 2},
    [EXPR_ENDS_WITH] = {"endsWith", 8, 2, 2},
    [EXPR_FORMAT] = {"format", 6, 1, LOCKSTEP_EXPR_MAX_ARGUMENTS},
    [EXPR_FROM_JSON] = {"fromJSON", 8, 1, 1},
    [EXPR_JOIN] = {"join", 4, 1, 2},
    [EXPR_STARTS_WITH] = {"startsWith", 10, 2, 2},
    [EXPR_TO_JSON] = {"toJSON", 6, 1, 1},
};

// ---- Tokens ----

static inline uint32_t offset_of(const parser *self, const char *at) {
    return (uint32_t)(at - self->source);
}

static inline const char *skip_space(const char *at, const char *end) {
    size_t space = 0;
    while (at < end && (space = expr_space_length(at, end, EXPR_SPACES_DOTNET)) > 0) {
        at += space;
    }
    return at;
}

static inline void set_token(parser *self, token_kind token, const char *end) {
    self->token = token;
    self->token_end = end;
}

static inline void scan_word(parser *self, const char *at) {
    const char *end = self->end;
    do {
        at++;
    } while (at < end && expr_char_is(*at, EXPR_CHAR_NAME));
    const char *word_end = at;
    if (at < end && !expr_char_is(*at, EXPR_CHAR_PUNCTUATION | EXPR_CHAR_SPACE))
        word_end = expr_word_end(at, end, false, EXPR_SPACES_DOTNET);
    set_token(self, word_end == at ? TOKEN_WORD : TOKEN_BAD, word_end);
}

static void scan_run(parser *self, token_kind token) {
    set_token(self, token,
              expr_word_end(self->token_start + 1, self->end, token == TOKEN_NUMBER, EXPR_SPACES_DOTNET));
}

// Takes the operator `kind` if the second character is `second`.
static bool scan_pair(parser *self, char second, lockstep_expr_node_kind kind) {
    if (self->end - self->token_start < 2 || self->token_start[1] != second) return false;
    self->binary = kind;
    set_token(self, TOKEN_BINARY, self->token_start + 2);
    return true;
}

static void scan_doubled(parser *self, lockstep_expr_node_kind kind) {
    if (!scan_pair(self, *self->token_start, kind)) scan_run(self, TOKEN_BAD);
}

static void scan_order(parser *self, lockstep_expr_node_kind strict, lockstep_expr_node_kind or_equal) {
    if (!scan_pair(self, '=', or_equal)) {
        self->binary = strict;
        self->token = TOKEN_BINARY;
    }
}

static void scan_other(parser *self, const char *at, bool dot_starts_number) {
    set_token(self, TOKEN_SYMBOL, at + 1);
    switch (*at) {
    case '(':
    case ')':
    case '[':
    case ']':
    case ',':
    case '*': break;
    case '.':
        if (dot_starts_number) scan_run(self, TOKEN_NUMBER);
        break;
    case '\'':
        at = expr_string_end(at, self->end);
        set_token(self, at != NULL ? TOKEN_STRING : TOKEN_BAD, at != NULL ? at : self->end);
        break;
    case '!': scan_pair(self, '=', LOCKSTEP_EXPR_NOT_EQUAL); break;
    case '<': scan_order(self, LOCKSTEP_EXPR_LESS, LOCKSTEP_EXPR_LESS_EQUAL); break;
    case '>': scan_order(self, LOCKSTEP_EXPR_GREATER, LOCKSTEP_EXPR_GREATER_EQUAL); break;
    case '=': scan_doubled(self, LOCKSTEP_EXPR_EQUAL); break;
    case '&': scan_doubled(self, LOCKSTEP_EXPR_AND); break;
    case '|': scan_doubled(self, LOCKSTEP_EXPR_OR); break;
    default:
        scan_run(self, *at == '+' || expr_char_is(*at, EXPR_CHAR_DIGIT | EXPR_CHAR_HYPHEN) ? TOKEN_NUMBER
                                                                                           : TOKEN_BAD);
    }
}

static inline void advance(parser *self, bool dot_starts_number) {
    const char *at = skip_space(self->token_end, self->end);
    if (at == self->end) {
        self->token = TOKEN_END;
        return;
    }
    self->token_start = at;
    if (expr_char_is(*at, EXPR_CHAR_LETTER)) {
        scan_word(self, at);
    } else {
        scan_other(self, at, dot_starts_number);
    }
}

static inline size_t token_length(const parser *self) {
    return (size_t)(self->token_end - self->token_start);
}

static inline bool at_symbol(const parser *self, char symbol) {
    return self->token == TOKEN_SYMBOL && *self->token_start == symbol;
}

static inline bool token_spells(const parser *self, const char *word) {
    return token_length(self) == strlen(word) && memcmp(self->token_start, word, strlen(word)) == 0;
}

// ---- Errors ----

static bool fail_at(parser *self, const char *problem, size_t start, size_t end) {
    return expr_fail_token(self->engine, problem, ls_text(self->source, offset_of(self, self->end)),
                           (lockstep_expr_span){start, end});
}

static bool fail_at_token(parser *self, const char *problem) {
    return fail_at(self, problem, offset_of(self, self->token_start), offset_of(self, self->token_end));
}

static bool fail_unexpected(parser *self) {
    return fail_at_token(self,
                         self->token == TOKEN_END ? "Unexpected end of expression" : "Unexpected symbol");
}

// ---- Nodes ----

// A node that spans the current token.
static inline expr_node *new_node(parser *self, lockstep_expr_node_kind kind) {
    expr_node *node = ls_arena_allocate(self->arena, sizeof *node);
    if (node != NULL) {
        *node = (expr_node){.source = self->token_start,
                            .start = offset_of(self, self->token_start),
                            .end = offset_of(self, self->token_end),
                            .height = 1,
                            .kind = (uint8_t)kind};
    }
    return node;
}

static inline expr_node *new_named_node(parser *self, lockstep_expr_node_kind kind) {
    expr_node *node = new_node(self, kind);
    if (node != NULL) {
        node->value = lockstep_value_string(self->token_start, token_length(self));
        node->hash = lockstep_key_hash(self->token_start, token_length(self));
    }
    return node;
}

// An `&&` under an `&&`, or an `||` under an `||`, hands over its children instead.
static inline void adopt(expr_node *parent, expr_node *child) {
    bool merges =
        child->kind == parent->kind && (child->kind == LOCKSTEP_EXPR_AND || child->kind == LOCKSTEP_EXPR_OR);
    *(parent->last != NULL ? &parent->last->next : &parent->first) = merges ? child->first : child;
    parent->last = merges ? child->last : child;
    parent->count++;
    parent->has_call |= child->has_call;
    uint16_t height = (uint16_t)(merges ? child->height : child->height + 1);
    if (height > parent->height) parent->height = height;
}

// A node that begins with the current operand, and takes it as its first child.
static inline expr_node *wrap_operand(parser *self, lockstep_expr_node_kind kind) {
    expr_node *node = new_node(self, kind);
    if (node != NULL) {
        node->start = self->operand_start;
        node->source = self->source + node->start;
        adopt(node, self->operand);
    }
    return node;
}

static inline bool set_operand(parser *self, expr_node *node) {
    if (node == NULL) return false;
    self->operand = node;
    self->operand_start = node->start;
    self->operand_end = node->end;
    self->indexable = node->kind != LOCKSTEP_EXPR_LITERAL;
    return true;
}

// Sets the current token aside until its right-hand side has been read.
static bool push(parser *self, opening kind, expr_node *node) {
    if (node == NULL && kind != OPEN_GROUP) return false;
    pending *entry = self->spare;
    if (entry != NULL) {
        self->spare = entry->outer;
    } else {
        entry = ls_arena_allocate(&self->engine->arena, sizeof *entry);
        if (entry == NULL) return false;
    }
    *entry = (pending){self->pending, node, offset_of(self, self->token_start), kind};
    self->pending = entry;
    self->operand = NULL;
    return true;
}

static inline pending pop(parser *self) {
    pending *entry = self->pending;
    pending popped = *entry;
    self->pending = entry->outer;
    entry->outer = self->spare;
    self->spare = entry;
    return popped;
}

static inline bool inside(const parser *self, opening kind) {
    return self->pending != NULL && self->pending->opening == kind;
}

// Completes the waiting operators that bind at least as tightly as `precedence`.
static inline void reduce(parser *self, int precedence) {
    while (inside(self, OPEN_OPERATOR) && expr_precedence(self->pending->node->kind) >= precedence) {
        expr_node *node = pop(self).node;
        adopt(node, self->operand);
        node->end = self->operand_end;
        set_operand(self, node);
    }
}

// ---- Operands ----

static bool literal(parser *self, lockstep_value value) {
    expr_node *node = new_node(self, LOCKSTEP_EXPR_LITERAL);
    if (node != NULL) node->value = value;
    return set_operand(self, node);
}

static bool number(parser *self) {
    double value = expr_string_to_number(self->token_start, token_length(self));
    return isnan(value) ? fail_unexpected(self) : literal(self, lockstep_value_number(value));
}

static bool string(parser *self) {
    const char *text = self->token_start + 1;
    size_t length = token_length(self) - 2;
    if (memchr(text, '\'', length) == NULL) return literal(self, lockstep_value_string(text, length));
    char *unescaped = ls_arena_allocate(self->arena, length);
    if (unescaped == NULL) return false;
    size_t kept = 0;
    for (size_t i = 0; i < length; i += text[i] == '\'' ? 2 : 1) {
        unescaped[kept++] = text[i];
    }
    return literal(self, lockstep_value_string(unescaped, kept));
}

static expr_builtin find_builtin(const char *name, size_t length) {
    expr_builtin builtin = EXPR_CASE;
    while (builtin < EXPR_EXTENSION &&
           (builtins[builtin].length != length || builtins[builtin].name[0] != (name[0] | 0x20) ||
            !lockstep_fold_equal(builtins[builtin].name, length, name, length))) {
        builtin++;
    }
    return builtin;
}

static bool open_call(parser *self) {
    expr_node *node = new_named_node(self, LOCKSTEP_EXPR_CALL);
    if (node == NULL) return false;
    node->has_call = true;
    node->builtin = (uint8_t)find_builtin(self->token_start, token_length(self));
    if (node->builtin == EXPR_EXTENSION && self->context != NULL) {
        node->binding = expr_names_find(self->context->functions, node->value, node->hash);
        if (node->binding == NULL) return fail_at_token(self, "Unrecognized function");
    }
    advance(self, false);
    return push(self, OPEN_CALL, node);
}

static bool close_call(parser *self) {
    pending call = pop(self);
    expr_node *node = call.node;
    size_t least = 0;
    size_t most = SIZE_MAX;
    if (node->builtin != EXPR_EXTENSION) {
        least = builtins[node->builtin].min_arguments;
        most = builtins[node->builtin].max_arguments;
    } else if (node->binding != NULL) {
        least = node->binding->min_arguments;
        most = node->binding->max_arguments;
    }
    const char *problem = NULL;
    if (node->count < least) {
        problem = "Too few parameters supplied";
    } else if (node->count > most) {
        problem = "Too many parameters supplied";
    } else if (node->builtin == EXPR_CASE && node->count % 2 == 0) {
        problem = "Even number of parameters supplied, requires an odd number of parameters";
    }
    node->end = offset_of(self, self->token_end);
    return problem != NULL ? fail_at(self, problem, call.offset, call.offset + 1U) : set_operand(self, node);
}

static inline bool word(parser *self) {
    if (token_spells(self, "true") || token_spells(self, "false"))
        return literal(self, lockstep_value_boolean(*self->token_start == 't'));
    if (token_spells(self, "null")) return literal(self, lockstep_value_null());
    if (token_spells(self, "NaN") || token_spells(self, "Infinity"))
        return literal(self, lockstep_value_number(*self->token_start == 'N' ? NAN : INFINITY));
    const char *after = skip_space(self->token_end, self->end);
    if (after < self->end && *after == '(') return open_call(self);
    expr_node *node = new_named_node(self, LOCKSTEP_EXPR_NAME);
    if (node != NULL && self->context != NULL) {
        node->binding = expr_names_find(self->context->values, node->value, node->hash);
        if (node->binding == NULL) return fail_at_token(self, "Unrecognized named-value");
    }
    return set_operand(self, node);
}

// One token where an operand is due.
static inline bool before_operand(parser *self) {
    advance(self, true);
    switch (self->token) {
    case TOKEN_WORD: return word(self);
    case TOKEN_STRING: return string(self);
    case TOKEN_NUMBER: return number(self);
    default: break;
    }
    if (at_symbol(self, '(')) return push(self, OPEN_GROUP, NULL);
    if (at_symbol(self, '!')) return push(self, OPEN_OPERATOR, new_node(self, LOCKSTEP_EXPR_NOT));
    // Straight after `[`, a wildcard is an operand like any other: `a[* == 1]` is legal.
    if (at_symbol(self, '*') && inside(self, OPEN_INDEX))
        return set_operand(self, new_node(self, LOCKSTEP_EXPR_WILDCARD));
    if (at_symbol(self, ')') && inside(self, OPEN_CALL) && self->pending->node->count == 0)
        return close_call(self);
    return fail_unexpected(self);
}

// ---- What follows an operand ----

static inline bool property(parser *self) {
    advance(self, false);
    if (self->token != TOKEN_WORD && !at_symbol(self, '*')) return fail_unexpected(self);
    expr_node *key = self->token == TOKEN_WORD ? new_named_node(self, LOCKSTEP_EXPR_PROPERTY)
                                               : new_node(self, LOCKSTEP_EXPR_WILDCARD);
    expr_node *node = key != NULL ? wrap_operand(self, LOCKSTEP_EXPR_INDEX) : NULL;
    if (node != NULL) adopt(node, key);
    return set_operand(self, node);
}

// A comma or a closing bracket.
static bool separator(parser *self) {
    reduce(self, 0);
    if (inside(self, OPEN_CALL) && (at_symbol(self, ',') || at_symbol(self, ')'))) {
        adopt(self->pending->node, self->operand);
        self->operand = NULL;
        return at_symbol(self, ',') || close_call(self);
    }
    if (inside(self, OPEN_GROUP) && at_symbol(self, ')')) {
        self->operand_start = pop(self).offset;
        self->operand_end = offset_of(self, self->token_end);
        self->indexable = true;
        return true;
    }
    if (inside(self, OPEN_INDEX) && at_symbol(self, ']')) {
        expr_node *node = pop(self).node;
        adopt(node, self->operand);
        node->end = offset_of(self, self->token_end);
        return set_operand(self, node);
    }
    return fail_unexpected(self);
}

static inline bool after_operand(parser *self) {
    advance(self, false);
    if (at_symbol(self, '.') && self->indexable) return property(self);
    if (self->token == TOKEN_END) {
        reduce(self, 0);
        return self->pending == NULL || fail_unexpected(self);
    }
    if (self->token == TOKEN_BINARY) {
        reduce(self, expr_precedence(self->binary));
        return push(self, OPEN_OPERATOR, wrap_operand(self, self->binary));
    }
    if (at_symbol(self, '[') && self->indexable)
        return push(self, OPEN_INDEX, wrap_operand(self, LOCKSTEP_EXPR_INDEX));
    return separator(self);
}

bool expr_parse(lockstep_expr_engine *engine, ls_arena *arena, const lockstep_expr_context *context,
                lockstep_text text, const expr_node **root) {
    const char *source = text.data;
    size_t length = text.length;
    *root = NULL;
    if (length == 0 || skip_space(source, source + length) == source + length) return true;
    parser self = {.engine = engine,
                   .arena = arena,
                   .context = context,
                   .source = source,
                   .end = source + length,
                   .token_start = source,
                   .token_end = source};
    do {
        if (!(self.operand == NULL ? before_operand(&self) : after_operand(&self))) return false;
    } while (self.token != TOKEN_END);
    if (self.operand->height > LOCKSTEP_EXPR_MAX_DEPTH)
        return expr_fail(engine, LOCKSTEP_EXPR_PARSE_ERROR, "Exceeded max expression depth 50");
    *root = self.operand;
    return true;
}
