#include "gen/syntax.h"

#include "base/utf8.h"

#include <stdlib.h>

void syntax_add(syntax *self, size_t start, size_t end, const char *rule, unsigned flags) {
    // Until syntax_finish, `after` keeps the order of arrival.
    syntax_span span = {start, end, rule, flags, SYNTAX_NO_PARENT, self->storage.length};
    if (start < end) ls_buffer_append(&self->storage, &span, sizeof span);
}

static syntax_span *stored(const syntax *self, size_t *count) {
    *count = self->storage.length / sizeof(syntax_span);
    return (syntax_span *)(void *)self->storage.data;
}

size_t syntax_plain_token_end(lockstep_text source, size_t start) {
    const char *text = source.data;
    size_t end = start + 1;
    if (ls_is_word_byte(text[start])) {
        while (end < source.length &&
               (ls_is_word_byte(text[end]) || (text[end] == '.' && ls_is_digit(text[start]))))
            end++;
        return end;
    }
    if (text[start] == '"' || text[start] == '\'') {
        while (end < source.length && text[end] != text[start] && text[end] != '\n')
            end += text[end] == '\\' && text[start] == '"' ? 2 : 1;
        if (end < source.length && text[end] == text[start]) return end + 1;
    }
    return start + ls_utf8_decode(text + start, source.length - start).length;
}

static void add_plain_tokens(syntax *self, lockstep_text source) {
    for (size_t at = 0; at < source.length;) {
        size_t end = syntax_plain_token_end(source, at);
        char first = source.data[at];
        if (first != ' ' && first != '\t' && first != '\r' && first != '\n')
            syntax_add(self, at, end, NULL, SYNTAX_TOKEN);
        at = end;
    }
}

// Nodes before tokens, then by position, outermost first.
static int compare_spans(const void *left, const void *right) {
    const syntax_span *a = left;
    const syntax_span *b = right;
    if ((a->flags ^ b->flags) & SYNTAX_TOKEN) return a->flags & SYNTAX_TOKEN ? 1 : -1;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    if (a->end != b->end) return a->end > b->end ? -1 : 1;
    return (a->after > b->after) - (a->after < b->after);
}

// Links the nodes among `spans`, moving those that are kept to the front. Returns how many those are.
static size_t link_nodes(syntax_span *spans, size_t count, size_t source_length) {
    size_t kept = 0;
    int open = SYNTAX_NO_PARENT;
    for (size_t i = 0; i < count && !(spans[i].flags & SYNTAX_TOKEN); i++) {
        syntax_span span = spans[i];
        for (; open != SYNTAX_NO_PARENT && spans[open].end <= span.start; open = spans[open].parent)
            spans[open].after = kept;
        if (span.end > (open == SYNTAX_NO_PARENT ? source_length : spans[open].end)) continue;
        span.parent = open;
        open = (int)kept;
        spans[kept++] = span;
    }
    for (; open != SYNTAX_NO_PARENT; open = spans[open].parent) spans[open].after = kept;
    return kept;
}

void syntax_finish(syntax *self, lockstep_text source) {
    size_t count = 0;
    syntax_span *spans = stored(self, &count);
    bool has_tokens = false;
    for (size_t i = 0; i < count; i++) has_tokens |= (spans[i].flags & SYNTAX_TOKEN) != 0;
    if (count) qsort(spans, count, sizeof *spans, compare_spans);
    if (!has_tokens) add_plain_tokens(self, source);

    spans = stored(self, &count);
    size_t kept = self->node_count = link_nodes(spans, count, source.length);
    size_t covered = 0;
    for (size_t i = kept; i < count; i++) {
        if (!(spans[i].flags & SYNTAX_TOKEN) || spans[i].start < covered || spans[i].end > source.length)
            continue;
        covered = spans[i].end;
        spans[kept++] = spans[i];
    }
    self->storage.length = kept * sizeof *spans;
    self->nodes = spans;
    self->tokens = spans ? spans + self->node_count : NULL;
    self->token_count = kept - self->node_count;
}

void syntax_item_extent(const syntax *self, size_t index, size_t *start, size_t *end) {
    const syntax_span *item = &self->nodes[index];
    *start = item->start;
    *end = item->end;
    if (item->flags & SYNTAX_UNSEPARATED) return;
    if (item->after < self->node_count) {
        const syntax_span *next = &self->nodes[item->after];
        if (next->parent == item->parent && next->flags & SYNTAX_ITEM) {
            *end = next->start;
            return;
        }
    }
    // The node just before this one is its parent, or lies within its previous sibling.
    int previous = (int)index - 1;
    if (previous == item->parent) return;
    while (self->nodes[previous].parent != item->parent) previous = self->nodes[previous].parent;
    if (self->nodes[previous].flags & SYNTAX_ITEM) *start = self->nodes[previous].end;
}

void syntax_clear(syntax *self) {
    ls_buffer_clear(&self->storage);
    *self = (syntax){.storage = self->storage};
}

void syntax_free(syntax *self) {
    ls_buffer_free(&self->storage);
    syntax_clear(self);
}
