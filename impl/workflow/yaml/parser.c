// Tokens to nodes, by recursive descent.
//
// It looks at a token only when the reference does, and adds each node before it looks any further.
// So a fault lands between the same two nodes.
#include "glance.h"

#include "base/table.h"

typedef struct parser {
    wf_document *document;
    ls_meter *meter;
    wf_scanner scanner;
    wf_token *token, *limit; // the ready ones
    const wf_token *idle_at; // `limit`, if the scanner holds no more than those; or NULL
    wf_glance glance;
    uint32_t text_end; // of the latest token that was written in the source
    size_t level;
    ls_table anchors;  // of `anchor`
    ls_table prefixes; // of lockstep_text, by handle
} parser;

typedef struct anchor {
    uint16_t number, node;
} anchor;

typedef enum position {
    IN_FLOW,
    IN_SEQUENCE, // a block one, or at the root
    IN_MAPPING   // a block one, where a sequence needs no indentation
} position;

// On the path of every line.
#define HOT static inline __attribute__((always_inline))

#define BIT(kind) (1U << (kind))

static bool parse_node(parser *self, position where);

// ---- Tokens ----

static void refill(parser *self) {
    wf_scanner_refill(&self->scanner);
    self->token = self->scanner.tokens;
    self->limit = self->token + self->scanner.ready;
    self->idle_at = wf_is_idle(&self->scanner) ? self->limit : NULL;
}

static inline wf_token_kind peek(parser *self) {
    if (self->token == self->limit) refill(self);
    return self->token->kinds & WF_KIND_MASK;
}

static inline bool is_at(parser *self, unsigned kinds) {
    return BIT(peek(self)) & kinds;
}

// Passes the token that was peeked at.
static inline void skip(parser *self) {
    wf_token *token = self->token;
    if (token->kinds > WF_KIND_MASK) {
        token->kinds >>= WF_KIND_BITS;
        return;
    }
    if (token->kinds != TOKEN_BLOCK_END) self->text_end = token->end;
    self->token++;
}

// Where a `-`, `?`, `:`, `,` or bracket ends, for the reference.
static inline wf_mark indicator_end(const wf_token *token) {
    wf_mark end = token->start;
    end.column += token->kinds < TOKEN_DOCUMENT_END;
    return end;
}

static bool fail_at(parser *self, const wf_token *token, const char *problem) {
    wf_document *document = self->document;
    if (token->kinds == TOKEN_FAULT) {
        document->fault = self->scanner.fault;
        return false;
    }
    size_t end = token->kinds < TOKEN_DOCUMENT_END ? token->end : token->start.offset;
    document->fault = (wf_fault){problem, .shows_marks = true, .from = token->start,
                                 .to = wf_mark_after(document->source, token->start, end)};
    return false;
}

static bool fail(parser *self, const char *problem) {
    return fail_at(self, self->token, problem);
}

// False if the next token is a fault. Whatever is decided by that token's absence must ask first.
static inline bool is_sound(parser *self) {
    return peek(self) != TOKEN_FAULT || fail(self, NULL);
}

// ---- Nodes ----

static inline wf_node *add(parser *self, int kind, wf_mark start) {
    wf_node *node = wf_document_add(self->document, start);
    if (node) {
        *node = (wf_node){.as.text = "",
                          .size = 1,
                          .start = start,
                          .end = self->text_end,
                          .kind = (uint8_t)kind,
                          .file = self->document->file};
    }
    return node;
}

// A scalar that is not written at all. The reference gives it a line and a column; its bytes are here.
static bool add_empty(parser *self, wf_mark place) {
    place.offset = self->text_end;
    return add(self, LOCKSTEP_WORKFLOW_STRING, place);
}

static bool add_empty_here(parser *self) {
    return is_sound(self) && add_empty(self, self->token->start);
}

