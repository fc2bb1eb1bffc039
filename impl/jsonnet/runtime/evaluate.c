// Runs variables, thunks, indexing and control flow.
#include "jsonnet/runtime/object.h"

#include <inttypes.h>

jn_runner *const jn_runners[] = {
#define RUNNER(NAME, name) jn_run_##name,
    JN_OPERATIONS(RUNNER)
#undef RUNNER
};

// ---- Frames of the language's stack ----

const jn_node jn_std_site = {.op = JN_SITE_PHRASE, .site.phrase = "<std>"};

static bool fits(const jn_vm *vm, size_t frames) {
    return frames <= (vm->is_corrupt ? 0 : vm->limit - vm->depth);
}

// Returns only if the frames fit after all.
static JN_OUT_OF_LINE void overflow(jn_vm *vm, const jn_node *site, size_t frames) {
    if (vm->is_corrupt) jn_rethrow(vm);

    // The exact place of an overflow is not worth calling native functions again.
    if (!vm->has_called_native) jn_do_without(vm, JN_SHARE_FIELDS | JN_SKIP_THUNKS);
    vm->limit = vm->options.max_stack;
    if (fits(vm, frames)) return;
    vm->site = site;
    jn_raise(vm, JN_OVERFLOW);
}

void jn_make_room(jn_vm *vm, const jn_node *site, size_t frames) {
    if (!fits(vm, frames)) overflow(vm, site, frames);
    if (vm->is_corrupt) return;
    vm->trace = jn_granted(vm, ls_reserve(&vm->meter, vm->trace, &vm->trace_capacity, vm->depth + frames + 64,
                                          sizeof *vm->trace));
    vm->room = vm->trace_capacity < vm->limit ? vm->trace_capacity : vm->limit;
}

size_t jn_enter(jn_vm *vm, size_t frames) {
    size_t mark = jn_push(vm, vm->site, frames);
    vm->site = &jn_std_site;
    return mark;
}

void jn_leave(jn_vm *vm, size_t mark) {
    if (mark < vm->depth) vm->site = jn_entry_site(vm->trace[mark]);
    vm->depth = mark;
}

void jn_reach(jn_vm *vm, size_t frames) {
    if (!fits(vm, frames)) overflow(vm, vm->site, frames);
}

const lockstep_jsonnet_options *jn_options(const jn_vm *vm) {
    return &vm->options;
}

// ---- Shortcuts ----

bool jn_may_take(const jn_vm *vm, unsigned shortcut) {
    return vm->shortcuts & shortcut;
}

void jn_do_without(jn_vm *vm, unsigned shortcuts) {
    if (!(vm->shortcuts & shortcuts)) return;
    vm->shortcuts &= ~shortcuts;
    vm->is_restarting = true;
    jn_rethrow(vm);
}

bool jn_is_near_limit(const jn_vm *vm) {
    return vm->depth >= vm->near_depth;
}

// ---- Thunks ----

JN_INLINE jn_deferred *deferred_new(jn_vm *vm, jn_producer *produce, uint8_t captures, size_t index) {
    jn_deferred *thunk = jn_allocate(vm, JN_KIND_DEFERRED, sizeof *thunk + captures * sizeof(jn_lazy), index);
    thunk->cell.flags = captures;
    thunk->produce = produce;
    return thunk;
}

jn_lazy jn_defer(jn_vm *vm, jn_producer *produce, jn_lazy first, jn_lazy second, jn_lazy third) {
    jn_deferred *thunk = deferred_new(vm, produce, third.bits ? 3 : 2, 0);
    thunk->captures[0] = first;
    thunk->captures[1] = second;
    if (third.bits) thunk->captures[2] = third;
    return (jn_lazy){(uintptr_t)thunk + JN_TAG_THUNK};
}

jn_array *jn_defer_each(jn_vm *vm, size_t count, jn_producer *produce, jn_lazy first, jn_lazy second) {
    // What cannot fit is refused before it fills the budget.
    uint8_t captures = second.bits ? 2 : 1;
    if (count <= JN_MAX_ARRAY &&
        count * (sizeof(jn_deferred) + (captures + 1U) * sizeof(jn_lazy)) > vm->meter.budget.max_bytes) {
        ls_meter_stop(&vm->meter, LOCKSTEP_STOP_BYTES);
        jn_rethrow(vm);
    }
    jn_array *array = jn_array_new(vm, count);
    for (size_t i = 0; i < count; i++) {
        jn_deferred *thunk = deferred_new(vm, produce, captures, i);
        thunk->captures[0] = first;
        if (second.bits) thunk->captures[1] = second;
        array->items[i].bits = (uintptr_t)thunk + JN_TAG_THUNK;
    }
    return array;
}

