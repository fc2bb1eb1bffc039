// An implementation that `lockstep conform` judges: the C engine, or a command that keeps the contract.
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_CONTENDER_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_CONTENDER_H

#include "languages/template/conform/sides.h"

// Asks for one run of a case directory or a tree. False as for side_receive.
bool contender_ask(side *self, const suite_case *each, check_kind run, ls_arena *arena, answer *out);

// Runs all that a case asks for, and appends a line to `failures` for each answer that is wrong. Returns
// how many answers were compared, or -1 where side_receive would be false.
int contender_try(side *self, const suite_case *each, ls_buffer *failures);

#endif
