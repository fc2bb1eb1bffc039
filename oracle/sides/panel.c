#include "sides/panel.h"

#include "os/clock.h"
#include "os/console.h"

#include <stdlib.h>

// Two batches are in flight, so that a side never waits while the others' answers are compared.
enum { BATCH = 256 };

bool pair_setup_set_impls(pair_setup *setup, const char *const *names) {
    size_t count = 0;
    for (; names[count]; count++) {
        if (count == MAX_IMPLS) return problem("at most %d implementations can vote", MAX_IMPLS);
        if (strcmp(names[count], MAJORITY_SIDE) == 0)
            return problem(MAJORITY_SIDE " is no implementation; it goes with --against");
        for (size_t i = 0; i < count; i++)
            if (strcmp(names[i], names[count]) == 0)
                return problem("%s is named twice, but has only one vote", names[i]);
    }
    if (count) setup->names[IMPL] = names[0];
    setup->side.voters = count > 1 ? names : NULL;
    return true;
}

bool panel_open(panel *self, const pair_setup *setup) {
    self->count = 0;
    const char *const only[] = {setup->names[IMPL], NULL};
    pair_setup next = *setup;
    bool is_vote = pair_setup_is_vote(setup);
    for (const char *const *name = is_vote ? setup->side.voters : only; *name; name++) {
        if (is_vote && strcmp(*name, setup->names[AGAINST]) == 0) continue;
        next.names[IMPL] = *name;
        pair *added = &self->pairs[self->count++];
        if (!pair_open(added, &next)) return false;
        next.shared_against = added->sides[AGAINST];
        for (const pair *other = self->pairs; other < added; other++)
            if (strcmp(other->sides[IMPL]->name, added->sides[IMPL]->name) == 0)
                return problem("%s is named twice, but has only one vote", added->sides[IMPL]->name);
    }
    return true;
}

void panel_close(panel *self) {
    while (self->count) pair_close(&self->pairs[--self->count]);
}

void panel_drop(panel *self, size_t index) {
    pair *dropped = &self->pairs[index];
    dropped->shares_against = true;
    pair_close(dropped);
    memmove(dropped, dropped + 1, (--self->count - index) * sizeof *dropped);
    self->pairs[0].shares_against = false;
}

static trial trial_of(const pair *self, const corpus_case *from) {
    trial made = {.asked = from->asked, .file = from->file, .line = from->line};
    for (int i = IMPL; i <= AGAINST && from->recorded; i++) {
        // A fixture may hold the answer of `c` in place of the reference's, which is of no use against `c`.
        bool stands_in = !self->sides[!i]->is_engine && side_takes_stand_in(self->sides[i], from);
        made.is_answered[i] =
            self->sides[i]->is_recorded && (stands_in || strcmp(from->oracle, self->sides[i]->identity) == 0);
        made.has_stand_in |= made.is_answered[i] && stands_in;
        if (made.is_answered[i]) made.answers[i] = *from->recorded;
    }
    return made;
}

// With several implementations the majority need not be asked: its answer follows from theirs.
static bool derives_majority(const panel *self) {
    return self->count > 1 && self->pairs[0].sides[AGAINST]->is_majority;
}

// A recording is only looked up in, when its turn comes.
static void send_cases(side *to, const corpus_case *first, size_t count) {
    if (to->is_recorded) return;
    for (size_t i = 0; i < count; i++) side_send(to, &first[i].asked);
    side_flush(to);
}

static bool receive_answer(side *from, int index, trial *into, ls_arena *arena) {
    if (into->is_answered[index]) return true;
    into->is_answered[index] = true;
    return from->is_recorded ? side_ask(from, &into->asked, arena, &into->answers[index])
                             : side_receive(from, arena, &into->answers[index]);
}

static answer majority_of(const panel *self, const trial *trials, ls_arena *arena) {
    answer answers[MAX_IMPLS];
    for (size_t i = 0; i < self->count; i++) answers[i] = trials[i].answers[IMPL];
    size_t votes = 0;
    return majority_answer(&self->pairs[0].how, &trials->asked, answers, self->count, arena, &votes);
}

static bool receive_case(panel *self, const corpus_case *next, trial *trials, ls_arena *arena) {
    side *against = self->pairs[0].sides[AGAINST];
    for (size_t i = 0; i < self->count; i++) {
        trials[i] = trial_of(&self->pairs[i], next);
        if (!receive_answer(self->pairs[i].sides[IMPL], IMPL, &trials[i], arena)) return false;
    }
    for (size_t i = 0; i < self->count; i++) {
        if (!against->is_recorded && (i || derives_majority(self))) {
            trials[i].answers[AGAINST] = i ? trials[0].answers[AGAINST] : majority_of(self, trials, arena);
            trials[i].is_answered[AGAINST] = true;
        }
        if (!receive_answer(against, AGAINST, &trials[i], arena)) return false;
    }
    return true;
}

bool panel_run(panel *self, const corpus *cases, trial_taker *take, void *context) {
    trial *trials = harness_allocate(self->count, sizeof *trials);
    ls_arena arena = harness_arena();
    size_t total = cases->cases.count;
    size_t done = 0;
    for (size_t sent = 0; done < total && !interrupted(); done++) {
        while (sent < total && sent - done <= BATCH) {
            size_t count = total - sent < BATCH ? total - sent : BATCH;
            for (size_t i = 0; i < self->count; i++)
                send_cases(self->pairs[i].sides[IMPL], &cases->cases.items[sent], count);
            if (!derives_majority(self))
                send_cases(self->pairs[0].sides[AGAINST], &cases->cases.items[sent], count);
            sent += count;
        }
        if (!receive_case(self, &cases->cases.items[done], trials, &arena)) break;
        for (size_t i = 0; i < self->count; i++) {
            trials[i].outcome = VERDICT_SKIPPED;
            if (!panel_left_unasked(self, &trials[i])) pair_judge(&self->pairs[i], &trials[i], &arena);
            take(context, i, &trials[i]);
        }
        ls_arena_reset(&arena);
    }
    ls_arena_free(&arena);
    free(trials);
    return done == total;
}
