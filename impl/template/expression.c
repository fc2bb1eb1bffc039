// Recursion here follows brackets and prefix operators only, which the language limits. Chains of
// operators, which it does not limit, are read in loops.
#include "template/expression.h"

#include "base/number.h"
#include "template/functions.h"

#include <math.h>

enum { MAX_LEVEL = 64 };

const char *const ls_tpl_meta_names[META_COUNT] = {"index_", "key_", "value_", "first_", "last_", "size_"};

// ---- Nodes ----

tpl_node *ls_tpl_node_new(tpl_parser *self, tpl_node_kind kind, tpl_span span) {
    if (!ls_meter_step(&self->engine->meter, 1)) return NULL;
    tpl_node *node = ls_arena_allocate(&self->parsed->arena, sizeof *node);
    if (node) *node = (tpl_node){.kind = kind, .span = span};
    return node;
}

tpl_node *ls_tpl_node_add(tpl_node *parent, tpl_node *child) {
    if (!parent || !child) return NULL;
    child->parent = parent;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    return parent;
}

bool ls_tpl_find_slot(tpl_parser *self, lockstep_text name, uint32_t *slot) {
    uint32_t *known = ls_table_find(&self->slots, name);
    if (!known) {
        lockstep_template *parsed = self->parsed;
        lockstep_text *variables =
            ls_reserve(&self->engine->meter, parsed->variables, &parsed->variable_capacity,
                       parsed->variable_count + 1, sizeof *variables);
        if (!variables) return false;
        parsed->variables = variables;
        known = ls_table_add(&self->slots, &self->engine->work, name, sizeof *known);
        if (!known) return false;
        *known = (uint32_t)parsed->variable_count++;
        variables[*known] = name;
    }
    *slot = *known;
    return true;
}

static tpl_node *named_node(tpl_parser *self, tpl_node_kind kind, uint32_t start, tpl_span name) {
    tpl_node *node = ls_tpl_node_new(self, kind, (tpl_span){start, name.end});
    if (node) node->value = tpl_string(tpl_source_text(self->parsed, name), HOME_LASTING);
    return node;
}

tpl_node *ls_tpl_variable_new(tpl_parser *self, tpl_node_kind kind, tpl_span name) {
    tpl_node *node = named_node(self, kind, name.start, name);
    return node && ls_tpl_find_slot(self, tpl_text(node->value), &node->slot) ? node : NULL;
}

static tpl_node *call_node(tpl_parser *self, uint32_t start, tpl_span name) {
    tpl_node *node = named_node(self, NODE_CALL, start, name);
    if (node) node->op = ls_tpl_builtin_named(tpl_text(node->value));
    return node;
}

// A node for the next token, which it consumes.
static tpl_node *operator_node(tpl_parser *self, tpl_node_kind kind, uint32_t start) {
    tpl_token token = ls_tpl_advance(self);
    tpl_node *node = ls_tpl_node_new(self, kind, (tpl_span){start, token.span.end});
    if (node) node->op = token.type;
    return node;
}

// Ends a node's span with the last token that was consumed.
static tpl_node *ended(const tpl_parser *self, tpl_node *node) {
    if (node) node->span.end = self->previous.span.end;
    return node;
}

// ---- Tokens ----

static bool next_is(tpl_parser *self, tpl_token_type type) {
    return tpl_peek(self).type == type;
}

static bool accept(tpl_parser *self, tpl_token_type type) {
    if (!next_is(self, type)) return false;
    ls_tpl_advance(self);
    return true;
}

static tpl_node *unexpected(tpl_parser *self, const char *expected) {
    ls_tpl_reject_unexpected(self, tpl_peek(self).span, expected);
    return NULL;
}

bool ls_tpl_expect(tpl_parser *self, tpl_token_type type, const char *description) {
    return accept(self, type) || unexpected(self, description);
}

static bool enter_level(tpl_parser *self) {
    return ++self->level <= MAX_LEVEL || ls_tpl_reject(self, TPL_E(RUNTIME_LIMIT), tpl_peek(self).span,
                                                       "the expression nests more than 64 levels deep");
}

static tpl_node *leave_level(tpl_parser *self, tpl_node *node) {
    self->level--;
    return node;
}

// Whether the next token is of `type`, and belongs to the operand before it.
static bool continues_with(tpl_parser *self, tpl_token_type type) {
    return next_is(self, type) &&
           (!self->in_scope_item || self->brackets || self->ahead.span.start == self->previous.span.end);
}

// ---- Operands ----

