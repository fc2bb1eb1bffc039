#include "causes/diff.h"

#include "causes/examiner.h"
#include "model/engines.h"
#include "os/clock.h"
#include "os/console.h"
#include "sides/adapters.h"
#include "store/recording.h"

#include <stdlib.h>

enum { GENERATED_CASES = 1000 };

typedef struct diff_state {
    diff_job *job;
    corpus cases;
    pair sides;
    side *referee; // between two builds
    bool has_lost_referee;
    triage books;
    LIST(trial) backlog;   // the cases that differ, and are not listed as known
    LIST(size_t) agreeing; // places in `cases`
} diff_state;

// A recording that was given as the corpus is what the user means to compare with. A project's cases are in
// no recording, so they go to the live oracle, or else to the engine.
static const char *default_against(diff_state *self) {
    const pair_setup *setup = &self->job->setup;
    const language *lang = setup->side.lang;
    const char *oracle = reference_for(lang, setup->names[IMPL]);
    for (const recorded_pair *row = lang->pairs; row->impl && setup->side.op; row++)
        if (row->op && strcmp(row->op, setup->side.op) == 0) oracle = side_identity(row->against);
    const char *stored = NULL;
    for (size_t i = self->cases.cases.count; i-- > 0;)
        if (self->cases.cases.items[i].recorded && !is_engine_name(self->cases.cases.items[i].oracle))
            stored = self->cases.cases.items[i].oracle;
    if (!stored && !oracle) return lang->grammar_path ? GRAMMAR_SIDE : NULL;
    if (self->cases.has_project && !stored) {
        const char *live =
            adapter_is_installed(oracle) && strcmp(setup->names[IMPL], oracle) != 0 ? oracle : ENGINE_NAME;
        if (strcmp(setup->names[IMPL], live) != 0) return live;
    }
    return side_recorded_name(stored ? stored : oracle, &self->cases.arena);
}

static bool add_cases_of(side *source, const char *op, corpus *into) {
    return source->lacks_language || source->kind->add_cases(source, ls_text_of(op), into);
}

// All that the user has kept of a language with no reference, and a sample of its grammar.
static bool add_own_cases(diff_state *self) {
    corpus *cases = &self->cases;
    if (!corpus_add_folders(cases, "recorded") || !corpus_add_folders(cases, "regressions") ||
        !corpus_add_folders(cases, "seeds"))
        return false;
    if (cases->lang->grammar_path)
        corpus_add_generated(cases, NULL, self->job->setup.side.without, GENERATED_CASES);
    corpus_drop_repeats(cases);
    return true;
}

// The recorded side's cases; between live sides, the reference's, and the seeds.
static bool add_default_cases(diff_state *self) {
    const pair_setup *setup = &self->job->setup;
    for (int i = AGAINST; i >= IMPL; i--) {
        self->books.is_read_through[i] = self->sides.sides[i]->kind->add_cases != NULL;
        if (self->books.is_read_through[i])
            return add_cases_of(self->sides.sides[i], setup->side.op, &self->cases);
    }
    if (self->referee && self->referee->kind->add_cases)
        return add_cases_of(self->referee, setup->side.op, &self->cases);
    if (!self->cases.lang->reference) return add_own_cases(self);
    side *reference = side_open(default_against(self), &setup->side);
    bool added = reference && add_cases_of(reference, setup->side.op, &self->cases) &&
                 corpus_add_folders(&self->cases, "seeds");
    side_close(reference);
    corpus_select_op(&self->cases, setup->side.op);
    return added;
}

// Whether the referee agrees with the new build, and not with the earlier one.
static bool is_better(diff_state *self, const trial *done) {
    if (!self->referee || self->has_lost_referee || !verdict_differs(done->outcome)) return false;
    ls_arena arena = harness_arena();
    answer right;
    self->has_lost_referee = !side_ask(self->referee, &done->asked, &arena, &right);
    comparison how = self->sides.how;
    how.is_text_only |= self->referee->is_text_only;
    how.relaxed.shared_crashes = false;
    bool is_so =
        !self->has_lost_referee &&
        compare_answers(&how, &done->asked, &done->answers[IMPL], &right, &arena) == VERDICT_AGREED &&
        compare_answers(&how, &done->asked, &done->answers[AGAINST], &right, &arena) != VERDICT_AGREED;
    ls_arena_free(&arena);
    return is_so;
}

