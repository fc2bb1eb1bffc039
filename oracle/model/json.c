#include "model/json.h"

#include "base/number.h"
#include "base/utf8.h"

#include <math.h>
#include <nettle/base64.h>
#include <stdlib.h>

// Stands for NUL inside cJSON. Valid UTF-8 never holds these bytes.
static const char hidden_nul[] = "\xC0\x80";
static const char base64_suffix[] = "_base64";

// The value of the \uXXXX escape at `at`, or -1.
static int32_t unit_at(lockstep_text text, size_t at) {
    if (text.length - at < 6 || text.data[at] != '\\' || text.data[at + 1] != 'u') return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int digit = ls_hex_value(text.data[at + i]);
        if (digit < 0) return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

// Copies `text` with stand-ins for the escapes that cJSON would lose; leaves `out` empty if there
// is none. Returns the offset of a malformed \u escape, which cJSON would read as NUL, or the length.
static size_t hide_escapes(lockstep_text text, ls_buffer *out) {
    size_t copied = 0;
    for (size_t at = 0; at + 1 < text.length;) {
        const char *backslash = memchr(text.data + at, '\\', text.length - at - 1);
        if (!backslash) break;
        at = (size_t)(backslash - text.data);
        if (backslash[1] != 'u') {
            at += 2;
            continue;
        }
        int32_t unit = unit_at(text, at);
        if (unit < 0) return at;
        if (ls_is_high_surrogate((uint32_t)unit) && ls_is_low_surrogate((uint32_t)unit_at(text, at + 6))) {
            at += 6;
        } else if (unit == 0 || (unit & 0xF800) == 0xD800) {
            char surrogate[] = {'\xED', (char)(0x80 | (unit >> 6 & 0x3F)), (char)(0x80 | (unit & 0x3F)), 0};
            ls_buffer_append_text(out, ls_text_slice(text, copied, at));
            ls_buffer_append_string(out, unit ? surrogate : hidden_nul);
            copied = at + 6;
        }
        at += 6;
    }
    if (copied) ls_buffer_append_text(out, ls_text_slice(text, copied, text.length));
    return text.length;
}

// Hiding shortens lines but keeps their number, so a place in the copy maps to its line's start.
static size_t original_offset(lockstep_text original, lockstep_text copy, size_t offset) {
    size_t at = 0;
    for (size_t i = 0; i < offset; i++)
        if (copy.data[i] == '\n')
            while (original.data[at++] != '\n') continue;
    return at;
}

cJSON *json_parse(lockstep_text text, size_t *error_offset) {
    ls_buffer copy = harness_buffer();
    cJSON *value = NULL;
    size_t fault = ls_utf8_valid_prefix(text);
    const char *nul = fault ? memchr(text.data, '\0', fault) : NULL;
    if (nul) fault = (size_t)(nul - text.data);
    if (fault == text.length) fault = hide_escapes(text, &copy);

    if (fault == text.length && fault > 0) {
        lockstep_text source = copy.length ? ls_buffer_text(&copy) : text;
        const char *end = source.data;
        value = cJSON_ParseWithLengthOpts(source.data, source.length, &end, false);
        fault = (size_t)(end - source.data);
        while (value && fault < source.length && strchr(" \t\r\n", source.data[fault])) fault++;
        if (value && fault < source.length) {
            cJSON_Delete(value);
            value = NULL;
        }
        if (!value && copy.length) fault = original_offset(text, source, fault);
    }
    if (!value && error_offset) *error_offset = fault;
    ls_buffer_free(&copy);
    return value;
}

// cJSON has one allocator for the whole process, so each thread says here where its trees go.
static _Thread_local ls_arena *tree_arena;

static void *allocate_for_tree(size_t size) {
    return tree_arena ? ls_arena_allocate(tree_arena, size) : malloc(size);
}

static void free_for_tree(void *block) {
    if (!tree_arena) free(block);
}

__attribute__((constructor)) static void set_allocator(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_tree, free_for_tree});
}

const cJSON *json_parse_in(ls_arena *arena, lockstep_text text) {
    tree_arena = arena;
    const cJSON *value = json_parse(text, NULL);
    tree_arena = NULL;
    return value;
}