static jn_value produce(jn_vm *vm, void *context, jn_value unused) {
    (void)unused;
    const jn_deferred *thunk = context;
    vm->site = &jn_std_site;
    return thunk->produce(vm, thunk->captures[0], thunk->cell.flags > 1 ? thunk->captures[1] : JN_NO_CAPTURE,
                          thunk->cell.flags > 2 ? thunk->captures[2]
                                                : jn_ready(jn_number(thunk->cell.count)));
}

static JN_OUT_OF_LINE jn_value run_deferred(jn_vm *vm, const jn_node *site, size_t frames,
                                            jn_deferred *thunk) {
    size_t depth = jn_push(vm, site, frames);
    jn_value value = jn_stack_is_low(&vm->stack) ? jn_on_new_stack(vm, produce, thunk, JN_NULL)
                                                 : produce(vm, thunk, JN_NULL);
    vm->depth = depth;
    return value;
}

JN_INLINE jn_value force(jn_vm *vm, const jn_node *site, size_t frames, jn_lazy lazy) {
    jn_thunk *thunk = jn_untag(lazy.bits, JN_TAG_THUNK);
    jn_outcome *outcome = (jn_outcome *)thunk;
    jn_value value = JN_ABSENT;
    if (outcome->cell.kind == JN_KIND_THUNK) {
        value = jn_run_below(vm, site, frames, thunk->code, thunk->frame);
    } else if (outcome->cell.kind == JN_KIND_DEFERRED) {
        value = run_deferred(vm, site, frames, (jn_deferred *)thunk);
    } else {
        jn_need_frames(vm, site, frames - 1);
        memcpy(&value, &outcome->value, sizeof value);
        return value;
    }
    outcome->cell.kind = JN_KIND_FORCED;
    memcpy(&outcome->value, &value, sizeof value);
    return value;
}

jn_value jn_force_at(jn_vm *vm, const jn_node *site, jn_lazy thunk) {
    return force(vm, site, 1, thunk);
}

jn_value jn_force_thunk(jn_vm *vm, jn_lazy thunk) {
    const jn_node *site = vm->site;
    jn_value value = force(vm, site, 1, thunk);
    vm->site = site;
    return value;
}

jn_value jn_force_under(jn_vm *vm, jn_lazy lazy, size_t frames) {
    const jn_node *site = vm->site;
    if (!jn_has_tag(lazy.bits, JN_TAG_THUNK)) {
        jn_need_frames(vm, site, frames - 1);
        return (jn_value){lazy.bits};
    }
    jn_value value = force(vm, site, frames, lazy);
    vm->site = site;
    return value;
}

// ---- Variables ----

jn_value jn_run_constant(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    (void)vm;
    (void)frame;
    return node->constant;
}

static JN_OUT_OF_LINE jn_value force_variable(jn_vm *vm, const jn_node *node, jn_lazy *slot) {
    jn_value value = force(vm, node, 1, *slot);
    *slot = jn_ready(value);
    return value;
}

JN_INLINE jn_value read_variable(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_lazy *slot = &frame->slots[node->slot];
    return jn_has_tag(slot->bits, JN_TAG_THUNK) ? force_variable(vm, node, slot) : (jn_value){slot->bits};
}

JN_INLINE jn_frame *climb(const jn_node *node, jn_frame *frame) {
    for (size_t hops = node->hops; hops; hops--) frame = frame->parent;
    return frame;
}

jn_value jn_run_slot(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return read_variable(vm, node, frame);
}

jn_value jn_run_variable(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return read_variable(vm, node, climb(node, frame));
}

JN_INLINE jn_value self_of(const jn_frame *frame) {
    if (frame->cell.kind == JN_KIND_LEAF) return jn_object_value((const jn_object *)frame);
    return (jn_value){frame->slots[JN_SLOT_SELF].bits};
}

static size_t layer_of(const jn_frame *frame) {
    return frame->cell.kind == JN_KIND_LEAF ? 0 : frame->slots[JN_SLOT_LAYER].bits - JN_NUMBER_OFFSET;
}

jn_value jn_run_self(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    (void)vm;
    return self_of(climb(node, frame));
}

// To go-jsonnet, $ is a local of the outermost object.
jn_value jn_run_dollar(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    frame = climb(node, frame);
    if (!(frame->cell.flags & JN_FRAME_HAS_DOLLAR)) jn_need_frames(vm, node, 1);
    frame->cell.flags |= JN_FRAME_HAS_DOLLAR;
    return self_of(frame);
}

jn_value jn_run_member(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    (void)frame;
    return jn_look_up(vm, node);
}

jn_value jn_run_scope(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return jn_run(vm, node->scope.body, jn_frame_new(vm, frame, node->scope.slot_count));
}

jn_value jn_run_bind(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    do {
        for (size_t i = 0; i < node->bind.count; i++)
            frame->slots[node->bind.first_slot + i] = jn_delay(vm, node->bind.values[i], frame);
        node = node->bind.body;
    } while (node->op == JN_OP_BIND);
    return jn_run(vm, node, frame);
}

