// Shapes, and the objects that the standard library builds from them.
#include "jsonnet/runtime/object.h"

jn_shape *jn_shape_new(jn_vm *vm, size_t capacity) {
    if (capacity > JN_MAX_ARRAY / 2) jn_stop(vm, LOCKSTEP_STOP_BYTES);
    jn_shape *shape = jn_allocate(vm, JN_KIND_SHAPE, jn_shape_size(capacity), 0);
    shape->capacity = (uint32_t)capacity;
    return shape;
}

static uint32_t *table_of(const jn_shape *shape) {
    return (uint32_t *)(shape->fields + shape->capacity);
}

JN_INLINE bool is_named(const jn_field *field, const jn_string *name) {
    return field->hash == name->hash && jn_same_string(field->name, name);
}

uint32_t jn_shape_search(const jn_shape *shape, const jn_string *name) {
    if (shape->capacity <= JN_FIELDS_WITHOUT_TABLE) {
        for (uint32_t i = 0; i < shape->cell.count; i++)
            if (is_named(&shape->fields[i], name)) return i;
        return JN_NOWHERE;
    }
    const uint32_t *table = table_of(shape);
    size_t mask = jn_table_size(shape->capacity) - 1;
    size_t at = name->hash & mask;
    while (table[at] && !is_named(&shape->fields[table[at] - 1], name)) at = (at + 1) & mask;
    return table[at] - 1;
}

void jn_shape_add(jn_shape *shape, jn_field field) {
    field.hash = field.name->hash;
    shape->fields[shape->cell.count++] = field;
    shape->filter |= jn_filter_bit(field.hash);
    if (field.visibility == JAST_HIDDEN) shape->cell.flags |= JN_OBJECT_HIDES;
    if (shape->capacity <= JN_FIELDS_WITHOUT_TABLE) return;
    uint32_t *table = table_of(shape);
    size_t mask = jn_table_size(shape->capacity) - 1;
    size_t at = field.hash & mask;
    while (table[at]) at = (at + 1) & mask;
    table[at] = shape->cell.count;
}

void jn_shape_add_new(jn_vm *vm, jn_shape *shape, jn_field field) {
    jn_hash(vm, field.name);
    if (jn_shape_find(shape, field.name) != JN_NOWHERE) {
        ls_buffer *message = jn_buffer_open(vm);
        ls_buffer_append_string(message, "Duplicate field name: ");
        jn_append_quoted(message, jn_text(field.name));
        jn_raise_buffer(vm, message);
    }
    jn_shape_add(shape, field);
}

static jn_shape *with_room_for_one(jn_vm *vm, jn_shape *shape) {
    if (shape->cell.count < shape->capacity) return shape;
    jn_shape *larger = jn_shape_new(vm, shape->capacity ? (size_t)shape->capacity * 2 : 4);
    for (size_t i = 0; i < shape->cell.count; i++) jn_shape_add(larger, shape->fields[i]);
    return larger;
}

jn_object *jn_object_new(jn_vm *vm, size_t expected) {
    return (jn_object *)jn_leaf_new(vm, jn_shape_new(vm, expected), NULL);
}

bool jn_object_put(jn_vm *vm, jn_object *object, jn_string *name, jn_lazy value) {
    jn_leaf *leaf = (jn_leaf *)object;
    jn_hash(vm, name);
    uint32_t index = jn_shape_find(leaf->shape, name);
    if (index != JN_NOWHERE) {
        leaf->shape->fields[index].bound = value;
        return false;
    }
    leaf->shape = with_room_for_one(vm, leaf->shape);
    jn_shape_add(leaf->shape, (jn_field){.name = name, .bound = value});
    return true;
}

static jn_value read_field(jn_vm *vm, jn_lazy object, jn_lazy name, jn_lazy unused) {
    (void)unused;
    return jn_object_get(vm, jn_as_object((jn_value){object.bits}), jn_as_string((jn_value){name.bits}));
}

// go-jsonnet crashes where it cannot copy the fields themselves. There, they read from the original.
static jn_shape *forwarding_shape(jn_vm *vm, jn_object *object) {
    const jn_listing *listing = jn_object_list(vm, object);
    jn_shape *shape = jn_shape_new(vm, listing->cell.count);
    for (size_t i = 0; i < listing->cell.count; i++) {
        jn_string *name = listing->entries[i].name;
        jn_lazy value = jn_defer(vm, read_field, jn_ready(jn_object_value(object)),
                                 jn_ready(jn_string_value(name)), JN_NO_CAPTURE);
        uint8_t visibility = i < listing->visible ? JAST_INHERIT : JAST_HIDDEN;
        jn_shape_add(shape, (jn_field){.name = name, .bound = value, .visibility = visibility});
    }
    return shape;
}

jn_object *jn_object_flat_merge(jn_vm *vm, jn_array *objects) {
    jn_shape *shape = jn_shape_new(vm, jn_count(objects));
    for (size_t i = 0; i < jn_count(objects); i++) {
        jn_object *object = jn_need_object(vm, jn_item(vm, objects, i));
        const jn_leaf *leaf = object->cell.kind == JN_KIND_LEAF ? (jn_leaf *)object : NULL;
        bool copyable = leaf && !(leaf->shape->extras && leaf->shape->extras->locals.count);
        const jn_shape *original = copyable ? leaf->shape : forwarding_shape(vm, object);
        for (size_t j = 0; j < original->cell.count; j++) {
            jn_field field = original->fields[j];
            if (!field.bound.bits) field.bound.bits = (uintptr_t)leaf->parent;
            shape = with_room_for_one(vm, shape);
            jn_shape_add_new(vm, shape, field);
        }
    }
    return (jn_object *)jn_leaf_new(vm, shape, NULL);
}
