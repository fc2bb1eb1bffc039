// Arrays, objects and comprehensions.
#include "jsonnet/compile/compiler.h"

// It views a full store, so nothing is ever added to it in place.
static const jn_array *constant_array(jn_compiler *self, jn_nodes items) {
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i]->op != JN_OP_CONSTANT) return NULL;
    if (items.count > JN_MAX_ARRAY) return NULL;
    uint32_t count = (uint32_t)items.count;
    jn_array *array =
        jn_code_allocate(self->vm, 1, sizeof *array + sizeof(jn_store) + count * sizeof(jn_lazy));
    jn_store *store = (jn_store *)(array + 1);
    *store = (jn_store){{JN_KIND_ITEM_STORE, true, false, 0, count}, 0, count};
    *array = (jn_array){{JN_KIND_ARRAY, true, false, 0, count}, (jn_lazy *)store->data, &store->cell};
    for (size_t i = 0; i < count; i++) array->items[i] = jn_ready(items.items[i]->constant);
    return array;
}

const jn_node *jn_compile_array(jn_compiler *self, const jast_node *tree, jn_position position) {
    jn_node *node = jn_node_new(self, JN_OP_ARRAY, JN_NODE_SIZE(array), position.context, tree->range);
    jn_nodes items = {jn_code_allocate(self->vm, tree->array.count, sizeof(jn_node *)), tree->array.count};
    jn_position inside = jn_whole_of(jn_context_new(self, JN_CONTEXT_THUNK, position.context, NULL));
    for (size_t i = 0; i < items.count; i++)
        items.items[i] = jn_compile_node(self, tree->array.items[i], inside);
    node->array.items = items;
    node->array.constant = constant_array(self, items);
    return node;
}

// ---- Objects ----

// An object literal on its way to being compiled.
typedef struct literal {
    const jast_member *members;
    size_t count, field_count, local_count, assertion_count;
    jn_position inside;
    jn_shape *shape;
    jn_variable *variables;
    jn_scope layer;
    jn_scope *enclosing;
} literal;

static bool is_field(const jast_member *member) {
    return member->kind <= JAST_MEMBER_COMPUTED;
}

static void literal_open(jn_compiler *self, literal *object, const jast_node *tree, jn_position position) {
    *object =
        (literal){.members = tree->object.members, .count = tree->object.count, .enclosing = self->object};
    for (size_t i = 0; i < object->count; i++) {
        object->local_count += object->members[i].kind == JAST_MEMBER_LOCAL;
        object->assertion_count += object->members[i].kind == JAST_MEMBER_ASSERT;
    }
    object->field_count = object->count - object->local_count - object->assertion_count;
    object->inside = jn_whole_of(jn_context_new(self, JN_CONTEXT_OBJECT, position.context, position.name));

    size_t size = jn_shape_size(object->field_count);
    object->shape = memset(jn_code_allocate(self->vm, 1, size), 0, size);
    object->shape->cell = (jn_cell){JN_KIND_SHAPE, true, false, JN_SHAPE_STATIC, 0};
    object->shape->capacity = (uint32_t)object->field_count;

    jn_scope_open(self, &object->layer, true);
    self->object = &object->layer;
    if (!object->enclosing) self->outermost = self->object;
}

static void literal_close(jn_compiler *self, literal *object) {
    jn_withdraw(object->variables, object->local_count);
    jn_scope_close(self);
    self->object = object->enclosing;
    if (!self->object) self->outermost = NULL;
}

static const jn_node **compile_locals(jn_compiler *self, literal *object) {
    object->variables = jn_variables_new(self, object->local_count);
    for (size_t i = 0, at = 0; at < object->local_count; i++)
        if (object->members[i].kind == JAST_MEMBER_LOCAL)
            jn_declare(self, &object->variables[at++], jn_intern(self->vm, object->members[i].name));
    const jn_node **values = jn_code_allocate(self->vm, object->local_count, sizeof(jn_node *));
    for (size_t i = 0, at = 0; at < object->local_count; i++) {
        if (object->members[i].kind != JAST_MEMBER_LOCAL) continue;
        if (self->scope->is_layer) object->layer.late = false;
        values[at] = jn_compile_node(self, object->members[i].value, object->inside);
        object->variables[at++].late = self->scope->is_layer && object->layer.late;
    }
    return values;
}

