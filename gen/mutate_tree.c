// The mutations that move whole subtrees.
#include "gen/mutation.h"

enum { DONORS_PER_PARENT = 2, MAX_DONOR_LENGTH = 200, MAX_VISIBLE_NAMES = 32 };

// Valid until the next call. NULL for a node with no category.
static category *category_of(mutator *self, const syntax_span *node) {
    if (!node || !node->rule) return NULL;
    size_t count = BUFFER_COUNT(self->categories, category);
    for (size_t i = 0; i < count; i++) {
        category *known = &BUFFER_ITEMS(self->categories, category)[i];
        if (known->name == node->rule || strcmp(known->name, node->rule) == 0) return known;
    }
    BUFFER_PUSH(&self->categories, category,
                {.name = node->rule, .rule = grammar_find(self->setup.grammar, node->rule)});
    return &BUFFER_ITEMS(self->categories, category)[count];
}

static bool same_rule(const syntax_span *a, const syntax_span *b) {
    return a->rule && b->rule && strcmp(a->rule, b->rule) == 0;
}

// Where indentation means nothing, every node counts as being in column 0.
static size_t column_of(const mutator *self, const syntax_span *node) {
    if (!self->setup.grammar->indents) return 0;
    const char *line_break = memrchr(self->source.data, '\n', node->start);
    return line_break ? (size_t)(self->source.data + node->start - line_break - 1) : node->start;
}

// Appends the text of `node` as it would stand in the place of `place`.
static void append_moved(mutator *self, const syntax_span *node, const syntax_span *place) {
    append_reindented(&self->piece, syntax_text(node, self->source), column_of(self, node),
                      column_of(self, place));
}

void mutator_collect_donors(mutator *self) {
    for (int i = 0; i < DONORS_PER_PARENT; i++) {
        const syntax_span *node = mutator_pick_node(self, 0);
        category *known = category_of(self, node);
        if (!known || node->end - node->start > MAX_DONOR_LENGTH) continue;
        bool has_room = known->donor_count < DONORS_PER_RULE;
        ls_buffer *donor =
            &known->donors[has_room ? known->donor_count++ : mutator_below(self, DONORS_PER_RULE)];
        if (has_room) *donor = ls_buffer_make(self->meter);
        ls_buffer_clear(donor);
        append_reindented(donor, syntax_text(node, self->source), column_of(self, node), 0);
    }
}

// Appends a new subtree for the place of `node`, around `filler` if that is set.
static bool append_new(mutator *self, const syntax_span *node, lockstep_text filler) {
    const category *known = category_of(self, node);
    if (!known || !known->rule) return false;
    size_t names = 0;
    for (const syntax_span *before = node; before > self->tree.nodes && names < MAX_VISIBLE_NAMES;) {
        if (!((--before)->flags & SYNTAX_NAME) || !before->rule) continue;
        generator_push(self->setup.generator, before->rule, syntax_text(before, self->source));
        names++;
    }
    size_t size = mutator_below(self, 2 + mutator_below(self, 8)) + (filler.data ? 2 : 0);
    piece_order order = {known->rule, size, self->max_length, column_of(self, node), filler};
    lockstep_text text = generator_piece(self->setup.generator, self->random, &order);
    ls_buffer_append_text(&self->piece, text);
    return text.data != NULL;
}

static bool append_donor(mutator *self, const syntax_span *node) {
    category *known = category_of(self, node);
    if (!known || !known->donor_count) return false;
    ls_buffer *donor = &known->donors[mutator_below(self, known->donor_count)];
    append_reindented(&self->piece, ls_buffer_text(donor), 0, column_of(self, node));
    return true;
}

// A node other than `node` and of its rule, among those numbered from `first` to just before `after`.
static const syntax_span *pick_alike(mutator *self, const syntax_span *node, size_t first, size_t after) {
    size_t count = after - first;
    for (size_t i = 0, offset = mutator_below(self, count); i < count; i++) {
        const syntax_span *other = &self->tree.nodes[first + (offset + i) % count];
        if (other != node && same_rule(node, other)) return other;
    }
    return NULL;
}

static const syntax_span *pick_descendant(mutator *self, const syntax_span *node) {
    return node ? pick_alike(self, node, (size_t)(node - self->tree.nodes) + 1, node->after) : NULL;
}

bool mutate_regenerate(mutator *self) {
    const syntax_span *node = mutator_pick_node(self, 0);
    return node && mutator_select(self, node).length && append_new(self, node, ls_text(NULL, 0));
}

bool mutate_splice(mutator *self) {
    const syntax_span *node = mutator_pick_node(self, 0);
    return node && mutator_select(self, node).length && append_donor(self, node);
}

