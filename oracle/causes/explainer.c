#include "causes/explainer.h"

#include "causes/diagnosis.h"
#include "causes/reducer.h"
#include "causes/symptom.h"
#include "os/clock.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    CASE_SECONDS = 10,
    COMMAND_CASE_SECONDS = 60,
    CASE_BYTES = 48 << 20,
    ADAPTER_BATCH = 16,
    FAMILIAR_COUNT = 24,
    MAX_DESCENT = 8,
    MAX_MET = 8,
    RETRY_BATCH = 8,
    RETRY_ROUNDS = 10,
};

// A candidate is given less time than a case, since many hang where one does.
static const double candidate_timeout = 0.5;

struct unreduced_group {
    uint64_t symptom;
    const char *id;
};

bool explainer_open(explainer *self, triage *sorter) {
    *self = (explainer){sorter, .timeout = sorter->sides->sides[IMPL]->setup.timeout,
                        .case_budget = CASE_SECONDS, .case_bytes = CASE_BYTES, .arena = harness_arena()};
    if (!judge_open(&self->oracle, sorter->sides)) return false;
    side *const *sides = sorter->sides->sides;
    sides[IMPL]->may_always_fail = sides[AGAINST]->may_always_fail = true;
    bool has_command = sides[IMPL]->starts_per_case || sides[AGAINST]->starts_per_case;
    self->least_batch = has_command ? (size_t)sides[IMPL]->setup.jobs : ADAPTER_BATCH;
    if (has_command) self->case_budget = COMMAND_CASE_SECONDS;
    trait_reader_open(&self->reader, sorter->sides->how.lang, self->oracle.parser);
    return true;
}

void explainer_close(explainer *self) {
    trait_reader_close(&self->reader);
    judge_close(&self->oracle);
    free(self->scratch.items);
    free(self->found.items);
    free(self->unreduced.items);
    ls_arena_free(&self->arena);
    *self = (explainer){0};
}

typedef struct side_settings {
    double timeouts[2];
    bool are_quiet[2];
} side_settings;

// Returns the old settings.
static side_settings set_sides(explainer *self, side_settings wanted) {
    side_settings old;
    for (int i = IMPL; i <= AGAINST; i++) {
        side *one = self->oracle.live.sides[i];
        old.timeouts[i] = one->setup.timeout;
        old.are_quiet[i] = one->is_quiet;
        one->setup.timeout = wanted.timeouts[i];
        one->is_quiet = wanted.are_quiet[i];
    }
    return old;
}

// A command's start-up counts towards its time, so it gets more.
static side_settings for_candidates(const explainer *self) {
    side_settings hurried = {.are_quiet = {true, true}};
    for (int i = IMPL; i <= AGAINST; i++) {
        double wanted = candidate_timeout * (self->oracle.live.sides[i]->starts_per_case ? 6 : 1);
        hurried.timeouts[i] = wanted < self->timeout ? wanted : self->timeout;
    }
    return hurried;
}

// Asks afresh, with the user's timeout.
static bool ask_patiently(explainer *self, const request *asked, trial *out) {
    side_settings old = set_sides(self, (side_settings){{self->timeout, self->timeout}, {true, true}});
    *out = (trial){.asked = *asked};
    bool answered = pair_ask(&self->oracle.live, out, 1, &self->oracle.arena);
    set_sides(self, old);
    return answered;
}

static bool fail_alike(const language *lang, const trial *a, const trial *b) {
    if (a->outcome != b->outcome || !ls_text_equal(a->asked.op, b->asked.op)) return false;
    if (a->outcome == VERDICT_CRASH) return failure_hash(lang, a) == failure_hash(lang, b);
    return a->outcome == VERDICT_FLAKY && a->answers[IMPL].status == b->answers[IMPL].status &&
           a->answers[AGAINST].status == b->answers[AGAINST].status;
}

// A function that corrupts its interpreter brings down whichever is called next, and one that picks among
// errors at random takes any. So a known entry takes in what fails alike and only calls more. `scratch` holds
// the traits of `minimal`.
static const finding *known_within(explainer *self, const trial *minimal) {
    const finding_list *known = &self->sorter->known;
    const finding *found = NULL;
    traits theirs = {0};
    for (const finding *entry = known->items; entry < LIST_END(known) && !found; entry++) {
        if (!fail_alike(self->reader.lang, minimal, &entry->minimal)) continue;
        traits_read(&self->reader, &entry->minimal, &theirs);
        if (minimal->asked.op.length || traits_have_calls_of(&self->scratch, &theirs)) found = entry;
    }
    free(theirs.items);
    return found;
}

