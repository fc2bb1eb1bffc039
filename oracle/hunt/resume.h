// A hunt goes on from the findings that an earlier one left in its folder.
#ifndef LOCKSTEP_HUNT_RESUME_H
#define LOCKSTEP_HUNT_RESUME_H

#include "causes/examiner.h"

// These say why when they fail.

// Reads what the folder holds, if it is from these pairs or some of them. The results of another comparison
// are set aside, and leave `into` empty.
bool resume_read(const char *folder, const pair *const *pairs, size_t count, results *into);

// Takes up the examiner's pair's findings that still differ, with their ids, and the inputs that were left
// unexamined.
bool resume_findings(examiner *causes, const results *earlier, finding_list *lapses);

#endif
