#include "spans.h"

// JSON. The reader keeps no positions and stops at the first error, so this only matches brackets, and
// takes whatever stands between the marks as a value.

enum { MAX_JSON_DEPTH = 200 };

typedef struct json_rules {
    const char *value, *member, *key;
} json_rules;

typedef struct json_scan {
    lockstep_text text; // cut where the JSON ends
    size_t at;
    const json_rules *rules;
    syntax *out;
} json_scan;

static bool is_at_one_of(const json_scan *self, const char *marks) {
    return self->at < self->text.length && ls_is_one_of(self->text.data[self->at], marks);
}

static bool is_at(const json_scan *self, const char *word) {
    return ls_text_starts_with(ls_text_slice(self->text, self->at, self->text.length), ls_text_of(word));
}

static void skip_past(json_scan *self, const char *word) {
    while (self->at < self->text.length && !is_at(self, word)) self->at++;
    if (self->at < self->text.length) self->at += strlen(word);
}

static void skip_gap(json_scan *self) {
    while (is_at_one_of(self, " \t\r\n/")) {
        const char *closer = is_at(self, "/*") ? "*/" : is_at(self, "//") ? "\n" : NULL;
        self->at += closer ? 2 : 1;
        if (closer) skip_past(self, closer);
    }
}

// A string, a word or a number; or at least one byte.
static void skip_scalar(json_scan *self) {
    const char *text = self->text.data;
    char first = text[self->at++];
    if (first != '"' && first != '\'') {
        while (self->at < self->text.length && !is_at_one_of(self, " \t\r\n/,:[]{}()")) self->at++;
        return;
    }
    while (self->at < self->text.length && text[self->at++] != first)
        if (text[self->at - 1] == '\\' && self->at < self->text.length) self->at++;
}

static void scan_value(json_scan *self, unsigned flags, int depth);

static void scan_member(json_scan *self, int depth) {
    size_t start = self->at;
    skip_scalar(self);
    size_t key_end = self->at;
    skip_gap(self);
    if (!is_at(self, ":")) {
        syntax_add(self->out, start, key_end, NULL, SYNTAX_ITEM);
        return;
    }
    self->at++;
    skip_gap(self);
    if (self->at < self->text.length && !is_at_one_of(self, ",}")) scan_value(self, 0, depth);
    syntax_add(self->out, start, self->at, self->rules->member, SYNTAX_ITEM);
    syntax_add(self->out, start, key_end, self->rules->key, SYNTAX_LITERAL);
}

static void scan_value(json_scan *self, unsigned flags, int depth) {
    size_t start = self->at;
    if (is_at(self, "new ")) {
        while (self->at < self->text.length && !is_at_one_of(self, "(,]}")) self->at++;
        if (!is_at(self, "(")) self->at = start;
    }
    if (depth < MAX_JSON_DEPTH && is_at_one_of(self, "[{(")) {
        bool is_object = self->text.data[self->at++] == '{';
        for (skip_gap(self); self->at < self->text.length && !is_at_one_of(self, "]})"); skip_gap(self)) {
            if (is_at(self, ",")) {
                self->at++;
            } else if (is_object) {
                scan_member(self, depth + 1);
            } else {
                scan_value(self, SYNTAX_ITEM, depth + 1);
            }
        }
        self->at += self->at < self->text.length;
    } else {
        skip_scalar(self);
        flags |= SYNTAX_LITERAL;
    }
    syntax_add(self->out, start, self->at, self->rules->value, flags);
}

static void scan_json(json_scan self) {
    for (skip_gap(&self); self.at < self.text.length; skip_gap(&self)) scan_value(&self, 0, 0);
}

void actions_json_spans(void *engine, lockstep_text source, syntax *out) {
    (void)engine;
    static const json_rules rules = {"value", "member", "key"};
    scan_json((json_scan){source, 0, &rules, out});
}

// Expressions

typedef struct expr_walk {
    lockstep_text source;
    syntax *out;
} expr_walk;

static bool is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

// `span` with the parentheses around it that lie within `bounds`.
static lockstep_expr_span with_parentheses(const expr_walk *self, lockstep_expr_span span,
                                           lockstep_expr_span bounds) {
    const char *text = self->source.data;
    for (lockstep_expr_span wider = span;; span = wider) {
        while (wider.start > bounds.start && is_blank(text[wider.start - 1])) wider.start--;
        while (wider.end < bounds.end && is_blank(text[wider.end])) wider.end++;
        if (wider.start <= bounds.start || wider.end >= bounds.end || text[--wider.start] != '(' ||
            text[wider.end++] != ')')
            return span;
    }
}

static void add_node(const expr_walk *self, const lockstep_expr_node *node, lockstep_expr_span bounds,
                     unsigned flags);

static void add_index(const expr_walk *self, const lockstep_expr_node *node) {
    lockstep_expr_span span = lockstep_expr_node_span(node);
    const lockstep_expr_node *target = lockstep_expr_node_first_child(node);
    lockstep_expr_span extent = with_parentheses(self, lockstep_expr_node_span(target), span);
    syntax_add(self->out, extent.start, extent.end, "target", 0);
    add_node(self, target, span, 0);
    syntax_add(self->out, extent.end, span.end, "selector", 0);
    add_node(self, lockstep_expr_node_next_sibling(target), span, 0);
}

