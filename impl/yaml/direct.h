// The quick reader, for YAML as people and programs ordinarily write it. It makes values straight from the
// text, with no tokens and no outline, and it has no messages. At a fault, or at a rarity such as a directive
// or an explicit key, it gives up, and the full reader starts the document afresh.
#ifndef LOCKSTEP_YAML_DIRECT_H
#define LOCKSTEP_YAML_DIRECT_H

#include "yaml/stream.h"
#include "yaml/value.h"

// Adds the document's value to `values`. False if it gives up, or the meter has stopped.
bool yaml_read_directly(yaml_job *job, const yaml_document *document, yaml_values *values);

// As lockstep_yaml_parse. Tests leave out the quick reader, to check that it changes no answer.
lockstep_yaml *yaml_parse(lockstep_text text, const lockstep_yaml_options *options, bool tries_directly);

#endif
