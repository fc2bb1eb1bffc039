// Variables, self, and the scopes that they live in.
#include "jsonnet/compile/compiler.h"

void jn_note_error(jn_compiler *self, jast_range range, const char *message, lockstep_text subject) {
    if (self->error.message.data) return;
    size_t length = strlen(message);
    char *text =
        jn_granted(self->vm, ls_arena_allocate(&self->vm->program.trees, length + subject.length + 1));
    memcpy(stpcpy(text, message), subject.data, subject.length);
    self->error = (jast_error){ls_text(text, length + subject.length), range};
}

uint32_t jn_context_new(jn_compiler *self, jn_context_kind kind, uint32_t parent, const jn_string *name) {
    jn_program *program = &self->vm->program;
    bool nested = kind >= JN_CONTEXT_FUNCTION;
    if (nested && parent == self->no_context) return parent;
    if (nested && !name && program->contexts[parent].anonymous[kind - JN_CONTEXT_FUNCTION])
        return program->contexts[parent].anonymous[kind - JN_CONTEXT_FUNCTION];
    uint32_t index = (uint32_t)program->context_count;
    program->contexts =
        jn_granted(self->vm, ls_reserve(&self->vm->meter, program->contexts, &program->context_capacity,
                                        (size_t)index + 1, sizeof *program->contexts));
    program->contexts[program->context_count++] =
        (jn_context){.source = self->source, .name = name, .parent = parent, .kind = kind};
    if (nested && !name) program->contexts[parent].anonymous[kind - JN_CONTEXT_FUNCTION] = index;
    return index;
}

void jn_scope_open(jn_compiler *self, jn_scope *scope, bool is_layer) {
    *scope = (jn_scope){.outer = self->scope,
                        .level = self->scope ? self->scope->level + 1 : 0,
                        .slot_count = is_layer ? JN_LAYER_SLOTS : 0,
                        .is_layer = is_layer};
    self->scope = scope;
}

void jn_scope_close(jn_compiler *self) {
    self->scope = self->scope->outer;
}

jn_variable *jn_variables_new(jn_compiler *self, size_t count) {
    return jn_granted(self->vm, ls_arena_array(&self->vm->program.trees, count, sizeof(jn_variable)));
}

void jn_declare(jn_compiler *self, jn_variable *variable, jn_symbol *symbol) {
    *variable = (jn_variable){symbol->variable, symbol, self->scope, self->scope->slot_count++,
                              self->scope->is_layer};
    symbol->variable = variable;
}

void jn_withdraw(jn_variable *variables, size_t count) {
    while (count--) variables[count].symbol->variable = variables[count].shadowed;
}

static uint16_t hops_to(jn_compiler *self, const jn_scope *scope) {
    if (scope->level < self->reach) self->reach = scope->level;
    return (uint16_t)(self->scope->level - scope->level);
}

const jn_node *jn_compile_variable(jn_compiler *self, const jast_node *tree, jn_position position) {
    const jn_symbol *symbol = jn_intern(self->vm, tree->text);
    const jn_variable *variable = symbol->variable;
    jn_node *node = jn_node_new(self, JN_OP_STD, JN_NODE_SIZE(slot), position.context, tree->range);
    if (!variable) {
        if (symbol != self->std) jn_note_error(self, tree->range, "Unknown variable: ", tree->text);
        return node;
    }
    variable->scope->late |= variable->late;
    node->hops = hops_to(self, variable->scope);
    node->op = node->hops ? JN_OP_VARIABLE : JN_OP_SLOT;
    node->slot = variable->slot;
    return node;
}

static const jn_node *compile_super_name(jn_compiler *self, const jast_node *tree, jn_position position) {
    if (tree->kind == JAST_SUPER_FIELD)
        return jn_compile_constant(self, jn_string_value(&jn_intern(self->vm, tree->text)->string),
                                   tree->range);
    if (tree->kind == JAST_IN_SUPER) return jn_compile_node(self, tree->left, jn_within(position.context));
    bool before = self->in_super_index;
    self->in_super_index = !self->vm->options.next;
    const jn_node *name = jn_compile_node(self, tree->operand, jn_within(position.context));
    self->in_super_index = before;
    return name;
}

const jn_node *jn_compile_self(jn_compiler *self, const jast_node *tree, jn_position position) {
    jn_op op = tree->kind == JAST_SELF       ? JN_OP_SELF
               : tree->kind == JAST_DOLLAR   ? JN_OP_DOLLAR
               : tree->kind == JAST_IN_SUPER ? JN_OP_IN_SUPER
                                             : JN_OP_SUPER_INDEX;
    jn_node *node = jn_node_new(self, op, JN_NODE_SIZE(operand), position.context, tree->range);
    jn_scope *layer = op == JN_OP_DOLLAR ? self->outermost : self->object;
    if (layer) {
        layer->late = true;
        node->hops = hops_to(self, layer);
    } else if (op != JN_OP_DOLLAR) {
        jn_note_error(self, tree->range,
                      op == JN_OP_SELF ? "Can't use self outside of an object."
                                       : "Can't use super outside of an object.",
                      LS_TEXT(""));
    } else if (!self->stray_dollar && !self->in_super_index) {
        self->stray_dollar = tree;
    }
    if (op != JN_OP_SELF && op != JN_OP_DOLLAR) node->operand = compile_super_name(self, tree, position);
    return node;
}

const jn_node *jn_compile_local(jn_compiler *self, const jast_node *tree, jn_position position) {
    // A layer's frame is shared by its fields, so their locals need one of their own.
    if (!self->scope || self->scope->is_layer) {
        jn_node *node = jn_node_new(self, JN_OP_SCOPE, JN_NODE_SIZE(scope), position.context, tree->range);
        jn_scope scope;
        jn_scope_open(self, &scope, false);
        node->scope.body = jn_compile_local(self, tree, position);
        node->scope.slot_count = scope.slot_count;
        jn_scope_close(self);
        return node;
    }
    size_t count = tree->local.count;
    jn_node *node = jn_node_new(self, JN_OP_BIND, JN_NODE_SIZE(bind), position.context, tree->range);
    node->bind.values = jn_code_allocate(self->vm, count, sizeof(jn_node *));
    node->bind.first_slot = self->scope->slot_count;
    node->bind.count = (uint32_t)count;
    jn_variable *variables = jn_variables_new(self, count);
    for (size_t i = 0; i < count; i++)
        jn_declare(self, &variables[i], jn_intern(self->vm, tree->local.items[i].name));
    for (size_t i = 0; i < count; i++) {
        const jn_string *name = &variables[i].symbol->string;
        jn_position inside = jn_whole_of(jn_context_new(self, JN_CONTEXT_THUNK, position.context, name));
        inside.name = name;
        const jast_node *value = tree->local.items[i].value;
        if (self->in_super_index && value->sugared) value = value->function.body; // as if f(x) were f
        node->bind.values[i] = jn_compile_node(self, value, inside);
    }
    node->bind.body = jn_compile_node(self, tree->rest, position);
    jn_withdraw(variables, count);
    return node;
}
