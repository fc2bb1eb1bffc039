// Adding objects, and finding a name among the layers of the sum.
#include "jsonnet/runtime/object.h"

enum { MAX_LAYERS = 16 << 20 };

// For each hash, the layers between which it occurs. Names with one hash share an entry.
typedef struct extent {
    uint32_t hash, lowest, highest;
} extent;

// The cell counts the entries, a power of two.
typedef struct jn_name_index {
    jn_cell cell;
    extent entries[];
} jn_name_index;

jn_object *jn_object_add(jn_vm *vm, jn_object *left, jn_object *right) {
    size_t count = jn_layer_count(left) + jn_layer_count(right);
    if (count > MAX_LAYERS) jn_stop(vm, LOCKSTEP_STOP_BYTES);
    jn_sum *sum = jn_allocate(vm, JN_KIND_SUM, sizeof *sum, count);
    uint8_t flags =
        (left->cell.flags | right->cell.flags) & (JN_OBJECT_INHERITED_FLAGS & ~JN_OBJECT_UNCHECKED);
    sum->cell.flags = flags & JN_OBJECT_ASSERTS ? flags | JN_OBJECT_UNCHECKED : flags;
    sum->left = left;
    sum->right = right;
    return (jn_object *)sum;
}

static bool is_pending(const jn_object *object) {
    return object->cell.kind == JN_KIND_SUM && !((const jn_sum *)object)->layers;
}

// Recursing only into the smaller side keeps the depth logarithmic.
static void write_sum(jn_layer *out, const jn_object *object) {
    while (is_pending(object)) {
        const jn_sum *sum = (const jn_sum *)object;
        size_t left_count = jn_layer_count(sum->left);
        if (left_count >= jn_layer_count(sum->right)) {
            write_sum(out + left_count, sum->right);
            object = sum->left;
        } else {
            write_sum(out, sum->left);
            out += left_count;
            object = sum->right;
        }
    }
    if (object->cell.kind == JN_KIND_LEAF) {
        out->leaf = (jn_leaf *)object;
    } else {
        memcpy(out, ((const jn_sum *)object)->layers->items, object->cell.count * sizeof *out);
    }
}

JN_INLINE void write_leaves(jn_layer *out, const jn_object *object) {
    if (object->cell.kind == JN_KIND_LEAF) {
        out->leaf = (jn_leaf *)object;
    } else {
        write_sum(out, object);
    }
}

// The store of the sum's leftmost part if it can be continued, or else a new one that starts alike.
static jn_layers *store_for(jn_vm *vm, const jn_sum *sum) {
    const jn_object *start = sum->left;
    while (is_pending(start)) start = ((const jn_sum *)start)->left;
    jn_layers *old = start->cell.kind == JN_KIND_SUM ? ((const jn_sum *)start)->layers : NULL;
    size_t capacity = sum->cell.count;
    bool continues = old && old->cell.count == start->cell.count;
    if (continues && capacity <= old->capacity) return old;
    if (continues && capacity > JN_FEW_LAYERS) capacity += capacity / 2;
    jn_layers *store = jn_allocate(vm, JN_KIND_LAYER_STORE, sizeof *store + capacity * sizeof(jn_layer), 0);
    store->capacity = (uint32_t)capacity;
    if (capacity >= JN_TALL_SUM) vm->heap.derived += capacity * sizeof(jn_layer);
    write_leaves(store->items, start);
    store->cell.count = old ? start->cell.count : 0;
    return store;
}

