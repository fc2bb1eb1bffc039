// Runs array and object literals, and comprehensions.
#include "jsonnet/runtime/object.h"

jn_value jn_run_array(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    if (node->array.constant && vm->depth < vm->near_depth) return jn_array_value(node->array.constant);
    const jn_nodes *items = &node->array.items;
    jn_array *array = jn_array_new(vm, items->count);
    for (size_t i = 0; i < items->count; i++) array->items[i] = jn_delay(vm, items->items[i], frame);
    return jn_array_value(array);
}

jn_value jn_run_object(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return jn_object_value((jn_object *)jn_leaf_new(vm, node->object.shape, frame));
}

// NULL for a field that is left out.
static jn_string *field_name(jn_vm *vm, const jn_node *site, jn_value key) {
    vm->site = site;
    if (jn_is_null(key)) return NULL;
    if (!jn_is_string(key)) jn_raise(vm, "Field name must be string, got %s", jn_type_name(jn_type_of(key)));
    return jn_as_string(key);
}

jn_value jn_run_computed_object(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    const jn_shape *pattern = node->object.shape;
    jn_shape *shape = jn_shape_new(vm, pattern->cell.count);
    shape->extras = pattern->extras;
    shape->cell.flags = pattern->cell.flags & JN_OBJECT_INHERITED_FLAGS;
    for (size_t i = 0; i < pattern->cell.count; i++) {
        jn_field field = pattern->fields[i];
        field.name = field_name(vm, node, jn_operand(vm, node->object.keys[i], frame));
        if (field.name) jn_shape_add_new(vm, shape, field);
    }
    return jn_object_value((jn_object *)jn_leaf_new(vm, shape, frame));
}

// ---- Comprehensions ----
// go-jsonnet makes each `for` a call of flatMap: its array is a thunk, and each turn a call.

typedef struct harvest {
    const jn_node *site;
    const jn_node *item; // NULL to collect the turns' frames
    jn_array *results;   // NULL until there is a size to guess from
    const jn_loop *loop;
} harvest;

// The condition of a comprehension has no place.
static const jn_node nowhere = {.op = JN_SITE_PHRASE, .site.phrase = ""};

static void run_loop(jn_vm *vm, harvest *self, const jn_loop *loop, jn_frame *frame);

static jn_value resume_loop(jn_vm *vm, void *context, jn_value frame) {
    harvest *self = context;
    run_loop(vm, self, self->loop, jn_untag(frame.bits, 0));
    return JN_NULL;
}

static void run_loop(jn_vm *vm, harvest *self, const jn_loop *loop, jn_frame *frame) {
    if (jn_stack_is_low(&vm->stack)) {
        self->loop = loop;
        jn_on_new_stack(vm, resume_loop, self, (jn_value){(uintptr_t)frame});
        return;
    }
    jn_value value = jn_operand_below(vm, self->site, 1, loop->items, frame);
    if (!jn_is_array(value)) jn_raise_expected_at(vm, self->site, value, JN_TYPE_ARRAY);
    const jn_array *items = jn_as_array(value);
    size_t count = jn_count(items);
    if (!self->results)
        self->results = jn_array_with_room(vm, count > 8 && (loop->condition || loop->inner) ? 8 : count);
    size_t depth = jn_push(vm, self->site, 1);
    for (size_t i = 0; i < count; i++) {
        jn_frame *turn = jn_frame_new(vm, frame, loop->slot_count);
        turn->slots[0] = items->items[i];
        if (loop->condition && !jn_truth_at(vm, &nowhere, jn_run(vm, loop->condition, turn))) continue;
        if (loop->inner) {
            run_loop(vm, self, loop->inner, turn);
        } else {
            jn_array_push(vm, self->results,
                          self->item ? jn_delay(vm, self->item, turn) : (jn_lazy){(uintptr_t)turn});
        }
    }
    vm->depth = depth;
}

jn_value jn_run_array_for(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_drop_caller(vm, node);
    harvest work = {.site = node, .item = node->array_for.item};
    run_loop(vm, &work, node->array_for.loop, frame);
    return jn_array_value(work.results);
}

jn_value jn_run_object_for(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_drop_caller(vm, node);
    harvest work = {.site = node};
    size_t depth = jn_push(vm, node, 1);
    run_loop(vm, &work, node->object.loop, frame);
    vm->depth = depth;

    jn_shape *shape = jn_shape_new(vm, jn_count(work.results));
    jn_field field = node->object.shape->fields[0];
    for (size_t i = 0; i < jn_count(work.results); i++) {
        field.bound = work.results->items[i];
        jn_push(vm, node, 1);
        jn_value key = jn_operand(vm, node->object.keys[0], jn_untag(field.bound.bits, 0));
        field.name = field_name(vm, node->object.site, key);
        vm->depth = depth;
        vm->site = node;
        if (field.name) jn_shape_add_new(vm, shape, field);
    }
    return jn_object_value((jn_object *)jn_leaf_new(vm, shape, NULL));
}
