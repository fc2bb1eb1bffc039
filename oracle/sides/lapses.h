// A lapse is a failure of a side that no single input repeats: an adapter that dies on every 1,000th request,
// prints garbage now and then, or ends badly. The case is answered on a second try, so nothing else would
// tell of it. Each side gathers its lapses by kind, and pair_take_lapses (sides/pair.h) makes them findings.
#ifndef LOCKSTEP_SIDES_LAPSES_H
#define LOCKSTEP_SIDES_LAPSES_H

#include "model/answer.h"
#include "model/request.h"

#define LAPSE_OF_SILENCE "it hung"

// The first failure of its kind, and how many there were.
typedef struct lapse {
    const char *kind; // the same words each time, as "it ended with exit status 3"
    uint64_t count;
    answer failure;         // a crash or a timeout, with the side's stderr
    request asked;          // the one that was open
    lockstep_text requests; // the protocol's lines that the process had been sent, or the last of them
    uint64_t answered;      // how many requests it had answered
} lapse;

// All zeros is empty.
typedef struct lapse_list {
    lapse *items;
    size_t count, capacity;
    ls_arena arena;
} lapse_list;

// Adds a copy, or else adds its count to the lapse of its kind.
void lapses_add(lapse_list *self, const lapse *added);

// Adds all of `from`, and leaves that empty.
void lapses_move(lapse_list *self, lapse_list *from);

lapse *lapses_find(const lapse_list *self, const char *kind);

// Leaves it empty.
void lapses_free(lapse_list *self);

// Tells the user of lapses that became no finding, as in a command that has none.
void lapses_note(const lapse_list *self, const char *side_name);

// Whether lapses_note has told of any. The command must then not end as a success.
bool lapses_were_noted(void);

#endif
