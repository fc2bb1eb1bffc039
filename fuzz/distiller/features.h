// What one run of an instrumented engine did, as a set of small numbers called features. The compiler's
// coverage hooks end here, in place of libFuzzer's.
#ifndef LOCKSTEP_FUZZ_DISTILLER_FEATURES_H
#define LOCKSTEP_FUZZ_DISTILLER_FEATURES_H

#include "hunt/inputs.h"

// A feature below EDGE_LIMIT is an edge of the engine's code, or a part of a grammar. The others are hashes
// of finer things: how often an edge was taken, and how near a comparison came to its boundary.
enum { EDGE_LIMIT = 1 << 18, FEATURE_LIMIT = 1 << 23 };

typedef struct feature_set {
    const uint32_t *items;
    size_t count;
} feature_set;

// Forgets the last run. A grammar's parser is to count in the map.
coverage_map features_begin(void);

// Valid until the next run. What an error hides is no use to a test, so the finer features of a run that
// failed differ from those of one that did not.
feature_set features_end(bool has_failed);

#endif
