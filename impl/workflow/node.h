// The one tree that serves for YAML as written, for a loaded workflow and for an evaluated part.
//
// A tree is an array in the order of the text: a collection, its children, and then a WF_END. So
// `[a, [b]]` is SEQUENCE a SEQUENCE b END END, and one more END follows the root.
#ifndef LOCKSTEP_WORKFLOW_NODE_H
#define LOCKSTEP_WORKFLOW_NODE_H

#include "base/text.h"
#include "lockstep/workflow.h"

enum {
    WF_END = LOCKSTEP_WORKFLOW_ALIAS + 1,
    WF_FAULT // ends a tree whose text could not be read any further
};

enum {
    WF_HAS_EXPRESSION = 1, // here or below, in a key or a value
    WF_IN_JOB = 2,         // the runner evaluates it inside a job, with its older expression engine
    // Only while finding expressions.
    WF_IS_CONDITION = 4,
    WF_IS_VISITED = 8
};

typedef struct wf_mark {
    uint32_t offset;
    uint32_t line;   // from 1
    uint32_t column; // from 1, in UTF-16 units
} wf_mark;

typedef struct lockstep_workflow_node wf_node;

struct lockstep_workflow_node {
    union {
        const char *text;
        double number;
        bool boolean;
    } as;
    uint32_t length; // of the text
    uint32_t size;   // the nodes that this one spans, with its WF_END
    wf_mark start;
    uint32_t end;
    uint16_t anchor; // the number of its anchor's name, from 1; for an alias, the index of its target
    uint8_t kind;    // a lockstep_workflow_kind, WF_END or WF_FAULT
    uint8_t style;   // a wf_style
    uint8_t tag;     // a wf_tag
    uint8_t rule;    // the wf_rule_id that it was read by
    uint8_t file;
    uint8_t flags;
};

static inline lockstep_text wf_text(const wf_node *node) {
    return ls_text(node->as.text, node->length);
}

static inline void wf_set_text(wf_node *node, lockstep_text text) {
    node->kind = LOCKSTEP_WORKFLOW_STRING;
    node->as.text = text.data;
    node->length = (uint32_t)text.length;
}

static inline bool wf_is_literal(const wf_node *node) {
    return node->kind <= LOCKSTEP_WORKFLOW_STRING;
}

static inline bool wf_is_collection(const wf_node *node) {
    return node->kind == LOCKSTEP_WORKFLOW_SEQUENCE || node->kind == LOCKSTEP_WORKFLOW_MAPPING;
}

static inline bool wf_is_end(const wf_node *node) {
    return node->kind >= WF_END;
}

static inline bool wf_is_string(const wf_node *node, const char *string) {
    return node->kind == LOCKSTEP_WORKFLOW_STRING && ls_text_is(wf_text(node), string);
}

// Once a tree is checked, each key is a scalar, and so its value is `key + 1`.
#define WF_EACH_ITEM(item, sequence)                                                                         \
    for (const wf_node *(item) = (sequence) + 1; !wf_is_end(item); (item) += (item)->size)
#define WF_EACH_KEY(key, mapping)                                                                            \
    for (const wf_node *(key) = (mapping) + 1; !wf_is_end(key); (key) += 1 + (key)[1].size)

// Keys and values count alike.
size_t wf_count_children(const wf_node *collection);

// The value under a key; NULL if there is none, or if `mapping` is NULL or no mapping.
static inline const wf_node *wf_get(const wf_node *mapping, const char *key) {
    return lockstep_workflow_node_get(mapping, key);
}

#endif
