// Results, laid out for a person at a terminal.
#ifndef LOCKSTEP_REPORT_SHOW_H
#define LOCKSTEP_REPORT_SHOW_H

#include "store/results.h"

// The case, then the answers side by side. Rows that differ are marked, and long texts are cut around
// the first difference unless `is_whole`.
void show_answers(ls_buffer *out, const request *asked, const char *const *names, const answer *answers,
                  size_t count, bool is_whole);

void show_finding(ls_buffer *out, const finding *found);

// The table of runs, the findings that need attention, and a closing line. `folder` is NULL if they
// could not be saved.
void show_results(ls_buffer *out, const results *shown, const char *folder);

#endif
