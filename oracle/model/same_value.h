// Whether two JSON texts hold the same value. Layout, escapes and the order of keys do not count. Numbers are
// compared by their digits: 1.50 is 1.5, but 9007199254740993 is not 9007199254740992.
#ifndef LOCKSTEP_MODEL_SAME_VALUE_H
#define LOCKSTEP_MODEL_SAME_VALUE_H

#include "model/json.h"

typedef struct value_rules {
    // The numbers stand for doubles, which may be printed to any precision that names them: 0.1 is
    // 0.10000000000000001. Every digit that is printed must still be right.
    bool has_doubles;
    // Numbers need only be within `ulps` of each other as doubles, and so do those in strings
    // (model/relax.h).
    bool takes_near_numbers;
    uint64_t ulps;
} value_rules;

// False if either text is not strictly JSON.
bool same_value(lockstep_text a, lockstep_text b, const value_rules *rules, ls_arena *scratch);

#endif
