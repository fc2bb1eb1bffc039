// The syntax of a workflow for the mutator and the reducer: its YAML, named by the place that each part has
// in a workflow, and the expressions inside its scalars.
#ifndef LOCKSTEP_LANGUAGES_WORKFLOW_SPANS_H
#define LOCKSTEP_LANGUAGES_WORKFLOW_SPANS_H

#include "model/language.h"

#include <lockstep/workflow.h>

extern const language expr_language;

// `expr_engine` was opened by expr_language.
void workflow_spans(lockstep_workflow_engine *engine, void *expr_engine, lockstep_text source, syntax *out);

extern const simplest_texts workflow_simplest[];

// The scalar `source` on one line, without anchor, tag or escapes, so that the spans of its expressions can
// be found. Its `data` is NULL if it cannot be written so.
lockstep_text workflow_bare_scalar(lockstep_workflow_engine *engine, lockstep_text source, ls_arena *arena);

#endif
