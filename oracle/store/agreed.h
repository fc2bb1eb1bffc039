// The cases on which two sides agreed in a run. Accepting the run's findings keeps these too, so that a case
// that agreed then and differs later is never taken for an accepted difference. Nor is one whose wrong result
// has changed, or that was mended and breaks again: for those the set has more kinds of key.
#ifndef LOCKSTEP_STORE_AGREED_H
#define LOCKSTEP_STORE_AGREED_H

#include "model/compare.h"

// One pair's, in one language.
typedef struct agreed_set {
    const language *lang;
    const char *identities[2];
    LIST(uint64_t) keys; // sorted
} agreed_set;

// All zeros is empty.
typedef struct agreed_list {
    agreed_set *items;
    size_t count, capacity;
} agreed_list;

void agreed_free(agreed_list *self);

uint64_t agreed_key(const language *lang, const request *asked);

// From a case's key, those that say: it differed; it had a wrong result for so many causes; it had differed,
// and then agreed at this level.
uint64_t agreed_key_of_differing(uint64_t key);
uint64_t agreed_key_of_wrong(uint64_t key, size_t causes);
uint64_t agreed_key_of_mended(uint64_t key, const comparison *how);

// From its digest_case, the key that says which answers it had.
uint64_t agreed_key_of_digest(uint64_t digest);

// The pair's set, with the sides in either order; or NULL.
agreed_set *agreed_find(const agreed_list *self, const language *lang, const char *const identities[2]);

// Adds the keys of `more`, which need not be sorted, to the set of its pair.
void agreed_add(agreed_list *self, const agreed_set *more, ls_arena *arena);

bool agreed_has(const agreed_set *self, uint64_t key);

// These take and give the member "agreed" of an object. The first returns NULL, or what is wrong.
const char *agreed_read(const cJSON *object, agreed_list *into, ls_arena *arena);
void agreed_write(const agreed_list *self, json_writer *writer);

#endif
