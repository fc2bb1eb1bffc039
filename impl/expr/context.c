#include "context.h"

#include "base/text.h"

enum { FIRST_CAPACITY = 16 };

// The slot that holds the name, or the free one where it belongs.
static inline expr_binding *find_slot(const expr_names *names, lockstep_text name, uint32_t hash) {
    for (size_t at = hash;; at++) {
        expr_binding *slot = &names->slots[at & (names->capacity - 1)];
        if (slot->name == NULL ||
            (slot->hash == hash && (ls_text_equal(ls_text(slot->name, slot->length), name) ||
                                    lockstep_fold_equal(slot->name, slot->length, name.data, name.length)))) {
            return slot;
        }
    }
}

const expr_binding *expr_names_find(const expr_names *names, lockstep_value name, uint32_t hash) {
    if (names->capacity == 0) return NULL;
    const expr_binding *slot = find_slot(names, ls_text(name.as.string, name.length), hash);
    return slot->name != NULL ? slot : NULL;
}

static bool grow(expr_names *names, ls_arena *arena) {
    expr_names grown = {.capacity = names->capacity > 0 ? names->capacity * 2 : FIRST_CAPACITY,
                        .count = names->count};
    grown.slots = ls_arena_zeroed(arena, grown.capacity, sizeof *grown.slots);
    if (grown.slots == NULL) return false;
    for (size_t i = 0; i < names->capacity; i++) {
        const expr_binding *old = &names->slots[i];
        if (old->name != NULL) *find_slot(&grown, ls_text(old->name, old->length), old->hash) = *old;
    }
    *names = grown;
    return true;
}

static expr_binding *bind(expr_names *names, ls_arena *arena, lockstep_text name) {
    if (names->count >= names->capacity / 2 && !grow(names, arena)) return NULL;
    uint32_t hash = lockstep_key_hash(name.data, name.length);
    expr_binding *slot = find_slot(names, name, hash);
    if (slot->name == NULL) {
        const char *copy = ls_arena_text(arena, name).data;
        if (copy == NULL) return NULL;
        *slot = (expr_binding){.name = copy, .length = (uint32_t)name.length, .hash = hash};
        names->count++;
    }
    return slot;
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
