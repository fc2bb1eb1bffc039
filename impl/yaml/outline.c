#include "yaml/outline.h"

#define ONE_OF(a, b) (1U << (a) | 1U << (b))

// What an open collection, or the document, waits for.
enum {
    AWAIT_FIRST_TOKEN,
    AWAIT_DIRECTIVE,
    AWAIT_TOKEN_AFTER_DOCUMENT,
    AWAIT_DASH,
    AWAIT_UNINDENTED_DASH, // in a sequence at the column of the mapping that holds it
    AWAIT_BLOCK_KEY,
    AWAIT_BLOCK_COLON,
    AWAIT_FLOW_ITEM,
    AWAIT_ITEM_COMMA,
    AWAIT_PAIR_COLON, // in the one-member mapping of [a: b]
    AWAIT_PAIR_END,
    AWAIT_FLOW_KEY,
    AWAIT_FLOW_COLON,
    AWAIT_MISSING_VALUE,
    AWAIT_MEMBER_COMMA,
};

// Where a gap is, which decides the collections that can fill it.
enum { NO_GAP, IN_FLOW, IN_PAIR_KEY, IN_BLOCK, IN_BLOCK_MAPPING };

// What became of a token.
typedef enum progress { STOPPED, TAKEN, OFFER_AGAIN } progress;

const char *const yaml_tag_names[TAG_COUNT] = {
    "", "", "merge", "binary", "str", "null", "bool", "int", "float", "timestamp",
};

static const lockstep_text standard_prefix = LS_TEXT_INIT("tag:yaml.org,2002:");

// Go counts these lines from 0.
static progress refuse(yaml_outline *self, const yaml_token *token, const char *problem) {
    size_t line = token->line;
    if (line) {
        yaml_fail(self->job, line + 1, "line %zu: %s", line, problem);
    } else {
        yaml_fail(self->job, 1, "%s", problem);
    }
    return STOPPED;
}

// ---- Tags and directives ----

static lockstep_text handle_of(const yaml_outline *self, const yaml_token *token) {
    return ls_text(self->text + token->handle_start, token->handle_length);
}

static yaml_tag classify_tag(lockstep_text prefix, lockstep_text suffix) {
    char joined[32];
    lockstep_text tag = {joined, prefix.length + suffix.length};
    if (tag.length > sizeof joined) return TAG_OTHER;
    memcpy(joined, prefix.data, prefix.length);
    memcpy(joined + prefix.length, suffix.data, suffix.length);
    if (ls_text_is(tag, "!")) return TAG_MERGE;
    if (!ls_text_starts_with(tag, standard_prefix)) return TAG_OTHER;
    for (yaml_tag known = TAG_MERGE; known < TAG_COUNT; known++)
        if (ls_text_is(ls_text_slice(tag, standard_prefix.length, tag.length), yaml_tag_names[known]))
            return known;
    return TAG_OTHER;
}

static bool resolve_tag(yaml_outline *self, const yaml_token *token, uint8_t *out) {
    lockstep_text prefix = handle_of(self, token);
    const lockstep_text *declared = ls_table_find(&self->handles, prefix);
    if (declared) {
        prefix = *declared;
    } else if (prefix.length == 2) {
        prefix = standard_prefix;
    } else if (prefix.length > 2) {
        return refuse(self, token, "found undefined tag handle");
    }
    *out = classify_tag(prefix, token->text);
    return true;
}

static progress take_directive(yaml_outline *self, const yaml_token *token) {
    if (token->kind == TOKEN_VERSION_DIRECTIVE) {
        if (self->has_version) return refuse(self, token, "found duplicate %YAML directive");
        self->has_version = true;
        return ls_text_is(token->text, "1.1") ? TAKEN
                                              : refuse(self, token, "found incompatible YAML document");
    }
    if (ls_table_find(&self->handles, handle_of(self, token)))
        return refuse(self, token, "found duplicate %TAG directive");
    lockstep_text *prefix =
        ls_table_add(&self->handles, &self->table_arena, handle_of(self, token), sizeof *prefix);
    if (!prefix) return STOPPED;
    *prefix = token->text;
    return TAKEN;
}

// ---- Nodes ----