static void name_cause(explainer *self, observation *root, bool has_inner_error) {
    traits_read(&self->reader, &root->done, &self->scratch);
    root->id =
        cause_id(&self->oracle.live, &root->done, &self->scratch, has_inner_error, &self->oracle.arena);
    const finding *entry = triage_has(self->sorter, root->id) ? NULL : known_within(self, &root->done);
    if (entry) root->id = entry->id;
}

// The finding of a flaky case shows the answer that differs from the other side's.
static observation *as_flaky(explainer *self, const observation *unsteady) {
    observation *flaky = ls_arena_copy(&self->oracle.arena, unsteady, sizeof *unsteady);
    if (!verdict_differs(flaky->done.outcome))
        flaky->done.answers[flaky->unsteady_side] = flaky->other_answer;
    flaky->done.outcome = VERDICT_FLAKY;
    return flaky;
}

// Whether the case has the id of a finding that many have been reduced to. It would only join them.
static bool is_familiar(void *context, const trial *best) {
    explainer *self = context;
    traits_read(&self->reader, best, &self->scratch);
    const char *id = cause_id(&self->oracle.live, best, &self->scratch, false, &self->oracle.arena);
    return triage_count_of(self->sorter, id) >= FAMILIAR_COUNT;
}

static bool shrink(explainer *self, observation *start, bool is_flaky, double deadline, reduction *job) {
    *job = (reduction){start,
                       is_flaky,
                       deadline,
                       self->reader.words,
                       self->least_batch,
                       is_flaky ? NULL : is_familiar,
                       .context = self,
                       .max_bytes = self->case_bytes};
    return reduce(&self->oracle, job);
}

static bool find_root(explainer *self, observation *start, int depth, double deadline,
                      const observation **root);

static bool settle_minimal(explainer *self, observation *minimal, int depth, double deadline,
                           const observation **root) {
    diagnosis found = {0};
    if (depth < MAX_DESCENT && !diagnose(&self->oracle, minimal, &found)) return false;
    if (found.culprit) return find_root(self, found.culprit, depth + 1, deadline, root);
    if (!judge_repeat(&self->oracle, minimal)) return false;
    if (minimal->unsteady_side >= 0) {
        reduction again;
        bool is_alive = shrink(self, minimal, true, deadline, &again);
        free((void *)again.trail.items);
        if (!is_alive) return false;
        minimal = as_flaky(self, again.best);
    }
    name_cause(self, minimal, found.has_inner_error && minimal->done.outcome != VERDICT_FLAKY);
    *root = minimal;
    return true;
}

static bool find_root(explainer *self, observation *start, int depth, double deadline,
                      const observation **root) {
    reduction job;
    bool is_alive = shrink(self, start, false, deadline, &job);
    *root = job.best->reduced;
    job.best->ran_out_of_time |=
        !*root && clock_seconds() > deadline && job.best->done.outcome < VERDICT_TIMEOUT;
    if (is_alive && !*root) is_alive = settle_minimal(self, job.best, depth, deadline, root);
    if (!is_alive) {
        name_cause(self, job.best, false);
        *root = job.best;
    }
    for (size_t i = 0; i < job.trail.count; i++) job.trail.items[i]->reduced = *root;
    free((void *)job.trail.items);
    return is_alive;
}

cause_mark explainer_mark(explainer *self, const trial *done) {
    return cause_mark_of(&self->reader, self->sorter->sides, done, &self->scratch);
}

bool explainer_has_symptom(const explainer *self, uint64_t symptom) {
    return cause_marks_guess(&self->found, (cause_mark){symptom, UINT64_MAX, true}) != NULL;
}

static void remember(explainer *self, uint64_t symptom, const observation *root) {
    cause_mark mark = explainer_mark(self, &root->done);
    mark.is_long &= !root->ran_out_of_time;
    mark.symptom = symptom;
    mark.traits = mark.is_long ? 0 : traits_sketch(&self->scratch, TRAIT_ALL & ~TRAIT_LESSER_ODDITY);
    const cause_mark *like = cause_marks_guess(&self->found, mark);
    if (!like || like->is_long != mark.is_long) *LIST_ADD(&self->found) = mark;
}