HOT bool add_end(parser *self) {
    wf_document *document = self->document;
    if (document->count + 1 >= document->capacity && !wf_document_grow(document, wf_here(&self->scanner)))
        return false;
    document->nodes[document->count++] = (wf_node){.size = 1, .kind = WF_END};
    return true;
}

static inline wf_node *add_text(parser *self, const wf_token *token, wf_mark start) {
    self->text_end = token->end;
    wf_node *node = add(self, LOCKSTEP_WORKFLOW_STRING, start);
    if (node) {
        node->as.text = token->text;
        node->length = token->length;
        node->style = token->detail;
    }
    return node;
}

static inline wf_node *add_scalar(parser *self, wf_mark start) {
    return add_text(self, self->token++, start);
}

// `node` is the latest one, and `parse_contents` reads its children.
HOT bool fill(parser *self, wf_node *node, bool parse_contents(parser *)) {
    if (!node) return false;
    wf_document *document = self->document;
    if (self->text_end < node->start.offset) node->end = self->text_end = node->start.offset;
    if (self->level == WF_MAX_LEVELS) return wf_document_stop(document, WF_TOO_DEEP, node->start);
    if (self->level == self->meter->budget.max_depth) return ls_meter_stop(self->meter, LOCKSTEP_STOP_DEPTH);
    size_t index = document->count - 1;
    self->level++;
    bool is_whole = parse_contents(self) && add_end(self);
    self->level--;
    wf_node *filled = &document->nodes[index];
    filled->size = (uint32_t)(document->count - index);
    filled->end = self->text_end;
    return is_whole;
}

// ---- Block collections ----

enum { ENDS_MEMBER = BIT(TOKEN_KEY) | BIT(TOKEN_VALUE) | BIT(TOKEN_BLOCK_END) };

static bool parse_entries(parser *self);
static bool parse_members(parser *self);

HOT wf_sight glance(parser *self) {
    if (self->token != self->idle_at) return SEES_NOTHING;
    return wf_glance_ahead(&self->scanner, &self->glance);
}

// How much further what was seen is indented than the innermost block.
static inline int32_t extra_indent(const parser *self) {
    return wf_column(&self->scanner) - self->scanner.indent;
}

static bool parse_optional_node(parser *self, wf_mark place, unsigned enders, position where) {
    return is_at(self, enders) ? add_empty(self, place) : parse_node(self, where);
}

// The node after an indicator that ends at `end`. It is empty if one of `enders` comes.
HOT bool parse_block_node(parser *self, wf_mark end, unsigned enders, position where) {
    wf_sight sight = glance(self);
    if (!sight || extra_indent(self) <= 0) return parse_optional_node(self, end, enders, where);
    wf_scanner *scanner = &self->scanner;
    int kind = sight == SEES_KEY ? LOCKSTEP_WORKFLOW_MAPPING : LOCKSTEP_WORKFLOW_SEQUENCE;
    return wf_push_indent(scanner, wf_column(scanner)) &&
           fill(self, add(self, kind, wf_here(scanner)), sight == SEES_KEY ? parse_members : parse_entries);
}

// Passes the indicator that was peeked at, and reads the node after it.
static bool parse_after_indicator(parser *self, unsigned enders, position where) {
    wf_mark end = indicator_end(self->token);
    skip(self);
    return parse_block_node(self, end, enders, where);
}

// The same for one that was seen. Returns where it ends.
static inline wf_mark pass_indicator(parser *self) {
    self->scanner.at = self->glance.indicator + 1;
    wf_mark end = wf_here(&self->scanner);
    self->text_end = end.offset;
    return end;
}

// A plain scalar on one line.
HOT bool add_written(parser *self, lockstep_text text, wf_mark start) {
    wf_node *node = wf_document_add(self->document, start);
    uint32_t length = (uint32_t)text.length;
    if (node)
        *node = (wf_node){{text.data},
                          length,
                          1,
                          start,
                          start.offset + length,
                          .kind = LOCKSTEP_WORKFLOW_STRING,
                          .file = self->document->file};
    return node;
}

