// Evidence from how variants of a case fare.
#include "causes/merge.h"
#include "causes/merge_evidence.h"
#include "model/text.h"

bool is_token_of_kind(lockstep_text text, element_kind kind) {
    enum { MAX_MARK_BYTES = 3 };
    for (size_t at = 0; at < text.length; at++)
        if (kind == ELEMENT_WORD ? !ls_is_word_byte(text.data[at])
                                 : !ls_is_one_of(text.data[at], "!%&*+-/<=>?^|~"))
            return false;
    return kind == ELEMENT_WORD ? text.length > 1 && ls_is_letter(*text.data) : text.length <= MAX_MARK_BYTES;
}

// Whether both sides refuse some other text in the part's place, in the words that one has for the whole.
static bool is_ordinary_refusal(probe *oracle, const observation *whole, const syntax_span *node) {
    int own = !oracle->live.trusted;
    for (const char *const *text = texts_for_repair(oracle->lang, node->rule); *text; text++) {
        const trial *other = &probe_ask_one(oracle, probe_look_edited(oracle, &whole->done.asked, node->start,
                                                                      node->end, ls_text_of(*text)))
                                  ->done;
        gist said = gist_of(oracle->lang, &other->asked, &other->answers[own], &oracle->arena);
        if (other->outcome == VERDICT_AGREED && gist_alike(&said, &whole->fails.gists[own])) return true;
    }
    return false;
}

// Whether what the side under test made of the part, as it is or as a string, accounts for its answer to the
// whole. Given that, either the trusted side answers so too, or it is refused as anything unfit is.
static bool carries_over(probe *oracle, const observation *whole, const syntax_span *node,
                         const observation *alone) {
    int trusted = oracle->live.trusted;
    const answer *wanted = &whole->done.answers[!trusted];
    lockstep_text wrong = alone->done.answers[!trusted].fields[FIELD_TEXT];
    if (ls_text_ends_with(wrong, LS_TEXT("\n"))) wrong.length--;
    const char *const *quotes = texts_of_rule(oracle->lang->simplest, node->rule);
    while (*quotes && !text_is_quoted(ls_text_of(*quotes))) quotes++;
    for (int margin = 0; margin <= (*quotes != NULL) && alone->done.outcome == VERDICT_VALUE; margin++) {
        const char *quote = *quotes ? *quotes : "";
        const char *text =
            arena_format(&oracle->arena, "%.*s%.*s%.*s", margin, quote, LS_PRINTF_TEXT(wrong), margin, quote);
        const trial *given = &probe_ask_one(oracle, probe_look_edited(oracle, &whole->done.asked, node->start,
                                                                      node->end, ls_text_of(text)))
                                  ->done;
        if (given->outcome != VERDICT_SKIPPED && given->answers[trusted].status == ANSWER_OK &&
            probe_same_answer(oracle, &given->asked, &given->answers[trusted], wanted))
            return true;
    }
    // A side whose string form of the part is right has only failed to print it.
    bool is_misread = !ls_text_equal(alone->done.answers[IMPL].fields[FIELD_TEXT],
                                     alone->done.answers[AGAINST].fields[FIELD_TEXT]);
    return alone->done.outcome == VERDICT_VALUE && is_misread && wanted->status == ANSWER_ERROR &&
           is_ordinary_refusal(oracle, whole, node);
}

bool follows_its_part(probe *oracle, const observation *whole, const syntax_span *node,
                      const observation *inner) {
    if (whole->done.outcome >= VERDICT_TIMEOUT || inner->done.outcome >= VERDICT_TIMEOUT) return false;
    if (carries_over(oracle, whole, node, inner)) return true;
    // A refusal in words of its own is a second fault, even if it needs the first. And a side that refuses
    // the part, but not the whole, has not read it as the same thing.
    int own = !oracle->live.trusted;
    if ((inner->fails.gists[own].status == ANSWER_ERROR) != (whole->fails.gists[own].status == ANSWER_ERROR))
        return false;
    profile counts = {0};
    add_to_profile(oracle, &counts,
                   &(shared_operand){
                       {whole, inner}, {node->start, 0}, {node->end, inner->done.asked.input.length}, NULL});
    return counts.both > 1 && counts.both >= 4 * counts.only_first && counts.both * 2 >= counts.only_second;
}

