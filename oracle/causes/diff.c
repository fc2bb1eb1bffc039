#include "causes/diff.h"

#include "causes/examiner.h"
#include "causes/vote.h"
#include "model/engines.h"
#include "os/clock.h"
#include "os/console.h"
#include "sides/adapters.h"
#include "store/recording.h"

#include <stdlib.h>

enum { GENERATED_CASES = 1000 };

// The part of a diff that is about one implementation.
typedef struct pair_state {
    triage books;
    LIST(trial) backlog;   // the cases that differ, and are not listed as known
    LIST(size_t) agreeing; // places in `cases`
    double seconds;        // for examining
    bool has_result;       // the implementation has not refused every case
} pair_state;

typedef struct diff_state {
    diff_job *job;
    corpus cases;
    panel sides;
    pair_state pairs[MAX_IMPLS];
    side *referee; // between two builds
    bool has_lost_referee;
} diff_state;

// A recording that was given as the corpus is what the user means to compare with. A project's cases are in
// no recording, so they go to the live oracle, or else to the engine.
static const char *default_against(diff_state *self) {
    const pair_setup *setup = &self->job->setup;
    const language *lang = setup->side.lang;
    if (setup->side.voters && !lang->reference) return MAJORITY_SIDE;
    const char *impl = setup->side.voters ? "" : setup->names[IMPL];
    const char *oracle = reference_for(lang, impl);
    for (const recorded_pair *row = lang->pairs; row->impl && setup->side.op; row++)
        if (row->op && strcmp(row->op, setup->side.op) == 0) oracle = side_identity(row->against);
    const char *stored = NULL;
    for (size_t i = self->cases.cases.count; i-- > 0;)
        if (self->cases.cases.items[i].recorded && !is_engine_name(self->cases.cases.items[i].oracle))
            stored = self->cases.cases.items[i].oracle;
    if (!stored && !oracle) return lang->grammar_path ? GRAMMAR_SIDE : NULL;
    if (self->cases.has_project && !stored) {
        const char *live = adapter_is_installed(oracle) && strcmp(impl, oracle) != 0 ? oracle : ENGINE_NAME;
        if (strcmp(impl, live) != 0) return live;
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
    for (int i = AGAINST; i >= (self->sides.count > 1 ? AGAINST : IMPL); i--) {
        side *one = self->sides.pairs->sides[i];
        if (!one->kind->add_cases) continue;
        for (size_t k = 0; k < self->sides.count; k++) self->pairs[k].books.is_read_through[i] = true;
        return add_cases_of(one, setup->side.op, &self->cases);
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
    comparison how = self->sides.pairs->how;
    how.is_text_only |= self->referee->is_text_only;
    how.relaxed.shared_crashes = false;
    bool is_so =
        !self->has_lost_referee &&
        compare_answers(&how, &done->asked, &done->answers[IMPL], &right, &arena) == VERDICT_AGREED &&
        compare_answers(&how, &done->asked, &done->answers[AGAINST], &right, &arena) != VERDICT_AGREED;
    ls_arena_free(&arena);
    return is_so;
}

static void count_case(void *context, size_t pair_index, const trial *done) {
    diff_state *self = context;
    pair_state *own = &self->pairs[pair_index];
    if (panel_left_unasked(&self->sides, done)) {
        own->books.counts.unasked++;
    } else if (is_better(self, done)) {
        own->books.counts.better++;
    } else if (triage_count(&own->books, done)) {
        *LIST_ADD(&own->backlog) = trial_copy(done, &self->cases.arena);
        self->job->waiting++;
    }
    own->has_result |= done->answers[IMPL].status == ANSWER_OK;
    if (done->outcome == VERDICT_AGREED) *LIST_ADD(&own->agreeing) = self->job->compared;
    self->job->compared += pair_index + 1 == self->sides.count;
}

static int compare_trials(const void *a, const void *b) {
    return request_compare(&((const trial *)a)->asked, &((const trial *)b)->asked);
}

static void note_unreduced(const pair *self) {
    int recorded = self->sides[AGAINST]->is_recorded ? AGAINST : IMPL;
    if (self->sides[IMPL]->is_recorded && self->trusted == AGAINST) recorded = IMPL;
    const char *oracle = self->sides[recorded]->identity;
    if (!self->sides[recorded]->is_recorded || !adapter_exists(oracle)) return;
    note("a recording cannot answer new inputs, so some %s findings are only the smallest recorded ones; "
         "--%s %s would shrink them further",
         self->how.lang->name, recorded == IMPL ? "impl" : "against", oracle);
}

static void file_late(const diff_state *self, triage *books, const trial *late) {
    if (self->job->lists_late_cases) {
        triage_file_unreduced(books, late, true);
    } else {
        triage_file(books, late, &(cause_set){0});
    }
}

// Small cases go first: they are quick, and larger ones soon shrink to one of them. Only a run that fails
// anyway may leave a case unexamined for want of time, and only one that fails as some finding does.
static bool settle(diff_state *self, pair_state *own, bool is_alive) {
    if (own->backlog.count == 0) return is_alive;
    qsort(own->backlog.items, own->backlog.count, sizeof(trial), compare_trials);
    double deadline = clock_seconds() + self->job->reduce_seconds;
    examiner causes = {0};
    is_alive = is_alive && (!self->job->reduces || examiner_open(&causes, &own->books));
    for (const trial *next = own->backlog.items; next < LIST_END(&own->backlog); next++) {
        if (!is_alive || !self->job->reduces) {
            triage_file_unreduced(&own->books, next, self->job->reduces);
        } else if (clock_seconds() > deadline && triage_count_new(&own->books) &&
                   examiner_has_failure(&causes, next)) {
            file_late(self, &own->books, next);
        } else {
            is_alive = examine(&causes, next);
        }
        self->job->waiting--;
    }
    if (is_alive && causes.has_unreduced) note_unreduced(own->books.sides);
    examiner_close(&causes);
    return is_alive;
}

// They are kept with the findings that are accepted.
static void list_agreed(diff_state *self, const pair_state *own, finding_list *into) {
    agreed_set set = {self->cases.lang,
                      {own->books.sides->identities[IMPL], own->books.sides->identities[AGAINST]},
                      .keys = {0}};
    for (size_t i = 0; i < own->agreeing.count; i++) {
        uint64_t key = agreed_key(set.lang, &self->cases.cases.items[own->agreeing.items[i]].asked);
        *LIST_ADD(&set.keys) = key;
        if (agreed_has(own->books.accepted.items, agreed_key_of_differing(key)))
            *LIST_ADD(&set.keys) = agreed_key_of_mended(key, &own->books.sides->how);
    }
    for (size_t i = 0; i < own->books.differing_keys.count; i++)
        *LIST_ADD(&set.keys) = own->books.differing_keys.items[i];
    agreed_add(&into->agreed, &set, &into->arena);
    free(set.keys.items);
}

static const char *excuse_for_nothing(const diff_state *self, ls_arena *arena) {
    const tally *counts = &self->pairs->books.counts;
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

// Returns how many cases it compared.
static uint64_t add_results(diff_state *self, pair_state *own, double seconds) {
    results *found = &self->job->found;
    pair *sides = own->books.sides;
    pair_finish(sides, &own->books.findings, &found->findings);
    run_summary run = run_summary_of(sides);
    run.counts = own->books.counts;
    run.seconds = seconds + own->seconds;
    if (run.counts.unasked && !tally_compared(&run.counts) && !run.counts.skipped) {
        note("%s holds none of these %s cases", sides->sides[IMPL]->name, run.lang->name);
    } else {
        results_add_run(found, &run);
    }
    if (self->job->lists_agreed || triage_count_new(&own->books) || own->books.fixed.count)
        list_agreed(self, own, &found->findings);
    return tally_compared(&run.counts);
}

// A command with a wrong option refuses everything, and so agrees on a corpus of nothing but errors. It must
// take one of the simplest inputs that the other side takes.
static bool gives_results(const pair_state *own) {
    const pair *sides = own->books.sides;
    side *impl = sides->sides[IMPL];
    const language *lang = sides->how.lang;
    const tally *counts = &own->books.counts;
    if (own->has_result || !counts->agreed || counts->evaluated || impl->is_engine || impl->is_recorded ||
        !lang->simplest || !lang->simplest->rule)
        return true;
    side *engine =
        sides->sides[AGAINST]->is_recorded && lang->run ? side_open(ENGINE_NAME, &impl->setup) : NULL;
    ls_arena arena = harness_arena();
    const char *refused = NULL;
    bool is_alive = true;
    bool has_taken = false;
    for (const char *const *text = lang->simplest->texts; *text && is_alive && !has_taken; text++) {
        request simplest = {.input = ls_text_of(*text), .op = ls_text_of(sides->op)};
        answer given;
        is_alive = side_ask(engine ? engine : sides->sides[AGAINST], &simplest, &arena, &given);
        if (!is_alive || given.status != ANSWER_OK) continue;
        is_alive = side_ask(impl, &simplest, &arena, &given);
        has_taken = is_alive && given.status != ANSWER_ERROR;
        if (!refused) refused = *text;
    }
    ls_arena_free(&arena);
    side_close(engine);
    return is_alive && (has_taken || !refused ||
                        problem("%s refuses every input, even `%s`, so agreeing on errors proves nothing",
                                impl->name, refused));
}

static bool hold_vote(diff_state *self) {
    vote votes = {&self->sides, .arena = harness_arena()};
    vote_on(&votes, &self->job->found.findings);
    vote_close(&votes);
    return !votes.has_failed;
}

static diff_ending compare(diff_state *self) {
    diff_job *job = self->job;
    pair_state *end = self->pairs + self->sides.count;
    double start = clock_seconds();
    bool is_whole = panel_run(&self->sides, &self->cases, count_case, self) && !self->has_lost_referee;
    double seconds = clock_seconds() - start;
    for (pair_state *next = self->pairs; next < end; next++) {
        start = clock_seconds();
        is_whole = settle(self, next, is_whole) && triage_check_known(&next->books) && gives_results(next);
        triage_collect(&next->books, &job->found.findings);
        next->seconds = clock_seconds() - start;
    }
    is_whole = is_whole && (!pair_setup_is_vote(&job->setup) || hold_vote(self));
    uint64_t compared = 0;
    for (pair_state *next = self->pairs; next < end; next++) compared += add_results(self, next, seconds);
    if (!is_whole) return DIFF_FAILED;
    job->excuse = excuse_for_nothing(self, &job->found.findings.arena);
    return compared ? DIFF_DONE : DIFF_EMPTY;
}

// The corpus may bring the answers that a recorded side lacks.
static bool lacks_language(const diff_job *job, const side *one) {
    return one->lacks_language && !(one->is_recorded && *job->corpus_paths);
}

// A side that lacks the language; or NULL. Unless the user named the language, the others vote without it.
static const side *drop_lacking(diff_state *self) {
    panel *sides = &self->sides;
    for (size_t i = sides->count; i-- > 0;) {
        const side *impl = sides->pairs[i].sides[IMPL];
        if (!lacks_language(self->job, impl)) continue;
        if (!self->job->shares_corpus || sides->count == 1) return impl;
        panel_drop(sides, i);
    }
    return lacks_language(self->job, sides->pairs->sides[AGAINST]) ? sides->pairs->sides[AGAINST] : NULL;
}

// A run compares all its cases in one way, and a command's answers would loosen that for the others.
static bool note_text_only(const corpus *cases, const side *recorded, comparison *how) {
    const char *of_command = NULL;
    const char *of_adapter = NULL;
    for (const corpus_case *next = cases->cases.items; next < LIST_END(&cases->cases); next++) {
        if (!next->recorded || !next->line || strcmp(next->oracle, recorded->identity) != 0) continue;
        if (next->is_text_only) of_command = next->file;
        if (!next->is_text_only && next->recorded->fields[FIELD_KIND].data) of_adapter = next->file;
    }
    how->is_text_only |= of_command != NULL;
    return !of_command || !of_adapter ||
           problem("%s holds only what a command printed, and %s holds whole answers; compare them apart",
                   of_command, of_adapter);
}

static bool open_books(diff_state *self, size_t index) {
    pair *sides = &self->sides.pairs[index];
    triage *books = &self->pairs[index].books;
    for (int i = IMPL; i <= AGAINST; i++)
        if (sides->sides[i]->is_recorded && self->cases.has_text_only_answers &&
            !note_text_only(&self->cases, sides->sides[i], &sides->how))
            return false;
    bool is_open = triage_open(books, sides, self->job->known);
    books->has_fixed_cases = true;
    books->is_own_corpus = *self->job->corpus_paths != NULL;
    return is_open;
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
    if (!panel_open(&self->sides, &setup)) return DIFF_FAILED;
    const side *lacking = drop_lacking(self);
    if (lacking) {
        job->excuse = side_lack(lacking, lasting);
        return DIFF_LACKING;
    }
    for (size_t i = 0; i < self->sides.count; i++)
        if (!open_books(self, i)) return DIFF_FAILED;
    return *job->corpus_paths || add_default_cases(self) ? compare(self) : DIFF_FAILED;
}

void diff_run(diff_job *job) {
    diff_state self = {job, corpus_make(job->setup.side.lang, job->setup.side.context), .referee = NULL};
    job->ending = prepare_and_compare(&self);
    for (pair_state *next = self.pairs; next < self.pairs + self.sides.count; next++) {
        free(next->backlog.items);
        free(next->agreeing.items);
        triage_close(&next->books);
    }
    panel_close(&self.sides);
    side_close(self.referee);
    corpus_free(&self.cases);
}
