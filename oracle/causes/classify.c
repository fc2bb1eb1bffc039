// From one differing piece to its finding: reduce it, look for a finding that it belongs to, or else found
// one.
#include "causes/examiner.h"
#include "causes/match.h"
#include "causes/merge.h"
#include "causes/shrink.h"
#include "causes/title.h"

#include <stdlib.h>

// What joins a finding after that is found to belong there again in each run.
enum { MAX_STORED_PATTERNS = 32, MAX_QUEUED = 64 };

typedef struct step {
    observation *seen;
    bool is_pruned;
} step;

typedef struct classifier {
    examiner *owner;
    probe *oracle;
    LIST(step) trail;
    size_t finding;
} classifier;

static bool is_familiar(void *context, observation *best, bool is_pruned) {
    classifier *self = context;
    *LIST_ADD(&self->trail) = (step){best, is_pruned};
    self->finding = catalogue_find(&self->owner->known, best);
    if (self->finding == NO_FINDING && is_pruned)
        self->finding = find_same_limit(&self->owner->known, best, false);
    return self->finding != NO_FINDING;
}

static void queue_met(void *context, observation *other) {
    examiner *owner = ((classifier *)context)->owner;
    if (other->done.outcome != VERDICT_TIMEOUT && owner->met.count < MAX_QUEUED &&
        !catalogue_has_failure(&owner->known, &other->fails))
        *LIST_ADD(&owner->met) = other;
}

static shrinking shrink_from(classifier *self, shrinking job) {
    job.is_familiar = is_familiar;
    job.met = queue_met;
    job.context = self;
    shrink(self->oracle, &job);
    return job;
}

// One side may let out the error of a part that the other never evaluates. Which error that is does not
// matter, so the language's plainest takes its place. Returns that case, or NULL.
static observation *with_plainest_error(classifier *self, const observation *minimal) {
    probe *oracle = self->oracle;
    if (!oracle->lang->failing || minimal->done.outcome == VERDICT_TIMEOUT) return NULL;
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, minimal->done.asked.input, &tree);
    part inner = find_failing_part(oracle, minimal, &tree);
    syntax_span node = inner.alone ? tree.nodes[inner.node] : (syntax_span){0};
    syntax_free(&tree);
    const char *plainest = *texts_of_rule(oracle->lang->failing, node.rule);
    if (!plainest) return NULL;
    observation *changed = probe_ask_one(
        oracle, probe_look_edited(oracle, &minimal->done.asked, node.start, node.end, ls_text_of(plainest)));
    bool is_alike = changed != minimal && changed->done.outcome == minimal->done.outcome;
    for (int i = IMPL; i <= AGAINST; i++)
        is_alike &= changed->done.answers[i].status == minimal->done.answers[i].status;
    return is_alike ? changed : NULL;
}

// Reduction may have laid bare a part that differs on its own, of which the rest is only a way to see it.
static size_t finding_of_part(classifier *self, const observation *minimal, const syntax *tree, int depth) {
    part inner = find_differing_part(self->oracle, minimal, tree);
    if (!inner.alone || may_fail_by_size(&self->owner->known, minimal, inner.alone)) return NO_FINDING;
    const cause_set *causes = causes_of(self->owner, inner.alone, depth + 1);
    repair made = repair_node(self->oracle, minimal, tree, inner.node, ls_text(NULL, 0));
    if (causes->count != 1 || !made.result) return NO_FINDING;
    if (made.result->done.outcome != VERDICT_AGREED)
        return !failure_akin(&made.result->fails, &minimal->fails) &&
                       follows_its_part(self->oracle, minimal, &tree->nodes[inner.node], inner.alone)
                   ? causes->items[0]
                   : NO_FINDING;
    return (made.is_exact && inner.alone->done.outcome == VERDICT_VALUE) ||
                   shows_through(minimal, inner.alone, true) ||
                   follows_its_part(self->oracle, minimal, &tree->nodes[inner.node], inner.alone)
               ? causes->items[0]
               : NO_FINDING;
}

static void add_pattern(classifier *self, size_t index, const pattern *shape, bool is_first) {
    finding_list *findings = &self->owner->books->findings;
    finding *found = &findings->items[index];
    pattern kept = pattern_copy(shape, &findings->arena);
    if (is_first || found->pattern_count < MAX_STORED_PATTERNS)
        finding_add_pattern(found, &kept, is_first, &findings->arena);
    catalogue_add(&self->owner->known, index, &kept);
    ls_buffer text = harness_buffer();
    request_append_text(&shape->example, &text);
    finding_add_variant(found, ls_buffer_text(&text), &findings->arena);
    ls_buffer_free(&text);
}

