// The text of a constructor, as Json.NET's indenting writer prints it.
#include <math.h>

#include "base/number.h"
#include "escape.h"
#include "lenient.h"

// Integers are already text, so this was written with a point or an exponent, and keeps one.
static void print_real(ls_buffer *out, double number) {
    if (isinf(number)) {
        ls_buffer_append_string(out, number < 0 ? "\"-Infinity\"" : "\"Infinity\"");
        return;
    }
    if (signbit(number)) ls_buffer_append_byte(out, '-');
    ls_decimal decimal = ls_decimal_shortest(number);
    if (decimal.exponent < -4 || decimal.exponent >= 17) {
        ls_decimal_append_scientific(out, &decimal, 'E', 2);
        return;
    }
    ls_decimal_append_fixed(out, &decimal);
    if (decimal.exponent >= decimal.count - 1) ls_buffer_append_string(out, ".0");
}

static void print_quoted(ls_buffer *out, const char *text, size_t length) {
    ls_buffer_append_byte(out, '"');
    fromjson_append_escaped(out, text, length, '"');
    ls_buffer_append_byte(out, '"');
}

static void start_line(ls_buffer *out, size_t depth) {
    ls_buffer_append_byte(out, '\n');
    ls_buffer_append_repeated(out, ' ', 2 * depth);
}

static void print_value(ls_buffer *out, lockstep_value value, size_t depth);

static void print_container(ls_buffer *out, lockstep_value value, size_t depth) {
    bool object = value.kind == LOCKSTEP_KIND_OBJECT;
    const char *brackets = object ? "{}" : "[]";
    size_t first = 0;
    if (value.tag == LENIENT_CALL) {
        ls_buffer_append_string(out, "new ");
        ls_buffer_append(out, value.as.items[0].as.string, value.as.items[0].length);
        brackets = "()";
        first = 1;
    }
    ls_buffer_append_byte(out, brackets[0]);
    for (size_t i = first; i < value.length; i++) {
        if (i > first) ls_buffer_append_byte(out, ',');
        start_line(out, depth + 1);
        if (object) {
            print_quoted(out, value.as.members[i].key, value.as.members[i].key_length);
            ls_buffer_append_string(out, ": ");
        }
        print_value(out, object ? value.as.members[i].value : value.as.items[i], depth + 1);
    }
    // So a constructor closes on a new line even without arguments.
    if (value.length > 0) start_line(out, depth);
    ls_buffer_append_byte(out, brackets[1]);
}

static void print_value(ls_buffer *out, lockstep_value value, size_t depth) {
    switch (value.kind) {
    case LOCKSTEP_KIND_NULL: ls_buffer_append_string(out, "null"); break;
    case LOCKSTEP_KIND_BOOLEAN: ls_buffer_append_string(out, value.as.boolean ? "true" : "false"); break;
    case LOCKSTEP_KIND_NUMBER: print_real(out, value.as.number); break;
    case LOCKSTEP_KIND_STRING:
        if (value.tag == LENIENT_VERBATIM) {
            ls_buffer_append(out, value.as.string, value.length);
        } else {
            print_quoted(out, value.as.string, value.length);
        }
        break;
    default: print_container(out, value, depth); break;
    }
}

bool lenient_print(fromjson_reader *reader, lockstep_value *value) {
    reader->scratch.length = 0;
    print_value(&reader->scratch, *value, 0);
    return fromjson_keep_scratch(reader, value);
}
