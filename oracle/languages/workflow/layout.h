// Plainer ways to write the same YAML, which reduction tries so that one cause comes to one minimal case.
// Whether the meaning is really the same is for the oracle to say.
#ifndef LOCKSTEP_LANGUAGES_WORKFLOW_LAYOUT_H
#define LOCKSTEP_LANGUAGES_WORKFLOW_LAYOUT_H

#include "model/language.h"

#include <lockstep/workflow.h>

// A quoted or block scalar without its quotes and escapes, which lets the spans of its expressions be found.
// A block collection without comments, indented by one space, and with its lists of words in brackets. Its
// `data` is NULL for any other `source`.
lockstep_text workflow_plainer(lockstep_workflow_engine *engine, lockstep_text source, ls_arena *arena);

#endif
