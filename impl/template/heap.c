#include "template/heap.h"

// The bytes or members follow.
struct tpl_block {
    tpl_block *next, **link; // `link` is what points to this block
    size_t references;
    size_t used, capacity; // bytes
    size_t member_count;   // each holds a reference
};

static tpl_block *block_of(tpl_value value) {
    return (tpl_block *)(void *)value.as.members - 1;
}

static void free_block(tpl_heap *self, tpl_block *block) {
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    ls_free(self->meter, block, sizeof *block + block->capacity);
}

void ls_tpl_heap_free(tpl_heap *self) {
    while (self->blocks) free_block(self, self->blocks);
}

// Appends what `value` points to, keeping its members.
static bool append(tpl_heap *self, tpl_block *block, tpl_value value) {
    size_t size = ls_tpl_payload_size(value);
    if (!tpl_spend(self->meter, size)) return false;
    void *room = (char *)(block + 1) + block->used;
    // Not `as.members`: a string need not be aligned as they are.
    if (size) memcpy(room, value.as.string, size);
    block->used += size;
    if (value.kind == TPL_STRING) return true;
    tpl_value *members = room;
    for (size_t i = 0; i < tpl_member_count(value); i++, block->member_count++)
        if (tpl_failed(members[i] = tpl_keep(self, members[i]))) return false;
    return true;
}

tpl_value ls_tpl_heap_keep(tpl_heap *self, tpl_value value) {
    if (value.home == HOME_COUNTED) {
        block_of(value)->references++;
        return value;
    }
    size_t capacity = ls_tpl_payload_size(value);
    if (value.kind != TPL_MAP) capacity += capacity / 2;
    tpl_block *block = ls_allocate(self->meter, sizeof *block + capacity);
    if (!block) return TPL_FAILED;
    *block = (tpl_block){.next = self->blocks, .link = &self->blocks, .references = 1, .capacity = capacity};
    if (block->next) block->next->link = &block->next;
    self->blocks = block;
    if (!append(self, block, value)) return TPL_FAILED;
    value.home = HOME_COUNTED;
    value.as.members = (const tpl_value *)(block + 1);
    return value;
}

void ls_tpl_heap_release(tpl_heap *self, tpl_value value) {
    tpl_block *block = block_of(value);
    if (--block->references) return;
    for (size_t i = 0; i < block->member_count; i++) tpl_release(self, value.as.members[i]);
    free_block(self, block);
}

// A block's members stay shallower than its first value, so references form no cycle and no long chain.
bool ls_tpl_can_extend(tpl_value head, tpl_value tail) {
    if (head.home != HOME_COUNTED || tail.depth > head.depth) return false;
    const tpl_block *block = block_of(head);
    return block->used == ls_tpl_payload_size(head) &&
           ls_tpl_payload_size(tail) <= block->capacity - block->used;
}

tpl_value ls_tpl_extend(tpl_heap *self, tpl_value head, tpl_value tail) {
    if (!append(self, block_of(head), tail)) return TPL_FAILED;
    head.length += tail.length;
    head.safe = false;
    return head;
}
