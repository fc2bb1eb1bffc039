// Chooses a part of the parent and a mutation, and puts the child together.
#include "base/utf8.h"
#include "gen/mutation.h"

enum { TRIES = 60, TRIES_PER_SOURCE = 10, FIRST_FRESH_NAME = 10, FRESH_NAMES = 90 };

static const struct {
    bool (*apply)(mutator *self);
    size_t weight;
} mutations[] = {
    {mutate_regenerate, 22}, {mutate_splice, 11}, {mutate_copy, 5},    {mutate_wrap, 13},
    {mutate_hoist, 4},       {mutate_deepen, 1},  {mutate_list, 8},    {mutate_number, 7},
    {mutate_literal, 12},    {mutate_sibling, 6}, {mutate_gap, 3},     {mutate_token, 5},
    {mutate_bytes, 3},       {mutate_echo, 14},   {mutate_stretch, 1}, {mutate_simplify, 6},
};

const syntax_span *mutator_pick_node(mutator *self, unsigned flags) {
    size_t count = self->tree.node_count;
    // A few draws are fair to every node; the walk finds a rare one.
    for (int draws = 0; draws < 4 && count; draws++) {
        const syntax_span *node = &self->tree.nodes[mutator_below(self, count)];
        if ((node->flags & flags) == flags) return node;
    }
    for (size_t i = 0, first = mutator_below(self, count); i < count; i++) {
        const syntax_span *node = &self->tree.nodes[(first + i) % count];
        if ((node->flags & flags) == flags) return node;
    }
    return NULL;
}

bool mutator_append_generated(mutator *self, const grammar_rule *rule) {
    if (!rule) return false;
    piece_order order = {.rule = rule, .size = mutator_below(self, 3), .max_length = self->max_length};
    lockstep_text text = generator_piece(self->setup.generator, self->random, &order);
    ls_buffer_append_text(&self->piece, text);
    return text.data != NULL;
}

size_t mutator_draw_count(mutator *self) {
    const grammar *rules = self->setup.grammar;
    size_t limit = rules->limit_count && random_chance(self->random, 40)
                       ? rules->limits[mutator_below(self, rules->limit_count)]
                       : (size_t)4 << mutator_below(self, 1 + mutator_below(self, 7));
    size_t count = limit + mutator_below(self, 2 * NEAR_LIMIT + 1);
    return count > NEAR_LIMIT ? count - NEAR_LIMIT : 1;
}

// Picks the input, or at times one of the sections.
static lockstep_text pick_source(mutator *self, bool *is_json) {
    lockstep_text whole = ls_buffer_text(&self->parent);
    size_t end = section_start(whole, 0);
    lockstep_text picked = ls_text_slice(whole, 0, end);
    if (end == whole.length || random_chance(self->random, 70)) return picked;
    for (size_t seen = 1; end < whole.length; seen++) {
        lockstep_text heading = ls_text_slice(whole, end + strlen(SECTION_MARKER), whole.length);
        const char *line_break = memchr(heading.data, '\n', heading.length);
        if (!line_break) break;
        size_t start = (size_t)(line_break - whole.data) + 1;
        end = section_start(whole, start);
        if (ls_text_starts_with(heading, LS_TEXT("op\n")) || mutator_below(self, seen) != 0) continue;
        picked = ls_text_slice(whole, start, end);
        *is_json = !ls_text_starts_with(heading, LS_TEXT("file "));
    }
    return picked;
}

static void choose_source(mutator *self) {
    bool is_json = false;
    lockstep_text source = pick_source(self, &is_json);
    if (source.data == self->source.data) return;
    self->source = source;
    self->source_is_json = is_json;
    syntax_clear(&self->tree);
    if (self->setup.spans && !is_json) self->setup.spans(self->setup.engine, source, &self->tree);
    syntax_finish(&self->tree, source);
    mutator_collect_donors(self);
}

static bool apply_some_mutation(mutator *self) {
    if (self->source_is_json) return mutate_json(self);
    // An op with gaps of its own, such as formatting, is about them.
    if (self->op_has_gaps && random_chance(self->random, 35)) return mutate_gap(self);
    size_t total = 0;
    for (size_t i = 0; i < LS_COUNT(mutations); i++) total += mutations[i].weight;
    size_t row = 0;
    for (size_t ticket = mutator_below(self, total); ticket >= mutations[row].weight; row++)
        ticket -= mutations[row].weight;
    return mutations[row].apply(self);
}