// Where the engine stood in, the recording may hold the minimal case all the same.
static trial with_confirmation(classifier *self, const trial *minimal) {
    probe *oracle = self->oracle;
    const trial *source = self->owner->source;
    trial shown = *minimal;
    if (oracle->stand_in < 0) return shown;
    answer recorded = source->answers[oracle->stand_in];
    bool is_source = source->file && !source->has_stand_in && request_equal(&source->asked, &minimal->asked);
    shown.has_stand_in =
        !(is_source || side_ask(self->owner->books->sides->sides[oracle->stand_in], &shown.asked,
                                &oracle->arena, &recorded)) ||
        !probe_same_answer(oracle, &shown.asked, &recorded, &shown.answers[oracle->stand_in]);
    if (!shown.has_stand_in) shown.answers[oracle->stand_in] = recorded;
    return shown;
}

// Makes `minimal` the case that a finding shows. NO_FINDING founds one.
static size_t present(classifier *self, size_t index, const observation *minimal, const pattern *shape) {
    examiner *owner = self->owner;
    ls_arena *arena = &owner->books->findings.arena;
    trial shown = with_confirmation(self, &minimal->done);
    const observation *nearest =
        shown.outcome == VERDICT_FLAKY ? NULL : nearest_agreeing(self->oracle, minimal);
    if (index == NO_FINDING) index = triage_add_finding(owner->books, &shown, owner->source);
    finding *found = &owner->books->findings.items[index];
    shown.file = found->minimal.file;
    shown.line = found->minimal.line;
    found->minimal = trial_copy(&shown, arena);
    found->is_confirmed = !shown.has_stand_in;
    found->nearest = nearest ? ls_arena_text(arena, nearest->done.asked.input) : ls_text(NULL, 0);
    add_pattern(self, index, shape, true);
    found->title = finding_title(found, arena);
    return index;
}

// A new finding whose example the pattern covers. An accepted one is not widened by what nobody has seen.
static size_t finding_covered_by(classifier *self, const pattern *shape) {
    catalogue *known = &self->owner->known;
    size_t found = NO_FINDING;
    syntax tree = {0};
    for (size_t i = 0; i < known->forms.count && shape->hole_count && found == NO_FINDING; i++) {
        const form *other = &known->forms.items[i];
        if (other->is_accepted || !failure_akin(&other->shape.fails, &shape->fails)) continue;
        language_parse(self->oracle->lang, self->oracle->parser, other->shape.example.input, &tree);
        if (pattern_matches(shape, &other->shape.example, &tree)) found = other->finding;
    }
    syntax_free(&tree);
    return found;
}

// Where the difference does not come again, the input is not its cause, and there is nothing to reduce.
static size_t file_flaky(classifier *self, observation *minimal, steadiness tried) {
    probe *oracle = self->oracle;
    shrinking job = {minimal, .is_flaky = true};
    bool comes_again = tried.repeats > 0;
    if (comes_again) shrink(oracle, &job);
    observation flaky = *job.best;
    if (job.best != minimal) flaky.done = probe_repeat(oracle, job.best).differing;
    if (!verdict_differs(flaky.done.outcome)) flaky.done = minimal->done;
    flaky.done.outcome = VERDICT_FLAKY;
    flaky.fails = failure_of(&oracle->live.how, &flaky.done, &oracle->arena);
    flaky.finding = 0;
    observation *kept = ls_arena_copy(&oracle->arena, &flaky, sizeof flaky);

    catalogue *known = &self->owner->known;
    size_t index = catalogue_find(known, kept);
    if (index == NO_FINDING && tried.unsteady == oracle->live.trusted)
        index = find_same_chance(known, kept, &kept->fails);
    for (size_t i = 0; i < known->forms.count && index == NO_FINDING && !comes_again; i++)
        if (!known->forms.items[i].is_accepted &&
            failure_akin(&known->forms.items[i].shape.fails, &kept->fails))
            index = known->forms.items[i].finding;

    return index != NO_FINDING
               ? index
               : present(self, NO_FINDING, kept, &(pattern){kept->done.asked, .fails = kept->fails});
}

// A steady fault can shrink to a flaky one that happened to fail alike. Cuts the trail back to where it was
// steady; NULL if it never was.
static observation *last_steady_step(classifier *self) {
    size_t steady = 0;
    for (size_t flaky = self->trail.count; steady < flaky;) {
        size_t middle = steady ? steady + (flaky - steady) / 2 : 0;
        if (probe_repeat(self->oracle, self->trail.items[middle].seen).unsteady < 0) {
            steady = middle + 1;
        } else {
            flaky = middle;
        }
    }
    self->trail.count = steady;
    return steady ? self->trail.items[steady - 1].seen : NULL;
}

