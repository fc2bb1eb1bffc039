// Evidence from how variants of a case fare.
#include "causes/generalise.h"
#include "causes/merge.h"
#include "causes/merge_evidence.h"
#include "model/text.h"

// How two cases fared with the same variants of a part that they share.
typedef struct profile {
    size_t both, neither, only_first, only_second;
} profile;

// `start` is where the part stands in `first`, and `other_start` in `second`. `rule` may be NULL.
static void add_to_profile(probe *oracle, profile *counts, const request *first, size_t start,
                           const request *second, size_t other_start, size_t length, const char *rule) {
    lockstep_text texts[MAX_NEIGHBOURS];
    size_t count = list_neighbours(ls_text_slice(first->input, start, start + length), &oracle->arena, texts);
    for (const char *const *text = texts_of_rule(oracle->lang->simplest, rule);
         *text && count < MAX_NEIGHBOURS; text++)
        texts[count++] = ls_text_of(*text);
    observation *variants[2 * MAX_NEIGHBOURS];
    for (size_t i = 0; i < count; i++) {
        variants[2 * i] = probe_look_edited(oracle, first, start, start + length, texts[i]);
        variants[2 * i + 1] = probe_look_edited(oracle, second, other_start, other_start + length, texts[i]);
    }
    probe_ask(oracle, variants, 2 * count);
    for (size_t i = 0; i < count; i++) {
        bool ours = observation_differs(variants[2 * i]);
        bool theirs = observation_differs(variants[2 * i + 1]);
        ++*(ours     ? (theirs ? &counts->both : &counts->only_first)
            : theirs ? &counts->only_second
                     : &counts->neither);
    }
}

// Given what the other side made of the part, as it is or as a string, the trusted side answers as that one
// did.
static bool carries_over(probe *oracle, const observation *whole, const syntax_span *node,
                         const observation *alone) {
    int trusted = oracle->live.trusted;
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
            probe_same_answer(oracle, &given->asked, &given->answers[trusted],
                              &whole->done.answers[!trusted]))
            return true;
    }
    return false;
}

bool follows_its_part(probe *oracle, const observation *whole, const syntax_span *node,
                      const observation *inner) {
    if (whole->done.outcome >= VERDICT_TIMEOUT) return false;
    if (carries_over(oracle, whole, node, inner)) return true;
    request alone = whole->done.asked;
    alone.input = syntax_text(node, alone.input);
    profile counts = {0};
    add_to_profile(oracle, &counts, &whole->done.asked, node->start, &alone, 0, alone.input.length, NULL);
    return counts.both > 1 && counts.both >= 4 * counts.only_first && counts.both * 2 >= counts.only_second;
}

// The one word or mark in which two outlines differ, if they are otherwise built alike; or SIZE_MAX.
static size_t only_other_token(const outline *ours, const outline *theirs) {
    size_t found = SIZE_MAX;
    if (ours->elements.count != theirs->elements.count) return SIZE_MAX;
    for (size_t i = 0; i < ours->elements.count; i++) {
        element_kind kind = ours->elements.items[i].kind;
        if (kind != theirs->elements.items[i].kind) return SIZE_MAX;
        if (kind >= ELEMENT_NAME || ls_text_equal(outline_text(ours, i), outline_text(theirs, i))) continue;
        if (found != SIZE_MAX) return SIZE_MAX;
        found = i;
    }
    return found;
}

static bool is_simplest(const language *lang, lockstep_text text) {
    for (const simplest_texts *row = lang->simplest; row && row->rule; row++)
        for (const char *const *simple = row->texts; *simple; simple++)
            if (ls_text_is(text, *simple)) return true;
    return false;
}

