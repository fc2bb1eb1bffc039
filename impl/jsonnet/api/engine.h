// What the public entry points share.
#ifndef LOCKSTEP_JSONNET_API_ENGINE_H
#define LOCKSTEP_JSONNET_API_ENGINE_H

#include "jsonnet/runtime/vm.h"

struct lockstep_jsonnet {
    jn_vm vm;
};

// Runs `task` as one evaluation: under a fresh budget, with a fresh result, and leaving no values behind.
const lockstep_jsonnet_result *jn_perform(jn_vm *vm, jn_task *task, void *context);

// Rewrites a raw public tree, whose scopes are sound, in the core language.
void jn_desugar(jn_vm *vm, lockstep_jsonnet_node *tree);

// Gives `parent` that many zeroed children, which last as long as the result.
lockstep_jsonnet_node *jn_give_children(jn_vm *vm, lockstep_jsonnet_node *parent, size_t count);

#endif
