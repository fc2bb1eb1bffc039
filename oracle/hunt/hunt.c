// Workers compare, and a supervisor for each implementation examines what differs. This thread holds the vote
// and saves; one more keeps the clock.
#include "hunt/hunt.h"

#include "causes/vote.h"
#include "hunt/resume.h"
#include "hunt/seeds.h"
#include "hunt/supervisor.h"
#include "hunt/worker.h"
#include "os/console.h"
#include "os/process.h"
#include "os/sweeper.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 120, RESERVED_BYTES = 4 << 20 };

// The workers stop in time for what waits, but one input may take far longer than those before it.
static const double save_seconds = 2, least_overtime = 60;

typedef struct hunt {
    hunt_state shared;
    supervisor supervisors[MAX_IMPLS]; // one for each track
    atomic_uint_fast64_t started;      // workers
    double next_save, ended_at;

    // With several implementations.
    panel voters;
    vote votes;
    size_t pair_of_track[MAX_IMPLS];  // in `voters`
    request_map passed_on[MAX_IMPLS]; // to each track: the cases of others' findings
} hunt;

// ---- The clock ----

// These two need the lock. An input counts once, however many implementations it was compared in.
static void add_samples(hunt *self) {
    for (supervisor *next = self->supervisors; next < self->supervisors + self->shared.track_count; next++) {
        tally counts = supervisor_total(next);
        *LIST_ADD(&next->timeline) = (sample){(uint64_t)hunt_elapsed(&self->shared), tally_compared(&counts),
                                              self->shared.edges, next->new_count};
    }
}

static uint64_t count_compared(const hunt *self, bool shows_progress) {
    uint64_t compared = 0;
    uint64_t differing = 0;
    size_t new_count = 0;
    for (size_t i = 0; i < self->shared.track_count; i++) {
        tally counts = supervisor_total(&self->supervisors[i]);
        if (tally_compared(&counts) > compared) compared = tally_compared(&counts);
        differing += counts.differing;
        new_count += self->supervisors[i].new_count;
    }
    double now = hunt_elapsed(&self->shared);
    if (shows_progress)
        progress("%.0f of %.0f s  %s compared (%s/s)  %s edges  %s differing  %zu new", now,
                 self->shared.setup->seconds, grouped(compared).text,
                 grouped((uint64_t)((double)compared / now)).text, grouped(self->shared.edges).text,
                 grouped(differing).text, new_count);
    return compared;
}

// It needs the lock.
static bool has_begun(const hunt *self) {
    for (size_t i = 0; i < self->shared.track_count; i++) {
        tally counts = supervisor_total(&self->supervisors[i]);
        if (tally_compared(&counts) || counts.skipped || counts.left_out) return true;
    }
    return false;
}

static void *keep_time(void *context) {
    hunt *self = context;
    hunt_state *shared = &self->shared;
    const hunt_setup *setup = shared->setup;
    double step = setup->seconds > MAX_SAMPLES ? setup->seconds / MAX_SAMPLES : 1;
    for (unsigned tick = 0; !shared->is_over; tick++) {
        sleep_seconds(0.02);
        double now = hunt_elapsed(shared);
        pthread_mutex_lock(&shared->lock);
        if (now >= step * (double)self->supervisors[0].timeline.count) add_samples(self);
        uint64_t compared = count_compared(self, tick % 10 == 0);
        // On a busy machine, a short hunt's time may be up before its fuzzer and its sides have started.
        enum { MAX_START_SECONDS = 20 };
        bool is_up = now >= setup->seconds && (has_begun(self) || now >= MAX_START_SECONDS);
        pthread_mutex_unlock(&shared->lock);
        if (is_up || interrupted() || shared->has_failed ||
            (setup->max_inputs && compared >= setup->max_inputs) || hunt_has_enough(shared))
            shared->is_over = true;
    }
    self->ended_at = hunt_elapsed(shared);
    return NULL;
}

// ---- Results ----

static double deadline_of(const hunt_setup *setup) {
    return setup->seconds + fmax(least_overtime, setup->seconds / 10);
}