static int refusing_side(const failure *fails) {
    return fails->gists[IMPL].status == ANSWER_ERROR ? IMPL : AGAINST;
}

bool is_named_in_message(const newcomer *ours, const element *word) {
    const failure *fails = &ours->seen->fails;
    lockstep_text message = fails->gists[refusing_side(fails)].text;
    return ls_text_holds(message, ls_text_slice(ours->lines.text, word->start, word->end)) &&
           !ls_text_holds(message, ours->lines.text);
}

bool is_stock_error(probe *oracle, const newcomer *ours) {
    const observation *minimal = ours->seen;
    int refusing = refusing_side(&minimal->fails);
    for (const element *next = ours->lines.elements.items; next < LIST_END(&ours->lines.elements); next++) {
        if (next->kind != ELEMENT_LITERAL) continue;
        const trial *broken =
            &probe_ask_one(oracle, probe_look_edited(oracle, &minimal->done.asked, next->start, next->end,
                                                     LS_TEXT("@0@")))
                 ->done;
        gist said = gist_of(oracle->lang, &broken->asked, &broken->answers[refusing], &oracle->arena);
        if (gist_alike(&said, &minimal->fails.gists[refusing])) return true;
    }
    return ls_text_is(minimal->done.answers[refusing].fields[FIELD_STAGE], "parse") ||
           !(outline_count(&ours->lines, ELEMENT_LITERAL) || outline_count(&ours->lines, ELEMENT_WORD));
}

// Whether it has all the other's words; or, where there are none, the same marks. A new finding may have more
// or fewer of those.
static bool is_in_same_place(const outline *ours, const form *other) {
    const outline *theirs = &other->lines;
    if (outline_count(ours, ELEMENT_WORD) || outline_count(theirs, ELEMENT_WORD))
        return outline_count(theirs, ELEMENT_WORD) && outline_has_all(ours, theirs, ELEMENT_WORD);
    int covered = is_made_of(ours, theirs) + is_made_of(theirs, ours);
    return outline_count(ours, ELEMENT_MARK) && outline_count(theirs, ELEMENT_MARK) &&
           covered > other->is_accepted;
}

// A string with marks in it is often a language of its own, in which each mark has its own routine.
static bool has_marks_in_strings(const outline *whole, const outline *other) {
    for (size_t i = 0; i < other->elements.count; i++) {
        lockstep_text text = outline_text(other, i);
        for (size_t at = 1; at + 1 < text.length && text_is_quoted(text); at++)
            if (text.data[at] > ' ' && text.data[at] < 0x7F && !ls_is_word_byte(text.data[at]) &&
                !ls_text_holds(whole->text, ls_text_slice(text, at, at + 1)))
                return false;
    }
    return true;
}

static bool differs_in_one_part(const newcomer *ours, lockstep_text theirs) {
    size_t start = 0;
    size_t end = 0;
    text_find_change(ours->lines.text, theirs, &start, &end);
    for (const syntax_span *node = ours->tree.nodes; node < ours->tree.nodes + ours->tree.node_count; node++)
        if (node->start <= start && end <= node->end && node->end - node->start < ours->lines.text.length)
            return true;
    return false;
}

bool has_same_refusal(catalogue *known, const newcomer *ours, const form *other) {
    const failure *fails = &ours->seen->fails;
    const failure *theirs = &other->shape.fails;
    int refusing = refusing_side(fails);
    if (fails->outcome != VERDICT_STATUS || !failure_same_statuses(fails, theirs) || !is_telling(fails) ||
        !is_in_same_place(&ours->lines, other) || !has_marks_in_strings(&ours->lines, &other->lines) ||
        !has_marks_in_strings(&other->lines, &ours->lines))
        return false;
    // A check that refuses several types for one operand names each. For another operand it is another check.
    bool is_one_check = gist_alike(&fails->gists[refusing], &theirs->gists[refusing]) ||
                        (!other->is_accepted && differs_in_one_part(ours, other->lines.text) &&
                         gist_nearly_alike(&fails->gists[refusing], &theirs->gists[refusing]));
    return is_one_check && !is_stock_error(known->oracle, ours);
}
