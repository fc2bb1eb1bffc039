// What a scalar means, by its tag or else by the rules of YAML 1.1 as Go has them.
#ifndef LOCKSTEP_YAML_RESOLVE_H
#define LOCKSTEP_YAML_RESOLVE_H

#include "yaml/outline.h"
#include "yaml/value.h"

bool yaml_resolve(yaml_job *job, const yaml_node *scalar, yaml_value *out);

// False for most of the plain scalars that are strings: it looks only at the first byte and the length.
static inline bool yaml_may_be_typed(lockstep_text text) {
    // The longest text that is typed, by its first byte; ANY for a number.
    enum { ANY = UINT8_MAX };
    static const uint8_t longest[256] = {['0'] = ANY, ['1'] = ANY, ['2'] = ANY, ['3'] = ANY, ['4'] = ANY,
                                         ['5'] = ANY, ['6'] = ANY, ['7'] = ANY, ['8'] = ANY, ['9'] = ANY,
                                         ['-'] = ANY, ['+'] = ANY, ['.'] = ANY, ['~'] = 1,   ['t'] = 4,
                                         ['T'] = 4,   ['f'] = 5,   ['F'] = 5,   ['y'] = 3,   ['Y'] = 3,
                                         ['n'] = 4,   ['N'] = 4,   ['o'] = 3,   ['O'] = 3};
    if (!text.length) return true;
    size_t most = longest[(unsigned char)text.data[0]];
    return text.length <= most || most == ANY;
}

// `value` holds a plain scalar as a string, which it stays unless it spells something else.
bool yaml_infer(yaml_job *job, yaml_value *value);

// A date, alone or with a time: 2001-1-2, 2001-01-02 3:04:05.6 or 2001-01-02T03:04:05+01:00.
bool yaml_is_timestamp(lockstep_text text);

#endif
