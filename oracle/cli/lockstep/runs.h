// Running diffs and setting up hunts, for the commands that do so.
#ifndef LOCKSTEP_CLI_RUNS_H
#define LOCKSTEP_CLI_RUNS_H

#include "causes/diff.h"
#include "cli/lockstep/command.h"
#include "hunt/hunt.h"

enum { DEFAULT_REDUCE_SECONDS = 300 };

// Runs the jobs, `threads` at a time, and shows their progress. A failure ends the queue, so that one cause
// is not reported for every job.
void run_diffs(diff_job *jobs, size_t count, size_t threads);

// Completes a hunt whose `sides` are set, from --seed and --jobs. Says why when it fails.
bool read_hunt_flags(arguments *given, const char *folder, hunt_setup *out);

// Reads --seed, or draws one. Says why when it fails.
bool read_seed(const arguments *given, uint64_t *out);

// Keeps OUT_FOLDER out of a project's git repository. Says why when it fails.
bool hide_out_folder(void);

// The same for implementations, which end with NULL.
void append_impls_as_file_name(ls_buffer *name, const char *const *impls);

#endif
