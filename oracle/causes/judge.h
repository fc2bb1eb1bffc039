// Answers the reducer's questions about candidates, as cheaply as it can: from a cache, from the C engine,
// and only then from the sides.
#ifndef LOCKSTEP_CAUSES_JUDGE_H
#define LOCKSTEP_CAUSES_JUDGE_H

#include "model/request_map.h"
#include "sides/pair.h"

typedef struct observation {
    trial done;
    uint64_t forecast;       // the outcome_hash of the C engine's answer
    uint64_t forecast_value; // and a hash of its text
    bool is_hopeless;        // the C engine met a limit
    bool is_asked;           // `done` is complete, and `symptom` is set if it differs
    uint64_t symptom;
    bool is_repeated;  // judge_repeat has run
    int unsteady_side; // then the side that disagreed with itself, or -1
    answer other_answer;

    // For those who reduce.
    uint64_t visit;
    bool ran_out_of_time;              // so its being long is no sign of a limit
    const struct observation *reduced; // what it came down to, once known
    const char *id;
} observation;

typedef struct judge {
    pair live;       // borrows the run's sides, with `engine` in place of a recording that it follows
    int stand_in;    // the side so replaced, or -1
    bool can_answer; // false if a recording is left
    side *engine;
    void *parser; // the descriptor's own engine, for spans and values
    request_map cache;
    ls_arena arena;
    size_t cached_bytes;
    uint64_t calls; // candidates put to the sides
    uint64_t visits;
    LIST(observation *) met; // the differing ones among them, for the caller to empty
} judge;

bool judge_open(judge *self, const pair *sides);
void judge_close(judge *self);

// Forgets every observation, if they have come to take much memory.
void judge_tidy(judge *self);

// The observation of a case, with its forecast. NULL if the run was interrupted.
observation *judge_look(judge *self, const request *asked);

// The same, for a case that the run's own sides have answered. NULL also if the stand-in answers otherwise.
observation *judge_adopt(judge *self, const trial *done);

// These return false as side_receive does.

// Asks the sides about those that are not asked yet, all at once.
bool judge_ask(judge *self, observation *const *batch, size_t count);

// Asks again many times, to see whether a side disagrees with itself.
bool judge_repeat(judge *self, observation *seen);

#endif
