// A timer is a command that repeats one round of work in-process. It prints one round's result on stdout,
// and its best seconds of CPU time for a round as the last line of stderr.
#ifndef LOCKSTEP_BENCH_TIMER_H
#define LOCKSTEP_BENCH_TIMER_H

#include "base/text.h"

#include <stdio.h>

// Ends the program unless `holds`.
void timer_require(bool holds, const char *what);

// The file that argument `index` names. It is terminated, and never freed.
lockstep_text timer_input(char **argv, int index);

// Prints valid UTF-8 as a JSON string.
void timer_print_string(lockstep_text text);

// The last call of `round`, which is not timed, prints.
void timer_run(void (*round)(void *context, bool prints), void *context);

#endif