const char *json_excess(lockstep_text text) {
    enum { MAX_VALUES = 8000000 };
    bool is_quoted = false;
    long depth = 0;
    for (size_t at = 0, values = 0; at < text.length; at++) {
        char byte = text.data[at];
        is_quoted ^= byte == '"';
        at += byte == '\\';
        if (is_quoted) continue;
        depth -= byte == ']' || byte == '}';
        if ((byte == '[' || byte == '{') && ++depth > CJSON_NESTING_LIMIT)
            return "it is nested over 1,000 deep";
        if ((byte == ',' || byte == '[' || byte == '{') && ++values > MAX_VALUES)
            return "it holds over 8,000,000 values";
    }
    return NULL;
}

static bool is_digit_at(lockstep_text text, size_t at) {
    return at < text.length && ls_is_digit(text.data[at]);
}

// cJSON lets pass raw controls, a byte order mark, and numbers such as 01, 1. and -.5.
static bool is_strict(lockstep_text parsed) {
    bool is_quoted = false;
    for (size_t at = 0, number = 0; at < parsed.length; at++) {
        unsigned char byte = (unsigned char)parsed.data[at];
        if (byte < ' ' && (is_quoted || !strchr("\t\r\n", byte))) return false;
        is_quoted ^= byte == '"';
        at += byte == '\\';
        if (is_quoted) continue;
        bool is_leading_zero = byte == '0' && (number == 0 || (number == 1 && parsed.data[at - 1] == '-'));
        if (byte >= 0x80 || (is_leading_zero && is_digit_at(parsed, at + 1)) ||
            ((byte == '-' || byte == '.') && !is_digit_at(parsed, at + 1)))
            return false;
        number = strchr("0123456789+-.eE", byte) ? number + 1 : 0; // its length so far
    }
    return true;
}

cJSON *json_parse_strictly(lockstep_text text) {
    cJSON *value = json_parse(text, NULL);
    if (!value || is_strict(text)) return value;
    cJSON_Delete(value);
    return NULL;
}

lockstep_text json_text(const char *parsed, ls_arena *arena) {
    size_t length = strlen(parsed);
    char *text = ls_arena_copy(arena, parsed, length + 1);
    char *to = memchr(text, hidden_nul[0], length);
    if (!to) return ls_text(text, length);
    for (const char *from = to; *from; from++) *to++ = *from == hidden_nul[0] && *++from ? '\0' : *from;
    *to = '\0';
    return ls_text(text, (size_t)(to - text));
}

bool json_decode_base64(const char *encoded, ls_arena *arena, lockstep_text *bytes) {
    size_t length = BASE64_DECODE_LENGTH(strlen(encoded));
    uint8_t *decoded = ls_arena_zeroed(arena, length + 1, 1);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    bool valid = base64_decode_update(&decoder, &length, decoded, strlen(encoded), encoded) &&
                 base64_decode_final(&decoder);
    *bytes = ls_text((const char *)decoded, length);
    return valid;
}

bool json_is_bytes_key(const cJSON *member, const char *key) {
    if (member->string[0] != key[0]) return false;
    size_t length = strlen(key);
    return strncmp(member->string, key, length) == 0 &&
           (member->string[length] == '\0' || strcmp(member->string + length, base64_suffix) == 0);
}

bool json_read_bytes(const cJSON *member, ls_arena *arena, lockstep_text *bytes) {
    if (!cJSON_IsString(member)) return false;
    if (ls_text_ends_with(ls_text_of(member->string), ls_text_of(base64_suffix)))
        return json_decode_base64(member->valuestring, arena, bytes);
    *bytes = json_text(member->valuestring, arena);
    return true;
}

// With `parsed`, `text` comes from json_parse, and its stand-ins are written as the escapes they were.
static void append_quoted(ls_buffer *out, lockstep_text text, bool parsed) {
    ls_buffer_append_byte(out, '"');
    size_t copied = 0;
    for (size_t at = 0; at < text.length;) {
        const unsigned char *bytes = (const unsigned char *)text.data + at;
        if (*bytes >= ' ' && *bytes < 0x7F && *bytes != '"' && *bytes != '\\') {
            at++;
            continue;
        }
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        if (!rune.valid && parsed) {
            uint32_t surrogate = *bytes == 0xED ? 0xD000U | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU) : 0;
            rune = (ls_rune){surrogate, surrogate ? 3 : 2, false};
        }
        uint32_t c = rune.code_point;
        at += rune.length;
        // Some line readers also break at U+0085, U+2028 and U+2029.
        if (rune.valid && c >= 0xA0 && c != 0x2028 && c != 0x2029) continue;

        ls_buffer_append_text(out, ls_text_slice(text, copied, at - rune.length));
        copied = at;
        static const char shortened[] = "\"\\\n\r\t";
        const char *found = c && c < 0x7F ? strchr(shortened, (int)c) : NULL;
        if (found) {
            ls_buffer_append(out, (char[]){'\\', "\"\\nrt"[found - shortened]}, 2);
        } else {
            ls_buffer_format(out, "\\u%04x", (unsigned)c);
        }
    }
    ls_buffer_append_text(out, ls_text_slice(text, copied, text.length));
    ls_buffer_append_byte(out, '"');
}

