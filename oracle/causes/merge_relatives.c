// Reduction goes only downwards, and may end in any of several hollows. Steps sideways join those. The
// relatives of a case are those one such step away that fail as it does.
#include "causes/indifference.h"
#include "causes/merge_walk.h"
#include "causes/shrink.h"

#include <stdlib.h>

enum {
    MAX_PARTS = 16,
    MAX_STEPS = 400,
    STEP_BATCH = 32,
    MAX_SPREAD = 8,
    MAX_VALUE_BYTES = 64,
    MAX_ENDING = 4
};

static void add_case(case_list *list, observation *added) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == added) return;
    if (list->count < MAX_STEPS) *LIST_ADD(list) = added;
}

void walk_add_step(walk *self, observation *step) {
    if (step != self->from->seen && step->forecast.status == self->from->seen->forecast.status)
        add_case(&self->steps, step);
}

// Not with a text that is wrong on its own, which would bring a second fault along.
static void replace_part(walk *self, const syntax_span *node, lockstep_text text) {
    observation *alone = walk_edited(self, 0, self->from->lines.text.length, text);
    if (!text.length || !observation_differs(probe_ask_one(self->oracle, alone)))
        walk_add_step(self, walk_edited(self, node->start, node->end, text));
}

// A part gives way to its value, to a simplest text, or to nothing.
static void step_in_parts(walk *self, bool may_change_meaning) {
    const request *asked = &self->from->seen->done.asked;
    const language *lang = self->oracle->lang;
    const syntax *tree = &self->from->tree;
    for (const syntax_span *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (node->end - node->start == asked->input.length) continue;
        lockstep_text value = lang->value_of
                                  ? lang->value_of(self->oracle->parser, asked, node, &self->oracle->arena)
                                  : ls_text(NULL, 0);
        if (value.data && value.length <= MAX_VALUE_BYTES) replace_part(self, node, value);
        if (!may_change_meaning) continue;
        const char *const *text = texts_of_rule(lang->simplest, node->rule);
        if (*text) replace_part(self, node, LS_TEXT(""));
        for (; *text; text++) replace_part(self, node, ls_text_of(*text));
    }
}

// The mark without which a case that the engine refuses is valid; or NULL.
static const element *offending_mark(const walk *self) {
    const outline *lines = &self->from->lines;
    for (size_t i = lines->elements.count; i-- > 0 && self->from->seen->forecast.status == ANSWER_ERROR;) {
        const element *mark = &lines->elements.items[i];
        if (mark->kind == ELEMENT_MARK &&
            walk_edited(self, mark->start, mark->end, LS_TEXT(""))->forecast.status == ANSWER_OK)
            return mark;
    }
    return NULL;
}

// Other functions in a word's place are steps if none of them makes the sides agree, so that it cannot matter
// which it is. One that is wrong there even without the offending mark says nothing.
static void step_in_word(walk *self, const element *word, const element *mark) {
    size_t first = self->steps.count;
    text_list words = self->known->words;
    for (size_t i = 0; i < words.count; i++) {
        if (!is_token_of_kind(words.items[i], ELEMENT_WORD)) continue;
        observation *other = walk_edited(self, word->start, word->end, words.items[i]);
        if (other->forecast.status != self->from->seen->forecast.status) continue;
        size_t shift =
            mark && mark->start > word->start ? words.items[i].length - (word->end - word->start) : 0;
        if (mark && probe_look_edited(self->oracle, &other->done.asked, mark->start + shift,
                                      mark->end + shift, LS_TEXT(""))
                            ->forecast.status != ANSWER_OK)
            continue;
        if (probe_is_spent(self->oracle) ||
            probe_ask_one(self->oracle, other)->done.outcome == VERDICT_AGREED) {
            self->steps.count = first;
            return;
        }
        walk_add_step(self, other);
    }
}

static void step_in_words(walk *self) {
    const outline *lines = &self->from->lines;
    const failure *fails = &self->from->seen->fails;
    if (fails->outcome != VERDICT_STATUS || !self->oracle->engine) return;
    const element *mark = offending_mark(self);
    for (const element *next = lines->elements.items; next < LIST_END(&lines->elements); next++)
        if (next->kind == ELEMENT_WORD && !is_named_in_message(self->from, next))
            step_in_word(self, next, mark);
}

