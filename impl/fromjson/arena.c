// The arena that an embedder makes: one of base's, together with its meter.
#include "base/arena.h"
#include "lockstep/fromjson.h"
#include "reader.h"

typedef struct metered_arena {
    ls_arena arena;
    ls_meter meter;
} metered_arena;

lockstep_arena *lockstep_arena_new(const lockstep_allocator *allocator, const lockstep_budget *budget) {
    ls_meter meter;
    ls_meter_init(&meter, allocator, budget, FROMJSON_DEFAULT_DEPTH);
    metered_arena *self = ls_allocate(&meter, sizeof *self);
    if (!self) return NULL;
    self->meter = meter;
    self->arena = ls_arena_make(&self->meter);
    return &self->arena;
}

void lockstep_arena_reset(lockstep_arena *arena) {
    ls_arena_recycle(arena);
    ls_meter_restart(arena->meter);
}

void lockstep_arena_free(lockstep_arena *arena) {
    if (!arena) return;
    ls_arena_free(arena);
    ls_meter meter = *arena->meter;
    ls_free(&meter, arena, sizeof(metered_arena));
}
