// Making and comparing lockstep_text.
#ifndef LOCKSTEP_BASE_TEXT_H
#define LOCKSTEP_BASE_TEXT_H

#include <lockstep/base.h>

#include <string.h>

#define LS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// A string literal as text: as an initialiser, and as an expression.
#define LS_TEXT_INIT(literal) {"" literal, sizeof(literal) - 1}
#define LS_TEXT(literal) ((lockstep_text)LS_TEXT_INIT(literal))

// The arguments of a "%.*s" conversion.
#define LS_PRINTF_TEXT(text) (int)(text).length, ((text).data ? (text).data : "")

static inline lockstep_text ls_text(const char *data, size_t length) {
    return (lockstep_text){data, length};
}

static inline lockstep_text ls_text_of(const char *string) {
    return (lockstep_text){string, string ? strlen(string) : 0};
}

static inline lockstep_text ls_text_slice(lockstep_text text, size_t start, size_t end) {
    return (lockstep_text){start ? text.data + start : text.data, end - start};
}

static inline bool ls_text_equal(lockstep_text a, lockstep_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool ls_text_is(lockstep_text text, const char *string) {
    return ls_text_equal(text, ls_text_of(string));
}

// Byte order, which for UTF-8 is code point order.
static inline int ls_text_compare(lockstep_text a, lockstep_text b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static inline bool ls_text_starts_with(lockstep_text text, lockstep_text prefix) {
    return text.length >= prefix.length && ls_text_equal(ls_text_slice(text, 0, prefix.length), prefix);
}

static inline bool ls_text_ends_with(lockstep_text text, lockstep_text suffix) {
    return text.length >= suffix.length &&
           ls_text_equal(ls_text_slice(text, text.length - suffix.length, text.length), suffix);
}

// Where `part` first occurs at or after `from`, or else the text's length.
size_t ls_text_find(lockstep_text text, size_t from, lockstep_text part);

// False for an empty `part`.
static inline bool ls_text_holds(lockstep_text text, lockstep_text part) {
    return part.length && ls_text_find(text, 0, part) < text.length;
}

// ASCII classes, which unlike <ctype.h> ignore the locale and accept any int.
static inline bool ls_is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool ls_is_letter(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool ls_is_alphanumeric(int c) {
    return ls_is_letter(c) || ls_is_digit(c);
}

static inline bool ls_is_word_byte(int c) {
    return ls_is_alphanumeric(c) || c == '_';
}

// Unlike strchr, this finds NUL in no set.
static inline bool ls_is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static inline char ls_to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

// The value of a hexadecimal digit, or -1. It has no branch, since digits and letters come at random.
static inline int ls_hex_value(int c) {
    unsigned digit = (unsigned)c - '0';
    unsigned letter = ((unsigned)c | 0x20) - 'a';
    return (int)((digit < 10) * (digit + 1) + (letter < 6) * (letter + 11)) - 1;
}

// Reads the four hexadecimal digits of a \u escape, and returns how many of them were there.
static inline size_t ls_read_hex4(const char *digits, size_t available, uint32_t *unit) {
    size_t count = 0;
    for (*unit = 0; count < 4 && count < available && ls_hex_value(digits[count]) >= 0; count++)
        *unit = *unit << 4 | (uint32_t)ls_hex_value(digits[count]);
    return count;
}

#endif
