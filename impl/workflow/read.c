// Turns a file's YAML into the workflow's nodes, in place and in one pass.
//
// The runner's reader is always one node ahead of the one that it checks. So a fault in the next node
// comes before any error in this one, other than a bad tag.
#include "expr/chars.h"
#include "expression.h"
#include "fit.h"
#include "load.h"
#include "pieces.h"
#include "workflow/yaml/document.h"

#include <stdio.h>

typedef struct reader {
    wf_engine *engine;
    wf_document document;
    size_t depth;
    size_t dollar; // no `$` is written between the latest scalar that was searched and here
} reader;

static inline bool look_past(const reader *self, const wf_node *node) {
    return node[1].kind != WF_FAULT || wf_document_fail(self->engine, &self->document);
}

static inline size_t string_bytes(const reader *self, lockstep_text text) {
    return self->document.is_ascii ? WF_STRING_BYTES + 2 * text.length : wf_string_bytes(text);
}

static inline bool charge(const reader *self, size_t bytes, const wf_node *node) {
    return wf_charge(self->engine, WF_OBJECT_BYTES + bytes, WF_IN_FILE, node);
}

// ---- Expressions ----

// Most expressions are no more than `github.event.ref`, and need no parser to be found good.
static inline bool is_plain_path(lockstep_text text, unsigned names) {
    enum { LONGEST = 2 * (LOCKSTEP_EXPR_MAX_DEPTH - 2) }; // too short to be deep
    if (text.length > LONGEST) return false;
    size_t first_length = 0;
    for (size_t at = 0; at <= text.length; at++) {
        if (at == text.length || !expr_char_is(text.data[at], EXPR_CHAR_LETTER)) return false;
        // What follows the text is no part of a name.
        while (expr_char_is(text.data[at], EXPR_CHAR_NAME)) at++;
        if (at < text.length && text.data[at] != '.') return false;
        if (!first_length) first_length = at;
    }
    for (unsigned left = names & NAMED_VALUES; left; left &= left - 1) {
        lockstep_text name = wf_named_values[__builtin_ctz(left)];
        if (name.length == first_length && ls_same_short_bytes(name.data, text.data, first_length))
            return true;
    }
    return false;
}

static bool check_syntax(const reader *self, const wf_node *scalar, lockstep_text text, unsigned names,
                         const expr_node **root) {
    const lockstep_expr_context *vocabulary = wf_vocabulary(self->engine, names);
    return vocabulary && wf_parse_expression(self->engine, text, vocabulary, NULL,
                                             (wf_problem){WF_AT_NODE, .node = scalar}, root);
}

// Blanks part them, but not those inside quotes or parentheses.
static size_t count_words(lockstep_text text) {
    size_t count = 0;
    ptrdiff_t depth = 0;
    bool is_quoted = false;
    bool is_in_word = false;
    const char *end = text.data + text.length;
    for (const char *at = text.data; at < end;) {
        size_t space = is_quoted || depth ? 0 : expr_space_length(at, end, EXPR_SPACES_DOTNET);
        count += !space && !is_in_word;
        is_in_word = !space;
        is_quoted ^= *at == '\'';
        if (!is_quoted) depth += (*at == '(') - (*at == ')');
        at += space ? space : 1;
    }
    return count;
}

static bool read_insert(const reader *self, wf_node *scalar, const wf_piece *piece) {
    size_t words = count_words(piece->body);
    if (words > 1) {
        char count[24];
        (void)snprintf(count, sizeof count, "%zu", words - 1);
        return WF_FAIL(self->engine, WF_AT_NODE, scalar,
                       "Exactly 0 parameter(s) were expected following the directive 'insert'. Actual "
                       "parameter count: %",
                       ls_text_of(count));
    }
    scalar->kind = LOCKSTEP_WORKFLOW_INSERT;
    return wf_is_whole(wf_text(scalar), piece) ||
           wf_fail(
               self->engine, WF_AT_NODE, scalar,
               "The directive 'insert' is not allowed in this context. Directives are not supported for "
               "expressions that are embedded within a string. Directives are only supported when the entire "
               "value is an expression.");
}

