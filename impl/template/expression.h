// The grammar of expressions. Functions that give a node give NULL on failure.
#ifndef LOCKSTEP_TEMPLATE_EXPRESSION_H
#define LOCKSTEP_TEMPLATE_EXPRESSION_H

#include "template/lexer.h"

tpl_node *ls_tpl_parse_expression(tpl_parser *self);

// The value of a scope item: one operand, which ends at the first gap outside its brackets.
tpl_node *ls_tpl_parse_scope_value(tpl_parser *self);

// Consumes the next token, which must be of `type`.
bool ls_tpl_expect(tpl_parser *self, tpl_token_type type, const char *description);

tpl_node *ls_tpl_node_new(tpl_parser *self, tpl_node_kind kind, tpl_span span);

// A node that names the variable at `name`.
tpl_node *ls_tpl_variable_new(tpl_parser *self, tpl_node_kind kind, tpl_span name);

// Appends `child` and returns `parent`; or returns NULL if either is.
tpl_node *ls_tpl_node_add(tpl_node *parent, tpl_node *child);

bool ls_tpl_find_slot(tpl_parser *self, lockstep_text name, uint32_t *slot);

#endif
