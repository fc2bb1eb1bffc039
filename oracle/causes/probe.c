#include "causes/probe.h"

#include "model/engines.h"
#include "os/clock.h"

#include <math.h>

enum {
    MAX_CACHED_BYTES = 128 << 20,
    MAX_BYTES_PER_INPUT = 256 << 20,
    BULKY_BYTES = 1 << 20, // of one answer
    // Go's maps of two keys come out in the rarer order one time in eight. 64 tries miss that once in 5,000.
    REPEATS = 64,
    COSTLY_REPEATS = 3,
    REPEAT_BATCH = 8,
    COSTLY_BYTES = 256 << 10,
};

// Many variants of a case hang where it does, so they get less time than the user allows a case: this much,
// as much again for each 2 kB, and more where a process must start.
static const double hurried_seconds = 0.5, hurried_bytes = 2000, start_factor = 6;

bool probe_open(probe *self, const pair *sides) {
    const side_setup *setup = &sides->sides[IMPL]->setup;
    *self = (probe){*sides,
                    .stand_in = -1,
                    .can_answer = true,
                    .bulky_seconds = INFINITY,
                    .bulky_deadline = INFINITY,
                    .lang = setup->lang,
                    .arena = harness_arena()};
    const char *engine = engine_following(self->lang, sides->identities[sides->trusted]);
    for (int i = AGAINST; i >= IMPL; i--) {
        side *one = sides->sides[i];
        self->is_costly |= one->starts_per_case;
        one->may_always_fail = true;
        if (!one->is_recorded) continue;
        const char *follower = one->stand_in;
        if (!follower || self->stand_in >= 0 || strcmp(follower, sides->sides[!i]->name) == 0) {
            self->can_answer = false;
        } else {
            self->stand_in = i;
            engine = follower;
        }
    }
    if (!engine) engine = engine_following(self->lang, self->lang->reference);
    if (engine && !(self->engine = side_open(engine, setup))) return false;
    if (self->stand_in >= 0) self->live.sides[self->stand_in] = self->engine;
    self->parser = language_open(self->lang, (engine_setup){.context = setup->context});
    return self->parser != NULL;
}

void probe_close(probe *self) {
    if (self->parser) self->lang->close(self->parser);
    side_close(self->engine);
    request_map_free(&self->cache);
    ls_arena_free(&self->arena);
    *self = (probe){0};
}

void probe_begin(probe *self, double seconds) {
    if (self->bytes > MAX_CACHED_BYTES) {
        request_map_free(&self->cache);
        ls_arena_reset(&self->arena);
        self->bytes = 0;
    }
    self->byte_limit = self->bytes + MAX_BYTES_PER_INPUT;
    self->deadline = clock_seconds() + seconds;
    self->bulky_deadline = INFINITY;
    self->is_extended = false;
}

void probe_extend(probe *self, double seconds) {
    if (self->is_extended) return;
    self->deadline = clock_seconds() + seconds;
    self->is_extended = true;
}

bool probe_is_spent(const probe *self) {
    return self->has_failed || self->bytes > self->byte_limit ||
           clock_seconds() > fmin(self->deadline, self->bulky_deadline);
}

static size_t answer_size(const answer *given) {
    size_t size = 0;
    for (answer_field field = 0; field < FIELD_COUNT; field++) size += given->fields[field].length;
    return size;
}

observation *probe_look(probe *self, const request *asked) {
    observation *seen = request_map_find(&self->cache, asked);
    if (seen) return seen;
    seen = LS_ARENA_NEW(&self->arena, observation);
    seen->done.asked = request_copy(asked, &self->arena);
    seen->forecast.status = ANSWER_UNRECORDED;
    if (self->engine && !self->has_failed)
        self->has_failed = !side_ask(self->engine, &seen->done.asked, &self->arena, &seen->forecast);
    for (int i = IMPL; i <= AGAINST && self->engine; i++) {
        seen->done.is_answered[i] = strcmp(self->live.sides[i]->name, self->engine->name) == 0;
        if (seen->done.is_answered[i]) seen->done.answers[i] = seen->forecast;
    }
    self->bytes += sizeof *seen + request_size(asked) + answer_size(&seen->forecast);
    request_map_add(&self->cache, &seen->done.asked, seen);
    return seen;
}

observation *probe_look_edited(probe *self, const request *like, size_t start, size_t end,
                               lockstep_text text) {
    char storage[256];
    ls_buffer input = ls_buffer_over(&harness_meter, storage, sizeof storage);
    ls_buffer_append_text(&input, ls_text_slice(like->input, 0, start));
    ls_buffer_append_text(&input, text);
    ls_buffer_append_text(&input, ls_text_slice(like->input, end, like->input.length));
    request edited = *like;
    edited.input = ls_buffer_text(&input);
    observation *seen = probe_look(self, &edited);
    ls_buffer_free(&input);
    return seen;
}

static void conclude(probe *self, observation *seen) {
    seen->is_asked = true;
    size_t size = answer_size(&seen->done.answers[IMPL]) + answer_size(&seen->done.answers[AGAINST]);
    self->bytes += size;
    if (size > BULKY_BYTES || (seen->done.outcome == VERDICT_TIMEOUT && !self->expects_hangs))
        self->bulky_deadline = fmin(self->bulky_deadline, clock_seconds() + self->bulky_seconds);
    if (observation_differs(seen)) seen->fails = failure_of(&self->live.how, &seen->done, &self->arena);
}

bool probe_same_answer(probe *self, const request *asked, const answer *a, const answer *b) {
    if (a->status > ANSWER_ERROR || b->status > ANSWER_ERROR) return a->status == b->status;
    return compare_answers(&self->live.how, asked, a, b, &self->arena) == VERDICT_AGREED;
}

