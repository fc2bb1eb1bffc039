// The members that order by a key function: sorting, extremes, and sets as sorted arrays.
#include "jsonnet/std/members.h"
#include "jsonnet/std/sort.h"
#include "jsonnet/std/support.h"

// `function` is absent for the identity.
static inline jn_value key_of(jn_vm *vm, jn_value function, jn_lazy item) {
    return jn_is_absent(function) ? jn_force(vm, item) : jn_call1(vm, function, item);
}

static jn_value need_key_function(jn_vm *vm, jn_value function) {
    return jn_is_absent(function) ? function : jn_need_function(vm, function);
}

// For the members that evaluate the function only when they first call it. The argument takes a frame,
// and so does the identity.
static jn_value late_key_of(jn_vm *vm, jn_argument function, jn_value sequence, size_t index) {
    if (!jn_is_absent(function.value))
        return jn_call1(vm, jn_force(vm, function.lazy), jstd_defer_element(vm, sequence, index));
    if (jn_is_array(sequence) && !jn_has_tag(jn_as_array(sequence)->items[index].bits, JN_TAG_THUNK)) {
        jn_reach(vm, 2);
        return jn_item(vm, jn_as_array(sequence), index);
    }
    size_t mark = jn_enter(vm, 2);
    jn_value key = jn_index(vm, sequence, jn_number((double)index));
    jn_leave(vm, mark);
    return key;
}

// ---- Sorting ----

static jn_value sort(jn_vm *vm, const jn_argument *arguments, bool drops_repeats) {
    const jn_array *array = jn_need_array(vm, arguments[0].value);
    jn_value function = need_key_function(vm, arguments[1].value);
    size_t count = jn_count(array);
    jstd_keyed *rows = jn_scratch(vm, count + 1, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        rows[i].item = array->items[i];
        rows[i].key = key_of(vm, function, rows[i].item);
        if (jn_is_absent(function)) rows[i].item = jn_ready(rows[i].key);
    }
    jstd_sort_rows(vm, rows, count);
    jn_array *sorted = jn_array_with_room(vm, count);
    for (size_t i = 0, kept = 0; i < count; i++) {
        if (drops_repeats && i > 0 && jn_equal(vm, rows[kept].key, rows[i].key)) continue;
        kept = i;
        jn_array_push(vm, sorted, rows[i].item);
    }
    return jn_array_value(sorted);
}

jn_value jstd_sort(jn_vm *vm, const jn_argument *arguments) {
    return sort(vm, arguments, false);
}

// Go puts each item that it keeps in an array of its own, whose element takes one more frame.
jn_value jstd_uniq(jn_vm *vm, const jn_argument *arguments) {
    const jn_array *array = jstd_fold_items(vm, arguments[0].value, 'l');
    jn_array *kept = jn_array_with_room(vm, jn_count(array));
    jn_enter(vm, 2);
    if (!jn_count(array)) return jn_array_value(kept);
    jn_array_push(vm, kept, jstd_relay(vm, array->items[0], 1));
    jn_value last_key =
        jn_count(array) > 1 ? late_key_of(vm, arguments[1], jn_array_value(kept), 0) : JN_ABSENT;
    for (size_t i = 1; i < jn_count(array); i++) {
        jn_value key = late_key_of(vm, arguments[1], jn_array_value(array), i);
        if (jn_equal(vm, last_key, key)) continue;
        last_key = key;
        jn_array_push(vm, kept, jstd_relay_near_limit(vm, array->items[i], 1));
    }
    return jn_array_value(kept);
}

// Sorting can drop the repeats as it goes, but that takes other frames than Go's two passes.
jn_value jstd_set(jn_vm *vm, const jn_argument *arguments) {
    bool takes_two_passes = jn_is_near_limit(vm);
    size_t mark = jn_enter(vm, jn_is_absent(arguments[1].value) ? 5 : 4);
    jn_value sorted = sort(vm, arguments, !takes_two_passes);
    if (!takes_two_passes) return sorted;
    jn_leave(vm, mark);
    jn_enter(vm, 1);
    return jstd_uniq(vm, (jn_argument[]){{.value = sorted}, arguments[1]});
}