// call → '(' list_of(expr) ')'
static tpl_node *parse_arguments(tpl_parser *self, tpl_node *call) {
    if (!call) return NULL;
    if (!continues_with(self, TOKEN_LPAREN)) return unexpected(self, "'('");
    ls_tpl_advance(self);
    while (!next_is(self, TOKEN_RPAREN)) {
        if (!ls_tpl_node_add(call, ls_tpl_parse_expression(self))) return NULL;
        if (!accept(self, TOKEN_COMMA)) break;
    }
    return ls_tpl_expect(self, TOKEN_RPAREN, "',' or ')'") ? ended(self, call) : NULL;
}

// After the class's name: '::' IDENT call
static tpl_node *parse_class_call(tpl_parser *self, tpl_span class_name) {
    ls_tpl_advance(self);
    if (!ls_tpl_expect(self, TOKEN_IDENT, "a method's name")) return NULL;
    lockstep_text owner = tpl_source_text(self->parsed, class_name);
    lockstep_text method = tpl_source_text(self->parsed, self->previous.span);
    size_t length = owner.length + 2 + method.length;
    char *name = ls_arena_allocate(&self->parsed->arena, length);
    tpl_node *call = ls_tpl_node_new(self, NODE_CLASS_CALL, class_name);
    if (!name || !call) return NULL;
    memset(name, ':', length);
    memcpy(name, owner.data, owner.length);
    memcpy(name + owner.length + 2, method.data, method.length);
    call->value = tpl_string(ls_text(name, length), HOME_LASTING);
    return parse_arguments(self, call);
}

static tpl_span without_dot(tpl_span span) {
    return (tpl_span){span.start + 1, span.end};
}

// IDENT '::' IDENT call | IDENT call | IDENT meta | IDENT
static tpl_node *parse_name(tpl_parser *self) {
    tpl_span name = ls_tpl_advance(self).span;
    if (continues_with(self, TOKEN_DOUBLE_COLON)) return parse_class_call(self, name);
    if (continues_with(self, TOKEN_LPAREN)) return parse_arguments(self, call_node(self, name.start, name));
    tpl_node *node = ls_tpl_variable_new(self, NODE_VAR, name);
    if (!node || !next_is(self, TOKEN_DOT_IDENT)) return node;
    lockstep_text field = tpl_source_text(self->parsed, without_dot(self->ahead.span));
    for (int meta = 0; meta < META_COUNT && field.data[field.length - 1] == '_'; meta++) {
        if (!ls_text_is(field, ls_tpl_meta_names[meta])) continue;
        node->kind = NODE_LOOP_META;
        node->op = (uint8_t)meta;
        node->span.end = ls_tpl_advance(self).span.end;
        break;
    }
    return node;
}

// entry → '...' expr | expr ( '=>' expr )?
static tpl_node *parse_entry(tpl_parser *self) {
    uint32_t start = tpl_peek(self).span.start;
    tpl_node *entry = NULL;
    if (next_is(self, TOKEN_SPREAD)) {
        entry = operator_node(self, NODE_SPREAD, start);
    } else {
        tpl_node *key = ls_tpl_parse_expression(self);
        if (!key || !next_is(self, TOKEN_ARROW)) return key;
        entry = ls_tpl_node_add(operator_node(self, NODE_PAIR, start), key);
    }
    return ended(self, ls_tpl_node_add(entry, ls_tpl_parse_expression(self)));
}

// '[' list_of(entry) ']'
static tpl_node *parse_brackets(tpl_parser *self) {
    tpl_node *literal = operator_node(self, NODE_LIST, self->ahead.span.start);
    if (!literal) return NULL;
    const tpl_node *unpaired = NULL;
    while (!next_is(self, TOKEN_RBRACKET)) {
        tpl_node *entry = parse_entry(self);
        if (!ls_tpl_node_add(literal, entry)) return NULL;
        if (entry->kind == NODE_PAIR) literal->kind = NODE_MAP;
        if (entry->kind != NODE_PAIR && entry->kind != NODE_SPREAD && !unpaired) unpaired = entry;
        if (!accept(self, TOKEN_COMMA)) break;
    }
    if (!ls_tpl_expect(self, TOKEN_RBRACKET, "',' or ']'")) return NULL;
    if (literal->kind == NODE_LIST || !unpaired) return ended(self, literal);
    ls_tpl_reject(self, TPL_E(PARSE_UNEXPECTED_TOKEN), unpaired->span, "an entry of a map needs '=>'");
    return NULL;
}

