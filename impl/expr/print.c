// Trees back to text: as the runner quotes them in messages, and as faithful source.
#include "chars.h"
#include "tree.h"
#include "value.h"

typedef struct printer {
    ls_buffer *out;
    bool as_runner;
    lockstep_expr_dialect dialect;
} printer;

static void print(const printer *self, const expr_node *node);

static void print_name(const printer *self, const expr_node *node) {
    ls_buffer_append(self->out, node->value.as.string, node->value.length);
}

static void print_enclosed(const printer *self, const expr_node *node, const char *open, const char *close) {
    ls_buffer_append_string(self->out, open);
    print(self, node);
    ls_buffer_append_string(self->out, close);
}

// The runner encloses every binary operation and nothing else, whether or not it is `needed`.
static void print_operand(const printer *self, const expr_node *node, bool needed) {
    bool enclose = needed && !self->as_runner;
    print_enclosed(self, node, enclose ? "(" : "", enclose ? ")" : "");
}

static void print_literal(const printer *self, const expr_node *node) {
    if (self->as_runner && node->value.kind == LOCKSTEP_KIND_NUMBER) {
        expr_digits digits; // both dialects keep the sign of zero here
        ls_buffer_append_text(self->out, expr_text_of(node->value, LOCKSTEP_EXPR_RUNNER, &digits));
    } else {
        ls_buffer_append(self->out, node->source, node->end - node->start);
    }
}

static void print_index(const printer *self, const expr_node *node) {
    const expr_node *target = node->first;
    const expr_node *key = node->last;
    print_operand(self, target,
                  target->kind == LOCKSTEP_EXPR_LITERAL ||
                      expr_precedence(target->kind) < expr_precedence(node->kind));
    if (key->kind == LOCKSTEP_EXPR_WILDCARD &&
        (!self->as_runner || self->dialect == LOCKSTEP_EXPR_RUNNER_NEXT)) {
        ls_buffer_append_string(self->out, ".*");
    } else if (key->kind == LOCKSTEP_EXPR_PROPERTY ||
               (self->as_runner && key->kind == LOCKSTEP_EXPR_LITERAL &&
                key->value.kind == LOCKSTEP_KIND_STRING &&
                expr_is_name(key->value.as.string, key->value.length))) {
        ls_buffer_append_byte(self->out, '.');
        print_name(self, key);
    } else {
        print_enclosed(self, key, "[", "]");
    }
}

static void print_call(const printer *self, const expr_node *node) {
    print_name(self, node);
    ls_buffer_append_byte(self->out, '(');
    for (const expr_node *argument = node->first; argument != NULL; argument = argument->next) {
        print_enclosed(self, argument, "", argument->next != NULL ? ", " : "");
    }
    ls_buffer_append_byte(self->out, ')');
}

static void print_binary(const printer *self, const expr_node *node) {
    static const char *const symbols[] = {
        [LOCKSTEP_EXPR_LESS] = " < ",    [LOCKSTEP_EXPR_LESS_EQUAL] = " <= ",
        [LOCKSTEP_EXPR_GREATER] = " > ", [LOCKSTEP_EXPR_GREATER_EQUAL] = " >= ",
        [LOCKSTEP_EXPR_EQUAL] = " == ",  [LOCKSTEP_EXPR_NOT_EQUAL] = " != ",
        [LOCKSTEP_EXPR_AND] = " && ",    [LOCKSTEP_EXPR_OR] = " || ",
    };
    int precedence = expr_precedence(node->kind);
    if (self->as_runner) ls_buffer_append_byte(self->out, '(');
    print_operand(self, node->first, expr_precedence(node->first->kind) < precedence);
    for (const expr_node *operand = node->first->next; operand != NULL; operand = operand->next) {
        ls_buffer_append_string(self->out, symbols[node->kind]);
        print_operand(self, operand, expr_precedence(operand->kind) <= precedence);
    }
    if (self->as_runner) ls_buffer_append_byte(self->out, ')');
}

static void print(const printer *self, const expr_node *node) {
    switch (node->kind) {
    case LOCKSTEP_EXPR_LITERAL: print_literal(self, node); break;
    case LOCKSTEP_EXPR_NAME:
    case LOCKSTEP_EXPR_PROPERTY: print_name(self, node); break;
    case LOCKSTEP_EXPR_WILDCARD: ls_buffer_append_byte(self->out, '*'); break;
    case LOCKSTEP_EXPR_INDEX: print_index(self, node); break;
    case LOCKSTEP_EXPR_CALL: print_call(self, node); break;
    case LOCKSTEP_EXPR_NOT:
        ls_buffer_append_byte(self->out, '!');
        print_operand(self, node->first, expr_precedence(node->first->kind) < expr_precedence(node->kind));
        break;
    default: print_binary(self, node);
    }
}

void expr_print_as_runner(ls_buffer *out, const expr_node *node, lockstep_expr_dialect dialect) {
    print(&(printer){out, true, dialect}, node);
}

lockstep_expr_status lockstep_expr_print(lockstep_expr_engine *engine, const lockstep_expr_node *node,
                                         lockstep_text *text) {
    expr_resume(engine);
    size_t start = engine->text.length;
    print(&(printer){.out = &engine->text}, node);
    lockstep_value printed = lockstep_value_string("", 0);
    bool succeeded = expr_take_text(engine, start, &printed);
    *text = ls_text(printed.as.string, printed.length);
    return expr_end(engine, succeeded);
}
