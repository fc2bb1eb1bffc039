// Sorting several implementations' answers to one case into parties, whose members answered alike.
#ifndef LOCKSTEP_MODEL_PARTIES_H
#define LOCKSTEP_MODEL_PARTIES_H

#include "model/compare.h"

// The side whose answer is that of the largest party.
#define MAJORITY_SIDE "majority"

enum { MAX_IMPLS = 31, MAX_VOTERS = MAX_IMPLS + 1 };

// Bit `i` stands for the answer at index `i`.
typedef uint32_t voter_set;

static inline voter_set voter_at(size_t index) {
    return (voter_set)1 << index;
}

static inline size_t voter_count(voter_set self) {
    return (size_t)__builtin_popcount(self);
}

static inline size_t first_voter(voter_set self) {
    return (size_t)__builtin_ctz(self);
}

// In the order in which they were founded.
typedef struct party_list {
    voter_set items[MAX_VOTERS];
    size_t count;
} party_list;

// As compare_answers, but two crashes are alike, and so are two timeouts.
bool answers_are_alike(const comparison *how, const request *asked, const answer *a, const answer *b,
                       ls_arena *scratch);

// Puts each of `voters` into the largest party whose members all answered like it, or else into a new one;
// or into none, if it abstains.
void parties_add(party_list *self, const comparison *how, const request *asked, const answer *answers,
                 voter_set voters, ls_arena *scratch);

// The answer of the largest party that gave a value or an error; at a tie, that of the first of them. It is
// unsupported if there is none, or if fewer than two voted. Sets `*votes` to the size of that party.
answer majority_answer(const comparison *how, const request *asked, const answer *answers, size_t count,
                       ls_arena *scratch, size_t *votes);

#endif
