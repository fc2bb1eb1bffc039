// The syntax of `yaml`, for the mutator and the reducer.
#ifndef LOCKSTEP_YAML_SPANS_H
#define LOCKSTEP_YAML_SPANS_H

#include "model/language.h"

void yaml_spans(void *engine, lockstep_text source, syntax *out);

extern const simplest_texts yaml_simplest[];

#endif