static bool attach_properties(yaml_outline *self, yaml_node *node) {
    yaml_gap *gap = &self->gap;
    if (gap->has_tag) {
        if (!resolve_tag(self, &gap->tag, &node->tag)) return false;
        node->start = gap->tag.start;
    }
    if (gap->has_anchor) {
        uint32_t *anchor = ls_table_find(&self->anchors, gap->anchor.text);
        if (!anchor)
            anchor = ls_table_add(&self->anchors, &self->table_arena, gap->anchor.text, sizeof *anchor);
        if (!anchor) return false;
        *anchor = (uint32_t)self->nodes.count - 1;
        if (gap->anchor.start < node->start) node->start = gap->anchor.start;
    }
    gap->has_anchor = gap->has_tag = false;
    return true;
}

// Fills the gap, if there is one, with `node`.
static inline bool add(yaml_outline *self, yaml_node node) {
    self->gap.context = NO_GAP;
    if (!YAML_PUSH(self->job->meter, self->nodes, node)) return false;
    return !(self->gap.has_anchor || self->gap.has_tag) || attach_properties(self, YAML_TOP(self->nodes));
}

static progress add_empty(yaml_outline *self, const yaml_token *next) {
    yaml_node node = {.text = "", .start = self->last_end, .end = self->last_end, .line = next->line};
    return add(self, node) ? OFFER_AGAIN : STOPPED;
}

static inline yaml_node leaf(const yaml_token *token, yaml_node_kind kind, yaml_tag tag) {
    return (yaml_node){.text = token->text.data,
                       .length = (uint32_t)token->text.length,
                       .start = token->start,
                       .end = token->end,
                       .line = token->line,
                       .kind = kind,
                       .tag = tag};
}

static progress add_alias(yaml_outline *self, const yaml_token *token) {
    const uint32_t *anchor = ls_table_find(&self->anchors, token->text);
    if (!anchor) {
        yaml_fail(self->job, token->line + 1, "unknown anchor '%.*s' referenced",
                  LS_PRINTF_TEXT(token->text));
        return STOPPED;
    }
    yaml_node node = leaf(token, NODE_ALIAS, TAG_NONE);
    node.target = *anchor;
    return add(self, node) ? TAKEN : STOPPED;
}

static progress open_collection(yaml_outline *self, const yaml_token *token, yaml_node_kind kind,
                                uint8_t awaits) {
    yaml_open_node open = {(uint32_t)self->nodes.count, awaits};
    yaml_node node = {
        .start = token->start, .line = token->line, .kind = kind, .is_flow = awaits >= AWAIT_FLOW_ITEM};
    ls_meter *meter = self->job->meter;
    return add(self, node) && ls_meter_enter(meter) && YAML_PUSH(meter, self->open, open) ? TAKEN : STOPPED;
}

static progress close_collection(yaml_outline *self, uint32_t end, progress outcome) {
    yaml_node *node = &self->nodes.items[self->open.items[--self->open.count].node];
    node->after = (uint32_t)self->nodes.count;
    node->end = end;
    ls_meter_leave(self->job->meter);
    return outcome;
}

static inline progress fill_gap(yaml_outline *self, yaml_token_kind kind, const yaml_token *token) {
    yaml_gap *gap = &self->gap;
    bool is_bare = !gap->has_anchor && !gap->has_tag;
    switch (kind) {
    case TOKEN_PLAIN:
    case TOKEN_STRING:
        return add(self, leaf(token, NODE_SCALAR, kind == TOKEN_PLAIN ? TAG_NONE : TAG_OTHER)) ? TAKEN
                                                                                               : STOPPED;
    case TOKEN_ALIAS:
        if (!is_bare) break;
        return add_alias(self, token);
    case TOKEN_ANCHOR:
        if (gap->has_anchor) break;
        gap->has_anchor = true;
        gap->anchor = *token;
        return TAKEN;
    case TOKEN_TAG:
        if (gap->has_tag) break;
        gap->has_tag = true;
        gap->tag = *token;
        return TAKEN;
    case TOKEN_OPEN_BRACKET: return open_collection(self, token, NODE_SEQUENCE, AWAIT_FLOW_ITEM);
    case TOKEN_OPEN_BRACE: return open_collection(self, token, NODE_MAPPING, AWAIT_FLOW_KEY);
    case TOKEN_INDENT_SEQUENCE:
        if (gap->context < IN_BLOCK) break;
        return open_collection(self, token, NODE_SEQUENCE, AWAIT_DASH);
    case TOKEN_INDENT_MAPPING:
        if (gap->context < IN_BLOCK) break;
        return open_collection(self, token, NODE_MAPPING, AWAIT_BLOCK_KEY);
    case TOKEN_DASH:
        if (gap->context != IN_BLOCK_MAPPING) break;
        return open_collection(self, token, NODE_SEQUENCE, AWAIT_UNINDENTED_DASH) ? OFFER_AGAIN : STOPPED;
    default: break;
    }
    if (!is_bare) return add_empty(self, token);
    if (!(gap->empty_before & 1U << kind)) return refuse(self, token, "did not find expected node content");
    // After the "?" of an empty key in brackets, Go loses a token.
    bool is_lost = gap->context == IN_PAIR_KEY;
    progress outcome = add_empty(self, token);
    return outcome && is_lost ? TAKEN : outcome;
}

