// Objects. Members lie in their original order. A small object is searched from end to end; a large
// one is followed in memory by its members' positions, sorted by hash and then by key. Unlike a
// hash table, that stays logarithmic when keys are chosen to collide.
#include "object.h"

#include <string.h>

#include "base/arena.h"
#include "base/sort.h"

// Up to here, comparing every hash is quicker than a binary search.
enum { SMALL_OBJECT = 16 };

static const uint32_t DROPPED = UINT32_MAX;

static int compare_keys(const lockstep_member *member, const char *key, size_t length, uint32_t hash,
                        lockstep_keys keys) {
    if (member->hash != hash) return member->hash < hash ? -1 : 1;
    if (member->key_length == length && (length == 0 || memcmp(member->key, key, length) == 0)) return 0;
    if (keys == LOCKSTEP_KEYS_IGNORE_CASE) {
        return lockstep_fold_compare(member->key, member->key_length, key, length);
    }
    if (member->key_length != length) return member->key_length < length ? -1 : 1;
    return memcmp(member->key, key, length);
}

static int compare_members(const lockstep_member *a, const lockstep_member *b, lockstep_keys keys) {
    return compare_keys(a, b->key, b->key_length, b->hash, keys);
}

// The position of `key`, or `count`.
static size_t scan(const lockstep_member *members, size_t count, const char *key, size_t length,
                   uint32_t hash, lockstep_keys keys) {
    size_t i = 0;
    while (i < count &&
           (members[i].hash != hash || compare_keys(&members[i], key, length, hash, keys) != 0)) {
        i++;
    }
    return i;
}

// Copies `from` to `members` without the repeats, and returns how many are left.
static size_t fill_small(lockstep_member *members, const lockstep_member *from, size_t count,
                         lockstep_keys keys, fromjson_repeats repeats) {
    uint64_t seen = 0; // One bit for each hash so far spares most keys the search.
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = lockstep_key_hash(from[i].key, from[i].key_length);
        uint64_t bit = UINT64_C(1) << (hash >> 26);
        size_t place =
            (seen & bit) != 0 ? scan(members, kept, from[i].key, from[i].key_length, hash, keys) : kept;
        seen |= bit;
        if (place == kept) {
            members[kept] = from[i];
            members[kept++].hash = hash;
        } else if (repeats == FROMJSON_LAST_WINS) {
            members[place].value = from[i].value;
        }
    }
    return kept;
}

typedef struct member_order {
    const lockstep_member *members;
    lockstep_keys keys;
} member_order;

static inline bool position_precedes(const void *a, const void *b, void *context) {
    const member_order *by = context;
    return compare_members(&by->members[*(const uint32_t *)a], &by->members[*(const uint32_t *)b], by->keys) <
           0;
}

// Hashes are spread evenly, so sharing them out among `count` buckets, in order, leaves little to sort.
static inline size_t bucket_of(const lockstep_member *member, size_t count) {
    return (size_t)((uint64_t)member->hash * count >> 32);
}

// `spare` has room for `count` positions.
static void sort_positions(uint32_t *order, uint32_t *spare, size_t count, member_order by) {
    memset(spare, 0, count * sizeof *spare);
    for (size_t i = 0; i < count; i++) spare[bucket_of(&by.members[i], count)]++;
    for (size_t i = 1; i < count; i++) spare[i] += spare[i - 1];
    for (size_t i = count; i-- > 0;) order[--spare[bucket_of(&by.members[i], count)]] = (uint32_t)i;
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t bucket = bucket_of(&by.members[order[start]], count);
        for (end = start + 1; end < count && bucket_of(&by.members[order[end]], count) == bucket;) end++;
        ls_sort(order + start, end - start, sizeof *order, spare, position_precedes, &by);
    }
}

// A large object has room after its members for two lists of positions.
static size_t fill_large(lockstep_member *members, const lockstep_member *from, size_t count,
                         lockstep_keys keys, fromjson_repeats repeats) {
    uint32_t *order = (uint32_t *)(members + count);
    uint32_t *moved_to = order + count;
    for (size_t i = 0; i < count; i++) {
        members[i] = from[i];
        members[i].hash = lockstep_key_hash(from[i].key, from[i].key_length);
    }
    sort_positions(order, moved_to, count, (member_order){members, keys});

    memset(moved_to, 0, count * sizeof *moved_to);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++) {
        lockstep_member *first = &members[order[distinct - 1]];
        if (compare_members(first, &members[order[i]], keys) != 0) {
            order[distinct++] = order[i];
            continue;
        }
        moved_to[order[i]] = DROPPED;
        if (repeats == FROMJSON_LAST_WINS) {
            first->value = members[order[i]].value;
        }
    }
    if (distinct == count) return count;

    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (moved_to[i] != DROPPED) {
            members[kept] = members[i];
            moved_to[i] = kept++;
        }
    }
    for (size_t i = 0; i < distinct; i++) {
        order[i] = moved_to[order[i]];
    }
    memmove(members + distinct, order, distinct * sizeof *order);
    return distinct;
}

bool fromjson_object(lockstep_arena *arena, const lockstep_member *members, size_t count, lockstep_keys keys,
                     fromjson_repeats repeats, lockstep_value *out) {
    bool small = count <= SMALL_OBJECT;
    size_t each = sizeof *members + (small ? 0 : 2 * sizeof(uint32_t));
    if (count > LOCKSTEP_VALUE_MAX_LENGTH || count > SIZE_MAX / each) return false;
    // An empty object takes a byte, because its address is its identity.
    lockstep_member *own = ls_arena_allocate(arena, count == 0 ? 1 : count * each);
    if (own == NULL) return false;
    size_t kept = small ? fill_small(own, members, count, keys, repeats)
                        : fill_large(own, members, count, keys, repeats);
    *out = (lockstep_value){
        .kind = LOCKSTEP_KIND_OBJECT, .keys = (uint8_t)keys, .length = (uint32_t)kept, .as.members = own};
    return true;
}

lockstep_member *fromjson_members_like(lockstep_arena *arena, const lockstep_member *model, size_t count) {
    if (count <= SMALL_OBJECT) return ls_arena_allocate(arena, count * sizeof *model);
    lockstep_member *own = ls_arena_allocate(arena, count * (sizeof *own + sizeof(uint32_t)));
    if (own) memcpy(own + count, model + count, count * sizeof(uint32_t));
    return own;
}

bool lockstep_value_object(lockstep_arena *arena, const lockstep_member *members, size_t count,
                           lockstep_keys keys, lockstep_value *out) {
    return fromjson_object(arena, members, count, keys, FROMJSON_LAST_WINS, out);
}

const lockstep_value *lockstep_value_get_hashed(lockstep_value object, const char *key, size_t length,
                                                uint32_t hash) {
    if (object.kind != LOCKSTEP_KIND_OBJECT) return NULL;
    const lockstep_member *members = object.as.members;
    lockstep_keys keys = (lockstep_keys)object.keys;
    if (object.length <= SMALL_OBJECT) {
        size_t place = scan(members, object.length, key, length, hash, keys);
        return place < object.length ? &members[place].value : NULL;
    }
    const uint32_t *order = (const uint32_t *)(members + object.length);
    size_t low = 0;
    size_t high = object.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int sign = compare_keys(&members[order[middle]], key, length, hash, keys);
        if (sign == 0) return &members[order[middle]].value;
        if (sign < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

const lockstep_value *lockstep_value_get(lockstep_value object, const char *key, size_t length) {
    return lockstep_value_get_hashed(object, key, length, lockstep_key_hash(key, length));
}
