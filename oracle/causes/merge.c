#include "causes/merge.h"

#include "causes/merge_evidence.h"

enum { MAX_RELATIVES = 48, MAX_RELATIVE_CALLS = 160, MAX_RELATIVE_PARTS = 16 };

// Cases that fail as a minimal one does, and are reached from it by putting the simplest texts in its parts.
typedef struct relatives {
    observation *items[MAX_RELATIVES];
    size_t count, calls;
} relatives;

// Any two wrong truth values look alike, so they give no lead from one case to the next.
static bool has_relatives(const probe *oracle, const observation *minimal) {
    return minimal->done.outcome < VERDICT_TIMEOUT && minimal->fails.how != DIFFERENCE_TRUTH &&
           !oracle->is_costly;
}

static void add_relatives(probe *oracle, const observation *from, relatives *into) {
    syntax tree = {0};
    language_parse(oracle->lang, oracle->parser, from->done.asked.input, &tree);
    observation *variants[MAX_RELATIVE_CALLS];
    size_t count = 0;
    for (const syntax_span *node = tree.nodes;
         node < tree.nodes + tree.node_count && tree.node_count <= MAX_RELATIVE_PARTS; node++) {
        if (node->end - node->start == from->done.asked.input.length) continue;
        const char *const *text = texts_of_rule(oracle->lang->simplest, node->rule);
        // After the last text comes none at all.
        for (bool has_more = *text != NULL; has_more && into->calls + count < MAX_RELATIVE_CALLS;
             has_more = *text++ != NULL) {
            observation *variant =
                probe_look_edited(oracle, &from->done.asked, node->start, node->end, ls_text_of(*text));
            if (variant->forecast.status == from->forecast.status) variants[count++] = variant;
        }
    }
    syntax_free(&tree);
    for (size_t i = 0; i < count; i++) into->calls += !variants[i]->is_asked;
    probe_ask(oracle, variants, count);
    for (size_t i = 0; i < count && into->count < MAX_RELATIVES; i++) {
        size_t same = 0;
        while (same < into->count && into->items[same] != variants[i]) same++;
        if (same == into->count && observation_differs(variants[i]) &&
            failure_continues(&from->fails, &variants[i]->fails))
            into->items[into->count++] = variants[i];
    }
}

// Reduction goes only downwards, and may end in any of several hollows. Two steps sideways join those.
static size_t finding_of_relative(catalogue *known, observation *minimal) {
    if (!has_relatives(known->oracle, minimal)) return NO_FINDING;
    relatives found = {{minimal}, 1, 0};
    add_relatives(known->oracle, minimal, &found);
    for (size_t i = 1, first_steps = found.count; i < found.count && !probe_is_spent(known->oracle); i++) {
        size_t index = catalogue_find(known, found.items[i]);
        if (index != NO_FINDING) return index;
        if (i < first_steps) add_relatives(known->oracle, found.items[i], &found);
    }
    return NO_FINDING;
}

void remember_relatives(catalogue *known, observation *minimal, size_t index) {
    relatives found = {{minimal}, 1, 0};
    if (has_relatives(known->oracle, minimal)) add_relatives(known->oracle, minimal, &found);
    for (size_t i = 1; i < found.count; i++) catalogue_remember(known, found.items[i], index);
}

size_t find_same_cause(catalogue *known, observation *minimal) {
    size_t found = find_same_limit(known, minimal, true);
    for (size_t i = 0; i < known->forms.count && found == NO_FINDING; i++)
        if (looks_same(known, minimal, &known->forms.items[i])) found = known->forms.items[i].finding;
    for (size_t i = 0; i < known->forms.count && found == NO_FINDING; i++)
        if (has_same_refusal(known, minimal, &known->forms.items[i]) ||
            needs_same_twins(known, minimal, &known->forms.items[i]) ||
            shares_trigger(known, minimal, &known->forms.items[i]))
            found = known->forms.items[i].finding;
    return found != NO_FINDING ? found : finding_of_relative(known, minimal);
}
