#include "hunt/worker.h"

#include "base/hash.h"
#include "hunt/side_thread.h"
#include "model/failure.h"
#include "model/parties.h"
#include "os/console.h"

#include <math.h>
#include <stdlib.h>

enum { COMBINATION_BITS = 1 << 20 };

// Sides have indices: the implementations those of their tracks, and `against` the next.

// One of the fuzzer's inputs, and its questions: one for each side, or NULL if that was not asked.
typedef struct hunted_input {
    request asked;
    question *questions[];
} hunted_input;

// The inputs that went out together.
typedef struct delivery {
    hunted_input *inputs[MAX_BATCH];
    size_t count;
    ls_arena arena;
    struct delivery *next;
    question_batch batches[]; // for each side
} delivery;

typedef struct worker {
    hunt_state *shared;
    size_t against; // its index
    size_t quorum;  // how many implementations must take an input
    pair pairs[MAX_IMPLS];
    tally counts[MAX_IMPLS]; // not yet reported
    voter_set has_time;      // the implementations whose supervisors can examine more
    side_thread sides[MAX_VOTERS];
    sem_t news;
    fuzzer *source;
    bool runs_next;       // which engine the fuzzer runs
    delivery *deliveries; // those that are not compared yet
    uint8_t combinations[COMBINATION_BITS / 8];
} worker;

// With several implementations the majority need not be asked: its answer follows from theirs.
static bool is_derived(const worker *self, const side *one) {
    return one->is_majority && self->against > 1;
}

static const side *side_at(const worker *self, size_t index) {
    return index == self->against ? self->pairs[0].sides[AGAINST] : self->pairs[index].sides[IMPL];
}

// ---- Sending ----

// The fuzzer brings its engine's answers, so that has no thread, and no more has a derived side.
static size_t room_of(const worker *self, size_t index) {
    if (index != self->against && !(self->has_time & voter_at(index))) return 0;
    return self->sides[index].is_running ? side_thread_room(&self->sides[index]) : MAX_BATCH;
}

static bool wants_more(const worker *self, size_t index) {
    return room_of(self, index) &&
           (!self->sides[index].is_running || side_thread_wants_more(&self->sides[index]));
}

static bool is_time_for_delivery(const worker *self) {
    size_t wanting = 0;
    for (size_t i = 0; i < self->against; i++) wanting += wants_more(self, i);
    return wanting >= self->quorum && wants_more(self, self->against);
}

// A case that kills the engine cannot be reduced, and is a finding only if the engine is a side.
static bool is_lethal(const fuzzer_case *got) {
    return got->given.status == ANSWER_CRASH || got->given.status == ANSWER_TIMEOUT;
}

// The implementations that take an input, among those that have room.
static voter_set choose_takers(worker *self, const fuzzer_case *got, voter_set have_room) {
    voter_set takers = 0;
    double now = hunt_elapsed(self->shared);
    pthread_mutex_lock(&self->shared->lock);
    for (size_t i = 0; i < self->against; i++) {
        if (is_lethal(got)) {
            if (side_at(self, i)->is_engine || side_at(self, self->against)->is_engine) takers |= voter_at(i);
        } else if (have_room & voter_at(i)) {
            bool is_admitted = schedule_admits(&self->shared->tracks[i].plan, got->asked.input, now);
            if (is_admitted) takers |= voter_at(i);
            self->counts[i].avoided += !is_admitted;
        }
    }
    pthread_mutex_unlock(&self->shared->lock);
    return is_lethal(got) || voter_count(takers) >= self->quorum ? takers : 0;
}

static void add_input(worker *self, delivery *into, const fuzzer_case *got, voter_set takers) {
    hunted_input *added =
        ls_arena_zeroed(&into->arena, 1, sizeof *added + (self->against + 1) * sizeof(question *));
    into->inputs[into->count++] = added;
    added->asked = request_copy(&got->asked, &into->arena);
    for (takers |= voter_at(self->against); takers; takers &= takers - 1) {
        size_t index = first_voter(takers);
        const side *one = side_at(self, index);
        if (is_derived(self, one)) continue;
        bool is_answered = one->is_engine && (!self->sides[index].is_running || is_lethal(got));
        question_batch *batch = &into->batches[index];
        question *next = is_answered ? LS_ARENA_NEW(&into->arena, question) : &batch->items[batch->count++];
        *next = (question){.asked = &added->asked};
        if (is_answered) next->given = answer_copy(&got->given, &into->arena);
        added->questions[index] = next;
    }
}

