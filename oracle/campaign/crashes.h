// Turns the inputs on which a fuzz target died into findings: one for each cause, with a small input. Such a
// finding is between `fuzz-NAME` and `expected`, and its input is the very bytes that the target takes.
#ifndef LOCKSTEP_CAMPAIGN_CRASHES_H
#define LOCKSTEP_CAMPAIGN_CRASHES_H

#include "campaign/crash_log.h"
#include "campaign/target.h"
#include "store/results.h"

// The sanitizers' settings under libFuzzer, in place of any that the user has.
extern const char *const symbolizing_environment[];

// The crashes of one target, kept in `folder` as findings.json and a file for each.
typedef struct crash_list {
    target of;
    const char *folder;
    results found;
} crash_list;

bool finding_is_crash_of_target(const finding *self);

// These say why when they fail.

// Reads what the folder has. Close it either way.
bool crashes_open(crash_list *self, const target *of, const char *folder);
void crashes_close(crash_list *self);

// Takes over the findings in `earlier` too, and drops all that no longer happen.
bool crashes_recheck(crash_list *self, const finding_list *earlier);

// `witnessed` is what the fuzzer reported, if anything. It stands if the input passes on its own.
bool crashes_add(crash_list *self, lockstep_text input, crash witnessed);

// The file that holds a finding's input.
const char *crashes_path_of(const crash_list *self, const finding *found, ls_arena *arena);

#endif
