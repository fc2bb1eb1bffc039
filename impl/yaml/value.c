#include "yaml/value.h"

bool yaml_convert(yaml_job *job, yaml_value *value) {
    lockstep_text text = ls_buffer_text(&job->scratch);
    if (job->scratch.failed) return false;
    yaml_value *original = ls_arena_allocate(job->arena, sizeof *original + text.length);
    if (!original) return false;
    *original = *value;
    *value = yaml_string(ls_text(memcpy(original + 1, text.data, text.length), text.length));
    value->flags = IS_CONVERTED;
    ls_buffer_clear(&job->scratch);
    return true;
}

bool yaml_make_array(yaml_job *job, yaml_values *values, size_t base) {
    size_t count = values->count - base;
    yaml_value *items = ls_arena_array(job->arena, count, sizeof *items);
    if (!items) return false;
    yaml_value array = {.type = TYPE_ARRAY, .depth = 1, .count = (uint32_t)count, .items = items};
    for (size_t i = 0; i < count; i++) {
        items[i] = values->items[base + i];
        yaml_adopt(&array, &items[i]);
    }
    values->count = base;
    return YAML_PUSH(job->meter, *values, array);
}

bool yaml_walk_next(yaml_walk *self) {
    self->key = NULL;
    self->is_leaving = false;
    if (self->root) {
        self->value = self->root;
        self->root = NULL;
        self->is_first = true;
    } else {
        if (!self->path.count) return false;
        yaml_place *place = YAML_TOP(self->path);
        const yaml_value *parent = place->collection;
        self->is_first = place->next == 0;
        self->is_leaving =
            place->next == (self->shows_shadowed ? yaml_count_with_shadowed(parent) : parent->count);
        if (self->is_leaving) {
            self->value = parent;
            self->level = --self->path.count;
            return true;
        }
        if (parent->type == TYPE_OBJECT) self->key = &parent->members[place->next].key;
        self->value = yaml_child(parent, place->next++);
    }
    self->level = self->path.count;
    if (!ls_meter_step(self->meter, 1 + self->value->count / YAML_BYTES_PER_STEP)) return false;
    return self->value->type < TYPE_ARRAY || YAML_PUSH(self->meter, self->path, (yaml_place){self->value, 0});
}

lockstep_yaml_kind lockstep_yaml_kind_of(const lockstep_yaml_value *value) {
    switch (value->type) {
    case TYPE_NULL: return LOCKSTEP_YAML_NULL;
    case TYPE_STRING: return LOCKSTEP_YAML_STRING;
    case TYPE_BOOLEAN: return LOCKSTEP_YAML_BOOLEAN;
    case TYPE_ARRAY: return LOCKSTEP_YAML_ARRAY;
    case TYPE_OBJECT: return LOCKSTEP_YAML_OBJECT;
    default: return LOCKSTEP_YAML_NUMBER;
    }
}

bool lockstep_yaml_boolean(const lockstep_yaml_value *value) {
    return value->type == TYPE_BOOLEAN && value->integer;
}

double lockstep_yaml_number(const lockstep_yaml_value *value) {
    switch (value->type) {
    case TYPE_UNSIGNED: return (double)value->unsigned_integer;
    case TYPE_INTEGER: return (double)value->integer;
    case TYPE_FLOAT: return value->real;
    default: return 0;
    }
}

lockstep_text lockstep_yaml_string(const lockstep_yaml_value *value) {
    return value->type == TYPE_STRING ? yaml_text_of(value) : LS_TEXT("");
}

size_t lockstep_yaml_count(const lockstep_yaml_value *value) {
    return value->type >= TYPE_ARRAY ? value->count : 0;
}

const lockstep_yaml_value *lockstep_yaml_item(const lockstep_yaml_value *value, size_t index) {
    return index < lockstep_yaml_count(value) ? yaml_child(value, index) : NULL;
}

lockstep_text lockstep_yaml_key(const lockstep_yaml_value *value, size_t index) {
    if (value->type != TYPE_OBJECT || index >= value->count) return LS_TEXT("");
    return yaml_text_of(&value->members[index].key);
}

const lockstep_yaml_value *lockstep_yaml_find(const lockstep_yaml_value *value, const char *key,
                                              size_t length) {
    size_t low = 0;
    size_t high = value->type == TYPE_OBJECT ? value->count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = ls_text_compare(yaml_text_of(&value->members[middle].key), ls_text(key, length));
        if (!order) return &value->members[middle].value;
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

size_t lockstep_yaml_depth(const lockstep_yaml_value *value) {
    return value->depth;
}
