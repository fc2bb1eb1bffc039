// A worker is one job of a hunt: a thread that puts one fuzzer's inputs to sides of its own, and queues those
// that differ for the supervisors.
//
// Each side takes as many inputs as it has time for (hunt/side_thread.h). An input goes out if the trusted
// side and at least one implementation take it; where the majority is trusted, if more than half take it.
#ifndef LOCKSTEP_HUNT_WORKER_H
#define LOCKSTEP_HUNT_WORKER_H

#include "hunt/state.h"

// Runs until the hunt is over. `number` sets its fuzzer apart from the others.
void worker_run(hunt_state *shared, uint64_t number);

#endif
