// The inside of a parser: parser.c searches for a reading of a text, and spans.c turns it into nodes.
#ifndef LOCKSTEP_GEN_SEARCH_H
#define LOCKSTEP_GEN_SEARCH_H

#include "gen/automaton.h"
#include "gen/parser.h"

// The last thing that happened on the way to a place. Ways that start alike share their events. Number 0 is
// no event.
typedef struct event {
    uint32_t previous;
    uint32_t state; // a STATE_OPEN or a STATE_CLOSE; or 0 for a call that returned
    uint32_t value; // the offset in the text; or the last event of that call
} event;

typedef struct rule_facts {
    size_t mentions; // how many items name it
    // It is a fixed text, white space, or both, as `ws "," ws` is. As a node it would only clutter patterns.
    bool is_punctuation;
} rule_facts;

// Fills `facts`, which is zeroed.
void spans_study_rules(const grammar *rules, rule_facts *facts);

struct parser {
    const grammar *grammar;
    ls_meter *meter;
    automaton automaton;
    const state *states;
    rule_facts *rules; // by index

    // Of one search.
    lockstep_text text;
    size_t steps_left;
    bool keeps_events;
    uint8_t *counters;
    size_t counter_mask;
    ls_buffer waiting, frames, links, visits, buckets, events;
    uint32_t last_event; // of the accepted reading
    size_t furthest;
    uint32_t stuck_state; // the last to get that far
    byte_set expected;    // there

    ls_buffer nodes, stack, mended, trial; // spans.c's
};

// Spends `steps_left`, and sets the members above.
parse_status parser_search(parser *self, lockstep_text text);

#endif
