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

#endif
