// Evaluating fields and assertions, and remembering the results.
#include "jsonnet/runtime/object.h"

// ---- A sum's cache ----
// It is an array while the sum has few fields. Otherwise it is a hash table of keys and values, whose
// first pair holds its load. Keys and load are stored as numbers, which the collector passes over.

enum { DENSE_CACHE = 100, FIRST_PAIRS = 8 };

static jn_words *words_new(jn_vm *vm, size_t count) {
    return jn_allocate(vm, JN_KIND_WORDS, sizeof(jn_words) + count * sizeof(uint64_t), count);
}

static uint64_t *pair_for(jn_words *table, uint64_t key) {
    size_t mask = table->cell.count / 2 - 2;
    uint64_t *pairs = table->items + 2;
    size_t at = (size_t)(key * 0x9E3779B97F4A7C15U >> 32) & mask;
    while (pairs[at * 2] && pairs[at * 2] != key) at = (at + 1) & mask;
    return &pairs[at * 2];
}

static JN_OUT_OF_LINE uint64_t *sparse_entry(jn_vm *vm, jn_sum *sum, size_t number) {
    uint64_t key = JN_NUMBER_OFFSET + number;
    jn_words *old = sum->cache;
    uint64_t *pair = old ? pair_for(old, key) : NULL;
    if (pair && pair[0]) return pair + 1;
    size_t pairs = old ? old->cell.count / 2 - 1 : 0;
    size_t load = old ? old->items[0] - JN_NUMBER_OFFSET : 0;
    if (load * 4 >= pairs * 3) {
        sum->cache = words_new(vm, 2 + 2 * (old ? pairs * 2 : FIRST_PAIRS));
        for (size_t i = 1; i <= pairs; i++)
            if (old->items[i * 2]) memcpy(pair_for(sum->cache, old->items[i * 2]), &old->items[i * 2], 16);
        pair = pair_for(sum->cache, key);
    }
    sum->cache->items[0] = JN_NUMBER_OFFSET + load + 1;
    pair[0] = key;
    return pair + 1;
}

// Valid until anything else is evaluated.
JN_INLINE uint64_t *cache_entry(jn_vm *vm, jn_sum *sum, size_t number) {
    size_t total = sum->layers->items[sum->cell.count - 1].end;
    if (total > DENSE_CACHE) return sparse_entry(vm, sum, number);
    if (!sum->cache) sum->cache = words_new(vm, total);
    return &sum->cache->items[number];
}

// ---- Frames ----

static bool may_share(const jn_vm *vm) {
    return vm->depth < vm->sharing_depth;
}

static jn_frame *layer_frame_new(jn_vm *vm, jn_object *self, size_t layer, const jn_leaf *leaf,
                                 jn_frame *parent) {
    const jn_extras *extras = leaf->shape->extras;
    size_t count = extras ? extras->locals.count : 0;
    jn_frame *frame = jn_frame_new(vm, parent, JN_LAYER_SLOTS + count);
    frame->slots[JN_SLOT_SELF] = jn_ready(jn_object_value(self));
    frame->slots[JN_SLOT_LAYER].bits = JN_NUMBER_OFFSET + layer;
    for (size_t i = 0; i < count; i++)
        frame->slots[JN_LAYER_SLOTS + i] = jn_delay(vm, extras->locals.items[i], frame);
    return frame;
}

JN_INLINE jn_frame *frame_in_leaf(jn_vm *vm, jn_leaf *leaf) {
    if (!may_share(vm)) return layer_frame_new(vm, (jn_object *)leaf, 0, leaf, leaf->parent);
    if (!leaf->shape->extras) return (jn_frame *)leaf;
    uint64_t *known = &leaf->values[leaf->cell.count - 1].bits;
    if (!*known) *known = (uintptr_t)layer_frame_new(vm, (jn_object *)leaf, 0, leaf, leaf->parent);
    return jn_untag(*known, 0);
}

static jn_frame *frame_in_sum(jn_vm *vm, jn_sum *sum, size_t layer) {
    const jn_layer *at = &sum->layers->items[layer];
    if (!at->leaf->shape->extras || !may_share(vm))
        return layer_frame_new(vm, (jn_object *)sum, layer, at->leaf, at->leaf->parent);
    uint64_t *known = cache_entry(vm, sum, at->end - 1);
    if (!*known) *known = (uintptr_t)layer_frame_new(vm, (jn_object *)sum, layer, at->leaf, at->leaf->parent);
    return jn_untag(*known, 0);
}

