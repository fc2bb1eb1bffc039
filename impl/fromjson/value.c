// Strings and arrays, and what is asked of any value. Objects are in object.c.
#include <string.h>

#include "base/arena.h"
#include "lockstep/fromjson.h"

const char *lockstep_kind_name(lockstep_kind kind) {
    static const char *const names[] = {"Null", "Boolean", "Number", "String", "Array", "Object"};
    return names[kind];
}

// Even an empty list takes a byte, because an array's address is its identity.
static void *copy_list(lockstep_arena *arena, const void *list, size_t count, size_t each) {
    if (count > LOCKSTEP_VALUE_MAX_LENGTH || count > SIZE_MAX / each) return NULL;
    void *copy = ls_arena_allocate(arena, count == 0 ? 1 : count * each);
    if (copy != NULL && count > 0) {
        memcpy(copy, list, count * each);
    }
    return copy;
}

bool lockstep_value_string_copy(lockstep_arena *arena, const char *text, size_t length, lockstep_value *out) {
    const char *copy = copy_list(arena, text, length, 1);
    if (copy == NULL) return false;
    *out = lockstep_value_string(copy, length);
    return true;
}

bool lockstep_value_array(lockstep_arena *arena, const lockstep_value *items, size_t count,
                          lockstep_value *out) {
    const lockstep_value *copy = copy_list(arena, items, count, sizeof *items);
    if (copy == NULL) return false;
    *out = (lockstep_value){.kind = LOCKSTEP_KIND_ARRAY, .length = (uint32_t)count, .as.items = copy};
    return true;
}

bool lockstep_value_same(lockstep_value a, lockstep_value b) {
    if (a.kind != b.kind) return false;
    return (a.kind == LOCKSTEP_KIND_ARRAY && a.as.items == b.as.items) ||
           (a.kind == LOCKSTEP_KIND_OBJECT && a.as.members == b.as.members);
}
