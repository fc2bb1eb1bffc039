// The latest requests that one adapter process was sent, as the protocol's lines, to show what led to a
// failure.
#ifndef LOCKSTEP_SIDES_HISTORY_H
#define LOCKSTEP_SIDES_HISTORY_H

#include "model/request.h"

typedef struct history {
    ls_buffer lines;
    size_t first_open; // where the unanswered ones start
    uint64_t answered;
} history;

void history_restart(history *self);

// Marks the oldest open request as answered.
void history_advance(history *self);

// Whole lines from around the first open request, some 100 KB at most unless that one is longer.
lockstep_text history_excerpt(const history *self);

// The first open request, or else the last; an empty one if there has been none.
request history_suspect(const history *self, ls_arena *arena);

#endif
