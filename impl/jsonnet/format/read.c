// Builds the document. The syntax tree gives the structure, and a second lexer, kept in step with the
// walk, gives the tokens. `spacing` is always that of a construct's first token.
#include "base/go_text.h"
#include "jsonnet/format/document.h"
#include "jsonnet/syntax/lexer.h"

typedef struct reader {
    jfmt *document;
    jast_lexer lexer;
    lockstep_text source;
    uint32_t gap_begin;
} reader;

static jfmt_part *read_value(reader *self, const jast_node *node, int spacing);

static bool at(const reader *self, jast_token_kind kind) {
    return self->lexer.token.kind == kind;
}

static jfmt_part *take(reader *self, int flags) {
    jast_range range = self->lexer.token.range, gap = {self->gap_begin, range.begin};
    jfmt_step(self->document, 1);
    jfmt_part *token =
        jfmt_new_token(self->document, ls_text_slice(self->source, range.begin, range.end), flags);
    if (gap.end > gap.begin && (gap.end > gap.begin + 1 || self->source.data[gap.begin] != ' '))
        token->gap = jfmt_read_gap(self->document, self->source, gap, flags & JFMT_SEALED);
    self->gap_begin = range.end;
    jast_lexer_advance(&self->lexer);
    return token;
}

static jfmt_part *take_as(reader *self, jfmt_kind kind, int flags) {
    jfmt_part *token = take(self, flags);
    token->kind = kind;
    return token;
}

// A group of `count` parts that starts with the next token.
static jfmt_part *open_group(reader *self, jfmt_kind kind, size_t count, int flags) {
    jfmt_part *group = jfmt_new_group(self->document, kind, count);
    group->parts[0] = take(self, flags);
    return group;
}

static jfmt_part *read_prefixed(reader *self, jfmt_kind kind, const jast_node *value, int spacing) {
    jfmt_part *group = open_group(self, kind, 2, spacing);
    group->parts[1] = read_value(self, value, kind == JFMT_UNARY ? JFMT_FIRST : JFMT_SPACED);
    return group;
}

static jfmt_part *read_enclosed(reader *self, jfmt_kind kind, const jast_node *value, int spacing) {
    jfmt_part *group = open_group(self, kind, 3, spacing);
    group->parts[1] = read_value(self, value, JFMT_FIRST);
    group->parts[2] = take(self, JFMT_TIGHT);
    return group;
}

static void read_comma(reader *self, jfmt_part *list, size_t index) {
    if (at(self, JAST_TOKEN_COMMA)) *jfmt_comma(list, index) = take(self, JFMT_TIGHT);
}

// Parameters or arguments.
static jfmt_part *read_bindings(reader *self, jfmt_kind kind, jast_bindings bindings) {
    jfmt_part *list = open_group(self, kind, 2 * bindings.count + 3, JFMT_TIGHT);
    for (size_t i = 0; i < bindings.count; i++) {
        const jast_binding *binding = &bindings.items[i];
        int spacing = i ? JFMT_SPACED : JFMT_FIRST;
        jfmt_part *item;
        if (!binding->value) {
            item = take(self, spacing);
        } else if (!binding->name.length) {
            item = read_value(self, binding->value, spacing);
        } else {
            item = open_group(self, JFMT_NAMED, 3, spacing);
            item->parts[1] = take(self, kind == JFMT_ARGUMENTS ? JFMT_SILENT : JFMT_TIGHT);
            item->parts[2] = read_value(self, binding->value, JFMT_FIRST);
        }
        *jfmt_item(list, i) = item;
        read_comma(self, list, i);
    }
    *jfmt_closer(list) = take(self, JFMT_TIGHT);
    return list;
}