// False if the fuzzer has failed.
static bool fill(worker *self, delivery *into) {
    size_t rooms[MAX_VOTERS];
    for (size_t i = 0; i <= self->against; i++) {
        rooms[i] = room_of(self, i);
        into->batches[i].arena = harness_arena();
        if (self->sides[i].is_running)
            into->batches[i].items = ls_arena_array(&into->arena, MAX_BATCH, sizeof(question));
    }
    fuzzer_case got;
    for (size_t taken = 0; taken < MAX_BATCH && into->count < rooms[self->against]; taken++) {
        voter_set have_room = 0;
        for (size_t i = 0; i < self->against; i++)
            have_room |= into->batches[i].count < rooms[i] ? voter_at(i) : 0;
        if (voter_count(have_room) < self->quorum) break;
        fuzzer_state state = fuzzer_next(self->source, &got);
        if (state == FUZZER_EMPTY) break;
        if (state == FUZZER_FAILED)
            return interrupted() || self->shared->has_failed || problem("%s", fuzzer_failure(self->source));
        voter_set takers = choose_takers(self, &got, have_room);
        if (takers) add_input(self, into, &got, takers);
        for (size_t i = 0; i < self->against && takers; i++)
            self->counts[i].unasked += !((have_room | takers) & voter_at(i));
    }
    return true;
}

static void free_delivery(const worker *self, delivery *done) {
    for (size_t i = 0; i <= self->against; i++) ls_arena_free(&done->batches[i].arena);
    ls_arena_free(&done->arena);
    free(done);
}

// Sets `*is_empty` if the fuzzer had nothing. False if it has failed.
static bool send_delivery(worker *self, bool *is_empty) {
    delivery *next = harness_allocate(1, sizeof *next + (self->against + 1) * sizeof(question_batch));
    next->arena = harness_arena();
    bool is_well = fill(self, next);
    *is_empty = !next->count;
    for (size_t i = 0; i <= self->against; i++)
        if (next->batches[i].count) side_thread_queue(&self->sides[i], &next->batches[i]);
    delivery **end = &self->deliveries;
    while (*end) end = &(*end)->next;
    *end = next;
    return is_well;
}

// ---- Comparing ----

// Coverage sees only the C engine. A new combination of outcomes tells of new ground in the other sides too.
static bool is_new_combination(worker *self, size_t index, const trial *done, ls_arena *arena) {
    if (done->outcome == VERDICT_SKIPPED || done->outcome >= VERDICT_TIMEOUT) return false;
    const pair *sides = &self->pairs[index];
    uint64_t hash = index;
    if (verdict_differs(done->outcome)) {
        failure fails = failure_of(&sides->how, done, arena);
        hash += failure_hash(&fails);
    }
    for (int i = IMPL; i <= AGAINST; i++) {
        hash = ls_hash_text(hash, done->answers[i].fields[FIELD_KIND]);
        if (sides->sides[i]->is_engine || done->answers[i].status != ANSWER_ERROR) continue;
        gist said = gist_of(sides->how.lang, &done->asked, &done->answers[i], arena);
        hash = ls_hash_mix(hash, gist_hash(&said));
    }
    size_t bit = hash % COMBINATION_BITS;
    bool is_new = !(self->combinations[bit / 8] >> bit % 8 & 1);
    self->combinations[bit / 8] |= 1 << bit % 8;
    return is_new;
}

static void favor(worker *self, const request *asked) {
    request bare = *asked;
    bare.op.length = 0;
    ls_buffer text = harness_buffer();
    request_append_text(&bare, &text);
    fuzzer_favor(self->source, ls_buffer_text(&text));
    ls_buffer_free(&text);
}

