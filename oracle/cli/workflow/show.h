// A workflow's matrices or plan, for a person.
#ifndef LOCKSTEP_CLI_WORKFLOW_SHOW_H
#define LOCKSTEP_CLI_WORKFLOW_SHOW_H

#include "files.h"

typedef struct show {
    lockstep_workflow_engine *engine;
    const lockstep_workflow *workflow;
    workflow_files *files;
    lockstep_workflow_view view;
    lockstep_workflow_scope scope;
    ls_buffer *out, *err;
    bool has_failed; // some part has
    bool is_stopped; // by the budget or for lack of memory
} show;

// A part that fails is marked in `out`, and explained in `err`.
void show_workflow(show *self);

#endif
