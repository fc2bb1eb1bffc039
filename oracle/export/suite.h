// A test suite that runs without Lockstep: cases with their answers, as JSON Lines and as golden files.
// docs/export.md describes both.
#ifndef LOCKSTEP_EXPORT_SUITE_H
#define LOCKSTEP_EXPORT_SUITE_H

#include "store/corpus.h"

// Every case has an answer, which is `ok` or `error`, and no case is there twice.
void suite_append_lines(const corpus *cases, ls_buffer *out);

// Writes both forms into `folder`, and removes the files of the cases that an earlier suite there had and
// this one lacks. Counts the cases that cannot be given as files. Says why when it fails.
bool suite_write(const corpus *cases, const char *folder, size_t *lines_only);

#endif
