// Two answers side by side: which rows they have, and which part of each row differs.
#ifndef LOCKSTEP_REPORT_EXCERPT_H
#define LOCKSTEP_REPORT_EXCERPT_H

#include "report/report.h"

// A text in three parts, of which the middle one differs. Long parts are cut, and the counts say how many
// bytes are left out at the start, after the middle part, and at the end.
typedef struct excerpt {
    bool is_present;
    lockstep_text before, middle, after;
    size_t cut_start, cut_middle, cut_end;
} excerpt;

typedef struct answer_row {
    const char *name;
    bool differs;
    excerpt sides[2];
} answer_row;

enum { MAX_ANSWER_ROWS = FIELD_COUNT + 1 };

// Fills `rows` with the status and each field that either answer has. Returns how many.
size_t answer_rows(const report_pair *sides, const finding *found, answer_row *rows);

// The start of a text that is compared with nothing.
excerpt excerpt_of(lockstep_text text);

// Appends the parts with `append`, and plain words for what is cut. `marks` go around the middle part, and
// then around those words.
void excerpt_append(const excerpt *self, ls_buffer *out, void (*append)(ls_buffer *, lockstep_text),
                    const char *const marks[4]);
void excerpt_append_plain(const excerpt *self, ls_buffer *out);

// One side's rows as lines of "name: value".
void answer_rows_append_plain(const answer_row *rows, size_t count, int index, ls_buffer *out);

#endif
