// Whether two answers agree, and if not, how they differ. The language, the op and the level decide how, and
// never the way by which an answer came.
#ifndef LOCKSTEP_MODEL_COMPARE_H
#define LOCKSTEP_MODEL_COMPARE_H

#include "model/language.h"
#include "model/relax.h"

// From VERDICT_MESSAGE on these are the classes of findings, the mildest first.
typedef enum verdict {
    VERDICT_AGREED,
    VERDICT_SKIPPED,
    VERDICT_MESSAGE, // whatever differs only at the `message` level, such as the layout of JSON
    VERDICT_VALUE,
    VERDICT_STATUS,
    VERDICT_TIMEOUT,
    VERDICT_CRASH,
    VERDICT_FLAKY,
} verdict;

static inline bool verdict_differs(verdict self) {
    return self >= VERDICT_MESSAGE;
}

const char *verdict_name(verdict self);
const char *level_name(compare_level self);

// False if there is none of that name. `name` may be NULL.
bool class_named(const char *name, verdict *out);
bool level_named(const char *name, compare_level *out);

typedef struct comparison {
    const language *lang;
    compare_level level;
    bool is_text_only; // one side is a plain command, which has only a text or a message to compare
    relaxations relaxed;
} comparison;

// The form of an answer that is compared.
answer answer_normalized(const language *lang, const request *asked, const answer *given, ls_arena *scratch);

verdict compare_answers(const comparison *how, const request *asked, const answer *a, const answer *b,
                        ls_arena *scratch);

// Whether two answers that agree do so only because the comparison is relaxed.
bool agree_only_relaxed(const comparison *how, const request *asked, const answer *a, const answer *b,
                        ls_arena *scratch);

static inline bool field_differs(const answer *a, const answer *b, answer_field field) {
    return !a->fields[field].data != !b->fields[field].data ||
           !ls_text_equal(a->fields[field], b->fields[field]);
}

#endif
