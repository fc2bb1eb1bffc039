// The supervisor. Workers compare; this thread examines what differs, on two sides of its own; a third keeps
// the clock.
#include "hunt/hunt.h"

#include "causes/examiner.h"
#include "hunt/resume.h"
#include "hunt/seeds.h"
#include "hunt/worker.h"
#include "model/text.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/process.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 120, RESERVED_BYTES = 4 << 20 };

// The workers stop in time for what waits, but one input may take far longer than those before it.
static const double save_seconds = 2, least_overtime = 60;

typedef struct supervisor {
    hunt_state shared;
    pair sides;
    triage books;
    examiner causes;
    double next_save, ended_at;
    bool cannot_save;
    size_t announced; // findings
    size_t new_at_start;
    atomic_size_t working; // threads
    atomic_uint_fast64_t started;

    // Under the lock.
    tally examined;
    size_t new_count;
    LIST(sample) timeline;
} supervisor;

static double elapsed(const supervisor *self) {
    return clock_seconds() - self->shared.start;
}

// These three need the lock.
static tally total(const supervisor *self) {
    tally sum = self->shared.counts;
    tally_add(&sum, &self->examined);
    sum.differing += self->shared.waiting;
    sum.unreduced += self->shared.waiting;
    return sum;
}

static void add_sample(supervisor *self, const tally *counts) {
    *LIST_ADD(&self->timeline) =
        (sample){(uint64_t)elapsed(self), tally_compared(counts), self->shared.edges, self->new_count};
}

static bool has_enough_findings(const supervisor *self) {
    uint64_t most = self->shared.setup->max_findings;
    return most && self->new_count >= self->new_at_start + most;
}

static void *keep_time(void *context) {
    supervisor *self = context;
    hunt_state *shared = &self->shared;
    const hunt_setup *setup = shared->setup;
    double step = setup->seconds > MAX_SAMPLES ? setup->seconds / MAX_SAMPLES : 1;
    for (unsigned tick = 0; !shared->is_over; tick++) {
        sleep_seconds(0.02);
        double now = elapsed(self);
        pthread_mutex_lock(&shared->lock);
        tally counts = total(self);
        uint64_t compared = tally_compared(&counts);
        if (now >= step * (double)self->timeline.count) add_sample(self, &counts);
        if (tick % 10 == 0)
            progress("%.0f of %.0f s  %s compared (%s/s)  %s edges  %s differing  %zu new", now,
                     setup->seconds, grouped(compared).text, grouped((uint64_t)((double)compared / now)).text,
                     grouped(shared->edges).text, grouped(counts.differing).text, self->new_count);
        if (now >= setup->seconds || interrupted() || shared->has_failed ||
            (setup->max_inputs && compared >= setup->max_inputs) || has_enough_findings(self))
            shared->is_over = true;
        pthread_mutex_unlock(&shared->lock);
    }
    self->ended_at = elapsed(self);
    return NULL;
}

static void collect(supervisor *self, double seconds, results *into) {
    run_summary run = run_summary_of(&self->sides);
    run.seconds = seconds;
    pthread_mutex_lock(&self->shared.lock);
    run.counts = total(self);
    run.timeline = self->timeline.items;
    run.sample_count = self->timeline.count;
    results_add_run(into, &run);
    pair_take_lapses(&self->sides, &self->books.findings, &self->shared.lapses);
    finding_list_add_all(&into->findings, &self->shared.lapses);
    pthread_mutex_unlock(&self->shared.lock);
    triage_collect(&self->books, &into->findings);
    into->is_hunt = true;
}

static bool save(supervisor *self) {
    if (self->cannot_save) return false;
    double start = elapsed(self);
    results so_far = results_make();
    collect(self, start, &so_far);
    so_far.was_interrupted = true; // which it was, if this stays the last word
    self->cannot_save = !results_write(&so_far, self->shared.setup->folder);
    results_free(&so_far);
    // Answers can be megabytes long, and saving them must not become the hunt.
    self->next_save = elapsed(self) + (elapsed(self) - start) * 20;
    return !self->cannot_save;
}

// Tells the user of findings that they have not heard of. Returns whether there was one.
static bool announce(supervisor *self, double found_after) {
    finding_list *findings = &self->books.findings;
    bool has_news = self->announced < findings->count;
    for (; self->announced < findings->count; self->announced++) {
        finding *found = &findings->items[self->announced];
        found->found_after = found_after;
        note("found %s: %s", found->id, found->title);
    }
    return has_news;
}

static waiting_case *take_waiting(hunt_state *shared) {
    pthread_mutex_lock(&shared->lock);
    waiting_case *next = shared->waiting ? shared->first_waiting : NULL;
    pthread_mutex_unlock(&shared->lock);
    return next;
}