// The first item that no other is beyond. `beaten` is how its key compares with a better one.
static jn_value extreme(jn_vm *vm, const jn_argument *arguments, int beaten) {
    jn_array *array = jn_need_array(vm, arguments[0].value);
    jn_value function = need_key_function(vm, arguments[1].value);
    jn_value best = arguments[2].value;
    jn_value best_key = JN_ABSENT;
    jn_step(vm, jn_count(array));
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_value item = jn_item(vm, array, i);
        jn_value key = key_of(vm, function, jn_ready(item));
        if (i > 0 && jn_compare(vm, best_key, key) != beaten) continue;
        best = item;
        best_key = key;
    }
    if (jn_is_absent(best)) jn_raise(vm, "Expected at least one element in array. Got none");
    return best;
}

jn_value jstd_min_array(jn_vm *vm, const jn_argument *arguments) {
    return extreme(vm, arguments, 1);
}

jn_value jstd_max_array(jn_vm *vm, const jn_argument *arguments) {
    return extreme(vm, arguments, -1);
}

// ---- Sets. Nothing checks that they are sorted, so each is walked from its start, as in Go ----

typedef struct cursor {
    jn_value sequence;
    size_t at, length;
    jn_value key; // of the item at `at`, once it is needed
} cursor;

static cursor cursor_over(jn_vm *vm, jn_value sequence) {
    return (cursor){.sequence = sequence, .length = jstd_length_of(vm, sequence)};
}

static bool has_more(const cursor *self) {
    return self->at < self->length;
}

// Moves on, and adds the item passed to `result` if there is one.
static void advance(jn_vm *vm, cursor *self, jn_array *result) {
    if (result) jn_array_push(vm, result, jstd_take(vm, self->sequence, self->at));
    self->at++;
    self->key = JN_ABSENT;
}

static void find_keys(jn_vm *vm, cursor *a, cursor *b, jn_argument function) {
    if (jn_is_absent(a->key)) a->key = late_key_of(vm, function, a->sequence, a->at);
    if (jn_is_absent(b->key)) b->key = late_key_of(vm, function, b->sequence, b->at);
}

static int compare_heads(jn_vm *vm, cursor *a, cursor *b, jn_argument function) {
    jn_step(vm, 1);
    find_keys(vm, a, b, function);
    if (jn_equal(vm, a->key, b->key)) return 0;
    return jn_compare(vm, a->key, b->key) < 0 ? -1 : 1;
}

enum { ONLY_FIRST = 1, BOTH = 2, ONLY_SECOND = 4 };

// Walks two sets in step, and keeps the kinds of item in `wanted`.
static jn_value combine(jn_vm *vm, jn_value first, jn_value second, jn_argument function, unsigned wanted) {
    bool is_union = wanted & ONLY_SECOND;
    jn_array *result = jn_array_with_room(vm, 0);
    cursor a = cursor_over(vm, first);
    cursor b = {.sequence = second};
    if (has_more(&a)) b = cursor_over(vm, second);
    size_t mark = jn_enter(vm, 2);
    for (size_t round = 0; has_more(&a) && has_more(&b); round++) {
        // In Go's union the first round stays on the stack, and the keys are locals.
        if (is_union && round == 1) jn_enter(vm, 1);
        if (is_union) {
            size_t outside = jn_enter(vm, 1);
            find_keys(vm, &a, &b, function);
            jn_leave(vm, outside);
        }
        int order = compare_heads(vm, &a, &b, function);
        if (order <= 0) advance(vm, &a, wanted & (order == 0 ? BOTH : ONLY_FIRST) ? result : NULL);
        if (order >= 0) advance(vm, &b, order > 0 && is_union ? result : NULL);
    }
    if (!(wanted & (has_more(&a) ? ONLY_FIRST : ONLY_SECOND))) return jn_array_value(result);
    jn_leave(vm, mark);
    jn_enter(vm, is_union ? 2 : 1);
    jn_reach(vm, 5);
    const cursor *rest = has_more(&a) ? &a : &b;
    return jn_add(vm, jn_array_value(result), jstd_rest(vm, rest->sequence, rest->at));
}