static jn_field field_of(jn_compiler *self, const literal *object, const jast_member *member,
                         const jn_node *body, jast_range range) {
    if (member->plus) {
        jn_node *site = jn_node_new(self, JN_SITE, JN_NODE_SIZE(operand), self->plus_context, range);
        site->operand = body;
        body = site;
    }
    return (jn_field){
        .body = body, .visibility = member->visibility, .plus = member->plus, .late = object->layer.late};
}

// Gives the fields their names, if all are plain and different.
static bool name_fields(jn_compiler *self, literal *object) {
    uint32_t stamp = ++self->vm->program.stamp;
    for (size_t i = 0, at = 0; i < object->count; i++) {
        const jast_member *member = &object->members[i];
        if (!is_field(member)) continue;
        if (member->kind == JAST_MEMBER_COMPUTED && member->key->kind != JAST_STRING) return false;
        jn_symbol *name =
            jn_intern(self->vm, member->kind == JAST_MEMBER_COMPUTED ? member->key->text : member->name);
        if (name->stamp == stamp) return false;
        name->stamp = stamp;
        object->shape->fields[at++].name = &name->string;
    }
    return true;
}

static const jn_node *compile_key(jn_compiler *self, const jast_member *member, jn_position position) {
    if (member->kind == JAST_MEMBER_COMPUTED)
        return jn_compile_node(self, member->key, jn_within(position.context));
    return jn_compile_constant(self, jn_string_value(&jn_intern(self->vm, member->name)->string),
                               member->range);
}

static void compile_assertions(jn_compiler *self, literal *object, jn_nodes *assertions) {
    *assertions = (jn_nodes){jn_code_allocate(self->vm, object->assertion_count, sizeof(jn_node *)), 0};
    for (const jast_member *member = object->members; assertions->count < object->assertion_count; member++)
        if (member->kind == JAST_MEMBER_ASSERT)
            assertions->items[assertions->count++] =
                jn_compile_assertion(self, member->key, member->value, NULL, member->range, object->inside);
    if (assertions->count) object->shape->cell.flags |= JN_OBJECT_ASSERTS | JN_OBJECT_UNCHECKED;
}

const jn_node *jn_compile_object(jn_compiler *self, const jast_node *tree, jn_position position) {
    literal object;
    literal_open(self, &object, tree, position);
    jn_shape *shape = object.shape;
    bool named = name_fields(self, &object);
    jn_node *node =
        jn_node_new(self, named ? JN_OP_OBJECT : JN_OP_COMPUTED_OBJECT,
                    named ? JN_NODE_SIZE(operand) : JN_NODE_SIZE(right), position.context, tree->range);
    node->object.shape = shape;
    jn_extras *extras = NULL;
    if (object.field_count < object.count) {
        shape->extras = extras = jn_code_allocate(self->vm, 1, sizeof *extras);
        extras->locals = (jn_nodes){compile_locals(self, &object), object.local_count};
    }
    for (size_t i = 0; i < object.count; i++) {
        const jast_member *member = &object.members[i];
        if (!is_field(member)) continue;
        object.layer.late = false;
        const jn_node *body = jn_compile_node(self, member->value, object.inside);
        jn_field field = field_of(self, &object, member, body, body->range);
        field.name = shape->fields[shape->cell.count].name;
        if (named) {
            jn_shape_add(shape, field);
        } else {
            shape->fields[shape->cell.count++] = field;
        }
    }
    if (extras) compile_assertions(self, &object, &extras->assertions);
    literal_close(self, &object);
    if (named) return node;

    node->object.keys = jn_code_allocate(self->vm, object.field_count, sizeof(jn_node *));
    for (size_t i = 0, at = 0; i < object.count; i++)
        if (is_field(&object.members[i]))
            node->object.keys[at++] = compile_key(self, &object.members[i], position);
    return node;
}

// ---- Comprehensions ----