static void break_line(json_writer *self, int depth) {
    ls_buffer_append_byte(self->out, '\n');
    ls_buffer_append_repeated(self->out, ' ', 2 * (size_t)depth);
}

static void begin_member(json_writer *self, const char *key, bool parsed) {
    bool indented = self->depth > 0 && self->depth <= self->indented_depth;
    if (self->after_value && self->depth > 0) ls_buffer_append_byte(self->out, ',');
    if (indented) break_line(self, self->depth);
    self->after_value = true;
    if (!key) return;
    append_quoted(self->out, ls_text_of(key), parsed);
    ls_buffer_append(self->out, ": ", indented ? 2 : 1);
}

static void open_container(json_writer *self, char bracket) {
    ls_buffer_append_byte(self->out, bracket);
    self->depth++;
    self->after_value = false;
}

void json_open(json_writer *self, const char *key, char bracket) {
    begin_member(self, key, false);
    open_container(self, bracket);
}

void json_close(json_writer *self, char bracket) {
    if (self->after_value && self->depth <= self->indented_depth) break_line(self, self->depth - 1);
    ls_buffer_append_byte(self->out, bracket);
    self->depth--;
    self->after_value = true;
}

void json_write_raw(json_writer *self, const char *key, lockstep_text json) {
    begin_member(self, key, false);
    ls_buffer_append_text(self->out, json);
}

// cJSON's own printer drops the last digit of some doubles, and writes an overflowed one as null.
static void append_number(ls_buffer *out, double number) {
    if (isfinite(number)) {
        ls_number_append_shortest(out, number);
    } else {
        ls_buffer_append_string(out, number < 0 ? "-1e999" : "1e999");
    }
}

void json_write_number(json_writer *self, const char *key, double number) {
    begin_member(self, key, false);
    append_number(self->out, number);
}

void json_write_bool(json_writer *self, const char *key, bool value) {
    json_write_raw(self, key, ls_text_of(value ? "true" : "false"));
}

void json_write_text(json_writer *self, const char *key, lockstep_text text) {
    begin_member(self, key, false);
    append_quoted(self->out, text, false);
}

void json_write_string(json_writer *self, const char *key, const char *string) {
    if (string) json_write_text(self, key, ls_text_of(string));
}

void json_write_base64(json_writer *self, const char *key, lockstep_text bytes) {
    json_write_raw(self, key, LS_TEXT("\""));
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    base64_encode_raw(ls_buffer_reserve(self->out, length), bytes.length, (const uint8_t *)bytes.data);
    self->out->length += length;
    ls_buffer_append_byte(self->out, '"');
}

void json_write_bytes(json_writer *self, const char *key, lockstep_text bytes) {
    if (ls_utf8_is_valid(bytes)) {
        json_write_text(self, key, bytes);
        return;
    }
    ls_buffer longer_key = harness_buffer();
    ls_buffer_format(&longer_key, "%s%s", key, base64_suffix);
    json_write_base64(self, ls_buffer_text(&longer_key).data, bytes);
    ls_buffer_free(&longer_key);
}

// cJSON bounds the nesting, at 1,000.
void json_write_value(json_writer *self, const char *key, const cJSON *value) {
    begin_member(self, key, true);
    if (cJSON_IsObject(value) || cJSON_IsArray(value)) {
        bool is_object = cJSON_IsObject(value);
        open_container(self, is_object ? '{' : '[');
        for (const cJSON *item = value->child; item; item = item->next)
            json_write_value(self, is_object ? item->string : NULL, item);
        json_close(self, is_object ? '}' : ']');
    } else if (cJSON_IsString(value)) {
        append_quoted(self->out, ls_text_of(value->valuestring), true);
    } else if (cJSON_IsNumber(value)) {
        append_number(self->out, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        ls_buffer_append_string(self->out, cJSON_IsTrue(value) ? "true" : "false");
    } else {
        ls_buffer_append_string(self->out, "null");
    }
}

lockstep_text json_compact(const cJSON *value, ls_arena *arena) {
    ls_buffer out = harness_buffer();
    json_write_value(&(json_writer){.out = &out}, NULL, value);
    return arena_take(arena, &out);
}
