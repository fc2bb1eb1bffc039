#include "causes/catalogue.h"

#include "causes/match.h"

#include <stdlib.h>

// Past this a long hunt reduces what it would otherwise have recognised, and stays within its memory.
enum { MAX_OUTLINES = 500000 };

// The ways in which cases of one outline have failed.
typedef struct sighting {
    failure fails; // without its texts
    size_t finding;
    struct sighting *next;
} sighting;

void catalogue_free(catalogue *self) {
    for (size_t i = 0; i < self->forms.count; i++) outline_free(&self->forms.items[i].lines);
    free(self->forms.items);
    syntax_free(&self->tree);
    outline_free(&self->lines);
    ls_arena_free(&self->arena);
    *self = (catalogue){0};
}

void catalogue_read(catalogue *self, const observation *seen) {
    if (self->current == seen) return;
    self->current = seen;
    language_parse(self->oracle->lang, self->oracle->parser, seen->done.asked.input, &self->tree);
    outline_make(&self->lines, &seen->done.asked, &self->tree);
}

static lockstep_text key_of(const outline *lines) {
    return ls_text((const char *)&lines->hash, sizeof lines->hash);
}

static const sighting *find_sighting(const catalogue *self, const outline *lines, const failure *fails) {
    const sighting *next = ls_table_find(&self->by_outline, key_of(lines));
    while (next && !failure_alike(&next->fails, fails)) next = next->next;
    return next;
}

static void add_sighting(catalogue *self, const outline *lines, const failure *fails, size_t index) {
    if (find_sighting(self, lines, fails)) return;
    sighting *first = ls_table_find(&self->by_outline, key_of(lines));
    sighting *added = first ? LS_ARENA_NEW(&self->arena, sighting)
                            : ls_table_add(&self->by_outline, &self->arena,
                                           ls_arena_text(&self->arena, key_of(lines)), sizeof *added);
    *added = (sighting){*fails, index, first ? first->next : NULL};
    for (int i = IMPL; i <= AGAINST; i++)
        added->fails.gists[i].text = added->fails.excerpts[i] = ls_text(NULL, 0);
    if (first) first->next = added;
}

void catalogue_add(catalogue *self, size_t index, const pattern *shape) {
    form *added = LIST_ADD(&self->forms);
    *added = (form){index, *shape, .lines = {{0}}};
    self->current = NULL;
    language_parse(self->oracle->lang, self->oracle->parser, shape->example.input, &self->tree);
    outline_make(&added->lines, &shape->example, &self->tree);
    add_sighting(self, &added->lines, &shape->fails, index);
}

void catalogue_remember(catalogue *self, const observation *seen, size_t index) {
    if (self->by_outline.count >= MAX_OUTLINES) return;
    catalogue_read(self, seen);
    add_sighting(self, &self->lines, &seen->fails, index);
}

size_t catalogue_find(catalogue *self, const observation *seen) {
    if (seen->finding) return seen->finding - 1;
    catalogue_read(self, seen);
    const sighting *same = find_sighting(self, &self->lines, &seen->fails);
    if (same) return same->finding;
    for (const form *next = self->forms.items; next < LIST_END(&self->forms); next++)
        if (next->shape.hole_count && failure_akin(&next->shape.fails, &seen->fails) &&
            failure_same_nulls(&next->shape.fails, &seen->fails) &&
            pattern_matches(&next->shape, &seen->done.asked, &self->tree))
            return next->finding;
    return NO_FINDING;
}

bool catalogue_has_failure(const catalogue *self, const failure *fails) {
    for (size_t i = 0; i < self->forms.count; i++)
        if (failure_alike(&self->forms.items[i].shape.fails, fails)) return true;
    return false;
}
