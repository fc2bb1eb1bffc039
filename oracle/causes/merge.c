#include "causes/merge.h"

#include "causes/merge_evidence.h"
#include "causes/shrink.h"

newcomer newcomer_make(probe *oracle, observation *seen) {
    newcomer made = {seen, .tree = {0}};
    language_parse(oracle->lang, oracle->parser, seen->done.asked.input, &made.tree);
    outline_make(&made.lines, &seen->done.asked, &made.tree);
    return made;
}

void newcomer_free(newcomer *self) {
    outline_free(&self->lines);
    syntax_free(&self->tree);
}

typedef struct search {
    catalogue *known;
    size_t finding;
} search;

static bool is_familiar(void *context, observation *best, bool is_pruned) {
    (void)is_pruned;
    search *self = context;
    self->finding = catalogue_find(self->known, best);
    return self->finding != NO_FINDING;
}

size_t finding_reached_from(catalogue *known, observation *start) {
    search found = {known, catalogue_find(known, start)};
    if (found.finding == NO_FINDING && !known->oracle->is_costly)
        shrink(known->oracle, &(shrinking){start, true, .is_familiar = is_familiar, .context = &found});
    return found.finding;
}

static bool is_alike(catalogue *known, const newcomer *ours, const form *other) {
    return looks_same(known, ours->seen, other) || is_respelling(known, ours, other);
}

typedef bool evidence(catalogue *known, const newcomer *ours, const form *other);

size_t find_same_cause(catalogue *known, observation *minimal) {
    // The cheapest first. The first few take hardly a call, and so are tried even when time is up.
    enum { FREE_KINDS = 2 };
    static evidence *const kinds[] = {is_alike,        has_same_refusal, needs_same_twins,
                                      needs_same_case, is_synonym,       shares_latent_part};
    size_t found = find_same_limit(known, minimal, true);
    newcomer ours = newcomer_make(known->oracle, minimal);
    for (size_t kind = 0; kind < LS_COUNT(kinds) && (kind < FREE_KINDS || !probe_is_spent(known->oracle));
         kind++)
        for (size_t i = 0; i < known->forms.count && found == NO_FINDING; i++)
            if (ls_text_equal(known->forms.items[i].shape.example.op, minimal->done.asked.op) &&
                kinds[kind](known, &ours, &known->forms.items[i]))
                found = known->forms.items[i].finding;
    if (found == NO_FINDING) found = finding_of_sibling(known, &ours);
    if (found == NO_FINDING) found = finding_of_relative(known, &ours);
    newcomer_free(&ours);
    return found;
}
