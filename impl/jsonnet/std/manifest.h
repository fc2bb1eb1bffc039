// What std's manifest functions share.
#ifndef LOCKSTEP_JSONNET_STD_MANIFEST_H
#define LOCKSTEP_JSONNET_STD_MANIFEST_H

#include "jsonnet/runtime/runtime.h"

// The way from the root to a value, innermost step first. The root's is NULL.
typedef struct jstd_path {
    const struct jstd_path *parent;
    const jn_string *name; // NULL for an item of an array
    size_t index;
} jstd_path;

// The steps, outermost first, in scratch memory and ending with NULL.
const jstd_path **jstd_path_steps(jn_vm *vm, const jstd_path *path);

// Raises `before` followed by the path, as in [a 0 b].
_Noreturn __attribute__((cold)) void jstd_raise_at(jn_vm *vm, const char *before, const jstd_path *path);

// v0.22.0 refuses a value that lies as many levels below the root as the stack has frames.
void jstd_check_level(jn_vm *vm, size_t level);

void jstd_append_indent(jn_vm *vm, ls_buffer *out, lockstep_text unit, size_t levels);

// Writes `value` as %s does, `frames` frames down.
void jstd_append_under(jn_vm *vm, ls_buffer *out, jn_value value, size_t frames);

#endif
