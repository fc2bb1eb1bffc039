#include "hunt/worker.h"

#include "base/hash.h"
#include "model/engines.h"
#include "model/failure.h"
#include "os/clock.h"
#include "os/console.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_BATCH = 512, COMBINATION_BITS = 1 << 20 };

// A batch is sized to take about this long, so that little is lost when a side dies in one. An input that
// takes as long by itself is charged for it.
static const double batch_seconds = 0.08;

// A side gets several times its slowest recent answer. The supervisor asks again before it believes a
// timeout.
static const double least_timeout = 0.5, first_timeout = 2, timeout_factor = 8;

typedef struct batch {
    trial trials[MAX_BATCH];
    size_t count;
    ls_arena arena;
} batch;

typedef struct worker {
    hunt_state *shared;
    pair sides;
    fuzzer *source;
    bool runs_next; // which engine the fuzzer runs
    batch batches[2];
    size_t batch_size;
    double slowest; // recent wait for one answer
    tally counts;   // not yet reported
    uint8_t combinations[COMBINATION_BITS / 8];
} worker;

static double elapsed(const worker *self) {
    return clock_seconds() - self->shared->start;
}

static bool is_admitted(worker *self, lockstep_text input, double now) {
    pthread_mutex_lock(&self->shared->lock);
    bool admitted = schedule_admits(&self->shared->plan, input, now);
    pthread_mutex_unlock(&self->shared->lock);
    self->counts.avoided += !admitted;
    return admitted;
}

// False if the fuzzer has failed.
static bool fill(worker *self, batch *into, size_t wanted) {
    ls_arena_reset(&into->arena);
    into->count = 0;
    double now = elapsed(self);
    fuzzer_case got;
    for (size_t taken = 0; taken < MAX_BATCH && into->count < wanted; taken++) {
        fuzzer_state state = fuzzer_next(self->source, &got);
        if (state == FUZZER_EMPTY) break;
        if (state == FUZZER_FAILED)
            return interrupted() || self->shared->has_failed || problem("%s", fuzzer_failure(self->source));
        // A case that kills the engine cannot be reduced, and is a finding only if the engine is a side.
        bool is_lethal = got.given.status == ANSWER_CRASH || got.given.status == ANSWER_TIMEOUT;
        side *const *sides = self->sides.sides;
        if (is_lethal ? !sides[IMPL]->is_engine && !sides[AGAINST]->is_engine
                      : !is_admitted(self, got.asked.input, now))
            continue;
        trial *next = &into->trials[into->count++];
        *next = (trial){.asked = request_copy(&got.asked, &into->arena)};
        for (int i = IMPL; i <= AGAINST; i++) {
            next->is_answered[i] = sides[i]->is_engine && (sides[i]->is_next == self->runs_next || is_lethal);
            if (next->is_answered[i]) next->answers[i] = answer_copy(&got.given, &into->arena);
        }
    }
    pair_send(&self->sides, into->trials, into->count);
    return true;
}

// Coverage sees only the C engine. A new combination of outcomes tells of new ground in the other side too.
static void give_feedback(worker *self, const trial *done, ls_arena *arena) {
    if (done->outcome >= VERDICT_TIMEOUT || self->shared->setup->fuzzing.mode != FUZZER_STRUCTURED) return;
    uint64_t hash = 0;
    if (verdict_differs(done->outcome)) {
        failure fails = failure_of(&self->sides.how, done, arena);
        hash = failure_hash(&fails);
    }
    for (int i = IMPL; i <= AGAINST; i++) {
        hash = ls_hash_text(hash, done->answers[i].fields[FIELD_KIND]);
        if (self->sides.sides[i]->is_engine || done->answers[i].status != ANSWER_ERROR) continue;
        gist said = gist_of(self->sides.how.lang, &done->asked, &done->answers[i], arena);
        hash = ls_hash_mix(hash, gist_hash(&said));
    }
    size_t bit = hash % COMBINATION_BITS;
    if (self->combinations[bit / 8] >> bit % 8 & 1) return;
    self->combinations[bit / 8] |= 1 << bit % 8;
    request bare = done->asked;
    bare.op.length = 0;
    ls_buffer text = harness_buffer();
    request_append_text(&bare, &text);
    fuzzer_favor(self->source, ls_buffer_text(&text));
    ls_buffer_free(&text);
}

static bool has_timeout(const trial *done) {
    return done->answers[IMPL].status == ANSWER_TIMEOUT || done->answers[AGAINST].status == ANSWER_TIMEOUT;
}

static void take(worker *self, const trial *done, double waited, ls_arena *scratch) {
    hunt_state *shared = self->shared;
    if (done->outcome != VERDICT_SKIPPED) give_feedback(self, done, scratch);
    bool is_settled = !verdict_differs(done->outcome) && !has_timeout(done);
    if (is_settled) tally_count(&self->counts, self->sides.trusted, done);
    // Where every answer is slow, none is to blame.
    bool is_slow = done->outcome >= VERDICT_TIMEOUT || (waited > batch_seconds && waited > 2 * self->slowest);
    if (is_settled && !is_slow) return;

    pthread_mutex_lock(&shared->lock);
    if (is_slow)
        schedule_charge(&shared->plan, done->asked.input, done->asked.input,
                        waited / (double)shared->setup->jobs);
    if (!is_settled) {
        ls_arena arena = harness_arena();
        waiting_case *added = LS_ARENA_NEW(&arena, waiting_case);
        *added = (waiting_case){trial_copy(done, &arena), elapsed(self), .next = NULL};
        added->arena = arena;
        *(shared->waiting++ ? &shared->last_waiting->next : &shared->first_waiting) = added;
        shared->last_waiting = added;
    }
    pthread_mutex_unlock(&shared->lock);
}

