// The named adapters, as oracle/adapters/NAME/adapter.json declares them.
#ifndef LOCKSTEP_SIDES_ADAPTERS_H
#define LOCKSTEP_SIDES_ADAPTERS_H

#include "model/json.h"

typedef struct adapter {
    const char *name;
    const char *description;
    const char *install;          // how to get it
    const char *const *languages; // these two end with NULL
    const char *const *command;
    bool is_installed;
} adapter;

bool adapter_exists(const char *name);
bool adapter_is_installed(const char *name);

// False, having said why, if there is no such adapter or its declaration is wrong.
bool adapter_find(const char *name, ls_arena *arena, adapter *out);

// Ends with NULL.
const char *const *adapter_names(ls_arena *arena);

// False, having said how to get it, if it is not installed.
bool adapter_require_installed(const adapter *self);

// The arguments that start `exec:COMMAND`.
const char *const *adapter_shell_command(const char *command, ls_arena *arena);

bool adapter_has_language(const adapter *self, const char *name);

#endif
