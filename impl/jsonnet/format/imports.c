// Sorting the imports at the top of a file. Each gets a `local` of its own, and takes along the
// comment that ends its line. A blank line, or a comment on its own line, separates groups.
#include "jsonnet/format/document.h"
#include "jsonnet/format/quicksort.h"

typedef struct import {
    jfmt_part *local;
    jfmt_gap after; // the rest of its line
} import;

static bool only_imports(const jfmt_part *statement) {
    if (statement->kind != JFMT_LOCAL) return false;
    for (size_t i = 1; i < statement->count; i += 2) {
        const jfmt_part *binding = statement->parts[i], *value = binding->parts[3];
        if (binding->parts[1] || value->kind != JFMT_KEYWORD || !ls_text_is(value->parts[0]->text, "import"))
            return false;
    }
    return true;
}

// Takes from `gap` what finishes the line before it. Blank lines stay with the remainder.
static jfmt_gap take_line(jfmt *self, jfmt_gap *gap) {
    jfmt_gap line = {gap->fillers, 0}, rest = {0};
    while (line.count < gap->count && line.fillers[line.count++].kind == JFMT_INLINE) continue;
    if (line.count) {
        jfmt_filler *last = &line.fillers[line.count - 1];
        rest = (jfmt_gap){jfmt_allocate(self, 2 * gap->count, sizeof *last), 0};
        if (last->blanks)
            rest.fillers[rest.count++] =
                (jfmt_filler){.kind = JFMT_LINE_END, .blanks = last->blanks, .indent = last->indent};
        last->blanks = 0;
    }
    for (size_t i = line.count; i < gap->count; i++) {
        jfmt_filler filler = gap->fillers[i];
        bool at_line_start = rest.count && rest.fillers[rest.count - 1].kind != JFMT_INLINE;
        if (filler.kind == JFMT_PARAGRAPH && !at_line_start)
            rest.fillers[rest.count++] = (jfmt_filler){.kind = JFMT_LINE_END, .indent = filler.indent};
        if (filler.kind == JFMT_LINE_END && at_line_start) filler.kind = JFMT_PARAGRAPH;
        rest.fillers[rest.count++] = filler;
    }
    *gap = rest;
    jfmt_end_line(self, &line);
    return line;
}

static bool has_repeated_name(jfmt *self, const import *imports, jfmt_keyed *order, size_t count) {
    jfmt_step(self, count);
    for (size_t i = 0; i < count; i++) order[i] = (jfmt_keyed){imports[i].local->parts[1]->parts[0]->text, i};
    jfmt_quicksort(order, count);
    for (size_t i = 1; i < count; i++)
        if (ls_text_equal(order[i - 1].key, order[i].key)) return true;
    return false;
}

// Writes one group to `statements`. Its first starts with `gap`, and the gap after its last is returned.
static jfmt_gap write_group(jfmt *self, const import *imports, size_t count, jfmt_gap gap,
                            jfmt_part **statements) {
    jfmt_keyed *order = jfmt_allocate(self, count, sizeof *order);
    bool order_matters = has_repeated_name(self, imports, order, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (jfmt_keyed){jfmt_string_contents(imports[i].local->parts[1]->parts[3]->parts[1]), i};
    if (!order_matters) jfmt_quicksort(order, count);
    for (size_t i = 0; i < count; i++) {
        statements[i] = imports[order[i].index].local;
        statements[i]->parts[0]->gap = gap;
        gap = imports[order[i].index].after;
    }
    return gap;
}

// Makes an import of each binding in `local`, and returns their number.
static size_t split_local(jfmt *self, const jfmt_part *local, jfmt_part *next, import *imports) {
    size_t count = local->count / 2;
    for (size_t i = 0; i < count; i++) {
        jfmt_part *single = jfmt_new_group(self, JFMT_LOCAL, 3);
        single->parts[0] = jfmt_new_token(self, LS_TEXT("local"), JFMT_SPACED);
        single->parts[1] = *jfmt_item(local, i);
        single->parts[2] = *jfmt_comma(local, i);
        single->parts[2]->text = LS_TEXT(";");
        jfmt_part *following = jfmt_first_token(i + 1 < count ? *jfmt_item(local, i + 1) : next);
        imports[i] = (import){single, take_line(self, &following->gap)};
    }
    return count;
}

void jfmt_sort_imports(jfmt *self) {
    jfmt_part *old = self->root;
    size_t locals = 0, count = 0;
    for (; old->kind == JFMT_SEQUENCE && only_imports(old->parts[locals]); locals++)
        count += old->parts[locals]->count / 2;
    if (!locals) return;

    self->root = jfmt_new_group(self, JFMT_SEQUENCE, count + old->count - locals);
    jfmt_part **statements = self->root->parts;
    memcpy(statements + count, old->parts + locals, (old->count - locals) * sizeof(jfmt_part *));
    import *group = jfmt_allocate(self, count, sizeof *group);
    jfmt_gap gap = jfmt_first_token(old)->gap;
    for (size_t i = 0, size = 0; i < locals; i++) {
        size += split_local(self, old->parts[i], old->parts[i + 1], group + size);
        jfmt_gap remainder = jfmt_first_token(old->parts[i + 1])->gap;
        if (i + 1 < locals && !remainder.count) continue;
        jfmt_end_line(self, &remainder);
        gap = jfmt_join_gaps(self, write_group(self, group, size, gap, statements), remainder);
        statements += size;
        size = 0;
    }
    jfmt_first_token(*statements)->gap = gap;
    jfmt_first_token(self->root)->flags = JFMT_FIRST;
}
