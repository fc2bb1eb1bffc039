// A set of names that ignores case, as the runner's sets of keys and ids do. Each name has a number.
#ifndef LOCKSTEP_WORKFLOW_NAMES_H
#define LOCKSTEP_WORKFLOW_NAMES_H

#include "base/table.h"

// Most sets are this small, and are searched from end to end.
enum { WF_FEW_NAMES = 12 };

typedef struct wf_names {
    ls_arena *arena;
    size_t count;
    ls_table others; // by their upper-case form
    struct {
        lockstep_text name;
        uint32_t hash;
        uint32_t number;
    } few[WF_FEW_NAMES];
} wf_names;

static inline void wf_names_init(wf_names *self, ls_arena *arena) {
    self->arena = arena;
    self->count = 0;
    self->others = (ls_table){0};
}

// The name's number, which is 0 until the caller sets it; NULL if memory runs out. `name` is borrowed.
// Numbers stay where they are while the set grows.
uint32_t *wf_names_entry(wf_names *self, lockstep_text name);

#endif
