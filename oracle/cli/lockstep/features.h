// The flags that choose a grammar and leave features out of it.
#ifndef LOCKSTEP_CLI_FEATURES_H
#define LOCKSTEP_CLI_FEATURES_H

#include "cli/lockstep/command.h"
#include "gen/grammar.h"

// Reads --grammar and --without. NULL, having said why, if either is wrong.
const grammar *read_grammar(arguments *given, const language *lang);

void append_features(ls_buffer *out, const grammar *rules, const char *between);

#endif