// ---- Collections ----

// Makes a node due. Once it is complete, the collection awaits `then`.
static inline progress expect(yaml_outline *self, uint8_t context, uint32_t empty_before, uint8_t then) {
    self->gap.context = context;
    self->gap.empty_before = empty_before;
    YAML_TOP(self->open)->awaits = then;
    return TAKEN;
}

// The same, where the token at hand has to start the node.
static progress expect_here(yaml_outline *self, uint8_t context, uint8_t then) {
    expect(self, context, 0, then);
    return OFFER_AGAIN;
}

static progress move_on(yaml_outline *self, uint8_t then, progress outcome) {
    YAML_TOP(self->open)->awaits = then;
    return outcome;
}

static inline progress expect_value(yaml_outline *self, yaml_token_kind kind, const yaml_token *token,
                                    uint8_t context, uint32_t empty_before, uint8_t then) {
    if (kind == TOKEN_COLON) return expect(self, context, empty_before, then);
    return move_on(self, then, add_empty(self, token));
}

static progress continue_document(yaml_outline *self, uint8_t awaits, yaml_token_kind kind,
                                  const yaml_token *token) {
    const uint32_t directives = ONE_OF(TOKEN_VERSION_DIRECTIVE, TOKEN_TAG_DIRECTIVE);
    if (awaits == AWAIT_TOKEN_AFTER_DOCUMENT || (awaits == AWAIT_FIRST_TOKEN && kind == TOKEN_END)) {
        self->is_complete = true; // whatever the token is
        return STOPPED;
    }
    if (directives & 1U << kind) return move_on(self, AWAIT_DIRECTIVE, take_directive(self, token));
    if (kind == TOKEN_DOCUMENT_START)
        return expect(self, IN_BLOCK,
                      directives | ONE_OF(TOKEN_DOCUMENT_START, TOKEN_DOCUMENT_END) | 1U << TOKEN_END,
                      AWAIT_TOKEN_AFTER_DOCUMENT);
    if (awaits == AWAIT_DIRECTIVE) return refuse(self, token, "did not find expected <document start>");
    return expect_here(self, IN_BLOCK, AWAIT_TOKEN_AFTER_DOCUMENT);
}

