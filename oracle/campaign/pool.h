// Runs pieces of work side by side.
#ifndef LOCKSTEP_CAMPAIGN_POOL_H
#define LOCKSTEP_CAMPAIGN_POOL_H

#include <stddef.h>

// Calls `work` with each index below `count`, in order, on up to `threads` threads. After an interrupt it
// starts no more.
void pool_run(size_t count, size_t threads, void (*work)(void *context, size_t index), void *context);

// How long each of `count` pieces may take, if all are to take `seconds`.
double pool_seconds_each(size_t count, size_t threads, double seconds);

#endif
