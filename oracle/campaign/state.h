// What one night hands on to the next: the open findings, a line of figures for each night, and the corpora.
// A finding is open until it is fixed or accepted.
#ifndef LOCKSTEP_CAMPAIGN_STATE_H
#define LOCKSTEP_CAMPAIGN_STATE_H

#include "campaign/night.h"
#include "store/results.h"

#define CORPORA_FOLDER "corpus"

// These say why when they fail.

// Adds the open findings, as old ones. There are none on the first night.
bool state_read(const night_setup *setup, finding_list *into);

// Keeps those of `tonight` that are open.
bool state_write(const night_setup *setup, const finding_list *tonight);

// Writes a findings.json into `folder`, and no other file.
bool write_findings(const results *found, const char *folder);

// Makes a finding known if known.json has its id for its pair. That serves where no comparison has decided:
// for a target's crash, and for a finding whose job did not run. `is_undecided` has a flag for each finding,
// or is NULL for all.
bool mark_accepted(finding_list *findings, const bool *is_undecided);

#endif
