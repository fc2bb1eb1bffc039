// Walks the tree: names, operators, indexing and filters.
#include "evaluate.h"

#include "context.h"

// The tag of an array made by `*`. Indexing one indexes each of its items.
enum { FILTERED = 1 };

// ---- The runner's memory limit ----

ls_buffer *expr_report_at(lockstep_expr_engine *engine, const expr_node *node, const char *message) {
    ls_buffer *buffer = expr_report(engine, LOCKSTEP_EXPR_EVAL_ERROR, lockstep_expr_node_span(node));
    ls_buffer_append_string(buffer, message);
    return buffer;
}

static bool fail_memory(lockstep_expr_engine *engine, const expr_node *node) {
    ls_buffer *message = expr_report_at(
        engine, node,
        "The maximum allowed memory size was exceeded while evaluating the following expression: ");
    expr_print_as_runner(message, node, engine->dialect);
    return false;
}

bool expr_tally_add(expr_tally *self, size_t bytes) {
    self->bytes += bytes;
    if (self->bytes > self->engine->max_memory && self->node != NULL)
        return fail_memory(self->engine, self->node);
    return expr_step(self->engine, bytes / 2);
}

bool expr_tally_append(expr_tally *self, lockstep_text piece) {
    if (!expr_tally_add(self, expr_string_bytes(piece))) return false;
    ls_buffer_append_text(&self->engine->text, piece);
    return true;
}

static inline bool hold(expr_evaluation *self, size_t bytes, bool release_deeper) {
    size_t level = self->level;
    size_t deepest = self->deepest;
    while (release_deeper && deepest > level) self->held -= self->held_at[deepest--];
    while (deepest < level) self->held_at[++deepest] = 0;
    self->deepest = deepest;
    self->held_at[level] += bytes;
    self->held += bytes;
    if (self->held > self->engine->max_memory) return fail_memory(self->engine, self->root);
    return expr_step(self->engine, bytes / 2);
}

// A boolean, number or string straight from a context or from JSON is `boxed` in the runner: it
// costs a second object, and like a collection it keeps its operands alive.
static inline bool hold_result(expr_evaluation *self, lockstep_value value, bool boxed) {
    if (!expr_is_primitive(value)) return hold(self, EXPR_OBJECT_BYTES, false);
    size_t bytes = value.kind == LOCKSTEP_KIND_STRING
                       ? expr_string_bytes(ls_text(value.as.string, value.length))
                       : EXPR_OBJECT_BYTES;
    boxed = boxed && value.kind != LOCKSTEP_KIND_NULL;
    return hold(self, boxed ? bytes + EXPR_OBJECT_BYTES : bytes, !boxed);
}

// ---- Indexing ----

// An index in the forms that objects and arrays want, each worked out at most once.
typedef struct selector {
    lockstep_value value;
    lockstep_text key; // `data` is NULL until it is wanted
    uint32_t hash;
    bool has_position;
    double position;
    expr_digits digits;
} selector;

static inline bool evaluate_selector(expr_evaluation *self, const expr_node *node, selector *out) {
    out->key = ls_text(NULL, 0);
    out->has_position = false;
    if (node->kind == LOCKSTEP_EXPR_PROPERTY) {
        out->key = ls_text(node->value.as.string, node->value.length);
        out->hash = node->hash;
    }
    return expr_evaluate(self, node, &out->value);
}

static inline const lockstep_value *select_from(const expr_evaluation *self, lockstep_value from,
                                                selector *by) {
    if (from.kind == LOCKSTEP_KIND_OBJECT && expr_is_primitive(by->value)) {
        if (by->key.data == NULL) {
            by->key = expr_text_of(by->value, self->engine->dialect, &by->digits);
            by->hash = lockstep_key_hash(by->key.data, by->key.length);
        }
        return lockstep_value_get_hashed(from, by->key.data, by->key.length, by->hash);
    }
    if (from.kind != LOCKSTEP_KIND_ARRAY) return NULL;
    if (!by->has_position) {
        by->position = expr_number_of(by->value);
        by->has_position = true;
    }
    return by->position >= 0 && by->position < from.length ? &from.as.items[(size_t)by->position] : NULL;
}

static size_t count_children(lockstep_value value) {
    return expr_is_primitive(value) ? 0 : value.length;
}

// The arena gives even an empty list an address of its own, which is the array's identity.
static lockstep_value *new_items(expr_evaluation *self, size_t count) {
    return ls_arena_array(&self->engine->arena, count + 1, sizeof(lockstep_value));
}

