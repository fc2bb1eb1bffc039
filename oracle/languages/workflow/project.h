// A repository's workflows as cases. See docs/repositories.md.
#ifndef LOCKSTEP_LANGUAGES_WORKFLOW_PROJECT_H
#define LOCKSTEP_LANGUAGES_WORKFLOW_PROJECT_H

#include "store/corpus.h"

// What a case's input is called in messages, and by a workflow that calls it.
#define WORKFLOW_INPUT_NAME "main.yml"

extern const corpus_reader workflow_reader;

#endif
