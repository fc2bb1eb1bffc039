// The evidence on which a minimal case joins a finding whose patterns it does not match. Two findings for one
// cause cost a minute and one finding for two causes costs a shipped bug, so without evidence it stands
// alone.
#ifndef LOCKSTEP_CAUSES_MERGE_H
#define LOCKSTEP_CAUSES_MERGE_H

#include "causes/catalogue.h"
#include "causes/repair.h"

// Whether the size of `whole` may be what it fails by, rather than its part `inner`, which fails otherwise.
// A repair would then mend it merely by making it shorter.
bool may_fail_by_size(catalogue *known, const observation *whole, const observation *inner);

// These return a finding, or NO_FINDING.

// A case that stays long is at a limit, and what it is made of matters less than its size. It asks no oracle.
// Two minimal cases of one length are at the same limit.
size_t find_same_limit(catalogue *known, const observation *seen, bool is_minimal);

// A side that lacks a limit, which the trusted side names, may crash or hang on a longer input. This is the
// finding in which it accepts what is just beyond the limit. It asks no oracle.
size_t find_missing_limit(catalogue *known, const trial *done);

// Tries each kind of evidence in turn.
size_t find_same_cause(catalogue *known, observation *minimal);

// A flaky finding with these statuses, all of whose words the case has.
size_t find_same_chance(catalogue *known, const observation *seen, const failure *fails);

// Whether `whole` differs only because its part `node` does, which is `inner` on its own.
bool follows_its_part(probe *oracle, const observation *whole, const syntax_span *node,
                      const observation *inner);

#endif
