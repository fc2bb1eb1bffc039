// A patch, for `git apply`, that keeps a night's open findings as tests: a target's crash as a seed, which
// the tests replay, and a difference as a fixture.
#ifndef LOCKSTEP_CAMPAIGN_PATCH_H
#define LOCKSTEP_CAMPAIGN_PATCH_H

#include "store/finding.h"

// Writes fixtures.patch into `folder`, if there is anything to add. The findings are safe without it, so a
// failure is only noted.
void patch_write(const finding_list *findings, const char *folder);

#endif