// ---- Fields ----

// The body of a +: field runs two frames down.
JN_INLINE jn_value run_body(jn_vm *vm, const jn_node *site, const jn_field *field, jn_frame *frame) {
    if (!field->plus) return jn_operand_below(vm, site, 1, field->body, frame);
    size_t depth = jn_push(vm, site, 1);
    jn_value value = jn_run_below(vm, field->body, 1, field->body->operand, frame);
    vm->depth = depth;
    return value;
}

static JN_OUT_OF_LINE jn_value evaluate_in_leaf(jn_vm *vm, const jn_node *site, jn_leaf *leaf, size_t index) {
    jn_field *field = &leaf->shape->fields[index];
    if (!field->body) return jn_force_slot(vm, site, &field->bound);

    jn_frame *frame = field->bound.bits
                          ? layer_frame_new(vm, (jn_object *)leaf, 0, leaf, jn_untag(field->bound.bits, 0))
                          : frame_in_leaf(vm, leaf);
    return leaf->values[index] = run_body(vm, site, field, frame);
}

JN_INLINE jn_value leaf_field(jn_vm *vm, const jn_node *site, jn_leaf *leaf, size_t index) {
    const jn_node *body = leaf->shape->fields[index].body;
    if (body && !jn_is_absent(leaf->values[index])) return leaf->values[index];
    if (body && body->op == JN_OP_CONSTANT && vm->depth < vm->room)
        return leaf->values[index] = body->constant;
    return evaluate_in_leaf(vm, site, leaf, index);
}

static jn_value sum_field(jn_vm *vm, const jn_node *site, jn_sum *sum, jn_place place);

typedef struct inheritance {
    const jn_node *site;
    jn_place place;
} inheritance;

static jn_value inherit(jn_vm *vm, void *context, jn_value sum) {
    const inheritance *from = context;
    return sum_field(vm, from->site, (jn_sum *)jn_as_object(sum), from->place);
}

static jn_value add_inherited(jn_vm *vm, const jn_node *site, jn_sum *sum, size_t layer,
                              const jn_field *field, jn_value own) {
    jn_place above = jn_object_find(vm, (jn_object *)sum, field->name, layer);
    if (above.layer == JN_NOWHERE) return own;
    size_t depth = jn_push(vm, site, 1);
    jn_value inherited = jn_stack_is_low(&vm->stack)
                             ? jn_on_new_stack(vm, inherit, &(inheritance){field->body, above},
                                               jn_object_value((jn_object *)sum))
                             : sum_field(vm, field->body, sum, above);
    vm->site = field->body;
    jn_value value = jn_add(vm, inherited, own);
    vm->depth = depth;
    return value;
}

static JN_OUT_OF_LINE jn_value evaluate_in_sum(jn_vm *vm, const jn_node *site, jn_sum *sum, jn_place place) {
    const jn_layer *layer = &sum->layers->items[place.layer];
    jn_leaf *leaf = layer->leaf;
    const jn_field *field = &leaf->shape->fields[place.index];
    size_t number = layer->end - 2 - place.index;
    jn_value value = {*cache_entry(vm, sum, number)};
    if (!jn_is_absent(value)) return value;
    if (!field->late && may_share(vm)) {
        value = leaf_field(vm, site, leaf, place.index);
    } else {
        jn_frame *frame = field->bound.bits ? layer_frame_new(vm, (jn_object *)sum, place.layer, leaf,
                                                              jn_untag(field->bound.bits, 0))
                                            : frame_in_sum(vm, sum, place.layer);
        value = run_body(vm, site, field, frame);
    }
    if (field->plus) value = add_inherited(vm, site, sum, place.layer, field, value);
    *cache_entry(vm, sum, number) = value.bits;
    return value;
}

