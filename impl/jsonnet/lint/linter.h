// What the linter's stages share. Each file is lowered to a tree of terms, which has few kinds and resolved
// variables. Trees can be as deep as a file is long, so the stages read them flattened into lists.
//
// All memory belongs to the jlint, so a spent budget simply unwinds to `stopped`, and no function fails.
#ifndef LOCKSTEP_JSONNET_LINT_LINTER_H
#define LOCKSTEP_JSONNET_LINT_LINTER_H

#include "base/table.h"
#include "jsonnet/syntax/place.h"

#include <lockstep/jsonnet_lint.h>

#include <setjmp.h>

// A growing array, in a block of its own. All zeros is empty.
#define JLINT_LIST(type)                                                                                     \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

// The new last item of `list`, to be assigned. The value assigned must not itself push to the list.
#define JLINT_PUSH(linter, list)                                                                             \
    (*((list).items = jlint_make_room(linter, (list).items, (list).count, &(list).capacity,                  \
                                      sizeof(__typeof__(*(list).items))),                                    \
       &(list).items[(list).count++]))

typedef struct jlint_term jlint_term;
typedef struct jlint_file jlint_file;
typedef struct jlint_variable jlint_variable;

// There is one for each distinct text, so names compare by address.
typedef struct jlint_name {
    lockstep_text text;
    uint32_t number;                 // from 0, in order of creation
    jlint_variable *variable;        // what it means at this point of the lowering
    jlint_file *file;                // the file that has this path
    size_t accepted_by, received_by; // the latest calls with a parameter, and an argument, of this name
} jlint_name;

struct jlint_variable {
    jlint_name *name;
    jlint_variable *shadowed;
    jlint_term *owner;
    jlint_term *value; // NULL for a parameter
    jast_range range;
    bool optional; // a parameter with a default
    bool used;
    bool unplaced;       // the reference reports it without a place
    size_t first_search; // the first search for a loop that reached it, from 1
};

typedef enum jlint_kind {
    JLINT_CONSTANT,    // has the type of `cell_of_constant`, whatever its children are
    JLINT_STRING,      // `text`
    JLINT_NUMBER,      // `number`
    JLINT_VARIABLE,    // `variable`
    JLINT_IMPORT,      // `import`, of any sort
    JLINT_UNARY,       // operand
    JLINT_ERROR,       // message
    JLINT_PLUS,        // left, right
    JLINT_CONDITIONAL, // condition, then, else
    JLINT_INDEX,       // target, index
    JLINT_CALL,        // target, arguments; `argument_names`, if any has a name
    JLINT_ARRAY,       // items
    JLINT_FUNCTION,    // body, defaults; `scope`
    JLINT_LOCAL,       // body, values; `scope`
    JLINT_OBJECT,      // the fields' names, their values, the locals' values; `scope`
} jlint_kind;

struct jlint_term {
    uint8_t kind;        // jlint_kind
    bool unplaced;       // the reference reports it without a place
    bool adds;           // it is the value of a +: field
    uint8_t import_kind; // jast_kind
    uint32_t count;      // of children
    uint32_t cell;       // see types.h; 0 until it is numbered
    jast_range range;
    union {
        uint32_t cell_of_constant;
        lockstep_text text;
        double number;
        jlint_variable *variable;
        jast_operator op;
        jlint_name **argument_names; // NULL for each positional one
        struct {
            jlint_name *path;
            jlint_file *file; // of code, if it could be read
        } import;
        struct {
            jlint_variable *variables;
            uint32_t count;
            uint32_t asserts; // an object's follow its `count` children, since only their variables matter
        } scope;
    };
    jlint_term *children[];
};

typedef JLINT_LIST(jlint_term *) jlint_terms;

typedef JLINT_LIST(jlint_file *) jlint_files;

struct jlint_file {
    jlint_name *path;
    jast_lines lines;
    jlint_term *root;    // NULL after a static error
    lockstep_text error; // that error's message
    jast_range error_range;
    jlint_terms terms; // in JLINT_PARENTS_FIRST order
    bool is_given;     // by the caller, whose text may differ from the importer's
    bool imports_followed;
    size_t next_term;     // while its imports are being followed
    jlint_file *importer; // likewise
};

typedef struct jlint {
    lockstep_jsonnet_lint_options options;
    ls_meter meter;
    ls_arena arena, kept; // the second outlives the run, in the result
    ls_arena tree;        // of the file that is being lowered
    struct jlint_block *blocks;
    ls_buffer message, report, problems; // the last holds lockstep_jsonnet_problem
    uint64_t allowance;                  // steps left; it grows with each file read
    lockstep_jsonnet *checker;
    ls_table names;       // of jlint_name
    jlint_files programs; // the files that have a root
    jlint_terms pending;  // of a walk
    size_t calls_checked;
    jmp_buf stopped;
} jlint;

// state.c
_Noreturn void jlint_stop(jlint *self, lockstep_stop reason); // unless the meter has a reason already
void *jlint_allocate(jlint *self, size_t count, size_t size); // zeroed
void *jlint_grow(jlint *self, void *items, size_t *capacity, size_t size);
void jlint_forget_files(jlint *self); // frees all but the problems and their report

// Zeroed memory that, like a list's items, can be given back early. `items` may be NULL.
void *jlint_new_block(jlint *self, size_t count, size_t size);
void jlint_release(jlint *self, void *items);

lockstep_text jlint_copy(jlint *self, ls_arena *arena, lockstep_text text);
jlint_name *jlint_intern(jlint *self, lockstep_text text); // borrows `text`

static inline void *jlint_make_room(jlint *self, void *items, size_t count, size_t *capacity, size_t size) {
    return count < *capacity ? items : jlint_grow(self, items, capacity, size);
}

static inline void jlint_step(jlint *self, size_t steps) {
    if (__builtin_sub_overflow(self->allowance, steps, &self->allowance) ||
        !ls_meter_step(&self->meter, steps))
        jlint_stop(self, LOCKSTEP_STOP_STEPS);
}

// files.c
jlint_file *jlint_add_file(jlint *self, lockstep_text path, lockstep_text source); // borrows both
void jlint_follow_imports(jlint *self, jlint_file *file);

// lower.c: `tree` has no static error.
jlint_term *jlint_lower(jlint *self, lockstep_text source, const jast_node *tree);

// flatten.c: the reference visits a program in several orders, and each shows in its report.
typedef enum jlint_order {
    JLINT_PARENTS_FIRST,
    JLINT_CHILDREN_FIRST,
    JLINT_DECLARATION_ORDER, // parents first, and variables' values before their scope; with the asserts
    JLINT_NUMBERING_ORDER,   // much the same, without
} jlint_order;

jlint_terms jlint_flatten(jlint *self, jlint_term *root, jlint_order order);

static inline size_t jlint_field_count(const jlint_term *object) {
    return (object->count - object->scope.count) / 2;
}

static inline bool jlint_has_locals(const jlint_term *term) {
    return term->kind == JLINT_LOCAL || term->kind == JLINT_OBJECT;
}

// locals.c
void jlint_find_unused(jlint *self, jlint_file *file);
void jlint_find_loops(jlint *self, jlint_file *file);

// report.c: adds a problem whose message is in `self->message`, and clears that.
void jlint_report(jlint *self, lockstep_jsonnet_problem_kind kind, jlint_file *file, jast_range range,
                  bool unplaced);

#endif
