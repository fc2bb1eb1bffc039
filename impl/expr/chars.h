// Classes of characters and the syntax of numbers, as the lexers and the coercions see them.
#ifndef LOCKSTEP_EXPR_CHARS_H
#define LOCKSTEP_EXPR_CHARS_H

#include <lockstep/base.h>

enum {
    EXPR_CHAR_LETTER = 1, // and `_`: may begin a name
    EXPR_CHAR_DIGIT = 2,
    EXPR_CHAR_HYPHEN = 4,
    EXPR_CHAR_PUNCTUATION = 8, // ends a word
    EXPR_CHAR_SPACE = 16,      // ASCII only
    EXPR_CHAR_NAME = EXPR_CHAR_LETTER | EXPR_CHAR_DIGIT | EXPR_CHAR_HYPHEN
};

extern const uint8_t expr_char_classes[256];

static inline bool expr_char_is(char byte, unsigned classes) {
    return (expr_char_classes[(uint8_t)byte] & classes) != 0;
}

// .NET counts U+0085 as white space, and JavaScript counts U+FEFF instead.
typedef enum expr_spaces { EXPR_SPACES_DOTNET, EXPR_SPACES_JAVASCRIPT } expr_spaces;

size_t expr_wide_space_length(const char *at, const char *end, expr_spaces spaces);

// The bytes of the white space character at `at`, which is before `end`; or 0.
static inline size_t expr_space_length(const char *at, const char *end, expr_spaces spaces) {
    if ((uint8_t)*at < 0x80) return expr_char_is(*at, EXPR_CHAR_SPACE) ? 1 : 0;
    return expr_wide_space_length(at, end, spaces);
}

// `text` without the white space, as .NET has it, at its ends.
lockstep_text expr_trim(lockstep_text text);

// The first punctuation or white space from `at` on. A number runs on through dots.
const char *expr_word_end(const char *at, const char *end, bool is_number, expr_spaces spaces);

// Just past the quote that closes the string opening at `at`; NULL if there is none.
const char *expr_string_end(const char *at, const char *end);

// Whether `text` could be written after a dot.
bool expr_is_name(const char *text, size_t length);

// The runner's number for a string or a numeric token; NaN if it is not one.
double expr_string_to_number(const char *text, size_t length);

#endif
