// What a workflow needs of an implementation, and of the file system. See model/language.h.
#ifndef LOCKSTEP_LANGUAGES_WORKFLOW_USES_H
#define LOCKSTEP_LANGUAGES_WORKFLOW_USES_H

#include "model/language.h"

bool workflow_uses_feature(const request *asked, lockstep_text feature);
file_use workflow_file_use(const request *asked);

#endif