HOT bool parse_seen_member(parser *self) {
    wf_scanner *scanner = &self->scanner;
    const char *key = scanner->at;
    const char *colon = self->glance.indicator;
    uint32_t length = (uint32_t)(colon - key);
    wf_mark start = wf_here(scanner);
    wf_mark end = {start.offset + length + 1, start.line, start.column + length + 1};
    wf_mark value = {end.offset + 1, end.line, end.column + 1};
    if (!add_written(self, ls_text(key, length), start)) return false;
    self->text_end = end.offset;
    scanner->at = colon + 1;
    wf_scalar_scanner *scan = wf_scanner_of_value(colon + 1);
    scanner->allows_key = scan == wf_scan_block;
    if (!scan) return parse_block_node(self, end, ENDS_MEMBER, IN_MAPPING);
    lockstep_text line =
        scan == wf_scan_plain ? wf_take_rest_of_line(scanner, colon + 2) : (lockstep_text){0};
    if (line.length) {
        self->text_end = value.offset + (uint32_t)line.length;
        return add_written(self, line, value);
    }
    scanner->at++;
    wf_token token = {.start = value};
    if (scan(scanner, &token)) return add_text(self, &token, value);
    self->document->fault = scanner->fault;
    return false;
}

HOT bool close_block(parser *self, wf_sight sight, const char *problem) {
    if (sight && extra_indent(self) < 0) {
        wf_pop_indent(&self->scanner);
        return true;
    }
    if (peek(self) != TOKEN_BLOCK_END) return fail(self, problem);
    skip(self);
    return true;
}

// Reads entries while there are any, and sets `*sight` to what follows them.
static inline bool parse_each_entry(parser *self, unsigned enders, wf_sight *sight) {
    for (;;) {
        if ((*sight = glance(self)) == SEES_ENTRY && extra_indent(self) == 0) {
            if (!parse_block_node(self, pass_indicator(self), enders, IN_SEQUENCE)) return false;
        } else if (*sight && extra_indent(self) <= 0) {
            return true;
        } else if (peek(self) != TOKEN_ENTRY) {
            *sight = SEES_NOTHING;
            return is_sound(self);
        } else if (!parse_after_indicator(self, enders, IN_SEQUENCE)) {
            return false;
        }
    }
}

static bool parse_entries(parser *self) {
    wf_sight sight = SEES_NOTHING;
    return parse_each_entry(self, BIT(TOKEN_ENTRY) | BIT(TOKEN_BLOCK_END), &sight) &&
           close_block(self, sight, "While parsing a block collection, did not find expected '-' indicator.");
}

static bool parse_unindented_sequence(parser *self) {
    wf_sight sight = SEES_NOTHING;
    return parse_each_entry(self, BIT(TOKEN_ENTRY) | ENDS_MEMBER, &sight);
}

static bool parse_member(parser *self) {
    return parse_after_indicator(self, ENDS_MEMBER, IN_MAPPING) &&
           (peek(self) == TOKEN_VALUE ? parse_after_indicator(self, ENDS_MEMBER, IN_MAPPING)
                                      : add_empty_here(self));
}

static bool parse_members(parser *self) {
    static const char problem[] = "While parsing a block mapping, did not find expected key.";
    for (;;) {
        wf_sight sight = glance(self);
        if (sight == SEES_KEY && extra_indent(self) == 0) {
            if (!parse_seen_member(self)) return false;
        } else if (sight && extra_indent(self) < 0) {
            return close_block(self, sight, problem);
        } else if (peek(self) != TOKEN_KEY) {
            return close_block(self, SEES_NOTHING, problem);
        } else if (!parse_member(self)) {
            return false;
        }
    }
}

static bool parse_block_sequence(parser *self) {
    skip(self);
    return parse_entries(self);
}