void explainer_recall(explainer *self, const trial *minimal) {
    remember(self, symptom_hash(self->sorter->sides, minimal), &(observation){.done = *minimal});
}

// Where the engine stood in, the recording may hold the minimal case all the same.
static bool confirm(explainer *self, trial *minimal) {
    int stand_in = self->oracle.stand_in;
    answer recorded;
    if (stand_in < 0) return true;
    if (!side_ask(self->sorter->sides->sides[stand_in], &minimal->asked, &self->oracle.arena, &recorded) ||
        compare_answers(&self->oracle.live.how, &minimal->asked, &recorded, &minimal->answers[stand_in],
                        &self->oracle.arena) != VERDICT_AGREED)
        return false;
    minimal->answers[stand_in] = recorded;
    return true;
}

static finding *file_root(explainer *self, const trial *original, const observation *root) {
    trial minimal = root->done;
    bool is_confirmed = confirm(self, &minimal);
    if (original && request_equal(&original->asked, &minimal.asked) && minimal.outcome != VERDICT_FLAKY) {
        minimal = *original;
        is_confirmed = !original->has_stand_in;
    }
    finding *found = triage_file(self->sorter, original, original != NULL,
                                 &(explanation){root->id, &minimal, is_confirmed});
    if (!is_at_limit(&minimal)) {
        ls_buffer text = harness_buffer();
        request_append_text(&minimal.asked, &text);
        finding_add_variant(found, ls_buffer_text(&text), &self->sorter->findings.arena);
        ls_buffer_free(&text);
    }
    return found;
}

finding *explain_briefly(explainer *self, const trial *original) {
    uint64_t symptom = symptom_hash(self->sorter->sides, original);
    size_t group = 0;
    while (group < self->unreduced.count && self->unreduced.items[group].symptom != symptom) group++;
    // The id is this case's own, so that a known entry cannot take in others for their symptom alone.
    if (group == self->unreduced.count)
        *LIST_ADD(&self->unreduced) = (struct unreduced_group){
            symptom, arena_format(&self->arena, "%s-%06" PRIx64, self->reader.lang->name,
                                  triage_digest(self->sorter, original) >> 40)};
    return triage_file(self->sorter, original, 1,
                       &(explanation){self->unreduced.items[group].id, original, !original->has_stand_in});
}

// Divergences that candidates showed, with a symptom that no finding has.
static bool explain_met(explainer *self, double deadline) {
    size_t explained = 0;
    bool is_alive = true;
    while (self->oracle.met.count > 0 && explained < MAX_MET && is_alive && clock_seconds() < deadline) {
        observation *met = self->oracle.met.items[--self->oracle.met.count];
        if (met->reduced || met->done.outcome == VERDICT_TIMEOUT || explainer_has_symptom(self, met->symptom))
            continue;
        const observation *root = NULL;
        is_alive = find_root(self, met, 0, deadline, &root);
        remember(self, met->symptom, root);
        file_root(self, NULL, root);
        explained++;
    }
    self->oracle.met.count = 0;
    return is_alive;
}

// A timeout may come from a busy machine, or from the hurry of a hunt or of the reducer. One that belongs to
// no finding yet is checked with the user's timeout. Sets `*root` to NULL if it does not hold.
static bool check_timeout(explainer *self, const observation **root) {
    if ((*root)->done.outcome != VERDICT_TIMEOUT || triage_has(self->sorter, (*root)->id)) return true;
    trial again;
    if (!ask_patiently(self, &(*root)->done.asked, &again)) return false;
    if (again.outcome != VERDICT_TIMEOUT) *root = NULL;
    return true;
}

static bool explain_again(explainer *self, const trial *original, finding **filed) {
    trial again;
    if (!ask_patiently(self, &original->asked, &again)) {
        *filed = explain_briefly(self, original);
        return false;
    }
    again.file = original->file;
    again.line = original->line;
    if (!triage_recount(self->sorter, original, &again)) return true;
    if (again.outcome == VERDICT_TIMEOUT) {
        *filed = explain_briefly(self, &again);
        return true;
    }
    ls_arena arena = harness_arena();
    again = trial_copy(&again, &arena);
    bool is_alive = explain(self, &again, filed);
    ls_arena_free(&arena);
    return is_alive;
}

