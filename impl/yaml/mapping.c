// Turns keys and values into an object. Duplicates are found by sorting, so no choice of keys is slow.
#include "base/sort.h"
#include "base/word.h"
#include "yaml/value.h"

#include <math.h>

static inline int compare_names(const yaml_value *a, const yaml_value *b) {
    if (a->count && b->count && a->bytes[0] != b->bytes[0])
        return (unsigned char)a->bytes[0] - (unsigned char)b->bytes[0];
    return ls_text_compare(yaml_text_of(a), yaml_text_of(b));
}

static inline bool name_precedes(const void *a, const void *b, __attribute__((unused)) void *context) {
    return compare_names(&((const yaml_member *)a)->key, &((const yaml_member *)b)->key) < 0;
}

static lockstep_text unrepaired_name(const yaml_value *key) {
    return yaml_text_of(yaml_original(key)->type == TYPE_STRING ? yaml_original(key) : key);
}

// Go sorts binary keys before it repairs them, so of those that end up alike the greatest comes last.
static bool converted_name_precedes(const void *left, const void *right,
                                    __attribute__((unused)) void *context) {
    const yaml_value *a = &((const yaml_member *)left)->key;
    const yaml_value *b = &((const yaml_member *)right)->key;
    int order = compare_names(a, b);
    return (order ? order : ls_text_compare(unrepaired_name(a), unrepaired_name(b))) < 0;
}

static bool key_precedes(const void *a, const void *b, __attribute__((unused)) void *context) {
    return yaml_compare_keys(&((const yaml_member *)b)->key, &((const yaml_member *)a)->key) > 0;
}

static void sort_slowly(yaml_member *members, size_t count, yaml_member *spare, ls_precedes *precedes) {
    ls_sort(members, count, sizeof *members, spare, precedes, NULL);
}

// The first eight bytes as a number, which sorts as they do. They can be read: a string lies in its document,
// which is padded, or starts an allocation of the arena.
static inline uint64_t head_of(const yaml_value *key) {
    if (!key->count) return 0;
    uint64_t head = __builtin_bswap64(ls_word_load(key->bytes));
    return key->count >= 8 ? head : head & ~(UINT64_MAX >> 8 * key->count);
}

// A few keys are quickest put in order by counting, for each, those that precede it: that takes no guessing
// at branches, and moves each member once. False if there are more, or one is repeated.
static inline bool fill_by_rank(yaml_value *object, const yaml_member *given, size_t count) {
    enum { FEW = 24 };
    uint64_t heads[FEW];
    size_t ranks[FEW];
    if (count > FEW) return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t head = heads[i] = head_of(&given[i].key);
        size_t rank = i;
        for (size_t k = 0; k < i; k++) {
            bool precedes = head < heads[k];
            if (__builtin_expect(head == heads[k], 0)) {
                int order = ls_text_compare(yaml_text_of(&given[i].key), yaml_text_of(&given[k].key));
                if (!order) return false;
                precedes = order < 0;
            }
            ranks[k] += precedes;
            rank -= precedes;
        }
        ranks[i] = rank;
    }
    for (size_t i = 0; i < count; i++) {
        object->members[ranks[i]] = given[i];
        yaml_adopt(object, &given[i].value);
    }
    object->count = (uint32_t)count;
    return true;
}

static void fill_with_string_keys(yaml_value *object, yaml_member *given, size_t count) {
    ls_sort(given, count, sizeof *given, object->members, name_precedes, NULL);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && ls_text_equal(yaml_text_of(&given[i].key), yaml_text_of(&given[i + 1].key)))
            continue;
        object->members[object->count++] = given[i];
        yaml_adopt(object, &given[i].value);
    }
}

// Marks each key that a later one repeats, as Go types them. `ranks` and `spare` have room for `count`.
static void mark_overridden(yaml_member *given, size_t count, yaml_member *ranks, yaml_member *spare) {
    for (size_t i = 0; i < count; i++) ranks[i] = (yaml_member){given[i].key, {.count = (uint32_t)i}};
    sort_slowly(ranks, count, spare, key_precedes);
    for (size_t i = 0; i + 1 < count; i++) {
        const yaml_value *key = &ranks[i].key;
        bool is_nan = key->type == TYPE_FLOAT && isnan(key->real);
        if (!is_nan && yaml_compare_keys(key, &ranks[i + 1].key) == 0)
            given[ranks[i].value.count].key.flags |= IS_OVERRIDDEN;
    }
}

// Duplicates go twice: among the keys as Go types them, and then among the strings that those become. Of
// 1 and "1" Go keeps one at random, but mostly the later, as here. There is room for twice `count`.
static bool fill_with_any_keys(yaml_job *job, yaml_value *object, yaml_member *given, size_t count) {
    yaml_member *header = object->members++;
    mark_overridden(given, count, given + count, object->members);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        yaml_value *key = &given[i].key;
        if (key->flags & IS_OVERRIDDEN) continue;
        if (key->type == TYPE_NULL || key->type == TYPE_UNSIGNED) {
            object->flags |= HOLDS_BAD_KEY;
        } else if (key->type != TYPE_STRING) {
            yaml_append_key(&job->scratch, key);
        }
        if (key->type != TYPE_STRING && !yaml_convert(job, key)) return false;
        yaml_adopt(object, &given[i].value);
        given[distinct++] = given[i];
    }
    sort_slowly(given, distinct, object->members, converted_name_precedes);
    size_t first_shadowed = distinct;
    for (size_t i = 0; i < distinct; i++) {
        bool is_shadowed = i + 1 < distinct && compare_names(&given[i].key, &given[i + 1].key) == 0;
        object->members[is_shadowed ? --first_shadowed : object->count++] = given[i];
    }
    if (object->count < distinct) object->flags |= HAS_SHADOWED;
    header->key.count = (uint32_t)distinct;
    return true;
}

__attribute__((noinline)) static bool make_any_object(yaml_job *job, yaml_values *values, size_t base,
                                                      bool all_strings, yaml_member *room) {
    size_t count = (values->count - base) / 2;
    if (!all_strings && !YAML_RESERVE(job->meter, *values, 2 * count)) return false;
    yaml_member *given = (yaml_member *)(values->items + base);
    yaml_value object = {.type = TYPE_OBJECT, .depth = 1, .members = room};
    if (all_strings) {
        fill_with_string_keys(&object, given, count);
    } else if (!fill_with_any_keys(job, &object, given, count)) {
        return false;
    }
    values->items[base] = object;
    values->count = base + 1;
    return true;
}

bool yaml_make_object(yaml_job *job, yaml_values *values, size_t base) {
    size_t count = (values->count - base) / 2;
    bool all_strings = true;
    for (size_t i = base; i < values->count; i += 2)
        all_strings &= values->items[i].type == TYPE_STRING && !values->items[i].flags;
    yaml_member *room = ls_arena_array(job->arena, count + !all_strings, sizeof *room);
    if (!room || !YAML_RESERVE(job->meter, *values, 1)) return false;
    yaml_value object = {.type = TYPE_OBJECT, .depth = 1, .members = room};
    if (!all_strings || !fill_by_rank(&object, (const yaml_member *)(values->items + base), count))
        return make_any_object(job, values, base, all_strings, room);
    values->items[base] = object;
    values->count = base + 1;
    return true;
}

bool yaml_sort_as_go(yaml_job *job, yaml_member *members, size_t count) {
    yaml_member *spare = ls_arena_array(job->arena, count, sizeof *spare);
    if (spare) sort_slowly(members, count, spare, key_precedes);
    return spare != NULL;
}
