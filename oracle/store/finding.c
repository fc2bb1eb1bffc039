#include "store/finding.h"

#include "base/utf8.h"
#include "model/text.h"

#include <stdlib.h>

enum { MAX_EXAMPLE_BYTES = 1000 };

void finding_list_free(finding_list *self) {
    for (size_t i = 0; i < self->count; i++) free(self->items[i].covers.items);
    free(self->items);
    agreed_free(&self->agreed);
    ls_buffer_free(&self->inputs);
    ls_arena_free(&self->arena);
    *self = finding_list_make();
}

static const char *copy_string(const char *string, ls_arena *arena) {
    return string ? ls_arena_text(arena, ls_text_of(string)).data : NULL;
}

finding *finding_list_add(finding_list *self, const finding *original) {
    ls_arena *arena = &self->arena;
    finding copy = *original;
    copy.id = copy_string(original->id, arena);
    copy.reason = copy_string(original->reason, arena);
    copy.source = copy_string(original->source, arena);
    copy.minimal = trial_copy(&original->minimal, arena);
    copy.original = ls_arena_text(arena, original->original);
    if (finding_is_lapse(original)) copy.lapse.requests = ls_arena_text(arena, original->lapse.requests);
    for (int i = IMPL; i <= AGAINST; i++) {
        copy.names[i] = copy_string(original->names[i], arena);
        copy.identities[i] = copy_string(original->identities[i], arena);
    }
    for (size_t i = 0; i < copy.variant_count; i++) copy.variants[i] = ls_arena_text(arena, copy.variants[i]);
    copy.votes = ballot_copy(&original->votes, arena);
    copy.title = copy_string(original->title, arena);
    copy.first_seen = copy_string(original->first_seen, arena);
    copy.jobs = copy_string(original->jobs, arena);
    if (original->nearest.data) copy.nearest = ls_arena_text(arena, original->nearest);
    pattern *patterns = ls_arena_array(arena, copy.pattern_count, sizeof *patterns);
    for (size_t i = 0; i < copy.pattern_count; i++) patterns[i] = pattern_copy(&original->patterns[i], arena);
    copy.patterns = patterns;
    copy.example_count = 0;
    for (size_t i = 0; i < original->example_count; i++)
        finding_add_example(&copy, &original->examples[i], arena);
    memset(&copy.covers, 0, sizeof copy.covers);
    for (size_t i = 0; i < original->covers.count; i++) *LIST_ADD(&copy.covers) = original->covers.items[i];
    finding *added = LIST_ADD(self);
    *added = copy;
    return added;
}

void finding_list_add_all(finding_list *self, const finding_list *more) {
    for (size_t i = 0; i < more->count; i++) finding_list_add(self, &more->items[i]);
    for (size_t i = 0; i < more->agreed.count; i++)
        agreed_add(&self->agreed, &more->agreed.items[i], &self->arena);
    ls_buffer_append(&self->inputs, more->inputs.data, more->inputs.length);
}

// Two pairs can show one cause, so the findings of an id are a chain.
typedef struct place {
    size_t index;
    struct place *next;
} place;

void finding_list_remove(finding_list *self, finding *removed) {
    free(removed->covers.items);
    memmove(removed, removed + 1, (size_t)(self->items + --self->count - removed) * sizeof *removed);
    self->places = (ls_table){0};
    self->indexed = 0;
}

finding *finding_list_find(finding_list *self, const char *id, const char *const *identities) {
    for (; self->indexed < self->count; self->indexed++) {
        lockstep_text its_id = ls_text_of(self->items[self->indexed].id);
        place *last = ls_table_find(&self->places, its_id);
        while (last && last->next) last = last->next;
        place *added = last ? last->next = LS_ARENA_NEW(&self->arena, place)
                            : ls_table_add(&self->places, &self->arena, its_id, sizeof *added);
        added->index = self->indexed;
    }
    for (const place *at = ls_table_find(&self->places, ls_text_of(id)); at; at = at->next) {
        finding *found = &self->items[at->index];
        if (found->state != FINDING_FIXED && (!identities || finding_is_between(found, identities)))
            return found;
    }
    return NULL;
}