jn_value jstd_set_union(jn_vm *vm, const jn_argument *arguments) {
    bool is_first_empty = jstd_length_of(vm, arguments[0].value) == 0;
    jn_value second = jn_force_under(vm, arguments[1].lazy, is_first_empty ? 9 : 5);
    return combine(vm, arguments[0].value, second, arguments[2], ONLY_FIRST | BOTH | ONLY_SECOND);
}

jn_value jstd_set_inter(jn_vm *vm, const jn_argument *arguments) {
    return combine(vm, arguments[0].value, arguments[1].value, arguments[2], BOTH);
}

jn_value jstd_set_diff(jn_vm *vm, const jn_argument *arguments) {
    return combine(vm, arguments[0].value, arguments[1].value, arguments[2], ONLY_FIRST);
}

// The keys that earlier searches have found at the start of a long set, as far as they are numbers or strings
// and rise. NULL if they are not kept.
static jn_array *known_keys(jn_vm *vm, const cursor *set, jn_argument function) {
    enum { LONG_SET = 16 };
    if (set->length < LONG_SET || !jn_may_take(vm, JN_SHARE_FIELDS)) return NULL;
    bool is_identity = jn_is_absent(function.value);
    return jn_notes_on(vm, set->sequence,
                       is_identity ? JN_NULL : jn_function_identity(jn_force(vm, function.lazy)));
}

static bool rises(jn_vm *vm, jn_array *keys, size_t index, jn_value key) {
    jn_value earlier = jn_item(vm, keys, index);
    return jn_type_of(earlier) == jn_type_of(key) && jn_compare(vm, earlier, key) < 0;
}

static size_t count_lesser(jn_vm *vm, jn_array *keys, jn_value key) {
    size_t low = 0;
    for (size_t high = jn_count(keys); low < high;) {
        size_t middle = (low + high) / 2;
        if (rises(vm, keys, middle, key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void learn_key(jn_vm *vm, jn_array *keys, const cursor *set) {
    if (set->at != jn_count(keys) || !(jn_is_number(set->key) || jn_is_string(set->key))) return;
    if (set->at == 0 || rises(vm, keys, set->at - 1, set->key)) jn_array_push(vm, keys, jn_ready(set->key));
}

// The walk skips what it is known to pass, so searching one set again and again takes logarithmic time.
jn_value jstd_set_member(jn_vm *vm, const jn_argument *arguments) {
    jn_array *wanted = jn_array_new(vm, 1);
    // Go hands both on to std.setInter, the item in an array of its own.
    wanted->items[0] = jstd_relay(vm, arguments[0].lazy, 1);
    jn_argument function = arguments[2];
    if (!jn_is_absent(function.value)) function.lazy = jstd_relay(vm, function.lazy, 1);
    cursor a = cursor_over(vm, jn_array_value(wanted));
    jn_enter(vm, 4);
    cursor b = cursor_over(vm, arguments[1].value);
    if (!has_more(&b)) return jn_boolean(false);
    a.key = late_key_of(vm, function, a.sequence, 0);
    jn_array *keys = known_keys(vm, &b, function);
    if (keys) b.at = count_lesser(vm, keys, a.key);
    for (; has_more(&b); advance(vm, &b, NULL)) {
        int order = compare_heads(vm, &a, &b, function);
        if (keys) learn_key(vm, keys, &b);
        if (order <= 0) return jn_boolean(order == 0);
    }
    return jn_boolean(false);
}
