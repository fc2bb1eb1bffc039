// A small process that outlives this program by a moment, however that ends, even by SIGKILL. It then kills
// what is left of the program's children and theirs, and removes its scratch folder. It starts at first need.
#ifndef LOCKSTEP_OS_SWEEPER_H
#define LOCKSTEP_OS_SWEEPER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

// A free place in which to keep the id of a child's process group while it runs. Store 0 there to give it
// back. NULL, with errno, if there is none or the sweeper cannot start.
_Atomic(pid_t) *sweeper_claim_place(void);

// A NAME=VALUE for each child's environment, by which those of its children that leave its group are found.
// Call sweeper_claim_place first.
const char *sweeper_mark(void);

// The program's one scratch folder, by its resolved path. NULL, with errno, if it cannot be made.
const char *sweeper_folder(void);

// It starts by itself when it is needed, but call this before starting threads: it is a fork, and would wait
// for ever on a lock that another thread held in a sanitizer's allocator. If this fails, so does the first
// use.
bool sweeper_start(void);

#endif
