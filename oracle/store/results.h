// What `diff` and `hunt` leave in their --out folder: findings.json, and an input file for each finding.
#ifndef LOCKSTEP_STORE_RESULTS_H
#define LOCKSTEP_STORE_RESULTS_H

#include "store/finding.h"
#include "store/tally.h"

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

size_t results_count(const results *self, finding_state state);
void results_append_json(const results *self, ls_buffer *out);

// These say why when they fail.

// Adds what a folder, or a findings.json, holds.
bool results_read(const char *path, results *into);

// Sorts the findings, and replaces what an earlier run left.
bool results_write(results *self, const char *folder);

#endif
