// The stages of loading a workflow, in their order. The first error of any of them ends the load.
//
//   read.c    a file's nodes against the rules, and the syntax of its expressions
//   check.c   what the rules cannot say: ids, conditions, matrices, `uses` and more
//   needs.c   the graph of jobs
//   calls.c   the same for each reusable workflow, and what its caller passes and allows
#ifndef LOCKSTEP_WORKFLOW_LOAD_H
#define LOCKSTEP_WORKFLOW_LOAD_H

#include "engine.h"

typedef struct wf_load {
    wf_engine *engine;
    lockstep_workflow *workflow;
    const lockstep_workflow_source *source;
} wf_load;

typedef struct wf_jobs {
    lockstep_workflow_job *items;
    size_t count;
} wf_jobs;

// Adds a name to the workflow's files, and reads the text of the latest of them.
bool wf_add_file(wf_load *self, lockstep_text name);
bool wf_read_file(wf_load *self, lockstep_text text);

// The call that a reusable workflow is loaded for.
typedef struct wf_call {
    lockstep_workflow_job *job;
    const wf_node *uses;
    lockstep_text name;         // of the file
    bool is_local;              // the name is a path in the first file's repository
    const wf_node *permissions; // the most that it may ask for; NULL for a token's default
} wf_call;

// `call` is NULL for the first file.
bool wf_check_workflow(wf_load *self, const wf_node *root, const wf_call *call, wf_jobs *jobs);

bool wf_check_needs(wf_engine *engine, const wf_node *mapping, wf_jobs jobs);

// Reads and checks each workflow that `jobs` call. `permissions` is what those without their own have.
bool wf_load_calls(wf_load *self, wf_jobs jobs, const wf_node *permissions, size_t depth);

// A reusable workflow's `on`, against the inputs and secrets that it is called with.
bool wf_check_trigger(wf_engine *engine, const wf_node *on, const wf_call *call);

// What a reusable workflow asks for, or else its job `id`, against what the call allows.
bool wf_check_permissions(wf_engine *engine, const wf_node *requested, const wf_node *id,
                          const wf_call *call);

// Reports a node of a kind that the runner takes for granted. `what` may hold a %, which stands for `name`.
bool wf_fail_kind(wf_engine *engine, const wf_node *node, const char *what, lockstep_text name,
                  lockstep_workflow_kind expected);

// The runner's name for a kind of node, such as "MappingToken".
const char *wf_token_name(lockstep_workflow_kind kind);

#endif
