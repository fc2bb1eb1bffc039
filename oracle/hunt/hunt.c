// The supervisor. Scouts compare; this thread reduces, on two sides of its own; a third keeps the clock.
#include "hunt/hunt.h"

#include "causes/symptom.h"
#include "hunt/resume.h"
#include "hunt/scout.h"
#include "hunt/seeds.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/process.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 120, RESERVED_BYTES = 4 << 20 };

// The share of the time that reduction may take, and that one symptom may. A new symptom is outside both.
static const double reduction_share = 0.4, symptom_share = 0.15;

// A side's known whims look like any real fault, so each such case is worth the time that clearing it takes.
static const double known_flaky_charge = 0.25;
static const double save_seconds = 2, least_overtime = 2, most_overtime = 60;

typedef struct supervisor {
    camp base;
    pair sides;
    triage sorter;
    explainer causes;
    double reducing_seconds;
    double next_save, ended_at;
    bool cannot_save;
    size_t announced; // findings
    size_t new_at_start;

    // Under the camp's lock.
    tally sorted;
    size_t new_count;
    LIST(sample) timeline;
} supervisor;

static double elapsed(const supervisor *self) {
    return clock_seconds() - self->base.start;
}

// These two need the lock.
static tally total(const supervisor *self) {
    tally sum = self->base.counts;
    tally_add(&sum, &self->sorted);
    return sum;
}

static void add_sample(supervisor *self, const tally *counts) {
    *LIST_ADD(&self->timeline) =
        (sample){(uint64_t)elapsed(self), tally_compared(counts), self->base.edges, self->new_count};
}

static void *keep_time(void *context) {
    supervisor *self = context;
    camp *base = &self->base;
    const hunt_setup *setup = base->setup;
    double step = setup->seconds > MAX_SAMPLES ? setup->seconds / MAX_SAMPLES : 1;
    for (unsigned tick = 0; !base->is_over; tick++) {
        sleep_seconds(0.02);
        double now = elapsed(self);
        pthread_mutex_lock(&base->lock);
        tally counts = total(self);
        uint64_t compared = tally_compared(&counts);
        if (now >= step * (double)self->timeline.count) add_sample(self, &counts);
        if (tick % 10 == 0)
            progress("%.0f of %.0f s  %s compared (%s/s)  %s edges  %s differing  %zu new", now,
                     setup->seconds, grouped(compared).text, grouped((uint64_t)((double)compared / now)).text,
                     grouped(base->edges).text, grouped(counts.differing).text, self->new_count);
        base->is_over |= now >= setup->seconds || interrupted() || base->has_failed ||
                         (setup->max_inputs && compared >= setup->max_inputs) ||
                         (setup->max_findings && self->new_count >= self->new_at_start + setup->max_findings);
        pthread_mutex_unlock(&base->lock);
    }
    return NULL;
}

static void collect(supervisor *self, results *into) {
    run_summary run = run_summary_of(&self->sides);
    run.seconds = self->ended_at > 0 ? self->ended_at : elapsed(self);
    pthread_mutex_lock(&self->base.lock);
    run.counts = total(self);
    run.timeline = self->timeline.items;
    run.sample_count = self->timeline.count;
    results_add_run(into, &run);
    pthread_mutex_unlock(&self->base.lock);
    for (size_t i = 0; i < self->sorter.findings.count; i++)
        finding_list_add(&into->findings, &self->sorter.findings.items[i]);
    into->is_hunt = true;
}

static bool save(supervisor *self) {
    if (self->cannot_save) return false;
    double start = elapsed(self);
    results so_far = results_make();
    collect(self, &so_far);
    so_far.was_interrupted = true; // which it was, if this stays the last word
    self->cannot_save = !results_write(&so_far, self->base.setup->folder);
    results_free(&so_far);
    // Answers can be megabytes long, and saving them must not become the hunt.
    self->next_save = elapsed(self) + save_seconds + 50 * (elapsed(self) - start);
    return !self->cannot_save;
}

