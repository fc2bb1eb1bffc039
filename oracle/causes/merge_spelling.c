// Evidence from a change of spelling that neither side minds.
#include "causes/merge_evidence.h"
#include "model/text.h"

// Whether they differ by one character of a literal. A letter in an unquoted one may choose the
// routine that reads it, so that counts only where a message vouches for it.
static bool is_one_character_off(const newcomer *ours, lockstep_text theirs) {
    lockstep_text text = ours->lines.text;
    size_t start = 0;
    size_t end = 0;
    text_find_change(text, theirs, &start, &end);
    size_t their_end = end + theirs.length - text.length;
    if (end - start > 1 || their_end - start > 1) return false;
    bool is_mark = !(end > start && ls_is_alphanumeric(text.data[start])) &&
                   !(their_end > start && ls_is_alphanumeric(theirs.data[start]));
    for (const element *next = ours->lines.elements.items; next < LIST_END(&ours->lines.elements); next++)
        if (next->kind == ELEMENT_LITERAL && next->start <= start && end <= next->end &&
            (is_mark || is_telling(&ours->seen->fails) ||
             text_is_quoted(ls_text_slice(text, next->start, next->end))))
            return true;
    return false;
}

// Many faults end in the same simple result, but few in one with a number of several digits.
static bool has_uncommon_result(const observation *seen) {
    size_t digits = 0;
    lockstep_text text = seen->forecast.fields[FIELD_TEXT];
    for (size_t at = 0; at < text.length; at++) digits += ls_is_digit(text.data[at]);
    return digits > 1;
}

static bool echoes(const observation *seen, int which) {
    lockstep_text excerpt = seen->fails.excerpts[which];
    return excerpt.length > 2 && ls_text_holds(seen->done.asked.input, excerpt);
}

static bool has_same_result(probe *oracle, const observation *ours, const observation *theirs, int which) {
    const answer *given = &ours->done.answers[which];
    return given->status != ANSWER_OK ||
           probe_same_answer(oracle, &ours->done.asked, given, &theirs->done.answers[which]);
}

bool is_respelling(catalogue *known, const newcomer *ours, const form *other) {
    probe *oracle = known->oracle;
    const observation *seen = ours->seen;
    if (!failure_akin(&seen->fails, &other->shape.fails) || seen->fails.how == DIFFERENCE_TRUTH ||
        seen->done.outcome == VERDICT_TIMEOUT || ours->lines.frame != other->lines.frame)
        return false;
    bool is_one_value = seen->done.outcome != VERDICT_VALUE &&
                        outline_count(&ours->lines, ELEMENT_LITERAL) == 1 && has_uncommon_result(seen);
    if (!is_one_value && !is_one_character_off(ours, other->lines.text)) return false;
    if (seen->done.outcome == VERDICT_STATUS && is_stock_error(oracle, ours)) return false;
    const observation *theirs = ask_example(oracle, other);
    // One side may hand each back as it stands.
    for (int i = IMPL; i <= AGAINST && observation_differs(theirs); i++)
        if (has_same_result(oracle, seen, theirs, i) &&
            (has_same_result(oracle, seen, theirs, !i) || (echoes(seen, !i) && echoes(theirs, !i))))
            return true;
    return false;
}
