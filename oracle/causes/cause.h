// Telling causes apart. A minimal case's id comes from its symptom and its telling traits, not from its
// text, so two minimal forms of one cause get one id.
#ifndef LOCKSTEP_CAUSES_CAUSE_H
#define LOCKSTEP_CAUSES_CAUSE_H

#include "causes/traits.h"

// A case that stays long is at some limit. What it is made of then means nothing.
bool is_at_limit(const trial *minimal);

// `has_inner_error` is as in diagnosis.h.
const char *cause_id(const pair *sides, const trial *minimal, const traits *found, bool has_inner_error,
                     ls_arena *arena);

// A quick likeness of a case or a cause, by which to guess what is worth reducing. It never files a case.
typedef struct cause_mark {
    uint64_t symptom, traits;
    bool is_long;
} cause_mark;

typedef struct cause_marks {
    cause_mark *items;
    size_t count, capacity;
} cause_marks;

// It leaves the case's traits in `scratch`.
cause_mark cause_mark_of(trait_reader *reader, const pair *sides, const trial *done, traits *scratch);

// A cause that a case with this mark may well have, a long one for preference; or NULL.
const cause_mark *cause_marks_guess(const cause_marks *self, cause_mark mark);

#endif
