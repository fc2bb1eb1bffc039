// Telling a command's crash from its rejection of an input. Both end with an exit status, since a runtime or
// a wrapper script catches the crash.
#ifndef LOCKSTEP_SIDES_PANIC_H
#define LOCKSTEP_SIDES_PANIC_H

#include "model/request.h"

// Whether `output` holds a runtime's report of an internal error, which is no quotation from the case.
bool shows_panic(lockstep_text output, const request *asked);

// Whether a shell exits so when a signal has ended its command.
bool is_status_of_signal(int exit_status);

// Whether a shell exits so when it cannot find or run its command.
bool is_status_of_missing_command(int exit_status);

#endif
