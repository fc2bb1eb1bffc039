// Shrinks a case while it keeps its symptom.
#ifndef LOCKSTEP_CAUSES_REDUCER_H
#define LOCKSTEP_CAUSES_REDUCER_H

#include "causes/judge.h"
#include "gen/grammar.h"

typedef struct reduction {
    observation *best;
    bool is_flaky;      // what is kept is that a side disagrees with itself
    double deadline;    // on clock_seconds
    text_list words;    // the grammar's, the shortest first
    size_t least_batch; // 1 asks the fewest questions; more waits less often
    // Optional. Asked once the tree is minimal: true spares the passes over tokens and characters.
    bool (*is_familiar)(void *context, const trial *best);
    void *context;
    size_t max_bytes; // of candidates and their answers
    bool is_cut_short;
    LIST(observation *) trail; // every best so far
} reduction;

// Stops early at a case whose `reduced` is known. False as for side_receive; `best` is usable either way.
bool reduce(judge *oracle, reduction *job);

#endif