// ---- Control ----

// The compiler puts one in deeply nested expressions, which use the C stack without pushing frames.
jn_value jn_run_guard(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_step(vm, 8);
    if (jn_stack_is_low(&vm->stack)) return jn_run_on_new_stack(vm, node->operand, frame);
    return jn_run(vm, node->operand, frame);
}

jn_value jn_run_if(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    bool truth = jn_truth_at(vm, node, jn_run(vm, node->branch.condition, frame));
    return jn_operand(vm, truth ? node->branch.then : node->branch.otherwise, frame);
}

jn_value jn_run_and(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return jn_boolean(jn_truth_at(vm, node, jn_run(vm, node->left, frame)) &&
                      jn_truth_at(vm, node, jn_run(vm, node->right, frame)));
}

jn_value jn_run_or(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return jn_boolean(jn_truth_at(vm, node, jn_run(vm, node->left, frame)) ||
                      jn_truth_at(vm, node, jn_run(vm, node->right, frame)));
}

jn_value jn_run_error(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value message = jn_run(vm, node->operand, frame);
    vm->site = node;
    jn_raise_text(vm, jn_text(jn_as_string(jn_to_string(vm, message))));
}

// ---- Indexing ----

static size_t position_in(jn_vm *vm, jn_value index, size_t count) {
    int64_t position = jn_truncate(jn_need_number(vm, index));
    if ((uint64_t)position >= count)
        jn_raise(vm, "Index %" PRId64 " out of bounds, not within [0, %zu)", position, count);
    return (size_t)position;
}

jn_value jn_index(jn_vm *vm, jn_value target, jn_value index) {
    switch (jn_type_of(target)) {
    case JN_TYPE_OBJECT: return jn_object_get(vm, jn_as_object(target), jn_need_string(vm, index));
    case JN_TYPE_ARRAY:
        return jn_item(vm, jn_as_array(target), position_in(vm, index, jn_count(jn_as_array(target))));
    case JN_TYPE_STRING: {
        jn_string *string = jn_as_string(target);
        size_t position = position_in(vm, index, jn_string_length(string));
        size_t begin = jn_string_offset(vm, string, position);
        return jn_string_slice(vm, string, begin, jn_string_offset(vm, string, position + 1));
    }
    case JN_TYPE_NULL: jn_raise(vm, "Value non indexable: *jsonnet.valueNull");
    case JN_TYPE_BOOLEAN: jn_raise(vm, "Value non indexable: *jsonnet.valueBoolean");
    case JN_TYPE_NUMBER: jn_raise(vm, "Value non indexable: *jsonnet.valueNumber");
    default: jn_raise(vm, "Value non indexable: *jsonnet.valueFunction");
    }
}

jn_value jn_run_index(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value target = jn_operand(vm, node->left, frame);
    jn_value index = jn_operand(vm, node->right, frame);
    vm->site = node;
    return jn_index(vm, target, index);
}

jn_value jn_run_field(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value target = jn_operand(vm, node->field.target, frame);
    if (JN_UNLIKELY(!jn_is_object(target))) {
        vm->site = node;
        return jn_index(vm, target, jn_string_value(node->field.name));
    }
    jn_object *object = jn_as_object(target);
    if (object->cell.kind != JN_KIND_LEAF)
        return jn_field_named(vm, node, object, node->field.name, object->cell.count);

    const jn_leaf *leaf = (jn_leaf *)object;
    if (leaf->shape != node->field.shape) {
        uint32_t index = leaf->shape->cell.flags & JN_SHAPE_STATIC
                             ? jn_shape_find(leaf->shape, node->field.name)
                             : JN_NOWHERE;
        if (index == JN_NOWHERE) return jn_field_named(vm, node, object, node->field.name, 1);
        ((jn_node *)node)->field.shape = leaf->shape;
        ((jn_node *)node)->field.index = index;
    }
    jn_value known = leaf->values[node->field.index];
    if (!jn_is_absent(known) && !(object->cell.flags & JN_OBJECT_UNCHECKED)) return known;
    return jn_field_at(vm, node, object, (jn_place){0, node->field.index});
}

static jn_string *name_for_super(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_value name = jn_operand(vm, node->operand, frame);
    vm->site = node;
    return jn_need_string(vm, name);
}

jn_value jn_run_super_index(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_string *name = name_for_super(vm, node, frame);
    frame = climb(node, frame);
    return jn_field_named(vm, node, jn_as_object(self_of(frame)), name, layer_of(frame));
}

jn_value jn_run_in_super(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    jn_string *name = name_for_super(vm, node, frame);
    frame = climb(node, frame);
    return jn_boolean(jn_object_find(vm, jn_as_object(self_of(frame)), name, layer_of(frame)).layer !=
                      JN_NOWHERE);
}
