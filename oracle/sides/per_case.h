// What the sides that run a command once for each case share: the command's words, a scratch folder for
// each run, and several runs at once. No shell is involved. A run that crashes or hangs is tried once more,
// and if that goes well, the first was a lapse (sides/lapses.h).
#ifndef LOCKSTEP_SIDES_PER_CASE_H
#define LOCKSTEP_SIDES_PER_CASE_H

#include "sides/side.h"

typedef struct launch {
    const char *const *arguments;
    const char *folder;      // to run in; NULL for the user's own
    lockstep_text input;     // for its stdin
    const char *unsupported; // if set, the case is left out, and this says why
} launch;

// A run that exited. A signal, a panic, a timeout or endless output is answered without the form.
typedef struct run_outcome {
    int exit_status;
    lockstep_text out, log;
    const char *folder; // the one that `prepare` got
} run_outcome;

typedef struct per_case_side per_case_side;

typedef struct per_case_form {
    // `folder` is empty, and is this run's own. False, having said why, ends the run.
    bool (*prepare)(per_case_side *self, const request *asked, const char *folder, ls_arena *arena,
                    launch *out);
    // The outcome's texts are in `arena`.
    answer (*interpret)(per_case_side *self, const request *asked, const run_outcome *ran, ls_arena *arena);
} per_case_form;

// The `size` of such a side_kind is at least this.
struct per_case_side {
    side base;
    const per_case_form *form;
    const char *const *words; // the command, split as a shell would; ending with NULL
    size_t word_count;
    const char *scratch;
    struct case_run *runs; // a ring of `jobs`, and then one for retries
    size_t first_run, started;
    uint64_t answered;
    size_t repeated_crashes; // in a row
};

// For a side_kind: its `open` calls the first, and the others are its members.
bool per_case_open(side *base, const char *command, const per_case_form *form);
bool per_case_receive(side *base, ls_arena *arena, answer *out);
void per_case_flush(side *base);
void per_case_close(side *base);

// Writes the input, as `input_name`, and the case's files into `folder`. A name that would leave the folder,
// or that clashes with another, sets `unsupported`. Returns as `prepare` does.
bool per_case_write_files(const request *asked, const char *folder, const char *input_name, ls_arena *arena,
                          launch *out);

#endif
