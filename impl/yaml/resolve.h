// What a scalar means, by its tag or else by the rules of YAML 1.1 as Go has them.
#ifndef LOCKSTEP_YAML_RESOLVE_H
#define LOCKSTEP_YAML_RESOLVE_H

#include "yaml/outline.h"
#include "yaml/value.h"

bool yaml_resolve(yaml_job *job, const yaml_node *scalar, yaml_value *out);

// A date, alone or with a time: 2001-1-2, 2001-01-02 3:04:05.6 or 2001-01-02T03:04:05+01:00.
bool yaml_is_timestamp(lockstep_text text);

#endif
