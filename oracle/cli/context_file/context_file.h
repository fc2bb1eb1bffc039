// Reads the JSON files that give expressions their named values, for the commands that evaluate them.
#ifndef LOCKSTEP_CLI_CONTEXT_FILE_H
#define LOCKSTEP_CLI_CONTEXT_FILE_H

#include "base/buffer.h"

#include <lockstep/fromjson.h>

// Reads an object into `arena`. Otherwise appends "PROGRAM: PATH: PROBLEM" to `err`, where the problem of a
// value that is no object is `expected`.
bool context_file_read(const char *program, const char *path, const char *expected, lockstep_arena *arena,
                       lockstep_value *object, ls_buffer *err);

#endif
