#include "causes/diff.h"

#include "causes/explainer.h"
#include "os/clock.h"
#include "os/console.h"
#include "sides/adapters.h"
#include "store/recording.h"

#include <stdlib.h>

typedef struct diff_state {
    diff_job *job;
    corpus cases;
    pair sides;
    triage sorter;
    LIST(trial) backlog; // the cases that differ, and are not listed as known
} diff_state;

// A recording that was given as the corpus is what the user means to compare with. A project's cases are in
// no recording, so they go to the live oracle, or else to the engine.
static const char *default_against(diff_state *self) {
    const pair_setup *setup = &self->job->setup;
    const language *lang = setup->side.lang;
    bool is_next = strcmp(setup->names[IMPL], "c-next") == 0 && lang->next_reference;
    const char *oracle = is_next ? lang->next_reference : lang->reference;
    for (const recorded_pair *row = lang->pairs; row->impl && setup->side.op; row++)
        if (row->op && strcmp(row->op, setup->side.op) == 0) oracle = side_identity(row->against);
    const char *stored = NULL;
    for (size_t i = self->cases.cases.count; i-- > 0;)
        if (self->cases.cases.items[i].recorded && strcmp(self->cases.cases.items[i].oracle, "c") != 0)
            stored = self->cases.cases.items[i].oracle;
    if (self->cases.has_project && !stored) {
        const char *live =
            adapter_is_installed(oracle) && strcmp(setup->names[IMPL], oracle) != 0 ? oracle : "c";
        if (strcmp(setup->names[IMPL], live) != 0) return live;
    }
    return side_recorded_name(stored ? stored : oracle, &self->cases.arena);
}

static bool add_cases_of(side *source, const char *op, corpus *into) {
    return source->lacks_language || source->kind->add_cases(source, ls_text_of(op), into);
}

// The recorded side's cases; between live sides, the reference's, and the seeds.
static bool add_default_cases(diff_state *self) {
    const pair_setup *setup = &self->job->setup;
    for (int i = AGAINST; i >= IMPL; i--) {
        self->sorter.is_read_through[i] = self->sides.sides[i]->kind->add_cases != NULL;
        if (self->sorter.is_read_through[i])
            return add_cases_of(self->sides.sides[i], setup->side.op, &self->cases);
    }
    side *reference = side_open(default_against(self), &setup->side);
    bool added = reference && add_cases_of(reference, setup->side.op, &self->cases) &&
                 corpus_add_folders(&self->cases, "seeds");
    side_close(reference);
    corpus_select_op(&self->cases, setup->side.op);
    return added;
}

static void count_case(void *context, const trial *done) {
    diff_state *self = context;
    if (triage_count(&self->sorter, done)) {
        *LIST_ADD(&self->backlog) = trial_copy(done, &self->cases.arena);
        self->job->waiting++;
    }
    self->job->compared++;
}

static int compare_trials(const void *a, const void *b) {
    return request_compare(&((const trial *)a)->asked, &((const trial *)b)->asked);
}

static void note_unreduced(const diff_state *self) {
    int recorded = self->sides.sides[AGAINST]->is_recorded ? AGAINST : IMPL;
    if (self->sides.sides[IMPL]->is_recorded && self->sides.trusted == AGAINST) recorded = IMPL;
    const char *oracle = self->sides.sides[recorded]->identity;
    if (!self->sides.sides[recorded]->is_recorded || !adapter_exists(oracle)) return;
    note("a recording cannot answer new inputs, so some %s findings are only the smallest recorded ones; "
         "--%s %s would shrink them further",
         self->cases.lang->name, recorded == IMPL ? "impl" : "against", oracle);
}

// Only a run that fails anyway may leave a case unexplained, and only one whose symptom it shows.
static bool can_wait(const diff_state *self, explainer *causes, const trial *next) {
    const finding *found = self->sorter.findings.items;
    while (found < LIST_END(&self->sorter.findings) && found->state != FINDING_NEW) found++;
    return found < LIST_END(&self->sorter.findings) &&
           explainer_has_symptom(causes, explainer_mark(causes, next).symptom);
}

