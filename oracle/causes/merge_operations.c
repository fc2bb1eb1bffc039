// Evidence that two operations share one fault: with the same operands in both, they go wrong together.
#include "causes/merge_evidence.h"
#include "model/text.h"

enum { MAX_OPERANDS = 6, MAX_SIBLING_ELEMENTS = 24 };

// ---- Siblings: one other word or mark

// Comparisons that meet one rare operand share the code that trips on it.
static bool compares_rare_operand(const newcomer *ours, const element *token) {
    return token->kind == ELEMENT_MARK && ours->seen->fails.how == DIFFERENCE_TRUTH &&
           ours->lines.rarest != RARE_NONE;
}

// `swapped` has another text in the place of `token`.
static bool are_siblings(probe *oracle, const newcomer *ours, const element *token,
                         const observation *swapped) {
    const failure *fails = &ours->seen->fails;
    if (compares_rare_operand(ours, token)) return true;
    profile counts = profile_around(oracle, ours->seen, &ours->tree, token->start, token->end, swapped);
    if (!profile_is_shared(&counts) || counts.both < 2) return false;
    bool has_odd_operand = false;
    for (size_t i = 0; i < ours->lines.elements.count; i++)
        has_odd_operand |= ours->lines.elements.items[i].kind == ELEMENT_LITERAL &&
                           !is_simplest_text(oracle->lang, outline_text(&ours->lines, i));
    // Plain operands go wrong in many places, so then the two must also give the same wrong result.
    if (fails->outcome == VERDICT_VALUE) return has_odd_operand || has_same_excerpts(fails, &swapped->fails);
    // One message is often written out in several places, but seldom for two that take the same operands.
    return !counts.unlike && !(token->kind == ELEMENT_WORD && is_named_in_message(ours, token));
}

static size_t finding_by_swap(catalogue *known, const newcomer *ours, const element *token,
                              const form *other) {
    probe *oracle = known->oracle;
    const outline *theirs = &other->lines;
    for (size_t i = 0; i < theirs->elements.count && theirs->elements.count <= MAX_SIBLING_ELEMENTS; i++) {
        lockstep_text text = outline_text(theirs, i);
        if (theirs->elements.items[i].kind != token->kind || !is_token_of_kind(text, token->kind) ||
            ls_text_holds(ours->lines.text, text))
            continue;
        observation *swapped =
            probe_look_edited(oracle, &ours->seen->done.asked, token->start, token->end, text);
        if (swapped->forecast.status != ours->seen->forecast.status ||
            !observation_differs(probe_ask_one(oracle, swapped)) ||
            !failure_alike(&swapped->fails, &ours->seen->fails))
            continue;
        if ((looks_same(known, swapped, other) || finding_reached_from(known, swapped) == other->finding) &&
            are_siblings(oracle, ours, token, swapped))
            return other->finding;
    }
    return NO_FINDING;
}

size_t finding_of_sibling(catalogue *known, const newcomer *ours) {
    const failure *fails = &ours->seen->fails;
    const outline *lines = &ours->lines;
    size_t found = NO_FINDING;
    if (fails->outcome == VERDICT_TIMEOUT || lines->elements.count > MAX_SIBLING_ELEMENTS) return found;
    bool says_what = fails->outcome == VERDICT_VALUE || is_telling(fails);
    for (size_t i = 0; i < known->forms.count && !probe_is_spent(known->oracle); i++) {
        const form *other = &known->forms.items[i];
        if (!failure_alike(&other->shape.fails, fails)) continue;
        for (const element *next = lines->elements.items;
             next < LIST_END(&lines->elements) && found == NO_FINDING; next++)
            if (other->is_accepted ? compares_rare_operand(ours, next)
                                   : next->kind == ELEMENT_MARK || (next->kind == ELEMENT_WORD && says_what))
                found = finding_by_swap(known, ours, next, other);
    }
    return found;
}

// ---- Synonyms: another way to write it

typedef struct operands {
    const element *items[MAX_OPERANDS];
    size_t count; // 0 if there are too many
} operands;

static operands operands_of(const outline *lines) {
    operands found = {0};
    for (const element *next = lines->elements.items; next < LIST_END(&lines->elements); next++) {
        if (next->kind < ELEMENT_NAME) continue;
        if (found.count == MAX_OPERANDS) return (operands){0};
        found.items[found.count++] = next;
    }
    return found;
}