static bool parse_block_mapping(parser *self) {
    skip(self);
    return parse_members(self);
}

// ---- Flow collections ----

static bool parse_flow_value(parser *self, wf_token_kind closer) {
    if (peek(self) != TOKEN_VALUE) return add_empty_here(self);
    skip(self);
    return is_at(self, BIT(TOKEN_COMMA) | BIT(closer)) ? add_empty_here(self) : parse_node(self, IN_FLOW);
}

// The `a: b` of `[a: b]`. After an empty key, the reference drops the next token, whatever it is.
static bool parse_pair(parser *self) {
    skip(self);
    if (is_at(self, BIT(TOKEN_VALUE) | BIT(TOKEN_COMMA) | BIT(TOKEN_CLOSE_BRACKET))) {
        wf_mark end = indicator_end(self->token);
        skip(self);
        if (!add_empty(self, end)) return false;
    } else if (!parse_node(self, IN_FLOW)) {
        return false;
    }
    return parse_flow_value(self, TOKEN_CLOSE_BRACKET) && is_sound(self);
}

static bool parse_flow_item(parser *self) {
    if (peek(self) != TOKEN_KEY) return parse_node(self, IN_FLOW);
    // The reference puts such a mapping at line 1, column 1.
    return fill(self, add(self, LOCKSTEP_WORKFLOW_MAPPING, (wf_mark){self->token->start.offset, 1, 1}),
                parse_pair);
}

static bool parse_flow_member(parser *self) {
    if (peek(self) != TOKEN_KEY) return parse_node(self, IN_FLOW) && add_empty_here(self);
    skip(self);
    bool is_empty = is_at(self, BIT(TOKEN_VALUE) | BIT(TOKEN_COMMA) | BIT(TOKEN_CLOSE_BRACE));
    return (is_empty ? add_empty_here(self) : parse_node(self, IN_FLOW)) &&
           parse_flow_value(self, TOKEN_CLOSE_BRACE);
}

static bool parse_flow(parser *self, bool parse_one(parser *), wf_token_kind closer, const char *problem) {
    skip(self);
    while (peek(self) != closer) {
        if (!parse_one(self)) return false;
        if (peek(self) == closer) break;
        if (peek(self) != TOKEN_COMMA) return fail(self, problem);
        skip(self);
    }
    skip(self);
    return true;
}

static bool parse_flow_sequence(parser *self) {
    return parse_flow(self, parse_flow_item, TOKEN_CLOSE_BRACKET,
                      "While parsing a flow sequence, did not find expected ',' or ']'.");
}

static bool parse_flow_mapping(parser *self) {
    return parse_flow(self, parse_flow_member, TOKEN_CLOSE_BRACE,
                      "While parsing a flow mapping,  did not find expected ',' or '}'.");
}

// ---- Anchors and tags ----

static lockstep_text text_of(const wf_token *token) {
    return ls_text(token->text, token->length);
}

static bool parse_alias(parser *self) {
    wf_token token = *self->token;
    const anchor *target = ls_table_find(&self->anchors, text_of(&token));
    if (!target) {
        fail(self, "Unknown anchor");
        self->document->fault.name = text_of(&token);
        return self->document->fault.shows_marks = false;
    }
    wf_node *node = add_scalar(self, token.start);
    if (!node) return false;
    node->kind = LOCKSTEP_WORKFLOW_ALIAS;
    node->style = WF_PLAIN;
    node->anchor = target->node;
    self->document->has_aliases = true;
    return true;
}

static bool set_anchor(parser *self, wf_node *node, lockstep_text name) {
    anchor *entry = ls_table_find(&self->anchors, name);
    if (!entry) {
        if (!(entry = ls_table_add(&self->anchors, self->scanner.scratch, name, sizeof *entry))) return false;
        entry->number = (uint16_t)++self->document->anchor_count;
    }
    entry->node = (uint16_t)(node - self->document->nodes);
    node->anchor = entry->number;
    return true;
}

