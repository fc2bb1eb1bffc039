#include "gen/edit.h"
#include "model/text.h"
#include "reduce/edits.h"

// Where a tree is larger, it is the edits near its root that pay.
enum { MAX_EDITS = 2000, MAX_VALUES = 60, MAX_ALIKE = 200, MAX_LITERAL_GROWTH = 64, MAX_GROWTH = 16000 };

static bool has_rule(const syntax_span *node, const char *rule) {
    return node->rule && rule && strcmp(node->rule, rule) == 0;
}

static size_t width(const syntax_span *node) {
    return node->end - node->start;
}

// Where lines are indented, those of a part that moves must move with it.
static void propose_hoist(draft *self, const syntax_span *replaced, const syntax_span *heir) {
    lockstep_text text = syntax_text(heir, self->text);
    propose(self, replaced->start, replaced->end, text);
    if (!memchr(text.data, '\n', text.length)) return;
    ls_buffer moved = harness_buffer();
    append_reindented(&moved, text, text_column(self->text, heir->start),
                      text_column(self->text, replaced->start));
    propose(self, replaced->start, replaced->end, arena_take(&self->arena, &moved));
}

// The nearest descendants that could stand in place of node `index`. Returns the widest, or 0.
static size_t visit_heirs(draft *self, size_t index, const syntax_span *replaced) {
    const syntax_span *nodes = self->tree.nodes;
    size_t widest = 0;
    for (size_t i = index + 1; i < nodes[index].after;) {
        if (!has_rule(&nodes[i], nodes[index].rule) || width(&nodes[i]) == width(&nodes[index])) {
            i++;
            continue;
        }
        if (replaced) propose_hoist(self, replaced, &nodes[i]);
        if (!widest || width(&nodes[i]) > width(&nodes[widest])) widest = i;
        i = nodes[i].after;
    }
    return widest;
}

// A long chain shrinks in few steps if heirs 2, 4, 8... levels down are tried first.
static void hoist_from_afar(draft *self, size_t index) {
    size_t far[sizeof(size_t) * 8];
    size_t count = 0;
    for (size_t at = index, depth = 1; (at = visit_heirs(self, at, NULL)); depth++)
        if (depth > 1 && (depth & (depth - 1)) == 0) far[count++] = at;
    const syntax_span *node = &self->tree.nodes[index];
    while (count > 0) propose_hoist(self, node, &self->tree.nodes[far[--count]]);
}

void hoist_children(draft *self) {
    for (size_t i = 0; i < self->tree.node_count && self->edits.count < MAX_EDITS; i++) {
        const syntax_span *node = &self->tree.nodes[i];
        if (node->parent == SYNTAX_NO_PARENT)
            propose(self, 0, self->text.length, syntax_text(node, self->text));
        hoist_from_afar(self, i);
        visit_heirs(self, i, node);
    }
}

void drop_items(draft *self) {
    const syntax_span *nodes = self->tree.nodes;
    size_t total = self->tree.node_count;
    size_t *starts = ls_arena_array(&self->arena, total, sizeof *starts);
    size_t *ends = ls_arena_array(&self->arena, total, sizeof *ends);
    // Index `total` stands for the top level.
    for (size_t step = 0; step <= total && self->edits.count < MAX_EDITS; step++) {
        size_t count = 0;
        size_t first_start = 0;
        size_t previous_end = 0;
        for (size_t i = step; i < (step ? nodes[step - 1].after : total); i = nodes[i].after) {
            if (!(nodes[i].flags & SYNTAX_ITEM)) continue;
            if (count == 0) syntax_item_extent(&self->tree, i, &first_start, &previous_end);
            if (count == 0) propose_cut(self, first_start, previous_end);
            // Each later item goes with the separator before it.
            starts[count] = count ? ends[count - 1] : nodes[i].start;
            ends[count++] = nodes[i].end;
        }
        if (count < 2) continue;
        propose_cut(self, starts[0], ends[count - 1]);
        propose_runs(self, starts + 1, ends + 1, count - 1);
    }
}

void use_simplest(draft *self) {
    for (size_t i = 0; i < self->tree.node_count && self->edits.count < MAX_EDITS; i++) {
        const syntax_span *node = &self->tree.nodes[i];
        for (const char *const *text = texts_of_rule(self->lang->simplest, node->rule); *text; text++)
            propose(self, node->start, node->end, ls_text_of(*text));
    }
}

// A grammar does not say which of its parts are names. Where two are equal, that may be what matters, so all
// parts with one text get the simplest of their rule together.
void use_simplest_alike(draft *self) {
    const syntax_span *nodes = self->tree.nodes;
    size_t count = self->lang->run || self->tree.node_count > MAX_ALIKE ? 0 : self->tree.node_count;
    for (size_t i = 0; i < count; i++) {
        const char *simplest = *texts_of_rule(self->lang->simplest, nodes[i].rule);
        lockstep_text text = syntax_text(&nodes[i], self->text);
        if (!simplest || ls_text_is(text, simplest)) continue;
        ls_buffer changed = harness_buffer();
        size_t copied = 0;
        size_t uses = 0;
        for (size_t k = 0; k < count; k++) {
            if (nodes[k].start < copied || !ls_text_equal(syntax_text(&nodes[k], self->text), text)) continue;
            ls_buffer_append_text(&changed, ls_text_slice(self->text, copied, nodes[k].start));
            ls_buffer_append_string(&changed, simplest);
            copied = nodes[k].end;
            uses++;
        }
        ls_buffer_append_text(&changed, ls_text_slice(self->text, copied, self->text.length));
        if (uses > 1) propose_whole(self, &changed);
        ls_buffer_free(&changed);
    }
}

