#include "sides/pair.h"

#include "os/clock.h"
#include "os/console.h"

#include <stdlib.h>

// Two batches are in flight, so that a side never waits while the other's answers are compared.
enum { BATCH = 256 };

// The oracle that an engine follows; NULL for any other side.
static const char *followed_by(const side *engine) {
    if (!engine->is_engine) return NULL;
    return strcmp(engine->name, "c") == 0 ? engine->setup.lang->reference
                                          : engine->setup.lang->next_reference;
}

static int trust_in(const side *one) {
    return strcmp(one->identity, one->setup.lang->reference) == 0 ? 2 : strcmp(one->name, "c") == 0;
}

bool pair_open(pair *self, const pair_setup *setup) {
    *self = (pair){.how = {setup->side.lang, .level = COMPARE_VALUE}, .op = setup->side.op};
    if (strcmp(setup->names[IMPL], setup->names[AGAINST]) == 0)
        return problem("both sides are %s, which compares nothing; choose with --impl and --against",
                       setup->names[IMPL]);
    for (int i = IMPL; i <= AGAINST; i++)
        if (!(self->sides[i] = side_open(setup->names[i], &setup->side))) return false;

    for (int i = IMPL; i <= AGAINST; i++) {
        const char *followed = followed_by(self->sides[i]);
        bool faces_its_reference = followed && strcmp(followed, self->sides[!i]->identity) == 0;
        if (faces_its_reference) self->how.level = COMPARE_MESSAGE;
        self->identities[i] = followed && !faces_its_reference ? followed : self->sides[i]->identity;
    }
    if (setup->has_level) self->how.level = setup->level;
    self->trusted = trust_in(self->sides[IMPL]) > trust_in(self->sides[AGAINST]) ? IMPL : AGAINST;
    return true;
}

void pair_close(pair *self) {
    side_close(self->sides[IMPL]);
    side_close(self->sides[AGAINST]);
    *self = (pair){0};
}

bool pair_is_live(const pair *self) {
    for (int i = IMPL; i <= AGAINST; i++) {
        side *one = self->sides[i];
        if (one->is_recorded)
            return problem("%s cannot answer new inputs; name a live oracle, or c", one->name);
        if (one->lacks_language) return problem("%s", side_lack(one, &one->arena));
    }
    return true;
}

bool kills_engine(const pair *self, const trial *done) {
    for (int i = IMPL; i <= AGAINST; i++)
        if (self->sides[i]->is_engine && done->answers[i].status >= ANSWER_CRASH) return true;
    return false;
}

void pair_send(pair *self, const trial *trials, size_t count) {
    for (int i = IMPL; i <= AGAINST; i++) {
        for (const trial *next = trials; next < trials + count; next++)
            if (!next->is_answered[i]) side_send(self->sides[i], &next->asked);
        side_flush(self->sides[i]);
    }
}

bool pair_receive(pair *self, trial *next, ls_arena *arena) {
    for (int i = IMPL; i <= AGAINST; i++) {
        if (!next->is_answered[i] && !side_receive(self->sides[i], arena, &next->answers[i])) return false;
        next->is_answered[i] = true;
        self->how.is_text_only |= self->sides[i]->is_text_only; // a recording tells only once it is read
    }
    next->outcome =
        compare_answers(&self->how, &next->asked, &next->answers[IMPL], &next->answers[AGAINST], arena);
    return true;
}

bool pair_ask(pair *self, trial *trials, size_t count, ls_arena *arena) {
    pair_send(self, trials, count);
    for (size_t i = 0; i < count; i++)
        if (!pair_receive(self, &trials[i], arena)) return false;
    return true;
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

bool pair_run(pair *self, const corpus *cases, void (*take)(void *context, const trial *done),
              void *context) {
    trial *window = harness_allocate(2 * BATCH, sizeof *window);
    ls_arena arena = harness_arena();
    size_t total = cases->cases.count;
    size_t done = 0;
    for (size_t sent = 0; done < total && !interrupted(); done++) {
        while (sent < total && sent - done <= BATCH) {
            trial *batch = &window[sent % (2 * BATCH)];
            size_t count = total - sent < BATCH ? total - sent : BATCH;
            for (size_t i = 0; i < count; i++) batch[i] = trial_of(self, &cases->cases.items[sent++]);
            pair_send(self, batch, count);
        }
        trial *next = &window[done % (2 * BATCH)];
        if (!pair_receive(self, next, &arena)) break;
        take(context, next);
        ls_arena_reset(&arena);
    }
    ls_arena_free(&arena);
    free(window);
    return done == total;
}

run_summary run_summary_of(const pair *sides) {
    const side *impl = sides->sides[IMPL];
    const side *against = sides->sides[AGAINST];
    return (run_summary){sides->how.lang,
                         sides->op,
                         {impl->name, against->name},
                         {impl->version, against->version},
                         .level = sides->how.level};
}
