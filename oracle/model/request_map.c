#include "model/request_map.h"

#include <stdlib.h>

typedef struct request_slot {
    uint64_t hash;
    const request *key;
    void *value;
} request_slot;

// The key's slot, or the empty one where it belongs.
static request_slot *slot_of(const request_map *self, const request *key, uint64_t hash) {
    for (size_t at = hash;; at++) {
        request_slot *slot = &self->slots[at & (self->capacity - 1)];
        if (!slot->key || (slot->hash == hash && request_equal(slot->key, key))) return slot;
    }
}

void *request_map_find(const request_map *self, const request *key) {
    return self->count ? slot_of(self, key, request_hash(key))->value : NULL;
}

static void grow(request_map *self) {
    request_map old = *self;
    self->capacity = old.capacity ? 2 * old.capacity : 64;
    self->slots = harness_allocate(self->capacity, sizeof *self->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key) *slot_of(self, old.slots[i].key, old.slots[i].hash) = old.slots[i];
    free(old.slots);
}

bool request_map_add(request_map *self, const request *key, void *value) {
    if (self->count >= self->capacity / 2) grow(self);
    uint64_t hash = request_hash(key);
    request_slot *slot = slot_of(self, key, hash);
    if (slot->key) return false;
    *slot = (request_slot){hash, key, value};
    self->count++;
    return true;
}

void request_map_free(request_map *self) {
    free(self->slots);
    *self = (request_map){0};
}