// One side may stop reading where the other goes on.
static void step_in_ending(walk *self) {
    const outline *lines = &self->from->lines;
    size_t count = 0;
    observation *others[MAX_FILLINGS];
    for (size_t i = lines->elements.count; i-- > 1 && !count && lines->elements.count - i <= MAX_ENDING;)
        count = list_other_refusals(self->oracle, self->from->seen, lines->elements.items[i].start,
                                    lines->text.length, others);
    for (size_t i = 0; i < count; i++) add_case(&self->steps, others[i]);
}

// Free the list's items.
static case_list relatives_of(catalogue *known, const newcomer *from, bool is_for_accepted) {
    walk self = {known, known->oracle, from, is_for_accepted, .steps = {0}};
    const failure *fails = &from->seen->fails;
    if (fails->outcome == VERDICT_TIMEOUT || from->tree.node_count > MAX_PARTS || known->oracle->is_costly)
        return self.steps;
    // Any two wrong truth values look alike, and so do silent crashes. A free step could go from one fault to
    // the next unseen.
    bool is_truth_value = fails->how == DIFFERENCE_TRUTH;
    step_in_words(&self);
    step_in_parts(&self, !is_truth_value && (fails->outcome != VERDICT_CRASH || is_telling(fails)));
    if (is_truth_value) step_in_comparison(&self);
    for (size_t i = 0; i < self.steps.count && !probe_is_spent(self.oracle); i += STEP_BATCH)
        probe_ask(self.oracle, self.steps.items + i,
                  self.steps.count - i < STEP_BATCH ? self.steps.count - i : STEP_BATCH);
    size_t kept = 0;
    for (size_t i = 0; i < self.steps.count; i++)
        if (observation_differs(self.steps.items[i]) && failure_continues(fails, &self.steps.items[i]->fails))
            self.steps.items[kept++] = self.steps.items[i];
    self.steps.count = kept;
    step_in_ending(&self);
    return self.steps;
}

// Notes the relatives of a form, for a newcomer's to meet halfway.
static void spread(catalogue *known, form *from) {
    from->is_spread = true;
    observation *seen = ask_example(known->oracle, from);
    if (!observation_differs(seen) || !failure_alike(&seen->fails, &from->shape.fails)) return;
    newcomer theirs = newcomer_make(known->oracle, seen);
    case_list found = relatives_of(known, &theirs, from->is_accepted);
    for (size_t i = 0; i < found.count; i++) {
        shrinking job = {found.items[i], .is_strict = true};
        catalogue_remember(known, job.best, from->finding);
        // With another function it may need fewer arguments.
        if (i >= MAX_SPREAD || seen->done.outcome != VERDICT_STATUS) continue;
        shrink(known->oracle, &job);
        catalogue_remember(known, job.best, from->finding);
    }
    free((void *)found.items);
    newcomer_free(&theirs);
}

static size_t finding_among_relatives(catalogue *known, const newcomer *ours, bool is_for_accepted) {
    size_t index = NO_FINDING;
    case_list found = relatives_of(known, ours, is_for_accepted);
    for (size_t i = 0; i < found.count && index == NO_FINDING; i++)
        index = catalogue_find(known, found.items[i]);
    for (size_t i = 0; i < found.count && i < MAX_SPREAD && index == NO_FINDING; i++)
        index = finding_reached_from(known, found.items[i]);
    free((void *)found.items);
    return index;
}

size_t finding_of_relative(catalogue *known, const newcomer *ours) {
    bool has_any = false;
    for (size_t i = 0; i < known->forms.count && !probe_is_spent(known->oracle); i++) {
        form *next = &known->forms.items[i];
        has_any |= failure_same_statuses(&next->shape.fails, &ours->seen->fails);
        if (!next->is_spread && failure_continues(&next->shape.fails, &ours->seen->fails))
            spread(known, next);
    }
    size_t index = has_any ? catalogue_find(known, ours->seen) : NO_FINDING;
    if (!has_any || index != NO_FINDING) return index;

    index = finding_among_relatives(known, ours, true);
    if (index != NO_FINDING || ours->seen->fails.how != DIFFERENCE_TRUTH) return index;
    index = finding_among_relatives(known, ours, false);
    return index < known->known_count ? NO_FINDING : index;
}
