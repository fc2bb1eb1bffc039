// A grammar as a network of states, which parser.c walks. Small rules are written out in place, as in a
// regular expression; the others are called.
#ifndef LOCKSTEP_GEN_AUTOMATON_H
#define LOCKSTEP_GEN_AUTOMATON_H

#include "gen/tree.h"

typedef enum state_kind {
    STATE_BYTE,   // takes one of its `first` bytes
    STATE_RANGE,  // takes a character of `item`'s range
    STATE_INT,    // takes a decimal number of `item`'s range
    STATE_SPLIT,  // goes on at `next`, or else at `other`
    STATE_COUNT,  // counts one more element of the repetition `item`
    STATE_LOOP,   // goes back to `next` or on to `other`, as far as that count allows
    STATE_CALL,   // runs from `other` to a STATE_RETURN, and goes on at `next`
    STATE_RETURN, //
    STATE_OPEN,   // a node starts
    STATE_CLOSE,  // the innermost node ends
    STATE_ACCEPT,
    STATE_REJECT,
} state_kind;

typedef enum node_kind {
    NODE_RULE,
    NODE_LIST,           // a repetition with separators
    NODE_SEPARATED_ITEM, // one of its elements
    NODE_ITEM,           // an option, or an element of any other repetition
} node_kind;

enum { END_OF_TEXT = 256 };

// A set of bytes, and of END_OF_TEXT.
typedef struct byte_set {
    uint64_t words[5];
} byte_set;

static inline bool byte_set_has(const byte_set *self, unsigned byte) {
    return self->words[byte / 64] >> byte % 64 & 1;
}

// Returns whether `self` grew.
static inline bool byte_set_merge(byte_set *self, const byte_set *other) {
    uint64_t added = 0;
    for (size_t i = 0; i < LS_COUNT(self->words); i++) {
        added |= other->words[i] & ~self->words[i];
        self->words[i] |= other->words[i];
    }
    return added != 0;
}

typedef struct state {
    byte_set first; // all that can come next in a text that is accepted from here
    state_kind kind;
    node_kind node; // that it opens
    uint32_t next, other;
    union {
        const grammar_item *item;
        const grammar_rule *rule; // of a NODE_RULE
    };
} state;

typedef struct automaton {
    ls_buffer states;
    uint32_t start;
    bool is_exact;
} automaton;

// False if it would be too large. Either way, the caller frees `states`.
bool automaton_build(automaton *self, const grammar *rules, ls_meter *meter);

#endif