static jn_value sum_field(jn_vm *vm, const jn_node *site, jn_sum *sum, jn_place place) {
    jn_leaf *leaf = sum->layers->items[place.layer].leaf;
    const jn_field *field = &leaf->shape->fields[place.index];
    bool same_as_in_leaf = !field->body || (!field->late && !field->plus && may_share(vm));
    return same_as_in_leaf ? leaf_field(vm, site, leaf, place.index) : evaluate_in_sum(vm, site, sum, place);
}

static JN_OUT_OF_LINE jn_value prepare_and_read(jn_vm *vm, const jn_node *site, jn_object *object,
                                                jn_place place) {
    if (object->cell.flags & JN_OBJECT_UNCHECKED) jn_run_assertions(vm, site, object);
    if (object->cell.kind == JN_KIND_SUM) jn_sum_layers(vm, (jn_sum *)object);
    return jn_field_at(vm, site, object, place);
}

jn_value jn_field_at(jn_vm *vm, const jn_node *site, jn_object *object, jn_place place) {
    if (object->cell.flags & JN_OBJECT_UNCHECKED) return prepare_and_read(vm, site, object, place);
    if (object->cell.kind == JN_KIND_LEAF) return leaf_field(vm, site, (jn_leaf *)object, place.index);
    jn_sum *sum = (jn_sum *)object;
    return sum->layers ? sum_field(vm, site, sum, place) : prepare_and_read(vm, site, object, place);
}

jn_value jn_field_named(jn_vm *vm, const jn_node *site, jn_object *object, jn_string *name, size_t below) {
    jn_place place = jn_object_find(vm, object, name, below);
    if (JN_LIKELY(place.layer != JN_NOWHERE)) return jn_field_at(vm, site, object, place);
    vm->site = site;
    jn_object_check(vm, object);
    if (!below) jn_raise(vm, "Attempt to use super when there is no super class.");
    jn_raise_about(vm, "Field does not exist: ", jn_text(name), "");
}

jn_value jn_object_get(jn_vm *vm, jn_object *object, jn_string *name) {
    jn_step(vm, name->cell.count / JN_BYTES_PER_STEP);
    const jn_node *site = vm->site;
    jn_value value = jn_field_named(vm, site, object, name, jn_layer_count(object));
    vm->site = site;
    return value;
}

jn_value jn_object_at(jn_vm *vm, jn_object *object, const jn_entry *entry) {
    const jn_node *site = vm->site;
    jn_value value = jn_field_at(vm, site, object, (jn_place){entry->layer, entry->index});
    vm->site = site;
    return value;
}

// ---- Assertions ----

static jn_value check_layers(jn_vm *vm, void *site, jn_value value) {
    jn_object *object = jn_as_object(value);
    jn_sum *sum = object->cell.kind == JN_KIND_SUM ? (jn_sum *)object : NULL;
    jn_step(vm, jn_layer_count(object) / 8);
    for (size_t layer = jn_layer_count(object); layer--;) {
        jn_leaf *leaf = sum ? jn_sum_layers(vm, sum)[layer].leaf : (jn_leaf *)object;
        if ((leaf->cell.flags & JN_OBJECT_REMOVES) && !vm->options.next)
            layer -= jn_removal_span(leaf->shape->fields);
        if (!(leaf->cell.flags & JN_OBJECT_ASSERTS)) continue;
        const jn_nodes *assertions = &leaf->shape->extras->assertions;
        for (size_t i = 0; i < assertions->count; i++) {
            jn_frame *frame = sum ? frame_in_sum(vm, sum, layer) : frame_in_leaf(vm, leaf);
            jn_run_below(vm, site, 1, assertions->items[i], frame);
        }
    }
    return value;
}

// While they run they count as passed, so that they can read fields.
void jn_run_assertions(jn_vm *vm, const jn_node *site, jn_object *object) {
    object->cell.flags &= ~JN_OBJECT_UNCHECKED;
    if (!jn_is_absent(jn_protect(vm, check_layers, (void *)site, jn_object_value(object)))) return;
    object->cell.flags |= JN_OBJECT_UNCHECKED;
    jn_rethrow(vm);
}

void jn_object_check(jn_vm *vm, jn_object *object) {
    const jn_node *site = vm->site;
    if (object->cell.flags & JN_OBJECT_UNCHECKED) jn_run_assertions(vm, site, object);
    vm->site = site;
}
