#include "causes/judge.h"

#include "base/hash.h"
#include "causes/symptom.h"

#include <stdlib.h>

// Go's maps of two keys come out in the rarer order one time in eight.
enum { MAX_CACHED_BYTES = 96 << 20, REPEATS = 80, COSTLY_REPEATS = 3, LONG_TEXT_BYTES = 10000 };

// The engine that follows an oracle, or NULL.
static const char *follower_of(const side *oracle) {
    const language *lang = oracle->setup.lang;
    if (strcmp(oracle->identity, lang->reference) == 0) return "c";
    return lang->next_reference && strcmp(oracle->identity, lang->next_reference) == 0 ? "c-next" : NULL;
}

bool judge_open(judge *self, const pair *sides) {
    *self = (judge){*sides, .stand_in = -1, .can_answer = true, .arena = harness_arena()};
    const char *engine = sides->sides[sides->trusted]->is_engine ? sides->sides[sides->trusted]->name : "c";
    for (int i = AGAINST; i >= IMPL; i--) {
        if (!sides->sides[i]->is_recorded) continue;
        const char *follower = follower_of(sides->sides[i]);
        if (!follower || self->stand_in >= 0 || strcmp(follower, sides->sides[!i]->name) == 0) {
            self->can_answer = false;
        } else {
            self->stand_in = i;
            engine = follower;
        }
    }
    const side_setup *setup = &sides->sides[IMPL]->setup;
    if (!(self->engine = side_open(engine, setup))) return false;
    if (self->stand_in >= 0) self->live.sides[self->stand_in] = self->engine;
    self->parser = setup->lang->open(&(engine_setup){.context = setup->context});
    return self->parser != NULL;
}

void judge_close(judge *self) {
    if (self->parser) self->live.how.lang->close(self->parser);
    side_close(self->engine);
    request_map_free(&self->cache);
    ls_arena_free(&self->arena);
    free((void *)self->met.items);
    *self = (judge){0};
}

void judge_tidy(judge *self) {
    if (self->cached_bytes < MAX_CACHED_BYTES) return;
    request_map_free(&self->cache);
    ls_arena_reset(&self->arena);
    self->cached_bytes = self->met.count = 0;
}

static void count_bytes(judge *self, const answer *given) {
    for (answer_field field = 0; field < FIELD_COUNT; field++)
        self->cached_bytes += given->fields[field].length;
}

observation *judge_look(judge *self, const request *asked) {
    observation *seen = request_map_find(&self->cache, asked);
    if (seen) return seen;
    seen = LS_ARENA_NEW(&self->arena, observation);
    seen->done.asked = request_copy(asked, &self->arena);
    answer given;
    if (!side_ask(self->engine, &seen->done.asked, &self->arena, &given)) return NULL;
    seen->forecast = outcome_hash(self->live.how.lang, asked, &given);
    seen->forecast_value = ls_hash_text(seen->forecast, given.fields[FIELD_TEXT]);
    seen->is_hopeless = given.status > ANSWER_ERROR;
    for (int i = IMPL; i <= AGAINST; i++) {
        seen->done.is_answered[i] = strcmp(self->live.sides[i]->name, self->engine->name) == 0;
        if (seen->done.is_answered[i]) seen->done.answers[i] = given;
    }
    count_bytes(self, &given);
    self->cached_bytes += sizeof *seen + request_size(asked);
    request_map_add(&self->cache, &seen->done.asked, seen);
    return seen;
}

static void conclude(judge *self, observation *seen) {
    seen->is_asked = true;
    if (verdict_differs(seen->done.outcome)) seen->symptom = symptom_hash(&self->live, &seen->done);
}

static bool are_alike(judge *self, const request *asked, const answer *a, const answer *b) {
    if (a->status > ANSWER_ERROR || b->status > ANSWER_ERROR) return a->status == b->status;
    return compare_answers(&self->live.how, asked, a, b, &self->arena) == VERDICT_AGREED;
}

observation *judge_adopt(judge *self, const trial *done) {
    observation *seen = judge_look(self, &done->asked);
    if (!seen) return NULL;
    int stand_in = self->stand_in;
    if (stand_in >= 0 &&
        !are_alike(self, &done->asked, &seen->done.answers[stand_in], &done->answers[stand_in]))
        return NULL;
    if (seen->is_asked && seen->done.outcome == done->outcome) return seen;
    for (int i = IMPL; i <= AGAINST; i++) {
        if (i != stand_in) seen->done.answers[i] = answer_copy(&done->answers[i], &self->arena);
        seen->done.is_answered[i] = true;
        count_bytes(self, &done->answers[i]);
    }
    seen->done.outcome = done->outcome;
    seen->reduced = NULL;
    seen->is_repeated = false;
    conclude(self, seen);
    return seen;
}

bool judge_ask(judge *self, observation *const *batch, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (int k = IMPL; k <= AGAINST && !batch[i]->is_asked; k++)
            if (!batch[i]->done.is_answered[k]) side_send(self->live.sides[k], &batch[i]->done.asked);
    for (int k = IMPL; k <= AGAINST; k++) side_flush(self->live.sides[k]);
    for (size_t i = 0; i < count; i++) {
        if (batch[i]->is_asked) continue;
        if (!pair_receive(&self->live, &batch[i]->done, &self->arena)) return false;
        self->calls++;
        for (int k = IMPL; k <= AGAINST; k++)
            if (!self->live.sides[k]->is_engine) count_bytes(self, &batch[i]->done.answers[k]);
        conclude(self, batch[i]);
        if (verdict_differs(batch[i]->done.outcome)) *LIST_ADD(&self->met) = batch[i];
    }
    return true;
}

bool judge_repeat(judge *self, observation *seen) {
    if (seen->is_repeated) return true;
    if (!judge_ask(self, &seen, 1)) return false;
    seen->is_repeated = true;
    seen->unsteady_side = -1;
    for (int i = IMPL; i <= AGAINST; i++) {
        side *one = self->live.sides[i];
        const answer *first = &seen->done.answers[i];
        if (one->is_engine || first->status == ANSWER_TIMEOUT) continue;
        int repeats = first->status == ANSWER_CRASH || one->starts_per_case ||
                              first->fields[FIELD_TEXT].length > LONG_TEXT_BYTES
                          ? COSTLY_REPEATS
                          : REPEATS;
        for (int k = 0; k < repeats; k++) side_send(one, &seen->done.asked);
        ls_arena scratch = harness_arena();
        answer again;
        while (side_pending_count(one) && side_receive(one, &scratch, &again)) {
            if (again.status == ANSWER_TIMEOUT || are_alike(self, &seen->done.asked, first, &again)) continue;
            seen->unsteady_side = i;
            seen->other_answer = answer_copy(&again, &self->arena);
        }
        ls_arena_free(&scratch);
        if (side_pending_count(one)) return false;
    }
    return true;
}
