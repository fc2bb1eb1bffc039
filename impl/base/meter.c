#include "base/meter.h"

#include <stdlib.h>

// Short enough that cancellation feels instant, long enough that polling costs nothing.
enum { STEPS_BETWEEN_POLLS = 4096 };

const char *lockstep_stop_message(lockstep_stop stop) {
    switch (stop) {
    case LOCKSTEP_STOP_NONE: break;
    case LOCKSTEP_STOP_OUT_OF_MEMORY: return "out of memory";
    case LOCKSTEP_STOP_DEPTH: return "the depth budget is used up";
    case LOCKSTEP_STOP_STEPS: return "the step budget is used up";
    case LOCKSTEP_STOP_BYTES: return "the memory budget is used up";
    case LOCKSTEP_STOP_CANCELLED: return "cancelled";
    }
    return "not stopped";
}

void ls_meter_init(ls_meter *self, const lockstep_allocator *allocator, const lockstep_budget *budget,
                   size_t default_depth) {
    *self = (ls_meter){0};
    if (allocator) self->allocator = *allocator;
    if (budget) self->budget = *budget;
    if (!self->budget.max_depth) self->budget.max_depth = default_depth;
    if (!self->budget.max_steps) self->budget.max_steps = UINT64_MAX;
    if (!self->budget.max_bytes) self->budget.max_bytes = SIZE_MAX;
}

void ls_meter_restart(ls_meter *self) {
    self->fuel = 0;
    self->steps_granted = 0;
    self->depth = 0;
    self->stop = LOCKSTEP_STOP_NONE;
}

bool ls_meter_stop(ls_meter *self, lockstep_stop reason) {
    if (self->stop == LOCKSTEP_STOP_NONE) self->stop = reason;
    self->fuel = 0;
    return false;
}

bool ls_meter_refuel(ls_meter *self, uint64_t steps) {
    if (self->stop != LOCKSTEP_STOP_NONE) return false;
    uint64_t spent = self->steps_granted - self->fuel;
    uint64_t left = self->budget.max_steps - spent;
    if (steps > left) return ls_meter_stop(self, LOCKSTEP_STOP_STEPS);
    if (self->budget.is_cancelled && self->budget.is_cancelled(self->budget.cancel_context))
        return ls_meter_stop(self, LOCKSTEP_STOP_CANCELLED);
    left -= steps;
    self->fuel = left < STEPS_BETWEEN_POLLS ? left : STEPS_BETWEEN_POLLS;
    self->steps_granted = spent + steps + self->fuel;
    return true;
}

void *ls_resize(ls_meter *meter, void *block, size_t old_size, size_t new_size) {
    if (!meter) return new_size <= PTRDIFF_MAX ? realloc(block, new_size) : NULL;
    size_t others = meter->bytes - old_size;
    if (meter->budget.max_bytes != SIZE_MAX &&
        (others > meter->budget.max_bytes || new_size > meter->budget.max_bytes - others)) {
        ls_meter_stop(meter, LOCKSTEP_STOP_BYTES);
        return NULL;
    }
    void *resized = NULL;
    if (new_size <= PTRDIFF_MAX) {
        const lockstep_allocator *custom = &meter->allocator;
        resized = custom->resize ? custom->resize(custom->context, block, old_size, new_size)
                                 : realloc(block, new_size);
    }
    if (!resized) {
        ls_meter_stop(meter, LOCKSTEP_STOP_OUT_OF_MEMORY);
        return NULL;
    }
    if (!meter->uncounted) meter->bytes = others + new_size;
    return resized;
}

void ls_free(ls_meter *meter, void *block, size_t size) {
    if (!block) return;
    // The meter may live inside the block, so it is not touched after the block is gone.
    lockstep_allocator custom = {0};
    if (meter) {
        if (!meter->uncounted) meter->bytes -= size;
        custom = meter->allocator;
    }
    if (custom.resize) {
        custom.resize(custom.context, block, size, 0);
    } else {
        free(block);
    }
}

void *ls_reserve(ls_meter *meter, void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return items;
    size_t grown = *capacity < 4 ? 8 : *capacity * 2;
    if (grown < needed) grown = needed;
    size_t size = grown <= SIZE_MAX / item_size ? grown * item_size : SIZE_MAX;
    void *resized = ls_resize(meter, items, *capacity * item_size, size);
    if (resized) *capacity = grown;
    return resized;
}