static inline progress continue_collection(yaml_outline *self, yaml_token_kind kind,
                                           const yaml_token *token) {
    const uint32_t member_ends = ONE_OF(TOKEN_KEY, TOKEN_COLON) | 1U << TOKEN_DEDENT;
    const uint32_t item_ends = ONE_OF(TOKEN_COMMA, TOKEN_CLOSE_BRACKET);
    const uint32_t flow_member_ends = ONE_OF(TOKEN_COMMA, TOKEN_CLOSE_BRACE);
    uint8_t awaits = YAML_TOP(self->open)->awaits;
    switch (awaits) {
    case AWAIT_DASH:
        if (kind == TOKEN_DASH) return expect(self, IN_BLOCK, ONE_OF(TOKEN_DASH, TOKEN_DEDENT), awaits);
        if (kind == TOKEN_DEDENT) return close_collection(self, self->last_end, TAKEN);
        return refuse(self, token, "did not find expected '-' indicator");
    case AWAIT_UNINDENTED_DASH:
        if (kind == TOKEN_DASH) return expect(self, IN_BLOCK, member_ends | 1U << TOKEN_DASH, awaits);
        return close_collection(self, self->last_end, OFFER_AGAIN);
    case AWAIT_BLOCK_KEY:
        if (kind == TOKEN_KEY) return expect(self, IN_BLOCK_MAPPING, member_ends, AWAIT_BLOCK_COLON);
        if (kind == TOKEN_DEDENT) return close_collection(self, self->last_end, TAKEN);
        return refuse(self, token, "did not find expected key");
    case AWAIT_BLOCK_COLON:
        return expect_value(self, kind, token, IN_BLOCK_MAPPING, member_ends, AWAIT_BLOCK_KEY);

    case AWAIT_FLOW_ITEM:
        if (kind == TOKEN_CLOSE_BRACKET) return close_collection(self, token->end, TAKEN);
        if (kind != TOKEN_KEY) return expect_here(self, IN_FLOW, AWAIT_ITEM_COMMA);
        move_on(self, AWAIT_ITEM_COMMA, TAKEN);
        if (!open_collection(self, token, NODE_MAPPING, AWAIT_PAIR_COLON)) return STOPPED;
        return expect(self, IN_PAIR_KEY, item_ends | 1U << TOKEN_COLON, AWAIT_PAIR_COLON);
    case AWAIT_ITEM_COMMA:
        if (kind == TOKEN_COMMA) return move_on(self, AWAIT_FLOW_ITEM, TAKEN);
        if (kind == TOKEN_CLOSE_BRACKET) return close_collection(self, token->end, TAKEN);
        return refuse(self, token, "did not find expected ',' or ']'");
    case AWAIT_PAIR_COLON: return expect_value(self, kind, token, IN_FLOW, item_ends, AWAIT_PAIR_END);
    case AWAIT_PAIR_END: return close_collection(self, self->last_end, OFFER_AGAIN);

    case AWAIT_FLOW_KEY:
        if (kind == TOKEN_CLOSE_BRACE) return close_collection(self, token->end, TAKEN);
        if (kind != TOKEN_KEY) return expect_here(self, IN_FLOW, AWAIT_MISSING_VALUE);
        return expect(self, IN_FLOW, flow_member_ends | 1U << TOKEN_COLON, AWAIT_FLOW_COLON);
    case AWAIT_FLOW_COLON:
        return expect_value(self, kind, token, IN_FLOW, flow_member_ends, AWAIT_MEMBER_COMMA);
    case AWAIT_MISSING_VALUE: return move_on(self, AWAIT_MEMBER_COMMA, add_empty(self, token));
    case AWAIT_MEMBER_COMMA:
        if (kind == TOKEN_COMMA) return move_on(self, AWAIT_FLOW_KEY, TAKEN);
        if (kind == TOKEN_CLOSE_BRACE) return close_collection(self, token->end, TAKEN);
        return refuse(self, token, "did not find expected ',' or '}'");

    default: return continue_document(self, awaits, kind, token);
    }
}

bool yaml_outline_push(yaml_outline *self, yaml_token_kind kind, const yaml_token *token) {
    progress outcome = OFFER_AGAIN;
    while (outcome == OFFER_AGAIN)
        outcome = self->gap.context ? fill_gap(self, kind, token) : continue_collection(self, kind, token);
    if (kind != TOKEN_DEDENT && kind == token->kind) self->last_end = token->end;
    return outcome == TAKEN;
}

bool yaml_outline_begin(yaml_outline *self, const yaml_document *document) {
    ls_arena_free(&self->table_arena);
    self->table_arena = ls_arena_make(self->job->meter);
    self->anchors = self->handles = (ls_table){0};
    self->text = document->text.data;
    self->nodes.count = self->open.count = 0;
    self->last_end = 0;
    self->has_version = self->is_complete = false;
    return YAML_PUSH(self->job->meter, self->open, (yaml_open_node){.awaits = AWAIT_FIRST_TOKEN});
}

void yaml_outline_free(yaml_outline *self) {
    ls_arena_free(&self->table_arena);
    YAML_FREE(self->job->meter, self->nodes);
    YAML_FREE(self->job->meter, self->open);
}
