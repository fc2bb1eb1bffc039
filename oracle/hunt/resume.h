// A hunt goes on from the findings that an earlier one left in its folder.
#ifndef LOCKSTEP_HUNT_RESUME_H
#define LOCKSTEP_HUNT_RESUME_H

#include "causes/examiner.h"

// Takes up those that still differ, with their ids, and the inputs that were left unexamined. Those of
// another comparison are set aside. Says why when it fails.
bool resume_findings(examiner *causes, const char *folder, finding_list *lapses);

#endif