static tpl_node *parse_literal(tpl_parser *self) {
    tpl_node *node = operator_node(self, NODE_LITERAL, self->ahead.span.start);
    if (!node) return NULL;
    if (node->op == TOKEN_STRING) {
        node->value = tpl_string(ls_tpl_decode_string(self, node->span), HOME_LASTING);
        return node->value.as.string ? node : NULL;
    }
    if (node->op == TOKEN_TRUE || node->op == TOKEN_FALSE) node->value = tpl_bool(node->op == TOKEN_TRUE);
    if (node->op != TOKEN_NUMBER) return node;
    node->value = tpl_number(0);
    ls_number_parse(tpl_source_text(self->parsed, node->span), &node->value.as.number);
    if (isfinite(node->value.as.number)) return node;
    tpl_mark_unspecified(self->engine);
    ls_tpl_reject(self, TPL_E(PARSE_INVALID_NUMBER), node->span, "the number is too large");
    return NULL;
}

static tpl_node *parse_head(tpl_parser *self) {
    switch (tpl_peek(self).type) {
    case TOKEN_IDENT: return parse_name(self);
    case TOKEN_NUMBER:
    case TOKEN_STRING:
    case TOKEN_NULL:
    case TOKEN_TRUE:
    case TOKEN_FALSE: return parse_literal(self);
    case TOKEN_LBRACKET: return parse_brackets(self);
    case TOKEN_LPAREN: {
        ls_tpl_advance(self);
        tpl_node *inner = ls_tpl_parse_expression(self);
        return inner && ls_tpl_expect(self, TOKEN_RPAREN, "')'") ? inner : NULL;
    }
    default: return unexpected(self, "an expression");
    }
}

// postfix → head ( (DOT_IDENT|DOT_INDEX) call? | '[' expr ']' )*
static tpl_node *parse_postfix(tpl_parser *self) {
    if (!enter_level(self)) return NULL;
    uint32_t start = tpl_peek(self).span.start;
    tpl_node *node = parse_head(self);
    while (node) {
        if (next_is(self, TOKEN_DOT_IDENT) || next_is(self, TOKEN_DOT_INDEX)) {
            tpl_span key = without_dot(ls_tpl_advance(self).span);
            bool called = continues_with(self, TOKEN_LPAREN);
            node =
                ls_tpl_node_add(named_node(self, called ? NODE_MEMBER_CALL : NODE_MEMBER, start, key), node);
            if (called) node = parse_arguments(self, node);
        } else if (continues_with(self, TOKEN_LBRACKET)) {
            node = ls_tpl_node_add(operator_node(self, NODE_INDEX, start), node);
            node = ls_tpl_node_add(node, ls_tpl_parse_expression(self));
            node = node && ls_tpl_expect(self, TOKEN_RBRACKET, "']'") ? ended(self, node) : NULL;
        } else if (continues_with(self, TOKEN_LPAREN)) {
            return unexpected(self, "an operator, since only a name can be called");
        } else {
            break;
        }
    }
    return leave_level(self, node);
}

tpl_node *ls_tpl_parse_scope_value(tpl_parser *self) {
    ls_tpl_lexer_start(self);
    self->in_scope_item = true;
    tpl_node *value = parse_postfix(self);
    self->in_scope_item = false;
    self->at = self->previous.span.end;
    return self->ahead.type == TOKEN_INVALID ? NULL : value;
}

// prefix → ('!'|'-') prefix | postfix
static tpl_node *parse_prefix(tpl_parser *self) {
    if (!next_is(self, TOKEN_BANG) && !next_is(self, TOKEN_MINUS)) return parse_postfix(self);
    tpl_node *node = operator_node(self, NODE_UNARY, self->ahead.span.start);
    if (!enter_level(self)) return NULL;
    return leave_level(self, ended(self, ls_tpl_node_add(node, parse_prefix(self))));
}

// ---- Operators ----

typedef enum precedence { NOT_BINARY, EITHER, BOTH, EQUAL, ORDER, SUM, PRODUCT } precedence;

static precedence precedence_of(tpl_token_type type) {
    static const uint8_t table[TOKEN_INVALID + 1] = {
        [TOKEN_OR] = EITHER, [TOKEN_AND] = BOTH,     [TOKEN_EQ] = EQUAL,      [TOKEN_NE] = EQUAL,
        [TOKEN_SEQ] = EQUAL, [TOKEN_SNE] = EQUAL,    [TOKEN_LT] = ORDER,      [TOKEN_GT] = ORDER,
        [TOKEN_LE] = ORDER,  [TOKEN_GE] = ORDER,     [TOKEN_IN] = ORDER,      [TOKEN_PLUS] = SUM,
        [TOKEN_MINUS] = SUM, [TOKEN_STAR] = PRODUCT, [TOKEN_SLASH] = PRODUCT, [TOKEN_PERCENT] = PRODUCT,
    };
    return (precedence)table[type];
}

