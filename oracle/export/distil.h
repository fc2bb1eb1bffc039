// Distilling: keeping a small part of a corpus that reaches all of the engine's code that the whole does.
// Where a language has no engine, the parts of its grammar count. The instrumented program in fuzz/distiller
// chooses.
#ifndef LOCKSTEP_EXPORT_DISTIL_H
#define LOCKSTEP_EXPORT_DISTIL_H

#include "store/corpus.h"

// Every case has an answer. Keeps `room` cases at most, unless reaching all of the code takes more, and
// counts the edges reached. Says why when it fails.
bool distil(corpus *cases, size_t room, uint64_t *edges);

#endif
