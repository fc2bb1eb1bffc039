// A hash table keyed by requests, which it borrows. All zeros is empty.
#ifndef LOCKSTEP_MODEL_REQUEST_MAP_H
#define LOCKSTEP_MODEL_REQUEST_MAP_H

#include "model/request.h"

typedef struct request_map {
    struct request_slot *slots;
    size_t count, capacity;
} request_map;

void *request_map_find(const request_map *self, const request *key);

// Keeps the first value of a key, and returns whether this is it. `value` is not NULL.
bool request_map_add(request_map *self, const request *key, void *value);

void request_map_free(request_map *self);

#endif