static lockstep_value filtered_array(const lockstep_value *items, size_t count) {
    return (lockstep_value){
        .kind = LOCKSTEP_KIND_ARRAY, .tag = FILTERED, .length = (uint32_t)count, .as.items = items};
}

// `target.*`: the children of the target, or of each of its items if it is itself filtered.
static bool spread(expr_evaluation *self, const expr_node *node, lockstep_value target,
                   lockstep_value *result) {
    bool nested = target.tag == FILTERED;
    const lockstep_value *parents = nested ? target.as.items : &target;
    size_t parent_count = nested ? target.length : 1;
    size_t count = 0;
    for (size_t i = 0; i < parent_count; i++) count += count_children(parents[i]);

    expr_tally tally = {self->engine, node, nested ? 0 : EXPR_OBJECT_BYTES};
    if (!ls_meter_step(&self->engine->meter, parent_count)) return false;
    if (count > 0 && !expr_tally_add(&tally, count * EXPR_REFERENCE_BYTES)) return false;
    lockstep_value *items = new_items(self, count);
    if (items == NULL) return false;
    *result = filtered_array(items, count);
    for (size_t i = 0; i < parent_count; i++) {
        lockstep_value parent = parents[i];
        for (size_t k = 0; k < count_children(parent); k++) {
            *items++ = parent.kind == LOCKSTEP_KIND_ARRAY ? parent.as.items[k] : parent.as.members[k].value;
        }
    }
    return hold(self, tally.bytes, false);
}

static bool select_from_each(expr_evaluation *self, const expr_node *node, lockstep_value target,
                             selector *by, lockstep_value *result) {
    lockstep_value *items = new_items(self, target.length);
    if (items == NULL) return false;
    expr_tally tally = {self->engine, node, 0};
    size_t count = 0;
    for (size_t i = 0; i < target.length; i++) {
        const lockstep_value *item = select_from(self, target.as.items[i], by);
        if (!expr_step(self->engine, item != NULL ? by->key.length : 0)) return false;
        if (item != NULL) items[count++] = *item;
    }
    *result = filtered_array(items, count);
    return expr_tally_add(&tally, count * EXPR_REFERENCE_BYTES) && hold(self, tally.bytes, false);
}

static bool index_into(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    lockstep_value target;
    if (!expr_evaluate(self, node->first, &target)) return false;
    bool wildcard = node->last->kind == LOCKSTEP_EXPR_WILDCARD;
    if (expr_is_primitive(target)) {
        const lockstep_value *none = wildcard ? new_items(self, 0) : NULL;
        if (wildcard && none == NULL) return false;
        *result = wildcard ? filtered_array(none, 0) : lockstep_value_null();
        return hold(self, EXPR_OBJECT_BYTES, !wildcard);
    }
    selector by;
    if (!evaluate_selector(self, node->last, &by)) return false;
    if (wildcard) return spread(self, node, target, result);
    if (target.tag == FILTERED) return select_from_each(self, node, target, &by, result);
    const lockstep_value *found = select_from(self, target, &by);
    *result = found != NULL ? *found : lockstep_value_null();
    return hold_result(self, *result, true);
}

// ---- Operators ----

static bool compare(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    static const uint8_t true_when[] = {
        [LOCKSTEP_EXPR_LESS] = EXPR_BELOW,    [LOCKSTEP_EXPR_LESS_EQUAL] = EXPR_BELOW | EXPR_SAME,
        [LOCKSTEP_EXPR_GREATER] = EXPR_ABOVE, [LOCKSTEP_EXPR_GREATER_EQUAL] = EXPR_ABOVE | EXPR_SAME,
        [LOCKSTEP_EXPR_EQUAL] = EXPR_SAME,    [LOCKSTEP_EXPR_NOT_EQUAL] = EXPR_SAME,
    };
    lockstep_value left;
    lockstep_value right;
    if (!expr_evaluate(self, node->first, &left) || !expr_evaluate(self, node->last, &right)) return false;
    bool holds = (expr_compare(left, right) & true_when[node->kind]) != 0;
    *result = lockstep_value_boolean(holds != (node->kind == LOCKSTEP_EXPR_NOT_EQUAL));
    return true;
}

// `&&` and `||` give the operand that decided the matter.
static bool first_decisive(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    const expr_node *operand = node->first;
    do {
        if (!expr_evaluate(self, operand, result)) return false;
        operand = operand->next;
    } while (operand != NULL && expr_truthy(*result) == (node->kind == LOCKSTEP_EXPR_AND));
    return true;
}