// Tells the scouts and the user of findings that they have not heard of. Returns whether there was one.
static bool announce(supervisor *self, double found_after) {
    finding_list *findings = &self->sorter.findings;
    bool has_news = self->announced < findings->count;
    pthread_mutex_lock(&self->base.lock);
    self->sorted = self->sorter.counts;
    backlog_set_causes(&self->base.waiting, &self->causes.found);
    for (; self->announced < findings->count; self->announced++) {
        finding *found = &findings->items[self->announced];
        lockstep_text input = found->minimal.asked.input;
        verdict class = found->minimal.outcome;
        if ((class == VERDICT_CRASH || class == VERDICT_TIMEOUT) && !is_at_limit(&found->minimal) &&
            !kills_engine(&self->sides, &found->minimal))
            *LIST_ADD(&self->base.hazards) =
                (hazard){input, explainer_mark(&self->causes, &found->minimal).traits,
                         failure_hash(self->sides.how.lang, &found->minimal), 0};
        self->new_count += found->state == FINDING_NEW;
        if (found_after == 0) continue;
        found->found_after = found_after;
        if (found->state == FINDING_NEW)
            note("found %s (%s): %s", found->id, verdict_name(class), text_preview(input).text);
    }
    pthread_mutex_unlock(&self->base.lock);
    return has_news;
}

// Files the next case, as backlog_take chooses it, and sets `*was_idle` if there is none. False if the hunt
// must end.
static bool serve(supervisor *self, double most_seconds, bool can_ask, bool *was_idle) {
    camp *base = &self->base;
    pthread_mutex_lock(&base->lock);
    waiting_case *next = backlog_take(&base->waiting, most_seconds);
    if (next) tally_waiting(&base->counts, &self->sides, &next->done, -1);
    pthread_mutex_unlock(&base->lock);
    if ((*was_idle = !next)) return true;

    double start = clock_seconds();
    bool is_alive = true;
    finding *filed = NULL;
    if (!can_ask && next->done.outcome == VERDICT_TIMEOUT && !kills_engine(&self->sides, &next->done)) {
        self->sorter.counts.skipped++;
    } else if (!triage_count(&self->sorter, &next->done)) {
        // It is listed as known.
    } else if (can_ask && !kills_engine(&self->sides, &next->done)) {
        is_alive = explain(&self->causes, &next->done, &filed);
    } else {
        explain_briefly(&self->causes, &next->done);
    }
    double spent = clock_seconds() - start;
    if (!next->is_first) self->reducing_seconds += spent;
    if (filed && filed->state == FINDING_KNOWN && filed->minimal.outcome == VERDICT_FLAKY)
        spent *= known_flaky_charge;
    bool has_news = announce(self, next->found_after);
    pthread_mutex_lock(&base->lock);
    backlog_done(&base->waiting, next, spent);
    pthread_mutex_unlock(&base->lock);
    return (!has_news || save(self)) && is_alive;
}

static bool supervise(supervisor *self) {
    bool reduces = self->base.setup->reduces;
    while (!self->base.is_over) {
        bool has_time = reduces && self->reducing_seconds < reduction_share * elapsed(self);
        bool was_idle = false;
        if (!serve(self, has_time ? symptom_share * elapsed(self) : 0, true, &was_idle)) return false;
        if (elapsed(self) > self->next_save && !save(self)) return false;
        if (was_idle) sleep_seconds(0.01);
    }
    return true;
}

// What still waits gets a tenth as long again. After that, each symptom that no finding has is kept as it is.
static bool wind_up(supervisor *self, bool can_ask) {
    const hunt_setup *setup = self->base.setup;
    double overtime = elapsed(self) / 10;
    overtime = overtime < least_overtime  ? least_overtime
               : overtime > most_overtime ? most_overtime
                                          : overtime;
    double deadline = clock_seconds() + overtime;
    bool is_alive = true;
    bool was_idle = false;
    if (setup->max_findings && self->new_count >= self->new_at_start + setup->max_findings) return true;
    while (can_ask && is_alive && !was_idle && !interrupted() && clock_seconds() < deadline + overtime) {
        progress("reducing the last differences");
        if (self->causes.case_budget > 4 * overtime) self->causes.case_budget = 4 * overtime;
        is_alive = serve(self, clock_seconds() < deadline && setup->reduces ? INFINITY : 0, true, &was_idle);
    }
    for (was_idle = false; !was_idle;) serve(self, 0, false, &was_idle);
    return is_alive;
}

