// Type inference. Every term has a cell, and values flow between cells along a graph:
//
//   1. cells.c makes the cells of all files.
//   2. access.c rewrites each index and call as a union of the cells that it can reach.
//   3. solve.c gives each cell the union of the types that flow into it.
//   4. check.c holds each call, index and unary operator to those types.
//
// The reference's answers depend on the order in which it numbers and visits cells, so that order is kept.
#ifndef LOCKSTEP_JSONNET_LINT_TYPES_H
#define LOCKSTEP_JSONNET_LINT_TYPES_H

#include "jsonnet/lint/linter.h"

// The cells that every graph starts with.
enum {
    JLINT_NO_CELL,
    JLINT_ANY,
    JLINT_A_BOOLEAN,
    JLINT_A_NUMBER,
    JLINT_A_STRING,
    JLINT_A_NULL,
    JLINT_AN_ARRAY,
    JLINT_NUMBERS,
    JLINT_BOOLEANS,
    JLINT_AN_OBJECT,
    JLINT_A_FUNCTION,
    JLINT_STD,
    JLINT_FIRST_CELLS,
};

// In the order in which messages list them.
enum {
    JLINT_IS_BOOLEAN = 1,
    JLINT_IS_NUMBER = 2,
    JLINT_IS_STRING = 4,
    JLINT_IS_NULL = 8,
    JLINT_IS_FUNCTION = 16,
    JLINT_IS_OBJECT = 32,
    JLINT_IS_ARRAY = 64,
    JLINT_IS_ANYTHING = 127,
};

// What picks a part of a value. Below JLINT_TRACKED_ITEMS, it is an index in an array.
enum {
    JLINT_TRACKED_ITEMS = 5,
    JLINT_OTHER_ITEMS = JLINT_TRACKED_ITEMS,
    JLINT_OTHER_FIELDS,
    JLINT_RESULT,
    JLINT_EVERY_PART,
    JLINT_FIRST_FIELD, // plus the number of its name
};

typedef struct jlint_type {
    uint8_t kinds;
    bool has_other_fields; // than those in its set
    uint32_t field_set;    // the cell that started the set; see solve.c
    uint32_t fewest_arguments, most_arguments;
    const jlint_variable *parameters; // `most_arguments` of them, or NULL if they vary or there are none
} jlint_type;

typedef enum jlint_role {
    JLINT_UNION,  // of its inputs
    JLINT_SUM,    // of its two inputs, by +
    JLINT_ACCESS, // of its one input, by `selector`
    JLINT_VALUE,  // has a type from the start, and parts instead of inputs
} jlint_role;

typedef struct jlint_cell {
    uint8_t role; // jlint_role
    uint32_t selector;
    uint32_t first, count; // in the graph's `inputs` or `parts`
    uint32_t alias;        // the cell whose type a term of this one takes
    uint32_t type;         // in the graph's `types`
} jlint_cell;

typedef struct jlint_part {
    uint32_t selector;
    uint32_t cell;    // JLINT_NO_CELL once it is overridden
    uint32_t earlier; // the value's part before it with this selector, plus one
} jlint_part;

// A hash table from a cell and a selector to a number, which is 0 until it is set.
typedef struct jlint_table {
    struct jlint_entry {
        uint32_t cell, selector, value;
    } *entries;
    size_t count, capacity;
} jlint_table;

typedef struct jlint_merge {
    uint32_t into, from; // field sets
} jlint_merge;

typedef struct jlint_graph {
    jlint *linter;
    JLINT_LIST(jlint_cell) cells;
    JLINT_LIST(uint32_t) inputs;
    JLINT_LIST(jlint_part) parts;
    JLINT_LIST(jlint_type) types; // the first is empty
    JLINT_LIST(jlint_merge) merges;
    jlint_table last_parts; // see jlint_last_part
    uint64_t *field_masks;  // for each field set, while questions are answered
} jlint_graph;

// Does the set have the field?
typedef struct jlint_question {
    uint32_t field_set, selector;
    bool answer;
} jlint_question;

// table.c. The address lasts until the next call.
uint32_t *jlint_table_slot(jlint *linter, jlint_table *table, uint32_t cell, uint32_t selector);
uint32_t jlint_table_get(const jlint_table *table, uint32_t cell, uint32_t selector);

// cells.c. A value's parts are added before any other value's.
void jlint_make_cells(jlint_graph *self);
uint32_t jlint_new_cell(jlint_graph *self);
void jlint_set_value(jlint_graph *self, uint32_t cell, jlint_type type);
void jlint_set_function(jlint_graph *self, uint32_t cell, const jlint_variable *parameters, uint32_t count,
                        uint32_t result);
void jlint_add_part(jlint_graph *self, uint32_t value, uint32_t selector, uint32_t part);

// The index, plus one, of the value's last part with that selector; or 0.
uint32_t jlint_last_part(const jlint_graph *self, uint32_t value, uint32_t selector);

// std.c
void jlint_make_std(jlint_graph *self);

// access.c
void jlint_resolve_accesses(jlint_graph *self);

// solve.c
void jlint_solve(jlint_graph *self);

// fields.c
void jlint_answer(jlint_graph *self, jlint_question *questions, size_t count);

// check.c
void jlint_check_types(jlint_graph *self, jlint_file *file);

static inline uint32_t jlint_field_selector(jlint *linter, lockstep_text name) {
    return JLINT_FIRST_FIELD + jlint_intern(linter, name)->number;
}

#endif
