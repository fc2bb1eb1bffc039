// What the campaign's tests share. Nights go into out/ in the scene.
#ifndef LOCKSTEP_TESTS_CAMPAIGN_NIGHTS_H
#define LOCKSTEP_TESTS_CAMPAIGN_NIGHTS_H

#include "harness/scene.h"

// Begins a scene with a small checkout, whose targets `expr` and `yaml` are `toy` in build/. Its one oracle
// is `act`, for `expr`, which is not installed. `toy` may be NULL.
void begin_checkout(const char *toy);
void install_oracle(const char *command);

// Begins a scene with no checkout, and a project that holds `mine`, the script mine.sh, to `c` on inputs/.
void begin_project(void);
void set_faults(const char *faults); // of mine.sh, as mock_adapter.c takes them

// Copies in the state that the first release left after a night with these findings: the toy's crash on "&",
// and `act` going wrong on "startsWith".
void restore_format_1(void);

// The report's findings as "INPUT:STATE" in sorted order, with spaces between.
lockstep_text reported(void);

lockstep_text report_file(const char *name);
size_t count_of(lockstep_text text, const char *part);

#define nightly(...) lockstep("nightly", "--out", "out", "--seed", "1", "--jobs", "1", __VA_ARGS__)

#endif
