// Turns an outline into a value: resolves scalars, expands aliases and merges mappings.
#ifndef LOCKSTEP_YAML_EVALUATE_H
#define LOCKSTEP_YAML_EVALUATE_H

#include "yaml/outline.h"
#include "yaml/value.h"

// What a value costs of the expansion limit, besides its text.
enum { YAML_VALUE_COST = 64 };

// Whether Go refuses a document once it has visited so many nodes, of which that share came from aliases.
bool yaml_is_aliasing_excessive(size_t visits, double aliased_share);

// Work that is put off until a node below is done.
typedef struct yaml_task {
    uint8_t kind;
    bool merges;  // its members go to the mapping that is being built below it
    bool has_key; // a key has been evaluated, and its value has not
    uint32_t node;
    uint32_t next; // child
    size_t base;   // of its children among the values
} yaml_task;

// All zeros but `job` is ready. The caller frees the two stacks.
typedef struct yaml_evaluator {
    yaml_job *job;
    yaml_values values;
    YAML_STACK(yaml_task) tasks;
    yaml_node *nodes;
    size_t visits, aliased_visits, open_aliases;
} yaml_evaluator;

// Adds the document's value to `values`.
bool yaml_evaluate(yaml_evaluator *self, yaml_outline *outline);

#endif
