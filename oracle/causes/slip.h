// Whether a step of a reduction has kept the fault, or may have slipped to another.
#ifndef LOCKSTEP_CAUSES_SLIP_H
#define LOCKSTEP_CAUSES_SLIP_H

#include "causes/probe.h"
#include "reduce/reducer.h"

// Both cases differ. This may ask about variants of them.
bool step_keeps_fault(probe *oracle, const observation *best, const observation *seen, step_kind kind);

// The same for a case that is minimal otherwise, and so has one cause. Then a step may change the failure
// too, where other evidence shows that its place does not matter.
bool step_keeps_sole_fault(probe *oracle, const observation *best, const observation *seen, step_kind kind);

#endif
