#include "hunt/scout.h"

#include "base/hash.h"
#include "causes/symptom.h"
#include "os/clock.h"
#include "os/console.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_BATCH = 512, COMBINATION_BITS = 1 << 20, TOLL_SLOTS = 1024, HEAVY_BYTES = 64 << 10 };

// A batch is sized to take about this long, so that little is lost when a side dies in one.
static const double batch_seconds = 0.08;
static const double least_timeout = 0.5, first_timeout = 2;

// Past this share of the time lost to one cause of crashes or hangs, inputs like its own are left out.
static const double hazard_share = 0.05;

// The same for inputs that the engine rejects in one way. Where it has a limit, the other side may have none.
// One hang among many quick inputs says little about them, so their mean loss must be high too.
static const double rejection_share = 0.03, least_mean_loss = 0.01, seconds_per_heavy_byte = 5e-8;

typedef struct toll {
    double seconds; // lost to crashes, hangs and huge answers
    double inputs;
} toll;

typedef struct batch {
    trial trials[MAX_BATCH];
    toll *tolls[MAX_BATCH]; // where each trial's lost time is booked
    size_t count;
    ls_arena arena;
} batch;

typedef struct expedition {
    camp *base;
    pair sides;
    fuzzer *source;
    const char *engine_name; // the one that the fuzzer runs
    void *parser;
    trait_reader reader;
    traits scratch;
    batch batches[2];
    size_t batch_size;
    double slowest;              // recent wait for one answer
    double worst_hazard;         // the most seconds that one has cost
    toll rejections[TOLL_SLOTS]; // by the engine's error
    tally counts;                // not yet reported
    uint8_t combinations[COMBINATION_BITS / 8];
} expedition;

void tally_waiting(tally *counts, const pair *sides, const trial *done, int64_t change) {
    if (done->outcome == VERDICT_TIMEOUT) {
        counts->skipped += (uint64_t)change;
        return;
    }
    counts->differing += (uint64_t)change;
    counts->unreduced += (uint64_t)change;
    if (done->answers[sides->trusted].status == ANSWER_OK) counts->evaluated += (uint64_t)change;
}

static uint64_t sketch_of(expedition *self, const trial *next) {
    traits_read(&self->reader, next, &self->scratch);
    return traits_sketch(&self->scratch, TRAIT_ALL);
}

static bool looks_like(const hazard *known, lockstep_text input, uint64_t sketch) {
    return known->traits ? (known->traits & ~sketch) == 0 : ls_text_holds(input, known->input);
}

// Only a hazard that fails as this case did pays for it: a cheap crash is no reason to skip anything.
static void charge_hazards(expedition *self, const trial *done, double lost) {
    camp *base = self->base;
    uint64_t sketch = sketch_of(self, done);
    uint64_t failure = failure_hash(self->sides.how.lang, done);
    pthread_mutex_lock(&base->lock);
    for (hazard *known = base->hazards.items; known < LIST_END(&base->hazards); known++) {
        if (known->failure == failure && looks_like(known, done->asked.input, sketch))
            known->seconds += lost / (double)base->setup->jobs;
        self->worst_hazard = fmax(self->worst_hazard, known->seconds);
    }
    pthread_mutex_unlock(&base->lock);
}

static bool is_hazardous(expedition *self, const trial *next, double elapsed) {
    camp *base = self->base;
    if (self->worst_hazard <= hazard_share * elapsed) return false;
    uint64_t sketch = sketch_of(self, next);
    bool matches = false;
    pthread_mutex_lock(&base->lock);
    for (const hazard *known = base->hazards.items; known < LIST_END(&base->hazards); known++)
        matches |= known->seconds > hazard_share * elapsed && looks_like(known, next->asked.input, sketch);
    pthread_mutex_unlock(&base->lock);
    return matches;
}

static bool is_costly(const toll *paid, double elapsed) {
    return paid && paid->seconds > fmax(rejection_share * elapsed, least_mean_loss * paid->inputs);
}

