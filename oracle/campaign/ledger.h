// The night's findings as one list: each cause once, whichever jobs met it, and told from those of earlier
// nights.
#ifndef LOCKSTEP_CAMPAIGN_LEDGER_H
#define LOCKSTEP_CAMPAIGN_LEDGER_H

#include "campaign/gather.h"

// Adds the runs and the findings to `into`. A finding of `earlier` keeps its id and its date, and stays open
// unless it is accepted, or every job that had it has finished without it and the sides agree on it. Says why
// when it fails.
bool ledger_compile(harvest *tonight, const finding_list *earlier, const char *date, results *into);

#endif
