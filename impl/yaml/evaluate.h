// Turns an outline into a value: resolves scalars, expands aliases and merges mappings.
#ifndef LOCKSTEP_YAML_EVALUATE_H
#define LOCKSTEP_YAML_EVALUATE_H

#include "yaml/outline.h"
#include "yaml/value.h"

// Work that is put off until a node below is done.
typedef struct yaml_task {
    uint8_t kind;
    bool merges;  // its members go to the mapping that is being built below it
    bool has_key; // a key has been evaluated, and its value has not
    uint32_t node;
    uint32_t next; // child
    size_t base;   // of its children among the values
} yaml_task;

// All zeros but `job` is ready.
typedef struct yaml_evaluator {
    yaml_job *job;
    yaml_values values;
    YAML_STACK(yaml_task) tasks;
    yaml_node *nodes;
    size_t visits, aliased_visits, open_aliases;
} yaml_evaluator;

// Adds the document's value to `values`.
bool yaml_evaluate(yaml_evaluator *self, yaml_outline *outline);
void yaml_evaluator_free(yaml_evaluator *self);

#endif
