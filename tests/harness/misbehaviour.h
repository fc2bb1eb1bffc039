// The property behind a green run: none in which a side misbehaved exits with 0, and no honest side fails.
#ifndef LOCKSTEP_TESTS_HARNESS_MISBEHAVIOUR_H
#define LOCKSTEP_TESTS_HARNESS_MISBEHAVIOUR_H

#include "harness/scene.h"

// Runs a command on about `inputs` inputs, with its results in out/. All but `inputs` are words for it.
typedef test_outcome scenario(const char *impl, const char *timeout, const char *seed, int inputs);

// Puts each kind of misbehaviour through `run`, rarely and often, by `exec:` and by `cli:`. When it strikes
// is drawn from LOCKSTEP_TEST_SEED, which is 1 unless set.
void assert_verdicts_are_right(scenario *run);

#endif
