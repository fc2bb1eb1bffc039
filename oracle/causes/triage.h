// The books of one pair's run: it counts every case, and files each that differs under its findings.
#ifndef LOCKSTEP_CAUSES_TRIAGE_H
#define LOCKSTEP_CAUSES_TRIAGE_H

#include "model/request_map.h"
#include "sides/pair.h"

enum { MAX_CAUSES = 16 };

// What one input's difference is put down to. A finding is named by its index in `triage.findings`.
typedef struct cause_set {
    size_t items[MAX_CAUSES];
    size_t count;
    // New findings that showed once those were taken out. They may be of a repair's making, so the input is
    // not listed under them, but it is accepted only with them.
    size_t suspects[MAX_CAUSES];
    size_t suspect_count;
} cause_set;

static inline bool is_among(size_t index, const size_t *indexes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (indexes[i] == index) return true;
    return false;
}

typedef struct triage {
    pair *sides;
    tally counts;          // a case that differs counts as differing until it proves to be known
    finding_list findings; // the pair's known entries, met or not, and then what is new; only ever added to
    size_t known_count;

    bool is_own_corpus;   // set it if the user named the cases
    bool has_fixed_cases; // set it if the same cases will come again, as in a diff; findings then list them
    bool is_read_through[2]; // set it for a recording that was the corpus: it has no answer that did not come
                             // up

    agreed_list accepted;          // how the cases stood when the known entries were accepted
    LIST(uint64_t) differing_keys; // for the next acceptance
    LIST(struct listed_case) listed;
    request_map entries_by_case; // to the entry's place in `met`
    trial *met;                  // for each entry, this run's answers to its case, if it came up
    LIST(struct relapse) relapses;
    finding_list fixed;
} triage;

// `known` is as for known_load. Says why when it fails. Close it either way.
bool triage_open(triage *self, pair *sides, const char *known);
void triage_close(triage *self);

// Counts a case. Returns whether it differs and known entries do not list it. It must then be filed.
bool triage_count(triage *self, const trial *done);

// Takes back a case that triage_count took, so that it can be counted with new answers.
void triage_uncount(triage *self, const trial *done);

// Adds a finding whose id follows from `minimal`, and returns its index. `source` is what it came from.
size_t triage_add_finding(triage *self, const trial *minimal, const trial *source);

// Files a case under its causes. With none it counts as not examined.
void triage_file(triage *self, const trial *done, const cause_set *causes);

// Files it as it is, under a finding that covers the very cases that it lists and no others. `joins` lets it
// join one that fails alike.
void triage_file_unreduced(triage *self, const trial *done, bool joins);

size_t triage_count_new(const triage *self);

// Finds the known entries that both sides now answer alike. False as for side_receive.
bool triage_check_known(triage *self);

// Adds the run's findings and differing inputs to `into`.
void triage_collect(const triage *self, finding_list *into);

#endif
