// How objects lie in memory.
//
// A leaf is one evaluated literal. A sum is two objects added together, in constant time; when it is
// first read it lays its leaves out as layers, from the leftmost, layer 0, to the rightmost.
#ifndef LOCKSTEP_JSONNET_RUNTIME_OBJECT_H
#define LOCKSTEP_JSONNET_RUNTIME_OBJECT_H

#include "jsonnet/runtime/vm.h"

struct jn_object {
    jn_cell cell;
};

// An object's flags. A shape has those that a new leaf starts with.
enum {
    JN_OBJECT_ASSERTS = 1,
    JN_OBJECT_UNCHECKED = 2,
    JN_OBJECT_HIDES = 4,
    JN_OBJECT_REMOVES = 32, // see removal.c
    JN_OBJECT_INHERITED_FLAGS = 39,
    JN_SHAPE_STATIC = 8,     // it is part of the code
    JN_SUM_PINNED = 16,      // during a collection
    JN_FRAME_HAS_DOLLAR = 8, // of a layer's frame or a leaf: $ has been evaluated in it
};

typedef struct jn_field {
    jn_string *name;
    const jn_node *body; // NULL for plain data; for +:, a JN_SITE whose operand is the body
    jn_lazy bound;       // plain data, or the frame of a comprehension's turn, or 0
    uint32_t hash;
    uint8_t visibility; // jast_visibility
    bool plus;
    bool late;    // its body depends on self or super
    bool removes; // it is no field, but hides its name in the `bound` layers below
} jn_field;

// A leaf's fields, which the cell counts. Beyond a few, they are followed by a hash table of indices plus 1.
struct jn_shape {
    jn_cell cell;
    uint32_t capacity;
    uint32_t filter; // has the bit of each name
    const jn_extras *extras;
    jn_listing *listing;
    jn_field fields[];
};

// Without locals, a leaf is the frame of its own fields. The cell counts `values`: one for each field,
// absent until it is evaluated, then the frame if there are locals. Plain data needs none.
typedef struct jn_leaf {
    jn_cell cell;
    jn_frame *parent;
    jn_shape *shape;
    jn_value values[];
} jn_leaf;

typedef struct jn_layer {
    jn_leaf *leaf;
    uint32_t filter;
    uint32_t end; // numbers the cache entries: each layer has one for each field, and then its frame
} jn_layer;

// Sums that start with the same layers share them. The cell counts those in use.
typedef struct jn_layers {
    jn_cell cell;
    uint32_t capacity;
    uint32_t indexed; // how many layers the index covers
    size_t scanned;   // the work that an index would have saved
    struct jn_name_index *index;
    jn_layer items[];
} jn_layers;

// Many tall sums, each with layers of its own, would take quadratic memory. So when such memory is most of
// what is being allocated, the collector takes it from every tall sum that the C stack does not point to.
enum { JN_TALL_SUM = 64 };

// The cell counts its layers.
typedef struct jn_sum {
    jn_cell cell;
    jn_object *left, *right; // unless it has layers and is not tall
    jn_layers *layers;
    jn_words *cache;
    jn_listing *listing;
} jn_sum;

typedef struct jn_place {
    uint32_t layer, index;
} jn_place;

#define JN_NOWHERE UINT32_MAX

enum { JN_FIELDS_WITHOUT_TABLE = 8 };

static inline uint32_t jn_filter_bit(uint32_t hash) {
    return 1U << (hash >> 27);
}

static inline size_t jn_table_size(size_t capacity) {
    return capacity <= JN_FIELDS_WITHOUT_TABLE ? 0 : (size_t)2 << (63 - __builtin_clzll(capacity * 3 / 2));
}

static inline size_t jn_shape_size(size_t capacity) {
    return sizeof(jn_shape) + capacity * sizeof(jn_field) + jn_table_size(capacity) * sizeof(uint32_t);
}

static inline size_t jn_layer_count(const jn_object *object) {
    return object->cell.kind == JN_KIND_LEAF ? 1 : object->cell.count;
}

// ---- shape.c ----

jn_shape *jn_shape_new(jn_vm *vm, size_t capacity);

uint32_t jn_shape_search(const jn_shape *shape, const jn_string *name);

// The index of a field, or JN_NOWHERE. The name has its hash.
JN_INLINE uint32_t jn_shape_find(const jn_shape *shape, const jn_string *name) {
    if (shape->capacity > JN_FIELDS_WITHOUT_TABLE) return jn_shape_search(shape, name);
    for (uint32_t i = 0; i < shape->cell.count; i++)
        if (shape->fields[i].hash == name->hash)
            return shape->fields[i].name == name ? i : jn_shape_search(shape, name);
    return JN_NOWHERE;
}

