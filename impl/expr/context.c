#include "context.h"

#include "base/text.h"

static inline int compare(lockstep_text name, uint32_t hash, const expr_binding *binding) {
    if (hash != binding->hash) return hash < binding->hash ? -1 : 1;
    if (ls_text_equal(name, binding->name)) return 0;
    return lockstep_fold_compare(name.data, name.length, binding->name.data, binding->name.length);
}

static inline expr_binding *find(expr_binding *tree, lockstep_text name, uint32_t hash) {
    for (int order; tree != NULL && (order = compare(name, hash, tree)) != 0;) tree = tree->below[order > 0];
    return tree;
}

const expr_binding *expr_names_find(expr_binding *names, lockstep_value name, uint32_t hash) {
    return find(names, ls_text(name.as.string, name.length), hash);
}

static bool has_level(const expr_binding *tree, uint32_t level) {
    return tree != NULL && tree->level == level;
}

// Lifts the child on `side` above its parent.
static expr_binding *rotate(expr_binding *parent, bool side) {
    expr_binding *child = parent->below[side];
    parent->below[side] = child->below[!side];
    child->below[!side] = parent;
    return child;
}

static expr_binding *insert(expr_binding *tree, expr_binding *added) {
    if (tree == NULL) return added;
    bool side = compare(added->name, added->hash, tree) > 0;
    tree->below[side] = insert(tree->below[side], added);
    if (has_level(tree->below[0], tree->level)) tree = rotate(tree, 0);
    if (tree->below[1] != NULL && has_level(tree->below[1]->below[1], tree->level)) {
        tree = rotate(tree, 1);
        tree->level++;
    }
    return tree;
}

static expr_binding *bind(expr_binding **names, ls_arena *arena, lockstep_text name) {
    uint32_t hash = lockstep_key_hash(name.data, name.length);
    expr_binding *binding = find(*names, name, hash);
    if (binding != NULL) return binding;
    lockstep_text copy = ls_arena_text(arena, name);
    binding = copy.data != NULL ? ls_arena_allocate(arena, sizeof *binding) : NULL;
    if (binding == NULL) return NULL;
    *binding = (expr_binding){.name = copy, .hash = hash};
    *names = insert(*names, binding);
    return binding;
}

lockstep_expr_context *lockstep_expr_context_new(const lockstep_allocator *allocator) {
    ls_meter meter;
    ls_meter_init(&meter, allocator, NULL, 0);
    lockstep_expr_context *self = ls_allocate(&meter, sizeof *self);
    if (self != NULL) *self = (lockstep_expr_context){.meter = meter, .arena = ls_arena_make(&self->meter)};
    return self;
}

void lockstep_expr_context_free(lockstep_expr_context *context) {
    if (context == NULL) return;
    ls_arena_free(&context->arena);
    ls_free(&context->meter, context, sizeof *context);
}

static bool set_value(lockstep_expr_context *self, lockstep_text name, lockstep_value value) {
    expr_binding *binding = bind(&self->values, &self->arena, name);
    if (binding != NULL) binding->value = value;
    return binding != NULL;
}

bool lockstep_expr_context_set_value(lockstep_expr_context *context, const char *name, lockstep_value value) {
    return set_value(context, ls_text_of(name), value);
}

bool lockstep_expr_context_set_values(lockstep_expr_context *context, lockstep_value object) {
    for (size_t i = 0; object.kind == LOCKSTEP_KIND_OBJECT && i < object.length; i++) {
        const lockstep_member *member = &object.as.members[i];
        if (!set_value(context, ls_text(member->key, member->key_length), member->value)) return false;
    }
    return true;
}

bool lockstep_expr_context_set_function(lockstep_expr_context *context, const char *name,
                                        size_t min_arguments, size_t max_arguments,
                                        lockstep_expr_function *function, void *data) {
    expr_binding *binding = bind(&context->functions, &context->arena, ls_text_of(name));
    if (binding == NULL) return false;
    binding->function = function;
    binding->data = data;
    binding->min_arguments = min_arguments;
    binding->max_arguments = max_arguments;
    return true;
}

static bool give_true(lockstep_expr_call *call, void *data, lockstep_value *result) {
    (void)call;
    (void)data;
    *result = lockstep_value_boolean(true);
    return true;
}

static bool give_false(lockstep_expr_call *call, void *data, lockstep_value *result) {
    (void)call;
    (void)data;
    *result = lockstep_value_boolean(false);
    return true;
}

static bool hash_no_files(lockstep_expr_call *call, void *data, lockstep_value *result) {
    (void)data;
    for (size_t i = 0; i < lockstep_expr_call_count(call); i++) {
        if (!lockstep_expr_call_argument(call, i, result)) return false;
    }
    *result = lockstep_value_string("", 0);
    return true;
}

bool lockstep_expr_context_set_job_functions(lockstep_expr_context *context) {
    return lockstep_expr_context_set_function(context, "success", 0, 0, give_true, NULL) &&
           lockstep_expr_context_set_function(context, "always", 0, 0, give_true, NULL) &&
           lockstep_expr_context_set_function(context, "failure", 0, 0, give_false, NULL) &&
           lockstep_expr_context_set_function(context, "cancelled", 0, 0, give_false, NULL) &&
           lockstep_expr_context_set_function(context, "hashFiles", 1, LOCKSTEP_EXPR_MAX_ARGUMENTS,
                                              hash_no_files, NULL);
}
