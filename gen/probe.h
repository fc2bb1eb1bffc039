// The choices that ABNF leaves open, since it has no weights. Implementations go wrong at the ends of ranges
// and of repetitions, so those are favoured.
#ifndef LOCKSTEP_GEN_PROBE_H
#define LOCKSTEP_GEN_PROBE_H

#include "base/random.h"
#include "gen/tree.h"

// Which optional items and alternatives one input goes without. With all of them in every input, a fault in
// one would hide the others (swarm testing: Groce and others, 2012).
typedef struct probe_style {
    uint64_t salt;
    size_t omitted_percent;
    bool echoes; // a rule may repeat its last text
} probe_style;

probe_style probe_draw_style(ls_random *random);
bool probe_omits(probe_style style, const grammar_item *optional);

// A byte or a code point of an ITEM_RANGE.
uint32_t probe_character(const grammar_item *range, ls_random *random);

// How often an ITEM_REPEAT or an ITEM_SOME repeats.
size_t probe_count(const grammar_item *repetition, ls_random *random);

#endif
