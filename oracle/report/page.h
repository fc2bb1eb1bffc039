// The parts of the HTML page, for page.c.
#ifndef LOCKSTEP_REPORT_PAGE_H
#define LOCKSTEP_REPORT_PAGE_H

#include "report/report.h"

// A browser stays quick with this many; findings.json and the JUnit file hold all.
enum { MAX_SHOWN_PER_PAIR = 500 };

// `start` and `end` are markup, and `text` is the user's.
void page_append_element(ls_buffer *out, const char *start, const char *text, const char *end);

// The id of a finding's element.
const char *page_anchor(const report *self, const report_pair *sides, const finding *found, ls_arena *arena);

void page_append_finding(const report *self, const report_pair *sides, const report_finding *each,
                         ls_buffer *out);

// For each language that had a vote, a grid of its findings by implementation.
void page_append_votes(const report *self, ls_buffer *out);

#endif