// Small cases go first: they are quick, and larger ones soon shrink to one of them. Once the sides have
// stopped, the rest are kept as they are.
static bool settle(diff_state *self, bool is_alive) {
    if (self->backlog.count == 0) return is_alive;
    qsort(self->backlog.items, self->backlog.count, sizeof(trial), compare_trials);
    double deadline = clock_seconds() + self->job->reduce_seconds;
    explainer causes = {0};
    bool reduces = self->job->reduces && explainer_open(&causes, &self->sorter);
    for (const trial *next = self->backlog.items; next < LIST_END(&self->backlog); next++) {
        finding *filed = NULL;
        if (reduces && is_alive && clock_seconds() > deadline && can_wait(self, &causes, next)) {
            self->sorter.counts.unreduced++;
        } else if (reduces && is_alive) {
            is_alive = explain(&causes, next, &filed);
        } else {
            filed = reduces ? explain_briefly(&causes, next) : triage_file_alone(&self->sorter, next);
        }
        if (filed) *LIST_ADD(&filed->covers) = triage_digest(&self->sorter, next);
        self->job->waiting--;
    }
    if (is_alive && causes.unreduced.count) note_unreduced(self);
    explainer_close(&causes);
    return is_alive;
}

static const char *excuse_for_nothing(const diff_state *self, ls_arena *arena) {
    const tally *counts = &self->sorter.counts;
    const char *lang = self->cases.lang->name;
    if (!counts->skipped)
        return arena_format(arena, "nothing was compared: the corpus holds no %s case", lang);
    if (counts->unrecorded)
        return arena_format(
            arena,
            "nothing was compared: none of these %s cases is recorded; use --against c, or a live oracle",
            lang);
    return arena_format(arena, "nothing was compared: all %s %s cases were unsupported or met a limit",
                        grouped(counts->skipped).text, lang);
}

static diff_ending compare(diff_state *self) {
    diff_job *job = self->job;
    double start = clock_seconds();
    bool is_whole = pair_run(&self->sides, &self->cases, count_case, self);
    is_whole = settle(self, is_whole) && triage_check_known(&self->sorter);
    pair_finish(&self->sides, &self->sorter.known, &self->sorter.findings);

    run_summary run = run_summary_of(&self->sides);
    run.counts = self->sorter.counts;
    run.seconds = clock_seconds() - start;
    results_add_run(&job->found, &run);
    for (size_t i = 0; i < self->sorter.findings.count; i++)
        finding_list_add(&job->found.findings, &self->sorter.findings.items[i]);
    if (!is_whole) return DIFF_FAILED;
    job->excuse = excuse_for_nothing(self, &job->found.findings.arena);
    return tally_compared(&run.counts) ? DIFF_DONE : DIFF_EMPTY;
}

static diff_ending prepare_and_compare(diff_state *self) {
    diff_job *job = self->job;
    ls_arena *lasting = &job->found.findings.arena;
    self->cases.libraries = job->libraries;
    for (const char *const *path = job->corpus_paths; *path; path++) {
        if (job->shares_corpus && corpus_is_another_languages(self->cases.lang, *path)) continue;
        if (!corpus_add_path(&self->cases, *path)) return DIFF_FAILED;
    }
    if (job->setup.side.op) corpus_select_op(&self->cases, job->setup.side.op);
    if (*job->corpus_paths && !self->cases.cases.count) {
        job->excuse = excuse_for_nothing(self, lasting);
        return DIFF_EMPTY;
    }
    pair_setup setup = job->setup;
    if (!setup.names[AGAINST]) setup.names[AGAINST] = default_against(self);
    if (!pair_open(&self->sides, &setup)) return DIFF_FAILED;

    for (int i = IMPL; i <= AGAINST; i++) {
        const side *one = self->sides.sides[i];
        self->sides.how.is_text_only |= one->is_recorded && self->cases.has_text_only_answers;
        // The corpus may bring the answers that a recorded side lacks.
        if (!one->lacks_language || (one->is_recorded && *job->corpus_paths)) continue;
        job->excuse = side_lack(one, lasting);
        return DIFF_LACKING;
    }
    bool is_ready = triage_open(&self->sorter, &self->sides, job->known) &&
                    (*job->corpus_paths || add_default_cases(self));
    return is_ready ? compare(self) : DIFF_FAILED;
}

void diff_run(diff_job *job) {
    diff_state self = {job, corpus_make(job->setup.side.lang, job->setup.side.context), .backlog = {0}};
    job->ending = prepare_and_compare(&self);
    free(self.backlog.items);
    triage_close(&self.sorter);
    pair_close(&self.sides);
    corpus_free(&self.cases);
}
