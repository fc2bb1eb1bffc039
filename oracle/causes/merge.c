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
    return looks_same(known, ours->seen, other);
}

typedef struct evidence {
    bool (*holds)(catalogue *known, const newcomer *ours, const form *other);
    bool is_cheap; // it takes hardly a call, and so is tried even when time is up
    // A person who accepted a finding saw its patterns. Evidence that reaches to another operation or another
    // spelling may group what is new, but accepts nothing for them.
    bool widens_accepted;
} evidence;

static const evidence kinds_of_evidence[] = {
    {is_alike, true, true},
    {is_respelling, true, false},
    {has_same_refusal, true, true},
    {needs_same_twins, false, true},
    {needs_same_case, false, false},
    {is_synonym, false, false},
    {shares_latent_part, false, true},
    {loses_same_error, false, true},
};

static size_t finding_by(const evidence *kind, catalogue *known, const newcomer *ours) {
    for (size_t i = 0; i < known->forms.count && (kind->is_cheap || !probe_is_spent(known->oracle)); i++) {
        const form *other = &known->forms.items[i];
        if ((kind->widens_accepted || !other->is_accepted) &&
            ls_text_equal(other->shape.example.op, ours->seen->done.asked.op) &&
            kind->holds(known, ours, other))
            return other->finding;
    }
    return NO_FINDING;
}

size_t find_same_cause(catalogue *known, observation *minimal) {
    size_t found = find_same_limit(known, minimal, true);
    newcomer ours = newcomer_make(known->oracle, minimal);
    for (size_t i = 0; i < LS_COUNT(kinds_of_evidence) && found == NO_FINDING; i++)
        found = finding_by(&kinds_of_evidence[i], known, &ours);
    if (found == NO_FINDING) found = finding_of_sibling(known, &ours);
    if (found == NO_FINDING) found = finding_of_relative(known, &ours);
    newcomer_free(&ours);
    return found;
}
