// Shrinks a case for as long as a predicate holds. It knows nothing of implementations or findings.
//
//     reduction job = {lang, parser, .first_that_holds = still_fails, .context = mine};
//     reduce(&job, &big_case, &arena);   // job.best is the result
#ifndef LOCKSTEP_REDUCE_REDUCER_H
#define LOCKSTEP_REDUCE_REDUCER_H

#include "model/language.h"

enum { REDUCE_MAX_BATCH = 64 };

// What a step does to the case. The less it brings in, the less likely it is to bring in another fault.
typedef enum step_kind {
    STEP_PRUNES,   // drops or hoists whole parts
    STEP_RESTATES, // means the same in other words, so the right answer must not change
    STEP_REWRITES, // anything else
} step_kind;

typedef struct candidate {
    request asked;
    step_kind kind;
} candidate;

typedef struct reduction {
    const language *lang;
    void *parser; // from language_open

    // The place of the first candidate on which the predicate holds, or `count`. That one becomes the best.
    size_t (*first_that_holds)(void *context, const candidate *batch, size_t count);
    // Optional: false for a candidate that is sure to fail, which then takes no room in a batch.
    bool (*is_promising)(void *context, const candidate *next);
    // Optional: true ends the reduction. `is_pruned` says that no whole part can go any more.
    bool (*is_over)(void *context, bool is_pruned);
    void *context;
    size_t least_batch, most_batch; // a batch grows from one to the other while candidates fail; 0 is 1

    request best;
    // For each byte of `best.input`, its place in the first input, or that of the part that it stands for.
    // NULL if the input is not derived from that one.
    const uint32_t *origins;
} reduction;

// What it sets in `job` is in `arena`.
void reduce(reduction *job, const request *start, ls_arena *arena);

#endif
