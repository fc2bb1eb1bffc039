#include "sides/pair.h"

#include "model/digest.h"
#include "model/engines.h"
#include "os/console.h"
#include "sides/adapters.h"

#include <inttypes.h>
#include <unistd.h>

static int trust_in(const side *one) {
    return one->is_reference ? 2 : one->is_engine && !one->is_next;
}

bool pair_setup_of_check(const project_check *check, const char *impl, ls_arena *arena, pair_setup *out) {
    *out = (pair_setup){.side = {check->lang, .op = check->op,
                                 .timeout = check->timeout > 0 ? check->timeout : SIDE_DEFAULT_TIMEOUT,
                                 .jobs = (int)sysconf(_SC_NPROCESSORS_ONLN), .without = check->without},
                        .names = {impl, check->against},
                        .has_level = check->has_level,
                        .level = check->level,
                        .has_max_skipped = check->has_max_skipped,
                        .max_skipped = check->max_skipped,
                        .relaxed = check->relaxed};
    return corpus_context(check->lang, arena, &out->side.context);
}

const char *live_side_for(const language *lang, const char *name) {
    const char *oracle = side_identity(name);
    const char *engine = strcmp(oracle, name) != 0 ? engine_following(lang, oracle) : NULL;
    return engine && !adapter_is_installed(oracle) ? engine : oracle;
}

bool pair_open(pair *self, const pair_setup *setup) {
    *self = (pair){.how = {setup->side.lang, .level = COMPARE_VALUE, .relaxed = setup->relaxed},
                   .op = setup->side.op,
                   .max_skipped = setup->has_max_skipped ? setup->max_skipped : DEFAULT_MAX_SKIPPED};
    if (strcmp(setup->names[IMPL], setup->names[AGAINST]) == 0)
        return problem("both sides are %s, which compares nothing; choose with --impl and --against",
                       setup->names[IMPL]);
    self->sides[AGAINST] = setup->shared_against;
    self->shares_against = setup->shared_against != NULL;
    for (int i = IMPL; i <= AGAINST; i++)
        if (!self->sides[i] && !(self->sides[i] = side_open(setup->names[i], &setup->side))) return false;
    if (strcmp(self->sides[IMPL]->name, self->sides[AGAINST]->name) == 0)
        return problem("both sides are %s in " PROJECT_FILE ", which compares nothing",
                       self->sides[IMPL]->name);

    for (int i = IMPL; i <= AGAINST; i++) {
        const char *followed = self->sides[i]->follows;
        bool faces_its_reference = followed && strcmp(followed, self->sides[!i]->identity) == 0;
        if (faces_its_reference) self->how.level = COMPARE_MESSAGE;
        self->identities[i] = followed && !faces_its_reference ? followed : self->sides[i]->identity;
    }
    if (setup->has_level) self->how.level = setup->level;
    if (self->sides[AGAINST]->is_majority) {
        self->how.is_text_only = self->sides[AGAINST]->is_text_only;
        majority_compare_as(self->sides[AGAINST], &self->how);
    }
    self->trusted = trust_in(self->sides[IMPL]) > trust_in(self->sides[AGAINST]) ? IMPL : AGAINST;
    return true;
}

