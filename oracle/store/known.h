// known.json: the accepted differences.
#ifndef LOCKSTEP_STORE_KNOWN_H
#define LOCKSTEP_STORE_KNOWN_H

#include "store/finding.h"

// These add to `into`, and say why when they fail.
bool known_read(const char *path, finding_list *into);

// `choice` is the value of --known: a file, "none", or NULL for the user's list and the shipped one.
bool known_load(const language *lang, const char *choice, finding_list *into);

bool known_write(const char *path, finding_list *entries);

#endif
