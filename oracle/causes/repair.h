// Takes one cause out of a case, so that what is left can show whether there is another.
#ifndef LOCKSTEP_CAUSES_REPAIR_H
#define LOCKSTEP_CAUSES_REPAIR_H

#include "causes/probe.h"

// A part of a case, run as a case of its own.
typedef struct part {
    size_t node; // in the case's syntax
    observation *alone;
} part;

// The first and outermost part that differs on its own. `alone` is NULL if there is none.
part find_differing_part(probe *oracle, const observation *whole, const syntax *tree);

// The same for a part on which both sides fail as the one side of `whole` that does.
part find_failing_part(probe *oracle, const observation *whole, const syntax *tree);

// Whether the difference of `inner` can be seen, as it is, in that of `whole`. `is_all` says that it must be
// the only one there.
bool shows_through(const observation *whole, const observation *inner, bool is_all);

typedef struct repair {
    observation *result; // asked, and not skipped; NULL if nothing could stand in the node's place
    bool is_exact;       // the node gave way to its trusted value, and the trusted answer is as it was
    size_t start, end;   // of what was replaced
    size_t length;       // of what stands there now
} repair;

// Puts the node's trusted value in its place, or else the simplest text that least changes the trusted
// answer. `hint` is one more text to try; its `data` may be NULL.
repair repair_node(probe *oracle, const observation *whole, const syntax *tree, size_t node,
                   lockstep_text hint);

// Repairs the place in `whole` that `minimal` came from. `origins` is as in reduce/reducer.h. Sets `*from`
// and
// `*to` to that place.
repair repair_origin(probe *oracle, const observation *whole, const syntax *tree, const observation *minimal,
                     const uint32_t *origins, size_t *from, size_t *to);

#endif
