// Reproduces how go-yaml v2 types a scalar: by YAML 1.1's types, with Go's spellings of numbers.
#include "yaml/resolve.h"

#include "base/go_number.h"
#include "base/go_text.h"
#include "base/number.h"
#include "base/utf8.h"

#include <math.h>

// Whether `text` is `word`, Word or WORD.
static inline __attribute__((always_inline)) bool spells(lockstep_text text, lockstep_text word) {
    if (text.length != word.length || (text.data[0] | 0x20) != word.data[0]) return false;
    if (memcmp(text.data + 1, word.data + 1, word.length - 1) == 0) return true;
    for (size_t i = 0; i < word.length; i++)
        if (text.data[i] != word.data[i] - 0x20) return false;
    return true;
}

static inline void read_word(lockstep_text text, yaml_value *out) {
    bool is_true = spells(text, LS_TEXT("true")) || spells(text, LS_TEXT("yes")) ||
                   spells(text, LS_TEXT("on")) || spells(text, LS_TEXT("y"));
    if (is_true || spells(text, LS_TEXT("false")) || spells(text, LS_TEXT("no")) ||
        spells(text, LS_TEXT("off")) || spells(text, LS_TEXT("n"))) {
        *out = (yaml_value){.type = TYPE_BOOLEAN, .integer = is_true};
    } else if (spells(text, LS_TEXT("null"))) {
        *out = (yaml_value){.type = TYPE_NULL};
    }
}

// Takes a sign from the front of `text`. Returns it, or 0.
static char take_sign(lockstep_text *text) {
    if (!text->length || (text->data[0] != '+' && text->data[0] != '-')) return 0;
    *text = ls_text_slice(*text, 1, text->length);
    return text->data[-1];
}

static bool read_non_finite(lockstep_text text, yaml_value *out) {
    char sign = take_sign(&text);
    if (text.length != 4 || text.data[0] != '.') return false;
    bool is_nan = !sign && (ls_text_is(text, ".nan") || ls_text_is(text, ".NaN") || ls_text_is(text, ".NAN"));
    if (!is_nan && !spells(ls_text_slice(text, 1, 4), LS_TEXT("inf"))) return false;
    double real = is_nan ? NAN : sign == '-' ? -INFINITY : INFINITY;
    *out = (yaml_value){.type = TYPE_FLOAT, .flags = HOLDS_NON_FINITE, .real = real};
    return true;
}

// As in Go source: 0x, 0o, 0b, and 0 for octal. After a bare 0b, a sign is accepted too.
static bool read_integer(lockstep_text text, yaml_value *out) {
    char sign = take_sign(&text);
    unsigned radix = 10;
    if (text.length > 1 && text.data[0] == '0') {
        char letter = text.data[1];
        bool has_letter = ls_is_one_of(letter, "xXoObB");
        radix = (letter | 0x20) == 'x' ? 16 : (letter | 0x20) == 'b' ? 2 : 8;
        text = ls_text_slice(text, 1 + has_letter, text.length);
        if (!sign && letter == 'b') sign = take_sign(&text);
    }
    uint64_t magnitude = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (unsigned)ls_hex_value(text.data[i]);
        if (digit >= radix || __builtin_mul_overflow(magnitude, radix, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude))
            return false;
    }
    bool fits = magnitude <= (uint64_t)INT64_MAX + (sign == '-');
    if (!text.length || (!fits && sign)) return false;
    *out = (yaml_value){.type = fits ? TYPE_INTEGER : TYPE_UNSIGNED,
                        .unsigned_integer = sign == '-' ? 0 - magnitude : magnitude};
    return true;
}

static bool underscores_part_digits(lockstep_text text) {
    for (size_t i = 1; i < text.length; i++)
        if (text.data[i] == '_' &&
            (i + 1 == text.length || !ls_is_digit(text.data[i - 1]) || !ls_is_digit(text.data[i + 1])))
            return false;
    return true;
}

