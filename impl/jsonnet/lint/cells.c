// Gives each term a cell that says where its value comes from.
#include "jsonnet/lint/types.h"

// In steps. A cell is dear, so that the allowance bounds memory as well as time.
enum { CELL_COST = 12 };

// Up to this many, a value's parts are searched without the table.
enum { FEW_PARTS = 16 };

uint32_t jlint_new_cell(jlint_graph *self) {
    jlint_step(self->linter, CELL_COST);
    uint32_t number = (uint32_t)self->cells.count;
    JLINT_PUSH(self->linter, self->cells) = (jlint_cell){.alias = number};
    return number;
}

void jlint_set_value(jlint_graph *self, uint32_t cell, jlint_type type) {
    self->cells.items[cell] = (jlint_cell){.role = JLINT_VALUE,
                                           .first = (uint32_t)self->parts.count,
                                           .alias = cell,
                                           .type = (uint32_t)self->types.count};
    JLINT_PUSH(self->linter, self->types) = type;
}

uint32_t jlint_last_part(const jlint_graph *self, uint32_t value, uint32_t selector) {
    jlint_cell cell = self->cells.items[value];
    if (cell.role != JLINT_VALUE) return 0;
    uint32_t last = cell.first + cell.count;
    if (cell.count > FEW_PARTS) last = jlint_table_get(&self->last_parts, value, selector);
    while (last > cell.first && self->parts.items[last - 1].selector != selector) last--;
    return last > cell.first && self->parts.items[last - 1].cell ? last : 0;
}

void jlint_add_part(jlint_graph *self, uint32_t value, uint32_t selector, uint32_t part) {
    uint32_t earlier = jlint_last_part(self, value, selector);
    JLINT_PUSH(self->linter, self->parts) = (jlint_part){selector, part, earlier};
    uint32_t count = ++self->cells.items[value].count, end = (uint32_t)self->parts.count;
    if (count <= FEW_PARTS) return;
    for (uint32_t at = end - (count == FEW_PARTS + 1 ? count : 1); at < end; at++)
        *jlint_table_slot(self->linter, &self->last_parts, value, self->parts.items[at].selector) = at + 1;
}

// The reference takes the number of optional parameters for the fewest arguments.
void jlint_set_function(jlint_graph *self, uint32_t cell, const jlint_variable *parameters, uint32_t count,
                        uint32_t result) {
    jlint_type type = {
        .kinds = JLINT_IS_FUNCTION, .most_arguments = count, .parameters = count ? parameters : NULL};
    for (size_t i = 0; i < count; i++) type.fewest_arguments += parameters[i].optional;
    jlint_set_value(self, cell, type);
    jlint_add_part(self, cell, JLINT_RESULT, result);
}

static void make_first_cells(jlint_graph *self) {
    static const struct {
        uint8_t kinds, contents;
    } values[] = {
        [JLINT_ANY] = {JLINT_IS_ANYTHING, JLINT_ANY},
        [JLINT_A_BOOLEAN] = {JLINT_IS_BOOLEAN, JLINT_NO_CELL},
        [JLINT_A_NUMBER] = {JLINT_IS_NUMBER, JLINT_NO_CELL},
        [JLINT_A_STRING] = {JLINT_IS_STRING, JLINT_NO_CELL},
        [JLINT_A_NULL] = {JLINT_IS_NULL, JLINT_NO_CELL},
        [JLINT_AN_ARRAY] = {JLINT_IS_ARRAY, JLINT_ANY},
        [JLINT_NUMBERS] = {JLINT_IS_ARRAY, JLINT_A_NUMBER},
        [JLINT_BOOLEANS] = {JLINT_IS_ARRAY, JLINT_A_BOOLEAN},
        [JLINT_AN_OBJECT] = {JLINT_IS_OBJECT, JLINT_ANY},
        [JLINT_A_FUNCTION] = {JLINT_IS_FUNCTION, JLINT_ANY},
    };
    JLINT_PUSH(self->linter, self->types) = (jlint_type){0};
    while (self->cells.count < JLINT_FIRST_CELLS) jlint_new_cell(self);
    for (uint32_t cell = JLINT_ANY; cell < LS_COUNT(values); cell++) {
        uint8_t kinds = values[cell].kinds, contents = values[cell].contents;
        jlint_set_value(self, cell,
                        (jlint_type){kinds, .has_other_fields = true, .field_set = JLINT_ANY,
                                     .most_arguments = INT32_MAX});
        if (kinds & JLINT_IS_ARRAY) jlint_add_part(self, cell, JLINT_OTHER_ITEMS, contents);
        if (kinds & JLINT_IS_OBJECT) jlint_add_part(self, cell, JLINT_OTHER_FIELDS, contents);
        if (kinds & JLINT_IS_FUNCTION) jlint_add_part(self, cell, JLINT_RESULT, contents);
    }
    jlint_make_std(self);
}

// A +: field may be anything, and takes the place of the earlier fields with its selector.
static void forget_parts(jlint_graph *self, uint32_t object, uint32_t selector) {
    for (uint32_t at = jlint_last_part(self, object, selector); at; at = self->parts.items[at - 1].earlier)
        self->parts.items[at - 1].cell = JLINT_NO_CELL;
}

static void define_object(jlint_graph *self, const jlint_term *object) {
    jlint_set_value(self, object->cell, (jlint_type){JLINT_IS_OBJECT, .field_set = object->cell});
    for (size_t i = 0, count = jlint_field_count(object); i < count; i++) {
        const jlint_term *name = object->children[i], *value = object->children[count + i];
        bool is_known = name->kind == JLINT_STRING;
        uint32_t selector = is_known ? jlint_field_selector(self->linter, name->text) : JLINT_OTHER_FIELDS;
        self->types.items[self->types.count - 1].has_other_fields |= !is_known;
        if (value->adds) forget_parts(self, object->cell, selector);
        jlint_add_part(self, object->cell, selector, value->adds ? JLINT_ANY : value->cell);
    }
}

