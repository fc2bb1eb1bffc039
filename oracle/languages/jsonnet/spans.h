// Jsonnet's syntax, for the mutator and the reducer.
#ifndef LOCKSTEP_JSONNET_SPANS_H
#define LOCKSTEP_JSONNET_SPANS_H

#include "model/language.h"

// It does not use `engine`.
void jsonnet_spans(void *engine, lockstep_text source, syntax *out);

extern const simplest_texts jsonnet_simplest[];

#endif
