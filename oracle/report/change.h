// What `lockstep check` says last: whether things are better than the baseline, worse or the same, and what
// to run next.
#ifndef LOCKSTEP_REPORT_CHANGE_H
#define LOCKSTEP_REPORT_CHANGE_H

#include "store/results.h"

// `folder` is where the results are; NULL for the usual place.
void show_change(ls_buffer *out, const results *shown, const char *folder);

// The same where the baseline is an earlier build.
void show_change_of_build(ls_buffer *out, const results *shown);

#endif
