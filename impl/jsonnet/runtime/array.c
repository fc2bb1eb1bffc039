// Arrays. A short one holds its items, and has their capacity in its flags; a long one is a view of a store.
#include "jsonnet/runtime/vm.h"

enum { SHORT_ARRAY = 27 };

static jn_lazy *store_items(jn_store *store) {
    return (jn_lazy *)store->data;
}

static void check_size(jn_vm *vm, size_t count) {
    if (count > JN_MAX_ARRAY) jn_stop(vm, LOCKSTEP_STOP_BYTES);
}

// Moves the items to a new store, with that much room around them.
static void move_to_store(jn_vm *vm, jn_array *array, size_t before, size_t after) {
    size_t count = jn_count(array);
    size_t capacity = before + count + after;
    jn_store *store =
        jn_allocate(vm, JN_KIND_ITEM_STORE, sizeof *store + capacity * sizeof(jn_lazy), capacity);
    store->begin = (uint32_t)before;
    store->end = (uint32_t)(before + count);
    memcpy(store_items(store) + before, array->items, count * sizeof(jn_lazy));
    array->items = store_items(store) + before;
    array->owner = &store->cell;
}

jn_array *jn_array_with_room(jn_vm *vm, size_t expected) {
    check_size(vm, expected);
    size_t inside = expected <= SHORT_ARRAY ? expected : 0;
    jn_array *array = jn_allocate(vm, JN_KIND_ARRAY, sizeof *array + inside * sizeof(jn_lazy), 0);
    array->cell.flags = (uint8_t)inside;
    array->items = (jn_lazy *)(array + 1);
    if (expected > SHORT_ARRAY) move_to_store(vm, array, 0, expected);
    return array;
}

jn_array *jn_array_new(jn_vm *vm, size_t count) {
    jn_array *array = jn_array_with_room(vm, count);
    array->cell.count = (uint32_t)count;
    if (array->owner) ((jn_store *)array->owner)->end = (uint32_t)count;
    return array;
}

static size_t room_after(const jn_array *array) {
    jn_store *store = (jn_store *)array->owner;
    if (!store) return array->cell.flags - jn_count(array);
    return array->items + jn_count(array) == store_items(store) + store->end ? store->cell.count - store->end
                                                                             : 0;
}

static size_t room_before(const jn_array *array) {
    jn_store *store = (jn_store *)array->owner;
    return store && array->items == store_items(store) + store->begin ? store->begin : 0;
}

static size_t slack_for(size_t count) {
    return count / 2 + 4 < JN_MAX_ARRAY - count ? count / 2 + 4 : JN_MAX_ARRAY - count;
}

// Returns where `extra` more items go.
JN_INLINE jn_lazy *extend(jn_vm *vm, jn_array *array, size_t extra) {
    size_t count = jn_count(array);
    if (JN_UNLIKELY(room_after(array) < extra)) {
        check_size(vm, count + extra);
        move_to_store(vm, array, room_before(array), extra + slack_for(count + extra));
    }
    array->cell.count += extra;
    if (array->owner) ((jn_store *)array->owner)->end += extra;
    return array->items + count;
}

void jn_array_push(jn_vm *vm, jn_array *array, jn_lazy item) {
    *extend(vm, array, 1) = item;
}

void jn_array_append(jn_vm *vm, jn_array *array, const jn_lazy *items, size_t count) {
    if (count) memcpy(extend(vm, array, count), items, count * sizeof *items);
}

jn_array *jn_array_slice(jn_vm *vm, jn_array *array, size_t begin, size_t end) {
    size_t count = end - begin;
    if (count <= SHORT_ARRAY) {
        jn_array *copy = jn_array_new(vm, count);
        memcpy(copy->items, array->items + begin, count * sizeof(jn_lazy));
        return copy;
    }
    jn_array *slice = jn_allocate(vm, JN_KIND_ARRAY, sizeof *slice, count);
    slice->items = array->items + begin;
    slice->owner = array->owner;
    return slice;
}

static jn_array *prepend(jn_vm *vm, const jn_array *left, jn_array *right) {
    size_t extra = jn_count(left);
    jn_array *array = jn_array_slice(vm, right, 0, jn_count(right));
    if (room_before(array) < extra)
        move_to_store(vm, array, extra + slack_for(extra + jn_count(array)), room_after(array));
    ((jn_store *)array->owner)->begin -= extra;
    array->items -= extra;
    array->cell.count += extra;
    memcpy(array->items, left->items, extra * sizeof(jn_lazy));
    return array;
}

jn_array *jn_array_concat(jn_vm *vm, jn_array *left, jn_array *right) {
    size_t count = jn_count(left) + jn_count(right);
    check_size(vm, count);
    if (jn_count(right) > SHORT_ARRAY && jn_count(right) > jn_count(left)) return prepend(vm, left, right);
    jn_array *array = NULL;
    if (jn_count(left) > SHORT_ARRAY) {
        array = jn_array_slice(vm, left, 0, jn_count(left));
    } else {
        array = jn_array_with_room(vm, count);
        jn_array_append(vm, array, left->items, jn_count(left));
    }
    jn_array_append(vm, array, right->items, jn_count(right));
    return array;
}

void jn_array_unshare(jn_vm *vm, jn_array *array) {
    jn_do_without(vm, JN_ALL_SHORTCUTS);
    if (array->owner) move_to_store(vm, array, 0, 0);
}

jn_array *jn_notes_on(jn_vm *vm, jn_value first, jn_value second) {
    jn_notes *all = vm->notes;
    size_t at = 0;
    while (at < JN_NOTES_COUNT && (all[at].first.bits != first.bits || all[at].second.bits != second.bits))
        at++;
    jn_notes found =
        at < JN_NOTES_COUNT ? all[at] : (jn_notes){first, second, jn_array_value(jn_array_new(vm, 0))};
    memmove(all + 1, all, (at - (at == JN_NOTES_COUNT)) * sizeof *all);
    all[0] = found;
    return jn_as_array(found.notes);
}
