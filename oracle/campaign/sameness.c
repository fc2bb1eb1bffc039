#include "campaign/sameness.h"

#include "causes/examiner.h"
#include "model/parties.h"
#include "os/console.h"
#include "sides/adapters.h"
#include "sides/panel.h"

#include <stdlib.h>

// What stands behind one of the examiner's findings.
typedef struct owner {
    bool is_set; // not, if the examiner only met it on its way
    size_t number;
    uint64_t count; // the finding's, when last looked at
} owner;

struct sameness {
    pair sides;
    triage books;
    examiner causes;
    LIST(owner) owners;
    ls_arena arena;
};

static bool is_at_hand(const char *name) {
    return !adapter_exists(name) || adapter_is_installed(name);
}

// The majority is that of all the implementations that the job had.
static bool add_voters(pair_setup *setup, const results *job_found, ls_arena *arena) {
    if (strcmp(setup->names[AGAINST], MAJORITY_SIDE) != 0) return true;
    const char *tested = setup->names[IMPL];
    const char **voters = ls_arena_zeroed(arena, job_found->runs.count + 1, sizeof *voters);
    for (size_t i = 0; i < job_found->runs.count; i++) voters[i] = job_found->runs.items[i].names[IMPL];
    bool is_set = pair_setup_set_impls(setup, voters);
    setup->names[IMPL] = tested;
    setup->tests_one_voter = true;
    return is_set;
}

sameness *sameness_open(const results *job_found, const run_summary *run) {
    sameness *self = harness_allocate(1, sizeof *self);
    self->arena = harness_arena();
    pair_setup setup = {.side = {run->lang, .op = run->op, .timeout = SIDE_DEFAULT_TIMEOUT, .jobs = 1},
                        .names = {run->names[IMPL], run->names[AGAINST]},
                        .has_level = true,
                        .level = run->level,
                        .relaxed = run->relaxed};
    bool is_open = is_at_hand(run->names[IMPL]) && is_at_hand(run->names[AGAINST]) &&
                   add_voters(&setup, job_found, &self->arena) &&
                   corpus_context(run->lang, &self->arena, &setup.side.context) &&
                   pair_open(&self->sides, &setup);
    for (int i = IMPL; i <= AGAINST && is_open; i++) {
        side_set_quiet(self->sides.sides[i], true);
        self->sides.sides[i]->may_always_fail = true;
        is_open = !self->sides.sides[i]->lacks_language;
    }
    if (is_open && triage_open(&self->books, &self->sides, "none") &&
        examiner_open(&self->causes, &self->books) && self->causes.oracle.can_answer)
        return self;
    note("%s and %s cannot both be asked here, so their findings are matched by id alone", run->names[IMPL],
         run->names[AGAINST]);
    sameness_close(self);
    return NULL;
}

void sameness_close(sameness *self) {
    if (!self) return;
    examiner_close(&self->causes);
    // The jobs have reported how the sides misbehave.
    if (self->books.sides) pair_finish(&self->sides, NULL, &self->books.findings);
    triage_close(&self->books);
    pair_close(&self->sides);
    free(self->owners.items);
    ls_arena_free(&self->arena);
    free(self);
}

// False if it does not differ here as it did in its job.
static bool examine_again(sameness *self, const finding *found) {
    trial again = found->minimal;
    examiner_ask_again(&self->causes, &again, &self->arena);
    return !self->causes.oracle.has_failed && again.outcome == found->minimal.outcome &&
           triage_count(&self->books, &again) && examine(&self->causes, &again);
}

size_t sameness_add(sameness *self, const finding *found, size_t number, bool is_in_doubt) {
    verdict class = found->minimal.outcome;
    if (self->causes.oracle.has_failed || !found->pattern_count || class == VERDICT_FLAKY ||
        class == VERDICT_TIMEOUT || strcmp(found->identities[IMPL], self->sides.identities[IMPL]) != 0 ||
        kills_engine(&self->sides, &found->minimal))
        return number;
    bool is_examined = is_in_doubt && examine_again(self, found);
    if (!is_in_doubt) {
        finding counted = *found;
        counted.count = 1;
        examiner_take_up(&self->causes, &counted);
    }
    // Its causes are the findings whose counts have risen.
    const finding_list *findings = &self->books.findings;
    size_t causes = 0;
    size_t same = number;
    for (size_t i = 0; i < findings->count; i++) {
        if (i == self->owners.count) *LIST_ADD(&self->owners) = (owner){0};
        owner *its = &self->owners.items[i];
        if (findings->items[i].count == its->count) continue;
        *its = (owner){true, its->is_set ? its->number : number, findings->items[i].count};
        same = its->number;
        causes++;
    }
    return is_examined && causes == 1 ? same : number;
}

bool sameness_still_differs(sameness *self, const finding *found) {
    if (self->causes.oracle.has_failed || kills_engine(&self->sides, &found->minimal)) return false;
    trial again = found->minimal;
    examiner_ask_again(&self->causes, &again, &self->arena);
    return verdict_differs(again.outcome);
}
