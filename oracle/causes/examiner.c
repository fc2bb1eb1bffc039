#include "causes/examiner.h"

#include "causes/match.h"
#include "causes/merge.h"
#include "causes/title.h"

#include <stdlib.h>

enum {
    ADAPTER_SECONDS = 10, // for one input
    COSTLY_SECONDS = 60,  // where each variant takes a process or a timeout
    MAX_DEPTH = 16,       // below that, the reducer's long strides are quicker than a step for each level
    MAX_MET = 2,
    MAX_PARTS_TRIED = 4,
    SLACK_BYTES = 64,
    MAX_REPAIRS = 1000,
};

// The engine's parser may be what such a case kills.
static void catalogue_finding(examiner *self, size_t index) {
    const finding *found = &self->books->findings.items[index];
    for (size_t i = 0; i < found->pattern_count && !kills_engine(self->books->sides, &found->minimal); i++)
        catalogue_add(&self->known, index, &found->patterns[i]);
}

bool examiner_open(examiner *self, triage *books) {
    *self = (examiner){.books = books, .reduces = true};
    if (!probe_open(&self->oracle, books->sides)) return false;
    self->seconds_per_input = self->oracle.is_costly ? COSTLY_SECONDS : ADAPTER_SECONDS;
    self->known = catalogue_make(&self->oracle, books->known_count);
    sampler_open(&self->samples, &books->sides->sides[IMPL]->setup);
    if (self->samples.rules) self->known.words = grammar_words(self->samples.rules);
    for (size_t i = 0; i < books->findings.count; i++) catalogue_finding(self, i);
    return true;
}

void examiner_close(examiner *self) {
    catalogue_free(&self->known);
    sampler_close(&self->samples);
    probe_close(&self->oracle);
    free((void *)self->met.items);
    *self = (examiner){0};
}

// One input, as it is repaired step by step.
typedef struct inquiry {
    const observation *start;
    observation *rest;
    syntax tree;
    cause_set found;
    size_t repairs;
    // A repair has changed what the input means, so what differs now may be of the repair's making.
    bool is_altered;
} inquiry;

// A truth value or a message is too easily the same by chance.
static bool is_distinctive(const failure *fails) {
    return fails->outcome == VERDICT_VALUE && fails->how != DIFFERENCE_TRUTH;
}

// Whether the difference of the rest is one of the input's own.
static bool is_its_own(const inquiry *self) {
    const failure *first = &self->start->fails;
    const failure *now = &self->rest->fails;
    return !self->is_altered || ((is_distinctive(first) || !self->found.count) && failure_alike(first, now) &&
                                 ls_text_equal(first->excerpts[IMPL], now->excerpts[IMPL]) &&
                                 ls_text_equal(first->excerpts[AGAINST], now->excerpts[AGAINST]));
}

static void add_suspect(cause_set *found, size_t index) {
    if (is_among(index, found->suspects, found->suspect_count)) return;
    if (found->suspect_count < MAX_CAUSES) found->suspects[found->suspect_count++] = index;
}

static void add_cause(const examiner *self, inquiry *into, size_t index, bool is_to_blame) {
    cause_set *found = &into->found;
    if (is_among(index, found->items, found->count)) return;
    if (is_to_blame && is_its_own(into) && found->count < MAX_CAUSES) {
        found->items[found->count++] = index;
    } else if (self->books->findings.items[index].state == FINDING_NEW) {
        add_suspect(found, index);
    }
}

static void apply(probe *oracle, inquiry *self, const repair *made) {
    int trusted = oracle->live.trusted;
    self->is_altered |= !made->is_exact || !probe_same_answer(oracle, &self->rest->done.asked,
                                                              &self->rest->done.answers[trusted],
                                                              &made->result->done.answers[trusted]);
    // A long value can take the input past a limit.
    self->is_altered |=
        made->result->done.asked.input.length > 2 * self->start->done.asked.input.length + SLACK_BYTES;
    self->rest = made->result;
    self->repairs++;
}

