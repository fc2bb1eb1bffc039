// An outline is one document's syntax tree, as an array with parents before their children. It is built
// by pushing tokens into it, and the open collections are a stack of its own, not calls.
#ifndef LOCKSTEP_YAML_OUTLINE_H
#define LOCKSTEP_YAML_OUTLINE_H

#include "base/table.h"
#include "yaml/job.h"
#include "yaml/token.h"

typedef enum yaml_node_kind { NODE_SCALAR, NODE_ALIAS, NODE_SEQUENCE, NODE_MAPPING } yaml_node_kind;

// How a scalar is read. Tags on collections have no effect.
typedef enum yaml_tag {
    TAG_NONE,  // plain, so its text decides
    TAG_OTHER, // quoted, or with a tag that means nothing to Go: a string
    TAG_MERGE, // "!!merge" or "!": a string, but as a key "<<" still merges
    TAG_BINARY,
    TAG_STR,
    TAG_NULL,
    TAG_BOOL,
    TAG_INT,
    TAG_FLOAT,
    TAG_TIMESTAMP,
    TAG_COUNT,
} yaml_tag;

// Without the "!!". Empty for the first two.
extern const char *const yaml_tag_names[TAG_COUNT];

typedef struct yaml_node {
    const char *text; // a scalar's content or an alias's name
    uint32_t length;
    union {
        uint32_t after;  // a collection's descendants end before this index
        uint32_t target; // of an alias
    };
    uint32_t start, end; // offsets in the document, with any anchor and tag
    uint32_t line;
    uint8_t kind, tag;
    bool is_flow;      // a collection in brackets
    bool is_expanding; // an alias whose target is being evaluated
} yaml_node;

static inline uint32_t yaml_next_sibling(const yaml_node *nodes, uint32_t index) {
    return nodes[index].kind >= NODE_SEQUENCE ? nodes[index].after : index + 1;
}

typedef struct yaml_open_node {
    uint32_t node;
    uint8_t awaits; // what comes once the gap is filled
} yaml_open_node;

// Where a node is due, and the anchor and tag that it has so far.
typedef struct yaml_gap {
    uint32_t empty_before; // the kinds of token that leave the node empty, as bits
    uint8_t context;       // 0 when no node is due
    bool has_anchor, has_tag;
    yaml_token anchor, tag;
} yaml_gap;

// All zeros but `job` is ready.
typedef struct yaml_outline {
    yaml_job *job;
    const char *text;
    YAML_STACK(yaml_node) nodes; // none for a document without content
    YAML_STACK(yaml_open_node) open;
    yaml_gap gap;
    ls_table anchors;     // of uint32_t: the node that each names
    ls_table handles;     // of lockstep_text: the prefix that each stands for
    ls_arena table_arena; // holds both, for one document
    uint32_t last_end;
    bool has_version;
    bool is_complete;
} yaml_outline;

bool yaml_outline_begin(yaml_outline *self, const yaml_document *document);
void yaml_outline_free(yaml_outline *self);

// Takes `token` as one of kind `kind`. False when no more are wanted: after a fault, or with `is_complete`.
bool yaml_outline_push(yaml_outline *self, yaml_token_kind kind, const yaml_token *token);

#endif