// Splits the text of a tag or of a %TAG directive. Returns the handle.
static lockstep_text split_handle(const wf_token *token, lockstep_text *rest) {
    lockstep_text text = text_of(token);
    size_t length = token->detail == HANDLE_NAMED ? ls_text_find(text, 1, LS_TEXT("!")) + 1 : token->detail;
    *rest = ls_text_slice(text, length, text.length);
    return ls_text_slice(text, 0, length);
}

typedef struct tag_name {
    lockstep_text prefix, suffix;
} tag_name;

static bool look_up_tag(parser *self, const wf_token *token, tag_name *name) {
    lockstep_text handle = split_handle(token, &name->suffix);
    const lockstep_text *declared = ls_table_find(&self->prefixes, handle);
    if (declared) {
        name->prefix = *declared;
    } else if (handle.length > 2) {
        return fail_at(self, token, "While parsing a node, find undefined tag handle.");
    } else {
        name->prefix = handle.length == 2 ? LS_TEXT("tag:yaml.org,2002:") : handle;
    }
    return true;
}

// The runner ignores the tags of collections, and gets no further than the first unknown tag of a scalar.
static bool set_tag(parser *self, wf_node *scalar, tag_name name) {
    size_t length = name.prefix.length + name.suffix.length;
    scalar->tag = WF_TAG_OTHER;
    for (int tag = WF_TAG_STR; tag < WF_TAG_OTHER; tag++) {
        lockstep_text known = ls_text_of(wf_tag_names[tag]);
        if (known.length != length || !ls_text_starts_with(known, name.prefix) ||
            !ls_text_ends_with(known, name.suffix))
            continue;
        scalar->tag = (uint8_t)tag;
        return true;
    }
    if (self->document->other_tag.data) return true;
    char *joined = ls_arena_allocate(self->scanner.scratch, length);
    if (!joined) return false;
    memcpy(joined, name.prefix.data, name.prefix.length);
    memcpy(joined + name.prefix.length, name.suffix.data, name.suffix.length);
    self->document->other_tag = ls_text(joined, length);
    return true;
}

// ---- Any node ----

typedef bool contents_parser(parser *self);

static inline contents_parser *parser_of_collection(wf_token_kind token, position where, int *kind) {
    *kind = token == TOKEN_BLOCK_MAPPING || token == TOKEN_OPEN_BRACE ? LOCKSTEP_WORKFLOW_MAPPING
                                                                      : LOCKSTEP_WORKFLOW_SEQUENCE;
    switch (token) {
    case TOKEN_OPEN_BRACKET: return parse_flow_sequence;
    case TOKEN_OPEN_BRACE: return parse_flow_mapping;
    case TOKEN_BLOCK_SEQUENCE: return where != IN_FLOW ? parse_block_sequence : NULL;
    case TOKEN_BLOCK_MAPPING: return where != IN_FLOW ? parse_block_mapping : NULL;
    case TOKEN_ENTRY: return where == IN_MAPPING ? parse_unindented_sequence : NULL;
    default: return NULL;
    }
}

// A node that begins with an anchor, a tag or both.
static bool parse_labelled_node(parser *self, position where) {
    wf_mark start = self->token->start;
    wf_token name = {0};
    wf_token tag = {0};
    while (is_at(self, (name.kinds ? 0 : BIT(TOKEN_ANCHOR)) | (tag.kinds ? 0 : BIT(TOKEN_TAG)))) {
        *(peek(self) == TOKEN_ANCHOR ? &name : &tag) = *self->token;
        skip(self);
        if (name.kinds && tag.kinds) break;
    }
    // With both in hand, the reference checks the tag's handle before it looks any further.
    if (!(name.kinds && tag.kinds) && !is_sound(self)) return false;
    tag_name tag_text = {0};
    if ((tag.kinds && !look_up_tag(self, &tag, &tag_text)) || !is_sound(self)) return false;

    int kind = 0;
    contents_parser *parse_contents = parser_of_collection(peek(self), where, &kind);
    wf_node *node = peek(self) == TOKEN_SCALAR
                        ? add_scalar(self, start)
                        : add(self, parse_contents ? kind : LOCKSTEP_WORKFLOW_STRING, start);
    if (!node || (name.kinds && !set_anchor(self, node, text_of(&name)))) return false;
    if (parse_contents) return fill(self, node, parse_contents);
    return !tag.kinds || set_tag(self, node, tag_text);
}

