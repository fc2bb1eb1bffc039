// Making and comparing lockstep_text.
#ifndef LOCKSTEP_BASE_TEXT_H
#define LOCKSTEP_BASE_TEXT_H

#include <lockstep/base.h>

#include <string.h>

#define LS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// A string literal as text: as an initialiser, and as an expression.
#define LS_TEXT_INIT(literal)                                                                                \
    { "" literal, sizeof(literal) - 1 }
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

// ASCII classes, which unlike <ctype.h> ignore the locale and accept any int.
static inline bool ls_is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool ls_is_letter(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// The value of a hexadecimal digit, or -1.
static inline int ls_hex_value(int c) {
    if (ls_is_digit(c)) return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    return c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
}

#endif