static bool operate(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    switch (node->kind) {
    case LOCKSTEP_EXPR_CALL: return expr_call(self, node, result);
    case LOCKSTEP_EXPR_AND:
    case LOCKSTEP_EXPR_OR: return first_decisive(self, node, result);
    case LOCKSTEP_EXPR_NOT:
        if (!expr_evaluate(self, node->first, result)) return false;
        *result = lockstep_value_boolean(!expr_truthy(*result));
        return true;
    default: return compare(self, node, result);
    }
}

static bool gives_boolean(const expr_node *node) {
    if (node->kind != LOCKSTEP_EXPR_CALL)
        return node->kind != LOCKSTEP_EXPR_AND && node->kind != LOCKSTEP_EXPR_OR;
    return node->builtin == EXPR_CONTAINS || node->builtin == EXPR_STARTS_WITH ||
           node->builtin == EXPR_ENDS_WITH;
}

// Nothing built on the way to a boolean is needed afterwards, so it goes into an arena of its own.
static bool operate_and_discard(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    ls_arena *arena = &self->engine->arena;
    ls_arena outer = *arena;
    *arena = ls_arena_over(outer.meter, outer.next, outer.room);
    bool succeeded = operate(self, node, result);
    ls_arena_free(arena);
    *arena = outer;
    return succeeded;
}

static inline bool evaluate_node(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    switch (node->kind) {
    case LOCKSTEP_EXPR_INDEX: return index_into(self, node, result);
    case LOCKSTEP_EXPR_PROPERTY:
        *result = node->value;
        return hold(self, EXPR_STRING_BYTES + 2 * (size_t)result->length, true);
    case LOCKSTEP_EXPR_LITERAL: *result = node->value; break;
    case LOCKSTEP_EXPR_WILDCARD: *result = lockstep_value_string("*", 1); break;
    case LOCKSTEP_EXPR_NAME: {
        const expr_binding *binding =
            self->bound ? node->binding : expr_names_find(self->context->values, node->value, node->hash);
        *result = binding != NULL ? binding->value : lockstep_value_null();
        break;
    }
    default:
        if (!(node->has_call && gives_boolean(node) ? operate_and_discard : operate)(self, node, result))
            return false;
    }
    bool boxed = node->kind == LOCKSTEP_EXPR_NAME ||
                 (node->kind == LOCKSTEP_EXPR_CALL && node->builtin == EXPR_FROM_JSON);
    return hold_result(self, *result, boxed);
}

bool expr_evaluate(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    ls_meter *meter = &self->engine->meter;
    if (self->level >= meter->budget.max_depth) {
        ls_meter_stop(meter, LOCKSTEP_STOP_DEPTH);
        return false;
    }
    self->level++;
    bool succeeded = evaluate_node(self, node, result);
    self->level--;
    return succeeded;
}

// ---- Entry points ----

static const lockstep_expr_context empty_context = {0};

lockstep_expr_status expr_evaluate_root(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                        const expr_node *root, bool bound, lockstep_value *value) {
    if (root == NULL) {
        expr_fail(engine, LOCKSTEP_EXPR_EMPTY, "The expression is empty");
        return expr_failure(engine);
    }
    expr_evaluation self; // not cleared as a whole: that would take longer than most evaluations
    self.engine = engine;
    self.context = context;
    self.root = root;
    self.bound = bound;
    self.level = self.deepest = self.held = 0;
    lockstep_value result;
    engine->evaluating = true;
    bool succeeded = expr_evaluate(&self, root, &result);
    engine->evaluating = false;
    if (succeeded) {
        result.tag = 0;
        *value = result;
    }
    return expr_end(engine, succeeded);
}

lockstep_expr_status lockstep_expr_run(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                       const char *source, size_t length, lockstep_value *value) {
    expr_begin(engine);
    *value = lockstep_value_null();
    if (context == NULL) context = &empty_context;
    const expr_node *root = NULL;
    lockstep_text text = ls_text(source, length);
    if (!expr_check_source(engine, text, EXPR_TOO_LONG) ||
        !expr_parse(engine, &engine->arena, context, text, &root))
        return expr_failure(engine);
    return expr_evaluate_root(engine, context, root, true, value);
}

lockstep_expr_status lockstep_expr_evaluate(lockstep_expr_engine *engine,
                                            const lockstep_expr_context *context,
                                            const lockstep_expr_tree *tree, lockstep_value *value) {
    expr_begin(engine);
    *value = lockstep_value_null();
    return expr_evaluate_root(engine, context != NULL ? context : &empty_context,
                              lockstep_expr_tree_root(tree), false, value);
}
