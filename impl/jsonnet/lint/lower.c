// From a syntax tree to terms. The linter sees through syntax as the reference does: a % b, `in`, slices and
// comprehensions are calls of std, and an assert is a conditional.
#include "jsonnet/lint/types.h"

typedef struct lowering {
    jlint *linter;
    size_t objects; // around this point
    jlint_name *dollar;
    lockstep_text source;
    // Inside super[...], v0.21.0 sees through nothing. Most shorthand crashes it there; the rest is
    // taken as it takes it.
    bool is_literal_minded;
} lowering;

static jlint_term *lower(lowering *self, const jast_node *node);

static jlint_term *new_term(lowering *self, jlint_kind kind, size_t count, jast_range range) {
    jlint_step(self->linter, 1);
    jlint_term *term = jlint_allocate(self->linter, 1, sizeof *term + count * sizeof(jlint_term *));
    term->kind = kind;
    term->count = (uint32_t)count;
    term->range = range;
    return term;
}

static jlint_term *join(lowering *self, jlint_kind kind, jast_range range, jlint_term *first,
                        jlint_term *second) {
    jlint_term *term = new_term(self, kind, !!first + !!second, range);
    if (first) term->children[0] = first;
    if (second) term->children[1] = second;
    return term;
}

static jlint_term *typed(jlint_term *constant, uint32_t cell) {
    constant->cell_of_constant = cell;
    return constant;
}

static jlint_term *constant(lowering *self, uint32_t cell, jast_range range) {
    return typed(new_term(self, JLINT_CONSTANT, 0, range), cell);
}

// A text that has been decoded lies in the tree, which does not last.
static lockstep_text lasting(lowering *self, lockstep_text text) {
    bool is_in_source = (uintptr_t)text.data - (uintptr_t)self->source.data < self->source.length;
    return is_in_source ? text : jlint_copy(self->linter, &self->linter->arena, text);
}

static jlint_term *string(lowering *self, lockstep_text text, jast_range range) {
    jlint_term *term = new_term(self, JLINT_STRING, 0, range);
    term->text = lasting(self, text);
    return term;
}

// For a part that may be left out.
static jlint_term *lower_or(lowering *self, const jast_node *node, uint32_t cell) {
    return node ? lower(self, node) : constant(self, cell, (jast_range){0});
}

// The caller fills in the arguments after the first two.
static jlint_term *call_std(lowering *self, const char *name, size_t count, jast_range range,
                            jlint_term *first, jlint_term *second) {
    jlint_term *call = new_term(self, JLINT_CALL, 1 + count, range);
    jlint_term *std = constant(self, JLINT_STD, range);
    call->children[0] = join(self, JLINT_INDEX, range, std, string(self, ls_text_of(name), range));
    call->children[1] = first;
    if (second) call->children[2] = second;
    return call;
}

static jlint_term *with_scope(lowering *self, jlint_term *owner, size_t variables) {
    owner->scope.variables = jlint_allocate(self->linter, variables, sizeof(jlint_variable));
    return owner;
}

static jlint_variable *declare(lowering *self, jlint_term *owner, lockstep_text text, jast_range range) {
    jlint_name *name = jlint_intern(self->linter, text);
    jlint_variable *variable = &owner->scope.variables[owner->scope.count++];
    *variable = (jlint_variable){.name = name, .shadowed = name->variable, .owner = owner, .range = range};
    return name->variable = variable;
}

static void close_scope(const jlint_term *owner) {
    for (size_t i = owner->scope.count; i--;)
        owner->scope.variables[i].name->variable = owner->scope.variables[i].shadowed;
}

// The only name that no program declares is `std`.
static jlint_term *lower_variable(lowering *self, const jlint_name *name, jast_range range) {
    if (!name->variable) return constant(self, JLINT_STD, range);
    jlint_term *term = new_term(self, JLINT_VARIABLE, 0, range);
    term->variable = name->variable;
    term->variable->used = true;
    return term;
}

static jlint_term *lower_function(lowering *self, const jast_node *node) {
    jast_bindings parameters = node->function.parameters;
    jlint_term *function = new_term(self, JLINT_FUNCTION, 1 + parameters.count, node->range);
    with_scope(self, function, parameters.count);
    for (size_t i = 0; i < parameters.count; i++)
        declare(self, function, parameters.items[i].name, node->range)->optional = parameters.items[i].value;
    function->count = 1;
    function->children[0] = lower(self, node->function.body);
    for (size_t i = 0; i < parameters.count; i++)
        if (parameters.items[i].value)
            function->children[function->count++] = lower(self, parameters.items[i].value);
    close_scope(function);
    return function;
}

