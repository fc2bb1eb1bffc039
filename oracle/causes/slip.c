#include "causes/slip.h"

#include "causes/indifference.h"
#include "causes/profile.h"
#include "causes/repair.h"
#include "model/text.h"

enum { OTHER_TEXTS = 4, MAX_PROFILED_PARTS = 16 };

static const syntax_span *literal_at(const syntax *tree, size_t at) {
    const syntax_span *found = NULL;
    for (size_t i = 0; i < tree->node_count && tree->nodes[i].start <= at; i++)
        if (tree->nodes[i].flags & SYNTAX_LITERAL && at <= tree->nodes[i].end) found = &tree->nodes[i];
    return found;
}

// Where one literal gives way to the simplest text, and to another that is just as plain, the case differs
// either way. Then it is not the new text that makes it differ.
static bool is_indifferent(probe *oracle, const observation *best, const observation *seen) {
    const request *asked = &seen->done.asked;
    lockstep_text old = best->done.asked.input;
    size_t at = text_shared_start(old, asked->input);
    syntax before = {0};
    syntax after = {0};
    language_parse(oracle->lang, oracle->parser, old, &before);
    language_parse(oracle->lang, oracle->parser, asked->input, &after);
    const syntax_span *was = literal_at(&before, at);
    const syntax_span *now = literal_at(&after, at);
    bool is_same = was && now && was->start == now->start &&
                   ls_text_equal(ls_text_slice(old, was->end, old.length),
                                 ls_text_slice(asked->input, now->end, asked->input.length));
    const char *const *others = texts_for_repair(oracle->lang, now ? now->rule : NULL);
    size_t differing = 0;
    for (size_t tried = 0; is_same && others[tried] && tried < OTHER_TEXTS; tried++) {
        const observation *other = probe_ask_one(
            oracle, probe_look_edited(oracle, asked, now->start, now->end, ls_text_of(others[tried])));
        differing += other != seen && observation_differs(other) && failure_akin(&other->fails, &seen->fails);
    }
    is_same = is_same && !observation_differs(
                             probe_ask_one(oracle, probe_look_edited(oracle, asked, 0, asked->input.length,
                                                                     syntax_text(now, asked->input))));
    syntax_free(&before);
    syntax_free(&after);
    return is_same && differing > 1;
}

// Whether the candidate is a part that is why the whole differs, and not one that merely differs too.
static bool is_guilty_part(probe *oracle, const observation *best, const observation *seen) {
    lockstep_text input = best->done.asked.input;
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, input, &tree);
    size_t index = 0;
    while (index < tree.node_count &&
           !ls_text_equal(syntax_text(&tree.nodes[index], input), seen->done.asked.input))
        index++;
    bool is_part = index < tree.node_count && seen->done.asked.input.length < input.length;
    repair made = is_part ? repair_node(oracle, best, &tree, index, ls_text(NULL, 0)) : (repair){0};
    syntax_free(&tree);
    return made.is_exact && made.result && made.result->done.outcome == VERDICT_AGREED;
}

// Whether the step puts a simplest text of another sort in a part's place, such as a string for a list.
static bool changes_sort(probe *oracle, const observation *best, const observation *seen) {
    lockstep_text old = best->done.asked.input;
    lockstep_text input = seen->done.asked.input;
    size_t start = 0;
    size_t end = 0;
    text_find_change(old, input, &start, &end);
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, old, &tree);
    bool is_changed = false;
    for (const syntax_span *node = tree.nodes; node < tree.nodes + tree.node_count && node->start <= start;
         node++) {
        if (node->end < end || node->end + input.length <= old.length + node->start) continue;
        lockstep_text was = syntax_text(node, old);
        lockstep_text now = ls_text_slice(input, node->start, node->end + input.length - old.length);
        for (const char *const *text = texts_of_rule(oracle->lang->simplest, node->rule); *text; text++)
            is_changed |=
                ls_text_is(now, *text) && !ls_text_holds(was, now) &&
                (literal_sort(was) != literal_sort(now) || (literal_is_word(was) && *was.data != *now.data));
    }
    syntax_free(&tree);
    return is_changed;
}

// A wrong truth value or a silent crash looks the same whatever its cause, and so cannot show a slip.
static bool says_little(const failure *fails) {
    return fails->how == DIFFERENCE_TRUTH ||
           (fails->outcome == VERDICT_CRASH && !gist_is_telling(&fails->gists[IMPL]) &&
            !gist_is_telling(&fails->gists[AGAINST]));
}