// What follows the name in a field or binding.
static jfmt_part *read_definition(reader *self, jfmt_kind kind, jfmt_part *name, const jast_node *value) {
    jfmt_part *group = jfmt_new_group(self->document, kind, 4);
    group->parts[0] = name;
    if (value->sugared) {
        group->parts[1] = read_bindings(self, JFMT_PARAMETERS, value->function.parameters);
        value = value->function.body;
    }
    group->parts[2] = take(self, kind == JFMT_FIELD ? JFMT_TIGHT : JFMT_SPACED);
    group->parts[3] = read_value(self, value, JFMT_SPACED);
    return group;
}

static jfmt_part *read_binding(reader *self, const jast_node *value) {
    return read_definition(self, JFMT_BINDING, take(self, JFMT_SPACED), value);
}

static jfmt_part *read_assert(reader *self, jfmt_kind kind, const jast_node *condition,
                              const jast_node *message, int spacing) {
    jfmt_part *group = open_group(self, kind, kind == JFMT_ASSERT ? 5 : 4, spacing);
    group->parts[1] = read_value(self, condition, JFMT_SPACED);
    if (message) {
        group->parts[2] = take(self, JFMT_SPACED);
        group->parts[3] = read_value(self, message, JFMT_SPACED);
    }
    if (kind == JFMT_ASSERT) group->parts[4] = take(self, JFMT_TIGHT);
    return group;
}

static jfmt_part *read_member(reader *self, const jast_member *member, int spacing) {
    jfmt_part *first;
    switch (member->kind) {
    case JAST_MEMBER_ASSERT:
        return read_assert(self, JFMT_MEMBER_ASSERT, member->key, member->value, spacing);
    case JAST_MEMBER_LOCAL:
        first = open_group(self, JFMT_MEMBER_LOCAL, 2, spacing);
        first->parts[1] = read_binding(self, member->value);
        return first;
    case JAST_MEMBER_NAMED: first = take(self, spacing); break;
    case JAST_MEMBER_QUOTED: first = read_value(self, member->key, spacing); break;
    default: first = read_enclosed(self, JFMT_KEY, member->key, spacing);
    }
    return read_definition(self, JFMT_FIELD, first, member->value);
}

static jfmt_part *read_clauses(reader *self, jast_bindings clauses) {
    jfmt_part *group = jfmt_new_group(self->document, JFMT_CLAUSES, clauses.count);
    for (size_t i = 0; i < clauses.count; i++) {
        bool is_for = clauses.items[i].name.length;
        jfmt_part *clause = open_group(self, is_for ? JFMT_FOR : JFMT_FILTER, is_for ? 4 : 2, JFMT_SPACED);
        for (size_t part = 1; part < clause->count - 1; part++) clause->parts[part] = take(self, JFMT_SPACED);
        clause->parts[clause->count - 1] = read_value(self, clauses.items[i].value, JFMT_SPACED);
        group->parts[i] = clause;
    }
    return group;
}

static jfmt_part *read_collection(reader *self, const jast_node *node, int spacing) {
    const lockstep_jsonnet_format_options *options = &self->document->options;
    bool is_array = node->kind == JAST_ARRAY || node->kind == JAST_ARRAY_FOR;
    bool padded = is_array ? options->pad_arrays : !options->unpad_objects;
    size_t count = is_array ? node->array.count : node->object.count;
    jast_bindings clauses = is_array ? node->array.clauses : node->object.clauses;

    jfmt_part *list = open_group(self, is_array ? JFMT_ARRAY : JFMT_OBJECT, 2 * count + 3, spacing);
    for (size_t i = 0; i < count; i++) {
        spacing = i || padded ? JFMT_SPACED : JFMT_FIRST;
        *jfmt_item(list, i) = is_array ? read_value(self, node->array.items[i], spacing)
                                       : read_member(self, &node->object.members[i], spacing);
        read_comma(self, list, i);
    }
    if (clauses.count) *jfmt_clauses(list) = read_clauses(self, clauses);
    *jfmt_closer(list) = take(self, (count ? JFMT_APART : 0) | (padded ? JFMT_SEPARATE : 0));
    return list;
}