static void adapt(worker *self, double waited, double longest_wait) {
    if (waited < batch_seconds / 2 && self->batch_size < MAX_BATCH) self->batch_size *= 2;
    if (waited > batch_seconds * 2 && self->batch_size > 1) self->batch_size /= 2;
    self->slowest = fmax(longest_wait, self->slowest * 0.99);
    for (int i = IMPL; i <= AGAINST; i++)
        side_set_timeout(self->sides.sides[i], fmax(least_timeout, timeout_factor * self->slowest));
}

static bool drain(worker *self, batch *from) {
    side *const *sides = self->sides.sides;
    double start = clock_seconds();
    double before = start;
    double longest_wait = 0;
    for (trial *next = from->trials; next < from->trials + from->count; next++) {
        size_t restarts = sides[IMPL]->restarts + sides[AGAINST]->restarts;
        if (!pair_receive(&self->sides, next, &from->arena)) return false;
        double now = clock_seconds();
        if (next->outcome < VERDICT_TIMEOUT && !has_timeout(next) &&
            restarts == sides[IMPL]->restarts + sides[AGAINST]->restarts)
            longest_wait = fmax(longest_wait, now - before);
        take(self, next, now - before, &from->arena);
        before = now;
    }
    if (from->count) adapt(self, before - start, longest_wait);
    from->count = 0;
    return true;
}

// Returns whether there is time to make more inputs.
static bool report(worker *self) {
    hunt_state *shared = self->shared;
    fuzzer_progress state = fuzzer_read_progress(self->source);
    pthread_mutex_lock(&shared->lock);
    tally_add(&shared->counts, &self->counts);
    if (state.edges > shared->edges) shared->edges = state.edges;
    bool has_room = schedule_has_room(&shared->plan, shared->waiting, shared->setup->seconds - elapsed(self));
    pthread_mutex_unlock(&shared->lock);
    self->counts = (tally){0};
    return has_room;
}

// One batch is with the sides while the one before it is compared. Whatever was sent is received.
static bool work(worker *self) {
    bool is_well = true;
    for (size_t turn = 0; is_well && (!self->shared->is_over || self->batches[!turn].count); turn ^= 1) {
        bool has_room = report(self) && !self->shared->is_over;
        bool was_idle = !self->batches[!turn].count;
        is_well = fill(self, &self->batches[turn], has_room ? self->batch_size : 0) &&
                  drain(self, &self->batches[!turn]);
        if (was_idle && !self->batches[turn].count) sleep_seconds(FUZZER_POLL_MILLISECONDS / 1e3);
    }
    report(self);
    return is_well;
}

static bool start(worker *self, uint64_t number) {
    const hunt_setup *setup = self->shared->setup;
    if (!pair_open(&self->sides, &setup->sides)) return false;
    fuzzer_setup fuzzing = setup->fuzzing;
    fuzzing.language = setup->sides.side.lang;
    fuzzing.op = setup->sides.side.op;
    fuzzing.context = setup->sides.side.context;
    fuzzing.seed += number * 1000003;
    const char *lacks[2];
    for (int i = IMPL; i <= AGAINST; i++) {
        side *one = self->sides.sides[i];
        side_set_quiet(one, true);
        if (!one->starts_per_case) side_set_timeout(one, first_timeout);
        fuzzing.next |= one->is_next;
        lacks[i] = one->lacks ? one->lacks : "";
    }
    fuzzing.without = arena_format(&self->batches[0].arena, "%s,%s,%s", lacks[IMPL], lacks[AGAINST],
                                   fuzzing.without ? fuzzing.without : "");
    self->runs_next = fuzzing.next;
    self->source = fuzzer_start(&fuzzing);
    return true;
}

void worker_run(hunt_state *shared, uint64_t number) {
    worker *self = harness_allocate(1, sizeof *self);
    self->shared = shared;
    self->batch_size = 1;
    self->slowest = first_timeout / timeout_factor;
    self->batches[0].arena = self->batches[1].arena = harness_arena();
    if ((!start(self, number) || !work(self)) && !interrupted()) shared->has_failed = true;
    if (self->source) {
        fuzzer_stop(self->source);
        finding_list lapses = finding_list_make();
        pair_finish(&self->sides, NULL, &lapses);
        pthread_mutex_lock(&shared->lock);
        for (const finding *next = lapses.items; next < LIST_END(&lapses); next++) {
            finding *same = finding_list_find(&shared->lapses, next->id, NULL);
            if (same) same->count += next->count;
            if (!same) finding_list_add(&shared->lapses, next);
        }
        pthread_mutex_unlock(&shared->lock);
        finding_list_free(&lapses);
    }
    pair_close(&self->sides);
    ls_arena_free(&self->batches[0].arena);
    ls_arena_free(&self->batches[1].arena);
    free(self);
}
