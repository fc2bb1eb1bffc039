// Expressions, by precedence climbing. The calling convention is in parse.h.
#include "base/go_number.h"
#include "jsonnet/syntax/literal.h"
#include "jsonnet/syntax/parse.h"
#include "jsonnet/syntax/place.h"

// How tightly things bind. Levels between these belong to the binary operators.
enum { LOOSEST = 0, POSTFIX = 11 };

enum { LEAF_SIZE = offsetof(jast_node, operand), OPERAND_SIZE = LEAF_SIZE + sizeof(jast_node *) };

static const uint8_t precedences[] = {
    [JAST_OP_MULTIPLY] = 10,     [JAST_OP_DIVIDE] = 10,    [JAST_OP_PERCENT] = 10,    [JAST_OP_PLUS] = 9,
    [JAST_OP_MINUS] = 9,         [JAST_OP_SHIFT_LEFT] = 8, [JAST_OP_SHIFT_RIGHT] = 8, [JAST_OP_GREATER] = 7,
    [JAST_OP_GREATER_EQUAL] = 7, [JAST_OP_LESS] = 7,       [JAST_OP_LESS_EQUAL] = 7,  [JAST_OP_IN] = 7,
    [JAST_OP_EQUAL] = 6,         [JAST_OP_NOT_EQUAL] = 6,  [JAST_OP_BIT_AND] = 5,     [JAST_OP_BIT_XOR] = 4,
    [JAST_OP_BIT_OR] = 3,        [JAST_OP_AND] = 2,        [JAST_OP_OR] = 1,
};

static jast_node *parse_from(jast_parser *self, int loosest);

static jast_node *refuse(jast_parser *self, jast_range range, const char *message) {
    jast_fail_at(self, &(jast_token){.range = range}, message, NULL);
    return NULL;
}

// The reference puts the place in this message, and then before it once more.
static void refuse_escape(jast_parser *self, jast_range range) {
    ls_buffer message = ls_buffer_make(self->arena->meter);
    jast_append_place(&message, self->source.name, &(jast_lines){.text = self->source.text}, range);
    ls_buffer_append_byte(&message, ' ');
    ls_buffer_append_text(&message, ls_buffer_text(&self->text));
    *self->error = (jast_error){ls_arena_text(self->arena, ls_buffer_text(&message)), range};
    ls_buffer_free(&message);
}

jast_node *jast_parse_string(jast_parser *self) {
    const jast_token *token = &self->lexer.token;
    jast_node *string = jast_new_node(self, JAST_STRING, JAST_SIZE_WITH(text), token->range);
    if (!string) return NULL;
    lockstep_text literal = jast_spelling(self, token->range);
    string->quoting = token->detail;
    if (token->plain) {
        string->text = ls_text_slice(literal, 1, literal.length - 1);
    } else {
        ls_buffer_clear(&self->text);
        if (!jast_append_string_value(&self->text, literal, token->detail)) {
            refuse_escape(self, token->range);
            return NULL;
        }
        string->text = ls_arena_text(self->arena, ls_buffer_text(&self->text));
        if (!string->text.data || self->text.failed) return NULL;
    }
    jast_take(self);
    return string;
}

// Parses the operand of `node`, which may be NULL, and ends the node's range with it.
static jast_node *with_operand(jast_parser *self, jast_node *node, int loosest) {
    if (!node || !(node->operand = parse_from(self, loosest))) return NULL;
    node->range.end = node->operand->range.end;
    return node;
}

// Makes a node that starts with the current token, and passes that.
static inline jast_node *start_node(jast_parser *self, jast_kind kind, size_t size) {
    return jast_new_node(self, kind, size, jast_take(self));
}

// Ends `node`, which may be NULL, with a token of the given kind.
static jast_node *end_node(jast_parser *self, jast_node *node, jast_token_kind kind) {
    if (!node) return NULL;
    node->range.end = self->lexer.token.range.end;
    return jast_expect(self, kind) ? node : NULL;
}

static jast_node *with_name(jast_parser *self, jast_node *node) {
    if (node) node->text = jast_spelling(self, self->lexer.token.range);
    return end_node(self, node, JAST_TOKEN_NAME);
}

// "super" "." name | "super" "[" expression "]"
static jast_node *parse_super(jast_parser *self) {
    jast_range range = jast_take(self);
    jast_node *node;
    if (jast_at(self, JAST_TOKEN_DOT)) {
        node = with_name(self, start_node(self, JAST_SUPER_FIELD, JAST_SIZE_WITH(text)));
    } else if (jast_at(self, JAST_TOKEN_OPEN_BRACKET)) {
        node = with_operand(self, start_node(self, JAST_SUPER_INDEX, OPERAND_SIZE), LOOSEST);
        node = end_node(self, node, JAST_TOKEN_CLOSE_BRACKET);
    } else {
        return refuse(self, range, "Expected . or [ after super");
    }
    if (node) node->range = range;
    return node;
}

