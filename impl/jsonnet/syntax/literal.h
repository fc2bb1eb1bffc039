// The values of string literals.
#ifndef LOCKSTEP_JSONNET_SYNTAX_LITERAL_H
#define LOCKSTEP_JSONNET_SYNTAX_LITERAL_H

#include "base/buffer.h"
#include "jsonnet/syntax/tree.h"

// Appends the value of `literal`, which is a whole string token, and returns true. For a bad escape
// it returns false, and `out` then holds only the complaint.
bool jast_append_string_value(ls_buffer *out, lockstep_text literal, jast_quoting quoting);

#endif
