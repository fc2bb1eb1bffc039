// Files and folders.
#ifndef LOCKSTEP_OS_FILES_H
#define LOCKSTEP_OS_FILES_H

#include "model/json.h"

// The names in a folder, sorted, ending with NULL. NULL, with errno, if it cannot be read.
const char *const *path_list(const char *folder, ls_arena *arena);

bool path_exists(const char *path);
bool path_is_folder(const char *path);
bool path_ends_with(const char *path, const char *ending); // in either case
bool path_is_below(const char *path, const char *folder);  // or is it; both are resolved

// Removes a file or a whole folder, as far as it can, and follows no link.
void path_remove(const char *path);

// Links each entry of the folder `from`, a full path, into `into`, as far as it can and where the name is
// free.
void path_link_entries(const char *from, const char *into, ls_arena *arena);

// The full path without links, or `path` itself if that cannot be found.
const char *path_resolve(const char *path, ls_arena *arena);

// The system's folder for scratch files.
const char *path_of_temporaries(void);

// These report a failure themselves.
const char *path_of_working_folder(ls_arena *arena);
const char *path_make_temporary(ls_arena *arena); // a new folder, by its resolved path; gone after the run
bool claim_folder(const char *folder); // makes it, and keeps other runs out until this program ends
int lock_folder(const char *folder);   // the same, until the descriptor that it returns is closed; or -1
bool read_file(const char *path, ls_arena *arena, lockstep_text *contents);
bool write_file(const char *path, lockstep_text contents); // atomically, making folders as needed
cJSON *read_json_file(const char *path);

#endif
