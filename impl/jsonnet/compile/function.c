// Functions and calls.
#include "jsonnet/compile/compiler.h"

#include <stdlib.h>

// The slot of the frame that `body` reads before it does anything else, or UINT32_MAX.
static uint32_t first_read(const jn_node *body) {
    for (;;) {
        switch (body->op) {
        case JN_OP_SLOT: return body->slot;
        case JN_OP_BIND: body = body->bind.body; break;
        case JN_OP_IF: body = body->branch.condition; break;
        case JN_OP_AND:
        case JN_OP_OR:
        case JN_OP_ADD:
        case JN_OP_SUBTRACT:
        case JN_OP_MULTIPLY:
        case JN_OP_ORDER:
        case JN_OP_EQUAL: body = body->left; break;
        default: return UINT32_MAX;
        }
    }
}

const jn_node *jn_compile_function(jn_compiler *self, const jast_node *tree, jn_position position) {
    const jast_bindings *parameters = &tree->function.parameters;
    size_t count = parameters->count;
    jn_node *node = jn_node_new(self, JN_OP_FUNCTION, JN_NODE_SIZE(function), position.context, tree->range);
    jn_formal *formals = jn_code_allocate(self->vm, count, sizeof *formals);
    node->function.formals = formals;
    node->function.count = (uint32_t)count;
    node->function.enough = 0;

    jn_scope scope;
    jn_scope_open(self, &scope, false);
    uint32_t outer_reach = self->reach;
    self->reach = scope.level;
    jn_variable *variables = jn_variables_new(self, count);
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        jn_symbol *symbol = jn_intern(self->vm, parameters->items[i].name);
        jn_declare(self, &variables[i], symbol);
        if (variables[i].shadowed && variables[i].shadowed->scope == &scope) {
            variables[i].slot = variables[i].shadowed->slot;
            repeats = true;
        }
        formals[i] = (jn_formal){&symbol->string, NULL, variables[i].slot};
        if (!parameters->items[i].value) node->function.enough = (uint32_t)i + 1;
    }
    if (repeats) node->function.enough = UINT32_MAX;

    jn_position inside =
        jn_whole_of(jn_context_new(self, JN_CONTEXT_FUNCTION, position.context, position.name));
    for (size_t i = 0; i < count; i++)
        if (parameters->items[i].value)
            formals[i].fallback = jn_compile_node(self, parameters->items[i].value, inside);
    inside.tail = JN_TRUE_TAIL;
    node->function.body = jn_compile_node(self, tree->function.body, inside);
    node->function.slot_count = scope.slot_count;
    node->function.eager = first_read(node->function.body);
    node->function.is_closed = self->reach == scope.level;
    if (outer_reach < self->reach) self->reach = outer_reach;
    jn_withdraw(variables, count);
    jn_scope_close(self);
    return node;
}

static int compare_with_builtin(const void *name, const void *builtin) {
    return ls_text_compare(jn_text(name), ls_text_of(((const jn_builtin *)builtin)->name));
}

const jn_builtin *jn_find_builtin(const jn_vm *vm, jn_symbol *name) {
    if (!name->builtin) {
        const jn_builtin *found = bsearch(&name->string, jn_std_builtins, JN_STD_BUILTIN_COUNT, sizeof *found,
                                          compare_with_builtin);
        name->builtin = found && jn_std_offers(vm, found) ? (uint32_t)(found - jn_std_builtins) + 2 : 1;
    }
    return name->builtin > 1 ? &jn_std_builtins[name->builtin - 2] : NULL;
}

const jn_node *jn_compile_member(jn_compiler *self, const jn_builtin *builtin, uint32_t context,
                                 jast_range range) {
    jn_node *node = jn_node_new(self, JN_OP_MEMBER, JN_NODE_SIZE(member), context, range);
    node->member.function = jn_builtin_value(builtin);
    node->member.is_known = &self->source->known_members[builtin - jn_std_builtins];
    return node;
}

