// What a template case uses: of the grammar's features, and of a real file system.
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_USES_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_USES_H

#include "model/language.h"

bool template_uses_feature(const request *asked, lockstep_text feature);
file_use template_file_use(const request *asked);

#endif