// False if the fuzzer has failed.
static bool fill(expedition *self, batch *into) {
    ls_arena_reset(&into->arena);
    into->count = 0;
    double elapsed = clock_seconds() - self->base->start;
    fuzzer_case got;
    for (size_t taken = 0; taken < MAX_BATCH && into->count < self->batch_size; taken++) {
        fuzzer_state state = fuzzer_next(self->source, &got);
        if (state == FUZZER_EMPTY) break;
        if (state == FUZZER_FAILED)
            return interrupted() || self->base->has_failed || problem("%s", fuzzer_failure(self->source));
        trial *next = &into->trials[into->count];
        *next = (trial){.asked = request_copy(&got.asked, &into->arena)};
        bool is_lethal = got.given.status >= ANSWER_CRASH;
        for (int i = IMPL; i <= AGAINST; i++) {
            const side *one = self->sides.sides[i];
            next->is_answered[i] = strcmp(one->name, self->engine_name) == 0 || (one->is_engine && is_lethal);
            if (next->is_answered[i]) next->answers[i] = answer_copy(&got.given, &into->arena);
        }
        toll *paid = into->tolls[into->count] =
            got.given.status == ANSWER_ERROR
                ? &self->rejections[outcome_hash(self->sides.how.lang, &got.asked, &got.given) % TOLL_SLOTS]
                : NULL;
        // A case that kills the engine cannot be reduced, and is a finding only if the engine is a side.
        bool is_usable = is_lethal ? next->is_answered[IMPL] || next->is_answered[AGAINST]
                                   : !is_costly(paid, elapsed) && !is_hazardous(self, next, elapsed);
        into->count += is_usable;
        self->counts.skipped += !is_usable;
    }
    pair_send(&self->sides, into->trials, into->count);
    return true;
}

