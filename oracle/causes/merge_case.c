// Evidence from a repair that keeps the meaning: writing a name in another case mends both.
#include "base/hash.h"
#include "causes/merge_evidence.h"
#include "model/text.h"

enum { MAX_ELEMENTS = 32 };

static lockstep_text in_one_case(lockstep_text text, bool is_upper, ls_arena *arena) {
    char *changed = ls_arena_copy(arena, text.data, text.length);
    for (size_t at = 0; at < text.length; at++)
        if (ls_is_letter(changed[at]))
            changed[at] = (char)(ls_to_lower(changed[at]) - (is_upper ? 'a' - 'A' : 0));
    return ls_text(changed, text.length);
}

// What a name is part of, unless that is just any part of the language. A word goes by the mark after it.
static uint64_t place_of(const newcomer *of, size_t index) {
    const element *name = &of->lines.elements.items[index];
    if (name->kind == ELEMENT_WORD)
        return index + 1 < of->lines.elements.count && ls_text_is(outline_text(&of->lines, index + 1), "(")
                   ? 2
                   : 1;
    const char *rule = NULL;
    for (const syntax_span *node = of->tree.nodes; node < of->tree.nodes + of->tree.node_count; node++)
        if (node->start <= name->start && node->end >= name->end &&
            node->end - node->start > name->end - name->start)
            rule = node->rule;
    const char *root = of->tree.nodes->rule;
    return rule && !(root && strcmp(rule, root) == 0) ? ls_hash_text(0, ls_text_of(rule)) : 0;
}

static bool mends_and_keeps_meaning(probe *oracle, const newcomer *of, size_t index, lockstep_text text) {
    const element *name = &of->lines.elements.items[index];
    const request *asked = &of->seen->done.asked;
    observation *changed = probe_look_edited(oracle, asked, name->start, name->end, text);
    return changed != of->seen &&
           probe_same_answer(oracle, asked, &of->seen->done.answers[oracle->live.trusted],
                             probe_expected(oracle, changed)) &&
           probe_ask_one(oracle, changed)->done.outcome == VERDICT_AGREED;
}

static bool is_mended_by_case(catalogue *known, const newcomer *of, size_t index) {
    probe *oracle = known->oracle;
    lockstep_text text = outline_text(&of->lines, index);
    lockstep_text lower = in_one_case(text, false, &oracle->arena);
    lockstep_text upper = in_one_case(text, true, &oracle->arena);
    // Capitals from nowhere could mend it only by a second fault.
    if (mends_and_keeps_meaning(oracle, of, index, lower) ||
        (ls_text_holds(of->lines.text, text_unquoted(upper)) &&
         mends_and_keeps_meaning(oracle, of, index, upper)))
        return true;
    for (size_t i = 0; i < known->words.count; i++)
        if (text_equal_in_any_case(known->words.items[i], text) &&
            mends_and_keeps_meaning(oracle, of, index, known->words.items[i]))
            return true;
    return false;
}

// The place where another case mends it, or 0. Only `wanted` will do, unless that is 0.
static uint64_t place_mended_by_case(catalogue *known, const newcomer *of, uint64_t wanted) {
    size_t count = of->lines.elements.count;
    for (size_t i = count; i-- > 0 && count <= MAX_ELEMENTS && of->tree.node_count;) {
        uint64_t place = of->lines.elements.items[i].kind == ELEMENT_MARK ? 0 : place_of(of, i);
        if (place && (!wanted || place == wanted) && is_mended_by_case(known, of, i)) return place;
    }
    return 0;
}

bool needs_same_case(catalogue *known, const newcomer *ours, const form *other) {
    probe *oracle = known->oracle;
    const failure *fails = &ours->seen->fails;
    if (fails->outcome >= VERDICT_TIMEOUT || fails->gists[oracle->live.trusted].status != ANSWER_OK ||
        !failure_akin(fails, &other->shape.fails))
        return false;
    uint64_t place = place_mended_by_case(known, ours, 0);
    if (!place) return false;
    newcomer theirs = newcomer_make(oracle, ask_example(oracle, other));
    bool is_same = observation_differs(theirs.seen) && place_mended_by_case(known, &theirs, place);
    newcomer_free(&theirs);
    return is_same;
}