// There must be room, and the name must be new and have its hash.
void jn_shape_add(jn_shape *shape, jn_field field);

// Raises "Duplicate field name" rather than replace one.
void jn_shape_add_new(jn_vm *vm, jn_shape *shape, jn_field field);

JN_INLINE jn_leaf *jn_leaf_new(jn_vm *vm, jn_shape *shape, jn_frame *parent) {
    size_t count = shape->cell.count + (shape->extras != NULL);
    jn_leaf *leaf = jn_allocate(vm, JN_KIND_LEAF, sizeof *leaf + count * sizeof(jn_value), count);
    leaf->cell.flags = shape->cell.flags & JN_OBJECT_INHERITED_FLAGS;
    leaf->parent = parent;
    leaf->shape = shape;
    return leaf;
}

// ---- layers.c ----

jn_object *jn_object_add(jn_vm *vm, jn_object *left, jn_object *right);
void jn_lay_out(jn_vm *vm, jn_sum *sum);

static inline const jn_layer *jn_sum_layers(jn_vm *vm, jn_sum *sum) {
    if (!sum->layers) jn_lay_out(vm, sum);
    return sum->layers->items;
}

enum { JN_FEW_LAYERS = 32 }; // are scanned without an index

jn_place jn_find_among_many(jn_vm *vm, jn_layers *store, const jn_string *name, size_t below);

JN_INLINE jn_place jn_scan_layers(const jn_layer *layers, const jn_string *name, size_t lowest,
                                  size_t below) {
    uint32_t bit = jn_filter_bit(name->hash);
    while (below-- > lowest) {
        if (!(layers[below].filter & bit)) continue;
        uint32_t index = jn_shape_find(layers[below].leaf->shape, name);
        if (index != JN_NOWHERE) return (jn_place){(uint32_t)below, index};
    }
    return (jn_place){JN_NOWHERE, 0};
}

JN_INLINE jn_place jn_find_in_layers(jn_vm *vm, jn_sum *sum, const jn_string *name, size_t below) {
    const jn_layer *layers = jn_sum_layers(vm, sum);
    if (below > JN_FEW_LAYERS) return jn_find_among_many(vm, sum->layers, name, below);
    return jn_scan_layers(layers, name, 0, below);
}

static inline const jn_field *jn_field_in(const jn_sum *sum, jn_place place) {
    return &sum->layers->items[place.layer].leaf->shape->fields[place.index];
}

// How the layers settle a name's visibility: a jast_visibility, or JN_NO_FIELD. The name has its hash.
enum { JN_NO_FIELD = JAST_VISIBLE + 1 };
unsigned jn_sum_visibility(jn_vm *vm, jn_sum *sum, const jn_string *name);

// ---- removal.c ----

// How many layers a removal covers.
static inline size_t jn_removal_span(const jn_field *removal) {
    return removal->bound.bits - JN_NUMBER_OFFSET;
}

// The highest definition under `below` that no removal covers, and the one that reading the field finds.
jn_place jn_find_kept(jn_vm *vm, jn_sum *sum, const jn_string *name, size_t below);
jn_place jn_find_despite_removals(jn_vm *vm, jn_sum *sum, const jn_string *name, size_t below);

// ---- object.c ----

// The highest definition in the layers under `below`. Its layer is JN_NOWHERE if there is none.
JN_INLINE jn_place jn_object_find(jn_vm *vm, jn_object *object, jn_string *name, size_t below) {
    jn_hash(vm, name);
    if (object->cell.kind == JN_KIND_LEAF) {
        uint32_t index = below ? jn_shape_find(((jn_leaf *)object)->shape, name) : JN_NOWHERE;
        return (jn_place){index == JN_NOWHERE ? JN_NOWHERE : 0, index};
    }
    if (JN_UNLIKELY(object->cell.flags & JN_OBJECT_REMOVES))
        return jn_find_despite_removals(vm, (jn_sum *)object, name, below);
    return jn_find_in_layers(vm, (jn_sum *)object, name, below);
}

// The first two run the assertions. All leave the vm's site undefined.
jn_value jn_field_at(jn_vm *vm, const jn_node *site, jn_object *object, jn_place place);
jn_value jn_field_named(jn_vm *vm, const jn_node *site, jn_object *object, jn_string *name, size_t below);
void jn_run_assertions(jn_vm *vm, const jn_node *site, jn_object *object);

#endif