static bool run_scouts(supervisor *self) {
    camp *base = &self->base;
    scout *scouts = harness_allocate(base->setup->jobs, sizeof *scouts);
    size_t started = 0;
    pthread_t clock;
    base->start = clock_seconds();
    bool has_clock = pthread_create(&clock, NULL, keep_time, self) == 0;
    for (; has_clock && started < base->setup->jobs; started++) {
        scouts[started] = (scout){base, started, .thread = 0};
        if (pthread_create(&scouts[started].thread, NULL, scout_run, &scouts[started]) != 0) break;
    }
    bool is_well = (started > 0 || problem("cannot start a thread")) && supervise(self);
    base->is_over = true;
    if (has_clock) pthread_join(clock, NULL);
    self->ended_at = elapsed(self);
    while (started > 0) pthread_join(scouts[--started].thread, NULL);
    free(scouts);
    is_well = wind_up(self, is_well) && is_well;
    tally counts = total(self);
    add_sample(self, &counts);
    return (is_well || interrupted()) && !base->has_failed;
}

// A command is first run for a case, so one that cannot run would show only in the scouts.
static bool commands_run(pair *sides) {
    ls_arena arena = harness_arena();
    request nothing = {.input = LS_TEXT(""), .op = ls_text_of(sides->op)};
    answer given;
    bool have_run = true;
    for (int i = IMPL; i <= AGAINST && have_run; i++)
        have_run = !sides->sides[i]->starts_per_case || side_ask(sides->sides[i], &nothing, &arena, &given);
    ls_arena_free(&arena);
    return have_run;
}

static bool prepare(supervisor *self) {
    const hunt_setup *setup = self->base.setup;
    if (!pair_open(&self->sides, &setup->sides) || !pair_is_live(&self->sides) || !commands_run(&self->sides))
        return false;
    for (int i = IMPL; i <= AGAINST; i++) self->sides.sides[i]->is_quiet = true;
    if (!triage_open(&self->sorter, &self->sides, setup->known) ||
        !explainer_open(&self->causes, &self->sorter) || !resume_findings(&self->causes, setup->folder) ||
        !triage_check_known(&self->sorter))
        return false;
    self->causes.only_groups = !setup->reduces;
    announce(self, 0);
    self->new_at_start = self->new_count;
    return true;
}

// The corpus may fill the disk, so room for the last save is held by a file without a name. Returns its
// descriptor, or -1.
static int reserve_room(const char *folder) {
    int reserve = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (reserve >= 0) (void)fallocate(reserve, 0, 0, RESERVED_BYTES);
    return reserve;
}

bool hunt_run(const hunt_setup *setup, corpus *seeds, results *found) {
    supervisor self = {.base = {setup, .lock = PTHREAD_MUTEX_INITIALIZER, .lapses = finding_list_make()}};
    fuzzer_sweep(setup->folder);
    bool is_well = prepare(&self) && seeds_plant(seeds, setup->fuzzing.corpus);
    corpus_free(seeds);
    if (is_well) {
        int reserve = reserve_room(setup->folder);
        is_well = run_scouts(&self);
        process_close(&reserve);
        pair_finish(&self.sides, &self.sorter.known, &self.base.lapses);
        for (size_t i = 0; i < self.base.lapses.count; i++)
            finding_list_add(&found->findings, &self.base.lapses.items[i]);
        collect(&self, found);
        found->was_interrupted = interrupted() || !is_well;
    }
    backlog_free(&self.base.waiting);
    finding_list_free(&self.base.lapses);
    free(self.base.hazards.items);
    free(self.timeline.items);
    explainer_close(&self.causes);
    triage_close(&self.sorter);
    pair_close(&self.sides);
    return is_well;
}
