// What to call an implementation for a reader who does not have this machine's commands.
#ifndef LOCKSTEP_REPORT_LABEL_H
#define LOCKSTEP_REPORT_LABEL_H

#include "model/memory.h"

// A name stays as it is. A command becomes `own_name`, the one in its hello, or if that is NULL the name of
// its program or script: "parse.py" for `cli:python3 tools/parse.py {file}`.
const char *label_of(const char *name, const char *own_name, ls_arena *arena);

// Whether a side is given as a command line.
bool is_command_line(const char *name);

#endif
