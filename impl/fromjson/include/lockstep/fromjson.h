// The values of GitHub Actions expressions, and the fromJSON reader that makes them from text.
//
//   lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
//   lockstep_value matrix;
//   lockstep_fromjson_error error;
//   if (lockstep_fromjson(arena, text, length, NULL, &matrix, &error) == LOCKSTEP_FROMJSON_OK) {
//     const lockstep_value *os = lockstep_value_get(matrix, "os", 2);
//   }
//   lockstep_arena_free(arena);
//
// Text is UTF-8, passed as pointer and length; NUL is data, and no string has a terminator unless
// it says so. Whatever a function allocates belongs to the arena that it was given. Values never
// change once made, so any number of threads may read them.
#ifndef LOCKSTEP_FROMJSON_H
#define LOCKSTEP_FROMJSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lockstep/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Arenas ----

// Owns values, and frees them all at once. One thread at a time may add to it.
typedef struct ls_arena lockstep_arena;

// `allocator` and `budget` are copied, and may be NULL. The budget's bytes bound all that the arena
// holds; its steps are spent by all readings together. Once a reading is STOPPED, the arena's values
// stay valid, but further readings need a reset or a new arena. Returns NULL if memory runs out.
lockstep_arena *lockstep_arena_new(const lockstep_allocator *allocator, const lockstep_budget *budget);

// Drops every value of an arena from lockstep_arena_new, and renews its steps. It keeps its memory, so
// this is the quickest way to read one text after another.
void lockstep_arena_reset(lockstep_arena *arena);

// Frees an arena from lockstep_arena_new, and every value in it. NULL is allowed.
void lockstep_arena_free(lockstep_arena *arena);

// ---- Values ----

typedef enum lockstep_kind {
    LOCKSTEP_KIND_NULL,
    LOCKSTEP_KIND_BOOLEAN,
    LOCKSTEP_KIND_NUMBER,
    LOCKSTEP_KIND_STRING,
    LOCKSTEP_KIND_ARRAY,
    LOCKSTEP_KIND_OBJECT
} lockstep_kind;

// How an object compares keys. In a real job only `env` is case-sensitive.
typedef enum lockstep_keys { LOCKSTEP_KEYS_IGNORE_CASE, LOCKSTEP_KEYS_EXACT } lockstep_keys;

// The most bytes in a string, items in an array or members in an object, as in .NET.
#define LOCKSTEP_VALUE_MAX_LENGTH ((size_t)INT32_MAX)

// Two words, passed by value. Read the fields freely; make values with the functions below.
// All zero is null.
typedef struct lockstep_value {
    uint8_t kind;    // a lockstep_kind
    uint8_t keys;    // a lockstep_keys, for an object
    uint16_t tag;    // zero from this library; an evaluator may mark its own values
    uint32_t length; // bytes of a string, items of an array, members of an object
    union {
        bool boolean;
        double number;
        const char *string;
        const struct lockstep_value *items;
        const struct lockstep_member *members; // in their original order
    } as;
} lockstep_value;

typedef struct lockstep_member {
    const char *key;
    uint32_t key_length;
    uint32_t hash; // set by lockstep_value_object
    lockstep_value value;
} lockstep_member;

// "Null", "Boolean", "Number", "String", "Array" or "Object".
const char *lockstep_kind_name(lockstep_kind kind);

static inline lockstep_value lockstep_value_null(void) {
    lockstep_value value = {LOCKSTEP_KIND_NULL, 0, 0, 0, {false}};
    return value;
}

static inline lockstep_value lockstep_value_boolean(bool boolean) {
    lockstep_value value = {LOCKSTEP_KIND_BOOLEAN, 0, 0, 0, {boolean}};
    return value;
}

static inline lockstep_value lockstep_value_number(double number) {
    lockstep_value value = {LOCKSTEP_KIND_NUMBER, 0, 0, 0, {false}};
    value.as.number = number;
    return value;
}

// Borrows `text`, which must outlive the value and be at most LOCKSTEP_VALUE_MAX_LENGTH long.
static inline lockstep_value lockstep_value_string(const char *text, size_t length) {
    lockstep_value value = {LOCKSTEP_KIND_STRING, 0, 0, (uint32_t)length, {false}};
    value.as.string = text;
    return value;
}