observation *probe_adopt(probe *self, const trial *done) {
    observation *seen = probe_look(self, &done->asked);
    if (self->stand_in >= 0 &&
        !probe_same_answer(self, &done->asked, &seen->forecast, &done->answers[self->stand_in]))
        return NULL;
    bool is_news = !seen->is_asked || seen->done.outcome != done->outcome;
    for (int i = IMPL; i <= AGAINST && !is_news; i++)
        is_news = !probe_same_answer(self, &done->asked, &seen->done.answers[i], &done->answers[i]);
    if (!is_news) return seen;
    for (int i = IMPL; i <= AGAINST; i++) {
        seen->done.answers[i] = answer_copy(&done->answers[i], &self->arena);
        seen->done.is_answered[i] = true;
    }
    seen->done.outcome = done->outcome;
    seen->causes = NULL;
    seen->finding = 0;
    conclude(self, seen);
    return seen;
}

// The sides get their own settings back.
static void ask_trials(probe *self, trial *const *batch, size_t count, double timeout) {
    double old_timeouts[2];
    bool were_quiet[2];
    for (int k = IMPL; k <= AGAINST; k++) {
        side *one = self->live.sides[k];
        old_timeouts[k] = side_set_timeout(one, timeout * (one->starts_per_case ? start_factor : 1));
        were_quiet[k] = side_set_quiet(one, true);
    }
    for (size_t i = 0; i < count; i++) batch[i]->outcome = VERDICT_SKIPPED;
    for (int k = IMPL; k <= AGAINST && !self->has_failed; k++) {
        for (size_t i = 0; i < count; i++)
            if (!batch[i]->is_answered[k]) side_send(self->live.sides[k], &batch[i]->asked);
        side_flush(self->live.sides[k]);
    }
    for (size_t i = 0; i < count && !self->has_failed; i++, self->calls++)
        self->has_failed = !pair_receive(&self->live, batch[i], &self->arena);
    for (int k = IMPL; k <= AGAINST; k++) {
        side_set_timeout(self->live.sides[k], old_timeouts[k]);
        side_set_quiet(self->live.sides[k], were_quiet[k]);
    }
}

static double hurry_for(const request *asked) {
    return hurried_seconds * (1 + (double)request_size(asked) / hurried_bytes);
}

void probe_ask(probe *self, observation *const *batch, size_t count) {
    enum { CHUNK = 64 };
    for (size_t next = 0; next < count;) {
        observation *fresh[CHUNK];
        trial *trials[CHUNK];
        size_t taken = 0;
        double timeout = 0;
        for (; next < count && taken < CHUNK; next++) {
            observation *seen = batch[next];
            if (seen->is_asked) continue;
            seen->is_asked = true;
            seen->done.outcome = VERDICT_SKIPPED;
            if (seen->forecast.status == ANSWER_LIMIT) continue;
            timeout = fmax(timeout, hurry_for(&seen->done.asked));
            fresh[taken] = seen;
            trials[taken++] = &seen->done;
        }
        if (taken) ask_trials(self, trials, taken, timeout);
        for (size_t i = 0; i < taken; i++) conclude(self, fresh[i]);
    }
}

trial probe_ask_patiently(probe *self, const request *asked) {
    trial again = {.asked = *asked};
    ask_trials(self, &(trial *){&again}, 1, INFINITY);
    return again;
}

const answer *probe_expected(probe *self, observation *seen) {
    if (self->engine && !seen->is_asked) return &seen->forecast;
    return &probe_ask_one(self, seen)->done.answers[self->live.trusted];
}

steadiness probe_repeat(probe *self, observation *seen) {
    const trial *first = &probe_ask_one(self, seen)->done;
    steadiness found = {-1, first->outcome == VERDICT_AGREED, 0, *first};
    if (first->outcome == VERDICT_TIMEOUT || first->outcome == VERDICT_SKIPPED) return found;
    bool is_costly =
        self->is_costly || first->outcome == VERDICT_CRASH ||
        answer_size(&first->answers[IMPL]) + answer_size(&first->answers[AGAINST]) > COSTLY_BYTES;
    size_t left = is_costly ? COSTLY_REPEATS : REPEATS;
    while (left > 0 && !probe_is_spent(self) && !(found.unsteady >= 0 && found.has_agreed && found.repeats)) {
        trial again[REPEAT_BATCH];
        trial *batch[REPEAT_BATCH];
        size_t count = left < REPEAT_BATCH ? left : REPEAT_BATCH;
        for (size_t i = 0; i < count; i++, left--) {
            *(batch[i] = &again[i]) = *first;
            for (int k = IMPL; k <= AGAINST; k++) again[i].is_answered[k] = self->live.sides[k]->is_engine;
        }
        ask_trials(self, batch, count, hurry_for(&first->asked));
        for (const trial *next = again; next < again + count; next++) {
            self->bytes += answer_size(&next->answers[IMPL]) + answer_size(&next->answers[AGAINST]);
            if (next->outcome == VERDICT_SKIPPED || next->outcome == VERDICT_TIMEOUT) continue;
            found.has_agreed |= next->outcome == VERDICT_AGREED;
            found.repeats += verdict_differs(next->outcome);
            if (verdict_differs(next->outcome) && !verdict_differs(found.differing.outcome))
                found.differing = *next;
            for (int k = IMPL; k <= AGAINST; k++)
                if (!probe_same_answer(self, &first->asked, &first->answers[k], &next->answers[k]))
                    found.unsteady = k;
        }
    }
    return found;
}
