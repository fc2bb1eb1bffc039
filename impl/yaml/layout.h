// Reads a document into an outline, working out what its layout only implies: where indented
// collections begin and end, and which nodes are keys.
#ifndef LOCKSTEP_YAML_LAYOUT_H
#define LOCKSTEP_YAML_LAYOUT_H

#include "yaml/outline.h"

// A token that the outline has not been given yet.
typedef struct yaml_waiting {
    yaml_token token;
    uint16_t level; // of brackets
    bool is_undecided;
    bool starts_key, starts_mapping;
} yaml_waiting;

// The start of a node that a colon on the same line would make a key.
typedef struct yaml_candidate {
    size_t number; // of the token, counted through the document
    uint32_t line;
    int column;
    bool is_open;
    bool is_required; // nothing but a key can stand at its column
} yaml_candidate;

// All zeros but `outline.job` is ready. The memory serves one document after another.
typedef struct yaml_layout {
    yaml_cursor cursor;
    bool key_may_start;
    YAML_STACK(yaml_waiting) waiting;
    size_t first_waiting;
    size_t first_number;                   // of `waiting.items[0]`
    YAML_STACK(yaml_candidate) candidates; // one for each level of brackets, from 0
    YAML_STACK(int) outer_indents;
    yaml_outline outline;
} yaml_layout;

bool yaml_layout_read(yaml_layout *self, const yaml_document *document);
void yaml_layout_free(yaml_layout *self);

#endif