// Files the oldest case that waits. Without `can_ask` it counts as not examined. False if the hunt must end.
static bool serve(supervisor *self, waiting_case *next, bool can_ask) {
    hunt_state *shared = &self->shared;
    double start = clock_seconds();
    trial *done = &next->done;
    // The reference may only have needed more time than a worker gives.
    if (done->outcome == VERDICT_SKIPPED && can_ask) examiner_ask_again(&self->causes, done, &next->arena);
    self->causes.site = NULL;
    bool is_open = triage_count(&self->books, done);
    if (is_open && can_ask) examine(&self->causes, done);
    if (is_open && !can_ask) triage_file(&self->books, done, &(cause_set){0});
    double spent = clock_seconds() - start;
    bool has_news = announce(self, next->found_after);

    pthread_mutex_lock(&shared->lock);
    const request *site = self->causes.site ? &self->causes.site->done.asked : &done->asked;
    if (!has_news) schedule_charge(&shared->plan, done->asked.input, site->input, spent);
    schedule_note_examination(&shared->plan, spent);
    shared->first_waiting = next->next;
    shared->waiting--;
    self->examined = self->books.counts;
    self->new_count = triage_count_new(&self->books);
    pthread_mutex_unlock(&shared->lock);
    ls_arena arena = next->arena;
    ls_arena_free(&arena);

    bool is_due = elapsed(self) > self->next_save + (has_news ? 0 : save_seconds);
    return (!can_ask || !is_due || save(self)) && !self->causes.oracle.has_failed;
}

static bool supervise(supervisor *self) {
    hunt_state *shared = &self->shared;
    double deadline = shared->setup->seconds + fmax(least_overtime, shared->setup->seconds / 10);
    bool is_well = true;
    while (is_well && !interrupted() && !has_enough_findings(self) && elapsed(self) < deadline) {
        bool is_last = self->working == 0;
        waiting_case *next = take_waiting(shared);
        if (!next && is_last) break;
        if (shared->is_over) progress("examining the last differences");
        if (next) {
            is_well = serve(self, next, true);
        } else {
            is_well = elapsed(self) < self->next_save + save_seconds || save(self);
            sleep_seconds(0.002);
        }
    }
    return is_well;
}

static void *run_worker(void *context) {
    supervisor *self = context;
    worker_run(&self->shared, self->started++);
    self->working--;
    return NULL;
}

static bool run_workers(supervisor *self) {
    hunt_state *shared = &self->shared;
    pthread_t *threads = harness_allocate(shared->setup->jobs, sizeof *threads);
    size_t count = 0;
    pthread_t clock;
    shared->start = clock_seconds();
    bool has_clock = pthread_create(&clock, NULL, keep_time, self) == 0;
    for (; has_clock && count < shared->setup->jobs; count++) {
        self->working++;
        if (pthread_create(&threads[count], NULL, run_worker, self) == 0) continue;
        self->working--;
        break;
    }
    bool is_well = (count > 0 || problem("cannot start a thread")) && supervise(self);
    shared->is_over = true;
    if (has_clock) pthread_join(clock, NULL);
    while (count > 0) pthread_join(threads[--count], NULL);
    free(threads);
    for (waiting_case *next; (next = take_waiting(shared));) serve(self, next, false);
    tally counts = total(self);
    add_sample(self, &counts);
    return (is_well || interrupted()) && !shared->has_failed;
}

// A command is first run for a case, so one that cannot run would show only in the workers.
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
    const hunt_setup *setup = self->shared.setup;
    if (!pair_open(&self->sides, &setup->sides) || !pair_is_live(&self->sides) || !commands_run(&self->sides))
        return false;
    for (int i = IMPL; i <= AGAINST; i++) side_set_quiet(self->sides.sides[i], true);
    if (!triage_open(&self->books, &self->sides, setup->known) || !examiner_open(&self->causes, &self->books))
        return false;
    self->causes.reduces = setup->reduces;
    if (!resume_findings(&self->causes, setup->folder, &self->shared.lapses) ||
        !triage_check_known(&self->books))
        return false;
    self->announced = self->books.findings.count;
    self->examined = self->books.counts;
    self->new_at_start = self->new_count = triage_count_new(&self->books);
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
    supervisor *self = harness_allocate(1, sizeof *self);
    self->shared.setup = setup;
    self->shared.lapses = finding_list_make();
    pthread_mutex_init(&self->shared.lock, NULL);
    fuzzer_sweep(setup->folder);
    bool is_well = prepare(self) && seeds_plant(seeds, setup->fuzzing.corpus);
    corpus_free(seeds);
    if (is_well) {
        int reserve = reserve_room(setup->folder);
        is_well = run_workers(self);
        process_close(&reserve);
        pair_finish(&self->sides, &self->books.findings, &self->shared.lapses);
        collect(self, self->ended_at, found);
        found->was_interrupted = interrupted() || !is_well;
    }
    finding_list_free(&self->shared.lapses);
    pthread_mutex_destroy(&self->shared.lock);
    free(self->timeline.items);
    examiner_close(&self->causes);
    triage_close(&self->books);
    pair_close(&self->sides);
    free(self);
    return is_well;
}
