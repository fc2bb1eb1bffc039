// The order in which findings are shown and stored.
#include "base/hash.h"
#include "store/finding.h"

#include <stdlib.h>

// What people write by hand is short, and mostly in ASCII.
enum { ORDINARY_BYTES = 100 };

typedef struct ranked {
    finding found;
    int tier;
    uint64_t family; // equal for findings that are alike
    uint64_t family_count;
} ranked;

static bool is_exotic(lockstep_text input) {
    for (size_t i = 0; i < input.length; i++)
        if ((unsigned char)input.data[i] > '~' || (input.data[i] < ' ' && input.data[i] != '\n')) return true;
    return input.length > ORDINARY_BYTES;
}

// Errors are alike by their words, and wrong results by the start of their input, which names what gave them.
static uint64_t family_of(const finding *self) {
    if (!self->pattern_count) return self->minimal.outcome;
    const failure *fails = &self->patterns->fails;
    const gist *own = &fails->gists[!self->trusted];
    if (gist_is_telling(own)) return gist_hash(own);
    lockstep_text input = self->minimal.asked.input;
    size_t end = 0;
    while (end < input.length && (ls_is_letter(input.data[end]) || input.data[end] == '.')) end++;
    return ls_hash_text(fails->outcome, ls_text_slice(input, 0, end)) + (end > 1 ? 0 : failure_hash(fails));
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_sections(const ranked *a, const ranked *b) {
    int order = (a->found.state == FINDING_KNOWN) - (b->found.state == FINDING_KNOWN);
    if (!order) order = strcmp(a->found.lang->name, b->found.lang->name);
    if (!order) order = (int)ballot_standing(&a->found.votes) - (int)ballot_standing(&b->found.votes);
    for (int i = IMPL; i <= AGAINST && !order; i++)
        order = strcmp(a->found.identities[i], b->found.identities[i]);
    return order ? order : a->tier - b->tier;
}

static int compare_ranked(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    int order = compare_sections(a, b);
    if (!order) order = compare_numbers(b->family_count, a->family_count);
    if (!order) order = compare_numbers(a->family, b->family);
    if (!order) order = request_compare(&a->found.minimal.asked, &b->found.minimal.asked);
    return order ? order : strcmp(a->found.id, b->found.id);
}

void finding_list_sort(finding_list *self) {
    ranked *all = harness_allocate(self->count + 1, sizeof *all);
    for (size_t i = 0; i < self->count; i++) {
        const finding *next = &self->items[i];
        int tier = 2 * !next->is_in_corpus + is_exotic(next->minimal.asked.input);
        all[i] = (ranked){*next, tier, family_of(next), 0};
    }
    qsort(all, self->count, sizeof *all, compare_ranked);
    for (size_t start = 0, end = 0; start < self->count; start = end) {
        uint64_t count = 0;
        for (; end < self->count && all[end].family == all[start].family &&
               !compare_sections(&all[start], &all[end]);
             end++)
            count += all[end].found.count;
        for (size_t i = start; i < end; i++) all[i].family_count = count;
    }
    qsort(all, self->count, sizeof *all, compare_ranked);
    for (size_t i = 0; i < self->count; i++) self->items[i] = all[i].found;
    free(all);
    self->places = (ls_table){0};
    self->indexed = 0;
}
