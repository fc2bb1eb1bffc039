// Listing, reading and rebuilding objects.
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

// ---- Names ----

jn_value jstd_object_fields(jn_vm *vm, const jn_argument *arguments) {
    return jn_array_value(jn_object_names(vm, jn_need_object(vm, arguments[0].value), false));
}

jn_value jstd_object_fields_all(jn_vm *vm, const jn_argument *arguments) {
    return jn_array_value(jn_object_names(vm, jn_need_object(vm, arguments[0].value), true));
}

jn_value jstd_object_fields_ex(jn_vm *vm, const jn_argument *arguments) {
    jn_object *object = jn_need_object(vm, arguments[0].value);
    return jn_array_value(jn_object_names(vm, object, jn_need_boolean(vm, arguments[1].value)));
}

// `arguments` starts with the object and the name.
static bool has_field(jn_vm *vm, const jn_argument *arguments, jn_value with_hidden) {
    jn_object *object = jn_need_object(vm, arguments[0].value);
    jn_string *name = jn_need_string(vm, arguments[1].value);
    return jn_object_has(vm, object, name, jn_need_boolean(vm, with_hidden));
}

jn_value jstd_object_has(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(has_field(vm, arguments, jn_boolean(false)));
}

jn_value jstd_object_has_all(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(has_field(vm, arguments, jn_boolean(true)));
}

jn_value jstd_object_has_ex(jn_vm *vm, const jn_argument *arguments) {
    return jn_boolean(has_field(vm, arguments, arguments[2].value));
}

// ---- Values ----

jn_value jstd_get(jn_vm *vm, const jn_argument *arguments) {
    if (has_field(vm, arguments, jn_is_absent(arguments[3].value) ? jn_boolean(true) : arguments[3].value)) {
        jn_enter(vm, 1);
        return jn_object_get(vm, jn_as_object(arguments[0].value), jn_as_string(arguments[1].value));
    }
    return jn_is_absent(arguments[2].value) ? JN_NULL : jn_force_under(vm, arguments[2].lazy, 2);
}

static jn_value produce_field(jn_vm *vm, jn_lazy object, jn_lazy name, jn_lazy unused) {
    (void)unused;
    return jn_object_get(vm, jn_as_object(jn_force(vm, object)), jn_as_string(jn_force(vm, name)));
}

static jn_lazy defer_field(jn_vm *vm, jn_lazy object, jn_lazy name) {
    return jn_defer(vm, produce_field, object, name, JN_NO_CAPTURE);
}

static jn_value values_of(jn_vm *vm, jn_value object, bool with_hidden) {
    const jn_array *names = jn_object_names(vm, jn_need_object(vm, object), with_hidden);
    jn_array *values = jn_array_new(vm, jn_count(names));
    for (size_t i = 0; i < jn_count(names); i++)
        values->items[i] = defer_field(vm, jn_ready(object), names->items[i]);
    return jn_array_value(values);
}

jn_value jstd_object_values(jn_vm *vm, const jn_argument *arguments) {
    return values_of(vm, arguments[0].value, false);
}

jn_value jstd_object_values_all(jn_vm *vm, const jn_argument *arguments) {
    return values_of(vm, arguments[0].value, true);
}

static jn_value pairs_of(jn_vm *vm, jn_value object, bool with_hidden) {
    const jn_array *names = jn_object_names(vm, jn_need_object(vm, object), with_hidden);
    jn_string *key = jn_as_string(jn_string_from(vm, LS_TEXT("key")));
    jn_string *value = jn_as_string(jn_string_from(vm, LS_TEXT("value")));
    jn_array *pairs = jn_array_new(vm, jn_count(names));
    for (size_t i = 0; i < jn_count(names); i++) {
        jn_object *pair = jn_object_new(vm, 2);
        jn_object_put(vm, pair, key, names->items[i]);
        jn_object_put(vm, pair, value, defer_field(vm, jn_ready(object), names->items[i]));
        pairs->items[i] = jn_ready(jn_object_value(pair));
    }
    return jn_array_value(pairs);
}

jn_value jstd_object_keys_values(jn_vm *vm, const jn_argument *arguments) {
    return pairs_of(vm, arguments[0].value, false);
}

jn_value jstd_object_keys_values_all(jn_vm *vm, const jn_argument *arguments) {
    return pairs_of(vm, arguments[0].value, true);
}

// ---- New objects ----

jn_value jstd_object_remove_key(jn_vm *vm, const jn_argument *arguments) {
    jn_object *object = jn_need_object(vm, arguments[0].value);
    return jn_object_value(jn_object_without(vm, object, jn_need_string(vm, arguments[1].value)));
}

jn_value jstd_object_flat_merge(jn_vm *vm, const jn_argument *arguments) {
    return jn_object_value(jn_object_flat_merge(vm, jn_need_array(vm, arguments[0].value)));
}

static jn_value produce_mapped_field(jn_vm *vm, jn_lazy function, jn_lazy object, jn_lazy name) {
    return jn_call2(vm, jn_force(vm, function), name, defer_field(vm, object, name));
}

jn_value jstd_map_with_key(jn_vm *vm, const jn_argument *arguments) {
    jn_value function = arguments[0].value;
    jstd_require(vm, jn_is_function(function), "std.mapWithKey first param must be function, got ", function);
    jn_value object = jn_force_under(vm, arguments[1].lazy, 5);
    jstd_require(vm, jn_is_object(object), "std.mapWithKey second param must be object, got ", object);
    const jn_listing *fields = jn_object_list(vm, jn_as_object(object));
    jn_reach(vm, 6);
    jn_object *mapped = jn_object_new(vm, fields->visible);
    for (size_t i = 0; i < fields->visible; i++) {
        jn_string *name = fields->entries[i].name;
        jn_object_put(vm, mapped, name,
                      jn_defer(vm, produce_mapped_field, jn_ready(function), jn_ready(object),
                               jn_ready(jn_string_value(name))));
    }
    return jn_object_value(mapped);
}

