// Reproduces how Go's strconv and encoding/base64, and go-jsonnet, read and write text, since output and
// messages are compared byte for byte. What is printable comes from Unicode's tables, as Go has them.
#include "base/go_text.h"

#include "base/number.h"
#include "base/utf8.h"
#include "base/vector.h"

#include <math.h>

// The code points at which runs of printable and unprintable ones take turns.
static const uint32_t printable_edges[] = {
#include "base/printable_table.inc"
};

bool ls_go_is_printable(uint32_t code_point) {
    size_t low = 0;
    size_t high = LS_COUNT(printable_edges);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (printable_edges[middle] <= code_point) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low % 2 == 1;
}

static void append_escape(ls_buffer *out, char letter, uint32_t value, int digits) {
    char escape[10] = {'\\', letter};
    for (int i = 0; i < digits; i++) escape[2 + i] = "0123456789abcdef"[value >> 4 * (digits - 1 - i) & 15];
    ls_buffer_append(out, escape, 2 + (size_t)digits);
}

void ls_go_append_quoted(ls_buffer *out, lockstep_text text) {
    ls_buffer_append_byte(out, '"');
    for (size_t at = 0; at < text.length;) {
        ls_rune rune = ls_utf8_decode(text.data + at, text.length - at);
        uint32_t point = rune.code_point;
        if (point == '"' || point == '\\') {
            append_escape(out, (char)point, 0, 0);
        } else if (point >= '\a' && point <= '\r') {
            append_escape(out, "abtnvfr"[point - '\a'], 0, 0);
        } else if (!rune.valid || point < ' ' || point == 0x7F) {
            append_escape(out, 'x', (unsigned char)text.data[at], 2);
        } else if (ls_go_is_printable(point)) {
            ls_buffer_append(out, text.data + at, rune.length);
        } else {
            append_escape(out, point > 0xFFFF ? 'U' : 'u', point, point > 0xFFFF ? 8 : 4);
        }
        at += rune.length;
    }
    ls_buffer_append_byte(out, '"');
}

static char *write_escape(char *out, unsigned char byte) {
    *out++ = '\\';
    if (byte == '"' || byte == '\\') {
        *out++ = (char)byte;
    } else if (byte >= '\b' && byte <= '\r' && byte != '\v') {
        *out++ = "btnvfr"[byte - '\b'];
    } else {
        char digits[] = {'u', '0', '0', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
        memcpy(out, digits, sizeof digits);
        out += sizeof digits;
    }
    return out;
}

void ls_jsonnet_append_string(ls_buffer *out, lockstep_text text) {
    enum { STRETCH = 512, LONGEST_ESCAPE = 6 };
    size_t at = 0;
    do {
        size_t stop = text.length - at < STRETCH ? text.length : at + STRETCH;
        char *room = ls_buffer_reserve(out, (stop - at) * LONGEST_ESCAPE + LS_VECTOR_SIZE + 2);
        if (!room) return;
        char *next = room;
        if (!at) *next++ = '"';
        while (at < stop) {
            ls_vector bytes = ls_vector_load_before(text.data + at, text.data + stop);
            ls_vector_store(next, bytes);
            unsigned marks = ls_vector_bits((bytes < ' ') | (bytes == '"') | (bytes == '\\') |
                                            (bytes == 0x7F) | (bytes == 0xC2));
            if (!marks) {
                next += LS_VECTOR_SIZE;
                at += LS_VECTOR_SIZE;
                continue;
            }
            next += __builtin_ctz(marks);
            at += (size_t)__builtin_ctz(marks);
            if (at == stop) break;
            unsigned char byte = (unsigned char)text.data[at++];
            if (byte == 0xC2 && at < text.length && (unsigned char)text.data[at] < 0xA0) {
                next = write_escape(next, (unsigned char)text.data[at++]);
            } else if (byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7F) {
                next = write_escape(next, byte);
            } else {
                *next++ = (char)byte;
            }
        }
        if (at == text.length) *next++ = '"';
        out->length += (size_t)(next - room);
    } while (at < text.length);
}

void ls_jsonnet_append_number(ls_buffer *out, double value) {
    if (value != 0 && fabs(value) < 0x1p63 && value == (double)(int64_t)value) {
        ls_number_append_integer(out, (int64_t)value);
    } else if (value == floor(value)) {
        ls_number_append_fixed(out, value, 0);
    } else {
        ls_number_append_general(out, value, 17, 'e');
    }
}

void ls_go_append_file_error(ls_buffer *out, const char *operation, lockstep_text path, int cause) {
    const char *words = strerrordesc_np(cause);
    if (!words) words = "Unknown error";
    ls_buffer_format(out, "%s ", operation);
    ls_buffer_append_text(out, path);
    ls_buffer_format(out, ": %c%s", words[0] | 0x20, words + 1);
}

void ls_go_append_repaired(ls_buffer *out, lockstep_text text) {
    for (;;) {
        size_t valid = ls_utf8_valid_prefix(text);
        ls_buffer_append(out, text.data, valid);
        if (valid == text.length) return;
        ls_buffer_append_code_point(out, LS_REPLACEMENT_CHARACTER);
        text = ls_text_slice(text, valid + 1, text.length);
    }
}

static int base64_digit(char c) {
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (ls_is_digit(c)) return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

static size_t after_line_breaks(lockstep_text text, size_t at) {
    while (at < text.length && (text.data[at] == '\n' || text.data[at] == '\r')) at++;
    return at;
}

// The digits end at `at`, `pending` into a group of four. Returns the byte that Go blames, or SIZE_MAX.
static size_t base64_ending_fault(lockstep_text text, size_t at, size_t pending) {
    if (at == text.length) return pending == 0 ? SIZE_MAX : at - pending;
    if (text.data[at] != '=' || pending < 2) return at;
    at = after_line_breaks(text, at + 1);
    if (pending == 2) {
        if (at == text.length) return at;
        if (text.data[at] != '=') return at - 1;
        at = after_line_breaks(text, at + 1);
    }
    return at < text.length ? at : SIZE_MAX;
}

size_t ls_go_decode_base64(lockstep_text text, char *bytes, size_t *length) {
    size_t written = 0;
    size_t digits = 0;
    size_t at = 0;
    for (uint32_t bits = 0; (at = after_line_breaks(text, at)) < text.length; at++) {
        int digit = base64_digit(text.data[at]);
        if (digit < 0) break;
        bits = (bits & 0xFFFF) << 6 | (uint32_t)digit;
        if (digits++ % 4 > 0) bytes[written++] = (char)(bits >> (8 - 2 * digits) % 8);
    }
    *length = written;
    return base64_ending_fault(text, at, digits % 4);
}
