// The flags that choose a grammar and leave features out of it.
#ifndef LOCKSTEP_CLI_FEATURES_H
#define LOCKSTEP_CLI_FEATURES_H

#include "cli/lockstep/command.h"
#include "gen/grammar.h"

// Reads --grammar and --without. NULL, having said why, if either is wrong.
const grammar *read_grammar(arguments *given, const language *lang);

// NULL, or a sentence on the first of `without` that is no feature of the language. `without` may be NULL.
const char *unknown_feature(const language *lang, const char *without, ls_arena *arena);

void append_features(ls_buffer *out, const grammar *rules, const char *between);

#endif
