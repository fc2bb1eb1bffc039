#include "yaml/names.h"

#include "base/hash.h"

// The address of the slots is the seed, which the input cannot know.
static yaml_name *slot_for(const yaml_names *self, lockstep_text name) {
    for (uint64_t at = ls_hash_text((uintptr_t)self->slots, name);; at++) {
        yaml_name *slot = &self->slots[at & (self->capacity - 1)];
        if (!slot->name.data || ls_text_equal(slot->name, name)) return slot;
    }
}

const yaml_name *yaml_names_find(const yaml_names *self, lockstep_text name) {
    const yaml_name *slot = self->count ? slot_for(self, name) : NULL;
    return slot && slot->name.data ? slot : NULL;
}

static bool grow(yaml_names *self, ls_meter *meter) {
    yaml_names grown = {.count = self->count, .capacity = self->capacity ? self->capacity * 2 : 16};
    grown.slots = ls_allocate(meter, grown.capacity * sizeof *grown.slots);
    if (!grown.slots) return false;
    memset(grown.slots, 0, grown.capacity * sizeof *grown.slots);
    for (size_t i = 0; i < self->capacity; i++)
        if (self->slots[i].name.data) *slot_for(&grown, self->slots[i].name) = self->slots[i];
    yaml_names_clear(self, meter);
    *self = grown;
    return true;
}

yaml_name *yaml_names_add(yaml_names *self, ls_meter *meter, lockstep_text name) {
    if (self->count * 2 >= self->capacity && !grow(self, meter)) return NULL;
    yaml_name *slot = slot_for(self, name);
    self->count += !slot->name.data;
    slot->name = name;
    return slot;
}

void yaml_names_clear(yaml_names *self, ls_meter *meter) {
    ls_free(meter, self->slots, self->capacity * sizeof *self->slots);
    *self = (yaml_names){0};
}
