// The parts of the lenient reader, which accepts and rejects what Json.NET 13.0.3 does.
#ifndef FROMJSON_LENIENT_H
#define FROMJSON_LENIENT_H

#include "reader.h"

typedef enum lenient_kind { LENIENT_TOP, LENIENT_OBJECT, LENIENT_ARRAY, LENIENT_CONSTRUCTOR } lenient_kind;

// An open container, or the top level. The chain of scopes is the path in a message.
typedef struct lenient_scope {
    fromjson_reader *reader;
    const struct lenient_scope *parent; // NULL at the top level
    lenient_kind kind;
    int depth;
    bool as_text;      // within a constructor, so its values end up printed
    size_t count;      // the names and values begun; in an array, one past the index
    lockstep_text key; // the last name read
} lenient_scope;

// The tags of values within a constructor.
enum {
    LENIENT_VERBATIM = 1, // a string to print without quotes
    LENIENT_CALL          // an array of a constructor's name and then its arguments
};

// ---- Messages (lenient_error.c). Each returns NULL. ----

// Rejects the text with `before` and a full stop, then the path, line and position of `at`.
__attribute__((cold)) const char *lenient_fail(const lenient_scope *scope, const char *at,
                                               const char *before);

// The same, quoting the UTF-16 unit at `at`.
__attribute__((cold)) const char *lenient_fail_on(const lenient_scope *scope, const char *at,
                                                  const char *before);

// The general form. Json.NET may have moved `overshoot` units past `at` without counting lines.
typedef struct lenient_problem {
    const char *before;
    lockstep_text quoted;
    size_t quoted_units; // if not 0, only so many UTF-16 units of `quoted`
    const char *after;
    size_t overshoot;
} lenient_problem;

__attribute__((cold)) const char *lenient_report(const lenient_scope *scope, const char *at,
                                                 lenient_problem problem);

// Rejects a closing bracket that does not belong to `scope`.
__attribute__((cold)) const char *lenient_fail_closing(const lenient_scope *scope, const char *at);

// Rejects a text that ends within `scope`.
__attribute__((cold)) const char *lenient_fail_unclosed(const lenient_scope *scope, bool has_content);

// The UTF-16 units from `at` to the end, counting no further than `enough`.
size_t lenient_units_left(const fromjson_reader *reader, const char *at, size_t enough);

// ---- Tokens (lenient_token.c, lenient_number.c) ----

// Skips all that Json.NET takes for space, which includes NUL but not comments.
const char *lenient_skip_wide_space(const char *at, const char *end);

static inline const char *lenient_skip_space(const char *at, const char *end) {
    if (at < end && (signed char)*at > ' ') return at;
    at = fromjson_skip_json_space(at, end);
    return at < end && (signed char)*at > ' ' ? at : lenient_skip_wide_space(at, end);
}

const char *lenient_read_comment(const lenient_scope *scope, const char *at, lockstep_value *out);
const char *lenient_read_escaped_string(const lenient_scope *scope, const char *at, lockstep_value *out);
const char *lenient_read_bare_key(const lenient_scope *scope, const char *at, lockstep_value *out);

// Reads `word` and checks that a separator follows.
const char *lenient_read_word(const lenient_scope *scope, const char *at, lockstep_text word,
                              const char *complaint);

// Reads from "new" to the opening parenthesis.
const char *lenient_read_constructor_name(const lenient_scope *scope, const char *at, lockstep_value *out);

// Also counts the number as an item of `scope`, because some of its errors come after that.
const char *lenient_read_number(lenient_scope *scope, const char *at, lockstep_value *out);

// ---- Constructors (lenient_print.c) ----

// Replaces a constructor by its text, which is what the runner makes of it.
bool lenient_print(fromjson_reader *reader, lockstep_value *value);

#endif
