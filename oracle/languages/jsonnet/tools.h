// The ops `format` and `lint`.
#ifndef LOCKSTEP_JSONNET_TOOLS_H
#define LOCKSTEP_JSONNET_TOOLS_H

#include "evaluate.h"

#include <lockstep/jsonnet_format.h>
#include <lockstep/jsonnet_lint.h>

// Reads a request's options into `options`, which starts with the defaults. False if they are malformed.
bool jsonnet_read_format_options(lockstep_text json, lockstep_jsonnet_format_options *options);

answer jsonnet_format(const jsonnet_engine *self, const request *asked, ls_arena *arena);

// The answer is the report, whether or not it has problems.
answer jsonnet_lint(jsonnet_engine *self, const request *asked, ls_arena *arena);

#endif