static jlint_term *lower_array(lowering *self, const jast_node *node) {
    jlint_term *array = new_term(self, JLINT_ARRAY, node->array.count, node->range);
    for (size_t i = 0; i < array->count; i++) array->children[i] = lower(self, node->array.items[i]);
    return array;
}

// The caller fills in the second child, which is what follows a true condition.
static jlint_term *lower_assert(lowering *self, const jast_node *condition, const jast_node *message,
                                jast_range range) {
    jlint_term *term = new_term(self, JLINT_CONDITIONAL, 3, range);
    term->unplaced = true;
    term->children[0] = lower(self, condition);
    term->children[2] = join(self, JLINT_ERROR, range, lower_or(self, message, JLINT_A_STRING), NULL);
    return term;
}

// Declares an object's locals in `owner`, whose last children are their values. The outermost object has
// one more, called $.
static void lower_members_locals(lowering *self, const jast_node *node, jlint_term *owner, size_t count) {
    const jast_member *members = node->object.members, *end = members + node->object.count;
    jlint_variable *variable = with_scope(self, owner, count)->scope.variables;
    for (const jast_member *member = members; member < end; member++)
        if (member->kind == JAST_MEMBER_LOCAL) declare(self, owner, member->name, member->range);
    if (owner->scope.count < count) {
        jlint_variable *dollar = declare(self, owner, self->dollar->text, node->range);
        dollar->value = constant(self, JLINT_AN_OBJECT, node->range);
        dollar->used = true;
    }
    for (const jast_member *member = members; member < end; member++)
        if (member->kind == JAST_MEMBER_LOCAL) variable++->value = lower(self, member->value);
    for (size_t i = 0; i < count; i++)
        owner->children[owner->count - count + i] = owner->scope.variables[i].value;
}

static size_t count_members(const jast_node *object, jast_member_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < object->object.count; i++) count += object->object.members[i].kind == kind;
    return count;
}

// In a comprehension, the locals belong to the value of the one field.
static jlint_term *lower_object(lowering *self, const jast_node *node) {
    const jast_member *members = node->object.members, *end = members + node->object.count;
    size_t locals = count_members(node, JAST_MEMBER_LOCAL), asserts = count_members(node, JAST_MEMBER_ASSERT);
    size_t fields = node->object.count - locals - asserts;
    locals += !self->objects;
    bool has_own_locals = node->kind == JAST_OBJECT || !locals;
    jlint_term *object =
        new_term(self, JLINT_OBJECT, 2 * fields + (has_own_locals ? locals : 0) + asserts, node->range);
    object->count -= (uint32_t)asserts;
    jlint_term **next = object->children;
    for (const jast_member *member = members; member < end; member++)
        if (member->kind <= JAST_MEMBER_COMPUTED)
            *next++ = member->key ? lower(self, member->key) : string(self, member->name, member->range);

    self->objects++;
    jlint_term *owner = has_own_locals ? object : new_term(self, JLINT_LOCAL, 1 + locals, node->range);
    lower_members_locals(self, node, owner, locals);
    for (const jast_member *member = members; member < end; member++) {
        if (member->kind <= JAST_MEMBER_COMPUTED) {
            *next = lower(self, member->value);
            if (!has_own_locals) {
                owner->children[0] = *next;
                *next = owner;
            }
            (*next++)->adds = member->plus;
        } else if (member->kind == JAST_MEMBER_ASSERT) {
            jlint_term *assert = lower_assert(self, member->key, member->value, member->range);
            assert->children[1] = constant(self, JLINT_A_BOOLEAN, member->range);
            object->children[object->count + object->scope.asserts++] = assert;
        }
    }
    close_scope(owner);
    self->objects--;
    return object;
}

// [item for x in source if filter] is std.$flatMapArray(function(x) if filter then [item] else [], source).
static jlint_term *lower_clauses(lowering *self, const jast_node *node, const jast_clause *clause,
                                 const jast_clause *end) {
    jast_range range = node->range;
    if (clause == end)
        return node->kind == JAST_ARRAY_FOR ? lower_array(self, node)
                                            : join(self, JLINT_ARRAY, range, lower_object(self, node), NULL);
    jlint_term *function = with_scope(self, new_term(self, JLINT_FUNCTION, 1, range), 1);
    jlint_term *call = call_std(self, "$flatMapArray", 2, range, function, lower(self, clause->value));
    declare(self, function, clause->name, range);
    jlint_term *filter = NULL, **body = &function->children[0];
    for (clause++; clause < end && !clause->name.length; clause++) {
        jlint_term *condition = lower(self, clause->value);
        filter = filter ? typed(join(self, JLINT_CONSTANT, range, filter, condition), JLINT_ANY) : condition;
    }
    if (filter) {
        *body = new_term(self, JLINT_CONDITIONAL, 3, range);
        (*body)->children[0] = filter;
        (*body)->children[2] = new_term(self, JLINT_ARRAY, 0, range);
        body = &(*body)->children[1];
    }
    *body = lower_clauses(self, node, clause, end);
    close_scope(function);
    return call;
}

