#ifndef LOCKSTEP_TESTS_JSONNET_RUNS_H
#define LOCKSTEP_TESTS_JSONNET_RUNS_H

#include "support/support.h"

// Runs each line of runs.jsonl whose folder starts with `prefix`, which stands for `folder`, and requires
// go-jsonnet's digest of it. Returns how many there were.
size_t check_runs(const char *prefix, const char *folder);

#endif
