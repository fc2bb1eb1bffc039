// Turns a syntax tree into code, checking scopes on the way.
//
// Parts are compiled in the order in which go-jsonnet checks them, so the first mistake found is the one
// that it reports. A mistake is only noted: the compiler always runs to the end, unless the budget stops it.
#ifndef LOCKSTEP_JSONNET_COMPILE_COMPILER_H
#define LOCKSTEP_JSONNET_COMPILE_COMPILER_H

#include "jsonnet/runtime/object.h"

// One frame of the running code.
typedef struct jn_scope {
    struct jn_scope *outer;
    uint32_t level;
    uint32_t slot_count;
    bool is_layer;
    bool late; // of a layer: the field being compiled depends on self or super
} jn_scope;

typedef struct jn_variable {
    struct jn_variable *shadowed;
    jn_symbol *symbol;
    jn_scope *scope;
    uint32_t slot;
    bool late; // an object's local that depends on self or super, or may
} jn_variable;

typedef struct jn_compiler {
    jn_vm *vm;
    jn_source *source;
    jn_scope *scope;              // NULL outside every frame
    jn_scope *object, *outermost; // the layers of self and of $
    jn_symbol *std;
    uint32_t no_context, plus_context;
    uint32_t nesting;
    uint32_t reach;      // the outermost level that the function being compiled uses
    bool in_super_index; // where go-jsonnet v0.21.0 forgets to desugar
    jast_error error;
    const jast_node *stray_dollar; // reported before any other error
} jn_compiler;

// Where an expression stands.
typedef struct jn_position {
    uint32_t context;
    uint8_t tail;
    bool is_last;          // see jn_node
    bool is_result;        // its value is that of the function or thunk
    const jn_string *name; // of the local that it defines, for the context of a function or object
} jn_position;

// The size of a node that has `member`.
#define JN_NODE_SIZE(member) (offsetof(jn_node, member) + sizeof(__typeof__(((jn_node *)0)->member)))

static inline jn_node *jn_node_new(jn_compiler *self, jn_op op, size_t size, uint32_t context,
                                   jast_range range) {
    jn_node *node = jn_granted(self->vm, ls_arena_allocate(&self->vm->program.code, size));
    memcpy(node, &(jn_node){.op = op, .context = context, .range = range}, offsetof(jn_node, operand));
    return node;
}

static inline jn_position jn_within(uint32_t context) {
    return (jn_position){.context = context};
}

// The whole of a file, a function or a thunk.
static inline jn_position jn_whole_of(uint32_t context) {
    return (jn_position){.context = context, .is_last = true, .is_result = true};
}

// ---- compile.c ----

const jn_node *jn_compile_node(jn_compiler *self, const jast_node *tree, jn_position position);
const jn_node *jn_compile_constant(jn_compiler *self, jn_value value, jast_range range);

// `assert condition : message`, before `rest` or, in an object, alone.
const jn_node *jn_compile_assertion(jn_compiler *self, const jast_node *condition, const jast_node *message,
                                    const jast_node *rest, jast_range range, jn_position position);

// The text of a string literal, as go-jsonnet reads it here.
lockstep_text jn_literal_text(const jn_compiler *self, const jast_node *literal);

// ---- scope.c ----

void jn_note_error(jn_compiler *self, jast_range range, const char *message, lockstep_text subject);
uint32_t jn_context_new(jn_compiler *self, jn_context_kind kind, uint32_t parent, const jn_string *name);

void jn_scope_open(jn_compiler *self, jn_scope *scope, bool is_layer);
void jn_scope_close(jn_compiler *self);

// Room for variables that are declared together, and later withdrawn together.
jn_variable *jn_variables_new(jn_compiler *self, size_t count);
void jn_declare(jn_compiler *self, jn_variable *variable, jn_symbol *symbol);
void jn_withdraw(jn_variable *variables, size_t count);

const jn_node *jn_compile_variable(jn_compiler *self, const jast_node *tree, jn_position position);
const jn_node *jn_compile_self(jn_compiler *self, const jast_node *tree,
                               jn_position position); // or $, or super
const jn_node *jn_compile_local(jn_compiler *self, const jast_node *tree, jn_position position);

// ---- function.c ----

const jn_node *jn_compile_function(jn_compiler *self, const jast_node *tree, jn_position position);
const jn_node *jn_compile_call(jn_compiler *self, const jast_node *tree, jn_position position);
const jn_node *jn_compile_member(jn_compiler *self, const jn_builtin *builtin, uint32_t context,
                                 jast_range range);
const jn_node *jn_compile_helper(jn_compiler *self, lockstep_text name); // the member behind an operator
const jn_node *jn_compile_slice(jn_compiler *self, const jast_node *tree, jn_position position);

// The member of std, or NULL.
const jn_builtin *jn_find_builtin(const jn_vm *vm, jn_symbol *name);

// ---- collection.c ----

const jn_node *jn_compile_array(jn_compiler *self, const jast_node *tree, jn_position position);
const jn_node *jn_compile_object(jn_compiler *self, const jast_node *tree, jn_position position);
const jn_node *jn_compile_comprehension(jn_compiler *self, const jast_node *tree, jn_position position);

#endif