static bool is_one_literal(draft *self, lockstep_text text) {
    syntax tree = {0};
    language_parse(self->lang, self->parser, text, &tree);
    bool is_literal = false;
    for (size_t i = 0; i < tree.node_count; i++)
        is_literal |= tree.nodes[i].flags & SYNTAX_LITERAL && width(&tree.nodes[i]) == text.length;
    syntax_free(&tree);
    return is_literal;
}

static bool holds_literal(const syntax *tree, size_t index) {
    for (size_t i = index; i < tree->nodes[index].after; i++)
        if (tree->nodes[i].flags & SYNTAX_LITERAL) return true;
    return false;
}

// A name from the context is spelled out even if that is long, since only then can its value shrink.
void use_values(draft *self) {
    if (!self->whole || !self->lang->value_of) return;
    for (size_t i = 0; i < self->tree.node_count && i < MAX_VALUES; i++) {
        const syntax_span *node = &self->tree.nodes[i];
        lockstep_text value = self->lang->value_of(self->parser, self->whole, node, &self->arena);
        if (!value.data || value.length > width(node) + MAX_GROWTH) continue;
        propose(self, node->start, node->end, value);
        last_edit(self)->may_grow =
            !holds_literal(&self->tree, i) ||
            (!(node->flags & SYNTAX_LITERAL) && value.length <= width(node) + MAX_LITERAL_GROWTH &&
             is_one_literal(self, value));
    }
}

static bool holds_name(const syntax *tree, size_t index) {
    for (size_t i = index; i < tree->nodes[index].after; i++)
        if (tree->nodes[i].flags & SYNTAX_NAME) return true;
    return false;
}

// A name that the input itself binds has no value on its own. But what it is bound to stands somewhere in the
// text, so each other part is tried in its place.
void inline_names(draft *self) {
    const syntax_span *nodes = self->tree.nodes;
    size_t count = self->tree.node_count < MAX_VALUES ? self->tree.node_count : MAX_VALUES;
    for (size_t use = 1; use < count; use++) {
        if (nodes[use].flags & SYNTAX_NAME || !holds_name(&self->tree, use) ||
            holds_literal(&self->tree, use))
            continue;
        for (size_t other = 1; other < count; other++) {
            bool is_apart = nodes[other].end <= nodes[use].start || nodes[other].start >= nodes[use].end;
            if (!is_apart || !has_rule(&nodes[other], nodes[use].rule)) continue;
            lockstep_text text = ls_arena_text(&self->arena, syntax_text(&nodes[other], self->text));
            propose(self, nodes[use].start, nodes[use].end, text);
            last_edit(self)->may_grow = !holds_name(&self->tree, other) || holds_literal(&self->tree, other);
        }
    }
}

// Two cases that differ only in the order of their operands come to be one.
void swap_neighbours(draft *self) {
    const syntax_span *nodes = self->tree.nodes;
    for (size_t i = 0; i < self->tree.node_count && i < MAX_VALUES; i++) {
        const syntax_span *next = &nodes[nodes[i].after];
        if (nodes[i].after == self->tree.node_count || next->parent != nodes[i].parent ||
            !has_rule(next, nodes[i].rule))
            continue;
        ls_buffer swapped = harness_buffer();
        ls_buffer_append_text(&swapped, syntax_text(next, self->text));
        ls_buffer_append_text(&swapped, ls_text_slice(self->text, nodes[i].end, next->start));
        ls_buffer_append_text(&swapped, syntax_text(&nodes[i], self->text));
        propose(self, nodes[i].start, next->end, arena_take(&self->arena, &swapped));
    }
}

static bool is_name(const draft *self, size_t index, lockstep_text name) {
    const syntax_span *node = &self->tree.nodes[index];
    return node->flags & SYNTAX_NAME && ls_text_equal(syntax_text(node, self->text), name);
}

// Whether a node before `end` has that name.
static bool is_used(const draft *self, lockstep_text name, size_t end) {
    for (size_t i = 0; i < end; i++)
        if (is_name(self, i, name)) return true;
    return false;
}

// Each name becomes the first letter that is free.
void rename_names(draft *self) {
    char letter = 'a';
    while (letter < 'z' && is_used(self, ls_text(&letter, 1), self->tree.node_count)) letter++;
    for (size_t i = 0; i < self->tree.node_count && i < MAX_EDITS; i++) {
        lockstep_text name = syntax_text(&self->tree.nodes[i], self->text);
        if (!is_name(self, i, name) || is_used(self, name, i)) continue;
        ls_buffer renamed = harness_buffer();
        size_t copied = 0;
        for (size_t k = i; k < self->tree.node_count; k++) {
            if (!is_name(self, k, name) || self->tree.nodes[k].start < copied) continue;
            ls_buffer_append_text(&renamed, ls_text_slice(self->text, copied, self->tree.nodes[k].start));
            ls_buffer_append_byte(&renamed, letter);
            copied = self->tree.nodes[k].end;
        }
        ls_buffer_append_text(&renamed, ls_text_slice(self->text, copied, self->text.length));
        propose_whole(self, &renamed);
    }
}
