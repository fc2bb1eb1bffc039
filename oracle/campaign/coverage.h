// Measures which of the engines' lines the fuzz targets' corpora cover, with LLVM's tools.
#ifndef LOCKSTEP_CAMPAIGN_COVERAGE_H
#define LOCKSTEP_CAMPAIGN_COVERAGE_H

#include "campaign/target.h"

// Each target's corpus is the folder of its name in `corpora`. Writes the lines out as HTML in `pages`, and
// each engine's count as a member of an open object. Returns NULL, or what went wrong.
const char *coverage_measure(const target *targets, size_t count, const char *corpora, const char *pages,
                             json_writer *counts, ls_arena *arena);

#endif