// The next three return false, leaving `*out` alone, if memory runs out or the length is above
// LOCKSTEP_VALUE_MAX_LENGTH.

// A string with its own copy of `text`.
bool lockstep_value_string_copy(lockstep_arena *arena, const char *text, size_t length, lockstep_value *out);

// An array with its own copy of the list `items`. What the items point to is borrowed.
bool lockstep_value_array(lockstep_arena *arena, const lockstep_value *items, size_t count,
                          lockstep_value *out);

// An object with its own copy of the list `members`. The keys' text and what the values point to
// are borrowed. A repeated key keeps its first place and spelling, and takes its last value.
// Takes O(n log n) comparisons whatever the keys are.
bool lockstep_value_object(lockstep_arena *arena, const lockstep_member *members, size_t count,
                           lockstep_keys keys, lockstep_value *out);

// The value under `key`, in O(log n). NULL if there is none, or if `object` is not an object.
const lockstep_value *lockstep_value_get(lockstep_value object, const char *key, size_t length);

// The same for a key that is looked up often: `hash` is lockstep_key_hash(key, length).
const lockstep_value *lockstep_value_get_hashed(lockstep_value object, const char *key, size_t length,
                                                uint32_t hash);

// Equal for keys that differ only in case. It may change between releases: do not store it.
uint32_t lockstep_key_hash(const char *key, size_t length);

// Whether two arrays or objects are the very same one, which is what `==` asks of them. Each that
// is built or read has its own identity, even an empty one. False for all other kinds.
bool lockstep_value_same(lockstep_value a, lockstep_value b);

// ---- Text without case: .NET's OrdinalIgnoreCase ----

// The upper-case form by which a code point is compared.
uint32_t lockstep_fold(uint32_t code_point);

// Negative, zero or positive as `a` sorts before, with or after `b`.
int lockstep_fold_compare(const char *a, size_t a_length, const char *b, size_t b_length);
bool lockstep_fold_equal(const char *a, size_t a_length, const char *b, size_t b_length);

// Each takes time linear in the lengths, and allocates nothing.
bool lockstep_fold_starts_with(const char *text, size_t length, const char *part, size_t part_length);
bool lockstep_fold_ends_with(const char *text, size_t length, const char *part, size_t part_length);
bool lockstep_fold_contains(const char *text, size_t length, const char *part, size_t part_length);

// ---- fromJSON ----

typedef enum lockstep_fromjson_dialect {
    LOCKSTEP_FROMJSON_LEGACY, // the engine that the runner uses: Json.NET 13.0.3
    LOCKSTEP_FROMJSON_NEXT,   // its newer engine: the same reader, with one message for bad syntax
    LOCKSTEP_FROMJSON_STRICT  // the newer engine's strict mode: System.Text.Json of .NET 8
} lockstep_fromjson_dialect;

// All zero gives the defaults.
typedef struct lockstep_fromjson_options {
    lockstep_fromjson_dialect dialect;
    bool borrow_text; // `text` outlives the value, so strings may point into it
} lockstep_fromjson_options;

typedef enum lockstep_fromjson_status {
    LOCKSTEP_FROMJSON_OK,
    LOCKSTEP_FROMJSON_INVALID, // the runner rejects the text
    LOCKSTEP_FROMJSON_STOPPED, // memory or the arena's budget ran out, or it was cancelled
    LOCKSTEP_FROMJSON_TOO_LONG // the text is longer than LOCKSTEP_VALUE_MAX_LENGTH
} lockstep_fromjson_status;

typedef struct lockstep_fromjson_error {
    const char *message; // for INVALID, exactly the runner's; has a terminator, and may hold NUL
    size_t message_length;
    size_t offset;      // the byte of the text at which reading stopped, for INVALID
    lockstep_stop stop; // why, for STOPPED
} lockstep_fromjson_error;

// Reads `text` as the runner's fromJSON does. Sets `*value` on success, and `*error` otherwise.
// `options` and `error` may be NULL. Bytes that are not UTF-8 pass through strings unchanged.
lockstep_fromjson_status lockstep_fromjson(lockstep_arena *arena, const char *text, size_t length,
                                           const lockstep_fromjson_options *options, lockstep_value *value,
                                           lockstep_fromjson_error *error);

#ifdef __cplusplus
}
#endif

#endif
