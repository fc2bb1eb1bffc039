// The shell command that shows a finding's two answers.
#ifndef LOCKSTEP_REPORT_REPRODUCE_H
#define LOCKSTEP_REPORT_REPRODUCE_H

#include "store/finding.h"

// `source` is the resolved path of the findings.json that holds it.
const char *reproducing_command(const finding *found, const char *source, ls_arena *arena);

#endif
