// The differing cases that wait to be reduced. A hunt meets far more than it can reduce, so each symptom
// keeps a few, and the symptoms share the reducer's time: a common one cannot hide a rare one.
#ifndef LOCKSTEP_HUNT_BACKLOG_H
#define LOCKSTEP_HUNT_BACKLOG_H

#include "base/random.h"
#include "causes/explainer.h"

typedef struct waiting_case {
    trial done;
    cause_mark mark;
    double found_after;
    bool is_first; // of its symptom to be taken
    ls_arena arena;
} waiting_case;

// All zeros is empty. One thread at a time.
typedef struct backlog {
    LIST(struct symptom_group) groups;
    cause_marks causes; // a copy of the explainer's
    size_t bytes;
    ls_random random;
} backlog;

void backlog_free(backlog *self);

// Keeps a copy, perhaps in place of a case that promises less.
void backlog_offer(backlog *self, const trial *done, cause_mark mark, double found_after);

// The most promising case of the symptom that has had the least time; NULL if that is over `most_seconds`.
// So 0 asks for a symptom that has had none.
waiting_case *backlog_take(backlog *self, double most_seconds);

// Frees a case that was taken, and charges its symptom for the time that it took.
void backlog_done(backlog *self, waiting_case *taken, double seconds);

void backlog_set_causes(backlog *self, const cause_marks *causes);

#endif
