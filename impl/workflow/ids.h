// Ids: those that a file gives to jobs and steps, and those that the runner makes up for steps and runs.
// Nothing shows the latter, but they cost memory, and a thousand alike are an error.
#ifndef LOCKSTEP_WORKFLOW_IDS_H
#define LOCKSTEP_WORKFLOW_IDS_H

#include "engine.h"
#include "names.h"

enum { WF_LONGEST_ID = 100, WF_MOST_ALIKE_IDS = 999 };

// Checks a string as an id, and that it is not among `taken`, which may be NULL.
bool wf_check_id(wf_engine *engine, const wf_node *id, wf_names *taken);

// Adds to an id that is being made up. What an id cannot hold becomes `_`.
void wf_append_to_id(ls_buffer *id, lockstep_text part);

// Takes the first of `id`, `id_2`, `id_3`... that is free, cut to `longest`. Returns its length, or 0.
size_t wf_take_id(wf_engine *engine, wf_names *taken, lockstep_text id, size_t longest, const wf_node *place);

#endif
