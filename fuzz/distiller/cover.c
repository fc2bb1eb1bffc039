#include "distiller/cover.h"

#include <stdlib.h>

// A case is forgotten if each of its features is in this many earlier ones, which bounds the memory.
enum { ENOUGH_CANDIDATES = 32 };

typedef double worth(const cover *self, uint32_t feature);

cover cover_make(void) {
    return (cover){harness_allocate(FEATURE_LIMIT, sizeof(uint32_t)),
                   harness_allocate(FEATURE_LIMIT, sizeof(uint32_t)), .arena = harness_arena()};
}

void cover_free(cover *self) {
    free(self->offered);
    free(self->kept);
    free(self->candidates.items);
    free(self->chosen.items);
    ls_arena_free(&self->arena);
}

void cover_offer(cover *self, size_t index, feature_set features) {
    bool is_wanted = false;
    for (size_t i = 0; i < features.count; i++) {
        uint32_t earlier = self->offered[features.items[i]]++;
        is_wanted |= earlier < ENOUGH_CANDIDATES;
        self->edges += earlier == 0 && features.items[i] < EDGE_LIMIT;
    }
    if (!is_wanted) return;
    features.items = ls_arena_copy(&self->arena, features.items, features.count * sizeof *features.items);
    *LIST_ADD(&self->candidates) = (candidate){index, features, 0};
}

static double worth_as_edge(const cover *self, uint32_t feature) {
    return feature < EDGE_LIMIT && !self->kept[feature];
}

// To run faulty code is not always to show it, so a second and a third case with a feature are worth
// something too.
static double worth_as_detail(const cover *self, uint32_t feature) {
    double kept = self->kept[feature];
    return 1 / ((1 + kept) * (1 + kept));
}

static double gain_of(const cover *self, const candidate *one, worth *worth_of) {
    double gain = 0;
    for (size_t i = 0; i < one->features.count; i++) gain += worth_of(self, one->features.items[i]);
    return gain;
}

// The first of those with the greatest gain; NULL if none gains anything.
static candidate *take_best(cover *self, worth *worth_of) {
    candidate *best = NULL;
    for (candidate *next = self->candidates.items; next < LIST_END(&self->candidates); next++) {
        double to_beat = best ? best->gain : 0;
        if (next->gain > to_beat && (next->gain = gain_of(self, next, worth_of)) > to_beat) best = next;
    }
    return best;
}

static void choose_by(cover *self, worth *worth_of, size_t room) {
    for (candidate *next = self->candidates.items; next < LIST_END(&self->candidates); next++)
        next->gain = gain_of(self, next, worth_of);
    for (candidate *best; self->chosen.count < room && (best = take_best(self, worth_of));) {
        *LIST_ADD(&self->chosen) = best->index;
        for (size_t i = 0; i < best->features.count; i++) self->kept[best->features.items[i]]++;
        *best = (candidate){0};
    }
}

void cover_choose(cover *self, size_t room) {
    choose_by(self, worth_as_edge, SIZE_MAX);
    choose_by(self, worth_as_detail, room);
}
