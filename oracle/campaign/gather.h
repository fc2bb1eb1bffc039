// Reads what the shards of a night have left, whether or not they finished.
#ifndef LOCKSTEP_CAMPAIGN_GATHER_H
#define LOCKSTEP_CAMPAIGN_GATHER_H

#include "campaign/night.h"
#include "store/results.h"

// One job of one shard.
typedef struct job_result {
    const char *name;
    const char *corpus; // as in `job`
    const char *language, *op;
    const char *folder;
    bool has_finished;
    results found;
} job_result;

typedef struct harvest {
    LIST(job_result) jobs;
    word_list problems; // a sentence for each part of the night that did not run
    ls_arena arena;
} harvest;

// False, having said why, if there is nothing to merge or a shard still runs. Free it either way.
bool harvest_gather(harvest *self, const night_setup *setup);
void harvest_free(harvest *self);

// Whether the job of this name ran, and ran to its end in every shard that had it.
bool harvest_has_finished(const harvest *self, lockstep_text name);

#endif