// The left-leaning operators that bind tighter than `floor`.
static tpl_node *parse_binary(tpl_parser *self, precedence floor) {
    uint32_t start = tpl_peek(self).span.start;
    tpl_node *left = parse_prefix(self);
    for (precedence last = NOT_BINARY; left;) {
        precedence rank = precedence_of(tpl_peek(self).type);
        if (rank <= floor) break;
        if (rank == last && (rank == EQUAL || rank == ORDER))
            return unexpected(self, "the end of the comparison, which cannot be chained");
        left = ls_tpl_node_add(operator_node(self, NODE_BINARY, start), left);
        left = ended(self, ls_tpl_node_add(left, parse_binary(self, rank)));
        last = rank;
    }
    return left;
}

// Right-leaning operators wait for their last operand in a stack, which their `parent` links form.
static tpl_node *push_waiting(tpl_parser *self, tpl_node *waiting, tpl_node_kind kind, uint32_t start,
                              tpl_node *operand) {
    tpl_node *node = ls_tpl_node_add(operator_node(self, kind, start), operand);
    if (node) node->parent = waiting;
    return node;
}

static bool starts_expression(tpl_token_type type) {
    return type == TOKEN_IDENT || type == TOKEN_NUMBER || type == TOKEN_STRING || type == TOKEN_NULL ||
           type == TOKEN_TRUE || type == TOKEN_FALSE || type == TOKEN_LPAREN || type == TOKEN_LBRACKET ||
           type == TOKEN_BANG || type == TOKEN_MINUS;
}

// nullish → either ( '??' nullish? )?
static tpl_node *parse_nullish(tpl_parser *self) {
    tpl_node *waiting = NULL;
    tpl_node *operand = NULL;
    while (true) {
        uint32_t start = tpl_peek(self).span.start;
        operand = parse_binary(self, NOT_BINARY);
        if (!operand || !next_is(self, TOKEN_COALESCE)) break;
        if (!(waiting = push_waiting(self, waiting, NODE_BINARY, start, operand))) return NULL;
        if (starts_expression(tpl_peek(self).type)) continue;
        operand = ls_tpl_node_new(self, NODE_LITERAL, (tpl_span){waiting->span.end, waiting->span.end});
        break;
    }
    for (; waiting; waiting = waiting->parent) operand = ended(self, ls_tpl_node_add(waiting, operand));
    return operand;
}

// cond → nullish ( '?' cond ':' cond | '?:' cond )?
static tpl_node *parse_conditional(tpl_parser *self) {
    tpl_node *waiting = NULL;
    while (true) {
        uint32_t start = tpl_peek(self).span.start;
        tpl_node *operand = parse_nullish(self);
        if (!operand) return NULL;
        if (next_is(self, TOKEN_QUESTION) || next_is(self, TOKEN_ELVIS)) {
            tpl_node_kind kind = next_is(self, TOKEN_ELVIS) ? NODE_ELVIS : NODE_TERNARY;
            if (!(waiting = push_waiting(self, waiting, kind, start, operand))) return NULL;
            continue;
        }
        for (; waiting && (waiting->kind == NODE_ELVIS || waiting->first->next); waiting = waiting->parent)
            operand = ended(self, ls_tpl_node_add(waiting, operand));
        if (!waiting) return operand;
        ls_tpl_node_add(waiting, operand);
        if (!ls_tpl_expect(self, TOKEN_COLON, "':'")) return NULL;
    }
}

// expr → cond ( '|' IDENT call? )*
tpl_node *ls_tpl_parse_expression(tpl_parser *self) {
    if (!enter_level(self)) return NULL;
    uint32_t start = tpl_peek(self).span.start;
    tpl_node *node = parse_conditional(self);
    while (node && accept(self, TOKEN_PIPE)) {
        if (!ls_tpl_expect(self, TOKEN_IDENT, "a function's name")) return NULL;
        node = ls_tpl_node_add(call_node(self, start, self->previous.span), node);
        if (next_is(self, TOKEN_LPAREN)) node = parse_arguments(self, node);
    }
    return leave_level(self, node);
}