static bool is_all_accepted(const examiner *self, const cause_set *found) {
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i] >= self->books->known_count) return false;
    return found->count && !found->suspect_count;
}

// An input that is about to pass needs better evidence than one that fails anyway.
static void apply_with_care(examiner *self, inquiry *work, repair made) {
    if (is_all_accepted(self, &work->found))
        made = repair_gently(&self->oracle, work->rest, &work->tree, made);
    apply(&self->oracle, work, &made);
}

// Whether the repair did anything to the answers. A part that is never evaluated does nothing.
static bool changes_difference(probe *oracle, const observation *before, const repair *made) {
    const observation *after = made->result;
    if (!observation_differs(after) || !failure_alike(&before->fails, &after->fails)) return true;
    // Where the side under test still fails, only the trusted one can show that the part is used.
    int witness = before->done.outcome == VERDICT_VALUE ? !oracle->live.trusted : oracle->live.trusted;
    return !probe_same_answer(oracle, &before->done.asked, &before->done.answers[witness],
                              &after->done.answers[witness]);
}

// A wrong value can lead to anything. A refusal or a crash is passed on, at most with words around it.
static bool may_lead_to(const failure *inner, const failure *outer) {
    for (int i = IMPL; i <= AGAINST; i++)
        if (inner->gists[i].status != ANSWER_OK && !gist_holds(&outer->gists[i], &inner->gists[i]))
            return false;
    return true;
}

// A part that differs on its own, and what its repair does to the rest.
typedef struct suspicion {
    const cause_set *causes; // NULL if it cannot be taken out
    repair made;
    bool is_to_blame;
} suspicion;

static suspicion try_part(examiner *self, const inquiry *work, part inner, int depth) {
    probe *oracle = &self->oracle;
    const cause_set *causes = causes_of(self, inner.alone, depth + 1);
    // Of a part's several causes only some may reach the whole, so they are taken out one at a time.
    while (causes->count + causes->suspect_count > 1) {
        part smaller = find_differing_part_in(oracle, work->rest, &work->tree, inner.node);
        if (!smaller.alone) break;
        inner = smaller;
        causes = causes_of(self, inner.alone, depth + 1);
    }
    repair made = repair_node(oracle, work->rest, &work->tree, inner.node, ls_text(NULL, 0));
    if (!causes->count || !made.result) return (suspicion){0};
    bool is_mended = made.result->done.outcome == VERDICT_AGREED;
    bool is_seen = shows_through(work->rest, inner.alone, is_mended);
    // With some causes taken out and others left, the input is as neither side has ever run it.
    bool is_sure = is_mended || !work->found.count || (is_seen && is_distinctive(&work->rest->fails));
    bool is_to_blame = is_sure && changes_difference(oracle, work->rest, &made) &&
                       (is_seen || (made.is_exact && may_lead_to(&inner.alone->fails, &work->rest->fails)));
    // A repair that mends the whole by chance would take the real cause along.
    if (is_mended && (!is_to_blame || may_fail_by_size(&self->known, work->rest, inner.alone)))
        return (suspicion){0};
    return (suspicion){causes, made, is_to_blame};
}

// Takes out `first` or a later part that differs on its own, if possible one that is to blame. False if none
// can go.
static bool take_out_part(examiner *self, inquiry *work, part first, int depth) {
    suspicion best = {0};
    part next = first;
    for (int tried = 1; next.alone; tried++) {
        suspicion other = try_part(self, work, next, depth);
        if (!best.causes || other.is_to_blame) best = other;
        if (best.is_to_blame || tried == MAX_PARTS_TRIED) break;
        next = find_differing_part_after(&self->oracle, work->rest, &work->tree, next.node);
    }
    if (!best.causes) return false;
    for (size_t i = 0; i < best.causes->count; i++)
        add_cause(self, work, best.causes->items[i], best.is_to_blame);
    for (size_t i = 0; i < best.causes->suspect_count; i++)
        add_suspect(&work->found, best.causes->suspects[i]);
    apply_with_care(self, work, best.made);
    return true;
}

