// Values keep the types that Go gives them before they become JSON, because its messages and its idea
// of equal keys depend on those.
#ifndef LOCKSTEP_YAML_VALUE_H
#define LOCKSTEP_YAML_VALUE_H

#include "yaml/job.h"

#include <lockstep/yaml.h>

// The scalars are in the order in which Go prints a map's keys.
typedef enum yaml_type {
    TYPE_NULL,
    TYPE_STRING,
    TYPE_UNSIGNED, // above the range of `integer`
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_BOOLEAN,
    TYPE_ARRAY,
    TYPE_OBJECT,
} yaml_type;

enum {
    // What JSON cannot hold, in the value or anywhere below it.
    HOLDS_NON_FINITE = 1 << 0,
    HOLDS_BAD_KEY = 1 << 1,

    // A string that stands for another value: a key of another type, or bytes that are not UTF-8.
    IS_CONVERTED = 1 << 2,

    // An object in which keys that differ for Go became one string. The losers follow the `count`
    // members, and the member before the first holds the total as its key's `count`.
    HAS_SHADOWED = 1 << 3,

    // A key that a later one repeats, while their object is being made.
    IS_OVERRIDDEN = 1 << 4,
};

typedef struct yaml_member yaml_member;

struct lockstep_yaml_value {
    uint8_t type, flags;
    uint16_t depth; // stops growing above YAML_MAX_DEPTH + 1
    uint32_t count; // of bytes, items or members
    union {
        const char *bytes;
        uint64_t unsigned_integer;
        int64_t integer; // a boolean too
        double real;
        const lockstep_yaml_value *items;
        yaml_member *members;
    };
};
typedef lockstep_yaml_value yaml_value;

struct yaml_member {
    yaml_value key, value;
};

typedef YAML_STACK(yaml_value) yaml_values;

static inline yaml_value yaml_string(lockstep_text text) {
    return (yaml_value){.type = TYPE_STRING, .count = (uint32_t)text.length, .bytes = text.data};
}

static inline lockstep_text yaml_text_of(const yaml_value *string) {
    return ls_text(string->bytes, string->count);
}

// Replaces `value` with a string of the scratch buffer's contents that remembers it.
bool yaml_convert(yaml_job *job, yaml_value *value);

static inline const yaml_value *yaml_original(const yaml_value *value) {
    return value->flags & IS_CONVERTED ? (const yaml_value *)(const void *)value->bytes - 1 : value;
}

static inline size_t yaml_count_with_shadowed(const yaml_value *collection) {
    return collection->flags & HAS_SHADOWED ? collection->members[-1].key.count : collection->count;
}

static inline const yaml_value *yaml_child(const yaml_value *collection, size_t index) {
    return collection->type == TYPE_ARRAY ? &collection->items[index] : &collection->members[index].value;
}

static inline void yaml_adopt(yaml_value *collection, const yaml_value *child) {
    collection->flags |= child->flags & (HOLDS_NON_FINITE | HOLDS_BAD_KEY);
    if (child->depth >= collection->depth && collection->depth <= YAML_MAX_DEPTH + 1)
        collection->depth = child->depth + 1;
}

// Each replaces the values from `base` on with one collection of them: items, or keys and values in turn.
bool yaml_make_array(yaml_job *job, yaml_values *values, size_t base);
bool yaml_make_object(yaml_job *job, yaml_values *values, size_t base);

// The order in which Go prints keys. Only a NaN is level with a key that it does not equal.
int yaml_compare_keys(const yaml_value *a, const yaml_value *b);
bool yaml_sort_as_go(yaml_job *job, yaml_member *members, size_t count);

// Appends the string that a boolean, integer or float becomes as a key.
void yaml_append_key(ls_buffer *out, const yaml_value *key);

// Appends a float as Go's %g does, for 32 bits or for 64.
void yaml_append_float(ls_buffer *out, double value, bool is_narrow);

// A walk visits a value and all below it, and each collection once more on leaving it.
typedef struct yaml_place {
    const yaml_value *collection;
    size_t next;
} yaml_place;

// Start it with `meter`, `root` and `shows_shadowed`.
typedef struct yaml_walk {
    ls_meter *meter;
    const yaml_value *root;
    bool shows_shadowed;
    YAML_STACK(yaml_place) path;

    // The current visit.
    const yaml_value *value;
    const yaml_value *key; // NULL outside an object, and on leaving
    size_t level;
    bool is_first, is_leaving;
} yaml_walk;

// False at the end, or with the meter stopped.
bool yaml_walk_next(yaml_walk *self);

#endif
