// For the files behind merge.h: each way to show that a minimal case has the cause of another form.
#ifndef LOCKSTEP_CAUSES_MERGE_EVIDENCE_H
#define LOCKSTEP_CAUSES_MERGE_EVIDENCE_H

#include "causes/catalogue.h"

// The same crash, rare text or results, under the same words.
bool looks_same(catalogue *known, const observation *seen, const form *other);

// Two operators or functions share a fault if they go wrong on the same operands, and on no others.
bool shares_trigger(catalogue *known, observation *minimal, const form *other);

// One function that refuses two cases in the same particular words does so in one place.
bool has_same_refusal(catalogue *known, const observation *minimal, const form *other);

bool needs_same_twins(catalogue *known, const observation *minimal, form *other);

// Whether either side says what went wrong.
bool is_telling(const failure *fails);

// Whether they have the same words and marks, in any order and number.
bool is_built_alike(const outline *a, const outline *b);

bool has_same_excerpts(const failure *a, const failure *b);

#endif
