// The fuzzers' corpus, before they start.
#ifndef LOCKSTEP_HUNT_SEEDS_H
#define LOCKSTEP_HUNT_SEEDS_H

#include "store/corpus.h"

// Writes the cases, or a sample of many, into `folder`. Says why when it fails.
bool seeds_plant(const corpus *seeds, const char *folder);

#endif