// The simplest values of a type, such as the empty ones, are where its boundaries lie.
bool mutate_simplify(mutator *self) {
    const syntax_span *node = mutator_pick_node(self, 0);
    const simplest_texts *row = self->setup.simplest;
    if (!node || !node->rule || !row) return false;
    while (row->rule && strcmp(row->rule, node->rule) != 0) row++;
    size_t count = 0;
    while (row->rule && row->texts[count]) count++;
    mutator_select(self, node);
    if (count) ls_buffer_append_string(&self->piece, row->texts[mutator_below(self, count)]);
    return count > 0;
}

bool mutate_wrap(mutator *self) {
    const syntax_span *node = mutator_pick_node(self, 0);
    return node && append_new(self, node, mutator_select(self, node));
}

// Makes two places equal, or equal but for case, which chance alone seldom does.
bool mutate_copy(mutator *self) {
    const syntax_span *node = mutator_pick_node(self, 0);
    const syntax_span *other = node ? pick_alike(self, node, 0, self->tree.node_count) : NULL;
    if (!other) return false;
    mutator_select(self, node);
    append_moved(self, other, node);
    if (other->flags & (SYNTAX_LITERAL | SYNTAX_NAME) && random_chance(self->random, 30))
        change_case(self->piece.data, self->piece.length, self->random);
    return true;
}

bool mutate_hoist(mutator *self) {
    const syntax_span *node = mutator_pick_node(self, 0);
    const syntax_span *inner = pick_descendant(self, node);
    if (!inner) return false;
    mutator_select(self, node);
    append_moved(self, inner, node);
    return true;
}

static bool append_times(mutator *self, lockstep_text text, size_t count) {
    if (text.length * count > self->max_length) return false;
    while (count--) ls_buffer_append_text(&self->piece, text);
    return true;
}

// Repeats what stands between a node and one of its descendants.
bool mutate_deepen(mutator *self) {
    const syntax_span *node = mutator_pick_node(self, 0);
    const syntax_span *inner = pick_descendant(self, node);
    if (!inner) return false;
    mutator_select(self, node);
    size_t count = random_chance(self->random, 70) ? 2 + mutator_below(self, 3) : mutator_draw_count(self);
    return append_times(self, ls_text_slice(self->source, node->start, inner->start), count) &&
           append_times(self, syntax_text(inner, self->source), 1) &&
           append_times(self, ls_text_slice(self->source, inner->end, node->end), count);
}

// What stands between `item` and a neighbour. An only item has none, and takes the usual one.
static lockstep_text separator_of(mutator *self, const syntax_span *item, ls_buffer *storage) {
    if (item->flags & SYNTAX_UNSEPARATED) return LS_TEXT("");
    size_t start = 0;
    size_t end = 0;
    syntax_item_extent(&self->tree, (size_t)(item - self->tree.nodes), &start, &end);
    if (end > item->end) return ls_text_slice(self->source, item->end, end);
    if (start < item->start) return ls_text_slice(self->source, start, item->start);
    if (!self->setup.grammar->indents || random_chance(self->random, 30)) return LS_TEXT(",");
    ls_buffer_append_byte(storage, '\n');
    ls_buffer_append_repeated(storage, ' ', column_of(self, item));
    return ls_buffer_text(storage);
}

static bool swap_with_next(mutator *self, const syntax_span *item) {
    const syntax_span *next = &self->tree.nodes[item->after];
    if (item->after == self->tree.node_count || next->parent != item->parent || !(next->flags & SYNTAX_ITEM))
        return false;
    self->end = next->end;
    append_moved(self, next, item);
    ls_buffer_append_text(&self->piece, ls_text_slice(self->source, item->end, next->start));
    append_moved(self, item, next);
    return true;
}

bool mutate_list(mutator *self) {
    const syntax_span *item = mutator_pick_node(self, SYNTAX_ITEM);
    if (!item) return false;
    lockstep_text text = mutator_select(self, item);
    size_t way = mutator_below(self, 100);
    if (way < 20) {
        syntax_item_extent(&self->tree, (size_t)(item - self->tree.nodes), &self->start, &self->end);
        return true;
    }
    if (way < 40) return swap_with_next(self, item);

    // The child is not built yet, so its buffer is free.
    ls_buffer_clear(&self->child);
    lockstep_text separator = separator_of(self, item, &self->child);
    for (size_t count = way < 44 ? mutator_draw_count(self) : 1; count > 0; count--) {
        if (!append_times(self, text, 1) || !append_times(self, separator, 1) ||
            self->piece.length > self->max_length)
            return false;
    }
    if (way < 60) return append_times(self, text, 1);
    return way < 75 ? append_donor(self, item) : append_new(self, item, ls_text(NULL, 0));
}
