// Which of the grammars' features an `expr` or a `fromjson` case uses.
#ifndef LOCKSTEP_LANGUAGES_ACTIONS_USES_H
#define LOCKSTEP_LANGUAGES_ACTIONS_USES_H

#include "model/language.h"

bool actions_expr_uses_feature(const request *asked, lockstep_text feature);
bool actions_json_uses_feature(const request *asked, lockstep_text feature);

#endif
