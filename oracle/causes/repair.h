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

// The same among the parts within a node, and among those that follow it.
part find_differing_part_in(probe *oracle, const observation *whole, const syntax *tree, size_t node);
part find_differing_part_after(probe *oracle, const observation *whole, const syntax *tree, size_t node);

// The same for a part on which both sides fail as the one side of `whole` that does.
part find_failing_part(probe *oracle, const observation *whole, const syntax *tree);

// Whether the difference of `inner` can be seen, as it is, in that of `whole`. `is_all` says that it must be
// the only one there.
bool shows_through(const observation *whole, const observation *inner, bool is_all);

// The simplest texts of a rule; or, if it has none, those of the language's first. They end with NULL.
const char *const *texts_for_repair(const language *lang, const char *rule);

typedef struct repair {
    observation *result; // asked, and not skipped; NULL if nothing could stand in the node's place
    bool is_exact;       // the node gave way to its trusted value, and the trusted answer is as it was
    bool is_whole_place; // see repair_origin
    size_t node;         // what gave way
} repair;

// Puts the node's trusted value in its place, or else the simplest text that least changes the trusted
// answer. `hint` is one more text to try; its `data` may be NULL.
repair repair_node(probe *oracle, const observation *whole, const syntax *tree, size_t index,
                   lockstep_text hint);

// A repair that changes the trusted answer hides whatever else was wrong there. This tries a smaller part in
// its place; and, if the trusted side now refuses the case, a larger one. An exact repair comes back as it
// is.
repair repair_gently(probe *oracle, const observation *whole, const syntax *tree, repair made);

// Repairs the place in `whole` that `minimal` came from; or, if that is all of it, one child of it. `origins`
// is as in reduce/reducer.h.
repair repair_origin(probe *oracle, const observation *whole, const syntax *tree, const observation *minimal,
                     const uint32_t *origins);

// A cause may reach from a name's definition to its use, and a repair of all that takes other causes along.
// This repairs the least part that holds most of it and keeps a result. `result` is NULL if there is none.
repair repair_core(probe *oracle, const observation *whole, const syntax *tree, const observation *minimal,
                   const uint32_t *origins);

#endif