// The majority of those that were asked. Sets `*is_doubtful` if the others could overturn it.
static question majority_of(const worker *self, const hunted_input *input, ls_arena *arena,
                            bool *is_doubtful) {
    answer *answers = ls_arena_array(arena, self->against, sizeof *answers);
    size_t count = 0;
    size_t missing = 0;
    for (size_t i = 0; i < self->against; i++) {
        if (input->questions[i]) answers[count++] = input->questions[i]->given;
        missing += !input->questions[i] || input->questions[i]->given.status == ANSWER_TIMEOUT;
    }
    size_t votes = 0;
    question made = {.given =
                         majority_answer(&self->pairs[0].how, &input->asked, answers, count, arena, &votes)};
    *is_doubtful = missing && votes < self->quorum && count >= self->quorum;
    return made;
}

static void take(worker *self, size_t index, const trial *done, const question *const *asked,
                 bool is_doubtful) {
    hunt_state *shared = self->shared;
    // The reference may only have needed more time than a worker gives.
    is_doubtful |= done->outcome == VERDICT_SKIPPED && (done->answers[IMPL].status == ANSWER_TIMEOUT ||
                                                        done->answers[AGAINST].status == ANSWER_TIMEOUT);
    bool is_settled = !verdict_differs(done->outcome) && !is_doubtful;
    if (is_settled) tally_count(&self->counts[index], self->pairs[index].trusted, done);
    bool is_slow = done->outcome >= VERDICT_TIMEOUT || asked[IMPL]->is_slow || asked[AGAINST]->is_slow;
    if (is_settled && !is_slow) return;

    pthread_mutex_lock(&shared->lock);
    if (is_slow)
        schedule_charge(&shared->tracks[index].plan, done->asked.input, done->asked.input,
                        fmax(asked[IMPL]->waited, asked[AGAINST]->waited) / (double)shared->setup->jobs);
    if (!is_settled) track_add_waiting(&shared->tracks[index], done, is_doubtful, hunt_elapsed(shared));
    pthread_mutex_unlock(&shared->lock);
}

static void compare(worker *self, const hunted_input *input, ls_arena *arena) {
    bool is_doubtful = false;
    const question *given = input->questions[self->against];
    question trusted = given ? *given : majority_of(self, input, arena, &is_doubtful);
    bool is_guided = self->shared->setup->fuzzing.mode == FUZZER_STRUCTURED;
    bool is_new = false;
    for (size_t i = 0; i < self->against; i++) {
        const question *asked[] = {input->questions[i], &trusted};
        if (!asked[IMPL]) continue;
        trial done = {input->asked, {asked[IMPL]->given, trusted.given}, .is_answered = {true, true}};
        pair_judge(&self->pairs[i], &done, arena);
        is_new |= is_guided && is_new_combination(self, i, &done, arena);
        take(self, i, &done, asked, is_doubtful && !answer_abstains(&done.answers[IMPL]));
    }
    if (is_new) favor(self, &input->asked);
}

static bool is_answered(const worker *self, const delivery *sent) {
    for (size_t i = 0; i <= self->against; i++)
        if (sent->batches[i].count && !sent->batches[i].is_done) return false;
    return true;
}

// A delivery that waits for a slow side does not hold up those after it.
static void compare_answered(worker *self) {
    for (delivery **link = &self->deliveries; *link;) {
        delivery *next = *link;
        if (!is_answered(self, next)) {
            link = &next->next;
            continue;
        }
        for (size_t i = 0; i < next->count; i++) compare(self, next->inputs[i], &next->arena);
        *link = next->next;
        free_delivery(self, next);
    }
}

// ---- The thread ----

static void report(worker *self) {
    hunt_state *shared = self->shared;
    fuzzer_progress state = fuzzer_read_progress(self->source);
    double seconds_left = shared->setup->seconds - hunt_elapsed(shared);
    self->has_time = 0;
    pthread_mutex_lock(&shared->lock);
    if (state.edges > shared->edges) shared->edges = state.edges;
    for (size_t i = 0; i < self->against; i++) {
        track *next = &shared->tracks[i];
        tally_add(&next->counts, &self->counts[i]);
        self->counts[i] = (tally){0};
        if (!next->waiting || schedule_has_room(&next->plan, next->waiting, seconds_left))
            self->has_time |= voter_at(i);
    }
    pthread_mutex_unlock(&shared->lock);
}

static bool sides_are_well(const worker *self) {
    for (size_t i = 0; i <= self->against; i++)
        if (self->sides[i].has_failed) return false;
    return true;
}