void jn_lay_out(jn_vm *vm, jn_sum *sum) {
    jn_layers *store = store_for(vm, sum);
    size_t count = sum->cell.count;

    // Every sum down the left side is a prefix of this one, and gets its layers for nothing.
    for (jn_object *part = (jn_object *)sum; is_pending(part);) {
        jn_sum *prefix = (jn_sum *)part;
        part = prefix->left;
        write_leaves(store->items + jn_layer_count(part), prefix->right);
        prefix->layers = store;
        if (prefix->cell.count < JN_TALL_SUM) prefix->left = prefix->right = NULL;
    }
    uint64_t end = store->cell.count ? store->items[store->cell.count - 1].end : 0;
    for (size_t i = store->cell.count; i < count; i++) {
        const jn_shape *shape = store->items[i].leaf->shape;
        end += shape->cell.count + 1;
        store->items[i].filter = shape->filter;
        store->items[i].end = (uint32_t)end;
    }
    store->cell.count = (uint32_t)count;
    if (end > INT32_MAX) jn_stop(vm, LOCKSTEP_STOP_BYTES);
}

static extent *extent_for(jn_name_index *index, uint32_t hash) {
    size_t mask = index->cell.count - 1;
    size_t at = hash & mask;
    while (index->entries[at].hash && index->entries[at].hash != hash) at = (at + 1) & mask;
    return &index->entries[at];
}

static void update_index(jn_vm *vm, jn_layers *store) {
    size_t names = store->items[store->cell.count - 1].end - store->cell.count;
    if (!store->index || names * 3 / 2 >= store->index->cell.count) {
        size_t size = jn_table_size(names + JN_FEW_LAYERS);
        store->index = jn_allocate(vm, JN_KIND_BYTES, sizeof(jn_name_index) + size * sizeof(extent), size);
        store->indexed = 0;
    }
    for (; store->indexed < store->cell.count; store->indexed++) {
        const jn_shape *shape = store->items[store->indexed].leaf->shape;
        for (size_t i = 0; i < shape->cell.count; i++) {
            extent *entry = extent_for(store->index, shape->fields[i].hash);
            if (!entry->hash) *entry = (extent){shape->fields[i].hash, store->indexed, 0};
            entry->highest = store->indexed;
        }
    }
}

// The index is built once scanning has cost as much as building it will.
jn_place jn_find_among_many(jn_vm *vm, jn_layers *store, const jn_string *name, size_t below) {
    size_t lowest = 0;
    if (store->scanned / 4 > store->items[store->cell.count - 1].end) {
        update_index(vm, store);
        const extent *entry = extent_for(store->index, name->hash);
        if (!entry->hash || entry->lowest >= below) return (jn_place){JN_NOWHERE, 0};
        lowest = entry->lowest;
        if (below > entry->highest) below = entry->highest + 1;
    }
    jn_place place = jn_scan_layers(store->items, name, lowest, below);
    size_t scanned = below - (place.layer == JN_NOWHERE ? lowest : place.layer);
    store->scanned += scanned;
    jn_step(vm, scanned / 8);
    return place;
}

unsigned jn_sum_visibility(jn_vm *vm, jn_sum *sum, const jn_string *name) {
    unsigned visibility = JN_NO_FIELD;
    for (size_t below = sum->cell.count; visibility == JN_NO_FIELD || visibility == JAST_INHERIT;) {
        jn_place place = jn_find_kept(vm, sum, name, below);
        if (place.layer == JN_NOWHERE) break;
        jn_step(vm, 1);
        visibility = jn_field_in(sum, place)->visibility;
        below = place.layer;
    }
    return visibility;
}

bool jn_object_has(jn_vm *vm, jn_object *object, jn_string *name, bool with_hidden) {
    jn_step(vm, name->cell.count / JN_BYTES_PER_STEP);
    jn_hash(vm, name);
    if (object->cell.kind == JN_KIND_LEAF) {
        const jn_shape *shape = ((jn_leaf *)object)->shape;
        uint32_t index = jn_shape_find(shape, name);
        return index != JN_NOWHERE && (with_hidden || shape->fields[index].visibility != JAST_HIDDEN);
    }
    jn_sum *sum = (jn_sum *)object;
    if (with_hidden || !(object->cell.flags & JN_OBJECT_HIDES))
        return jn_find_kept(vm, sum, name, sum->cell.count).layer != JN_NOWHERE;
    unsigned visibility = jn_sum_visibility(vm, sum, name);
    return visibility != JN_NO_FIELD && visibility != JAST_HIDDEN;
}
