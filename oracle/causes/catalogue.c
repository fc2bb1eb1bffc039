#include "causes/catalogue.h"

#include "causes/match.h"

#include <stdlib.h>

// Past this a long hunt reduces what it would otherwise have recognised, and stays within its memory.
enum { MAX_OUTLINES = 200000, MAX_REMEMBERED_BYTES = 1000 };

// Variants with other digits that must fail alike, all but one, before digits are taken not to matter.
enum { DIGIT_SAMPLES = 5, MAX_SIGHTINGS = 16 };

typedef enum digit_role { DIGITS_UNTESTED, DIGITS_MATTER, DIGITS_ARE_FREE } digit_role;

// A case of some outline that belongs to a finding.
typedef struct sighting {
    request example;
    failure fails; // without its texts
    uint64_t digits;
    digit_role role;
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

static digit_role test_digits(catalogue *self, const sighting *seen) {
    probe *oracle = self->oracle;
    if (seen->fails.outcome >= VERDICT_TIMEOUT && oracle->is_costly) return DIGITS_MATTER;
    syntax tree = {0};
    outline lines = {0};
    language_parse(oracle->lang, oracle->parser, seen->example.input, &tree);
    outline_make(&lines, &seen->example, &tree);
    observation *variants[DIGIT_SAMPLES];
    ls_random random = {seen->digits};
    for (size_t i = 0; i < DIGIT_SAMPLES; i++)
        variants[i] = probe_look_edited(oracle, &seen->example, 0, seen->example.input.length,
                                        outline_redraw_digits(&lines, &random, &oracle->arena));
    outline_free(&lines);
    syntax_free(&tree);
    probe_ask(oracle, variants, DIGIT_SAMPLES);
    size_t alike = 0;
    for (size_t i = 0; i < DIGIT_SAMPLES; i++)
        alike += observation_differs(variants[i]) && failure_akin(&variants[i]->fails, &seen->fails) &&
                 !request_equal(&variants[i]->done.asked, &seen->example);
    return alike + 1 >= DIGIT_SAMPLES ? DIGITS_ARE_FREE : DIGITS_MATTER;
}

static const sighting *find_sighting(catalogue *self, const outline *lines, const failure *fails) {
    for (sighting *next = ls_table_find(&self->by_outline, key_of(lines)); next; next = next->next) {
        if (!failure_alike(&next->fails, fails)) continue;
        if (next->digits != lines->digits && next->role == DIGITS_UNTESTED)
            next->role = test_digits(self, next);
        if (next->digits == lines->digits || next->role == DIGITS_ARE_FREE) return next;
    }
    return NULL;
}

// A finding's own patterns are always added. Other cases only spare work, so a few of one outline will do.
static void add_sighting(catalogue *self, const outline *lines, const request *example, const failure *fails,
                         size_t index, bool is_pattern) {
    sighting *last = ls_table_find(&self->by_outline, key_of(lines));
    digit_role role = DIGITS_UNTESTED;
    for (size_t count = 1; last; last = last->next, count++) {
        bool is_alike = failure_alike(&last->fails, fails);
        if (is_alike && last->digits == lines->digits) return;
        if (is_alike && last->role == DIGITS_MATTER && !is_pattern) role = DIGITS_MATTER;
        if (count == MAX_SIGHTINGS && !is_pattern) return;
        if (!last->next) break;
    }
    sighting *added = last ? last->next = LS_ARENA_NEW(&self->arena, sighting)
                           : ls_table_add(&self->by_outline, &self->arena,
                                          ls_arena_text(&self->arena, key_of(lines)), sizeof *added);
    *added = (sighting){.fails = *fails, .digits = lines->digits, .role = role, .finding = index};
    if (lines->digits && role == DIGITS_UNTESTED) added->example = request_copy(example, &self->arena);
    for (int i = IMPL; i <= AGAINST; i++)
        added->fails.gists[i].text = added->fails.excerpts[i] = ls_text(NULL, 0);
}

void catalogue_add(catalogue *self, size_t index, const pattern *shape) {
    form *added = LIST_ADD(&self->forms);
    *added = (form){.finding = index, .is_accepted = index < self->known_count, .shape = *shape};
    self->current = NULL;
    language_parse(self->oracle->lang, self->oracle->parser, shape->example.input, &self->tree);
    outline_make(&added->lines, &shape->example, &self->tree);
    add_sighting(self, &added->lines, &shape->example, &shape->fails, index, true);
}

void catalogue_remember(catalogue *self, const observation *seen, size_t index) {
    if (self->by_outline.count >= MAX_OUTLINES || request_size(&seen->done.asked) > MAX_REMEMBERED_BYTES)
        return;
    catalogue_read(self, seen);
    add_sighting(self, &self->lines, &seen->done.asked, &seen->fails, index, false);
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
