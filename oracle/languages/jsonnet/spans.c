// The tree's own ranges are those of go-jsonnet's messages, which leave out `tailstrict` and what follows
// `super`. So each function here returns where its construct truly ends.
#include "spans.h"

#include "jsonnet/syntax/lexer.h"
#include "jsonnet/syntax/parser.h"

const simplest_texts jsonnet_simplest[] = {
    {"expr", (const char *const[]){"0", "1", "''", "[]", "{}", "null", "true", "false", "'a'", NULL}},
    {"member", (const char *const[]){"a: 0", NULL}},
    {"field_name", (const char *const[]){"a", "b", NULL}},
    {"for_clause", (const char *const[]){"for x in []", "for x in [0]", NULL}},
    {0},
};

typedef struct walk {
    lockstep_text source;
    syntax *out;
} walk;

static size_t add_expression(const walk *self, const jast_node *node, unsigned flags);

static size_t end_of_next_token(const walk *self, size_t at) {
    jast_lexer lexer;
    jast_lexer_start(&lexer, ls_text_slice(self->source, at, self->source.length), true);
    return at + lexer.token.range.end;
}

// `name` lies in the source.
static size_t add_name(const walk *self, lockstep_text name, const char *rule) {
    size_t start = (size_t)(name.data - self->source.data);
    syntax_add(self->out, start, start + name.length, rule, SYNTAX_NAME);
    return start + name.length;
}

static size_t add_bindings(const walk *self, jast_bindings bindings, const char *rule);

// The value of a binding or field, which may be f(x) = value.
static size_t add_definition(const walk *self, const jast_node *value) {
    if (!value->sugared) return add_expression(self, value, 0);
    add_bindings(self, value->function.parameters, NULL);
    return add_expression(self, value->function.body, 0);
}

// Locals, parameters, arguments or clauses.
static size_t add_bindings(const walk *self, jast_bindings bindings, const char *rule) {
    size_t end = 0;
    for (const jast_binding *item = bindings.items; bindings.count--; item++) {
        if (item->value && !item->name.length && item->range.begin == item->value->range.begin) {
            end = add_expression(self, item->value, SYNTAX_ITEM);
            continue;
        }
        end = item->value ? add_definition(self, item->value) : item->range.end;
        syntax_add(self->out, item->range.begin, end, rule, SYNTAX_ITEM);
        if (item->name.length) add_name(self, item->name, "name");
    }
    return end;
}

// `after` is where the member before it ends, or the opening brace.
static size_t add_member(const walk *self, const jast_member *member, size_t after) {
    size_t start = member->range.begin, end = 0;
    if (member->kind == JAST_MEMBER_LOCAL) {
        for (size_t next; (next = end_of_next_token(self, after)) <= member->range.begin;) after = next;
        start = after - strlen("local");
        add_name(self, member->name, "name");
    } else if (member->kind == JAST_MEMBER_NAMED) {
        add_name(self, member->name, "common.word");
    } else if (member->kind == JAST_MEMBER_QUOTED) {
        syntax_add(self->out, start, member->key->range.end, "field_name", SYNTAX_LITERAL);
    } else {
        end = add_expression(self, member->key, 0);
        if (member->kind == JAST_MEMBER_COMPUTED)
            syntax_add(self->out, start, end_of_next_token(self, end), "field_name", 0);
    }
    if (member->value) end = add_definition(self, member->value);
    syntax_add(self->out, start, end, "member", SYNTAX_ITEM);
    return end;
}

static size_t add_link(const walk *self, const jast_node *node) {
    switch (node->kind) {
    case JAST_BINARY:
    case JAST_EXTEND: return add_expression(self, node->operand, 0);
    case JAST_INDEX: add_expression(self, node->operand, 0); break;
    case JAST_FIELD:
        if (node->left->kind != JAST_VARIABLE || !ls_text_is(node->left->text, "std"))
            add_name(self, node->text, "common.word");
        break;
    case JAST_SLICE:
        for (size_t i = 0; i < LS_COUNT(node->slice); i++)
            if (node->slice[i]) add_expression(self, node->slice[i], 0);
        break;
    case JAST_CALL:
        add_bindings(self, node->call, NULL);
        if (node->tailstrict) return end_of_next_token(self, node->range.end);
        break;
    default: break;
    }
    return node->range.end;
}

