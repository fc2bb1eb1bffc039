// What ends a wait: the time, and an interrupt.
#ifndef LOCKSTEP_OS_CLOCK_H
#define LOCKSTEP_OS_CLOCK_H

#include <semaphore.h>
#include <stdbool.h>

// From here on, Ctrl-C, SIGTERM and SIGHUP only set a flag, and writing to a dead child is an error.
// A second Ctrl-C, a second or more later, ends the program.
void catch_interrupts(void);
bool interrupted(void);

// Seconds on a clock that never steps.
double clock_seconds(void);
void sleep_seconds(double seconds);

// Takes one post of a semaphore. False if none came in time.
bool wait_for_post(sem_t *semaphore, double seconds);

#endif