// A side that draws one of many equal parts at random nearly always gives the same answer.
static bool repeats_a_literal(classifier *self, const observation *seen) {
    enum { MANY = 32, FIRST_ELEMENTS = 64 };
    catalogue *known = &self->owner->known;
    catalogue_read(known, seen);
    const outline *lines = &known->lines;
    for (size_t i = 0; i < lines->elements.count && i < FIRST_ELEMENTS; i++) {
        size_t count = 0;
        for (size_t k = i; k < lines->elements.count && lines->elements.items[i].kind >= ELEMENT_NAME; k++)
            count += ls_text_equal(outline_text(lines, i), outline_text(lines, k));
        if (count >= MANY) return true;
    }
    return false;
}

// Not if it has a word or a mark that the finding's case lacks, which may have brought a second fault along.
static bool is_plainer_form(const classifier *self, size_t index, const observation *minimal) {
    const finding *found = &self->owner->books->findings.items[index];
    lockstep_text shown = found->minimal.asked.input;
    lockstep_text ours = minimal->done.asked.input;
    for (size_t at = 0; at < ours.length; at++)
        if (!ls_is_word_byte(ours.data[at]) && !ls_text_holds(shown, ls_text_slice(ours, at, at + 1)))
            return false;
    catalogue *known = &self->owner->known;
    catalogue_read(known, minimal);
    for (size_t i = 0; i < known->lines.elements.count; i++)
        if (known->lines.elements.items[i].kind == ELEMENT_WORD &&
            !ls_text_holds(shown, outline_text(&known->lines, i)))
            return false;
    return found->state == FINDING_NEW && request_compare(&minimal->done.asked, &found->minimal.asked) < 0;
}

static size_t file_minimal(classifier *self, observation *minimal, int depth) {
    probe *oracle = self->oracle;
    pattern shape = {minimal->done.asked, .fails = minimal->fails};
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, minimal->done.asked.input, &tree);
    size_t index = finding_of_part(self, minimal, &tree, depth);
    syntax_free(&tree);
    // It gets no pattern: what else fails in this way may follow from another part.
    if (index != NO_FINDING) return index;
    index = find_same_cause(&self->owner->known, minimal);
    if (index != NO_FINDING && !is_plainer_form(self, index, minimal)) {
        add_pattern(self, index, &shape, false);
        return index;
    }
    if (minimal->done.outcome == VERDICT_TIMEOUT &&
        probe_ask_patiently(oracle, &minimal->done.asked).outcome != VERDICT_TIMEOUT)
        return NO_FINDING;
    // Even where the reduction ran out of time, these few calls are worth making.
    if (probe_is_spent(oracle)) probe_extend(oracle, self->owner->seconds_per_input);
    steadiness tried = probe_repeat(oracle, minimal);
    if (oracle->has_failed) return NO_FINDING;
    observation *steady = tried.unsteady >= 0 ? last_steady_step(self) : minimal;
    if (!steady || (tried.unsteady == oracle->live.trusted && repeats_a_literal(self, steady)))
        return file_flaky(self, minimal, tried);
    if (steady != minimal) index = NO_FINDING;
    minimal = steady;

    shape = generalise(oracle, &self->owner->samples, minimal);
    if (index == NO_FINDING) index = finding_covered_by(self, &shape);
    return present(self, index, minimal, &shape);
}

// Steps that are safe only once nothing is left of a case but its cause.
static observation *plainest_form(classifier *self, observation *minimal, bool is_strict) {
    observation *plainer = with_plainest_error(self, minimal);
    if (plainer) minimal = shrink_from(self, (shrinking){plainer, is_strict, .is_loose = false}).best;
    if (self->finding != NO_FINDING || minimal->done.outcome == VERDICT_TIMEOUT) return minimal;
    return shrink_from(self, (shrinking){minimal, is_strict, .is_loose = true}).best;
}

classified classify(examiner *owner, observation *piece, bool is_strict, int depth) {
    classifier self = {owner, &owner->oracle, .finding = catalogue_find(&owner->known, piece)};
    classified made = {.reached = piece};
    if (self.finding == NO_FINDING) {
        shrinking job = shrink_from(&self, (shrinking){piece, is_strict, .is_loose = false});
        made = (classified){.reached = job.best, .origins = job.origins};
        observation *minimal =
            self.finding == NO_FINDING ? plainest_form(&self, job.best, is_strict) : job.best;
        if (self.finding == NO_FINDING && !self.oracle->has_failed)
            self.finding = file_minimal(&self, minimal, depth);
    }
    for (const step *next = self.trail.items; next < LIST_END(&self.trail) && self.finding != NO_FINDING;
         next++) {
        next->seen->finding = self.finding + 1;
        if (next->is_pruned) catalogue_remember(&owner->known, next->seen, self.finding);
    }
    free(self.trail.items);
    owner->site = made.reached;
    made.finding = self.finding;
    return made;
}