// The fields of `patch` are evaluated at once, `frames` frames down.
static jn_value merge(jn_vm *vm, jn_value target, jn_object *patch, size_t frames);

// `target` is null where it lacks the field. Otherwise its field is evaluated, even if it is then replaced.
static jn_value produce_patched(jn_vm *vm, jn_lazy target, jn_lazy patch, jn_lazy name) {
    jn_reach(vm, 3);
    size_t mark = jn_enter(vm, 1);
    jn_value old =
        jn_is_null(jn_force(vm, target)) ? JN_NULL : produce_field(vm, target, name, JN_NO_CAPTURE);
    jn_leave(vm, mark);
    jn_value change = jn_force(vm, patch);
    jn_reach(vm, jn_is_object(change) ? 19 : 4);
    return jn_is_object(change) ? merge(vm, old, jn_as_object(change), 8) : change;
}

static jn_value produce_unpatched(jn_vm *vm, jn_lazy target, jn_lazy name, jn_lazy unused) {
    jn_reach(vm, 3);
    return produce_field(vm, target, name, unused);
}

static jn_value merge(jn_vm *vm, jn_value target, jn_object *patch, size_t frames) {
    jn_object *base = jn_is_object(target) ? jn_as_object(target) : NULL;
    const jn_listing *kept = base ? jn_object_list(vm, base) : NULL;
    const jn_listing *changed = jn_object_list(vm, patch);
    jn_object *merged = jn_object_new(vm, changed->visible + (kept ? kept->visible : 0));
    for (size_t i = 0; kept && i < kept->visible; i++) {
        jn_string *name = kept->entries[i].name;
        if (!jn_object_has(vm, patch, name, false))
            jn_object_put(vm, merged, name,
                          jn_defer(vm, produce_unpatched, jn_ready(target), jn_ready(jn_string_value(name)),
                                   JN_NO_CAPTURE));
    }
    for (size_t i = 0; i < changed->visible; i++) {
        jn_string *name = changed->entries[i].name;
        jn_value change = jstd_field_under(vm, patch, &changed->entries[i], frames);
        if (jn_is_null(change)) continue;
        bool is_shared = base && jn_object_has(vm, base, name, false);
        jn_lazy value = jn_ready(change);
        if (is_shared || jn_is_object(change) || jn_is_near_limit(vm)) {
            value = jn_defer(vm, produce_patched, jn_ready(is_shared ? target : JN_NULL), value,
                             jn_ready(jn_string_value(name)));
        }
        jn_object_put(vm, merged, name, value);
    }
    return jn_object_value(merged);
}

jn_value jstd_merge_patch(jn_vm *vm, const jn_argument *arguments) {
    jn_value patch = arguments[1].value;
    if (!jn_is_object(patch)) return patch;
    return merge(vm, jn_force_under(vm, arguments[0].lazy, 21), jn_as_object(patch), 9);
}

// ---- Pruning ----

static jn_value prune_container(jn_vm *vm, void *unused, jn_value value);

// Go prunes a part once to see if anything is left, and again when it is read.
static jn_value produce_pruned(jn_vm *vm, jn_lazy part, jn_lazy second, jn_lazy third) {
    (void)second;
    (void)third;
    return prune_container(vm, NULL, jn_force_under(vm, part, 6));
}

// JN_NO_CAPTURE where nothing is left.
static jn_lazy prune_part(jn_vm *vm, jn_value part) {
    if (jn_is_null(part)) return JN_NO_CAPTURE;
    bool is_container = jn_is_array(part) || jn_is_object(part);
    jn_value pruned = is_container ? jn_descend(vm, prune_container, NULL, part) : part;
    if (is_container && jstd_length_of(vm, pruned) == 0) return JN_NO_CAPTURE;
    if (!jn_is_near_limit(vm)) return jn_ready(pruned);
    return jn_defer(vm, produce_pruned, jn_ready(part), JN_NO_CAPTURE, JN_NO_CAPTURE);
}

static jn_value prune_array(jn_vm *vm, const jn_array *array) {
    size_t mark = jn_enter(vm, 4);
    jn_array *kept = jn_array_with_room(vm, jn_count(array));
    for (size_t i = 0; i < jn_count(array); i++) {
        jn_lazy item = prune_part(vm, jstd_item_under(vm, array, i, 6));
        if (item.bits) jn_array_push(vm, kept, item);
    }
    jn_leave(vm, mark);
    return jn_array_value(kept);
}

static jn_value prune_object(jn_vm *vm, jn_object *object) {
    jn_reach(vm, 6);
    size_t mark = jn_enter(vm, 5);
    const jn_listing *fields = jn_object_list(vm, object);
    jn_object *kept = jn_object_new(vm, fields->visible);
    for (size_t i = 0; i < fields->visible; i++) {
        jn_lazy field = prune_part(vm, jstd_field_under(vm, object, &fields->entries[i], 6));
        if (field.bits) jn_object_put(vm, kept, fields->entries[i].name, field);
    }
    jn_leave(vm, mark);
    return jn_object_value(kept);
}

static jn_value prune_container(jn_vm *vm, void *unused, jn_value value) {
    (void)unused;
    if (jn_is_array(value)) return prune_array(vm, jn_as_array(value));
    return jn_is_object(value) ? prune_object(vm, jn_as_object(value)) : value;
}

jn_value jstd_prune(jn_vm *vm, const jn_argument *arguments) {
    return prune_container(vm, NULL, arguments[0].value);
}
