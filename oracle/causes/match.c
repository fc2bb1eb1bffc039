#include "causes/match.h"

// Holes side by side can share a text out in very many ways. Real matches take a few steps for each hole.
enum { MAX_STEPS = 1000 };

typedef struct matcher {
    const pattern *wanted;
    lockstep_text text;
    const syntax *tree;
    size_t steps;
} matcher;

// The first of `count` spans in source order that starts at or after `at`.
static size_t first_from(const syntax_span *spans, size_t count, size_t at) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (spans[middle].start < at) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static bool is_space_between_tokens(const matcher *self, size_t at) {
    if (at == self->text.length || self->text.data[at] != ' ') return false;
    size_t next = first_from(self->tree->tokens, self->tree->token_count, at + 1);
    return next == 0 || self->tree->tokens[next - 1].end <= at;
}

static bool fills(const matcher *self, const hole *place, const syntax_span *node) {
    if (place->rule) return node->rule && strcmp(node->rule, place->rule) == 0;
    lockstep_text example = ls_text_slice(self->wanted->example.input, place->start, place->end);
    return node->flags & SYNTAX_LITERAL &&
           literal_sort(syntax_text(node, self->text)) == literal_sort(example);
}

// The example from just after the hole before `index`, against the text from `at`.
static bool matches_from(matcher *self, size_t index, size_t at) {
    const pattern *wanted = self->wanted;
    lockstep_text example = wanted->example.input;
    size_t end = index < wanted->hole_count ? wanted->holes[index].start : example.length;
    for (size_t next = index ? wanted->holes[index - 1].end : 0; next < end; at++) {
        if (at < self->text.length && self->text.data[at] == example.data[next]) {
            next++;
        } else if (!is_space_between_tokens(self, at)) {
            return false;
        }
    }
    while (is_space_between_tokens(self, at)) at++;
    if (index == wanted->hole_count) return at == self->text.length;
    const syntax_span *nodes = self->tree->nodes;
    for (size_t i = first_from(nodes, self->tree->node_count, at);
         i < self->tree->node_count && nodes[i].start == at && self->steps++ < MAX_STEPS; i++)
        if (nodes[i].end <= self->text.length && fills(self, &wanted->holes[index], &nodes[i]) &&
            matches_from(self, index + 1, nodes[i].end))
            return true;
    return false;
}

bool pattern_matches(const pattern *self, const request *asked, const syntax *tree) {
    request rest = *asked;
    rest.input = self->example.input;
    return request_equal(&rest, &self->example) &&
           matches_from(&(matcher){self, asked->input, tree, 0}, 0, 0);
}

size_t pattern_find(const pattern *self, lockstep_text input, const syntax *tree) {
    for (size_t i = tree->node_count; i-- > 0;) {
        const syntax_span *node = &tree->nodes[i];
        matcher within = {self, ls_text_slice(input, 0, node->end), tree, 0};
        // An example with no holes may be a mere fragment, such as one token.
        if (self->hole_count ? matches_from(&within, 0, node->start)
                             : ls_text_holds(syntax_text(node, input), self->example.input))
            return i;
    }
    return SIZE_MAX;
}
