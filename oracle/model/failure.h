// How two answers differ, apart from the input that brought it about. Two cases that fail alike may have one
// cause; two that do not are never taken to.
#ifndef LOCKSTEP_MODEL_FAILURE_H
#define LOCKSTEP_MODEL_FAILURE_H

#include "model/trial.h"

// What the first difference between two results is.
typedef enum difference {
    DIFFERENCE_NONE,     // they are not both results
    DIFFERENCE_SPELLING, // one number, written in two ways
    DIFFERENCE_ROUNDING, // two numbers that differ in their last digits
    DIFFERENCE_SIGN,
    DIFFERENCE_NUMBER,
    DIFFERENCE_TRUTH,
    DIFFERENCE_ORDER,
    DIFFERENCE_TEXT,
    DIFFERENCE_PLACE, // of an error
    DIFFERENCE_COUNT,
} difference;

enum { GIST_WORDS = 4 };

// The words of an error or a crash, less numbers and quotations.
typedef struct gist {
    answer_status status;
    lockstep_text text; // the lines that the words are from
    // Sets of hashes. A word that the input holds may be an echo of it, and so is not among the `fixed`.
    uint64_t words[GIST_WORDS], fixed[GIST_WORDS];
} gist;

// It borrows its texts.
typedef struct failure {
    verdict outcome;
    difference how;
    gist gists[2]; // beside a crash or a timeout, the other side's is left empty: it does not matter
    lockstep_text excerpts[2]; // of two results: what each has where they first part
    char sorts[2];             // of those, as excerpt_sort gives them
} failure;

gist gist_of(const language *lang, const request *asked, const answer *given, ls_arena *arena);

// From a `text` that gist_of chose earlier.
gist gist_make(answer_status status, lockstep_text text, const request *asked);

bool gist_alike(const gist *a, const gist *b);

// Whether they are one sentence with at most one other word in it, such as the name of a type.
bool gist_nearly_alike(const gist *a, const gist *b);

// Whether `whole` has all the fixed words of `part`, as an error does that passes another on.
bool gist_holds(const gist *whole, const gist *part);

// Whether it says what went wrong, and not only that a process ended.
bool gist_is_telling(const gist *self);

// 'n' for null, 't' for a truth value, '0' for a number, 'a' for any other text with a word in it, or else
// its first mark; 0 for none.
char excerpt_sort(lockstep_text excerpt);

// For a trial that differs. Of a flaky one it keeps only the statuses.
failure failure_of(const comparison *how, const trial *done, ls_arena *arena);
failure failure_copy(const failure *self, ls_arena *arena);

static inline bool failure_same_statuses(const failure *a, const failure *b) {
    return a->outcome == b->outcome && a->gists[IMPL].status == b->gists[IMPL].status &&
           a->gists[AGAINST].status == b->gists[AGAINST].status;
}

// The same statuses and gists. Two results may differ in any way.
bool failure_akin(const failure *a, const failure *b);

// Whether the same side has null where the other has a value.
static inline bool failure_same_nulls(const failure *a, const failure *b) {
    return (a->sorts[IMPL] == 'n') == (b->sorts[IMPL] == 'n') &&
           (a->sorts[AGAINST] == 'n') == (b->sorts[AGAINST] == 'n');
}

// Akin, and in two results the same sort of difference.
static inline bool failure_alike(const failure *a, const failure *b) {
    return a->how == b->how && failure_same_nulls(a, b) && failure_akin(a, b);
}

// Whether one small step from `a` to `b` is likely to have kept the fault: they are akin, and of two results
// one side's has not changed where they part, or neither's has changed its sort.
bool failure_continues(const failure *a, const failure *b);

// Equal for most failures that are alike, and for few others.
uint64_t gist_hash(const gist *self);
uint64_t failure_hash(const failure *self);

// NULL for DIFFERENCE_NONE.
const char *difference_name(difference self);

#endif
