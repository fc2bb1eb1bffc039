#include "base/go_text.h"

#include "base/number.h"
#include "base/utf8.h"

#include <endian.h>
#include <math.h>

// The code points at which runs of printable and unprintable ones take turns.
static const uint32_t printable_edges[] = {
#include "base/printable_table.inc"
};

static bool is_printable(uint32_t code_point) {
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
        } else if (is_printable(point)) {
            ls_buffer_append(out, text.data + at, rune.length);
        } else {
            append_escape(out, point > 0xFFFF ? 'U' : 'u', point, point > 0xFFFF ? 8 : 4);
        }
        at += rune.length;
    }
    ls_buffer_append_byte(out, '"');
}

// Has the top bit of a byte set, and of none before it, if that byte is the first that may need an escape.
static uint64_t marks_in(const char *bytes) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    word = le64toh(word);
    uint64_t marked = word | (word + ones) | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
                      ((word ^ ones * '\\') - ones);
    return marked & ones * 0x80;
}

static char *write_escape(char *out, unsigned char byte) {
    *out++ = '\\';
    if (byte == '"' || byte == '\\') {
        *out++ = (char)byte;
    } else if (byte >= '\b' && byte <= '\r' && byte != '\v') {
        *out++ = "btnvfr"[byte - '\b'];
    } else {
        char digits[] = {'u', '0', '0', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
        out = mempcpy(out, digits, sizeof digits);
    }
    return out;
}

void ls_jsonnet_append_string(ls_buffer *out, lockstep_text text) {
    enum { STRETCH = 256, LONGEST_ESCAPE = 6 };
    size_t at = 0;
    do {
        size_t start = at;
        size_t stop = text.length - at < STRETCH ? text.length : at + STRETCH;
        char *room = ls_buffer_reserve(out, (stop - at) * LONGEST_ESCAPE + 16);
        if (!room) return;
        char *next = room;
        if (!at) *next++ = '"';
        while (at < stop) {
            for (; at + 8 < stop && !marks_in(text.data + at); at += 8)
                next = mempcpy(next, text.data + at, 8);
            if (at + 8 < stop) {
                size_t plain = (size_t)__builtin_ctzll(marks_in(text.data + at)) / 8;
                memcpy(next, text.data + at, 8);
                next += plain;
                at += plain;
            } else if (stop - start >= 8 && !marks_in(text.data + stop - 8)) {
                // The last eight bytes overlap ones that were written as they are.
                next += stop - at;
                memcpy(next - 8, text.data + stop - 8, 8);
                at = stop;
                break;
            }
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
