// The vote on a finding: who sides with whom on its minimal case, when a run had several implementations.
#ifndef LOCKSTEP_STORE_BALLOT_H
#define LOCKSTEP_STORE_BALLOT_H

#include "model/answer.h"

// Where the side under test stands, in the order in which findings are shown.
typedef enum standing {
    STANDING_ALONE,    // nobody answers as it does
    STANDING_UNKNOWN,  // there was no vote, or no third side had an answer
    STANDING_SHARED,   // others answer as it does, but more side with the trusted one
    STANDING_TIED,     // another party is as large as the trusted side's
    STANDING_OUTVOTED, // another party is larger
} standing;

// Implementations that answered alike.
typedef struct party {
    const char *const *names;
    size_t count;
    answer given; // by the first
} party;

// All zeros is no vote.
typedef struct ballot {
    const party *parties; // the largest first, and at a tie the trusted side's
    size_t party_count;
    standing stands; // read it through ballot_standing
    // If another implementation's finding has the same cause and is shown for both: its id, and that
    // implementation's name. Otherwise NULL.
    const char *same_id, *same_impl;
} ballot;

static inline standing ballot_standing(const ballot *self) {
    return self->party_count ? self->stands : STANDING_UNKNOWN;
}

const char *standing_name(standing self);

// The party with a member of this name, whether recorded or live; or NULL.
const party *ballot_party_of(const ballot *self, const char *name);

ballot ballot_copy(const ballot *self, ls_arena *arena);

// These write and read its members of a finding's object. Reading returns NULL, or what is wrong.
void ballot_write(const ballot *self, json_writer *writer);
const char *ballot_read(const cJSON *object, ls_arena *arena, ballot *out);

#endif
