#include "harness/map.h"

#include "base/hash.h"

#include <stdlib.h>

typedef struct map_slot {
    uint64_t hash;
    const void *key;
    void *value;
} map_slot;

typedef bool key_equality(const void *a, const void *b);

static bool same_request(const void *a, const void *b) {
    return request_equal(a, b);
}

static bool same_name(const void *a, const void *b) {
    return strcmp(a, b) == 0;
}

// The slot with the key of `wanted`, or the empty one where it belongs.
static map_slot *slot_of(const hash_map *self, map_slot wanted, key_equality *same) {
    for (size_t at = wanted.hash;; at++) {
        map_slot *slot = &self->slots[at & (self->capacity - 1)];
        if (!slot->key || (slot->hash == wanted.hash && same(slot->key, wanted.key))) return slot;
    }
}

static void grow(hash_map *self, key_equality *same) {
    hash_map old = *self;
    self->capacity = old.capacity ? 2 * old.capacity : 64;
    self->slots = harness_allocate(self->capacity, sizeof *self->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key) *slot_of(self, old.slots[i], same) = old.slots[i];
    free(old.slots);
}

static bool add(hash_map *self, map_slot added, key_equality *same) {
    if (self->count >= self->capacity / 2) grow(self, same);
    map_slot *slot = slot_of(self, added, same);
    if (slot->key) return false;
    *slot = added;
    self->count++;
    return true;
}

static map_slot for_name(const char *key, void *value) {
    return (map_slot){ls_hash_text(0, ls_text_of(key)), key, value};
}

void *map_find_request(const hash_map *self, const request *key) {
    return self->count ? slot_of(self, (map_slot){request_hash(key), key, NULL}, same_request)->value : NULL;
}

void *map_find_name(const hash_map *self, const char *key) {
    return self->count ? slot_of(self, for_name(key, NULL), same_name)->value : NULL;
}

bool map_add_request(hash_map *self, const request *key, void *value) {
    return add(self, (map_slot){request_hash(key), key, value}, same_request);
}

bool map_add_name(hash_map *self, const char *key, void *value) {
    return add(self, for_name(key, value), same_name);
}

void map_free(hash_map *self) {
    free(self->slots);
    *self = (hash_map){0};
}