static jast_node *parse_number(jast_parser *self) {
    lockstep_text digits = jast_token_text(self, &self->lexer.token);
    jast_node *node = start_node(self, JAST_NUMBER, JAST_SIZE_WITH(number));
    if (node) ls_go_number_parse(digits, &node->number);
    return node;
}

static jast_node *parse_primary(jast_parser *self) {
    jast_node *node;
    switch (self->lexer.token.kind) {
    case JAST_TOKEN_NAME:
        node = start_node(self, JAST_VARIABLE, JAST_SIZE_WITH(text));
        if (node) node->text = jast_spelling(self, node->range);
        return node;
    case JAST_TOKEN_NUMBER: return parse_number(self);
    case JAST_TOKEN_STRING: return jast_parse_string(self);
    case JAST_TOKEN_OPEN_BRACE: return jast_parse_object(self);
    case JAST_TOKEN_OPEN_BRACKET: return jast_parse_array(self);
    case JAST_TOKEN_OPEN_PAREN:
        node = with_operand(self, start_node(self, JAST_PARENS, OPERAND_SIZE), LOOSEST);
        return end_node(self, node, JAST_TOKEN_CLOSE_PAREN);
    case JAST_TOKEN_NULL: return start_node(self, JAST_NULL, LEAF_SIZE);
    case JAST_TOKEN_TRUE: return start_node(self, JAST_TRUE, LEAF_SIZE);
    case JAST_TOKEN_FALSE: return start_node(self, JAST_FALSE, LEAF_SIZE);
    case JAST_TOKEN_SELF: return start_node(self, JAST_SELF, LEAF_SIZE);
    case JAST_TOKEN_DOLLAR: return start_node(self, JAST_DOLLAR, LEAF_SIZE);
    case JAST_TOKEN_SUPER: return parse_super(self);
    case JAST_TOKEN_END: jast_fail(self, "Unexpected end of file"); return NULL;
    default: jast_fail(self, "Unexpected: %t while parsing terminal"); return NULL;
    }
}

// ("-" | "+" | "!" | "~") operand
static jast_node *parse_unary(jast_parser *self) {
    int op = self->lexer.token.detail;
    if (op != JAST_OP_MINUS && op != JAST_OP_PLUS && op != JAST_OP_NOT && op != JAST_OP_BIT_NOT) {
        jast_fail(self, "Not a unary operator: %d");
        return NULL;
    }
    jast_node *node = with_operand(self, start_node(self, JAST_UNARY, OPERAND_SIZE), POSTFIX);
    if (node) node->op = op;
    return node;
}

// Makes the node that the current token adds to `left`, and passes that token.
static inline jast_node *extend(jast_parser *self, jast_node *left, jast_kind kind, size_t size) {
    jast_node *node = jast_new_node(self, kind, size, left->range);
    if (!node) return NULL;
    if (kind != JAST_EXTEND) jast_take(self);
    node->left = left;
    left->outer = node;
    return node;
}

// The reference looks only at a token's text here, so it takes the strings ":" and "::" for colons.
static size_t count_colons(jast_parser *self) {
    const jast_token *token = &self->lexer.token;
    if (token->kind != JAST_TOKEN_OPERATOR && token->kind != JAST_TOKEN_STRING) return 0;
    lockstep_text text = jast_token_text(self, token);
    return ls_text_equal(text, LS_TEXT(":")) || ls_text_equal(text, LS_TEXT("::")) ? text.length : 0;
}

// "[" expression "]" | "[" [expression] ":" [expression] [":" [expression]] "]"
static jast_node *parse_subscript(jast_parser *self, jast_node *left) {
    jast_node *node = extend(self, left, JAST_INDEX, JAST_SIZE_WITH(slice));
    if (!node) return NULL;
    for (size_t part = 0; !jast_at(self, JAST_TOKEN_CLOSE_BRACKET);) {
        size_t colons = count_colons(self);
        if (colons) {
            node->kind = JAST_SLICE;
            if ((part += colons) > 2) return refuse(self, jast_take(self), "Invalid slice: too many colons");
            jast_take(self);
        } else if (node->slice[part]) {
            break;
        } else if (!(node->slice[part] = parse_from(self, LOOSEST))) {
            return NULL;
        }
    }
    if (node->kind == JAST_INDEX && !node->operand)
        return refuse(self, jast_take(self), "ast.Index requires an expression");
    return end_node(self, node, JAST_TOKEN_CLOSE_BRACKET);
}

