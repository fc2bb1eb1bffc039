// Takes up the findings that an earlier hunt left in a folder.
#ifndef LOCKSTEP_HUNT_RESUME_H
#define LOCKSTEP_HUNT_RESUME_H

#include "causes/explainer.h"

// Those that still differ are filed again, under their ids. A file from other sides is set aside, not
// replaced. False, having said why, if the file is damaged or a side gives up.
bool resume_findings(explainer *causes, const char *folder);

#endif
