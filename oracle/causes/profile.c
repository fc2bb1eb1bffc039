#include "causes/profile.h"

#include "causes/generalise.h"
#include "model/text.h"

lockstep_text text_quoted_like(lockstep_text text, lockstep_text like, bool is_name, ls_arena *arena) {
    if (!is_name && !text_is_quoted(like)) return text;
    size_t margin = text_is_quoted(like);
    ls_buffer quoted = harness_buffer();
    ls_buffer_append(&quoted, like.data, margin);
    ls_buffer_append_text(&quoted, text_unquoted(text));
    ls_buffer_append(&quoted, like.data, margin);
    return arena_take(arena, &quoted);
}

static void compare_trusted(probe *oracle, profile *counts, const observation *original,
                            observation *const two[2]) {
    int trusted = oracle->live.trusted;
    const answer *first = &two[0]->done.answers[trusted];
    const answer *second = &two[1]->done.answers[trusted];
    const request *asked = &original->done.asked;
    counts->unlike += first->status != second->status ||
                      !ls_text_equal(first->fields[FIELD_KIND], second->fields[FIELD_KIND]);
    if (first->status != ANSWER_OK || second->status != ANSWER_OK) return;
    bool is_equal = probe_same_answer(oracle, asked, first, second);
    ++*(is_equal ? &counts->equal : &counts->unequal);
    counts->has_varied |=
        is_equal && !probe_same_answer(oracle, asked, first, &original->done.answers[trusted]);
}

void add_to_profile(probe *oracle, profile *counts, const shared_operand *operand) {
    const request *cases[] = {&operand->cases[0]->done.asked, &operand->cases[1]->done.asked};
    lockstep_text spellings[2];
    for (size_t k = 0; k < 2; k++)
        spellings[k] = ls_text_slice(cases[k]->input, operand->starts[k], operand->ends[k]);
    bool is_alike = ls_text_equal(spellings[0], spellings[1]);
    lockstep_text texts[MAX_NEIGHBOURS];
    size_t count = list_neighbours(spellings[0], &oracle->arena, texts);
    for (const char *const *text = texts_of_rule(oracle->lang->simplest, operand->rule);
         *text && count < MAX_NEIGHBOURS && is_alike; text++)
        texts[count++] = ls_text_of(*text);
    // On the shortest strings many operations do the same.
    for (size_t end = 0; end < 2 && text_is_quoted(spellings[0]) && count < MAX_NEIGHBOURS; end++) {
        lockstep_text inside = text_unquoted(spellings[0]);
        const char *longer =
            arena_format(&oracle->arena, "%s%.*s%s", end ? "" : "z", LS_PRINTF_TEXT(inside), end ? "z" : "");
        texts[count++] = text_quoted_like(ls_text_of(longer), spellings[0], false, &oracle->arena);
    }
    observation *variants[2 * MAX_NEIGHBOURS];
    for (size_t i = 0; i < 2 * count; i++) {
        size_t k = i % 2;
        lockstep_text text =
            is_alike ? texts[i / 2] : text_quoted_like(texts[i / 2], spellings[k], true, &oracle->arena);
        variants[i] = probe_look_edited(oracle, cases[k], operand->starts[k], operand->ends[k], text);
    }
    probe_ask(oracle, variants, 2 * count);
    for (observation **two = variants; two < variants + 2 * count; two += 2) {
        compare_trusted(oracle, counts, operand->cases[0], two);
        int trusted = oracle->live.trusted;
        if (two[0]->done.answers[trusted].status != two[1]->done.answers[trusted].status) continue;
        bool ours = observation_differs(two[0]);
        bool theirs = observation_differs(two[1]);
        // A variant that is wrong in a way of its own says nothing.
        if ((ours && !failure_akin(&two[0]->fails, &operand->cases[0]->fails)) ||
            (theirs && !failure_akin(&two[1]->fails, &operand->cases[1]->fails)))
            continue;
        // Two functions that never work are mended alike by any operand that neither takes.
        if (!ours && !theirs &&
            two[0]->done.answers[trusted].status != operand->cases[0]->done.answers[trusted].status)
            continue;
        ++*(ours     ? (theirs ? &counts->both : &counts->only_first)
            : theirs ? &counts->only_second
                     : &counts->neither);
    }
}

profile profile_around(probe *oracle, const observation *first, const syntax *tree, size_t start, size_t end,
                       const observation *second) {
    size_t shift = second->done.asked.input.length - first->done.asked.input.length;
    profile counts = {0};
    for (const syntax_span *next = tree->nodes;
         next < tree->nodes + tree->node_count && !probe_is_spent(oracle); next++) {
        bool is_leaf = next->after == (size_t)(next - tree->nodes) + 1;
        if (!is_leaf || (next->start < end && next->end > start)) continue;
        size_t moved = next->end <= start ? 0 : shift;
        add_to_profile(oracle, &counts,
                       &(shared_operand){{first, second},
                                         {next->start, next->start + moved},
                                         {next->end, next->end + moved},
                                         next->rule});
    }
    return counts;
}
