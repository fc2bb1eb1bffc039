// std.objectRemoveKey.
//
// The result is the object with one more layer: a removal, which covers all the layers below it. From above
// they have lost the name. Among themselves they keep it, so `super` and +: still inherit.
#include "jsonnet/runtime/object.h"

jn_place jn_find_kept(jn_vm *vm, jn_sum *sum, const jn_string *name, size_t below) {
    for (;;) {
        jn_place place = jn_find_in_layers(vm, sum, name, below);
        if (place.layer == JN_NOWHERE || !jn_field_in(sum, place)->removes) return place;
        jn_step(vm, 1);
        below = place.layer - jn_removal_span(jn_field_in(sum, place));
    }
}

// go-jsonnet v0.22.0 heeds a removal only in a search that starts right at it. From any higher layer, the
// field is not listed but can be read.
jn_place jn_find_despite_removals(jn_vm *vm, jn_sum *sum, const jn_string *name, size_t below) {
    jn_place kept = jn_find_kept(vm, sum, name, below);
    if (!vm->options.next || !below) return kept;
    const jn_shape *first = sum->layers->items[below - 1].leaf->shape;
    if (first->cell.flags & JN_OBJECT_REMOVES) {
        size_t lowest = below - 1 - jn_removal_span(first->fields);
        if (kept.layer == JN_NOWHERE || kept.layer < lowest) below = lowest;
    }
    for (;;) {
        jn_place place = jn_find_in_layers(vm, sum, name, below);
        if (place.layer == JN_NOWHERE || !jn_field_in(sum, place)->removes) return place;
        jn_step(vm, 1);
        below = place.layer;
    }
}

// v0.21.0 copies the other fields of a literal, and crashes on a sum.
static jn_object *copy_without(jn_vm *vm, const jn_leaf *leaf, const jn_string *name) {
    const jn_shape *original = leaf->shape;
    jn_shape *shape = jn_shape_new(vm, original->cell.count);
    shape->extras = original->extras;
    for (size_t i = 0; i < original->cell.count; i++)
        if (!jn_same_string(original->fields[i].name, name)) jn_shape_add(shape, original->fields[i]);
    return (jn_object *)jn_leaf_new(vm, shape, leaf->parent);
}

jn_object *jn_object_without(jn_vm *vm, jn_object *object, jn_string *name) {
    if (object->cell.kind == JN_KIND_LEAF && !vm->options.next)
        return copy_without(vm, (jn_leaf *)object, name);
    if (vm->is_corrupt) jn_rethrow(vm);
    jn_hash(vm, name);
    jn_shape *shape = jn_shape_new(vm, 1);
    shape->cell.flags = JN_OBJECT_REMOVES;
    jn_lazy span = {JN_NUMBER_OFFSET + jn_layer_count(object)};
    jn_shape_add(shape, (jn_field){.name = name, .bound = span, .removes = true});
    return jn_object_add(vm, object, (jn_object *)jn_leaf_new(vm, shape, NULL));
}
