#include "spans.h"

#include "../actions/spans.h"
#include "template/tree.h"

typedef struct walk {
    const lockstep_template *parsed;
    size_t mark_length; // of a byte order mark, which the engine's offsets leave out
    syntax *out;
} walk;

static void add(const walk *self, tpl_span span, const char *rule, unsigned flags) {
    syntax_add(self->out, self->mark_length + span.start, self->mark_length + span.end, rule, flags);
}

// Whether it stands between the commas of a call or a literal. What is piped into a call does not.
static bool is_item(const walk *self, const tpl_node *node) {
    const tpl_node *parent = node->parent;
    if (!parent) return false;
    if (parent->kind == NODE_LIST || parent->kind == NODE_MAP || parent->kind == NODE_CLASS_CALL) return true;
    if (parent->kind == NODE_CALL)
        return self->parsed->source.data + node->span.start > parent->value.as.string;
    return parent->kind == NODE_MEMBER_CALL && node != parent->first;
}

static void add_expression(const walk *self, const tpl_node *root) {
    for (const tpl_node *node = root; node; node = tpl_node_following(node)) {
        if (node->kind == NODE_SCOPE) continue;
        if (node->kind == NODE_ITEM) {
            add(self, node->span, "scope_item", SYNTAX_ITEM);
        } else if (node->kind == NODE_PAIR || node->kind == NODE_SPREAD) {
            add(self, node->span, node->kind == NODE_PAIR ? "pair" : NULL, SYNTAX_ITEM);
        } else if (!node->parent || node->parent->kind != NODE_ITEM ||
                   node->span.start > node->parent->span.start) {
            add(self, node->span, "expr",
                (is_item(self, node) ? SYNTAX_ITEM : 0) | (node->kind == NODE_LITERAL ? SYNTAX_LITERAL : 0));
        }
        if (node->kind == NODE_VAR || node->kind == NODE_LOOP_META)
            add(self, (tpl_span){node->span.start, node->span.start + node->value.length}, "variable",
                SYNTAX_NAME);
    }
}

static void add_tokens(const walk *self, const tpl_tag *tag) {
    add(self, (tpl_span){tag->span.start, tag->sigil.end}, NULL, SYNTAX_TOKEN);
    for (uint32_t i = tag->tokens.start; i < tag->tokens.end; i++) {
        tpl_token token = self->parsed->tokens[i];
        add(self, token.span, NULL, SYNTAX_TOKEN);
        if (token.type == TOKEN_TARGET) add(self, token.span, "variable", SYNTAX_NAME);
    }
    add(self, (tpl_span){tag->body.end, tag->span.end}, NULL, SYNTAX_TOKEN);
}

static void add_tag(const walk *self, const tpl_tag *tag) {
    const tpl_tag *tags = self->parsed->tags;
    if (tag->kind == TAG_ELSE_IF || tag->kind == TAG_ELSE) {
        add(self, (tpl_span){tag->span.start, tags[tag->next].span.start}, NULL, SYNTAX_ITEM);
    } else if (tag->kind != TAG_CLOSE) {
        uint32_t end = tpl_opens_construct(tag->kind) ? tags[tag->close].span.end : tag->span.end;
        add(self, (tpl_span){tag->span.start, end}, "statement", SYNTAX_ITEM);
    }
    add_tokens(self, tag);
    // Of `x += e`, only `e` was written.
    bool is_update =
        tag->kind == TAG_SET && tag->expr->span.start == self->parsed->tokens[tag->tokens.start].span.start;
    if (!is_update) {
        add_expression(self, tag->expr);
    } else if (tag->tokens.end - tag->tokens.start > 2) {
        add_expression(self, tag->expr->last);
    }
}

// A line at a time, so that the reducer can keep just the one that matters.
static void add_text(const walk *self, uint32_t start, uint32_t end) {
    for (uint32_t at = start; at < end; at++) {
        if (self->parsed->source.data[at] != '\n' && at + 1 < end) continue;
        add(self, (tpl_span){start, at + 1}, "statement", SYNTAX_ITEM);
        add(self, (tpl_span){start, at + 1}, NULL, SYNTAX_TOKEN);
        start = at + 1;
    }
}

static bool is_json_object(lockstep_text source) {
    lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
    bool is_object = store && lockstep_template_from_json(store, source).kind == LOCKSTEP_TEMPLATE_MAP;
    lockstep_template_store_free(store);
    return is_object;
}

void template_spans(lockstep_template_engine *engine, lockstep_text source, syntax *out) {
    lockstep_template *parsed = NULL;
    if (is_json_object(source)) {
        actions_json_spans(NULL, source, out);
    } else if (lockstep_template_parse(engine, LS_TEXT(""), source, &parsed)) {
        walk self = {parsed, source.length - parsed->source.length, out};
        for (const tpl_tag *tag = parsed->tags;; tag++) {
            add_text(&self, tag == parsed->tags ? 0 : tag[-1].span.end, tag->span.start);
            if (tag->kind == TAG_END) break;
            add_tag(&self, tag);
        }
    }
    lockstep_template_free(parsed);
}
