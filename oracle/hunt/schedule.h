// How a hunt spends its time. There is one rule: inputs that bring nothing new may take half of it, shared
// equally among the features that foretell them, and an input is not sent while one of its features is over
// its share. A feature is a word, a pair of marks, a shape of number or an unusual character.
//
// It reads no clock: the caller gives the seconds since the hunt began. One thread at a time.
#ifndef LOCKSTEP_HUNT_SCHEDULE_H
#define LOCKSTEP_HUNT_SCHEDULE_H

#include "model/memory.h"

enum { FEATURE_SLOTS = 1 << 14 };

typedef struct feature_account {
    uint32_t sent;   // inputs that had it
    uint32_t wasted; // those of them that brought nothing new, and had it where they differed
    uint32_t visit;  // the last input that counted it
    float seconds;   // that they cost, where it was the surest sign
} feature_account;

// All zeros is the start of a hunt.
typedef struct schedule {
    feature_account accounts[FEATURE_SLOTS];
    size_t charged; // accounts with any seconds
    uint32_t visits;
    double seconds_per_examination; // lately
} schedule;

// Whether to send an input.
bool schedule_admits(schedule *self, lockstep_text input, double now);

// Books the cost of an input that brought nothing new. `site` is its piece that differed, or else the input.
void schedule_charge(schedule *self, lockstep_text input, lockstep_text site, double seconds);

void schedule_note_examination(schedule *self, double seconds);

// Whether to make more inputs, while `waiting` differing ones are not examined yet: not if that would leave
// no time for those.
bool schedule_has_room(const schedule *self, size_t waiting, double seconds_left);

#endif
