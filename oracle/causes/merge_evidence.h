// For the files behind merge.h: each way to show that a minimal case has the cause of another form.
#ifndef LOCKSTEP_CAUSES_MERGE_EVIDENCE_H
#define LOCKSTEP_CAUSES_MERGE_EVIDENCE_H

#include "causes/catalogue.h"
#include "causes/profile.h"

// A minimal case that no finding has yet, with an outline that other look-ups leave alone.
typedef struct newcomer {
    observation *seen;
    syntax tree;
    outline lines;
} newcomer;

newcomer newcomer_make(probe *oracle, observation *seen);
void newcomer_free(newcomer *self);

// How the sides answer a form's example in this run.
static inline observation *ask_example(probe *oracle, const form *of) {
    return probe_ask_one(oracle, probe_look(oracle, &of->shape.example));
}

// The finding that a differing case belongs to, once it is reduced as far as that takes; or NO_FINDING.
size_t finding_reached_from(catalogue *known, observation *start);

// ---- Against one form

// The same crash, rare text or results, under the same words.
bool looks_same(catalogue *known, const observation *seen, const form *other);

// Two spellings of one literal, which each side takes for the same.
bool is_respelling(catalogue *known, const newcomer *ours, const form *other);

// One function that refuses two cases in the same particular words does so in one place.
bool has_same_refusal(catalogue *known, const newcomer *ours, const form *other);

bool needs_same_twins(catalogue *known, const newcomer *ours, const form *other);

// A side minds the case of a name in one kind of place, where the other does not.
bool needs_same_case(catalogue *known, const newcomer *ours, const form *other);

// Two ways to write one operation, which go wrong on the same operands and on no others.
bool is_synonym(catalogue *known, const newcomer *ours, const form *other);

// One part is right on its own, but spoils what is around it in both.
bool shares_latent_part(catalogue *known, const newcomer *ours, const form *other);

// In both, an error within the same argument of one function comes out on one side only.
bool loses_same_error(catalogue *known, const newcomer *ours, const form *other);

// ---- Against all of them. These return a finding, or NO_FINDING.

// By another function or operator, which goes wrong on the same operands and on no others.
size_t finding_of_sibling(catalogue *known, const newcomer *ours);

// By a case that fails alike a step or two away.
size_t finding_of_relative(catalogue *known, const newcomer *ours);

// ---- What those share

// Whether either side says what went wrong.
bool is_telling(const failure *fails);

// Whether the side that refuses says the same of nonsense in a literal's place, as a parser does.
bool is_stock_error(probe *oracle, const newcomer *ours);

// Whether a message names that function, other than by repeating the input. Then the check is its own.
bool is_named_in_message(const newcomer *ours, const element *word);

// Whether it has all the words and marks of `parts`, in any order and number.
bool is_made_of(const outline *whole, const outline *parts);

bool has_same_excerpts(const failure *a, const failure *b);

// Whether one of the grammar's texts is a single word, or a single operator.
bool is_token_of_kind(lockstep_text text, element_kind kind);

#endif