// Every variant that still hangs costs a timeout, so a hang that has a pattern is repaired where it stands.
static bool take_out_hang(examiner *self, inquiry *work) {
    if (work->rest->done.outcome != VERDICT_TIMEOUT) return false;
    for (size_t i = 0; i < self->known.forms.count; i++) {
        const form *next = &self->known.forms.items[i];
        size_t node = failure_akin(&next->shape.fails, &work->rest->fails)
                          ? pattern_find(&next->shape, work->rest->done.asked.input, &work->tree)
                          : SIZE_MAX;
        repair made = node == SIZE_MAX
                          ? (repair){0}
                          : repair_node(&self->oracle, work->rest, &work->tree, node, ls_text(NULL, 0));
        if (!made.result) continue;
        if (made.result->done.outcome != VERDICT_TIMEOUT) add_cause(self, work, next->finding, true);
        self->site = probe_look(&self->oracle, &next->shape.example);
        apply(&self->oracle, work, &made);
        return true;
    }
    return false;
}

// Files the rest as one piece. False if nothing is left to examine after that.
static bool take_out_whole(examiner *self, inquiry *work, bool is_strict, int depth) {
    classified filed = classify(self, work->rest, is_strict, depth);
    if (filed.finding == NO_FINDING) return false;
    repair made = repair_origin(&self->oracle, work->rest, &work->tree, filed.reached, filed.origins);
    bool is_repeat = is_among(filed.finding, work->found.items, work->found.count);

    add_cause(self, work, filed.finding, true);
    if (!made.is_whole_place && is_all_accepted(self, &work->found)) {
        repair core = repair_core(&self->oracle, work->rest, &work->tree, filed.reached, filed.origins);
        if (core.result) made = core;
    }
    // Repairs of one child after another would only lead round in a circle.
    if (!made.result || (is_repeat && !made.is_whole_place) ||
        self->books->findings.items[filed.finding].minimal.outcome == VERDICT_FLAKY)
        return false;
    work->is_altered |= !made.is_whole_place;
    apply_with_care(self, work, made);
    return true;
}

// The hurry of a probe makes timeouts of its own, so only the input's counts.
static bool is_to_examine(const inquiry *work, const observation *start) {
    return observation_differs(work->rest) &&
           (work->rest->done.outcome != VERDICT_TIMEOUT || start->done.outcome == VERDICT_TIMEOUT);
}

const cause_set *causes_of(examiner *self, observation *seen, int depth) {
    if (seen->causes) return seen->causes;
    probe *oracle = &self->oracle;
    inquiry work = {seen, seen, .repairs = 0};
    bool is_cut_short = false;
    for (bool goes_on = true;
         goes_on && !is_cut_short && is_to_examine(&work, seen) && !oracle->has_failed;) {
        language_parse(oracle->lang, oracle->parser, work.rest->done.asked.input, &work.tree);
        if (probe_is_spent(oracle)) probe_extend(oracle, self->seconds_per_input);
        bool is_last = probe_is_spent(oracle) || work.repairs > MAX_REPAIRS;
        if (!is_last && take_out_hang(self, &work)) continue;
        part inner =
            depth < MAX_DEPTH && !is_last ? find_differing_part(oracle, work.rest, &work.tree) : (part){0};
        goes_on = (inner.alone && take_out_part(self, &work, inner, depth)) ||
                  take_out_whole(self, &work, inner.alone != NULL, depth);
        is_cut_short = is_last && (goes_on ? is_to_examine(&work, seen) : work.repairs > 0);
    }
    if (!work.found.count && work.rest != seen && !oracle->has_failed) {
        size_t index = classify(self, seen, true, depth).finding;
        work.is_altered = false;
        if (index != NO_FINDING) add_cause(self, &work, index, true);
    }
    syntax_free(&work.tree);

    // What there was no time to look at is not accepted.
    if (oracle->has_failed || (is_cut_short && is_all_accepted(self, &work.found))) work.found.count = 0;
    const cause_set *found = ls_arena_copy(&oracle->arena, &work.found, sizeof work.found);
    if (found->count) seen->causes = found;
    return found;
}

