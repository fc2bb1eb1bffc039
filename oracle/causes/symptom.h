// What two answers show of a divergence, without what depends on the particular input. Reduction keeps it.
#ifndef LOCKSTEP_CAUSES_SYMPTOM_H
#define LOCKSTEP_CAUSES_SYMPTOM_H

#include "sides/pair.h"

// An answer's status, and an error's stage, code and first words.
void append_outcome(ls_buffer *out, const language *lang, const request *asked, const answer *given);

// The class, and the outcomes with the trusted side's first.
void append_outcomes(ls_buffer *out, const pair *sides, const trial *done);

// How two answers with one status differ, at the first place where they do.
typedef enum difference {
    DIFFERENT_SPELLING, // of one number
    DIFFERENT_SIGN,     // of zero
    DIFFERENT_NUMBER,
    DIFFERENT_NUMBER_AND_WORD,
    DIFFERENT_TRUTH,
    DIFFERENT_ORDER,
    DIFFERENT_TEXT,
    DIFFERENT_FIELD, // plus an answer_field other than the texts
    DIFFERENT_STATUS = DIFFERENT_FIELD + FIELD_COUNT,
} difference;

difference difference_of(const pair *sides, const trial *done);
const char *difference_name(difference kind);

// What a message first quotes. An unexpected number, mark and name are three things to a parser.
const char *sort_of_quotation(lockstep_text message);

// For use in memory. A symptom is the outcomes and the difference.
uint64_t outcome_hash(const language *lang, const request *asked, const answer *given);
uint64_t symptom_hash(const pair *sides, const trial *done);

// The outcome of the side that crashed or hung, whatever the other side said.
uint64_t failure_hash(const language *lang, const trial *done);

#endif