const jn_node *jn_compile_helper(jn_compiler *self, lockstep_text name) {
    return jn_compile_member(self, jn_find_builtin(self->vm, jn_intern(self->vm, name)), self->no_context,
                             (jast_range){0});
}

// Where the arguments suit a known builtin, this puts them in its order. Otherwise the call fails when it
// runs.
static void bind_to_builtin(jn_compiler *self, jn_node *node, const jn_builtin *builtin) {
    size_t count = builtin->cell.count;
    const jn_node *ordered[JN_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < node->call.count; i++) {
        size_t at = i;
        if (i >= node->call.positional) {
            lockstep_text name = jn_text(node->call.names[i - node->call.positional]);
            for (at = 0; at < count && !ls_text_is(name, builtin->parameters[at].name);) at++;
        }
        if (at >= count || ordered[at]) return;
        ordered[at] = node->call.arguments[i];
    }
    for (size_t i = 0; i < builtin->required; i++)
        if (!ordered[i]) return;
    node->op = JN_OP_BUILTIN_CALL;
    if (node->call.count == node->call.positional) return;
    node->call.count = (uint32_t)count;
    node->call.arguments =
        jn_granted(self->vm, ls_arena_copy(&self->vm->program.code, ordered, sizeof ordered));
}

static jn_node *call_new(jn_compiler *self, const jast_node *tree, jn_position position, size_t count) {
    jn_op op = tree->kind == JAST_CALL && tree->tailstrict ? JN_OP_STRICT_CALL : JN_OP_CALL;
    jn_node *node = jn_node_new(self, op, JN_NODE_SIZE(call), position.context, tree->range);
    node->tail = position.tail;
    node->call.arguments = jn_code_allocate(self->vm, count, sizeof(jn_node *));
    node->call.names = NULL;
    node->call.count = node->call.positional = (uint32_t)count;
    return node;
}

const jn_node *jn_compile_call(jn_compiler *self, const jast_node *tree, jn_position position) {
    const jast_binding *arguments = tree->call.items;
    size_t count = tree->call.count;
    jn_node *node = call_new(self, tree, position, count);
    const jn_node *target = node->call.target =
        jn_compile_node(self, tree->left, jn_within(position.context));

    size_t positional = count;
    while (positional && arguments[positional - 1].name.length) positional--;
    node->call.positional = (uint32_t)positional;
    if (positional < count)
        node->call.names = jn_code_allocate(self->vm, count - positional, sizeof(jn_string *));
    jn_position inside = jn_whole_of(jn_context_new(self, JN_CONTEXT_THUNK, position.context, NULL));
    for (size_t i = 0; i < count; i++) {
        if (i >= positional)
            node->call.names[i - positional] = &jn_intern(self->vm, arguments[i].name)->string;
        node->call.arguments[i] = jn_compile_node(self, arguments[i].value, inside);
    }
    if (node->op == JN_OP_CALL && target->op == JN_OP_MEMBER)
        bind_to_builtin(self, node, jn_untag(target->member.function.bits, JN_TYPE_FUNCTION));
    if (node->op == JN_OP_CALL && position.is_result) node->op = JN_OP_LAST_CALL;
    return node;
}

const jn_node *jn_compile_slice(jn_compiler *self, const jast_node *tree, jn_position position) {
    jn_node *node = call_new(self, tree, position, 4);
    node->op = JN_OP_BUILTIN_CALL;
    node->context = self->no_context;
    node->call.target = jn_compile_helper(self, LS_TEXT("slice"));
    node->call.arguments[0] = jn_compile_node(self, tree->left, jn_within(position.context));
    for (size_t i = 0; i < 3; i++) {
        jn_position inside = jn_within(i < 2 ? position.context : self->no_context);
        node->call.arguments[i + 1] = tree->slice[i] ? jn_compile_node(self, tree->slice[i], inside)
                                                     : jn_compile_constant(self, JN_NULL, tree->range);
    }
    return node;
}
