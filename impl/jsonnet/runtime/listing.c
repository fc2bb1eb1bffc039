// An object's fields in order, with their visibility settled.
#include "base/sort.h"
#include "jsonnet/runtime/object.h"

enum { ON_STACK = 48 };

typedef struct candidate {
    uint64_t prefix; // the name's first bytes, in an order that integers keep
    const jn_field *field;
    uint32_t layer;
    uint32_t index : 29;
    uint32_t meets_removal : 1;
    uint32_t visibility : 2;
} candidate;

static uint64_t prefix_of(const jn_string *name) {
    uint64_t prefix = 0;
    if (name->cell.count >= 8) {
        memcpy(&prefix, name->data, 8);
        return __builtin_bswap64(prefix);
    }
    for (size_t i = 0; i < name->cell.count; i++)
        prefix |= (uint64_t)(unsigned char)name->data[i] << (56 - 8 * i);
    return prefix;
}

static inline bool precedes(const void *first, const void *second, __attribute__((unused)) void *context) {
    const candidate *a = first, *b = second;
    if (a->prefix != b->prefix) return a->prefix < b->prefix;
    return ls_text_compare(jn_text(a->field->name), jn_text(b->field->name)) < 0;
}

static candidate candidate_for(const jn_shape *shape, size_t layer, size_t index) {
    const jn_field *field = &shape->fields[index];
    return (candidate){prefix_of(field->name), field, (uint32_t)layer, index, field->removes,
                       field->visibility};
}

// Takes each name's highest definition, and its highest explicit visibility. `table` is zeroed.
static size_t gather(const jn_sum *sum, candidate *found, uint32_t *table, size_t mask) {
    size_t count = 0;
    for (size_t layer = 0; layer < sum->cell.count; layer++) {
        const jn_shape *shape = sum->layers->items[layer].leaf->shape;
        for (size_t index = 0; index < shape->cell.count; index++) {
            const jn_field *field = &shape->fields[index];
            size_t at = field->hash & mask;
            for (; table[at]; at = (at + 1) & mask) {
                const jn_field *other = found[table[at] - 1].field;
                if (other->hash == field->hash && jn_same_string(other->name, field->name)) break;
            }
            if (!table[at]) {
                found[count++] = candidate_for(shape, layer, index);
                table[at] = (uint32_t)count;
                continue;
            }
            candidate *known = &found[table[at] - 1];
            known->layer = (uint32_t)layer;
            known->index = index;
            known->meets_removal |= field->removes;
            if (field->visibility != JAST_INHERIT) known->visibility = field->visibility;
        }
    }
    return count;
}

// Looks again at the names that some layer removes. Returns how many candidates are left.
static size_t apply_removals(jn_vm *vm, jn_sum *sum, candidate *found, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        candidate one = found[i];
        if (one.meets_removal) {
            one.visibility = jn_sum_visibility(vm, sum, one.field->name);
            if (one.visibility == JN_NO_FIELD) continue;
            jn_place place = jn_find_despite_removals(vm, sum, one.field->name, sum->cell.count);
            one.layer = place.layer;
            one.index = place.index;
        }
        found[kept++] = one;
    }
    return kept;
}

static jn_listing *listing_new(jn_vm *vm, size_t count, bool permanent) {
    size_t size = sizeof(jn_listing) + count * sizeof(jn_entry);
    if (!permanent) return jn_allocate(vm, JN_KIND_LISTING, size, count);
    jn_listing *listing = jn_code_allocate(vm, 1, size);
    listing->cell = (jn_cell){JN_KIND_LISTING, true, false, 0, (uint32_t)count};
    return listing;
}

static JN_OUT_OF_LINE const jn_listing *list(jn_vm *vm, jn_object *object) {
    jn_sum *sum = object->cell.kind == JN_KIND_SUM ? (jn_sum *)object : NULL;
    jn_shape *shape = sum ? NULL : ((jn_leaf *)object)->shape;
    size_t most = sum ? jn_sum_layers(vm, sum)[sum->cell.count - 1].end - sum->cell.count : shape->cell.count;
    if (most > JN_MAX_ARRAY / 2) jn_stop(vm, LOCKSTEP_STOP_BYTES);
    jn_step(vm, most + jn_layer_count(object) / 8);

    // After the candidates comes room that is first the table, then the sort's spare.
    candidate nearby[ON_STACK * 2 + 4];
    candidate *found = nearby;
    if (most > ON_STACK)
        found =
            (candidate *)((jn_words *)jn_allocate(vm, JN_KIND_BYTES, 8 + most * 2 * sizeof *found, 0))->items;
    size_t count = most;
    if (sum) {
        size_t size = most > JN_FIELDS_WITHOUT_TABLE ? jn_table_size(most) : 2 * JN_FIELDS_WITHOUT_TABLE;
        count = gather(sum, found, memset(found + most, 0, size * sizeof(uint32_t)), size - 1);
        if (sum->cell.flags & JN_OBJECT_REMOVES) count = apply_removals(vm, sum, found, count);
    } else {
        for (size_t i = 0; i < count; i++) found[i] = candidate_for(shape, 0, i);
    }
    ls_sort(found, count, sizeof *found, found + most, precedes, NULL);

    jn_listing *listing = listing_new(vm, count, shape && (shape->cell.flags & JN_SHAPE_STATIC));
    if (jn_layer_count(object) >= JN_TALL_SUM) vm->heap.derived += (count + most * 2) * sizeof(jn_entry);
    size_t visible = 0;
    for (size_t i = 0; i < count; i++) visible += found[i].visibility != JAST_HIDDEN;
    listing->visible = visible;
    for (size_t i = 0, shown = 0; i < count; i++) {
        size_t at = found[i].visibility == JAST_HIDDEN ? visible++ : shown++;
        listing->entries[at] = (jn_entry){found[i].field->name, found[i].layer, found[i].index};
    }
    return *(sum ? &sum->listing : &shape->listing) = listing;
}

const jn_listing *jn_object_list(jn_vm *vm, jn_object *object) {
    const jn_listing *known =
        object->cell.kind == JN_KIND_SUM ? ((jn_sum *)object)->listing : ((jn_leaf *)object)->shape->listing;
    return known ? known : list(vm, object);
}

jn_array *jn_object_names(jn_vm *vm, jn_object *object, bool with_hidden) {
    const jn_listing *listing = jn_object_list(vm, object);
    size_t count = with_hidden ? listing->cell.count : listing->visible;
    jn_array *names = jn_array_new(vm, count);
    const jn_entry *entries = listing->entries;
    for (size_t i = 0, shown = 0, hidden = listing->visible; i < count; i++) {
        bool take_hidden = hidden < count &&
                           (shown == listing->visible ||
                            ls_text_compare(jn_text(entries[hidden].name), jn_text(entries[shown].name)) < 0);
        names->items[i] = jn_ready(jn_string_value(entries[take_hidden ? hidden++ : shown++].name));
    }
    return names;
}