// Reducing a flaky case is slow, and needless if it is the reference that wavers and the sides sometimes
// agree on all of it: then no fault of the other side hides there.
static size_t put_down_to_chance(examiner *self, observation *seen) {
    probe *oracle = &self->oracle;
    int trusted = oracle->live.trusted;
    if (seen->done.outcome >= VERDICT_TIMEOUT || oracle->live.sides[trusted]->is_engine) return NO_FINDING;
    trial flaky = seen->done;
    flaky.outcome = VERDICT_FLAKY;
    failure fails = failure_of(&oracle->live.how, &flaky, &oracle->arena);
    if (!catalogue_has_failure(&self->known, &fails) ||
        probe_same_answer(oracle, &flaky.asked, &seen->forecast, &flaky.answers[trusted]))
        return NO_FINDING;
    size_t index = find_same_chance(&self->known, seen, &fails);
    if (index == NO_FINDING) return NO_FINDING;
    steadiness tried = probe_repeat(oracle, seen);
    return tried.unsteady == trusted && tried.has_agreed ? index : NO_FINDING;
}

// Each variant of a case at a limit is costly to run. Where the trusted side names the limit, none is needed.
static size_t put_down_to_limit(examiner *self, const observation *seen) {
    return gist_is_telling(&seen->fails.gists[self->oracle.live.trusted])
               ? find_same_limit(&self->known, seen, false)
               : NO_FINDING;
}

static void examine_met(examiner *self) {
    size_t examined = 0;
    for (size_t i = 0, count = self->met.count;
         i < count && examined < MAX_MET && !probe_is_spent(&self->oracle); i++) {
        observation *next = self->met.items[i];
        if (next->causes || catalogue_has_failure(&self->known, &next->fails)) continue;
        self->source = &next->done;
        causes_of(self, next, 0);
        examined++;
    }
    self->met.count = 0;
}

static bool has_timeout_finding(const examiner *self) {
    for (size_t i = 0; i < self->known.forms.count; i++)
        if (self->known.forms.items[i].shape.fails.outcome == VERDICT_TIMEOUT) return true;
    return false;
}

static void explain(examiner *self, const trial *done, bool is_confirmed);

void examiner_ask_again(examiner *self, trial *done, ls_arena *arena) {
    trial again = probe_ask_patiently(&self->oracle, &done->asked);
    again.file = done->file;
    again.line = done->line;
    if (!self->oracle.has_failed) *done = trial_copy(&again, arena);
}

// A timeout may come from a busy machine, or from a hunt's hurry.
static void ask_again(examiner *self, const trial *done, bool is_irreducible) {
    ls_arena arena = harness_arena();
    trial again = *done;
    examiner_ask_again(self, &again, &arena);
    if (self->oracle.has_failed) {
        triage_file(self->books, done, &(cause_set){0});
    } else {
        triage_uncount(self->books, done);
        bool is_open = triage_count(self->books, &again);
        if (is_open && is_irreducible && again.outcome == VERDICT_TIMEOUT) {
            triage_file_unreduced(self->books, &again, true);
        } else if (is_open) {
            explain(self, &again, true);
        }
    }
    ls_arena_free(&arena);
}