// Our operands in the other form's frame.
typedef struct recasting {
    catalogue *known;
    const newcomer *ours;
    const form *other;
    operands sides[2];
    size_t sources[MAX_OPERANDS]; // for each of theirs, which of ours stands there; or SIZE_MAX
    size_t starts[MAX_OPERANDS], ends[MAX_OPERANDS];
} recasting;

static observation *recast(recasting *self) {
    probe *oracle = self->known->oracle;
    lockstep_text frame = self->other->lines.text;
    ls_buffer text = harness_buffer();
    size_t copied = 0;
    for (size_t i = 0; i < self->sides[1].count; i++) {
        if (self->sources[i] == SIZE_MAX) continue;
        const element *slot = self->sides[1].items[i];
        const element *source = self->sides[0].items[self->sources[i]];
        lockstep_text operand = ls_text_slice(self->ours->lines.text, source->start, source->end);
        if (text_is_quoted(operand) || source->kind == ELEMENT_NAME)
            operand = text_quoted_like(operand, ls_text_slice(frame, slot->start, slot->end),
                                       slot->kind == ELEMENT_NAME, &oracle->arena);
        ls_buffer_append_text(&text, ls_text_slice(frame, copied, slot->start));
        self->starts[i] = text.length;
        ls_buffer_append_text(&text, operand);
        self->ends[i] = text.length;
        copied = slot->end;
    }
    observation *seen =
        probe_look_edited(oracle, &self->other->shape.example, 0, copied, ls_buffer_text(&text));
    ls_buffer_free(&text);
    return seen;
}

static const char *rule_at(const syntax *tree, const element *leaf) {
    for (const syntax_span *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        if (node->start == leaf->start && node->end == leaf->end && node->rule) return node->rule;
    return NULL;
}

static bool is_same_operation(recasting *self) {
    probe *oracle = self->known->oracle;
    const observation *seen = self->ours->seen;
    observation *theirs = recast(self);
    if (theirs == seen || !probe_same_answer(oracle, &seen->done.asked, &seen->forecast, &theirs->forecast) ||
        !observation_differs(probe_ask_one(oracle, theirs)) || !failure_alike(&theirs->fails, &seen->fails) ||
        (!looks_same(self->known, theirs, self->other) &&
         finding_reached_from(self->known, theirs) != self->other->finding))
        return false;
    profile counts = {0};
    for (size_t i = 0; i < self->sides[1].count; i++) {
        if (self->sources[i] == SIZE_MAX) continue;
        const element *source = self->sides[0].items[self->sources[i]];
        add_to_profile(oracle, &counts,
                       &(shared_operand){{seen, theirs},
                                         {source->start, self->starts[i]},
                                         {source->end, self->ends[i]},
                                         rule_at(&self->ours->tree, source)});
    }
    // One that takes an operand more parts from the other in a few variants.
    size_t most_unequal = self->sides[0].count == self->sides[1].count ? 0 : counts.equal / 3;
    return counts.has_varied && counts.unequal <= most_unequal && counts.neither > 0 && !counts.only_first &&
           !counts.only_second;
}

// Tries each way to pair the operands in their order, from ours at `next` and theirs at `slot`. Only the
// longer list has any left over.
static bool pair_up(recasting *self, size_t next, size_t slot) {
    size_t left[] = {self->sides[0].count - next, self->sides[1].count - slot};
    if (!left[0] && !left[1]) return is_same_operation(self);
    if (left[0] && left[1]) {
        self->sources[slot] = next;
        if (pair_up(self, next + 1, slot + 1)) return true;
    }
    if (left[0] >= left[1]) return left[0] > left[1] && pair_up(self, next + 1, slot);
    self->sources[slot] = SIZE_MAX;
    return pair_up(self, next, slot + 1);
}

bool is_synonym(catalogue *known, const newcomer *ours, const form *other) {
    const failure *fails = &ours->seen->fails;
    if (known->oracle->is_costly || ours->seen->forecast.status != ANSWER_OK ||
        fails->outcome == VERDICT_TIMEOUT || ours->lines.frame == other->lines.frame ||
        !failure_akin(fails, &other->shape.fails))
        return false;
    for (const element *next = ours->lines.elements.items; next < LIST_END(&ours->lines.elements); next++)
        if (next->kind == ELEMENT_WORD && is_named_in_message(ours, next)) return false;
    recasting job = {known, ours, other, .sides = {operands_of(&ours->lines), operands_of(&other->lines)}};
    return job.sides[0].count && job.sides[1].count && pair_up(&job, 0, 0);
}
