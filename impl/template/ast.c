// Writes the syntax tree as JSON.
#include "base/number.h"
#include "template/escape.h"
#include "template/lexer.h"

typedef struct writer {
    ls_buffer *out;
    const lockstep_template *parsed;
    tpl_detail detail;
} writer;

static void put(const writer *self, const char *json) {
    ls_buffer_append_string(self->out, json);
}

// Begins a member of an object, or with no `key`, of an array.
static void begin_member(const writer *self, const char *key) {
    const ls_buffer *out = self->out;
    if (out->length && !strchr("[{:", out->data[out->length - 1])) put(self, ",");
    if (!key) return;
    put(self, "\"");
    put(self, key);
    put(self, "\":");
}

static void put_member(const writer *self, const char *key, const char *json) {
    begin_member(self, key);
    put(self, json);
}

// A text with no `data` is null.
static void put_text(const writer *self, const char *key, lockstep_text text) {
    put_member(self, key, text.data ? "" : "null");
    if (text.data) ls_tpl_append_json_string(self->out, text, false);
}

static void put_span(const writer *self, tpl_span span) {
    if (self->detail != DETAIL_FULL) return;
    put_member(self, "span", "[");
    ls_number_append_integer(self->out, span.start);
    put(self, ",");
    ls_number_append_integer(self->out, span.end);
    put(self, "]");
}

// With no `type`, it is a record that has no span either.
static void begin_node(const writer *self, const char *type, tpl_span span) {
    put_member(self, NULL, "{");
    if (!type) return;
    put_text(self, "type", ls_text_of(type));
    put_span(self, span);
}

// ---- Expressions ----

static const struct shape {
    const char *type;
    const char *name;        // the key of the node's name
    const char *children[3]; // the keys of its first children
    const char *rest;        // the key of an array of the others
} shapes[] = {
    [NODE_LITERAL] = {.type = "Literal"},
    [NODE_VAR] = {.type = "Var", .name = "name"},
    [NODE_LOOP_META] = {.type = "LoopMeta", .name = "loop"},
    [NODE_MEMBER] = {.type = "Member", .name = "key", .children = {"object"}},
    [NODE_INDEX] = {.type = "Index", .children = {"object", "index"}},
    [NODE_CALL] = {.type = "Call", .name = "name", .rest = "args"},
    [NODE_MEMBER_CALL] = {.type = "MemberCall", .name = "method", .children = {"object"}, .rest = "args"},
    [NODE_CLASS_CALL] = {.type = "ClassCall", .rest = "args"},
    [NODE_UNARY] = {.type = "Unary", .children = {"operand"}},
    [NODE_BINARY] = {.type = "Binary", .children = {"left", "right"}},
    [NODE_TERNARY] = {.type = "Ternary", .children = {"test", "then", "else"}},
    [NODE_ELVIS] = {.type = "Ternary", .children = {"test", "else"}},
    [NODE_LIST] = {.type = "List", .rest = "items"},
    [NODE_MAP] = {.type = "Map", .rest = "entries"},
    [NODE_SPREAD] = {.type = "Spread", .children = {"expr"}},
    [NODE_PAIR] = {.children = {"key", "value"}},
    [NODE_ITEM] = {.name = "name", .children = {"expr"}},
};

static void put_literal(const writer *self, tpl_value value) {
    tpl_digits digits;
    lockstep_text text = LS_TEXT("null");
    if (value.kind != TPL_NULL) ls_tpl_stringify(value, &digits, &text);
    put_text(self, "kind", ls_text_of(ls_tpl_kind_name(value)));
    if (value.kind == TPL_STRING) {
        put_text(self, "value", text);
    } else {
        begin_member(self, "value");
        ls_buffer_append_text(self->out, text);
    }
}

static void open_expression(const writer *self, const tpl_node *node) {
    const struct shape *shape = &shapes[node->kind];
    lockstep_text name = tpl_text(node->value);
    begin_node(self, shape->type, node->span);
    if (shape->name) put_text(self, shape->name, name);
    switch (node->kind) {
    case NODE_LITERAL: put_literal(self, node->value); break;
    case NODE_LOOP_META: put_text(self, "field", ls_text_of(ls_tpl_meta_names[node->op])); break;
    case NODE_UNARY:
    case NODE_BINARY: put_text(self, "op", ls_text_of(ls_tpl_token_spelling(node->op))); break;
    case NODE_ELVIS: put_member(self, "then", "null"); break;
    case NODE_CLASS_CALL: {
        size_t colons = ls_tpl_name_end(name, 0);
        put_text(self, "className", ls_text(name.data, colons));
        put_text(self, "method", ls_text_slice(name, colons + 2, name.length));
        break;
    }
    default: break;
    }
    if (shape->rest && !shape->children[0]) put_member(self, shape->rest, "[");
}

static void open_child(const writer *self, const tpl_node *child) {
    const tpl_node *first = child->parent->first;
    const char *key = shapes[child->parent->kind].children[child == first ? 0 : child == first->next ? 1 : 2];
    if (key) begin_member(self, key);
    open_expression(self, child);
}

static void close_expression(const writer *self, const tpl_node *node) {
    put(self, shapes[node->kind].rest ? "]}" : "}");
    if (node->parent && node->parent->kind == NODE_MEMBER_CALL && node == node->parent->first)
        put_member(self, shapes[NODE_MEMBER_CALL].rest, "[");
}

static void put_expression(const writer *self, const char *key, const tpl_node *root) {
    if (key) begin_member(self, key);
    open_expression(self, root);
    for (const tpl_node *node = root;; open_child(self, node)) {
        if (node->first) {
            node = node->first;
            continue;
        }
        for (; node != root && !node->next; node = node->parent) close_expression(self, node);
        close_expression(self, node);
        if (node == root) return;
        node = node->next;
    }
}