// Whether one result has the same characters more than the other in both, and the same fewer.
static bool has_same_surplus(const observation *a, const observation *b) {
    long surplus[2][256] = {0};
    for (size_t k = 0; k < 2; k++) {
        for (int i = IMPL; i <= AGAINST; i++) {
            lockstep_text text = (k ? b : a)->done.answers[i].fields[FIELD_TEXT];
            for (size_t at = 0; at < text.length; at++)
                surplus[k][(unsigned char)text.data[at]] += i ? 1 : -1;
        }
    }
    return a->done.outcome == VERDICT_VALUE && !says_little(&a->fails) &&
           memcmp(surplus[0], surplus[1], sizeof surplus[0]) == 0 &&
           memcmp(surplus[0], (long[256]){0}, sizeof surplus[0]) != 0;
}

// A malformed input can crash a side in many more ways than a valid one.
static bool breaks_the_case(const probe *oracle, const observation *best, const observation *seen) {
    int trusted = oracle->live.trusted;
    return says_little(&best->fails) && best->done.answers[trusted].status == ANSWER_OK &&
           seen->done.answers[trusted].status == ANSWER_ERROR;
}

// Where white space between two tokens means something, closing it up makes another case altogether.
static bool closes_a_gap(probe *oracle, const observation *best, const observation *seen) {
    lockstep_text old = best->done.asked.input;
    size_t start = 0;
    size_t end = 0;
    text_find_change(old, seen->done.asked.input, &start, &end);
    int trusted = oracle->live.trusted;
    if (end != start + 1 || old.data[start] != ' ' || seen->done.asked.input.length > old.length ||
        best->done.outcome != VERDICT_VALUE ||
        probe_same_answer(oracle, &best->done.asked, &best->done.answers[trusted],
                          &seen->done.answers[trusted]))
        return false;
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, old, &tree);
    const syntax_span *literal = literal_at(&tree, start);
    bool is_gap = !literal || literal->end == start;
    syntax_free(&tree);
    return is_gap;
}

bool step_keeps_fault(probe *oracle, const observation *best, const observation *seen, step_kind kind) {
    if (!failure_akin(&seen->fails, &best->fails) || breaks_the_case(oracle, best, seen)) return false;
    if (kind == STEP_REWRITES && says_little(&best->fails) && changes_sort(oracle, best, seen)) return false;
    if (failure_continues(&best->fails, &seen->fails)) return !closes_a_gap(oracle, best, seen);
    if (kind == STEP_REWRITES) return is_indifferent(oracle, best, seen);
    return kind == STEP_PRUNES && (shows_through(best, seen, false) || is_guilty_part(oracle, best, seen));
}

// Whether the same changes to the rest mend both.
static bool has_same_profile(probe *oracle, const observation *best, const observation *seen) {
    size_t start = 0;
    size_t end = 0;
    text_find_change(best->done.asked.input, seen->done.asked.input, &start, &end);
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, best->done.asked.input, &tree);
    // An odd operand is likely the trigger, and another trigger in its place could fare just the same.
    const syntax_span *replaced = literal_at(&tree, start);
    bool is_trigger = replaced && best->fails.how == DIFFERENCE_TRUTH &&
                      !is_simplest_text(oracle->lang, syntax_text(replaced, best->done.asked.input));
    profile counts = tree.node_count <= MAX_PROFILED_PARTS && !oracle->is_costly && !is_trigger
                         ? profile_around(oracle, best, &tree, start, end, seen)
                         : (profile){0};
    syntax_free(&tree);
    return !counts.only_first && !counts.only_second && counts.neither > 0 &&
           (counts.both > 0 || says_little(&best->fails));
}

// Whether `outer` only puts words around what `inner` says, as a failure in an imported file does.
static bool passes_on(const failure *outer, const failure *inner) {
    return (gist_is_telling(&inner->gists[IMPL]) || gist_is_telling(&inner->gists[AGAINST])) &&
           gist_holds(&outer->gists[IMPL], &inner->gists[IMPL]) &&
           gist_holds(&outer->gists[AGAINST], &inner->gists[AGAINST]);
}

bool step_keeps_sole_fault(probe *oracle, const observation *best, const observation *seen, step_kind kind) {
    if (step_keeps_fault(oracle, best, seen, kind)) return true;
    if (kind == STEP_RESTATES || !failure_same_statuses(&seen->fails, &best->fails) ||
        !failure_same_nulls(&seen->fails, &best->fails) || breaks_the_case(oracle, best, seen))
        return false;
    return (kind == STEP_PRUNES && passes_on(&best->fails, &seen->fails)) || has_same_surplus(best, seen) ||
           is_indifferent_place(oracle, best, seen) ||
           (failure_akin(&seen->fails, &best->fails) && has_same_profile(oracle, best, seen));
}
