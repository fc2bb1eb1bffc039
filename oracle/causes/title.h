// A finding in one line of words, such as "`std.foldl` refuses a string".
#ifndef LOCKSTEP_CAUSES_TITLE_H
#define LOCKSTEP_CAUSES_TITLE_H

#include "store/finding.h"

// It tells what the side that is not trusted does.
const char *finding_title(const finding *found, ls_arena *arena);

#endif