static void explain(examiner *self, const trial *done, bool is_confirmed) {
    probe *oracle = &self->oracle;
    size_t unlimited = self->reduces ? find_missing_limit(&self->known, done) : NO_FINDING;
    if (unlimited != NO_FINDING) {
        triage_file(self->books, done, &(cause_set){{unlimited}, .count = 1});
        return;
    }
    oracle->expects_hangs = done->outcome == VERDICT_TIMEOUT;
    bool is_hasty = done->outcome == VERDICT_TIMEOUT && !is_confirmed;
    if (is_hasty && (!self->reduces || !has_timeout_finding(self))) {
        ask_again(self, done, false);
        return;
    }
    probe_begin(oracle, done->outcome == VERDICT_TIMEOUT ? COSTLY_SECONDS : self->seconds_per_input);
    self->known.current = self->site = NULL;
    self->source = done;
    observation *seen = self->reduces ? probe_adopt(oracle, done) : NULL;
    if (!seen) {
        self->has_unreduced |= self->reduces;
        triage_file_unreduced(self->books, done, true);
        return;
    }
    size_t sole = put_down_to_limit(self, seen);
    if (sole == NO_FINDING) sole = put_down_to_chance(self, seen);
    cause_set causes = sole != NO_FINDING ? (cause_set){{sole}, .count = 1} : *causes_of(self, seen, 0);
    const observation *site = self->site;
    examine_met(self);
    self->site = site;
    if (causes.count || oracle->has_failed) {
        triage_file(self->books, done, &causes);
    } else if (is_hasty) {
        ask_again(self, done, true);
    } else {
        triage_file_unreduced(self->books, done, true);
    }
}

bool examine(examiner *self, const trial *done) {
    self->site = NULL;
    if (!self->oracle.can_answer || kills_engine(self->books->sides, done)) {
        self->has_unreduced |= !self->oracle.can_answer;
        triage_file_unreduced(self->books, done, true);
    } else {
        explain(self, done, false);
    }
    return !self->oracle.has_failed;
}

// The first of its cases that still differs; one with VERDICT_AGREED if none does. What is flaky is
// kept unasked, and so is what would kill the engine in this process.
static trial still_differing(examiner *self, const finding *old) {
    verdict class = old->minimal.outcome;
    if (class == VERDICT_FLAKY || kills_engine(self->books->sides, &old->minimal)) return old->minimal;
    trial again = probe_ask_patiently(&self->oracle, &old->minimal.asked);
    for (size_t i = 1; i < old->pattern_count && again.outcome == VERDICT_AGREED; i++)
        again = probe_ask_patiently(&self->oracle, &old->patterns[i].example);
    return again.outcome == VERDICT_SKIPPED ? old->minimal : again;
}

bool examiner_take_up(examiner *self, const finding *old) {
    finding_list *findings = &self->books->findings;
    finding kept = *old;
    kept.minimal = still_differing(self, old);
    if (kept.minimal.outcome == VERDICT_AGREED) return false;
    failure fails = failure_of(&self->oracle.live.how, &kept.minimal, &self->oracle.arena);
    bool is_as_it_was = request_equal(&kept.minimal.asked, &old->minimal.asked) &&
                        (!old->pattern_count || failure_alike(&fails, &old->patterns->fails));
    if (!is_as_it_was) {
        if (triage_count(self->books, &kept.minimal)) examine(self, &kept.minimal);
        return true;
    }
    self->known.current = NULL;
    size_t same = old->pattern_count && !kills_engine(self->books->sides, &kept.minimal)
                      ? catalogue_find(&self->known, &(observation){kept.minimal, .fails = fails})
                      : NO_FINDING;
    self->known.current = NULL;
    finding *there =
        same < self->books->known_count ? &findings->items[same] : finding_list_find(findings, old->id, NULL);
    if (there) {
        there->count += old->count;
        return true;
    }
    kept.state = FINDING_NEW;
    kept.reason = NULL;
    kept.minimal.file = old->minimal.file;
    kept.minimal.line = old->minimal.line;
    if (!kept.title) kept.title = finding_title(&kept, &self->oracle.arena);
    finding_list_add(findings, &kept);
    catalogue_finding(self, findings->count - 1);
    return true;
}

bool examiner_has_failure(examiner *self, const trial *done) {
    ls_arena scratch = harness_arena();
    failure fails = failure_of(&self->oracle.live.how, done, &scratch);
    bool is_there = catalogue_has_failure(&self->known, &fails);
    ls_arena_free(&scratch);
    return is_there;
}
