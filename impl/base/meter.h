// A meter spends one budget: all of a piece of work's memory, steps and depth go through it.
//
// Once a bound is passed, `stop` says which, and it keeps that first reason. So the code in between
// only returns false or NULL, and the engine's entry point reports `stop`.
#ifndef LOCKSTEP_BASE_METER_H
#define LOCKSTEP_BASE_METER_H

#include <lockstep/base.h>

typedef struct ls_meter {
    uint64_t fuel; // steps left until the next look at the budget and at cancellation
    size_t depth;
    size_t bytes;
    lockstep_stop stop;
    bool uncounted;         // `bytes` is not kept, so threads can share the meter as a mere allocator
    uint64_t steps_granted; // spent, plus `fuel`
    lockstep_budget budget;
    lockstep_allocator allocator;
} ls_meter;

// `allocator` and `budget` may be NULL. `default_depth` serves where the budget names none.
void ls_meter_init(ls_meter *self, const lockstep_allocator *allocator, const lockstep_budget *budget,
                   size_t default_depth);

// Begins new work under the same budget. Memory that is still held stays counted.
void ls_meter_restart(ls_meter *self);

// Records why the work ends, and returns false.
bool ls_meter_stop(ls_meter *self, lockstep_stop reason);

bool ls_meter_refuel(ls_meter *self, uint64_t steps);

static inline bool ls_meter_step(ls_meter *self, uint64_t steps) {
    if (__builtin_expect(steps > self->fuel, 0)) return ls_meter_refuel(self, steps);
    self->fuel -= steps;
    return true;
}

// Pair each successful enter with a leave.
static inline bool ls_meter_enter(ls_meter *self) {
    if (self->depth >= self->budget.max_depth) return ls_meter_stop(self, LOCKSTEP_STOP_DEPTH);
    self->depth++;
    return true;
}

static inline void ls_meter_leave(ls_meter *self) {
    self->depth--;
}

// Memory. A NULL meter means the C library's allocator, unbounded. `new_size` is not 0.
void *ls_resize(ls_meter *meter, void *block, size_t old_size, size_t new_size);
void ls_free(ls_meter *meter, void *block, size_t size);

static inline void *ls_allocate(ls_meter *meter, size_t size) {
    return ls_resize(meter, NULL, 0, size);
}

// Returns `items` with room for `needed` (at least 1) of them, doubling `*capacity` as required; or
// NULL, with `items` still valid. Free it as `*capacity * item_size` bytes.
void *ls_reserve(ls_meter *meter, void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