// "(" arguments ")" ["tailstrict"]
static jast_node *parse_call(jast_parser *self, jast_node *left) {
    jast_node *call = extend(self, left, JAST_CALL, JAST_SIZE_WITH(call));
    if (!call || !jast_parse_arguments(self, &call->call)) return NULL;
    call->range.end = jast_take(self).end;
    call->tailstrict = jast_accept(self, JAST_TOKEN_TAILSTRICT);
    return call;
}

static bool enter(jast_parser *self) {
    if (++self->depth <= self->deepest) return true;
    self->deepest = self->depth;
    return self->depth <= self->max_depth || ls_meter_stop(self->arena->meter, LOCKSTEP_STOP_DEPTH);
}

static jast_node *parse_extension(jast_parser *self, jast_node *left) {
    jast_node *node = extend(self, left, JAST_EXTEND, OPERAND_SIZE);
    if (!node || !enter(self) || !(node->operand = jast_parse_object(self))) return NULL;
    self->depth--;
    node->range.end = node->operand->range.end;
    return node;
}

// primary {"." name | subscript | call | object}
static jast_node *parse_postfix(jast_parser *self) {
    jast_node *node = parse_primary(self);
    while (node) {
        switch (self->lexer.token.kind) {
        case JAST_TOKEN_DOT:
            node = with_name(self, extend(self, node, JAST_FIELD, JAST_SIZE_WITH(text)));
            break;
        case JAST_TOKEN_OPEN_BRACKET: node = parse_subscript(self, node); break;
        case JAST_TOKEN_OPEN_PAREN: node = parse_call(self, node); break;
        case JAST_TOKEN_OPEN_BRACE: node = parse_extension(self, node); break;
        default: return node;
        }
    }
    return NULL;
}

// operand {operator operand | "in" "super"}, with no operator looser than `loosest`
static jast_node *parse_operators(jast_parser *self, int loosest) {
    jast_node *node = jast_at(self, JAST_TOKEN_OPERATOR) ? parse_unary(self) : parse_postfix(self);
    // `in super` has no right operand to take the tighter operators after it, and they end the expression.
    for (int tightest = POSTFIX; node;) {
        int op = jast_at(self, JAST_TOKEN_IN) ? JAST_OP_IN : self->lexer.token.detail;
        if (!jast_at(self, JAST_TOKEN_OPERATOR) && !jast_at(self, JAST_TOKEN_IN)) break;
        if (op == JAST_SIGN_COLON || op == JAST_SIGN_TWO_COLONS) break;
        if (op > JAST_OP_OR) {
            jast_fail(self, "Not a binary operator: %d");
            return NULL;
        }
        if (precedences[op] < loosest || precedences[op] > tightest) break;
        tightest = precedences[op];
        if (!(node = extend(self, node, JAST_BINARY, OPERAND_SIZE))) return NULL;
        node->op = op;
        if (op == JAST_OP_IN && jast_at(self, JAST_TOKEN_SUPER)) {
            node->kind = JAST_IN_SUPER;
            node->range.end = jast_take(self).end;
        } else {
            node = with_operand(self, node, tightest + 1);
        }
    }
    return node;
}

// "function" parameters expression
static jast_node *parse_function(jast_parser *self) {
    uint32_t begin = jast_take(self).begin;
    if (!jast_at(self, JAST_TOKEN_OPEN_PAREN)) {
        jast_fail(self, "Expected ( but got %t");
        return NULL;
    }
    jast_node *node = jast_parse_parameters(self, "function");
    if (!node || !(node->function.body = parse_from(self, LOOSEST))) return NULL;
    node->range = (jast_range){begin, node->function.body->range.end};
    return node;
}

// ("import" | "importstr" | "importbin") string
static jast_node *parse_import(jast_parser *self, jast_kind kind) {
    jast_node *node = with_operand(self, start_node(self, kind, OPERAND_SIZE), LOOSEST);
    if (!node) return NULL;
    const jast_node *path = node->operand;
    if (path->kind != JAST_STRING) return refuse(self, path->range, "Computed imports are not allowed");
    if (path->quoting == JAST_TEXT_BLOCK)
        return refuse(self, path->range, "Block string literals not allowed in imports");
    return node;
}

// "local" locals | "assert" expression [":" expression] ";" | "if" expression "then" expression
static jast_node *parse_link(jast_parser *self) {
    if (jast_at(self, JAST_TOKEN_LOCAL)) {
        jast_node *node = start_node(self, JAST_LOCAL, JAST_SIZE_WITH(local));
        return node && jast_parse_locals(self, &node->local) ? node : NULL;
    }
    jast_node *node =
        start_node(self, jast_at(self, JAST_TOKEN_IF) ? JAST_IF : JAST_ASSERT, JAST_SIZE_WITH(branch));
    if (!node || !(node->branch.condition = parse_from(self, LOOSEST))) return NULL;
    if (node->kind == JAST_IF)
        return jast_expect(self, JAST_TOKEN_THEN) && (node->branch.consequence = parse_from(self, LOOSEST))
                   ? node
                   : NULL;
    if (jast_at_sign(self, JAST_SIGN_COLON)) {
        jast_take(self);
        if (!(node->branch.consequence = parse_from(self, LOOSEST))) return NULL;
    }
    return jast_expect(self, JAST_TOKEN_SEMICOLON) ? node : NULL;
}

