// Strings: making, slicing, indexing and adding them.
#include "base/go_text.h"
#include "base/utf8.h"
#include "base/word.h"
#include "jsonnet/runtime/vm.h"

enum {
    JOINED = 1,         // a flag: it came from +, so it may well be added to again
    SHORT_SLICE = 24,   // copied, so that it does not keep a long string alive
    SHORT_STRING = 224, // copied whole when added to
    MILESTONE = 32,     // code points between the entries of a cursor's index
};

JN_INLINE jn_string *allocate(jn_vm *vm, size_t length) {
    if (length > JN_MAX_STRING) jn_stop(vm, LOCKSTEP_STOP_BYTES);
    jn_string *string = jn_allocate(vm, JN_KIND_STRING, sizeof *string + length, length);
    string->data = (const char *)(string + 1);
    return string;
}

static jn_string *view(jn_vm *vm, jn_cell *owner, const char *data, size_t length) {
    jn_string *string = jn_allocate(vm, JN_KIND_STRING, sizeof *string, length);
    string->data = data;
    string->owner = owner;
    return string;
}

jn_value jn_string_allocate(jn_vm *vm, size_t length, char **bytes) {
    jn_string *string = allocate(vm, length);
    *bytes = (char *)(string + 1);
    return jn_string_value(string);
}

static jn_value character(jn_vm *vm, char ascii) {
    jn_string **known = &vm->characters[(unsigned char)ascii];
    if (!*known) {
        *known = allocate(vm, 1);
        *(char *)(*known + 1) = ascii;
    }
    return jn_string_value(*known);
}

jn_value jn_string_from(jn_vm *vm, lockstep_text text) {
    if (text.length == 1) return character(vm, text.data[0]);
    jn_string *string = allocate(vm, text.length);
    if (text.length) memcpy(string + 1, text.data, text.length);
    return jn_string_value(string);
}

jn_value jn_string_from_bytes(jn_vm *vm, lockstep_text bytes) {
    if (ls_utf8_is_valid(bytes)) return jn_string_from(vm, bytes);
    ls_buffer *repaired = jn_buffer_open(vm);
    ls_go_append_repaired(repaired, bytes);
    return jn_buffer_finish(vm, repaired);
}

jn_value jn_string_from_code_point(jn_vm *vm, uint32_t code_point) {
    char bytes[LS_UTF8_MAX];
    return jn_string_from(vm, ls_text(bytes, ls_utf8_encode(code_point, bytes)));
}

// Of valid UTF-8.
static size_t count_code_points(const char *bytes, size_t length) {
    size_t count = 0;
    size_t at = 0;
    for (; at + 8 <= length; at += 8) count += ls_word_count_starts(ls_word_load(bytes + at));
    for (; at < length; at++) count += !ls_utf8_is_continuation(bytes[at]);
    return count;
}

jn_value jn_string_slice(jn_vm *vm, jn_string *string, size_t begin, size_t end) {
    size_t length = end - begin;
    if (length == string->cell.count) return jn_string_value(string);
    if (length <= SHORT_SLICE) return jn_string_from(vm, ls_text(string->data + begin, length));
    jn_string *slice = view(vm, string->owner ? string->owner : &string->cell, string->data + begin, length);
    if (string->runes == string->cell.count) {
        slice->runes = (uint32_t)length;
    } else if (string->runes && length > string->cell.count / 2) {
        jn_step(vm, (string->cell.count - length) / JN_BYTES_PER_STEP);
        slice->runes = (uint32_t)(string->runes - count_code_points(string->data, begin) -
                                  count_code_points(string->data + end, string->cell.count - end));
    } else {
        jn_step(vm, length / JN_BYTES_PER_STEP); // for counting them later
    }
    return jn_string_value(slice);
}

size_t jn_string_length(jn_string *string) {
    if (!string->runes) string->runes = (uint32_t)count_code_points(string->data, string->cell.count);
    return string->runes;
}

uint32_t jn_hash_slowly(jn_vm *vm, jn_string *string) {
    jn_step(vm, string->cell.count / JN_BYTES_PER_STEP);
    return string->hash = jn_hash_text(vm, jn_text(string));
}

static jn_cursor *cursor_for(jn_vm *vm, const jn_string *string) {
    for (size_t i = 0; i < JN_CURSOR_COUNT; i++)
        if (vm->cursors[i].string == string) return &vm->cursors[i];
    jn_cursor *cursor = &vm->cursors[vm->next_cursor++ % JN_CURSOR_COUNT];
    *cursor = (jn_cursor){.string = string};
    return cursor;
}

