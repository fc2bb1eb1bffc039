// A regression fixture: one case and an oracle's answer, in a small JSON file.
#ifndef LOCKSTEP_STORE_FIXTURE_H
#define LOCKSTEP_STORE_FIXTURE_H

#include "store/corpus.h"

#define FIXTURE_ENDING ".fixture.json"

// Adds its case, if that is of the corpus's language.
bool fixture_read(const char *path, corpus *into);

bool fixture_write(const char *path, const language *lang, const corpus_case *kept);

#endif
