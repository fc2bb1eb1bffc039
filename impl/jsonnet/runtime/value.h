// Jsonnet's values as they lie in memory. runtime.h has the operations on them.
#ifndef LOCKSTEP_JSONNET_RUNTIME_VALUE_H
#define LOCKSTEP_JSONNET_RUNTIME_VALUE_H

#include "base/text.h"

typedef struct jn_vm jn_vm;
typedef struct jn_object jn_object;

// One word. A number is its bits plus JN_NUMBER_OFFSET; below that lie a few constants, and pointers with
// a tag in their low bits, which the collector can therefore recognise on the C stack.
typedef struct jn_value {
    uint64_t bits;
} jn_value;

// A value, or a thunk that will give one. It is a type of its own so that forcing cannot be forgotten.
typedef struct jn_lazy {
    uint64_t bits;
} jn_lazy;

typedef enum jn_type {
    JN_TYPE_NULL,
    JN_TYPE_STRING, // from here to JN_TYPE_FUNCTION, also the pointer's tag
    JN_TYPE_ARRAY,
    JN_TYPE_OBJECT,
    JN_TYPE_FUNCTION,
    JN_TYPE_BOOLEAN,
    JN_TYPE_NUMBER,
} jn_type;

enum { JN_TAG_THUNK = 5, JN_TAG_MASK = 7, JN_BITS_NULL = 8, JN_BITS_FALSE = 16, JN_BITS_TRUE = 24 };

#define JN_NUMBER_OFFSET ((uint64_t)1 << 49)
#define JN_ABSENT ((jn_value){0}) // no value: an argument left out, a field not found
#define JN_NULL ((jn_value){JN_BITS_NULL})

// Going beyond these stops the work with LOCKSTEP_STOP_BYTES.
enum { JN_MAX_STRING = 256 << 20, JN_MAX_ARRAY = 32 << 20 };

typedef enum jn_kind {
    JN_KIND_FREE,

    // These point to no other cell.
    JN_KIND_BYTES,
    JN_KIND_BYTE_STORE,
    JN_KIND_BUILTIN,
    JN_KIND_HOST_FUNCTION,

    JN_KIND_STRING,
    JN_KIND_ARRAY,
    JN_KIND_ITEM_STORE,
    JN_KIND_LAYER_STORE,
    JN_KIND_LEAF,
    JN_KIND_SUM,
    JN_KIND_SHAPE,
    JN_KIND_LISTING,
    JN_KIND_WORDS,
    JN_KIND_CLOSURE,
    JN_KIND_THUNK,
    JN_KIND_DEFERRED,
    JN_KIND_FORCED,
    JN_KIND_FRAME,
    JN_KIND_SCRATCH,
} jn_kind;

// How everything in the heap starts. A cell outside the heap is marked for ever.
typedef struct jn_cell {
    uint8_t kind; // jn_kind
    bool marked;
    bool large;
    uint8_t flags;  // the kind's own
    uint32_t count; // the kind's own
} jn_cell;

// Always flat and valid UTF-8, and not terminated. The cell counts its bytes.
typedef struct jn_string {
    jn_cell cell;
    uint32_t hash;  // 0 until needed
    uint32_t runes; // 0 until needed
    const char *data;
    jn_cell *owner; // the other cell that `data` points into, if any
} jn_string;

// The cell counts the items, which may be shared with other arrays.
typedef struct jn_array {
    jn_cell cell;
    jn_lazy *items;
    jn_cell *owner; // the other cell that `items` points into, if any
} jn_array;

static inline bool jn_has_tag(uint64_t bits, unsigned tag) {
    return (bits & (~(JN_NUMBER_OFFSET - 1) | JN_TAG_MASK)) == tag;
}

static inline void *jn_untag(uint64_t bits, unsigned tag) {
    return (void *)(uintptr_t)(bits - tag);
}

static inline bool jn_is_absent(jn_value value) {
    return value.bits == 0;
}

static inline bool jn_is_null(jn_value value) {
    return value.bits == JN_BITS_NULL;
}

static inline bool jn_is_boolean(jn_value value) {
    return (value.bits | 8) == JN_BITS_TRUE;
}

static inline bool jn_is_number(jn_value value) {
    return value.bits >= JN_NUMBER_OFFSET;
}

static inline bool jn_is_string(jn_value value) {
    return jn_has_tag(value.bits, JN_TYPE_STRING);
}

static inline bool jn_is_array(jn_value value) {
    return jn_has_tag(value.bits, JN_TYPE_ARRAY);
}

static inline bool jn_is_object(jn_value value) {
    return jn_has_tag(value.bits, JN_TYPE_OBJECT);
}

static inline bool jn_is_function(jn_value value) {
    return jn_has_tag(value.bits, JN_TYPE_FUNCTION);
}

static inline jn_type jn_type_of(jn_value value) {
    if (jn_is_number(value)) return JN_TYPE_NUMBER;
    return jn_is_boolean(value) ? JN_TYPE_BOOLEAN : (jn_type)(value.bits & JN_TAG_MASK);
}

static inline jn_value jn_boolean(bool truth) {
    return (jn_value){truth ? JN_BITS_TRUE : JN_BITS_FALSE};
}

// Infinities and the NaNs that arithmetic gives pass through; jn_checked_number refuses them.
static inline jn_value jn_number(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return (jn_value){bits + JN_NUMBER_OFFSET};
}

static inline jn_value jn_string_value(const jn_string *string) {
    return (jn_value){(uintptr_t)string + JN_TYPE_STRING};
}

static inline jn_value jn_array_value(const jn_array *array) {
    return (jn_value){(uintptr_t)array + JN_TYPE_ARRAY};
}

static inline jn_value jn_object_value(const jn_object *object) {
    return (jn_value){(uintptr_t)object + JN_TYPE_OBJECT};
}

static inline jn_lazy jn_ready(jn_value value) {
    return (jn_lazy){value.bits};
}

// These trust the type; the jn_need_ functions check it.
static inline bool jn_as_boolean(jn_value value) {
    return value.bits == JN_BITS_TRUE;
}

static inline double jn_as_number(jn_value value) {
    uint64_t bits = value.bits - JN_NUMBER_OFFSET;
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline jn_string *jn_as_string(jn_value value) {
    return jn_untag(value.bits, JN_TYPE_STRING);
}

static inline jn_array *jn_as_array(jn_value value) {
    return jn_untag(value.bits, JN_TYPE_ARRAY);
}

static inline jn_object *jn_as_object(jn_value value) {
    return jn_untag(value.bits, JN_TYPE_OBJECT);
}

static inline lockstep_text jn_text(const jn_string *string) {
    return (lockstep_text){string->data, string->cell.count};
}

static inline size_t jn_count(const jn_array *array) {
    return array->cell.count;
}

// Go's int64(number) on amd64, where anything out of range gives the lowest integer.
static inline int64_t jn_truncate(double number) {
    return number >= -0x1p63 && number < 0x1p63 ? (int64_t)number : INT64_MIN;
}

#endif
