// Text that a CI server takes for a command when it appears in a log. GitHub's runner obeys a line that
// starts with "::" after any blanks, and "##[" anywhere; Azure's obeys "##vso[".
#ifndef LOCKSTEP_MODEL_LOG_COMMANDS_H
#define LOCKSTEP_MODEL_LOG_COMMANDS_H

#include "model/memory.h"

// Whether the byte at `at` makes such a command: the first colon, or the bracket. Other blanks than spaces
// and tabs, and other line ends than LF, must have been spelled out.
bool log_command_is_at(lockstep_text text, size_t at);

// Replaces each such byte.
void log_commands_escape(ls_buffer *text, const char *for_colon, const char *for_bracket);

#endif
