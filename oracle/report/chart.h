// The page's charts of coverage and findings over time, as inline SVG.
#ifndef LOCKSTEP_REPORT_CHART_H
#define LOCKSTEP_REPORT_CHART_H

#include "report/report.h"

// From night to night.
void chart_append_nights(const report *self, ls_buffer *out);

// Through a pair's hunts, with a line for each.
void chart_append_hunts(const report_pair *sides, ls_buffer *out);

#endif
