// Where Lockstep's files are. The shipped ones lie in the checkout or under share/lockstep; a user's own
// lie in ./corpora. Both are read, and only the user's are written. In the checkout they are the same.
#ifndef LOCKSTEP_HARNESS_PATHS_H
#define LOCKSTEP_HARNESS_PATHS_H

#include "model/language.h"

// Where commands leave their results, without --out.
#define OUT_FOLDER "lockstep-out"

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

// The names in a folder, sorted, ending with NULL. NULL, with errno, if it cannot be read.
const char *const *path_list(const char *folder, ls_arena *arena);

bool path_exists(const char *path);
bool path_is_folder(const char *path);
bool path_ends_with(const char *path, const char *ending); // in either case
bool path_is_below(const char *path, const char *folder);  // or is it; both are resolved

// Removes a file or a whole folder, as far as it can, and follows no link.
void path_remove(const char *path);

// These report a failure themselves.
const char *path_make_temporary(ls_arena *arena); // a new folder, by its resolved path
bool claim_folder(const char *folder); // makes it, and keeps other runs out until this program ends
bool read_file(const char *path, ls_arena *arena, lockstep_text *contents);
bool write_file(const char *path, lockstep_text contents); // atomically, making folders as needed
cJSON *read_json_file(const char *path);

#endif