static void count_case(void *context, const trial *done) {
    diff_state *self = context;
    if (is_better(self, done)) {
        self->books.counts.better++;
    } else if (triage_count(&self->books, done)) {
        *LIST_ADD(&self->backlog) = trial_copy(done, &self->cases.arena);
        self->job->waiting++;
    }
    if (done->outcome == VERDICT_AGREED) *LIST_ADD(&self->agreeing) = self->job->compared;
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

static void file_late(diff_state *self, const trial *late) {
    if (self->job->lists_late_cases) {
        triage_file_unreduced(&self->books, late, true);
    } else {
        triage_file(&self->books, late, &(cause_set){0});
    }
}

// Small cases go first: they are quick, and larger ones soon shrink to one of them. Only a run that fails
// anyway may leave a case unexamined for want of time, and only one that fails as some finding does.
static bool settle(diff_state *self, bool is_alive) {
    if (self->backlog.count == 0) return is_alive;
    qsort(self->backlog.items, self->backlog.count, sizeof(trial), compare_trials);
    double deadline = clock_seconds() + self->job->reduce_seconds;
    examiner causes = {0};
    is_alive = is_alive && (!self->job->reduces || examiner_open(&causes, &self->books));
    for (const trial *next = self->backlog.items; next < LIST_END(&self->backlog); next++) {
        if (!is_alive || !self->job->reduces) {
            triage_file_unreduced(&self->books, next, self->job->reduces);
        } else if (clock_seconds() > deadline && triage_count_new(&self->books) &&
                   examiner_has_failure(&causes, next)) {
            file_late(self, next);
        } else {
            is_alive = examine(&causes, next);
        }
        self->job->waiting--;
    }
    if (is_alive && causes.has_unreduced) note_unreduced(self);
    examiner_close(&causes);
    return is_alive;
}

// They are kept with the findings that are accepted, so a run that changes nothing has no use for them.
static void list_agreed(diff_state *self, finding_list *into) {
    agreed_set set = {
        self->cases.lang, {self->sides.identities[IMPL], self->sides.identities[AGAINST]}, .keys = {0}};
    for (size_t i = 0; i < self->agreeing.count; i++)
        *LIST_ADD(&set.keys) = agreed_key(set.lang, &self->cases.cases.items[self->agreeing.items[i]].asked);
    agreed_add(&into->agreed, &set, &into->arena);
    free(set.keys.items);
}

static const char *excuse_for_nothing(const diff_state *self, ls_arena *arena) {
    const tally *counts = &self->books.counts;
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
    bool is_whole = pair_run(&self->sides, &self->cases, count_case, self) && !self->has_lost_referee;
    is_whole = settle(self, is_whole) && triage_check_known(&self->books);
    pair_finish(&self->sides, &self->books.findings, &job->found.findings);

    run_summary run = run_summary_of(&self->sides);
    run.counts = self->books.counts;
    run.seconds = clock_seconds() - start;
    results_add_run(&job->found, &run);
    triage_collect(&self->books, &job->found.findings);
    if (triage_count_new(&self->books) || self->books.fixed.count) list_agreed(self, &job->found.findings);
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
    if (!setup.names[AGAINST] &&
        !problem("%s has no reference, so name a side with --against", self->cases.lang->name))
        return DIFF_FAILED;
    if (job->earlier_build) {
        if (!(self->referee = side_open(setup.names[AGAINST], &setup.side))) return DIFF_FAILED;
        setup.names[AGAINST] = job->earlier_build;
        setup.relaxed.shared_crashes = true;
    }
    if (!pair_open(&self->sides, &setup)) return DIFF_FAILED;

    for (int i = IMPL; i <= AGAINST; i++) {
        const side *one = self->sides.sides[i];
        self->sides.how.is_text_only |= one->is_recorded && self->cases.has_text_only_answers;
        // The corpus may bring the answers that a recorded side lacks.
        if (!one->lacks_language || (one->is_recorded && *job->corpus_paths)) continue;
        job->excuse = side_lack(one, lasting);
        return DIFF_LACKING;
    }
    bool is_ready = triage_open(&self->books, &self->sides, job->known) &&
                    (*job->corpus_paths || add_default_cases(self));
    self->books.has_fixed_cases = true;
    self->books.is_own_corpus = *job->corpus_paths != NULL;
    return is_ready ? compare(self) : DIFF_FAILED;
}

void diff_run(diff_job *job) {
    diff_state self = {job, corpus_make(job->setup.side.lang, job->setup.side.context), .backlog = {0}};
    job->ending = prepare_and_compare(&self);
    free(self.backlog.items);
    free(self.agreeing.items);
    triage_close(&self.books);
    pair_close(&self.sides);
    side_close(self.referee);
    corpus_free(&self.cases);
}
