// Gives every cell its type. Cells that feed each other share one, so the graph is cut into its strongly
// connected components (Kosaraju's algorithm), and each takes the union of what flows into it.
//
// An object type names a set of fields. In the reference, a union adopts the set of the first object that it
// meets and adds the others' fields to that very set, so they show in every type that shares it. Here those
// merges are only noted, in order, for fields.c.
#include "jsonnet/lint/types.h"

// The edges that leave cell i are `targets[starts[i]]` up to `targets[starts[i + 1]]`.
typedef struct edges {
    uint32_t *starts, *targets;
} edges;

typedef struct visit {
    uint32_t cell, next_edge;
} visit;

// A depth-first search, which lists the cells: downwards as it leaves them, and upwards as it enters them.
typedef struct search {
    edges edges;
    visit *stack;
    uint32_t *origins; // where the search that found each cell began, plus one
    uint32_t *order;
    size_t count;
    bool is_upwards;
} search;

static size_t count_inputs(jlint_cell cell) {
    return cell.role == JLINT_VALUE ? 0 : cell.count;
}

// From each cell to its inputs, or the other way. Either way they are in the order of the cells that have
// them.
static edges list_edges(const jlint_graph *graph, bool reversed) {
    size_t count = graph->cells.count;
    jlint_step(graph->linter, count + graph->inputs.count);
    edges list = {jlint_new_block(graph->linter, count + 2, sizeof(uint32_t)),
                  jlint_new_block(graph->linter, graph->inputs.count, sizeof(uint32_t))};
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        for (uint32_t cell = 0; cell < count; cell++) {
            for (size_t i = 0; i < count_inputs(graph->cells.items[cell]); i++) {
                uint32_t input = graph->inputs.items[graph->cells.items[cell].first + i];
                uint32_t source = reversed ? input : cell;
                if (is_filling)
                    list.targets[list.starts[source + 1]++] = reversed ? cell : input;
                else
                    list.starts[source + 2]++;
            }
        }
        for (size_t i = 2; !is_filling && i < count + 2; i++) list.starts[i] += list.starts[i - 1];
    }
    return list;
}

static search new_search(const jlint_graph *graph, bool is_upwards) {
    size_t count = graph->cells.count;
    return (search){.edges = list_edges(graph, is_upwards),
                    .stack = jlint_new_block(graph->linter, count, sizeof(visit)),
                    .origins = jlint_new_block(graph->linter, count, sizeof(uint32_t)),
                    .order = jlint_new_block(graph->linter, count, sizeof(uint32_t)),
                    .is_upwards = is_upwards};
}

// Its order stays.
static void end_search(jlint *linter, const search *self) {
    jlint_release(linter, self->edges.starts);
    jlint_release(linter, self->edges.targets);
    jlint_release(linter, self->stack);
    jlint_release(linter, self->origins);
}

static void search_from(search *self, uint32_t origin) {
    size_t depth = 0;
    for (uint32_t cell = origin;;) {
        if (!self->origins[cell]) {
            self->origins[cell] = origin + 1;
            if (self->is_upwards) self->order[self->count++] = cell;
            self->stack[depth++] = (visit){cell, self->edges.starts[cell]};
        }
        for (;
             depth && self->stack[depth - 1].next_edge == self->edges.starts[self->stack[depth - 1].cell + 1];
             depth--)
            if (!self->is_upwards) self->order[self->count++] = self->stack[depth - 1].cell;
        if (!depth) return;
        cell = self->edges.targets[self->stack[depth - 1].next_edge++];
    }
}

static bool have_same_parameters(jlint *linter, const jlint_type *a, const jlint_type *b) {
    if (!a->parameters || !b->parameters || a->most_arguments != b->most_arguments) return false;
    if (a->parameters == b->parameters) return true;
    jlint_step(linter, a->most_arguments);
    for (size_t i = 0; i < a->most_arguments; i++)
        if (a->parameters[i].name != b->parameters[i].name ||
            a->parameters[i].optional != b->parameters[i].optional)
            return false;
    return true;
}

static void unite_functions(jlint *linter, jlint_type *type, const jlint_type *other) {
    bool is_first = !(type->kinds & JLINT_IS_FUNCTION);
    type->parameters = is_first || have_same_parameters(linter, type, other) ? other->parameters : NULL;
    if (is_first || other->fewest_arguments < type->fewest_arguments)
        type->fewest_arguments = other->fewest_arguments;
    if (is_first || other->most_arguments > type->most_arguments)
        type->most_arguments = other->most_arguments;
}

static void unite(jlint_graph *self, jlint_type *type, const jlint_type *other) {
    if (other->kinds & JLINT_IS_FUNCTION) unite_functions(self->linter, type, other);
    if (other->kinds & JLINT_IS_OBJECT) {
        if (!type->field_set) type->field_set = other->field_set;
        if (type->field_set != other->field_set)
            JLINT_PUSH(self->linter, self->merges) = (jlint_merge){type->field_set, other->field_set};
        type->has_other_fields |= other->has_other_fields;
    }
    type->kinds |= other->kinds;
}

// The empty type, for a cell of the component that is being solved.
static const jlint_type *type_of_input(const jlint_graph *self, jlint_cell cell, size_t index) {
    return &self->types.items[self->cells.items[self->inputs.items[cell.first + index]].type];
}

static void solve_component(jlint_graph *self, const uint32_t *members, size_t count) {
    jlint_cell *first = &self->cells.items[members[0]];
    if (first->role == JLINT_VALUE) return;

    // Most cells only pass a type on.
    if (count == 1 && first->count == 1) {
        first->type = self->cells.items[self->inputs.items[first->first]].type;
        return;
    }
    jlint_type type = {0};
    for (size_t i = 0; i < count; i++) {
        jlint_cell cell = self->cells.items[members[i]];
        // A sum of two objects starts a set of its own.
        if (cell.role == JLINT_SUM && !type.field_set &&
            type_of_input(self, cell, 0)->kinds & type_of_input(self, cell, 1)->kinds & JLINT_IS_OBJECT)
            type.field_set = members[i];
        for (size_t input = 0; input < cell.count; input++)
            unite(self, &type, type_of_input(self, cell, input));
    }
    for (size_t i = 0; i < count; i++) self->cells.items[members[i]].type = (uint32_t)self->types.count;
    JLINT_PUSH(self->linter, self->types) = type;
}

void jlint_solve(jlint_graph *self) {
    size_t count = self->cells.count;
    search down = new_search(self, false);
    for (uint32_t cell = 0; cell < count; cell++) search_from(&down, cell);
    end_search(self->linter, &down);
    search up = new_search(self, true);
    for (size_t i = count; i--;) search_from(&up, down.order[i]);

    // Each search upwards found one component, and the later ones feed the earlier.
    for (size_t end = count, first; end; end = first) {
        for (first = end - 1; up.origins[up.order[first]] != up.order[first] + 1;) first--;
        solve_component(self, up.order + first, end - first);
    }
    end_search(self->linter, &up);
}