static jlint_term *lower_comprehension(lowering *self, const jast_node *node) {
    jast_bindings clauses = node->kind == JAST_ARRAY_FOR ? node->array.clauses : node->object.clauses;
    jlint_term *items = lower_clauses(self, node, clauses.items, clauses.items + clauses.count);
    return node->kind == JAST_ARRAY_FOR ? items
                                        : call_std(self, "$objectFlatMerge", 1, node->range, items, NULL);
}

// f(x) = body counts as f = body, except that an x in it is no use of an outer x.
static jlint_term *lower_bare(lowering *self, const jast_node *function) {
    jast_bindings parameters = function->function.parameters;
    jlint_variable **unused = jlint_allocate(self->linter, parameters.count, sizeof(jlint_variable *));
    for (size_t i = 0; i < parameters.count; i++) {
        jlint_variable *outer = jlint_intern(self->linter, parameters.items[i].name)->variable;
        unused[i] = outer && !outer->used ? outer : NULL;
    }
    jlint_term *body = lower(self, function->function.body);
    for (size_t i = 0; i < parameters.count; i++)
        if (unused[i]) unused[i]->used = false;
    return body;
}

// Leaves the scope open, and the body to the caller.
static jlint_term *lower_local(lowering *self, const jast_node *node) {
    jast_bindings bindings = node->local;
    jlint_term *local = new_term(self, JLINT_LOCAL, 1 + bindings.count, node->range);
    jlint_variable *variables = with_scope(self, local, bindings.count)->scope.variables;
    for (const jast_binding *binding = bindings.items; binding < bindings.items + bindings.count; binding++)
        declare(self, local, binding->name, binding->range)->unplaced = binding->value->sugared;
    for (size_t i = 0; i < bindings.count; i++) {
        const jast_node *value = bindings.items[i].value;
        bool is_bare = self->is_literal_minded && value->sugared;
        variables[i].unplaced &= !is_bare;
        local->children[1 + i] = variables[i].value = is_bare ? lower_bare(self, value) : lower(self, value);
    }
    return local;
}

// A chain of local, assert and else.
static jlint_term *lower_statements(lowering *self, const jast_node *node) {
    jlint *linter = self->linter;
    size_t open_scopes = linter->pending.count;
    jlint_term *chain = new_term(self, JLINT_CONSTANT, 1, node->range), **rest = &chain->children[0];
    for (; node && jast_has_rest(node); node = node->rest) {
        jlint_term *term;
        if (node->kind == JAST_LOCAL) {
            term = lower_local(self, node);
            JLINT_PUSH(linter, linter->pending) = term;
        } else if (node->kind == JAST_ASSERT) {
            term = lower_assert(self, node->branch.condition, node->branch.consequence, node->range);
        } else {
            term = new_term(self, JLINT_CONDITIONAL, 3, node->range);
            term->children[0] = lower(self, node->branch.condition);
            term->children[1] = lower(self, node->branch.consequence);
        }
        *rest = term;
        rest = &term->children[node->kind == JAST_LOCAL ? 0 : node->kind == JAST_ASSERT ? 1 : 2];
    }
    *rest = lower_or(self, node, JLINT_A_NULL);
    while (linter->pending.count > open_scopes) close_scope(linter->pending.items[--linter->pending.count]);
    return chain->children[0];
}

static jlint_term *lower_binary(lowering *self, const jast_node *node, jlint_term *left) {
    jlint_term *right = lower(self, node->operand);
    if (node->kind == JAST_EXTEND || node->op == JAST_OP_PLUS)
        return join(self, JLINT_PLUS, node->range, left, right);
    if (node->op == JAST_OP_PERCENT && !self->is_literal_minded)
        return call_std(self, "mod", 2, node->range, left, right);
    if (node->op == JAST_OP_IN && !self->is_literal_minded)
        return call_std(self, "objectHasAll", 2, node->range, right, left);
    return typed(join(self, JLINT_CONSTANT, node->range, left, right), JLINT_ANY);
}

