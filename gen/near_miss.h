// Turns a text that a grammar produced into one that is just outside it, by one slip at one of its items.
// A grammar from a specification says only what is valid, and parsers differ most on what is nearly so.
#ifndef LOCKSTEP_GEN_NEAR_MISS_H
#define LOCKSTEP_GEN_NEAR_MISS_H

#include "gen/generator.h"
#include "gen/tree.h"

// The bytes that one item produced.
typedef struct produced {
    const grammar_item *item;
    size_t start, end;
} produced;

// The rule whose texts go where they do not belong. It needs the feature `invalid`.
#define STRAY_RULE PLAIN_GRAMMAR ".stray"

// One of `trace`, fair to each item of the grammar however often it was used. `count` is not 0.
produced near_miss_pick(const produced *trace, size_t count, ls_random *random);

// Changes `text` at `place`. The result is now and then still valid.
void near_miss_apply(const grammar *rules, generator *pieces, ls_random *random, produced place,
                     ls_buffer *text);

#endif
