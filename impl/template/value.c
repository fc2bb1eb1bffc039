// A map is its entries in order. One with more than a few is followed in memory by a hash index of them.
#include "template/value.h"

#include "base/number.h"
#include "base/table.h"

#include <math.h>

const char *ls_tpl_kind_name(tpl_value value) {
    static const char *const names[] = {"null", "bool", "number", "string",
                                        "list", "map",  "object", "failure"};
    return names[value.kind];
}

static uint8_t depth_above(const tpl_value *members, size_t count) {
    uint8_t deepest = 0;
    for (size_t i = 0; i < count; i++)
        if (members[i].depth > deepest) deepest = members[i].depth;
    return deepest + 1;
}

tpl_value ls_tpl_list_over(const tpl_value *members, size_t count, tpl_home home) {
    return (tpl_value){.kind = TPL_LIST,
                       .depth = depth_above(members, count),
                       .home = home,
                       .length = (uint32_t)count,
                       .as.members = members};
}

// A power of two that leaves the index at most half full, or 0 for no index.
static size_t index_capacity(size_t entries) {
    return entries <= TPL_LARGEST_UNINDEXED_MAP ? 0 : (size_t)2 << (64 - __builtin_clzll(entries - 1));
}

size_t ls_tpl_payload_size(tpl_value value) {
    if (value.kind == TPL_STRING) return value.length;
    size_t index_size = value.kind == TPL_MAP ? index_capacity(value.length) * sizeof(uint32_t) : 0;
    return tpl_member_count(value) * sizeof(tpl_value) + index_size;
}

// The number of the entry with `key`, counted from 1; or 0.
static size_t scan(const tpl_value *members, size_t count, lockstep_text key) {
    const tpl_value *found = tpl_scan_entries(members, count, key);
    return found ? (size_t)(found + 1 - members) / 2 : 0;
}

// The place in `index` that holds that number, or the free place where it belongs.
static size_t probe(const tpl_value *members, const uint32_t *index, size_t capacity, lockstep_text key) {
    size_t at = ls_table_hash(key) & (capacity - 1);
    while (index[at] && !tpl_is_key(&members[2 * (size_t)index[at] - 2], key)) at = (at + 1) & (capacity - 1);
    return at;
}

// Fills `entries`, which has room for `count` of them and their index. Returns how many keys differ.
static size_t fill(tpl_value *entries, const tpl_value *members, size_t count) {
    size_t capacity = index_capacity(count);
    uint32_t *index = (uint32_t *)(entries + 2 * count);
    if (capacity) memset(index, 0, capacity * sizeof *index);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        lockstep_text key = tpl_text(members[2 * i]);
        uint32_t *place = capacity ? &index[probe(entries, index, capacity, key)] : NULL;
        size_t number = place ? *place : scan(entries, distinct, key);
        if (!number) {
            number = ++distinct;
            entries[2 * number - 2] = members[2 * i];
            entries[2 * number - 2].safe = false;
            if (place) *place = (uint32_t)number;
        }
        entries[2 * number - 1] = members[2 * i + 1];
    }
    return distinct;
}

tpl_value ls_tpl_map_new(ls_arena *arena, const tpl_value *members, size_t count, tpl_home home) {
    tpl_value map = {.kind = TPL_MAP, .home = home, .length = (uint32_t)count};
    tpl_value *entries = ls_arena_allocate(arena, ls_tpl_payload_size(map));
    if (!entries) return TPL_FAILED;
    map.length = (uint32_t)fill(entries, members, count);
    // The place and the size of the index follow from the length.
    if (map.length < count) fill(entries, entries, map.length);
    map.depth = depth_above(entries, tpl_member_count(map));
    map.as.members = entries;
    return map;
}

const tpl_value *ls_tpl_map_find(tpl_value map, lockstep_text key) {
    if (map.length <= TPL_LARGEST_UNINDEXED_MAP) return tpl_scan_entries(map.as.members, map.length, key);
    const uint32_t *index = (const uint32_t *)(map.as.members + tpl_member_count(map));
    size_t number = index[probe(map.as.members, index, index_capacity(map.length), key)];
    return number ? &map.as.members[2 * number - 1] : NULL;
}

tpl_value ls_tpl_lookup_text(tpl_value container, lockstep_text key) {
    if (container.kind == TPL_MAP) {
        const tpl_value *found = ls_tpl_map_find(container, key);
        return found ? *found : TPL_NULL_VALUE;
    }
    if (container.kind != TPL_LIST || !key.length || (key.data[0] == '0' && key.length > 1))
        return TPL_NULL_VALUE;
    uint64_t position = 0;
    for (size_t i = 0; i < key.length; i++) {
        if (!ls_is_digit(key.data[i])) return TPL_NULL_VALUE;
        position = position * 10 + (uint64_t)(key.data[i] - '0');
        if (position >= container.length) return TPL_NULL_VALUE;
    }
    return container.as.members[position];
}

