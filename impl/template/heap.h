// Memory for the values that variables and loops hold.
//
// An expression builds its values in scratch memory, which the next statement reuses. Only a value that
// is kept moves here, where references are counted. So a render holds what its variables hold, however
// often they change.
//
// A string or list has spare room after it, and the value that ends where that room begins can be
// extended in place: shorter values in the same block do not see the change. That makes building one
// up in a loop linear.
#ifndef LOCKSTEP_TEMPLATE_HEAP_H
#define LOCKSTEP_TEMPLATE_HEAP_H

#include "template/value.h"

typedef struct tpl_block tpl_block;

typedef struct tpl_heap {
    ls_meter *meter;
    tpl_block *blocks;
} tpl_heap;

// Frees every block, so that a render which fails need release nothing.
void ls_tpl_heap_free(tpl_heap *self);

tpl_value ls_tpl_heap_keep(tpl_heap *self, tpl_value value);
void ls_tpl_heap_release(tpl_heap *self, tpl_value value);

// The same value, lasting until it is released; or a failure.
static inline tpl_value tpl_keep(tpl_heap *self, tpl_value value) {
    return value.home == HOME_LASTING ? value : ls_tpl_heap_keep(self, value);
}

static inline void tpl_release(tpl_heap *self, tpl_value value) {
    if (value.home == HOME_COUNTED) ls_tpl_heap_release(self, value);
}

// The home of a part of `whole`'s bytes or members. Only a whole block can be counted.
static inline tpl_home tpl_home_of_part(tpl_value whole) {
    return whole.home == HOME_LASTING ? HOME_LASTING : HOME_SCRATCH;
}

// Whether `tail`, of the same kind, can be appended to the string or list `head` in place; and that.
bool ls_tpl_can_extend(tpl_value head, tpl_value tail);
tpl_value ls_tpl_extend(tpl_heap *self, tpl_value head, tpl_value tail);

#endif
