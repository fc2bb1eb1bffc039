// Explains each differing input by its causes. docs/hunting.md has the method.
//
// An input is taken apart until a piece is left that no part of explains. That piece is reduced and filed
// (classify.c). Then it is repaired in the input, and if the sides still differ, the rest is examined too.
#ifndef LOCKSTEP_CAUSES_EXAMINER_H
#define LOCKSTEP_CAUSES_EXAMINER_H

#include "causes/catalogue.h"
#include "causes/generalise.h"
#include "causes/triage.h"

typedef struct examiner {
    triage *books;
    probe oracle;
    sampler samples;
    catalogue known;
    double seconds_per_input;
    bool reduces;       // clear it to file cases as they are, by how they fail
    bool has_unreduced; // a case could not be reduced, since a side is a recording

    // Of the input at hand.
    const trial *source;
    const observation *site; // the last piece that was filed; NULL if there is none
    LIST(observation *) met; // candidates that failed in a way that no finding has
} examiner;

// It takes in the findings that `books` has. Says why when it fails. Close it either way.
bool examiner_open(examiner *self, triage *books);
void examiner_close(examiner *self);

// Files a case that triage_count took, and any new difference met on the way. Both sides must be idle. False
// as for side_receive; the case then counts as not examined.
bool examine(examiner *self, const trial *done);

// Replaces the answers of `done` with those that the sides give in the user's full time. They are in `arena`.
void examiner_ask_again(examiner *self, trial *done, ls_arena *arena);

// Adds a finding of an earlier run, with its id, unless it has been accepted since. False if the sides now
// agree on it.
bool examiner_take_up(examiner *self, const finding *old);

// Whether some finding fails as `done` does.
bool examiner_has_failure(examiner *self, const trial *done);

// For the files of causes/.

typedef struct classified {
    size_t finding;             // NO_FINDING if the sides failed, or a timeout did not hold
    const observation *reached; // the minimal case, or the one at which it was recognised
    const uint32_t *origins;    // of that, as in reduce/reducer.h
} classified;

// Reduces a piece, and gives the finding that it joins or founds. `is_strict` is as in shrink.h.
classified classify(examiner *owner, observation *piece, bool is_strict, int depth);

const cause_set *causes_of(examiner *self, observation *seen, int depth);

#endif
