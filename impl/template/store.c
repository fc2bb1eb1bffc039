// Values that the host makes, and the checks that the language applies to them.
#include "base/utf8.h"
#include "template/value.h"

#include <math.h>

// A store that is not an engine's scratch memory has a meter of its own.
typedef struct own_store {
    lockstep_template_store store;
    ls_meter meter;
} own_store;

lockstep_template_store *lockstep_template_store_new(const lockstep_allocator *allocator,
                                                     const lockstep_budget *budget) {
    ls_meter meter;
    ls_meter_init(&meter, allocator, budget, TPL_MAX_DEPTH);
    own_store *self = ls_allocate(&meter, sizeof *self);
    if (!self) return NULL;
    *self = (own_store){{ls_arena_make(&self->meter)}, meter};
    return &self->store;
}

void lockstep_template_store_free(lockstep_template_store *store) {
    if (!store) return;
    ls_arena_free(&store->arena);
    ls_free(store->arena.meter, store, sizeof(own_store));
}

tpl_value ls_tpl_refusal(tpl_code code, const char *message) {
    return (tpl_value){.kind = TPL_FAILURE, .length = code, .as.string = message};
}

tpl_value ls_tpl_exhaustion(const lockstep_template_store *store) {
    lockstep_stop stop = store->arena.meter->stop;
    tpl_value failure = ls_tpl_refusal(TPL_E(RUNTIME_LIMIT), lockstep_stop_message(stop));
    failure.depth = stop;
    return failure;
}

static tpl_value too_large(void) {
    return ls_tpl_refusal(TPL_E(RUNTIME_LIMIT), "a value is longer than 2147483647 bytes or members");
}

tpl_value lockstep_template_bool(bool value) {
    return tpl_bool(value);
}

tpl_value lockstep_template_number(double value) {
    if (!isfinite(value)) return ls_tpl_refusal(TPL_E(DATA_NUMBER_NOT_FINITE), "a number is not finite");
    if (fabs(value) >= 0x1p53)
        return ls_tpl_refusal(TPL_E(DATA_NUMBER_RANGE), "a number's magnitude is above 9007199254740991");
    return tpl_number(value);
}

static tpl_value copy_string(lockstep_template_store *store, lockstep_text text, tpl_home home) {
    text.data = ls_arena_copy(&store->arena, text.data, text.length);
    return text.data ? tpl_string(text, home) : ls_tpl_exhaustion(store);
}

tpl_value lockstep_template_string(lockstep_template_store *store, lockstep_text text) {
    if (text.length > INT32_MAX) return too_large();
    if (!ls_utf8_is_valid(text))
        return ls_tpl_refusal(TPL_E(DATA_INVALID_UTF8), "a string is not valid UTF-8");
    return copy_string(store, text, HOME_LASTING);
}

static tpl_value make_container(lockstep_template_store *store, uint8_t kind, const tpl_value *members,
                                size_t length) {
    if (length > INT32_MAX) return too_large();
    size_t count = kind == TPL_MAP ? 2 * length : length;
    for (size_t i = 0; i < count; i++) {
        if (tpl_failed(members[i])) return members[i];
        if (kind == TPL_MAP && i % 2 == 0 && members[i].kind != TPL_STRING)
            return ls_tpl_refusal(TPL_E(DATA_UNSUPPORTED_TYPE), "a map's key is not a string");
    }
    tpl_value made = TPL_FAILED;
    if (kind == TPL_MAP) {
        made = ls_tpl_map_new(&store->arena, members, length, HOME_LASTING);
    } else {
        const tpl_value *copy = ls_arena_copy(&store->arena, members, count * sizeof *members);
        if (copy) made = ls_tpl_list_over(copy, count, HOME_LASTING);
    }
    if (tpl_failed(made)) return ls_tpl_exhaustion(store);
    if (made.depth > TPL_MAX_DEPTH)
        return ls_tpl_refusal(TPL_E(DATA_DEPTH), "a value is over 64 levels deep");
    return made;
}

tpl_value lockstep_template_list(lockstep_template_store *store, const tpl_value *members, size_t count) {
    return make_container(store, TPL_LIST, members, count);
}

tpl_value lockstep_template_map(lockstep_template_store *store, const tpl_value *members, size_t count) {
    return make_container(store, TPL_MAP, members, count);
}

tpl_value lockstep_template_get(tpl_value map, lockstep_text key) {
    return map.kind == TPL_MAP ? ls_tpl_lookup_text(map, key) : TPL_NULL_VALUE;
}

tpl_value lockstep_template_wrap(const lockstep_template_object *object) {
    return (tpl_value){.kind = TPL_OBJECT, .as.object = object};
}

tpl_value lockstep_template_failure(lockstep_template_store *store, const char *message) {
    const char *copy = ls_arena_text(&store->arena, ls_text_of(message)).data;
    return copy ? ls_tpl_refusal(TPL_E(RUNTIME_HOST_FUNCTION), copy) : ls_tpl_exhaustion(store);
}

tpl_value lockstep_template_unknown_method(void) {
    return ls_tpl_refusal(TPL_E(RUNTIME_UNKNOWN_FUNCTION), "there is no such method");
}

tpl_value ls_tpl_adopt(lockstep_template_store *scratch, tpl_value value) {
    if (value.kind == TPL_NUMBER) return lockstep_template_number(value.as.number);
    if (value.kind != TPL_STRING && !tpl_is_container(value)) return value;
    size_t size = ls_tpl_payload_size(value);
    if (!tpl_spend(scratch->arena.meter, size)) return ls_tpl_exhaustion(scratch);
    if (value.kind == TPL_STRING) return copy_string(scratch, tpl_text(value), HOME_SCRATCH);
    tpl_value *members = ls_arena_copy(&scratch->arena, value.as.members, size);
    if (!members) return ls_tpl_exhaustion(scratch);
    for (size_t i = 0; i < tpl_member_count(value); i++) {
        members[i] = ls_tpl_adopt(scratch, members[i]);
        if (tpl_failed(members[i])) return members[i];
    }
    value.as.members = members;
    value.home = HOME_SCRATCH;
    return value;
}
