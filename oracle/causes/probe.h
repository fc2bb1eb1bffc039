// Puts made-up cases to a pair's two sides, and remembers the answers. Everything in causes/ asks through it.
#ifndef LOCKSTEP_CAUSES_PROBE_H
#define LOCKSTEP_CAUSES_PROBE_H

#include "model/failure.h"
#include "model/request_map.h"
#include "sides/pair.h"

// What is known of one case. It lasts until probe_begin next makes room.
typedef struct observation {
    trial done;
    bool is_asked; // until then `done` has no verdict
    failure fails; // if it differs

    // The C engine's answer, which costs no oracle call; ANSWER_UNRECORDED where there is no engine.
    answer forecast;

    const struct cause_set *causes; // once it is examined
    size_t finding;                 // one more than the index of the finding that it shrinks to, once known
} observation;

typedef struct probe {
    pair live;       // the pair's sides, with the engine in place of a recording of its reference
    int stand_in;    // the side that it stands in for, or -1
    bool can_answer; // false if a side is a recording that nothing can stand in for
    bool is_costly;  // a side starts a process for each case
    side *engine;    // may be NULL
    const language *lang;
    void *parser;

    uint64_t calls;
    bool has_failed; // a side has given up, or the run was interrupted; no more is asked

    // An input whose variants hang, or get answers of megabytes, is at a limit, and a few bytes less of it
    // are worth little. Set this to the most time that one may take from the first such variant.
    double bulky_seconds;
    bool expects_hangs; // the input at hand hangs itself

    double deadline, bulky_deadline;
    bool is_extended;
    size_t bytes, byte_limit;
    request_map cache;
    ls_arena arena;
} probe;

// It borrows the sides. Says why when it fails. Close it either way.
bool probe_open(probe *self, const pair *sides);
void probe_close(probe *self);

// Starts the work on one input, for which there are `seconds`. It may forget every observation.
void probe_begin(probe *self, double seconds);

// Gives `seconds` from now to the input at hand, once in its course.
void probe_extend(probe *self, double seconds);

// Whether that time is up, or the memory for one input, or the sides have failed.
bool probe_is_spent(const probe *self);

// The observation of `asked`, with the engine's forecast. It asks no oracle.
observation *probe_look(probe *self, const request *asked);

// The same for `like` with the bytes of its input from `start` to `end` replaced.
observation *probe_look_edited(probe *self, const request *like, size_t start, size_t end,
                               lockstep_text text);

// Takes in a trial from the run. NULL if the engine, standing in, does not answer as the recording did.
observation *probe_adopt(probe *self, const trial *done);

// Gives each its verdict. A case that the engine gives up on is skipped: an oracle might never return.
void probe_ask(probe *self, observation *const *batch, size_t count);

static inline observation *probe_ask_one(probe *self, observation *seen) {
    probe_ask(self, &seen, 1);
    return seen;
}

// Asks afresh and with the user's timeout, where probe_ask is in a hurry.
trial probe_ask_patiently(probe *self, const request *asked);

// What the trusted side answers, or will: the engine's forecast if there is one, or else it asks.
const answer *probe_expected(probe *self, observation *seen);

// Whether one side's two answers to a case are the same.
bool probe_same_answer(probe *self, const request *asked, const answer *a, const answer *b);

typedef struct steadiness {
    int unsteady; // a side that answered in two ways, or -1
    bool has_agreed;
    size_t repeats;  // how often the sides differed again
    trial differing; // the case with two answers that differ, if any did
} steadiness;

// Asks again and again, to tell chance from a steady difference.
steadiness probe_repeat(probe *self, observation *seen);

static inline bool observation_differs(const observation *seen) {
    return verdict_differs(seen->done.outcome);
}

#endif