tpl_value ls_tpl_lookup(tpl_value container, tpl_value key) {
    if (key.kind == TPL_STRING) return ls_tpl_lookup_text(container, tpl_text(key));
    if (key.kind != TPL_NUMBER || key.as.number != trunc(key.as.number)) return TPL_NULL_VALUE;
    if (container.kind == TPL_LIST) {
        bool inside = key.as.number >= 0 && key.as.number < container.length;
        return inside ? container.as.members[(size_t)key.as.number] : TPL_NULL_VALUE;
    }
    tpl_digits digits;
    return ls_tpl_lookup_text(container, ls_tpl_number_text(key.as.number, &digits));
}

static bool read_numeric(lockstep_text text, double *number) {
    size_t start = 0;
    size_t end = text.length;
    while (start < end && tpl_is_space(text.data[start])) start++;
    while (start < end && tpl_is_space(text.data[end - 1])) end--;
    return start < end && ls_number_parse(ls_text_slice(text, start, end), number) == end - start &&
           isfinite(*number);
}

bool ls_tpl_to_number(tpl_value value, double *number) {
    switch (value.kind) {
    case TPL_NULL: *number = 0; return true;
    case TPL_BOOL: *number = value.as.boolean; return true;
    case TPL_NUMBER: *number = value.as.number; return true;
    case TPL_STRING: return read_numeric(tpl_text(value), number);
    default: return false;
    }
}

lockstep_text ls_tpl_number_text(double number, tpl_digits *digits) {
    const char *end = tpl_write_plain_number(digits->bytes, number);
    if (end) return ls_text(digits->bytes, (size_t)(end - digits->bytes));
    // The longest is 25 bytes, so the buffer never allocates.
    ls_buffer out = ls_buffer_over(NULL, digits->bytes, sizeof digits->bytes);
    if (fabs(number) < 0x1p53 && number == (double)(int64_t)number) {
        ls_number_append_integer(&out, (int64_t)number);
    } else {
        ls_number_append_shortest(&out, number);
    }
    return ls_text(digits->bytes, out.length);
}

bool ls_tpl_stringify(tpl_value value, tpl_digits *digits, lockstep_text *text) {
    switch (value.kind) {
    case TPL_NULL: *text = LS_TEXT(""); return true;
    case TPL_BOOL: *text = value.as.boolean ? LS_TEXT("true") : LS_TEXT("false"); return true;
    case TPL_NUMBER: *text = ls_tpl_number_text(value.as.number, digits); return true;
    case TPL_STRING: *text = tpl_text(value); return true;
    default: return false;
    }
}

static bool equal_members(ls_meter *meter, tpl_value a, tpl_value b) {
    if (a.length != b.length) return false;
    if (a.as.members == b.as.members) return true;
    for (size_t i = 0; i < a.length; i++) {
        if (a.kind == TPL_LIST) {
            if (!ls_tpl_equal(meter, a.as.members[i], b.as.members[i])) return false;
            continue;
        }
        lockstep_text key = tpl_text(a.as.members[2 * i]);
        const tpl_value *other = ls_tpl_map_find(b, key);
        if (!tpl_spend(meter, key.length) || !other || !ls_tpl_equal(meter, a.as.members[2 * i + 1], *other))
            return false;
    }
    return true;
}

static bool equals_numeric(ls_meter *meter, tpl_value string, tpl_value number) {
    double read = 0;
    return string.kind == TPL_STRING && number.kind == TPL_NUMBER && ls_meter_step(meter, string.length) &&
           read_numeric(tpl_text(string), &read) && read == number.as.number;
}

bool ls_tpl_equal(ls_meter *meter, tpl_value a, tpl_value b) {
    if (!ls_meter_step(meter, 1)) return false;
    if (a.kind != b.kind) return equals_numeric(meter, a, b) || equals_numeric(meter, b, a);
    switch (a.kind) {
    case TPL_NULL: return true;
    case TPL_BOOL: return a.as.boolean == b.as.boolean;
    case TPL_NUMBER: return a.as.number == b.as.number;
    case TPL_STRING: return a.length == b.length && tpl_spend(meter, a.length) && tpl_is_key(&a, tpl_text(b));
    case TPL_OBJECT: return a.as.object == b.as.object;
    default: return equal_members(meter, a, b);
    }
}
