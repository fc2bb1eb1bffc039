#include "escape.h"

#include "unicode.h"

static char escape_letter(uint32_t character) {
    switch (character) {
    case '\b': return 'b';
    case '\t': return 't';
    case '\n': return 'n';
    case '\f': return 'f';
    case '\r': return 'r';
    case '\\':
    case '"':
    case '\'': return (char)character;
    default: return 0;
    }
}

static bool needs_escape(uint32_t character, char quote) {
    if (character < 0x80) return character < ' ' || character == '\\' || character == (uint32_t)quote;
    return character == 0x85 || character == 0x2028 || character == 0x2029;
}

void fromjson_append_escaped(ls_buffer *out, const char *text, size_t length, char quote) {
    if (length == 0) return;
    const char *end = text + length;
    const char *unwritten = text;
    for (const char *at = text; at < end;) {
        const char *before = at;
        uint32_t character = fromjson_decode(&at, end);
        if (!needs_escape(character, quote)) continue;
        ls_buffer_append(out, unwritten, (size_t)(before - unwritten));
        unwritten = at;
        const char pair[] = {'\\', escape_letter(character)};
        if (pair[1]) {
            ls_buffer_append(out, pair, sizeof pair);
        } else {
            ls_buffer_format(out, "\\u%04x", (unsigned)character);
        }
    }
    ls_buffer_append(out, unwritten, (size_t)(end - unwritten));
}