static size_t add_chain(const walk *self, const jast_node *last) {
    const jast_node *node = jast_leftmost(last);
    size_t end = add_expression(self, node, 0);
    while (node != last) {
        end = add_link(self, node = node->outer);
        if (node != last) syntax_add(self->out, node->range.begin, end, "expr", 0);
    }
    return end;
}

static size_t add_statements(const walk *self, const jast_node *first) {
    size_t end = 0;
    const jast_node *node = first;
    for (; node && jast_has_rest(node); node = node->rest) {
        if (node->kind == JAST_LOCAL) {
            add_bindings(self, node->local, "binding");
        } else {
            add_expression(self, node->branch.condition, 0);
            if (node->branch.consequence) end = add_expression(self, node->branch.consequence, 0);
        }
    }
    if (node) end = add_expression(self, node, 0);
    for (const jast_node *link = first->rest; link != node; link = link->rest)
        syntax_add(self->out, link->range.begin, end, "expr", 0);
    return end;
}

static size_t add_inside(const walk *self, const jast_node *node) {
    if (jast_has_left(node)) return add_chain(self, node);
    if (jast_has_rest(node)) return add_statements(self, node);
    switch (node->kind) {
    case JAST_SUPER_FIELD: return add_name(self, node->text, "common.word");
    case JAST_SUPER_INDEX: return end_of_next_token(self, add_expression(self, node->operand, 0));
    case JAST_UNARY:
    case JAST_ERROR: return add_expression(self, node->operand, 0);
    case JAST_PARENS: add_expression(self, node->operand, 0); break;
    case JAST_IMPORT:
    case JAST_IMPORTSTR:
    case JAST_IMPORTBIN:
        syntax_add(self->out, node->operand->range.begin, node->range.end, "key_text", SYNTAX_LITERAL);
        break;
    case JAST_FUNCTION:
        add_bindings(self, node->function.parameters, NULL);
        return add_expression(self, node->function.body, 0);
    case JAST_ARRAY:
    case JAST_ARRAY_FOR:
        for (size_t i = 0; i < node->array.count; i++)
            add_expression(self, node->array.items[i], SYNTAX_ITEM);
        add_bindings(self, node->array.clauses, "for_clause");
        break;
    case JAST_OBJECT:
    case JAST_OBJECT_FOR:
        for (size_t i = 0, end = node->range.begin + 1; i < node->object.count; i++)
            end = add_member(self, &node->object.members[i], end);
        add_bindings(self, node->object.clauses, "for_clause");
        break;
    default: break;
    }
    return node->range.end;
}

static size_t add_expression(const walk *self, const jast_node *node, unsigned flags) {
    size_t end = add_inside(self, node);
    bool is_literal = node->kind == JAST_NUMBER || node->kind == JAST_STRING;
    syntax_add(self->out, node->range.begin, end, "expr", flags | (is_literal ? SYNTAX_LITERAL : 0));
    if (node->kind == JAST_VARIABLE && !ls_text_is(node->text, "std")) add_name(self, node->text, "name");
    return end;
}

// For a source that cannot be split into tokens, the harness's own rough split serves better than half of
// one.
static void add_tokens(lockstep_text source, syntax *out) {
    jast_lexer lexer;
    for (jast_lexer_start(&lexer, source, true); lexer.token.kind > JAST_TOKEN_INVALID;)
        jast_lexer_advance(&lexer);
    if (lexer.token.kind == JAST_TOKEN_INVALID) return;
    for (jast_lexer_start(&lexer, source, true); lexer.token.kind != JAST_TOKEN_END;
         jast_lexer_advance(&lexer))
        syntax_add(out, lexer.token.range.begin, lexer.token.range.end, NULL, SYNTAX_TOKEN);
}

void jsonnet_spans(__attribute__((unused)) void *engine, lockstep_text source, syntax *out) {
    if (!source.length || source.length > JAST_MAX_SOURCE) return;
    add_tokens(source, out);
    ls_meter meter;
    ls_meter_init(&meter, NULL, NULL, JAST_MAX_DEPTH);
    ls_arena arena = ls_arena_make(&meter);
    jast_error error;
    const jast_node *tree = jast_parse(&arena, (jast_source){.text = source, .next = true}, 0, &error);
    if (tree) add_expression(&(walk){source, out}, tree, 0);
    ls_arena_free(&arena);
}
