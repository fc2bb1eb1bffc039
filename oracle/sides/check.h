// Tests an adapter against the protocol. Whether its answers are right is for `diff` to say.
#ifndef LOCKSTEP_SIDES_CHECK_H
#define LOCKSTEP_SIDES_CHECK_H

#include "model/language.h"

typedef struct checked_rule {
    const char *rule;
    const char *fault;  // NULL if the adapter keeps the rule
    const char *advice; // with a fault
} checked_rule;

typedef struct check_report {
    LIST(checked_rule) rules; // for the caller to free
    lockstep_text log;        // the adapter's stderr
    bool is_cut_short;        // a fault left the later rules untested
} check_report;

// `name` is a named adapter or exec:COMMAND. It is tried on `only`, or if that is NULL on the built-in
// languages. False, having said why, if it cannot be tested.
bool check_adapter(const char *name, const language *only, double timeout, ls_arena *arena,
                   check_report *out);

#endif