static jlint_name **argument_names(lowering *self, jast_bindings arguments) {
    if (!arguments.count || !arguments.items[arguments.count - 1].name.length) return NULL;
    jlint_name **names = jlint_allocate(self->linter, arguments.count, sizeof(jlint_name *));
    for (size_t i = 0; i < arguments.count; i++)
        if (arguments.items[i].name.length) names[i] = jlint_intern(self->linter, arguments.items[i].name);
    return names;
}

static jlint_term *lower_link(lowering *self, const jast_node *node, jlint_term *left) {
    jast_range range = node->range;
    jlint_term *call;
    switch (node->kind) {
    case JAST_IN_SUPER: return typed(join(self, JLINT_CONSTANT, range, left, NULL), JLINT_A_BOOLEAN);
    case JAST_FIELD: return join(self, JLINT_INDEX, range, left, string(self, node->text, range));
    case JAST_INDEX: return join(self, JLINT_INDEX, range, left, lower(self, node->operand));
    case JAST_SLICE:
        call = call_std(self, "slice", 4, range, left, NULL);
        for (size_t i = 0; i < 3; i++) call->children[2 + i] = lower_or(self, node->slice[i], JLINT_A_NULL);
        return call;
    case JAST_CALL:
        call = new_term(self, JLINT_CALL, 1 + node->call.count, range);
        call->argument_names = argument_names(self, node->call);
        call->children[0] = left;
        for (size_t i = 1; i < call->count; i++)
            call->children[i] = lower(self, node->call.items[i - 1].value);
        return call;
    default: return lower_binary(self, node, left);
    }
}

static jlint_term *lower_chain(lowering *self, const jast_node *last) {
    const jast_node *node = jast_leftmost(last);
    jlint_term *term = lower(self, node);
    while (node != last) term = lower_link(self, node = node->outer, term);
    return term;
}

static jlint_term *lower_super_index(lowering *self, const jast_node *node) {
    bool was_literal_minded = self->is_literal_minded;
    self->is_literal_minded = !self->linter->options.next;
    jlint_term *index = lower(self, node->operand);
    self->is_literal_minded = was_literal_minded;
    return typed(join(self, JLINT_CONSTANT, node->range, index, NULL), JLINT_ANY);
}

static lockstep_text text_of(const lowering *self, const jast_node *string) {
    if (!self->is_literal_minded || string->quoting > JAST_SINGLE_QUOTED) return string->text;
    return ls_text_slice(self->source, string->range.begin + 1, string->range.end - 1);
}

static jlint_term *lower(lowering *self, const jast_node *node) {
    if (jast_has_left(node)) return lower_chain(self, node);
    if (jast_has_rest(node)) return lower_statements(self, node);
    jlint_term *term;
    switch (node->kind) {
    case JAST_NULL: return constant(self, JLINT_A_NULL, node->range);
    case JAST_TRUE:
    case JAST_FALSE: return constant(self, JLINT_A_BOOLEAN, node->range);
    case JAST_SELF: return constant(self, JLINT_AN_OBJECT, node->range);
    case JAST_DOLLAR: return lower_variable(self, self->dollar, node->range);
    case JAST_VARIABLE: return lower_variable(self, jlint_intern(self->linter, node->text), node->range);
    case JAST_STRING: return string(self, text_of(self, node), node->range);
    case JAST_SUPER_FIELD: return constant(self, JLINT_ANY, node->range);
    case JAST_SUPER_INDEX: return lower_super_index(self, node);
    case JAST_PARENS: return lower(self, node->operand);
    case JAST_ERROR: return join(self, JLINT_ERROR, node->range, lower(self, node->operand), NULL);
    case JAST_ARRAY: return lower_array(self, node);
    case JAST_OBJECT: return lower_object(self, node);
    case JAST_ARRAY_FOR:
    case JAST_OBJECT_FOR: return lower_comprehension(self, node);
    case JAST_FUNCTION: return lower_function(self, node);
    case JAST_NUMBER:
        term = new_term(self, JLINT_NUMBER, 0, node->range);
        term->number = node->number;
        return term;
    case JAST_UNARY:
        term = join(self, JLINT_UNARY, node->range, lower(self, node->operand), NULL);
        term->op = node->op;
        return term;
    default:
        term = new_term(self, JLINT_IMPORT, 0, node->range);
        term->import_kind = node->kind;
        term->import.path = jlint_intern(self->linter, lasting(self, node->operand->text));
        return term;
    }
}

jlint_term *jlint_lower(jlint *self, lockstep_text source, const jast_node *tree) {
    return lower(&(lowering){.linter = self, .dollar = jlint_intern(self, LS_TEXT("$")), .source = source},
                 tree);
}
