// From a pair's answers to its findings: counts every case, and sorts those that differ into known and new.
#ifndef LOCKSTEP_CAUSES_TRIAGE_H
#define LOCKSTEP_CAUSES_TRIAGE_H

#include "model/request_map.h"
#include "sides/pair.h"

typedef struct triage {
    pair *sides;
    tally counts; // a case that differs counts as differing until it proves to be known
    finding_list findings;
    finding_list known; // the entries for this language and pair
    LIST(struct cover) covers;
    request_map entries_by_case; // to the entry's place in `met`
    trial *met;                  // for each entry, this run's answers to its case, if it came up
    bool is_read_through[2];     // a recording that was the corpus: it has no answer that did not come up
} triage;

// `known` is as for known_load. Says why when it fails. Close it either way.
bool triage_open(triage *self, pair *sides, const char *known);
void triage_close(triage *self);

// Counts a case. Returns whether it differs and no known entry lists it: triage_file then takes it.
bool triage_count(triage *self, const trial *done);

// Takes back a differing case that was asked again, and counts its new answers. Returns as triage_count.
bool triage_recount(triage *self, const trial *before, const trial *after);

// Whether a finding or a known entry has this id.
bool triage_has(triage *self, const char *id);

// How many cases its finding stands for so far.
uint64_t triage_count_of(triage *self, const char *id);

// What a differing case comes down to.
typedef struct explanation {
    const char *id;
    const trial *minimal;
    bool is_confirmed;
} explanation;

// Adds `original`, and `weight` - 1 cases like it, to the finding for its cause. `original` may be NULL, for
// a difference that was met on the way. The address holds until the next call.
finding *triage_file(triage *self, const trial *original, uint64_t weight, const explanation *cause);

// The same for a case that stands for itself alone.
finding *triage_file_alone(triage *self, const trial *original);

// The digest under which a finding covers `done`.
uint64_t triage_digest(const triage *self, const trial *done);

// Adds a `fixed` finding for each known entry that both sides now answer alike. False as for side_receive.
bool triage_check_known(triage *self);

#endif
