// What .NET says of a character. Its tests take one UTF-16 unit, so nothing beyond the Basic
// Multilingual Plane is a letter, a digit or a space.
#ifndef FROMJSON_UNICODE_H
#define FROMJSON_UNICODE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum fromjson_category {
    FROMJSON_OTHER,
    FROMJSON_LETTER,
    FROMJSON_DIGIT,
    FROMJSON_OTHER_NUMBER
} fromjson_category;

fromjson_category fromjson_category_of(uint32_t code_point);

// A byte that is not UTF-8 decodes to this plus its value, so that it equals only itself.
enum { FROMJSON_STRAY_BYTE = 0x110000 };

uint32_t fromjson_decode_wide(const char **at, const char *end);

// The character at `*at`, which must be before `end`. Moves `*at` past it.
static inline uint32_t fromjson_decode(const char **at, const char *end) {
    unsigned char byte = (unsigned char)**at;
    if (byte >= 0x80) return fromjson_decode_wide(at, end);
    ++*at;
    return byte;
}

#endif