// Gives the mutator's own copy.
static lockstep_text adopt(mutator *self, ls_random *random, lockstep_text parent) {
    self->random = random;
    if (!ls_text_equal(parent, ls_buffer_text(&self->parent))) {
        ls_buffer_clear(&self->parent);
        ls_buffer_append_text(&self->parent, parent);
        self->source.data = NULL;
    }
    return ls_buffer_text(&self->parent);
}

lockstep_text mutator_uproot(mutator *self, ls_random *random, lockstep_text parent) {
    parent = adopt(self, random, parent);
    choose_source(self);
    const syntax_span *root = self->tree.nodes;
    if (self->source.length < parent.length || !self->tree.node_count || !root->rule) return parent;
    for (int draws = 0; draws < 4; draws++) {
        const syntax_span *node = mutator_pick_node(self, 0);
        bool has_children = node->after > (size_t)(node - root) + 1;
        if (node != root && has_children && node->rule && strcmp(node->rule, root->rule) == 0)
            return syntax_text(node, self->source);
    }
    return parent;
}

lockstep_text mutator_mutate(mutator *self, ls_random *random, lockstep_text parent, size_t max_length) {
    parent = adopt(self, random, parent);
    self->max_length = max_length;
    for (int tries = 0; tries < TRIES; tries++) {
        if (tries % TRIES_PER_SOURCE == 0) choose_source(self);
        size_t offset = (size_t)(self->source.data - parent.data);
        generator_begin(self->setup.generator, FIRST_FRESH_NAME + mutator_below(self, FRESH_NAMES));
        ls_buffer_clear(&self->piece);
        if (!apply_some_mutation(self)) continue;
        ls_buffer_clear(&self->child);
        ls_buffer_append_text(&self->child, ls_text_slice(parent, 0, offset + self->start));
        ls_buffer_append_text(&self->child, ls_buffer_text(&self->piece));
        ls_buffer_append_text(&self->child, ls_text_slice(parent, offset + self->end, parent.length));
        generator_add_sections(self->setup.generator, &self->child);
        lockstep_text child = ls_buffer_text(&self->child);
        if (child.length <= max_length && !ls_text_equal(child, parent) &&
            (self->allows_bad_utf8 || ls_utf8_is_valid(child)))
            return child;
    }
    return ls_text(NULL, 0);
}

mutator *mutator_new(const mutator_setup *setup, ls_meter *meter) {
    const grammar *rules = setup->grammar;
    mutator *self = ls_allocate(meter, sizeof *self);
    *self = (mutator){
        .setup = *setup,
        .meter = meter,
        .gap = grammar_find_for_op(rules, "gap", setup->op),
        .op_has_gaps = grammar_find_for_op(rules, "gap", setup->op) != grammar_find(rules, "gap"),
        .number = grammar_find(rules, "common.unsigned_number"),
        .natural = grammar_find(rules, "common.natural"),
        .unicode = grammar_find(rules, "common.unicode"),
        .control = grammar_find(rules, "common.control"),
        .text_piece = grammar_find(rules, "common.piece"),
        .json = grammar_find(rules, "common.json"),
        .allows_bad_utf8 = grammar_uses_feature(rules, "bad_utf8"),
    };
    self->categories = self->parent = self->piece = self->child = self->tree.storage = ls_buffer_make(meter);
    return self;
}

void mutator_delete(mutator *self) {
    for (size_t i = 0; i < BUFFER_COUNT(self->categories, category); i++) {
        category *known = &BUFFER_ITEMS(self->categories, category)[i];
        for (size_t k = 0; k < known->donor_count; k++) ls_buffer_free(&known->donors[k]);
    }
    ls_buffer_free(&self->categories);
    ls_buffer_free(&self->parent);
    ls_buffer_free(&self->piece);
    ls_buffer_free(&self->child);
    syntax_free(&self->tree);
    ls_free(self->meter, self, sizeof *self);
}
