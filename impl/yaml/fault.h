// The values that Go refuses, and its words for them.
#ifndef LOCKSTEP_YAML_FAULT_H
#define LOCKSTEP_YAML_FAULT_H

#include "yaml/value.h"

// Records that an array or object was used as a key, and returns false.
bool yaml_fail_collection_key(yaml_job *job, size_t line, const yaml_value *key);

// Whether a document's value survives Go's writing it as JSON and reading that back.
bool yaml_check_json(yaml_job *job, const yaml_value *document);

#endif
