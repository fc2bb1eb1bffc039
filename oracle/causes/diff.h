// One implementation or several, compared with one side on one language's corpus.
#ifndef LOCKSTEP_CAUSES_DIFF_H
#define LOCKSTEP_CAUSES_DIFF_H

#include "sides/panel.h"

#include <stdatomic.h>

typedef enum diff_ending {
    DIFF_FAILED,  // or interrupted; it has said why, and `found` has what there was
    DIFF_LACKING, // a side does not have the language
    DIFF_EMPTY,   // no case could be compared
    DIFF_DONE,
} diff_ending;

typedef struct diff_job {
    pair_setup setup;                // with no name for `against`, the corpus or the language chooses
    const char *const *corpus_paths; // ending with NULL
    const char *const *libraries;    // as in `corpus`
    const char *known;               // as for known_load
    bool shares_corpus;              // with other languages' jobs, so a file may be meant for one of them
    // Another build of `impl`, to compare it with in place of `against`. That then only brings the cases, and
    // says which differences are for the better. May be NULL.
    const char *earlier_build;
    bool lists_agreed; // even if nothing is found: the findings of other jobs may be accepted with this one
    bool reduces;
    double reduce_seconds; // after which only cases that fail in a new way are examined
    bool
        lists_late_cases; // the others then go unreduced into findings, so that the whole run can be accepted

    atomic_size_t compared, waiting; // for another thread to show
    diff_ending ending;
    const char *excuse; // for DIFF_LACKING and DIFF_EMPTY
    results found;
} diff_job;

void diff_run(diff_job *job);

#endif