// Checks a scalar that holds `${{`, and gives it its kind. `*bytes` is what an expression's text costs.
static bool read_pieces(const reader *self, wf_node *scalar, wf_piece piece, unsigned names, size_t *bytes) {
    wf_engine *engine = self->engine;
    lockstep_text text = wf_text(scalar);
    size_t count = 0;
    size_t format_length = WF_FORMAT_LENGTH;
    size_t counted = 0; // bytes of the text
    bool is_deep = false;
    const expr_node *root = NULL;
    do {
        if (!piece.is_closed) {
            return wf_fail(engine, WF_AT_NODE, scalar, WF_NOT_CLOSED);
        }
        if (!piece.body.length) return wf_fail(engine, WF_AT_NODE, scalar, "An expression was expected");
        if (wf_is_insert(piece.body)) return read_insert(self, scalar, &piece);
        if (piece.start > counted)
            format_length += wf_pattern_length(ls_text_slice(text, counted, piece.start));
        format_length += wf_argument_length(&piece, count++);
        counted = piece.end;
        if (is_plain_path(piece.body, names)) continue;
        if (!check_syntax(self, scalar, piece.body, names, &root)) return false;
        is_deep |= root->height == LOCKSTEP_EXPR_MAX_DEPTH;
    } while (piece.end < text.length && wf_find_piece(text, piece.end, &piece));

    lockstep_text expression = piece.body;
    if (!wf_is_whole(text, &piece)) {
        format_length += wf_pattern_length(ls_text_slice(text, counted, text.length));
        // Good pieces make a good call of format, unless it passes a limit.
        bool is_large =
            is_deep || count >= LOCKSTEP_EXPR_MAX_ARGUMENTS || format_length > LOCKSTEP_EXPR_MAX_LENGTH;
        if (!is_large && self->document.is_ascii) {
            scalar->kind = LOCKSTEP_WORKFLOW_EXPRESSION;
            *bytes = WF_STRING_BYTES + 2 * format_length;
            return true;
        }
        ls_buffer_clear(&engine->text);
        wf_append_expression(&engine->text, text);
        expression = ls_buffer_text(&engine->text);
        if (engine->text.failed || (is_large && !check_syntax(self, scalar, expression, names, &root)))
            return false;
    } else if (wf_is_quotation(expression)) {
        wf_set_text(scalar, wf_unquote(expression, self->document.arena));
        return scalar->as.text;
    }
    scalar->kind = LOCKSTEP_WORKFLOW_EXPRESSION;
    *bytes = string_bytes(self, expression);
    return true;
}

// ---- Nodes ----

static bool read_dollars(const reader *self, wf_node *scalar, unsigned names, size_t *bytes) {
    // Aliases can bring one long scalar many times over.
    if (!ls_meter_step(&self->engine->meter, scalar->length / 4)) return false;
    wf_piece piece;
    if (scalar->kind != LOCKSTEP_WORKFLOW_STRING || !wf_find_piece(wf_text(scalar), 0, &piece)) return true;
    if (!read_pieces(self, scalar, piece, names, bytes)) return false;
    if (!wf_is_literal(scalar)) scalar->flags |= WF_HAS_EXPRESSION;
    return true;
}

static void find_dollar(reader *self, size_t from) {
    lockstep_text source = self->document.source;
    const char *dollar = memchr(source.data + from, '$', source.length - from);
    self->dollar = dollar ? (size_t)(dollar - source.data) : source.length;
}

static inline __attribute__((always_inline)) bool read_scalar(reader *self, wf_node *scalar, unsigned names,
                                                              size_t *bytes) {
    if (wf_may_resolve(scalar) && !wf_resolve(self->engine, &self->document, scalar)) return false;
    if (!look_past(self, scalar)) return false;
    // An escape can make a `$` too.
    if (scalar->end <= self->dollar && scalar->style != WF_DOUBLE_QUOTED) return true;
    // What an alias brings is out of order, so then `dollar` stays 0.
    if (scalar->end > self->dollar && !self->document.has_aliases) find_dollar(self, scalar->end);
    return read_dollars(self, scalar, names, bytes);
}

static bool allow_expression(const reader *self, const wf_node *scalar, unsigned names) {
    return names ||
           wf_fail(self->engine, WF_AT_NODE, scalar, "A template expression is not allowed in this context");
}

static inline __attribute__((always_inline)) bool read_scalar_value(reader *self, wf_node *scalar,
                                                                    const wf_rule *rule, unsigned names) {
    size_t bytes = 0;
    if (!read_scalar(self, scalar, names, &bytes)) return false;
    if (wf_is_literal(scalar)) {
        if (!wf_fit_literal(self->engine, scalar, rule, self->document.arena)) return false;
        if (scalar->kind == LOCKSTEP_WORKFLOW_STRING) bytes = string_bytes(self, wf_text(scalar));
    } else if (scalar->kind == LOCKSTEP_WORKFLOW_INSERT) {
        return wf_fail(self->engine, WF_AT_NODE, scalar, "Unexpected value '${{ insert }}'");
    } else if (!allow_expression(self, scalar, names)) {
        return false;
    }
    return charge(self, bytes, scalar);
}

static inline void label(wf_node *node, wf_rule_id rule, unsigned names) {
    node->rule = (uint8_t)rule;
    node->flags = (uint8_t)(names / INSIDE_JOB * WF_IN_JOB);
}

// Most keys are a field that is in its place, and so plain text. Otherwise returns NO_RULE.
static inline wf_rule_id guess_field(const reader *self, const wf_node *key, wf_keys *keys) {
    if (keys->rule->other || !key->length || key->tag || key[1].kind == WF_FAULT) return NO_RULE;
    size_t place = self->engine->fields.places[keys->rule - wf_rules][wf_slot_of(wf_text(key))];
    lockstep_text name = keys->rule->fields[place].name;
    return name.length == key->length && ls_same_short_bytes(name.data, key->as.text, name.length)
               ? wf_keys_take(keys, place)
               : NO_RULE;
}