// Leaves `out` as it is for what is no number, or too large for a double.
__attribute__((noinline)) static bool read_number(yaml_job *job, lockstep_text text, yaml_value *out) {
    if (read_non_finite(text, out)) return true;
    if (memchr(text.data, '_', text.length)) {
        // Underscores may stand anywhere, except in a number that starts with its point.
        if (text.data[0] == '.' && !underscores_part_digits(text)) return true;
        char *digits = ls_buffer_reserve(&job->scratch, text.length);
        if (!digits) return false;
        size_t length = 0;
        for (size_t i = 0; i < text.length; i++)
            if (text.data[i] != '_') digits[length++] = text.data[i];
        text = ls_text(digits, length);
    }
    double real = 0;
    if (!read_integer(text, out) && ls_go_number_parse(text, &real) == text.length && isfinite(real))
        *out = (yaml_value){.type = TYPE_FLOAT, .real = real};
    return true;
}

// Digits, perhaps with a point among them, which nearly all numbers are.
static inline bool read_short_decimal(lockstep_text text, yaml_value *out) {
    enum { LONGEST = 18 };
    if (text.length > LONGEST || !ls_is_digit(text.data[0]) ||
        (text.data[0] == '0' && text.length > 1 && text.data[1] != '.'))
        return false;
    uint64_t digits = 0;
    size_t point = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (ls_is_digit(text.data[i])) {
            digits = digits * 10 + (uint64_t)(text.data[i] - '0');
        } else if (text.data[i] == '.' && !point) {
            point = i;
        } else {
            return false;
        }
    }
    if (point) {
        *out = (yaml_value){.type = TYPE_FLOAT,
                            .real = ls_number_scale(digits, -(int64_t)(text.length - point - 1))};
    } else {
        *out = (yaml_value){.type = TYPE_INTEGER, .unsigned_integer = digits};
    }
    return true;
}

bool yaml_infer(yaml_job *job, yaml_value *value) {
    lockstep_text text = yaml_text_of(value);
    char first = text.length ? text.data[0] : '~';
    if (ls_is_digit(first) || first == '-' || first == '+' || first == '.')
        return read_short_decimal(text, value) || read_number(job, text, value);
    if (first == '~' && text.length <= 1) {
        *value = (yaml_value){.type = TYPE_NULL};
    } else {
        read_word(text, value);
    }
    return true;
}

static bool read_binary(yaml_job *job, const yaml_node *scalar, yaml_value *out) {
    char *room = ls_buffer_reserve(&job->scratch, out->count);
    size_t length = 0;
    if (!room) return false;
    if (ls_go_decode_base64(yaml_text_of(out), room, &length) != SIZE_MAX)
        return yaml_fail(job, scalar->line + 1, "!!binary value contains invalid base64 data");
    job->scratch.length += length;
    lockstep_text bytes;
    if (!yaml_keep_scratch(job, &bytes)) return false;
    *out = yaml_string(bytes);
    if (ls_utf8_is_valid(bytes)) return true;
    ls_go_append_repaired(&job->scratch, bytes);
    return yaml_convert(job, out);
}

// The tag has to agree with what the text would mean without one.
static bool read_tagged(yaml_job *job, const yaml_node *scalar, yaml_value *out) {
    static const yaml_tag tags[] = {
        [TYPE_NULL] = TAG_NULL,   [TYPE_STRING] = TAG_STR,  [TYPE_UNSIGNED] = TAG_INT,
        [TYPE_INTEGER] = TAG_INT, [TYPE_FLOAT] = TAG_FLOAT, [TYPE_BOOLEAN] = TAG_BOOL,
    };
    lockstep_text text = yaml_text_of(out);
    if (scalar->tag == TAG_TIMESTAMP && yaml_is_timestamp(text)) return true;
    if (!yaml_infer(job, out)) return false;
    if (scalar->tag == TAG_FLOAT && out->type == TYPE_INTEGER)
        *out = (yaml_value){.type = TYPE_FLOAT, .real = (double)out->integer};
    if (tags[out->type] == scalar->tag) return true;
    yaml_fail(job, scalar->line + 1, "cannot decode !!%s `", yaml_tag_names[tags[out->type]]);
    ls_buffer_append_text(&job->message, text);
    ls_buffer_format(&job->message, "` as a !!%s", yaml_tag_names[scalar->tag]);
    return false;
}

bool yaml_resolve(yaml_job *job, const yaml_node *scalar, yaml_value *out) {
    lockstep_text text = {scalar->text, scalar->length};
    *out = yaml_string(text);
    if (scalar->tag == TAG_NONE) return !yaml_may_be_typed(text) || yaml_infer(job, out);
    if (scalar->tag == TAG_BINARY) return read_binary(job, scalar, out);
    return scalar->tag <= TAG_STR || read_tagged(job, scalar, out);
}