bool shares_trigger(catalogue *known, observation *minimal, const form *other) {
    probe *oracle = known->oracle;
    const request *asked = &minimal->done.asked;
    if (!failure_alike(&other->shape.fails, &minimal->fails) || minimal->done.outcome == VERDICT_TIMEOUT)
        return false;
    catalogue_read(known, minimal);
    size_t place = only_other_token(&known->lines, &other->lines);
    if (place == SIZE_MAX) return false;
    element token = known->lines.elements.items[place];
    // Comparisons share their code, and so do the operators that meet one rare operand.
    const answer *right = &minimal->done.answers[oracle->live.trusted];
    lockstep_text result = text_head(right->fields[FIELD_TEXT], strlen("false"));
    bool compares = ls_text_starts_with(result, LS_TEXT("true")) || ls_text_is(result, "false");
    bool needs_no_variants =
        token.kind == ELEMENT_MARK && (known->lines.rarest != RARE_NONE || (compares && !other->is_accepted));
    // Accepting one function accepts no other.
    if (token.kind == ELEMENT_WORD && other->is_accepted) return false;
    lockstep_text theirs = outline_text(&other->lines, place);
    observation *swapped =
        probe_ask_one(oracle, probe_look_edited(oracle, asked, token.start, token.end, theirs));
    if (!observation_differs(swapped) ||
        (catalogue_find(known, swapped) != other->finding && !looks_same(known, swapped, other)))
        return false;
    if (needs_no_variants) return true;
    // One check, with one message, is often written out in several places.
    if (minimal->done.outcome != VERDICT_VALUE) return false;

    // Plain operands go wrong in many places, so then the two must also give the same wrong result.
    bool vouches = has_same_excerpts(&minimal->fails, &swapped->fails);
    catalogue_read(known, minimal);
    profile counts = {0};
    for (const syntax_span *next = known->tree.nodes; next < known->tree.nodes + known->tree.node_count;
         next++) {
        bool is_leaf = next->after == (size_t)(next - known->tree.nodes) + 1;
        if (!is_leaf || (next->start < token.end && next->end > token.start)) continue;
        vouches |=
            next->flags & SYNTAX_LITERAL && !is_simplest(oracle->lang, syntax_text(next, asked->input));
        size_t moved =
            next->start < token.start ? next->start : next->start + theirs.length - (token.end - token.start);
        add_to_profile(oracle, &counts, asked, next->start, &swapped->done.asked, moved,
                       next->end - next->start, next->rule);
    }
    return vouches && counts.neither > 0 && counts.both > 1 && !counts.only_first && !counts.only_second;
}

// Whether the side that refuses says the same of nonsense in a literal's place, as a parser does.
static bool is_stock_error(catalogue *known, const observation *minimal, int refusing) {
    probe *oracle = known->oracle;
    catalogue_read(known, minimal);
    for (const element *next = known->lines.elements.items; next < LIST_END(&known->lines.elements); next++) {
        if (next->kind != ELEMENT_LITERAL) continue;
        const trial *broken =
            &probe_ask_one(oracle, probe_look_edited(oracle, &minimal->done.asked, next->start, next->end,
                                                     LS_TEXT("@0@")))
                 ->done;
        gist said = gist_of(oracle->lang, &broken->asked, &broken->answers[refusing], &oracle->arena);
        if (gist_alike(&said, &minimal->fails.gists[refusing])) return true;
    }
    return ls_text_is(minimal->done.answers[refusing].fields[FIELD_STAGE], "parse") ||
           !outline_count(&known->lines, ELEMENT_LITERAL);
}

bool has_same_refusal(catalogue *known, const observation *minimal, const form *other) {
    int refusing = minimal->fails.gists[IMPL].status == ANSWER_ERROR ? IMPL : AGAINST;
    if (minimal->done.outcome != VERDICT_STATUS || !failure_alike(&other->shape.fails, &minimal->fails) ||
        !is_telling(&minimal->fails))
        return false;
    catalogue_read(known, minimal);
    const outline *lines = &known->lines;
    bool is_same_place = outline_count(&other->lines, ELEMENT_WORD)
                             ? outline_has_all(lines, &other->lines, ELEMENT_WORD)
                             : outline_count(lines, ELEMENT_MARK) && is_built_alike(lines, &other->lines);
    return is_same_place && !is_stock_error(known, minimal, refusing);
}
