#ifndef LOCKSTEP_JSONNET_STD_YAML_KEY_H
#define LOCKSTEP_JSONNET_STD_YAML_KEY_H

#include "base/text.h"

// Whether std.manifestYamlDoc may leave `key` unquoted: it has only plain characters, and go-jsonnet does
// not take it for a word of YAML's, a date or a number.
bool jstd_is_bare_yaml_key(lockstep_text key);

#endif
