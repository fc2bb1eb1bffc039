// Where Lockstep's files are. The shipped ones lie in the checkout or under share/lockstep; a user's own
// lie in corpora/, beside the project file or else in the working folder. Both are read, and only the user's
// are written. In the checkout they are the same.
#ifndef LOCKSTEP_STORE_PATHS_H
#define LOCKSTEP_STORE_PATHS_H

#include "model/language.h"

// Where commands leave their results, without --out.
#define OUT_FOLDER "lockstep-out"
#define CHECK_FOLDER OUT_FOLDER "/check"

// In such a folder: the findings, and the ending of the file that holds what led to a lapse
// (store/finding.h).
#define RESULTS_FILE "findings.json"
#define REQUESTS_ENDING ".requests"

// Beside that: each differing input with its findings, and the cases that agreed (store/agreed.h).
#define INPUTS_FILE "findings-inputs.jsonl"
#define AGREED_FILE "findings-agreed.json"

// To this the nightly campaign adds a line of figures each night.
#define NIGHTS_FILE "nights.jsonl"

// The subfolder in which a hunt keeps its fuzzer's corpus.
#define HUNT_CORPUS "fuzzer-corpus"

// The folder that holds the shipped corpora/ and oracle/adapters/.
const char *path_of_data(ls_arena *arena);

// The folder of the programs behind `lockstep hunt`, and the one where adapters are installed.
const char *path_of_hunters(ls_arena *arena);
const char *path_of_oracles(ls_arena *arena);

// `relative` in a language's corpus: the shipped one, and the user's own.
const char *path_shipped(const language *lang, const char *relative, ls_arena *arena);
const char *path_own(const language *lang, const char *relative, ls_arena *arena);

// Those of the two that exist, the user's first, ending with NULL.
const char *const *paths_in_corpora(const language *lang, const char *relative, ls_arena *arena);

#endif