static jfmt_part *read_statement(reader *self, const jast_node *node, int spacing) {
    if (node->kind == JAST_ASSERT)
        return read_assert(self, JFMT_ASSERT, node->branch.condition, node->branch.consequence, spacing);
    if (node->kind == JAST_LOCAL) {
        jfmt_part *local = open_group(self, JFMT_LOCAL, 1 + 2 * node->local.count, spacing);
        for (size_t i = 0; i < node->local.count; i++) {
            *jfmt_item(local, i) = read_binding(self, node->local.items[i].value);
            *jfmt_comma(local, i) = take(self, JFMT_TIGHT);
        }
        return local;
    }
    jfmt_part *branch = open_group(self, JFMT_IF, 5, spacing);
    branch->parts[1] = read_value(self, node->branch.condition, JFMT_SPACED);
    branch->parts[2] = take(self, JFMT_SPACED);
    branch->parts[3] = read_value(self, node->branch.consequence, JFMT_SPACED);
    if (node->rest) branch->parts[4] = take(self, JFMT_SPACED);
    return branch;
}

static jfmt_part *read_sequence(reader *self, const jast_node *node, int spacing) {
    size_t count = 0;
    for (const jast_node *link = node; link; link = jast_has_rest(link) ? link->rest : NULL) count++;
    jfmt_part *sequence = jfmt_new_group(self->document, JFMT_SEQUENCE, count);
    for (size_t i = 0; i < count; i++, node = node->rest, spacing = JFMT_SPACED)
        sequence->parts[i] = (jast_has_rest(node) ? read_statement : read_value)(self, node, spacing);
    return sequence;
}

// The token may be `:` or `::`, or a string that holds one of those. Returns whether it was two.
static bool read_colon(reader *self, jfmt_part **colon) {
    *colon = take(self, JFMT_TIGHT);
    bool is_double = ls_text_holds((*colon)->text, LS_TEXT("::"));
    (*colon)->text = LS_TEXT(":");
    return is_double;
}

static jfmt_part *read_slice(reader *self, const jast_node *node) {
    jfmt_part *slice = open_group(self, JFMT_SLICE, 7, JFMT_TIGHT);
    if (node->slice[0]) slice->parts[1] = read_value(self, node->slice[0], JFMT_FIRST);
    if (read_colon(self, &slice->parts[2])) {
        slice->parts[4] = jfmt_new_token(self->document, LS_TEXT(":"), JFMT_TIGHT);
    } else {
        if (node->slice[1]) slice->parts[3] = read_value(self, node->slice[1], JFMT_FIRST);
        if (!at(self, JAST_TOKEN_CLOSE_BRACKET)) read_colon(self, &slice->parts[4]);
    }
    if (node->slice[2]) slice->parts[5] = read_value(self, node->slice[2], JFMT_FIRST);
    slice->parts[6] = take(self, JFMT_TIGHT);
    return slice;
}

static jfmt_part *read_link(reader *self, const jast_node *node) {
    jfmt_part *link;
    switch (node->kind) {
    case JAST_BINARY: return read_prefixed(self, JFMT_BINARY, node->operand, JFMT_SPACED);
    case JAST_INDEX:
    case JAST_SUPER_INDEX: return read_enclosed(self, JFMT_INDEX, node->operand, JFMT_TIGHT);
    case JAST_SLICE: return read_slice(self, node);
    case JAST_EXTEND:
        link = jfmt_new_group(self->document, JFMT_EXTEND, 1);
        link->parts[0] = read_collection(self, node->operand, JFMT_SPACED);
        return link;
    case JAST_IN_SUPER:
        link = open_group(self, JFMT_IN_SUPER, 2, JFMT_SPACED | JFMT_SEALED);
        link->parts[1] = take(self, JFMT_SPACED | JFMT_SEALED);
        return link;
    case JAST_CALL:
        link = jfmt_new_group(self->document, JFMT_CALL, 2);
        link->parts[0] = read_bindings(self, JFMT_ARGUMENTS, node->call);
        if (node->tailstrict) link->parts[1] = take(self, JFMT_SPACED);
        return link;
    default:
        link = open_group(self, JFMT_DOT, 2, JFMT_TIGHT);
        link->parts[1] = take(self, node->kind == JAST_FIELD ? JFMT_SEALED : JFMT_TIGHT);
        return link;
    }
}