// Coverage sees only the C engine. A new combination of outcomes tells of new ground in the other side too.
static void give_feedback(expedition *self, const trial *done) {
    if (done->outcome >= VERDICT_TIMEOUT || self->base->setup->fuzzing.mode != FUZZER_STRUCTURED) return;
    uint64_t hash = verdict_differs(done->outcome) ? symptom_hash(&self->sides, done) : 0;
    for (int i = IMPL; i <= AGAINST; i++) {
        hash = ls_hash_text(hash, done->answers[i].fields[FIELD_KIND]);
        if (!self->sides.sides[i]->is_engine && done->answers[i].status == ANSWER_ERROR)
            hash = ls_hash_mix(hash, outcome_hash(self->sides.how.lang, &done->asked, &done->answers[i]));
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

static void take(expedition *self, const trial *done) {
    camp *base = self->base;
    if (done->outcome != VERDICT_SKIPPED) give_feedback(self, done);
    if (!verdict_differs(done->outcome)) {
        tally_count(&self->counts, self->sides.trusted, done);
        return;
    }
    cause_mark mark = {.symptom = symptom_hash(&self->sides, done)};
    if (!kills_engine(&self->sides, done))
        mark = cause_mark_of(&self->reader, &self->sides, done, &self->scratch);
    pthread_mutex_lock(&base->lock);
    tally_waiting(&base->counts, &self->sides, done, 1);
    backlog_offer(&base->waiting, done, mark, clock_seconds() - base->start);
    pthread_mutex_unlock(&base->lock);
}

static void adapt(expedition *self, double waited, double longest_wait) {
    if (waited < batch_seconds / 2 && self->batch_size < MAX_BATCH) self->batch_size *= 2;
    if (waited > batch_seconds * 2 && self->batch_size > 1) self->batch_size /= 2;
    self->slowest = longest_wait > self->slowest ? longest_wait : self->slowest * 0.99;
    double timeout = 8 * self->slowest < least_timeout ? least_timeout : 8 * self->slowest;
    double most = self->base->setup->sides.side.timeout;
    for (int i = IMPL; i <= AGAINST; i++)
        self->sides.sides[i]->setup.timeout = timeout < most ? timeout : most;
}

static bool drain(expedition *self, batch *from) {
    double start = clock_seconds();
    double before = start;
    double longest_wait = 0;
    for (trial *next = from->trials; next < from->trials + from->count && !self->base->is_over; next++) {
        size_t restarts = self->sides.sides[IMPL]->restarts + self->sides.sides[AGAINST]->restarts;
        if (!pair_receive(&self->sides, next, &from->arena)) return interrupted();
        double now = clock_seconds();
        toll *paid = from->tolls[next - from->trials];
        if (paid) paid->inputs++;
        size_t bytes =
            next->answers[IMPL].fields[FIELD_TEXT].length + next->answers[AGAINST].fields[FIELD_TEXT].length;
        if (paid && bytes > HEAVY_BYTES) paid->seconds += (double)bytes * seconds_per_heavy_byte;
        if (next->outcome >= VERDICT_TIMEOUT ||
            restarts != self->sides.sides[IMPL]->restarts + self->sides.sides[AGAINST]->restarts) {
            charge_hazards(self, next, now - before);
            if (paid) paid->seconds += now - before;
        } else if (now - before > longest_wait) {
            longest_wait = now - before;
        }
        before = now;
        take(self, next);
    }
    if (from->count) adapt(self, before - start, longest_wait);
    return true;
}

static void report(expedition *self) {
    camp *base = self->base;
    fuzzer_progress state = fuzzer_read_progress(self->source);
    pthread_mutex_lock(&base->lock);
    tally_add(&base->counts, &self->counts);
    if (state.edges > base->edges) base->edges = state.edges;
    pthread_mutex_unlock(&base->lock);
    self->counts = (tally){0};
}

// One batch is with the sides while the one before it is compared.
static bool roam(expedition *self) {
    camp *base = self->base;
    for (size_t turn = 0; !base->is_over && !interrupted(); turn ^= 1) {
        if (!fill(self, &self->batches[turn]) || !drain(self, &self->batches[!turn])) return false;
        if (!self->batches[0].count && !self->batches[1].count) sleep_seconds(FUZZER_POLL_MILLISECONDS / 1e3);
        report(self);
    }
    return true;
}

static bool set_out(expedition *self, uint64_t number) {
    const hunt_setup *setup = self->base->setup;
    if (!pair_open(&self->sides, &setup->sides)) return false;
    fuzzer_setup fuzzing = setup->fuzzing;
    fuzzing.language = setup->sides.side.lang;
    fuzzing.op = setup->sides.side.op;
    fuzzing.context = setup->sides.side.context;
    fuzzing.seed += number * 1000003;
    const char *lacks[2];
    for (int i = IMPL; i <= AGAINST; i++) {
        side *one = self->sides.sides[i];
        one->is_quiet = true;
        if (one->setup.timeout > first_timeout && !one->starts_per_case) one->setup.timeout = first_timeout;
        fuzzing.next |= strcmp(one->name, "c-next") == 0;
        lacks[i] = one->lacks ? one->lacks : "";
    }
    fuzzing.without = arena_format(&self->batches[0].arena, "%s,%s,%s", lacks[IMPL], lacks[AGAINST],
                                   fuzzing.without ? fuzzing.without : "");
    self->engine_name = fuzzing.next ? "c-next" : "c";
    self->source = fuzzer_start(&fuzzing);
    self->parser = fuzzing.language->open(&(engine_setup){.context = fuzzing.context});
    trait_reader_open(&self->reader, fuzzing.language, self->parser);
    return true;
}

void *scout_run(void *context) {
    const scout *orders = context;
    expedition *self = harness_allocate(1, sizeof *self);
    self->base = orders->base;
    self->batch_size = 1;
    self->slowest = first_timeout / 8;
    self->batches[0].arena = self->batches[1].arena = harness_arena();
    if (!set_out(self, orders->number) || !roam(self)) self->base->has_failed = !interrupted();

    if (self->source) fuzzer_stop(self->source);
    trait_reader_close(&self->reader);
    if (self->parser) self->sides.how.lang->close(self->parser);
    pthread_mutex_lock(&self->base->lock);
    if (self->source) pair_finish(&self->sides, NULL, &self->base->lapses);
    pthread_mutex_unlock(&self->base->lock);
    pair_close(&self->sides);
    free(self->scratch.items);
    ls_arena_free(&self->batches[0].arena);
    ls_arena_free(&self->batches[1].arena);
    free(self);
    return NULL;
}
