// What a night consists of, and which part of that falls to one shard.
#ifndef LOCKSTEP_CAMPAIGN_PLAN_H
#define LOCKSTEP_CAMPAIGN_PLAN_H

#include "campaign/child.h"
#include "hunt/fuzzer.h"
#include "store/project.h"

// A diff has an end of its own. The others run for their share of the time.
typedef enum job_kind { JOB_DIFF, JOB_FUZZ, JOB_HUNT } job_kind;

typedef struct job {
    const char *name; // fit for a file name; the state knows a job by it
    job_kind kind;
    const language *lang;
    const char *op;               // NULL for the default
    const char *corpus;           // the name of the state's corpus that it starts from and adds to; or NULL
    fuzzer_engine engine;         // of a fuzz job, whose target has the name of its corpus
    const char *const *arguments; // of any other: the `lockstep` command that does it, less --out and --jobs
    const char *const *impls;     // of a project's hunt, ending with NULL
} job;

typedef struct plan {
    LIST(job) jobs;
    const char *only; // names or shell patterns, with spaces or commas between; "" for every job
    ls_arena arena;
} plan;

static inline plan plan_make(const char *only) {
    return (plan){.only = only, .arena = harness_arena()};
}

void plan_free(plan *self);

// These add the jobs that `only` chooses, and say why when they fail.

// A diff and a hunt for each check.
bool plan_project(plan *self, const project *own);

// Lockstep's own: its fuzz targets, and all that the installed oracles allow. `build` is as in `target`.
bool plan_lockstep(plan *self, const char *build);

// The jobs of shard `index` of `count`, from 1, in the plan's arena.
const job *plan_share(plan *self, size_t index, size_t count, size_t *job_count);

// Whether `patterns`, which are like `only`, choose `name`.
bool patterns_choose(const char *patterns, const char *name);

// False, having said why, if one of them matches none of `names`. `what` says what those are.
bool patterns_all_match(const char *patterns, const char *const *names, const char *what);

// For the planners: drops the jobs that `only` does not choose.
bool plan_choose(plan *self);

#endif
