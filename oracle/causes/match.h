// Finds a pattern in a text.
#ifndef LOCKSTEP_CAUSES_MATCH_H
#define LOCKSTEP_CAUSES_MATCH_H

#include "store/pattern.h"

// Whether the whole case is the pattern's example, but for what stands in the holes and for spaces between
// tokens. `tree` is the syntax of its input.
bool pattern_matches(const pattern *self, const request *asked, const syntax *tree);

// The innermost node of `tree` that holds the pattern, or SIZE_MAX.
size_t pattern_find(const pattern *self, lockstep_text input, const syntax *tree);

#endif
