// Reads the cause of a crash from what a fuzz target printed.
#ifndef LOCKSTEP_CAMPAIGN_CRASH_LOG_H
#define LOCKSTEP_CAMPAIGN_CRASH_LOG_H

#include "model/memory.h"

#define TIMEOUT_CAUSE "timeout"

typedef struct crash {
    // One line, such as "heap-buffer-overflow in take < expr_parse"; NULL if there was no crash. It has no
    // addresses, line numbers or values, so it is the same on another night. Stored ids are made from it.
    const char *cause;
    const char *report; // the sanitizer's or the property's own words
} crash;

crash crash_from_log(lockstep_text log, ls_arena *arena);

#endif
