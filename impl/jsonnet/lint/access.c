// Rewrites each access (an index or a call) as a union. Selecting from a value gives its parts, and selecting
// from a union or a sum gives the union of selecting from its inputs. Each selection is made once, and has a
// cell that stays empty until it is finished, so a cycle contributes nothing.
#include "jsonnet/lint/types.h"

#include <stdlib.h>

// A selection in progress. They form a stack, since one may wait for any number of others.
typedef struct selection {
    uint32_t from, selector;
    uint32_t cell;
    uint32_t asked;      // how many other selections it has asked for
    size_t first_result; // in `results`
} selection;

typedef struct resolver {
    jlint_graph *graph;
    jlint_table made;
    JLINT_LIST(selection) stack;
    JLINT_LIST(uint32_t) results; // what each selection on the stack has gathered
} resolver;

static void gather(resolver *self, uint32_t cell) {
    jlint_step(self->graph->linter, 2);
    JLINT_PUSH(self->graph->linter, self->results) = cell;
}

static bool gather_parts(resolver *self, uint32_t value, uint32_t selector) {
    const jlint_graph *graph = self->graph;
    uint32_t last = jlint_last_part(graph, value, selector);
    for (uint32_t at = last; at; at = graph->parts.items[at - 1].earlier)
        gather(self, graph->parts.items[at - 1].cell);
    return last;
}

static void select_from_value(resolver *self, uint32_t value, uint32_t selector) {
    const jlint_graph *graph = self->graph;
    jlint_cell cell = graph->cells.items[value];
    if (selector == JLINT_EVERY_PART) {
        for (size_t i = cell.first; i < cell.first + cell.count; i++) {
            jlint_part part = graph->parts.items[i];
            if (part.cell && part.selector != JLINT_RESULT) gather(self, part.cell);
        }
    } else if (!gather_parts(self, value, selector) && selector != JLINT_RESULT) {
        gather_parts(self, value, selector < JLINT_TRACKED_ITEMS ? JLINT_OTHER_ITEMS : JLINT_OTHER_FIELDS);
    }
    bool picks_character = selector < JLINT_TRACKED_ITEMS || selector == JLINT_EVERY_PART;
    if (picks_character && graph->types.items[cell.type].kinds & JLINT_IS_STRING)
        gather(self, JLINT_A_STRING);
}

// Gathers the selection's cell: now if it has one, and otherwise when it leaves the stack.
static void ask(resolver *self, uint32_t from, uint32_t selector) {
    jlint_graph *graph = self->graph;
    uint32_t *made = jlint_table_slot(graph->linter, &self->made, from, selector);
    if (*made) {
        gather(self, *made);
        return;
    }
    *made = jlint_new_cell(graph);
    JLINT_PUSH(graph->linter, self->stack) =
        (selection){from, selector, *made, .first_result = self->results.count};
    if (graph->cells.items[from].role == JLINT_VALUE) select_from_value(self, from, selector);
}

static int compare_cells(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Gives `cell` the inputs gathered from `first` on, in order and once each. JLINT_ANY absorbs the others
// only if it came twice.
static void take_results(resolver *self, uint32_t cell, size_t first) {
    jlint_graph *graph = self->graph;
    size_t count = self->results.count - first, start = graph->inputs.count;
    if (!count) return;
    uint32_t *results = self->results.items + first;
    qsort(results, count, sizeof *results, compare_cells);
    if (count > 1 && results[1] == JLINT_ANY) count = 1;
    for (size_t i = 0; i < count; i++)
        if (!i || results[i] != results[i - 1]) JLINT_PUSH(graph->linter, graph->inputs) = results[i];
    graph->cells.items[cell].first = (uint32_t)start;
    graph->cells.items[cell].count = (uint32_t)(graph->inputs.count - start);
    self->results.count = first;
}

// A union of one cell is replaced by that cell. For a[0] to a[4], the reference files the replacement under
// a[i], whose type from then on is that of the one item.
static void finish(resolver *self) {
    jlint_graph *graph = self->graph;
    selection done = self->stack.items[--self->stack.count];
    take_results(self, done.cell, done.first_result);
    if (graph->cells.items[done.cell].count == 1) {
        done.cell = graph->inputs.items[graph->cells.items[done.cell].first];
        uint32_t selector = done.selector < JLINT_TRACKED_ITEMS ? JLINT_EVERY_PART : done.selector;
        *jlint_table_slot(graph->linter, &self->made, done.from, selector) = done.cell;
    }
    gather(self, done.cell);
}

static uint32_t take_last_result(resolver *self) {
    return self->results.items[--self->results.count];
}

static void advance(resolver *self) {
    const jlint_graph *graph = self->graph;
    selection *top = &self->stack.items[self->stack.count - 1];
    jlint_cell from = graph->cells.items[top->from];
    uint32_t asked = top->asked++;
    if (from.role == JLINT_ACCESS && asked == 0)
        ask(self, graph->inputs.items[from.first], from.selector);
    else if (from.role == JLINT_ACCESS && asked == 1)
        ask(self, take_last_result(self), top->selector);
    else if (from.role <= JLINT_SUM && asked < from.count)
        ask(self, graph->inputs.items[from.first + asked], top->selector);
    else
        finish(self);
}

void jlint_resolve_accesses(jlint_graph *self) {
    resolver state = {.graph = self};
    for (size_t i = 0, count = self->cells.count; i < count; i++) {
        jlint_cell access = self->cells.items[i];
        if (access.role != JLINT_ACCESS) continue;
        ask(&state, self->inputs.items[access.first], access.selector);
        while (state.stack.count) advance(&state);
        self->inputs.items[access.first] = take_last_result(&state);
        self->cells.items[i].role = JLINT_UNION;
    }
    jlint_release(self->linter, state.made.entries);
}
