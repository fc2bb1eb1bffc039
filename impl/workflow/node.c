#include "node.h"

#include "base/word.h"

size_t wf_count_children(const wf_node *collection) {
    size_t count = 0;
    WF_EACH_ITEM (child, collection) count++;
    return count;
}

lockstep_workflow_kind lockstep_workflow_node_kind(const lockstep_workflow_node *node) {
    return node->kind;
}

lockstep_workflow_place lockstep_workflow_node_place(const lockstep_workflow_node *node) {
    return (lockstep_workflow_place){node->start.line, node->start.column, node->start.offset, node->end};
}

lockstep_text lockstep_workflow_node_text(const lockstep_workflow_node *node) {
    return node->kind < LOCKSTEP_WORKFLOW_STRING || wf_is_collection(node) ? LS_TEXT("") : wf_text(node);
}

lockstep_value lockstep_workflow_node_value(const lockstep_workflow_node *node) {
    switch (node->kind) {
    case LOCKSTEP_WORKFLOW_BOOLEAN: return lockstep_value_boolean(node->as.boolean);
    case LOCKSTEP_WORKFLOW_NUMBER: return lockstep_value_number(node->as.number);
    case LOCKSTEP_WORKFLOW_STRING: return lockstep_value_string(node->as.text, node->length);
    default: return lockstep_value_null();
    }
}

const lockstep_workflow_node *lockstep_workflow_node_first_child(const lockstep_workflow_node *node) {
    return node && wf_is_collection(node) && !wf_is_end(node + 1) ? node + 1 : NULL;
}

const lockstep_workflow_node *lockstep_workflow_node_next_sibling(const lockstep_workflow_node *node) {
    return node && !wf_is_end(node + node->size) ? node + node->size : NULL;
}

const lockstep_workflow_node *lockstep_workflow_node_get(const lockstep_workflow_node *mapping,
                                                         const char *key) {
    if (!mapping || mapping->kind != LOCKSTEP_WORKFLOW_MAPPING) return NULL;
    lockstep_text wanted = ls_text_of(key);
    // In YAML as it is written, a key may be a collection, and the last one may lack its value.
    for (const wf_node *name = mapping + 1, *value; !wf_is_end(name) && !wf_is_end(value = name + name->size);
         name = value + value->size) {
        if (name->kind == LOCKSTEP_WORKFLOW_STRING && name->length == wanted.length &&
            ls_same_short_bytes(name->as.text, key, wanted.length))
            return value;
    }
    return NULL;
}