static bool parse_other_node(parser *self, position where) {
    wf_token_kind token = peek(self);
    int kind = 0;
    contents_parser *parse_contents = parser_of_collection(token, where, &kind);
    if (parse_contents) return fill(self, add(self, kind, self->token->start), parse_contents);
    if (token == TOKEN_ALIAS) return parse_alias(self);
    if (token == TOKEN_ANCHOR || token == TOKEN_TAG) return parse_labelled_node(self, where);
    return fail(self, "While parsing a node, did not find expected node content.");
}

static inline bool parse_node(parser *self, position where) {
    if (peek(self) == TOKEN_SCALAR) return add_scalar(self, self->token->start);
    return parse_other_node(self, where);
}

// ---- Documents ----

enum {
    DIRECTIVES = BIT(TOKEN_VERSION_DIRECTIVE) | BIT(TOKEN_TAG_DIRECTIVE),
    BOUNDARIES = DIRECTIVES | BIT(TOKEN_DOCUMENT_START) | BIT(TOKEN_DOCUMENT_END) | BIT(TOKEN_STREAM_END)
};

// Directives, and the `---` that must follow them.
static bool parse_document_start(parser *self) {
    self->prefixes = (ls_table){0};
    for (bool has_version = false; is_at(self, DIRECTIVES); skip(self)) {
        if (peek(self) == TOKEN_VERSION_DIRECTIVE) {
            if (has_version) return fail(self, "Found duplicate %YAML directive.");
            if (!self->token->detail) return fail(self, "Found incompatible YAML document.");
            has_version = true;
            continue;
        }
        lockstep_text prefix;
        lockstep_text handle = split_handle(self->token, &prefix);
        if (ls_table_find(&self->prefixes, handle)) return fail(self, "Found duplicate %TAG directive.");
        lockstep_text *entry = ls_table_add(&self->prefixes, self->scanner.scratch, handle, sizeof *entry);
        if (!entry) return false;
        *entry = prefix;
    }
    return peek(self) == TOKEN_DOCUMENT_START || fail(self, "Did not find expected <document start>.");
}

static bool parse_root(parser *self) {
    if (peek(self) == TOKEN_STREAM_END)
        return wf_document_stop(self->document, "Expected document start parse event", self->token->start);
    if (!is_at(self, DIRECTIVES | BIT(TOKEN_DOCUMENT_START))) return parse_node(self, IN_SEQUENCE);
    if (!parse_document_start(self)) return false;
    skip(self);
    if (!is_at(self, BOUNDARIES)) return parse_node(self, IN_SEQUENCE);
    return add_empty(self, wf_mark_after(self->document->source, self->token->start, self->token->end));
}

// The ends of the document and of the stream count as a node each.
static bool parse_stream(parser *self) {
    if (!parse_root(self) || !is_sound(self) || !add_end(self)) return false;
    while (peek(self) == TOKEN_DOCUMENT_END) skip(self);
    if (peek(self) == TOKEN_STREAM_END) return add_end(self);
    return parse_document_start(self) &&
           wf_document_stop(self->document, "Expected stream end parse event", self->token->start);
}

void wf_parse(wf_engine *engine, wf_document *document, char *out) {
    parser self = {.document = document, .meter = &engine->meter};
    if (wf_scanner_init(&self.scanner, document, &engine->arena, out)) parse_stream(&self);
}
