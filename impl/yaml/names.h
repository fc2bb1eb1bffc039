// A table of one document's anchors and tag handles. Only handles start with "!", so they share it.
#ifndef LOCKSTEP_YAML_NAMES_H
#define LOCKSTEP_YAML_NAMES_H

#include "yaml/job.h"

typedef struct yaml_name {
    lockstep_text name; // its `data` is NULL in a free slot
    union {
        uint32_t node;        // of an anchor
        lockstep_text prefix; // of a handle
    };
} yaml_name;

// All zeros is empty.
typedef struct yaml_names {
    yaml_name *slots;
    size_t count, capacity;
} yaml_names;

const yaml_name *yaml_names_find(const yaml_names *self, lockstep_text name);

// Finds or adds `name`, which it borrows. NULL without memory.
yaml_name *yaml_names_add(yaml_names *self, ls_meter *meter, lockstep_text name);

void yaml_names_clear(yaml_names *self, ls_meter *meter);

#endif