bool finding_follows(const finding *self, const finding *shown) {
    return self->votes.same_id && self->state == shown->state &&
           strcmp(self->votes.same_id, shown->id) == 0 &&
           strcmp(self->votes.same_impl, shown->names[IMPL]) == 0;
}

void finding_add_variant(finding *self, lockstep_text text, ls_arena *arena) {
    size_t at = 0;
    int order = -1;
    while (at < self->variant_count &&
           (order = request_compare(&(request){.input = self->variants[at]}, &(request){.input = text})) < 0)
        at++;
    if (order == 0 || at == FINDING_VARIANTS || !ls_utf8_is_valid(text)) return;
    self->variant_count += self->variant_count < FINDING_VARIANTS;
    memmove(self->variants + at + 1, self->variants + at, (self->variant_count - 1 - at) * sizeof text);
    self->variants[at] = ls_arena_text(arena, text);
}

void finding_add_pattern(finding *self, const pattern *added, bool is_first, ls_arena *arena) {
    for (size_t i = 0; i < self->pattern_count; i++)
        if (request_equal(&self->patterns[i].example, &added->example) &&
            failure_alike(&self->patterns[i].fails, &added->fails) &&
            self->patterns[i].hole_count >= added->hole_count)
            return;
    pattern *patterns = ls_arena_array(arena, self->pattern_count + 1, sizeof *patterns);
    for (size_t i = 0; i < self->pattern_count; i++) patterns[i + is_first] = self->patterns[i];
    patterns[is_first ? 0 : self->pattern_count] = pattern_copy(added, arena);
    self->patterns = patterns;
    self->pattern_count++;
}

void finding_add_example(finding *self, const input_example *added, ls_arena *arena) {
    if (self->example_count == FINDING_EXAMPLES) return;
    self->examples[self->example_count++] =
        (input_example){ls_arena_text(arena, text_head(added->input, MAX_EXAMPLE_BYTES)),
                        copy_string(added->file, arena), added->line};
}

void finding_swap_sides(finding *self, ls_arena *arena) {
    finding old = *self;
    pattern *patterns = ls_arena_copy(arena, old.patterns, old.pattern_count * sizeof *patterns);
    for (int i = IMPL; i <= AGAINST; i++) {
        self->names[i] = old.names[!i];
        self->identities[i] = old.identities[!i];
        self->minimal.answers[i] = old.minimal.answers[!i];
        for (size_t k = 0; k < old.pattern_count; k++) {
            const failure *fails = &old.patterns[k].fails;
            patterns[k].fails.gists[i] = fails->gists[!i];
            patterns[k].fails.excerpts[i] = fails->excerpts[!i];
            patterns[k].fails.sorts[i] = fails->sorts[!i];
        }
    }
    self->patterns = patterns;
    self->trusted = !old.trusted;
    self->lapse.side = !old.lapse.side;
}

static int compare_covers(const void *left, const void *right) {
    const covered_case *a = left;
    const covered_case *b = right;
    if (a->digest != b->digest) return a->digest > b->digest ? 1 : -1;
    return (a->causes < b->causes) - (a->causes > b->causes);
}

// Of two for one case, the one that asks for more stays.
void finding_sort_covers(finding *self) {
    covered_case *covers = self->covers.items;
    if (!self->covers.count) return;
    qsort(covers, self->covers.count, sizeof *covers, compare_covers);
    size_t kept = 1;
    for (size_t i = 1; i < self->covers.count; i++)
        if (covers[i].digest != covers[kept - 1].digest) covers[kept++] = covers[i];
    self->covers.count = kept;
}

bool finding_absorb(finding *self, const finding *more, ls_arena *arena) {
    if (strcmp(self->identities[IMPL], more->identities[IMPL]) != 0) finding_swap_sides(self, arena);
    finding_sort_covers(self);
    size_t covered = self->covers.count;
    for (size_t i = 0; i < more->covers.count; i++) *LIST_ADD(&self->covers) = more->covers.items[i];
    finding_sort_covers(self);
    size_t patterns = self->pattern_count;
    for (size_t i = 0; i < more->pattern_count; i++)
        finding_add_pattern(self, &more->patterns[i], false, arena);
    if (!self->title && more->title) self->title = arena_format(arena, "%s", more->title);
    return self->covers.count > covered || self->pattern_count > patterns;
}