// Returns the rule of the key's value, or NO_RULE.
static inline wf_rule_id read_key(reader *self, wf_node *key, wf_keys *keys, unsigned names) {
    size_t bytes = 0;
    label(key, RULE_STRING, names);
    wf_rule_id rule = guess_field(self, key, keys);
    if (rule) return charge(self, WF_STRING_BYTES + 2 * (size_t)key->length, key) ? rule : NO_RULE;
    if (!read_scalar(self, key, names, &bytes)) return NO_RULE;
    if (!wf_is_literal(key)) {
        if (allow_expression(self, key, names)) rule = keys->rule->fields ? RULE_ANY : keys->rule->other;
    } else if (key->kind == LOCKSTEP_WORKFLOW_STRING || wf_make_string(key, self->document.arena)) {
        rule = wf_keys_add(keys, self->engine, key);
        bytes = string_bytes(self, wf_text(key));
    }
    return rule && charge(self, bytes, key) ? rule : NO_RULE;
}

// These return the node after the one that they read, or NULL.

static wf_node *read_collection(reader *self, wf_node *collection, const wf_rule *rule, unsigned names);

static inline __attribute__((always_inline)) wf_node *read_value(reader *self, wf_node *node, wf_rule_id id,
                                                                 unsigned names) {
    const wf_rule *rule = &wf_rules[id];
    names |= rule->names;
    label(node, id, names);
    if (wf_is_collection(node)) return read_collection(self, node, rule, names);
    return read_scalar_value(self, node, rule, names) ? node + 1 : NULL;
}

static wf_node *read_items(reader *self, wf_node *sequence, const wf_rule *rule, unsigned names) {
    wf_node *item = sequence + 1;
    for (wf_node *next; item->kind != WF_END; item = next) {
        if (!(next = read_value(self, item, rule->item, names))) return NULL;
        sequence->flags |= item->flags & WF_HAS_EXPRESSION;
    }
    return item;
}

static wf_node *read_members(reader *self, wf_node *mapping, const wf_rule *rule, unsigned names) {
    wf_keys keys;
    wf_keys_begin(&keys, rule, &self->engine->arena);
    bool has_expression_key = false; // which may give any key that is missing
    wf_node *key = mapping + 1;
    for (wf_node *next; key->kind == LOCKSTEP_WORKFLOW_STRING; key = next) {
        wf_rule_id value_rule = read_key(self, key, &keys, names);
        if (!value_rule || !(next = read_value(self, key + 1, value_rule, names))) return NULL;
        has_expression_key |= !wf_is_literal(key);
        mapping->flags |= (key->flags | key[1].flags) & WF_HAS_EXPRESSION;
    }
    if (!has_expression_key && !keys.has_required && rule->fields &&
        !wf_keys_end(&keys, self->engine, mapping))
        return NULL;
    return key->kind == WF_END || wf_fail(self->engine, WF_IN_FILE, key, "Expected mapping end") ? key : NULL;
}

static wf_node *read_collection(reader *self, wf_node *collection, const wf_rule *rule, unsigned names) {
    wf_engine *engine = self->engine;
    if (!look_past(self, collection) ||
        (self->depth == LOCKSTEP_WORKFLOW_MAX_DEPTH &&
         !wf_fail(engine, WF_IN_FILE, collection, WF_TOO_DEEP)) ||
        !charge(self, 0, collection) || !wf_fit_collection(engine, collection, rule) ||
        !ls_meter_enter(&engine->meter))
        return NULL;
    self->depth++;
    wf_node *end = collection->kind == LOCKSTEP_WORKFLOW_SEQUENCE
                       ? read_items(self, collection, rule, names)
                       : read_members(self, collection, rule, names);
    self->depth--;
    ls_meter_leave(&engine->meter);
    return end && look_past(self, end) ? end + 1 : NULL;
}

bool wf_read_file(wf_load *self, lockstep_text text) {
    wf_engine *engine = self->engine;
    lockstep_workflow *workflow = self->workflow;
    uint8_t index = (uint8_t)(workflow->file_count - 1);
    reader work = {.engine = engine};
    if (!wf_document_read(engine, text, index, &workflow->arena, &work.document) ||
        !wf_document_expand(engine, &work.document))
        return false;
    workflow->files[index].source = work.document.source;
    wf_node *root = work.document.nodes;
    if (root->kind == WF_FAULT) return wf_document_fail(engine, &work.document);
    size_t before = engine->memory;
    const wf_node *end = read_value(&work, root, RULE_WORKFLOW, 0);
    workflow->files[index].root = root;
    workflow->files[index].memory = engine->memory - before;
    return end && look_past(&work, end);
}
