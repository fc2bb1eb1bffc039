// The data model: making, converting, comparing and looking into values.
#ifndef LOCKSTEP_TEMPLATE_VALUE_H
#define LOCKSTEP_TEMPLATE_VALUE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/number.h"

#include <lockstep/template.h>

typedef lockstep_template_value tpl_value;
typedef lockstep_template_code tpl_code;

// Short names for the public enumerators.
enum {
    TPL_NULL = LOCKSTEP_TEMPLATE_NULL,
    TPL_BOOL = LOCKSTEP_TEMPLATE_BOOL,
    TPL_NUMBER = LOCKSTEP_TEMPLATE_NUMBER,
    TPL_STRING = LOCKSTEP_TEMPLATE_STRING,
    TPL_LIST = LOCKSTEP_TEMPLATE_LIST,
    TPL_MAP = LOCKSTEP_TEMPLATE_MAP,
    TPL_OBJECT = LOCKSTEP_TEMPLATE_OBJECT,
    TPL_FAILURE = LOCKSTEP_TEMPLATE_FAILURE,
};
#define TPL_E(name) LOCKSTEP_TEMPLATE_E_##name

// How long the bytes or members of a value last. See heap.h.
typedef enum tpl_home {
    HOME_LASTING, // the whole render: data and literals
    HOME_SCRATCH, // the statement that is running
    HOME_COUNTED, // while a variable or a loop holds it
} tpl_home;

enum { TPL_MAX_DEPTH = 64, TPL_BYTES_PER_STEP = 16 };

struct lockstep_template_store {
    ls_arena arena;
};

#define TPL_NULL_VALUE ((tpl_value){0})

// Inside the engine a failure says nothing itself: the cause is in the engine's error or in the meter.
#define TPL_FAILED ((tpl_value){.kind = TPL_FAILURE})

static inline bool tpl_failed(tpl_value value) {
    return __builtin_expect(value.kind == TPL_FAILURE, 0);
}

static inline tpl_value tpl_bool(bool truth) {
    return (tpl_value){.kind = TPL_BOOL, .as.boolean = truth};
}

static inline tpl_value tpl_number(double number) {
    return (tpl_value){.kind = TPL_NUMBER, .as.number = number};
}

static inline tpl_value tpl_string(lockstep_text text, tpl_home home) {
    return (tpl_value){
        .kind = TPL_STRING, .home = home, .length = (uint32_t)text.length, .as.string = text.data};
}

static inline lockstep_text tpl_text(tpl_value string) {
    return (lockstep_text){string.as.string, string.length};
}

static inline bool tpl_is_container(tpl_value value) {
    return value.kind == TPL_LIST || value.kind == TPL_MAP;
}

// How many values `as.members` points to.
static inline size_t tpl_member_count(tpl_value container) {
    return (size_t)container.length << (container.kind == TPL_MAP);
}

static inline bool tpl_is_truthy(tpl_value value) {
    if (value.kind == TPL_BOOL) return value.as.boolean;
    if (value.kind == TPL_NUMBER) return value.as.number != 0;
    return value.length || value.kind == TPL_OBJECT;
}

static inline bool tpl_is_space(int c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

// Spends the steps for reading or writing `bytes`.
static inline bool tpl_spend(ls_meter *meter, size_t bytes) {
    return ls_meter_step(meter, 1 + bytes / TPL_BYTES_PER_STEP);
}

// As the function `type` gives it.
const char *ls_tpl_kind_name(tpl_value value);

// A list that borrows `members`.
tpl_value ls_tpl_list_over(const tpl_value *members, size_t count, tpl_home home);

// A map in `arena`, from `count` string keys and their values in turn.
tpl_value ls_tpl_map_new(ls_arena *arena, const tpl_value *members, size_t count, tpl_home home);

// The size of what a string, list or map points to, a map's index included.
size_t ls_tpl_payload_size(tpl_value value);

// Up to this many entries, comparing each key beats hashing one.
enum { TPL_LARGEST_UNINDEXED_MAP = 16 };

static inline bool tpl_is_key(const tpl_value *string, lockstep_text key) {
    return string->length == key.length && ls_same_short_bytes(string->as.string, key.data, key.length);
}

// The value under `key` in a map without an index, or NULL.
static inline __attribute__((always_inline)) const tpl_value *
tpl_scan_entries(const tpl_value *members, size_t count, lockstep_text key) {
    for (const tpl_value *end = members + 2 * count; members < end; members += 2)
        if (tpl_is_key(members, key)) return members + 1;
    return NULL;
}

// NULL if the map has no such key.
const tpl_value *ls_tpl_map_find(tpl_value map, lockstep_text key);

// `container[key]`, for a container that is not a host object.
tpl_value ls_tpl_lookup_text(tpl_value container, lockstep_text key);
tpl_value ls_tpl_lookup(tpl_value container, tpl_value key);

// False for what the language does not convert.
bool ls_tpl_to_number(tpl_value value, double *number);

typedef struct tpl_digits {
    char bytes[32];
} tpl_digits;

// Writes a count or an amount of money, which most numbers in a page are, using at most 16 bytes. Returns its
// end, or NULL for any other number. -0 is written as 0.
static inline char *tpl_write_plain_number(char *to, double number) {
    if (!(number >= 0 && number < 1e8)) return NULL;
    uint32_t whole = (uint32_t)number;
    to = ls_number_write_small(to, whole);
    if (number == whole) return to;
    uint64_t hundredths = (uint64_t)(int64_t)(number * 100 + 0.5); // NOLINT(bugprone-incorrect-roundings)
    if ((double)(int64_t)hundredths / 100 != number) return NULL;
    to[0] = '.';
    to[1] = (char)('0' + hundredths / 10 % 10);
    to[2] = (char)('0' + hundredths % 10);
    return to + 2 + (to[2] != '0');
}

lockstep_text ls_tpl_number_text(double number, tpl_digits *digits);

// A scalar's text, which may be in `digits`. False for anything else.
bool ls_tpl_stringify(tpl_value value, tpl_digits *digits, lockstep_text *text);

// `==`. Shared members can make the work exponential, so it is false too once the meter has stopped.
bool ls_tpl_equal(ls_meter *meter, tpl_value a, tpl_value b);

// The order of two numbers or two strings.
static inline int tpl_order(tpl_value a, tpl_value b) {
    if (a.kind == TPL_STRING) return ls_text_compare(tpl_text(a), tpl_text(b));
    return (a.as.number > b.as.number) - (a.as.number < b.as.number);
}

// Failures as the host sees them: one with a code, and one for a store whose meter has stopped, which
// has its reason in `depth`.
tpl_value ls_tpl_refusal(tpl_code code, const char *message);
tpl_value ls_tpl_exhaustion(const lockstep_template_store *store);

// A copy in scratch memory of what host code returned, checked as data is.
tpl_value ls_tpl_adopt(lockstep_template_store *scratch, tpl_value value);

#endif