// The one field of a comprehension. Its locals differ from turn to turn, so they go inside the body.
static void compile_turn_field(jn_compiler *self, jn_node *node, const jast_node *tree,
                               jn_position position) {
    literal object;
    literal_open(self, &object, tree, position);
    const jast_member *member = object.members;
    while (!is_field(member)) member++;
    const jn_node *body = NULL;
    if (object.local_count) {
        jn_node *outer = jn_node_new(self, JN_OP_SCOPE, JN_NODE_SIZE(scope), self->no_context, tree->range);
        jn_node *bind = jn_node_new(self, JN_OP_BIND, JN_NODE_SIZE(bind), self->no_context, tree->range);
        jn_scope scope;
        jn_scope_open(self, &scope, false);
        bind->bind.first_slot = 0;
        bind->bind.count = (uint32_t)object.local_count;
        bind->bind.values = compile_locals(self, &object);
        bind->bind.body = jn_compile_node(self, member->value, object.inside);
        jn_scope_close(self);
        outer->scope.body = bind;
        outer->scope.slot_count = scope.slot_count;
        body = outer;
    } else {
        body = jn_compile_node(self, member->value, object.inside);
    }
    bool placed = object.enclosing && !object.local_count; // to go-jsonnet, $ is one more local
    object.shape->fields[0] = field_of(self, &object, member, body, placed ? body->range : (jast_range){0});
    literal_close(self, &object);

    node->object.shape = object.shape;
    node->object.site = jn_node_new(self, JN_SITE, JN_NODE_SIZE(operand), position.context, tree->range);
    node->object.keys = jn_code_allocate(self->vm, 1, sizeof(jn_node *));
    node->object.keys[0] = compile_key(self, member, position);
}

typedef struct comprehension {
    jn_compiler *compiler;
    jn_node *node;
    const jast_node *tree;
    jn_position position;
    const jast_clause *clause, *end;
    const jn_loop **loop; // where the next one goes
} comprehension;

static const jn_node *compile_conditions(jn_compiler *self, comprehension *work) {
    const jn_node *all = NULL;
    for (; work->clause != work->end && !work->clause->name.length; work->clause++) {
        const jn_node *condition =
            jn_compile_node(self, work->clause->value, jn_within(work->position.context));
        if (!all) {
            all = condition;
            continue;
        }
        jn_node *both = jn_node_new(self, JN_OP_AND, JN_NODE_SIZE(right), self->no_context, (jast_range){0});
        both->left = all;
        both->right = condition;
        all = both;
    }
    return all;
}

static jn_value compile_loops(jn_vm *vm, void *context, jn_value unused) {
    if (jn_stack_is_low(&vm->stack)) return jn_on_new_stack(vm, compile_loops, context, unused);
    comprehension *work = context;
    jn_compiler *self = work->compiler;
    const jast_clause *clause = work->clause++;
    jn_loop *loop = jn_code_allocate(vm, 1, sizeof *loop);
    *work->loop = loop;
    work->loop = &loop->inner;
    loop->inner = NULL;
    jn_scope scope;
    jn_variable variable;
    jn_scope_open(self, &scope, false);
    jn_declare(self, &variable, jn_intern(vm, clause->name));

    // go-jsonnet looks for a stray $ in the conditions only after the body.
    const jast_node *before = self->stray_dollar;
    loop->condition = compile_conditions(self, work);
    const jast_node *in_conditions = self->stray_dollar;
    self->stray_dollar = before;
    if (work->clause != work->end) {
        compile_loops(vm, work, unused);
    } else if (work->tree->kind == JAST_OBJECT_FOR) {
        compile_turn_field(self, work->node, work->tree, work->position);
    } else {
        uint32_t inside = jn_context_new(self, JN_CONTEXT_THUNK, work->position.context, NULL);
        work->node->array_for.item = jn_compile_node(self, work->tree->array.items[0], jn_whole_of(inside));
    }
    if (!self->stray_dollar) self->stray_dollar = in_conditions;

    loop->slot_count = scope.slot_count;
    jn_withdraw(&variable, 1);
    jn_scope_close(self);
    loop->items = jn_compile_node(self, clause->value, jn_within(work->position.context));
    return unused;
}

const jn_node *jn_compile_comprehension(jn_compiler *self, const jast_node *tree, jn_position position) {
    bool is_object = tree->kind == JAST_OBJECT_FOR;
    jn_node *node = jn_node_new(self, is_object ? JN_OP_OBJECT_FOR : JN_OP_ARRAY_FOR, JN_NODE_SIZE(object),
                                self->no_context, tree->range);
    node->tail = position.tail;
    const jast_bindings *clauses = is_object ? &tree->object.clauses : &tree->array.clauses;
    comprehension work = {self,
                          node,
                          tree,
                          position,
                          clauses->items,
                          clauses->items + clauses->count,
                          is_object ? &node->object.loop : &node->array_for.loop};
    compile_loops(self->vm, &work, JN_NULL);
    return node;
}
