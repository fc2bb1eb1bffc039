// Files each differing case under its cause: reduces it, follows it to the part that is to blame, runs that
// again to tell flaky from real, and names the cause. docs/hunting.md has the method.
#ifndef LOCKSTEP_CAUSES_EXPLAINER_H
#define LOCKSTEP_CAUSES_EXPLAINER_H

#include "causes/cause.h"
#include "causes/judge.h"
#include "causes/triage.h"

typedef struct explainer {
    triage *sorter;
    judge oracle;
    trait_reader reader;
    traits scratch;
    double timeout;                 // the user's, by which a timeout is confirmed
    double case_budget;             // seconds for reducing one case
    size_t case_bytes, least_batch; // as in reducer.h
    bool only_groups;               // set it to file cases by symptom, as they are
    cause_marks found;
    LIST(struct unreduced_group) unreduced; // of cases that no side could shrink
    ls_arena arena;
} explainer;

// Says why when it fails. Close it either way.
bool explainer_open(explainer *self, triage *sorter);
void explainer_close(explainer *self);

// These need both sides idle, and return false as side_receive does; the case is filed even then.

// Files a case that triage_count took, and any new divergence met while reducing it. `*filed` is its finding,
// valid until the next is filed, or NULL if the case no longer differs.
bool explain(explainer *self, const trial *original, finding **filed);

// Files it under its symptom as it is, for when there is no time, or no side can answer.
finding *explain_briefly(explainer *self, const trial *original);

// Only shrinks, keeping the symptom. `*smallest` is NULL if the sides cannot answer candidates.
bool explainer_shrink(explainer *self, const trial *original, const trial **smallest);

cause_mark explainer_mark(explainer *self, const trial *done);

bool explainer_has_symptom(const explainer *self, uint64_t symptom);

// Notes a cause that an earlier run found.
void explainer_recall(explainer *self, const trial *minimal);

#endif