static bool at_link(const jast_parser *self) {
    return jast_at(self, JAST_TOKEN_LOCAL) || jast_at(self, JAST_TOKEN_IF) ||
           jast_at(self, JAST_TOKEN_ASSERT);
}

// A chain of links, each the `rest` of the one before, is read in a loop, so it may be of any length.
static jast_node *parse_chain(jast_parser *self) {
    jast_node *first = NULL, **hole = &first, *last;
    for (;;) {
        bool is_link = at_link(self);
        if (!(*hole = last = is_link ? parse_link(self) : parse_from(self, LOOSEST))) return NULL;
        if (!is_link) break;
        if (last->kind == JAST_IF && !jast_accept(self, JAST_TOKEN_ELSE)) {
            last->range.end = last->branch.consequence->range.end;
            break;
        }
        hole = &last->rest;
    }
    for (jast_node *link = first; link != last; link = link->rest) link->range.end = last->range.end;
    return first;
}

// An expression that starts with a keyword reaches as far as it can, whatever `loosest` is.
static jast_node *parse_from(jast_parser *self, int loosest) {
    if (!enter(self)) return NULL;
    jast_node *node;
    switch (self->lexer.token.kind) {
    case JAST_TOKEN_LOCAL:
    case JAST_TOKEN_ASSERT:
    case JAST_TOKEN_IF: node = parse_chain(self); break;
    case JAST_TOKEN_ERROR:
        node = with_operand(self, start_node(self, JAST_ERROR, OPERAND_SIZE), LOOSEST);
        break;
    case JAST_TOKEN_FUNCTION: node = parse_function(self); break;
    case JAST_TOKEN_IMPORT: node = parse_import(self, JAST_IMPORT); break;
    case JAST_TOKEN_IMPORTSTR: node = parse_import(self, JAST_IMPORTSTR); break;
    case JAST_TOKEN_IMPORTBIN: node = parse_import(self, JAST_IMPORTBIN); break;
    default: node = parse_operators(self, loosest);
    }
    self->depth--;
    return node;
}

jast_node *jast_parse_expression(jast_parser *self) {
    return parse_from(self, LOOSEST);
}

// The reference reads every token before it parses, so an invalid one anywhere is the error.
static void prefer_invalid_token(jast_parser *self) {
    while (!jast_at(self, JAST_TOKEN_END) && !jast_at(self, JAST_TOKEN_INVALID)) jast_take(self);
    if (jast_at(self, JAST_TOKEN_END)) return;
    ls_buffer_clear(&self->text);
    jast_lexer_append_flaw(&self->text, &self->lexer);
    *self->error =
        (jast_error){ls_arena_text(self->arena, ls_buffer_text(&self->text)), self->lexer.token.range};
}

jast_node *jast_parse(ls_arena *arena, jast_source source, size_t max_depth, jast_error *error) {
    ls_meter *meter = arena->meter;
    *error = (jast_error){0};
    if (source.text.length > JAST_MAX_SOURCE) {
        ls_meter_stop(meter, LOCKSTEP_STOP_BYTES);
        return NULL;
    }
    if (!source.text.data) source.text = LS_TEXT("");

    _Alignas(jast_member) char pending[2048], names[1024];
    char text[256];
    jast_parser self = {
        .arena = arena,
        .max_depth = max_depth && max_depth < JAST_MAX_DEPTH ? max_depth : JAST_MAX_DEPTH,
        .pending = ls_buffer_over(meter, pending, sizeof pending),
        .names = ls_buffer_over(meter, names, sizeof names),
        .text = ls_buffer_over(meter, text, sizeof text),
        .source = source,
        .error = error,
    };
    jast_lexer_start(&self.lexer, source.text, source.next);
    jast_node *root = parse_from(&self, LOOSEST);
    if (root && !jast_at(&self, JAST_TOKEN_END)) {
        jast_fail(&self, "Did not expect: %t");
        root = NULL;
    }
    if (!root && !meter->stop) prefer_invalid_token(&self);
    ls_buffer_free(&self.pending);
    ls_buffer_free(&self.names);
    ls_buffer_free(&self.text);
    if (!meter->stop) return root;
    *error = (jast_error){0};
    return NULL;
}
