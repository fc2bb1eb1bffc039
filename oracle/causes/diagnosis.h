// Runs the parts of a minimal case on their own, to see whether one of them is to blame for the whole.
#ifndef LOCKSTEP_CAUSES_DIAGNOSIS_H
#define LOCKSTEP_CAUSES_DIAGNOSIS_H

#include "causes/judge.h"

typedef struct diagnosis {
    observation *culprit; // a part that differs on its own, and so explains the whole; or NULL
    bool has_inner_error; // only one side lets out the error of a part on which both fail
} diagnosis;

// False as for side_receive.
bool diagnose(judge *oracle, const observation *whole, diagnosis *out);

#endif
