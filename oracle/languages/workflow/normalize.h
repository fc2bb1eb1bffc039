// The form in which answers about a workflow are compared.
#ifndef LOCKSTEP_LANGUAGES_WORKFLOW_NORMALIZE_H
#define LOCKSTEP_LANGUAGES_WORKFLOW_NORMALIZE_H

#include "model/language.h"

// Sorts the keys of `text`, gives it one layout, and takes .NET's stack traces out of its errors.
void workflow_normalize(const request *asked, answer *given, ls_arena *arena);

#endif