void pair_close(pair *self) {
    side_close(self->sides[IMPL]);
    if (!self->shares_against) side_close(self->sides[AGAINST]);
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

// Whether it takes the engine more work than a hunt would give a reference.
static bool is_heavy(const side *engine, const request *asked, ls_arena *arena) {
    const language *lang = engine->setup.lang;
    if (!lang->hunt_steps) return false;
    void *bounded = language_open(
        lang, (engine_setup){engine->is_next, engine->setup.context, .budget.max_steps = lang->hunt_steps});
    if (!bounded) return false;
    bool is_spent = lang->run(bounded, asked, arena).status == ANSWER_LIMIT;
    lang->close(bounded);
    return is_spent;
}

// A side that only the engine is compared with may be the reference under another name, or may be the one
// under test, so it is excused only for heavy work. An engine never is.
static bool is_excused_timeout(const pair *self, const trial *done, ls_arena *arena) {
    int slow = done->answers[IMPL].status == ANSWER_TIMEOUT ? IMPL : AGAINST;
    const side *one = self->sides[slow];
    if (one->is_engine) return false;
    if (slow == self->trusted || (one->stand_in && self->sides[!slow]->is_engine)) return true;
    return slow == AGAINST && self->sides[IMPL]->is_engine &&
           is_heavy(self->sides[IMPL], &done->asked, arena);
}

static verdict pair_compare(const pair *self, const trial *done, ls_arena *arena) {
    verdict outcome =
        compare_answers(&self->how, &done->asked, &done->answers[IMPL], &done->answers[AGAINST], arena);
    // Where a case is left out, what the reference makes of it is nothing to the other side.
    if (done->answers[!self->trusted].is_left_out && !self->sides[self->trusted]->is_engine)
        return VERDICT_SKIPPED;
    return outcome == VERDICT_TIMEOUT && is_excused_timeout(self, done, arena) ? VERDICT_SKIPPED : outcome;
}

void pair_judge(pair *self, trial *next, ls_arena *arena) {
    // A recording tells only once it is read.
    self->how.is_text_only |= self->sides[IMPL]->is_text_only || self->sides[AGAINST]->is_text_only;
    next->outcome = pair_compare(self, next, arena);
    next->is_relaxed =
        next->outcome == VERDICT_AGREED &&
        agree_only_relaxed(&self->how, &next->asked, &next->answers[IMPL], &next->answers[AGAINST], arena);
    // A crash is a finding even where the other side has no answer, and a finding must be fit to store.
    for (int i = IMPL; i <= AGAINST && next->outcome == VERDICT_CRASH; i++)
        if (next->answers[i].status == ANSWER_UNRECORDED)
            next->answers[i] = answer_saying(ANSWER_UNSUPPORTED, "the recording lacks this case");
}

bool pair_receive(pair *self, trial *next, ls_arena *arena) {
    for (int i = IMPL; i <= AGAINST; i++) {
        if (!next->is_answered[i] && !side_receive(self->sides[i], arena, &next->answers[i])) return false;
        next->is_answered[i] = true;
    }
    pair_judge(self, next, arena);
    return true;
}

bool pair_ask(pair *self, trial *trials, size_t count, ls_arena *arena) {
    pair_send(self, trials, count);
    for (size_t i = 0; i < count; i++)
        if (!pair_receive(self, &trials[i], arena)) return false;
    return true;
}

// ---- Lapses ----

static finding finding_of_lapse(const pair *self, int failed, const lapse *from, ls_arena *arena) {
    finding made = {.lang = self->how.lang,
                    .trusted = self->trusted,
                    .minimal = {.asked = from->asked, .is_answered = {true, true}, .outcome = VERDICT_FLAKY},
                    .is_confirmed = true,
                    .lapse = {from->requests, from->answered, failed}};
    for (int i = IMPL; i <= AGAINST; i++) {
        made.names[i] = self->sides[i]->name;
        made.identities[i] = self->identities[i];
    }
    uint64_t digest =
        digest_text(ls_text_of(arena_format(arena, "%s\n%s", made.identities[failed], from->kind)));
    made.id = arena_format(arena, "%s-%06" PRIx64, made.lang->name, digest >> 40);
    made.minimal.asked.op = ls_text_of(self->op);
    made.minimal.answers[failed] = from->failure;
    made.minimal.answers[!failed] = answer_saying(ANSWER_UNSUPPORTED, "this side has no part in it");
    return made;
}

static void mark_known_lapses(const pair *self, finding_list *known, finding_list *found) {
    for (finding *next = found->items; next < LIST_END(found); next++) {
        const finding *entry =
            finding_is_lapse(next) ? finding_list_find(known, next->id, self->identities) : NULL;
        if (!entry || !finding_is_between(next, self->identities)) continue;
        next->state = FINDING_KNOWN;
        next->reason = arena_format(&found->arena, "%s", entry->reason);
        next->source = arena_format(&found->arena, "%s", entry->source);
    }
}

void pair_take_lapses(pair *self, finding_list *known, finding_list *into) {
    ls_arena arena = harness_arena();
    for (int i = IMPL; i <= AGAINST; i++) {
        lapse_list *lapses = &self->sides[i]->lapses;
        for (const lapse *next = lapses->items; next < LIST_END(lapses); next++) {
            finding made = finding_of_lapse(self, i, next, &arena);
            finding *kept = finding_list_find(into, made.id, self->identities);
            (kept ? kept : finding_list_add(into, &made))->count += next->count;
        }
        lapses_free(lapses);
    }
    if (known) mark_known_lapses(self, known, into);
    ls_arena_free(&arena);
}

void pair_finish(pair *self, finding_list *known, finding_list *into) {
    for (int i = IMPL; i <= AGAINST; i++) side_finish(self->sides[i]);
    pair_take_lapses(self, known, into);
}

run_summary run_summary_of(const pair *sides) {
    const side *impl = sides->sides[IMPL];
    const side *against = sides->sides[AGAINST];
    return (run_summary){sides->how.lang,
                         sides->op,
                         {impl->name, against->name},
                         {impl->version, against->version},
                         .level = sides->how.level,
                         .max_skipped = sides->max_skipped,
                         .relaxed = sides->how.relaxed,
                         .own_names = {impl->declared_name, against->declared_name}};
}