// Each implementation sees other inputs, so the vote may be the first to show that another one differs on a
// finding's case. That one's supervisor then examines the case too, if it has the time.
static void pass_on(hunt *self, const finding *found, size_t track_index) {
    hunt_state *shared = &self->shared;
    track *other = &shared->tracks[track_index];
    if (found->state != FINDING_NEW || !found->votes.party_count ||
        strcmp(other->view.sides[IMPL]->name, found->names[IMPL]) == 0)
        return;
    trial done = vote_trial(&self->votes, found, self->pair_of_track[track_index]);
    double now = hunt_elapsed(shared);
    pthread_mutex_lock(&shared->lock);
    // Its pace is known only from what it has examined, so it never gets more at once than that.
    if (verdict_differs(done.outcome) &&
        other->waiting <= tally_compared(&self->supervisors[track_index].examined) &&
        schedule_has_room(&other->plan, other->waiting, (deadline_of(shared->setup) - now) / 2) &&
        !request_map_find(&self->passed_on[track_index], &done.asked)) {
        request *kept = LS_ARENA_NEW(&self->votes.arena, request);
        *kept = request_copy(&done.asked, &self->votes.arena);
        request_map_add(&self->passed_on[track_index], kept, kept);
        track_add_waiting(other, &done, false, now);
    }
    pthread_mutex_unlock(&shared->lock);
}

static void collect(hunt *self, double seconds, results *into) {
    pthread_mutex_lock(&self->shared.lock);
    for (supervisor *next = self->supervisors; next < self->supervisors + self->shared.track_count; next++) {
        run_summary run = run_summary_of(&next->own->view);
        run.seconds = seconds;
        run.counts = supervisor_total(next);
        run.timeline = next->timeline.items;
        run.sample_count = next->timeline.count;
        results_add_run(into, &run);
        finding_list_add_all(&into->findings, &next->published);
        next->has_news = false;
    }
    pthread_mutex_unlock(&self->shared.lock);
    into->is_hunt = true;
    if (self->voters.count) vote_on(&self->votes, &into->findings);
}

static bool save(hunt *self) {
    results so_far = results_make();
    collect(self, hunt_elapsed(&self->shared), &so_far);
    double start = hunt_elapsed(&self->shared);
    for (size_t i = 0; i < so_far.findings.count; i++)
        for (size_t k = 0; k < self->shared.track_count; k++) pass_on(self, &so_far.findings.items[i], k);
    so_far.was_interrupted = true; // which it was, if this stays the last word
    bool is_saved = results_write(&so_far, self->shared.setup->folder);
    results_free(&so_far);
    self->next_save = hunt_next_copy(&self->shared, start);
    return is_saved && !self->votes.has_failed;
}

// ---- Running ----

// Saves as findings come, until every input is examined or the hunt must end.
static bool watch(hunt *self) {
    hunt_state *shared = &self->shared;
    while (!interrupted() && !shared->has_failed && !hunt_has_enough(shared) &&
           hunt_elapsed(shared) < deadline_of(shared->setup)) {
        bool is_busy = shared->working > 0;
        bool has_news = false;
        pthread_mutex_lock(&shared->lock);
        for (const supervisor *next = self->supervisors; next < self->supervisors + shared->track_count;
             next++) {
            is_busy |= next->own->waiting || (self->voters.count && next->has_unpublished);
            has_news |= next->has_news;
        }
        pthread_mutex_unlock(&shared->lock);
        // The vote on the last findings may bring more to examine.
        if (!is_busy && !(has_news && self->voters.count)) break;
        if (shared->is_over) progress("examining the last differences");
        bool is_due = !is_busy || hunt_elapsed(shared) > self->next_save + (has_news ? 0 : save_seconds);
        if (is_due && !save(self)) return false;
        sleep_seconds(0.005);
    }
    return true;
}

static void *run_worker(void *context) {
    hunt *self = context;
    worker_run(&self->shared, self->started++);
    self->shared.working--;
    return NULL;
}

