// What `diff` and `hunt` leave in their --out folder: findings.json, and an input file for each finding.
#ifndef LOCKSTEP_STORE_RESULTS_H
#define LOCKSTEP_STORE_RESULTS_H

#include "store/finding.h"
#include "store/paths.h"
#include "store/tally.h"

enum { EXIT_CLEAN = 0, EXIT_FOUND = 1, EXIT_SETUP = 2 };

// The share of a run's cases that may be skipped, in percent, unless the user allows more.
enum { DEFAULT_MAX_SKIPPED = 1 };

// A hunt's state at one moment.
typedef struct sample {
    uint64_t seconds, compared, edges, findings;
} sample;

// One pair's run on one language.
typedef struct run_summary {
    const language *lang;
    const char *op;                     // NULL for the default
    const char *names[2], *versions[2]; // a version may be NULL
    compare_level level;
    tally counts;
    double seconds;
    const sample *timeline; // a hunt's
    size_t sample_count;
    double max_skipped; // percent
    relaxations relaxed;
    const char *own_names[2]; // that the sides give themselves; may be NULL
} run_summary;

typedef struct results {
    bool is_hunt;
    bool was_interrupted;
    LIST(run_summary) runs;
    finding_list findings; // its arena also holds the runs' texts
} results;

static inline results results_make(void) {
    return (results){.findings = finding_list_make()};
}

void results_free(results *self);

// Adds a copy.
void results_add_run(results *self, const run_summary *run);

// Adds a copy of all that `more` holds. A finding that both have becomes one.
void results_merge(results *self, const results *more);

size_t results_count(const results *self, finding_state state);

bool run_skips_too_many(const run_summary *run);

// NULL, or why a run proves too little to pass, whatever it found: as "12 of 40 cases were skipped, ...".
const char *run_shortfall(const run_summary *run, ls_arena *arena);

// The one verdict on a command's results. EXIT_CLEAN says that every input was compared, but for a small
// share that was skipped and those that a side had declared it lacks, and that each difference is accepted.
int results_exit_status(const results *self);

void results_append_json(const results *self, ls_buffer *out);

// These say why when they fail.

// Adds what a folder, or a findings.json, holds.
bool results_read(const char *path, results *into);

// Adds the lines of the INPUTS_FILE and the sets of the AGREED_FILE that lie beside it, if any do.
bool results_read_companions(const char *path, results *into);

// Whether a run may leave its results in `folder`: a findings.json there must be Lockstep's, and only a hunt
// goes on from a hunt's.
bool results_may_go_in(const char *folder, bool is_hunt);

// Sorts the findings, and replaces what an earlier run left. It changes no file that it did not write, nor
// one that has been edited since.
bool results_write(results *self, const char *folder);

#endif