static size_t walk(const char *bytes, size_t offset, size_t from, size_t to) {
    for (; from < to; from++)
        while (ls_utf8_is_continuation(bytes[++offset])) {
        }
    for (; from > to; from--)
        while (ls_utf8_is_continuation(bytes[--offset])) {
        }
    return offset;
}

// The collector forgets every cursor, so it need not know of the index.
static jn_cursor *with_milestones(jn_vm *vm, const jn_string *string) {
    size_t count = (string->runes - 1) / MILESTONE + 1;
    jn_words *index = jn_allocate(vm, JN_KIND_BYTES, sizeof *index + count * sizeof(uint64_t), 0);
    for (size_t i = 1; i < count; i++)
        index->items[i] = walk(string->data, index->items[i - 1], 0, MILESTONE);
    jn_cursor *cursor = cursor_for(vm, string);
    cursor->milestones = index->items;
    return cursor;
}

size_t jn_string_offset(jn_vm *vm, jn_string *string, size_t index) {
    size_t runes = jn_string_length(string);
    size_t length = string->cell.count;
    if (runes == length || !index) return index;
    if (index == runes) return length;

    // An index is built once walking has cost as much as building it will.
    jn_cursor *cursor = cursor_for(vm, string);
    if (!cursor->milestones && cursor->walked > runes + MILESTONE) cursor = with_milestones(vm, string);
    size_t from = cursor->index;
    size_t offset = cursor->offset;
    if (cursor->milestones && index - from > index % MILESTONE) {
        from = index - index % MILESTONE;
        offset = cursor->milestones[index / MILESTONE];
    } else if (index < from / 2) {
        from = offset = 0;
    } else if (index > (from + runes) / 2) {
        from = runes;
        offset = length;
    }
    size_t distance = index > from ? index - from : from - index;
    jn_step(vm, distance / 8);
    if (distance > MILESTONE) cursor->walked += distance;
    cursor->index = index;
    return cursor->offset = walk(string->data, offset, from, index);
}

static jn_store *store_of(const jn_string *string) {
    return string->owner && string->owner->kind == JN_KIND_BYTE_STORE ? (jn_store *)string->owner : NULL;
}

static jn_string *join_long(jn_vm *vm, const jn_string *left, const jn_string *right, size_t length) {
    size_t left_length = left->cell.count;
    size_t right_length = right->cell.count;
    jn_store *store = store_of(left);
    if (store && left->data + left_length == store->data + store->end &&
        right_length <= store->cell.count - store->end) {
        memcpy(store->data + store->end, right->data, right_length);
        store->end += right_length;
        return view(vm, &store->cell, left->data, length);
    }
    store = store_of(right);
    if (store && right->data == store->data + store->begin && left_length <= store->begin) {
        store->begin -= left_length;
        memcpy(store->data + store->begin, left->data, left_length);
        return view(vm, &store->cell, store->data + store->begin, length);
    }

    // Room is left at the end that grows, and what was left at the other end is kept.
    bool appending = left_length >= right_length;
    const jn_store *old = store_of(appending ? left : right);
    size_t slack = length / 2 < JN_MAX_STRING - length ? length / 2 : JN_MAX_STRING - length;
    size_t other = !old ? 0 : appending ? old->begin : old->cell.count - old->end;
    if (other > slack) other = slack;
    size_t capacity = length + slack + other;
    store = jn_allocate(vm, JN_KIND_BYTE_STORE, sizeof *store + capacity, capacity);
    store->begin = (uint32_t)(appending ? other : slack);
    store->end = (uint32_t)(store->begin + length);
    memcpy(store->data + store->begin, left->data, left_length);
    memcpy(store->data + store->begin + left_length, right->data, right_length);
    return view(vm, &store->cell, store->data + store->begin, length);
}

jn_value jn_string_concat(jn_vm *vm, jn_string *left, jn_string *right) {
    if (!left->cell.count) return jn_string_value(right);
    if (!right->cell.count) return jn_string_value(left);
    size_t length = (size_t)left->cell.count + right->cell.count;
    jn_string *joined = NULL;
    if (length > SHORT_STRING && length <= JN_MAX_STRING &&
        ((left->cell.flags | right->cell.flags) & JOINED)) {
        joined = join_long(vm, left, right, length);
    } else {
        joined = allocate(vm, length);
        memcpy(joined + 1, left->data, left->cell.count);
        memcpy((char *)(joined + 1) + left->cell.count, right->data, right->cell.count);
    }
    joined->cell.flags = JOINED;
    // Keeps the length of a growing string known.
    if (length > SHORT_STRING && (left->cell.count >= right->cell.count ? left : right)->runes)
        joined->runes = (uint32_t)(jn_string_length(left) + jn_string_length(right));
    return jn_string_value(joined);
}