// Whatever was sent is compared.
static bool work(worker *self) {
    bool is_well = true;
    while (is_well && (!self->shared->is_over || self->deliveries)) {
        report(self);
        bool is_idle = self->shared->is_over || !is_time_for_delivery(self);
        is_well = (is_idle || send_delivery(self, &is_idle)) && sides_are_well(self);
        compare_answered(self);
        if (is_idle && !is_time_for_delivery(self)) {
            wait_for_post(&self->news, FUZZER_POLL_MILLISECONDS / 1e3);
        } else if (is_idle) {
            sleep_seconds(FUZZER_POLL_MILLISECONDS / 1e3);
        }
    }
    report(self);
    return is_well;
}

static bool lacks(const side *one, lockstep_text feature, ls_arena *arena) {
    return one->lacks && strstr(arena_format(arena, ",%s,", one->lacks),
                                arena_format(arena, ",%.*s,", LS_PRINTF_TEXT(feature)));
}

// The features on which nothing could be compared: `against` lacks them, or too many implementations do.
static const char *useless_features(const worker *self, const char *left_out, ls_arena *arena) {
    ls_buffer features = harness_buffer();
    ls_buffer_append_string(&features, left_out ? left_out : "");
    for (size_t i = 0; i <= self->against; i++) {
        lockstep_text list = ls_text_of(side_at(self, i)->lacks);
        for (size_t start = 0, end = 0; start < list.length; start = end + 1) {
            end = ls_text_find(list, start, LS_TEXT(","));
            lockstep_text feature = ls_text_slice(list, start, end);
            size_t having = 0;
            for (size_t k = 0; k < self->against; k++) having += !lacks(side_at(self, k), feature, arena);
            if (i == self->against || having < (self->quorum > 1 ? 2 : 1))
                ls_buffer_format(&features, ",%.*s", LS_PRINTF_TEXT(feature));
        }
    }
    return arena_take(arena, &features).data;
}

static bool start(worker *self, uint64_t number) {
    const hunt_setup *setup = self->shared->setup;
    self->against = self->shared->track_count;
    for (size_t i = 0; i < self->against; i++) self->pairs[i] = self->shared->tracks[i].view;
    self->quorum = is_derived(self, side_at(self, self->against)) ? self->against / 2 + 1 : 1;
    for (size_t i = 0; i <= self->against; i++) self->runs_next |= side_at(self, i)->is_next;
    for (size_t i = 0; i <= self->against; i++) {
        const side *one = side_at(self, i);
        if (is_derived(self, one) || (one->is_engine && one->is_next == self->runs_next)) continue;
        self->sides[i] = (side_thread){one->name, &setup->sides.side, .news = &self->news};
        if (!side_thread_start(&self->sides[i])) return false;
    }
    ls_arena arena = harness_arena();
    fuzzer_setup fuzzing = setup->fuzzing;
    fuzzing.language = setup->sides.side.lang;
    fuzzing.op = setup->sides.side.op;
    fuzzing.context = setup->sides.side.context;
    fuzzing.seed += number * 1000003;
    fuzzing.next = self->runs_next;
    fuzzing.without = useless_features(self, fuzzing.without, &arena);
    self->source = fuzzer_start(&fuzzing);
    ls_arena_free(&arena);
    return true;
}

void worker_run(hunt_state *shared, uint64_t number) {
    worker *self = harness_allocate(1, sizeof *self);
    self->shared = shared;
    sem_init(&self->news, 0, 0);
    if ((!start(self, number) || !work(self)) && !interrupted()) shared->has_failed = true;
    if (self->source) fuzzer_stop(self->source);
    for (size_t i = 0; i <= self->against; i++) {
        side_thread_stop(&self->sides[i]);
        pthread_mutex_lock(&shared->lock);
        lapses_move(i < self->against ? &shared->tracks[i].lapses[IMPL] : &shared->tracks[0].lapses[AGAINST],
                    &self->sides[i].lapses);
        pthread_mutex_unlock(&shared->lock);
    }
    while (self->deliveries) {
        delivery *unanswered = self->deliveries;
        self->deliveries = unanswered->next;
        free_delivery(self, unanswered);
    }
    sem_destroy(&self->news);
    free(self);
}
