// Runs cases against implementations, and says what came of it (CNF-10, CNF-11).
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_RUNNER_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_RUNNER_H

#include "languages/template/conform/sides.h"

typedef struct entrant {
    const char *label; // its column's heading
    const char *name;  // `c` or `contract:COMMAND`
} entrant;

typedef struct runner_setup {
    side_setup side; // `jobs` cases run at once
    const entrant *entrants;
    size_t entrant_count;
    const suite_case *const *cases;
    size_t case_count;
    bool is_quiet; // leaves out the cases that pass
} runner_setup;

typedef enum runner_ending { RUNNER_PASSED, RUNNER_FAILED, RUNNER_BROKE_OFF } runner_ending;

// Prints a line for each case as it finishes, then the table and the failures. A run that is interrupted,
// cannot start an implementation or has nothing to compare breaks off, having said why.
runner_ending runner_run(const runner_setup *setup);

#endif