// `second` may be JLINT_NO_CELL.
static jlint_cell *feed(jlint_graph *self, const jlint_term *term, jlint_role role, uint32_t first,
                        uint32_t second) {
    jlint_cell *cell = &self->cells.items[term->cell];
    *cell = (jlint_cell){
        .role = role, .first = (uint32_t)self->inputs.count, .count = second ? 2 : 1, .alias = term->cell};
    JLINT_PUSH(self->linter, self->inputs) = first;
    if (second) JLINT_PUSH(self->linter, self->inputs) = second;
    return cell;
}

static uint32_t selector_of(jlint_graph *self, const jlint_term *index) {
    if (index->kind == JLINT_STRING) return jlint_field_selector(self->linter, index->text);
    bool is_tracked = index->kind == JLINT_NUMBER && index->number < JLINT_TRACKED_ITEMS &&
                      index->number == (uint32_t)index->number;
    return is_tracked ? (uint32_t)index->number : JLINT_EVERY_PART;
}

// For a term that has just the type of one other cell.
static uint32_t origin_of(const jlint_term *term) {
    switch (term->kind) {
    case JLINT_STRING: return JLINT_A_STRING;
    case JLINT_NUMBER: return JLINT_A_NUMBER;
    case JLINT_UNARY: return term->op == JAST_OP_NOT ? JLINT_A_BOOLEAN : JLINT_A_NUMBER;
    case JLINT_LOCAL: return term->children[0]->cell;
    case JLINT_VARIABLE: return term->variable->value ? term->variable->value->cell : JLINT_ANY;
    case JLINT_IMPORT:
        if (term->import.file) return term->import.file->root->cell;
        if (term->import_kind == JAST_IMPORT) return JLINT_ANY;
        return term->import_kind == JAST_IMPORTSTR ? JLINT_A_STRING : JLINT_NUMBERS;
    default: return term->cell_of_constant;
    }
}

static void define(jlint_graph *self, const jlint_term *term) {
    jlint_term *const *children = term->children;
    switch (term->kind) {
    case JLINT_ERROR: break;
    case JLINT_PLUS: feed(self, term, JLINT_SUM, children[0]->cell, children[1]->cell); break;
    case JLINT_CONDITIONAL: feed(self, term, JLINT_UNION, children[1]->cell, children[2]->cell); break;
    case JLINT_INDEX:
    case JLINT_CALL:
        feed(self, term, JLINT_ACCESS, children[0]->cell, JLINT_NO_CELL)->selector =
            term->kind == JLINT_CALL ? JLINT_RESULT : selector_of(self, children[1]);
        break;
    case JLINT_FUNCTION:
        jlint_set_function(self, term->cell, term->scope.variables, term->scope.count, children[0]->cell);
        break;
    case JLINT_OBJECT: define_object(self, term); break;
    case JLINT_ARRAY:
        jlint_set_value(self, term->cell, (jlint_type){.kinds = JLINT_IS_ARRAY});
        for (uint32_t i = 0; i < term->count; i++)
            jlint_add_part(self, term->cell, i < JLINT_TRACKED_ITEMS ? i : JLINT_OTHER_ITEMS,
                           children[i]->cell);
        break;
    default: feed(self, term, JLINT_UNION, origin_of(term), JLINT_NO_CELL);
    }
}

static void number_terms(jlint_graph *self, const jlint_file *file) {
    jlint_terms terms = jlint_flatten(self->linter, file->root, JLINT_NUMBERING_ORDER);
    for (size_t i = 0; i < terms.count; i++) {
        jlint_term *term = terms.items[i];
        if (!term->cell) term->cell = jlint_new_cell(self);
        for (size_t n = 0; jlint_has_locals(term) && n < term->scope.count; n++)
            term->scope.variables[n].value->cell = jlint_new_cell(self);
    }
    jlint_release(self->linter, terms.items);
}

// Lets inputs skip the cells that only pass a type on. One sweep does not skip them all, and sums keep their
// inputs; the cells that remain decide which accesses share an answer.
static void skip_relays(jlint_graph *self) {
    jlint_cell *cells = self->cells.items, *end = cells + self->cells.count;
    uint32_t *inputs = self->inputs.items;
    for (jlint_cell *cell = cells; cell < end; cell++)
        if (cell->role == JLINT_UNION && cell->count == 1) cell->alias = inputs[cell->first];
    for (jlint_cell *cell = cells; cell < end; cell++) cell->alias = cells[cell->alias].alias;
    for (const jlint_cell *cell = cells; cell < end; cell++)
        for (size_t i = 0; (cell->role == JLINT_UNION || cell->role == JLINT_ACCESS) && i < cell->count; i++)
            inputs[cell->first + i] = cells[inputs[cell->first + i]].alias;
}

void jlint_make_cells(jlint_graph *self) {
    jlint_file **files = self->linter->programs.items;
    size_t count = self->linter->programs.count;
    make_first_cells(self);
    for (size_t i = 0; i < count; i++) files[i]->root->cell = jlint_new_cell(self);
    for (size_t i = 0; i < count; i++) {
        number_terms(self, files[i]);
        for (size_t n = 0; n < files[i]->terms.count; n++) define(self, files[i]->terms.items[n]);
    }
    skip_relays(self);
}
