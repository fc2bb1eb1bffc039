#include "spans.h"

#include "base/utf8.h"
#include "yaml/layout.h"

// One document's outline. A collection that was still open at a fault has no span, but what it holds has.
typedef struct document_walk {
    const yaml_node *nodes;
    uint32_t count;
    const char *text;
    size_t offset; // of `text` in the source
    syntax *out;
} document_walk;

static void add(const document_walk *self, size_t start, size_t end, const char *rule, unsigned flags) {
    syntax_add(self->out, self->offset + start, self->offset + end, rule, flags);
}

// Skips white space and comments.
static size_t after_gap(const document_walk *self, size_t at) {
    for (;;) {
        at += strspn(self->text + at, " \t\r\n");
        if (self->text[at] != '#') return at;
        at += strcspn(self->text + at, "\r\n");
    }
}

static size_t after_property(const document_walk *self, size_t at) {
    return at + strcspn(self->text + at, self->text[at] == '&' ? " \t\r\n:,]}" : " \t\r\n");
}

// Adds the anchor and the tag that stand before `limit`, and returns where the content starts.
static size_t add_properties(const document_walk *self, size_t at, size_t limit) {
    while (at < limit && (self->text[at] == '&' || self->text[at] == '!')) {
        size_t end = after_property(self, at);
        bool is_anchor = self->text[at] == '&';
        add(self, at + is_anchor, end, is_anchor ? "anchor" : "loose_tag", is_anchor ? SYNTAX_NAME : 0);
        at = after_gap(self, end);
    }
    return at;
}

static bool is_collection(const yaml_node *node) {
    return node->kind >= NODE_SEQUENCE;
}

static uint32_t after_node(const document_walk *self, uint32_t index) {
    uint32_t after = yaml_next_sibling(self->nodes, index);
    return after ? after : self->count;
}

static void add_leaf(const document_walk *self, const yaml_node *node, const char *rule) {
    size_t content = add_properties(self, node->start, node->end);
    bool is_block = self->text[content] == '|' || self->text[content] == '>';
    if (node->kind == NODE_ALIAS) add(self, node->start + 1, node->end, "anchor", SYNTAX_NAME);
    add(self, node->start, node->end, rule, 0);
    if (node->kind == NODE_SCALAR)
        add(self, content, node->end, is_block ? "block_scalar" : "scalar", SYNTAX_LITERAL);
}

// Adds the items or members, and the leaves among their parts. Collections are added in their own turn.
static void add_children(const document_walk *self, uint32_t index) {
    const yaml_node *parent = &self->nodes[index];
    bool is_mapping = parent->kind == NODE_MAPPING;
    const char *rule = is_mapping ? (parent->is_flow ? "pair" : "entry") : (parent->is_flow ? NULL : "item");
    uint32_t end = after_node(self, index);
    size_t first_start = index + 1 < end ? self->nodes[index + 1].start : parent->end;
    size_t at = add_properties(self, parent->start, first_start);
    for (uint32_t child = index + 1; child < end; child = after_node(self, child)) {
        const yaml_node *first = &self->nodes[child];
        if (is_mapping && !is_collection(first)) add_leaf(self, first, "key");
        if (is_mapping && (child = after_node(self, child)) == end) return;
        const yaml_node *last = &self->nodes[child];
        at = after_gap(self, at);
        if (parent->is_flow && at < first->start && strchr(",[{", self->text[at]))
            at = after_gap(self, at + 1);
        add(self, at, last->end, rule, SYNTAX_ITEM);
        if (!is_mapping && !parent->is_flow) add(self, last->start, last->end, "node", 0);
        if (!is_collection(last)) add_leaf(self, last, "flow");
        if (last->end > at) at = last->end;
    }
}

static void add_document(const document_walk *self) {
    const yaml_node *root = &self->nodes[0];
    add(self, root->start, root->end, "node", 0);
    if (!is_collection(root)) add_leaf(self, root, "flow");
    for (uint32_t index = 0; index < self->count; index++) {
        const yaml_node *node = &self->nodes[index];
        if (!is_collection(node)) continue;
        add(self, node->start, node->end, node->is_flow ? "flow" : "node", 0);
        add_children(self, index);
    }
}

void yaml_spans(void *engine, lockstep_text source, syntax *out) {
    (void)engine;
    if (!ls_utf8_is_valid(source) || source.length > YAML_MAX_INPUT) return;
    ls_meter meter;
    ls_meter_init(&meter, NULL, NULL, SIZE_MAX);
    ls_arena arena = ls_arena_make(&meter);
    yaml_job job = {.meter = &meter, .arena = &arena};
    yaml_stream stream = {.source = source, .keeps_offsets = true};
    yaml_layout layout = {.outline.job = &job};
    yaml_document document;
    while (!job.failed && yaml_stream_next(&stream, &job, &document)) {
        yaml_layout_read(&layout, &document);
        const yaml_outline *outline = &layout.outline;
        document_walk walk = {outline->nodes.items, (uint32_t)outline->nodes.count, document.text.data,
                              document.offset, out};
        // Without its last line feed, which the source may lack.
        if (stream.has_separator) add(&walk, 0, document.text.length - 1, "document", SYNTAX_ITEM);
        if (walk.count) add_document(&walk);
    }
    yaml_layout_free(&layout);
    ls_buffer_free(&job.scratch);
    ls_buffer_free(&job.message);
    ls_arena_free(&arena);
}

static const char *const simplest_nodes[] = {"a", "b", "1", "[]", "{}", NULL};

const simplest_texts yaml_simplest[] = {
    {"node", simplest_nodes},
    {"flow", simplest_nodes},
    {"key", (const char *const[]){"a", "b", "1", "~", NULL}},
    {"loose_tag", (const char *const[]){"", "!a", NULL}},
    {0},
};
