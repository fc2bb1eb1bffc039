// Keeps findings in the user's corpora: as regression fixtures, or as entries of known.json.
#ifndef LOCKSTEP_CLI_KEEPER_H
#define LOCKSTEP_CLI_KEEPER_H

#include "cli/lockstep/command.h"

// Set `given` and `agreed`, and zero the rest.
typedef struct keeper {
    arguments *given;
    const agreed_list *agreed; // in the runs that are read
    bool is_quiet;             // names each known.json that it writes, and not each entry
    LIST(side *) references;   // opened when first needed, one for each language
    LIST(struct ledger) ledgers;
    size_t added, unchanged;
} keeper;

// These say why when they fail.
bool keep_as_fixture(keeper *self, const finding *found);
bool keep_as_known(keeper *self, const finding *found, const char *reason);

// Takes a fixed finding's entry out of known.json, and keeps its case as a fixture if it has a steady answer.
bool keep_as_fixed(keeper *self, const finding *found);

// Adds the cases that agreed to each known.json that has an entry of their pair, chosen or not.
bool keep_all_agreed(keeper *self);

// Writes each known.json that has changed.
bool keeper_close(keeper *self);

#endif