// Cases at a limit are costly to run, and never get small. Once a symptom has only ever come down to such a
// case, a long one that shows it is filed there as it is.
static bool is_past_found_limit(explainer *self, const trial *original) {
    cause_mark mark = explainer_mark(self, original);
    const cause_mark *guess = cause_marks_guess(&self->found, mark);
    return original->outcome != VERDICT_VALUE && guess && guess->is_long &&
           !cause_marks_guess(&self->found, (cause_mark){mark.symptom, UINT64_MAX, false});
}

static bool ever_agree(explainer *self, const request *asked, bool *have_agreed) {
    double deadline = clock_seconds() + candidate_timeout;
    side_settings old = set_sides(self, for_candidates(self));
    ls_arena arena = harness_arena();
    bool is_alive = true;
    for (int round = 0; round < RETRY_ROUNDS && is_alive && !*have_agreed && clock_seconds() < deadline;
         round++) {
        trial again[RETRY_BATCH];
        for (size_t i = 0; i < RETRY_BATCH; i++) again[i] = (trial){.asked = *asked};
        is_alive = pair_ask(&self->oracle.live, again, RETRY_BATCH, &arena);
        for (size_t i = 0; i < RETRY_BATCH && is_alive; i++)
            *have_agreed |= again[i].outcome == VERDICT_AGREED;
        ls_arena_reset(&arena);
    }
    ls_arena_free(&arena);
    set_sides(self, old);
    return is_alive;
}

// Reducing a flaky case is slow. One that a known flaky entry would take in needs no reducing if the sides
// sometimes agree on all of it: then no other fault hides there.
static bool file_if_chance(explainer *self, const trial *original, finding **filed) {
    side *const *sides = self->oracle.live.sides;
    if (original->outcome >= VERDICT_TIMEOUT || self->oracle.stand_in >= 0 || sides[IMPL]->starts_per_case ||
        sides[AGAINST]->starts_per_case)
        return true;
    trial flaky = *original;
    flaky.outcome = VERDICT_FLAKY;
    traits_read(&self->reader, &flaky, &self->scratch);
    const finding *entry = known_within(self, &flaky);
    bool have_agreed = false;
    if (entry && !ever_agree(self, &original->asked, &have_agreed)) return false;
    if (have_agreed)
        *filed = triage_file(self->sorter, original, 1, &(explanation){entry->id, original, true});
    return true;
}

bool explain(explainer *self, const trial *original, finding **filed) {
    judge_tidy(&self->oracle);
    *filed = NULL;
    if (self->only_groups && original->outcome == VERDICT_TIMEOUT)
        return explain_again(self, original, filed);
    observation *start =
        self->oracle.can_answer && !self->only_groups ? judge_adopt(&self->oracle, original) : NULL;
    if (!start) {
        *filed = explain_briefly(self, original);
        return !interrupted();
    }
    if (!file_if_chance(self, original, filed)) {
        *filed = explain_briefly(self, original);
        return false;
    }
    if (*filed) return true;
    if (is_past_found_limit(self, original) && !start->reduced) {
        name_cause(self, start, false);
        start->reduced = start;
    }
    double deadline = clock_seconds() + self->case_budget;
    side_settings old = set_sides(self, for_candidates(self));
    const observation *root = NULL;
    bool is_alive = find_root(self, start, 0, deadline, &root) && check_timeout(self, &root);
    if (root) remember(self, start->symptom, root);
    if (root) remember(self, root->symptom, root);
    is_alive = is_alive && explain_met(self, deadline);
    set_sides(self, old);
    if (root) *filed = file_root(self, original, root);
    return root || !is_alive ? is_alive : explain_again(self, original, filed);
}

bool explainer_shrink(explainer *self, const trial *original, const trial **smallest) {
    observation *start = self->oracle.can_answer ? judge_adopt(&self->oracle, original) : NULL;
    *smallest = NULL;
    if (!start) return !interrupted();
    side_settings old = set_sides(self, for_candidates(self));
    reduction job;
    bool is_alive = shrink(self, start, false, clock_seconds() + self->case_budget, &job);
    set_sides(self, old);
    free((void *)job.trail.items);
    *smallest = &job.best->done;
    return is_alive;
}