// ---- Statements ----

// A line at a time, without its leading blanks. This form is only compared, so it need not be a node.
static void put_unindented(const writer *self, lockstep_text text) {
    for (size_t start = 0, end = 0; start < text.length; start = end) {
        while (start < text.length && tpl_is_blank(text.data[start])) start++;
        const char *line_feed = memchr(text.data + start, '\n', text.length - start);
        end = line_feed ? (size_t)(line_feed + 1 - text.data) : text.length;
        if (end > start) put_text(self, NULL, ls_text_slice(text, start, end));
    }
}

static void put_text_before(const writer *self, const tpl_tag *tag) {
    if (self->detail == DETAIL_NO_INDENTATION) {
        put_unindented(self, tag->text);
    } else if (tag->text.length) {
        begin_node(self, "Text", tag->text_span);
        put_text(self, "value", tag->text);
        put(self, "}");
    }
}

static void put_simple_statement(const writer *self, const tpl_tag *tag) {
    static const char *const types[] = {
        [TAG_ECHO] = "Echo", [TAG_SET] = "Set", [TAG_INCLUDE] = "Include", [TAG_BLOCK] = "Block"};
    begin_node(self, types[tag->kind], tag->span);
    if (tag->kind == TAG_SET) put_text(self, "name", tag->name);
    if (tag->kind == TAG_SET || tag->kind == TAG_ECHO) put_expression(self, "expr", tag->expr);
    if (tag->kind == TAG_BLOCK) put_text(self, "id", tag->name);
    if (tag->kind == TAG_BLOCK || tag->kind == TAG_INCLUDE) put_text(self, "path", tag->path);
    if (tag->kind == TAG_BLOCK) {
        put_member(self, "scope", "[");
        for (const tpl_node *item = tag->expr->first; item; item = item->next)
            put_expression(self, NULL, item);
        put(self, "]");
    }
    put(self, "}");
}

static void open_branch(const writer *self, const tpl_tag *tag) {
    put_member(self, NULL, "{");
    put_span(self, tag->span);
    put_expression(self, "test", tag->expr);
    put_member(self, "body", "[");
}

static void open_construct(const writer *self, const tpl_tag *tag) {
    static const char *const types[] = {[TAG_IF] = "If", [TAG_IF_BLOCK] = "IfBlock", [TAG_LOOP] = "For"};
    begin_node(self, types[tag->kind], (tpl_span){tag->span.start, self->parsed->tags[tag->close].span.end});
    if (tag->kind == TAG_IF) {
        put_member(self, "branches", "[");
        open_branch(self, tag);
        return;
    }
    put_text(self, tag->kind == TAG_LOOP ? "name" : "id", tag->name);
    if (tag->kind == TAG_LOOP) put_expression(self, "iter", tag->expr);
    put_member(self, "body", "[");
}

// Ends the bodies that are not the else, and begins that member.
static void begin_else(const writer *self, const tpl_tag *opener, const char *json) {
    put(self, opener->kind == TAG_IF ? "]}]" : "]");
    put_member(self, opener->kind == TAG_LOOP ? "empty" : "else", json);
}

static void close_construct(const writer *self, const tpl_tag *opener) {
    const tpl_tag *branch = opener;
    while (branch->next != opener->close) branch = &self->parsed->tags[branch->next];
    if (branch->kind == TAG_ELSE) {
        put(self, "]}");
    } else {
        begin_else(self, opener, "null}");
    }
}

static void put_statement(const writer *self, const tpl_tag *tag) {
    const tpl_tag *opener = &self->parsed->tags[tag->opener];
    put_text_before(self, tag);
    if (tag->kind <= TAG_BLOCK) put_simple_statement(self, tag);
    if (tpl_opens_construct(tag->kind)) open_construct(self, tag);
    if (tag->kind == TAG_ELSE_IF) {
        put(self, "]}");
        open_branch(self, tag);
    }
    if (tag->kind == TAG_ELSE) begin_else(self, opener, "[");
    if (tag->kind == TAG_CLOSE) close_construct(self, opener);
}

void ls_tpl_append_ast(ls_buffer *out, const lockstep_template *parsed, tpl_detail detail) {
    const writer self = {out, parsed, detail};
    const tpl_tag *end = parsed->tags + parsed->tag_count;
    put(&self, "{\"type\":\"Template\"");
    put_text(&self, "name", parsed->name);
    put_member(&self, "body", "[");
    for (const tpl_tag *tag = parsed->tags; tag < end; tag++) put_statement(&self, tag);
    put(&self, "],\"comments\":[");
    for (const tpl_tag *tag = parsed->tags; tag < end; tag++) {
        if (tag->kind != TAG_COMMENT) continue;
        begin_node(&self, "Comment", tag->span);
        put_text(&self, "value", tpl_source_text(parsed, (tpl_span){tag->sigil.end, tag->body.end - 1}));
        put(&self, "}");
    }
    put(&self, "]}");
}

bool lockstep_template_ast_json(tpl_engine *engine, const lockstep_template *parsed, lockstep_text *json) {
    ls_tpl_begin(engine);
    ls_tpl_append_ast(&engine->result, parsed, DETAIL_FULL);
    return ls_tpl_finish(engine, true, json);
}

bool lockstep_template_expression_ast(tpl_engine *engine, lockstep_text source, lockstep_text *json) {
    ls_tpl_begin(engine);
    lockstep_template *parsed = ls_tpl_parse_bare(engine, source);
    bool succeeded = parsed;
    if (parsed) put_expression(&(writer){&engine->result, parsed, DETAIL_FULL}, NULL, parsed->tags->expr);
    lockstep_template_free(parsed);
    return ls_tpl_finish(engine, succeeded, json);
}