static jfmt_part *read_chain(reader *self, const jast_node *node, int spacing) {
    size_t count = 1;
    for (; jast_has_left(node); node = node->left, count++)
        if (node->kind == JAST_IN_SUPER) spacing |= JFMT_PRINT_APART;
    jfmt_part *chain = jfmt_new_group(self->document, JFMT_CHAIN, count);
    chain->parts[0] = read_value(self, node, spacing);
    for (size_t i = 1; i < count; i++) chain->parts[i] = read_link(self, node = node->outer);
    return chain;
}

static jfmt_part *read_string(reader *self, const jast_node *node, int spacing) {
    jfmt_part *string = take_as(self, JFMT_STRING, spacing);
    string->literal = node;
    if (node->quoting == JAST_VERBATIM_DOUBLE || node->quoting == JAST_VERBATIM_SINGLE) {
        ls_go_append_repaired(&self->document->scratch, string->text);
        string->text = jfmt_keep_scratch(self->document, 0);
    }
    return string;
}

// go-jsonnet writes 1_000 as 1000.
static jfmt_part *read_number(reader *self, int spacing) {
    bool is_plain = self->lexer.token.plain;
    jfmt_part *number = take(self, spacing);
    if (is_plain) return number;
    jast_append_digits(&self->document->scratch, number->text);
    number->text = jfmt_keep_scratch(self->document, 0);
    return number;
}

static jfmt_part *read_value(reader *self, const jast_node *node, int spacing) {
    if (jast_has_left(node)) return read_chain(self, node, spacing);
    if (jast_has_rest(node)) return read_sequence(self, node, spacing);
    jfmt_part *group;
    switch (node->kind) {
    case JAST_VARIABLE: return take_as(self, JFMT_VARIABLE, spacing);
    case JAST_DOLLAR: return take_as(self, JFMT_DOLLAR, spacing);
    case JAST_NUMBER: return read_number(self, spacing);
    case JAST_STRING: return read_string(self, node, spacing);
    case JAST_PARENS: return read_enclosed(self, JFMT_PARENS, node->operand, spacing);
    case JAST_UNARY: return read_prefixed(self, JFMT_UNARY, node->operand, spacing);
    case JAST_ERROR:
    case JAST_IMPORT:
    case JAST_IMPORTSTR:
    case JAST_IMPORTBIN: return read_prefixed(self, JFMT_KEYWORD, node->operand, spacing);
    case JAST_ARRAY:
    case JAST_ARRAY_FOR:
    case JAST_OBJECT:
    case JAST_OBJECT_FOR: return read_collection(self, node, spacing);
    case JAST_SUPER_FIELD:
    case JAST_SUPER_INDEX:
        group = jfmt_new_group(self->document, JFMT_CHAIN, 2);
        group->parts[0] = take_as(self, JFMT_SUPER, spacing);
        group->parts[1] = read_link(self, node);
        return group;
    case JAST_FUNCTION:
        group = open_group(self, JFMT_FUNCTION, 3, spacing);
        group->parts[1] = read_bindings(self, JFMT_PARAMETERS, node->function.parameters);
        group->parts[2] = read_value(self, node->function.body, JFMT_SPACED);
        return group;
    default: return take(self, spacing);
    }
}

void jfmt_read(jfmt *self, lockstep_text source, const jast_node *tree) {
    reader in = {.document = self, .source = source};
    jast_lexer_start(&in.lexer, source, self->options.next);
    self->root = read_value(&in, tree, JFMT_FIRST);
    self->end = take(&in, JFMT_APART);
}
