// A hash table keyed by requests, or else by names. It borrows its keys. All zeros is empty.
#ifndef LOCKSTEP_HARNESS_MAP_H
#define LOCKSTEP_HARNESS_MAP_H

#include "model/request.h"

typedef struct hash_map {
    struct map_slot *slots;
    size_t count, capacity;
} hash_map;

void *map_find_request(const hash_map *self, const request *key);
void *map_find_name(const hash_map *self, const char *key);

// These keep the first value of a key, and return whether this is it. `value` is not NULL.
bool map_add_request(hash_map *self, const request *key, void *value);
bool map_add_name(hash_map *self, const char *key, void *value);

void map_free(hash_map *self);

#endif
