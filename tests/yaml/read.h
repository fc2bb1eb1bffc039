// Reading a text all the way to JSON, for the tests.
#ifndef LOCKSTEP_TESTS_YAML_READ_H
#define LOCKSTEP_TESTS_YAML_READ_H

#include "support/support.h"

#include <lockstep/yaml.h>

#define CONVERTING "failed to parse YAML: error converting YAML to JSON: "

typedef struct reading {
    lockstep_text text; // the JSON on one line, or the message; valid until the next reading
    lockstep_stop stop;
    size_t line;
} reading;

// It asserts nothing, so any thread may call it.
reading read_text(lockstep_text input, const lockstep_yaml_options *options);

#endif
