// Telling a command's crash from its rejection of an input. Both end with an exit status, since a runtime or
// a wrapper script catches the crash.
#ifndef LOCKSTEP_SIDES_PANIC_H
#define LOCKSTEP_SIDES_PANIC_H

#include "model/request.h"

// Whether `output` holds a runtime's report of an internal error, which is no quotation from the case.
bool shows_panic(lockstep_text output, const request *asked);

// The same for an interpreter's report that it cannot find what it is to run.
bool shows_missing_program(lockstep_text output, const request *asked);

// Shells, `timeout`, `env` and container runners keep some exit statuses to tell what became of their
// command.
typedef enum exit_meaning { MEANS_ANSWER, MEANS_TIMEOUT, MEANS_NOT_RUN, MEANS_SIGNAL } exit_meaning;
exit_meaning meaning_of_exit(int status);

#endif