static bool run_threads(hunt *self) {
    hunt_state *shared = &self->shared;
    pthread_t *workers = harness_allocate(shared->setup->jobs, sizeof *workers);
    size_t count = 0;
    pthread_t clock;
    shared->start = clock_seconds();
    bool has_clock = pthread_create(&clock, NULL, keep_time, self) == 0;
    for (; has_clock && count < shared->setup->jobs; count++) {
        shared->working++;
        if (pthread_create(&workers[count], NULL, run_worker, self) == 0) continue;
        shared->working--;
        break;
    }
    bool is_well = count > 0 || problem("cannot start a thread");
    for (size_t i = 0; i < shared->track_count && is_well; i++)
        is_well = supervisor_start(&self->supervisors[i]);
    is_well = is_well && watch(self);
    shared->is_over = shared->is_closing = true;
    if (has_clock) pthread_join(clock, NULL);
    while (count > 0) pthread_join(workers[--count], NULL);
    for (size_t i = 0; i < shared->track_count; i++) supervisor_join(&self->supervisors[i]);
    free(workers);
    add_samples(self);
    return (is_well || interrupted()) && !shared->has_failed;
}

static bool add_track(hunt *self, const char *impl) {
    size_t index = self->shared.track_count++;
    self->supervisors[index] = (supervisor){&self->shared, .own = &self->shared.tracks[index]};
    return supervisor_open(&self->supervisors[index], impl);
}

static bool add_tracks(hunt *self) {
    const pair_setup *setup = &self->shared.setup->sides;
    if (pair_setup_is_vote(setup) && !panel_open(&self->voters, setup)) return false;
    self->shared.tracks = harness_allocate(self->voters.count + 1, sizeof(track));
    for (size_t i = 0; i < self->voters.count; i++) {
        const side *impl = self->voters.pairs[i].sides[IMPL];
        self->pair_of_track[self->shared.track_count] = i;
        if (impl->is_recorded && !impl->lacks_language) {
            note("%s cannot answer new inputs, so it votes only on those that it holds", impl->name);
        } else if (!add_track(self, impl->name)) {
            return false;
        }
    }
    return self->shared.track_count || add_track(self, setup->names[IMPL]);
}

static bool prepare(hunt *self) {
    if (!add_tracks(self)) return false;
    const pair *pairs[MAX_IMPLS];
    for (size_t i = 0; i < self->shared.track_count; i++) pairs[i] = &self->supervisors[i].sides;
    results earlier = results_make();
    bool is_well = resume_read(self->shared.setup->folder, pairs, self->shared.track_count, &earlier);
    for (size_t i = 0; i < self->shared.track_count && is_well; i++)
        is_well = supervisor_resume(&self->supervisors[i], &earlier);
    results_free(&earlier);
    return is_well;
}

// The corpus may fill the disk, so room for the last save is held by a file without a name. Returns its
// descriptor, or -1.
static int reserve_room(const char *folder) {
    int reserve = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (reserve >= 0) (void)fallocate(reserve, 0, 0, RESERVED_BYTES);
    return reserve;
}

// Each voter also runs under a supervisor and the workers, whose lapses are findings.
static void close_voters(hunt *self) {
    finding_list lapses = finding_list_make();
    for (size_t i = 0; i < self->voters.count && self->voters.pairs[i].sides[AGAINST]; i++)
        pair_finish(&self->voters.pairs[i], NULL, &lapses);
    finding_list_free(&lapses);
    for (size_t i = 0; i < self->shared.track_count; i++) request_map_free(&self->passed_on[i]);
    vote_close(&self->votes);
    panel_close(&self->voters);
}

bool hunt_run(const hunt_setup *setup, corpus *seeds, results *found) {
    hunt *self = harness_allocate(1, sizeof *self);
    self->shared.setup = setup;
    self->votes = (vote){&self->voters, .arena = harness_arena()};
    pthread_mutex_init(&self->shared.lock, NULL);
    sweeper_start();
    fuzzer_sweep(setup->folder);
    bool is_well = prepare(self) && seeds_plant(seeds, setup->fuzzing.corpus);
    corpus_free(seeds);
    if (is_well) {
        int reserve = reserve_room(setup->folder);
        is_well = run_threads(self);
        process_close(&reserve);
        collect(self, self->ended_at, found);
        is_well &= !self->votes.has_failed || interrupted();
        found->was_interrupted = interrupted() || !is_well;
    }
    for (size_t i = 0; i < self->shared.track_count; i++) supervisor_close(&self->supervisors[i]);
    close_voters(self);
    pthread_mutex_destroy(&self->shared.lock);
    free(self->shared.tracks);
    free(self);
    return is_well;
}
