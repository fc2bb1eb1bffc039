#include "store/agreed.h"

#include "model/digest.h"
#include "model/trial.h"
#include "store/stored.h"

#include <stdlib.h>

// Among a million cases, one other case in a million has the key of one. That only makes it count as new.
enum { KEY_BYTES = 5 };

void agreed_free(agreed_list *self) {
    for (size_t i = 0; i < self->count; i++) free(self->items[i].keys.items);
    free(self->items);
    *self = (agreed_list){0};
}

uint64_t agreed_key_of_digest(uint64_t digest) {
    return digest >> (64 - 8 * KEY_BYTES);
}

uint64_t agreed_key(const language *lang, const request *asked) {
    return agreed_key_of_digest(digest_case(lang, asked, &(answer){0}, &(answer){0}));
}

uint64_t agreed_key_of_differing(uint64_t key) {
    return key ^ 0x100;
}

uint64_t agreed_key_of_wrong(uint64_t key, size_t causes) {
    return key ^ causes;
}

// A case may agree in one check and differ in a stricter one.
uint64_t agreed_key_of_mended(uint64_t key, const comparison *how) {
    return key ^ (0x200 + 2 * (uint64_t)how->level + relaxes_anything(&how->relaxed));
}

agreed_set *agreed_find(const agreed_list *self, const language *lang, const char *const identities[2]) {
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i].lang == lang && are_same_pair(self->items[i].identities, identities))
            return &self->items[i];
    return NULL;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void agreed_add(agreed_list *self, const agreed_set *more, ls_arena *arena) {
    if (!more->keys.count) return;
    agreed_set *set = agreed_find(self, more->lang, more->identities);
    if (!set) {
        set = LIST_ADD(self);
        set->lang = more->lang;
        for (int i = 0; i < 2; i++)
            set->identities[i] = ls_arena_text(arena, ls_text_of(more->identities[i])).data;
    }
    bool is_sorted = true;
    for (size_t i = 0; i < more->keys.count; i++) {
        is_sorted &= !set->keys.count || set->keys.items[set->keys.count - 1] < more->keys.items[i];
        *LIST_ADD(&set->keys) = more->keys.items[i];
    }
    if (is_sorted) return;
    uint64_t *keys = set->keys.items;
    qsort(keys, set->keys.count, sizeof *keys, compare_keys);
    size_t kept = 1;
    for (size_t i = 1; i < set->keys.count; i++)
        if (keys[i] != keys[kept - 1]) keys[kept++] = keys[i];
    set->keys.count = kept;
}

bool agreed_has(const agreed_set *self, uint64_t key) {
    return self && bsearch(&key, self->keys.items, self->keys.count, sizeof key, compare_keys);
}

static const char *read_set(const cJSON *object, agreed_list *into, ls_arena *arena) {
    agreed_set set = {language_read(object),
                      {stored_string(object, "impl", arena), stored_string(object, "against", arena)},
                      .keys = {0}};
    const char *encoded = json_member_string(object, "cases");
    lockstep_text bytes;
    if (!set.lang || !set.identities[0] || !set.identities[1] || !encoded ||
        !json_decode_base64(encoded, arena, &bytes) || bytes.length % KEY_BYTES)
        return "an item of \"agreed\" needs \"lang\", \"impl\", \"against\" and \"cases\" in base64";
    for (size_t at = 0; at < bytes.length; at++) {
        uint64_t *key = at % KEY_BYTES ? &set.keys.items[set.keys.count - 1] : LIST_ADD(&set.keys);
        *key = *key << 8 | (unsigned char)bytes.data[at];
    }
    agreed_add(into, &set, arena);
    free(set.keys.items);
    return NULL;
}

const char *agreed_read(const cJSON *object, agreed_list *into, ls_arena *arena) {
    const cJSON *sets = json_member(object, "agreed");
    if (sets && !cJSON_IsArray(sets)) return "\"agreed\" is not a list";
    const char *fault = NULL;
    for (const cJSON *item = sets ? sets->child : NULL; item && !fault; item = item->next)
        fault = read_set(item, into, arena);
    return fault;
}

void agreed_write(const agreed_list *self, json_writer *writer) {
    if (!self->count) return;
    json_open(writer, "agreed", '[');
    for (const agreed_set *set = self->items; set < LIST_END(self); set++) {
        ls_buffer bytes = harness_buffer();
        for (size_t i = 0; i < set->keys.count; i++)
            for (int shift = 8 * (KEY_BYTES - 1); shift >= 0; shift -= 8)
                ls_buffer_append_byte(&bytes, (char)(set->keys.items[i] >> shift));
        json_open(writer, NULL, '{');
        language_write(set->lang, writer);
        json_write_string(writer, "impl", set->identities[0]);
        json_write_string(writer, "against", set->identities[1]);
        json_write_base64(writer, "cases", ls_buffer_text(&bytes));
        json_close(writer, '}');
        ls_buffer_free(&bytes);
    }
    json_close(writer, ']');
}