// The inside of a string that fromJSON reads has structure too.
static void add_json_argument(const expr_walk *self, const lockstep_expr_node *call) {
    static const json_rules rules = {"fromjson.value", "fromjson.member", "fromjson.key"};
    lockstep_text name = lockstep_expr_node_name(call);
    const lockstep_expr_node *argument = lockstep_expr_node_first_child(call);
    const lockstep_value *value = argument ? lockstep_expr_node_value(argument) : NULL;
    if (!value || value->kind != LOCKSTEP_KIND_STRING ||
        !lockstep_fold_equal(name.data, name.length, "fromJSON", strlen("fromJSON")))
        return;
    lockstep_expr_span span = lockstep_expr_node_span(argument);
    scan_json((json_scan){ls_text_slice(self->source, 0, span.end - 1), span.start + 1, &rules, self->out});
}

static void add_node(const expr_walk *self, const lockstep_expr_node *node, lockstep_expr_span bounds,
                     unsigned flags) {
    lockstep_expr_node_kind kind = lockstep_expr_node_get_kind(node);
    lockstep_expr_span span = lockstep_expr_node_span(node);
    if (kind == LOCKSTEP_EXPR_PROPERTY) syntax_add(self->out, span.start, span.end, "property", SYNTAX_NAME);
    if (kind == LOCKSTEP_EXPR_PROPERTY || kind == LOCKSTEP_EXPR_WILDCARD) return;

    lockstep_expr_span outer = with_parentheses(self, span, bounds);
    if (outer.start < span.start) {
        syntax_add(self->out, outer.start, outer.end, "expr", flags);
        flags = 0;
    }
    syntax_add(self->out, span.start, span.end, "expr",
               flags | (kind == LOCKSTEP_EXPR_LITERAL ? SYNTAX_LITERAL : 0));
    if (kind == LOCKSTEP_EXPR_INDEX) {
        add_index(self, node);
        return;
    }
    if (kind == LOCKSTEP_EXPR_CALL) {
        add_json_argument(self, node);
        while (span.start < span.end && self->source.data[span.start++] != '(') continue;
    }
    bool is_list = kind == LOCKSTEP_EXPR_CALL || kind == LOCKSTEP_EXPR_AND || kind == LOCKSTEP_EXPR_OR;
    for (const lockstep_expr_node *child = lockstep_expr_node_first_child(node); child;
         child = lockstep_expr_node_next_sibling(child))
        add_node(self, child, span, is_list ? SYNTAX_ITEM : 0);
}

void actions_expr_spans(lockstep_expr_engine *engine, lockstep_text source, syntax *out) {
    const lockstep_expr_token *tokens = NULL;
    size_t count = 0;
    lockstep_expr_tokenize(engine, source.data, source.length, &tokens, &count);
    for (size_t i = 0; i < count; i++)
        syntax_add(out, tokens[i].span.start, tokens[i].span.end, NULL, SYNTAX_TOKEN);

    lockstep_expr_tree *tree = NULL;
    if (lockstep_expr_parse(engine, NULL, source.data, source.length, &tree) != LOCKSTEP_EXPR_OK) return;
    const lockstep_expr_node *root = lockstep_expr_tree_root(tree);
    if (root) add_node(&(expr_walk){source, out}, root, (lockstep_expr_span){0, source.length}, 0);
    lockstep_expr_tree_free(tree);
}

// For the reducer

static const char *const simplest_values[] = {"0", "1", "\"\"", "[]", "{}", "null", NULL};
static const char *const simplest_keys[] = {"\"a\"", "\"b\"", NULL};

const simplest_texts actions_json_simplest[] = {{"value", simplest_values}, {"key", simplest_keys}, {0}};

const simplest_texts actions_expr_simplest[] = {
    {"expr", (const char *const[]){"0", "1", "''", "'a'", "null", "true", "false", "fromJSON('[]')",
                                   "fromJSON('{}')", NULL}},
    {"target", (const char *const[]){"(0)", "('')", "fromJSON('[]')", "fromJSON('{}')", NULL}},
    {"selector", (const char *const[]){"", ".a", ".*", "[0]", NULL}},
    {"fromjson.value", simplest_values},
    {"fromjson.key", simplest_keys},
    {0},
};

static void append_quoted(ls_buffer *out, lockstep_text text) {
    ls_buffer_append_byte(out, '\'');
    for (size_t i = 0; i < text.length; i++)
        ls_buffer_append_repeated(out, text.data[i], 1 + (text.data[i] == '\''));
    ls_buffer_append_byte(out, '\'');
}

// toJSON's text without its layout. Its strings hold no line break.
static lockstep_text without_layout(lockstep_text json, ls_arena *arena) {
    ls_buffer out = harness_buffer();
    bool in_indentation = false;
    for (size_t i = 0; i < json.length; i++) {
        in_indentation = json.data[i] == '\n' || (in_indentation && json.data[i] == ' ');
        if (!in_indentation) ls_buffer_append_byte(&out, json.data[i]);
    }
    return arena_take(arena, &out);
}

lockstep_text actions_expr_literal(const answer *given, ls_arena *arena) {
    lockstep_text kind = given->fields[FIELD_KIND];
    bool is_string = ls_text_is(kind, "String");
    if (!is_string && !ls_text_is(kind, "Array") && !ls_text_is(kind, "Object"))
        return given->fields[FIELD_JSON];
    ls_buffer out = harness_buffer();
    ls_buffer_append_string(&out, is_string ? "" : "fromJSON(");
    append_quoted(&out,
                  is_string ? given->fields[FIELD_TEXT] : without_layout(given->fields[FIELD_JSON], arena));
    ls_buffer_append_string(&out, is_string ? "" : ")");
    return arena_take(arena, &out);
}
