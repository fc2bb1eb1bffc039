// Decimal numbers as Go's strconv.ParseFloat reads them.
#ifndef LOCKSTEP_BASE_GO_NUMBER_H
#define LOCKSTEP_BASE_GO_NUMBER_H

#include "base/text.h"

// Go reads only this many significant digits of an exponent. And where its quick method gives up, as on an
// overflow, it forgets the digits before the point past the first 800, and their places too.
enum { LS_GO_EXPONENT_DIGITS = 5, LS_GO_WHOLE_DIGITS = 800 };

// ls_number_parse, with those two faults.
size_t ls_go_number_parse(lockstep_text text, double *value);

#endif
