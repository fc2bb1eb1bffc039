#include "jsonnet/std/yaml_key.h"

#include "base/go_number.h"
#include "base/number.h"

#include <math.h>

static bool is_reserved(lockstep_text key) {
    static const char *const words[] = {"true", "false", "yes",  "no",       "on",       "off", "y",
                                        "n",    "null",  ".nan", ".inf",     "-.inf",    "-",   "---",
                                        "nan",  "inf",   "-inf", "infinity", "-infinity"};
    char lowered[10] = "";
    if (key.length >= sizeof lowered) return false;
    for (size_t i = 0; i < key.length; i++) lowered[i] = ls_to_lower(key.data[i]);
    for (size_t i = 0; i < LS_COUNT(words); i++)
        if (lowered[0] == words[i][0] && strcmp(lowered, words[i]) == 0) return true;
    return false;
}

static bool is_date(lockstep_text key) {
    size_t dashes = 0;
    for (size_t i = 0; i < key.length; i++) {
        if (key.data[i] != '-' && !ls_is_digit(key.data[i])) return false;
        dashes += key.data[i] == '-';
    }
    return dashes == 2;
}

static bool is_binary(lockstep_text key) {
    if (key.length < 3 || !ls_text_starts_with(key, LS_TEXT("0b"))) return false;
    for (size_t i = 2; i < key.length; i++)
        if (key.data[i] != '0' && key.data[i] != '1' && key.data[i] != '_') return false;
    return true;
}

// Anywhere in the key, so box0xf counts.
static bool holds_hex(lockstep_text key) {
    for (size_t i = 2; i < key.length; i++)
        if (key.data[i - 2] == '0' && key.data[i - 1] == 'x' &&
            (key.data[i] == '_' || ls_hex_value(key.data[i]) >= 0))
            return true;
    return false;
}

// A run of digits of a Go literal. Only the leading ones are kept, which is enough to tell an overflow.
typedef struct digit_run {
    char leading[24];
    size_t kept, count, zeros; // `zeros` come before the leading digits
} digit_run;

// An underscore may stand between two digits, or between 0x and one.
static void read_run(lockstep_text text, size_t *at, int radix, digit_run *run) {
    for (; *at < text.length; ++*at) {
        bool may_join = *at > 0 &&
                        (ls_hex_value(text.data[*at - 1]) >= 0 || ls_to_lower(text.data[*at - 1]) == 'x') &&
                        (radix == 16 || ls_is_digit(text.data[*at - 1]));
        size_t next = *at + (text.data[*at] == '_' && may_join && *at + 1 < text.length);
        int digit = ls_hex_value(text.data[next]);
        if (digit < 0 || digit >= radix) return;
        *at = next;
        run->count++;
        if (digit == 0 && run->kept == 0) {
            run->zeros++;
        } else if (run->kept < sizeof run->leading) {
            run->leading[run->kept++] = text.data[next];
        }
    }
}

static double value_of(const digit_run *run, int radix) {
    double value = 0;
    for (size_t i = 0; i < run->kept; i++) value = value * radix + ls_hex_value(run->leading[i]);
    return value;
}

// Whether Go's strconv.ParseFloat accepts it, which it does not when the number is out of range.
static bool is_float(lockstep_text text) {
    bool is_hex = text.length > 2 && text.data[0] == '0' && ls_to_lower(text.data[1]) == 'x';
    size_t at = is_hex ? 2 : 0;
    digit_run mantissa = {0};
    read_run(text, &at, is_hex ? 16 : 10, &mantissa);
    size_t whole_digits = mantissa.count;
    if (!is_hex && whole_digits - mantissa.zeros > LS_GO_WHOLE_DIGITS)
        whole_digits = mantissa.zeros + LS_GO_WHOLE_DIGITS;
    if (at < text.length && text.data[at] == '.') {
        at++;
        read_run(text, &at, is_hex ? 16 : 10, &mantissa);
    }
    if (mantissa.count == 0) return false;

    double exponent = 0;
    if (at < text.length && ls_to_lower(text.data[at]) == (is_hex ? 'p' : 'e')) {
        bool negative = ++at < text.length && text.data[at] == '-';
        at += negative;
        digit_run digits = {0};
        read_run(text, &at, 10, &digits);
        if (digits.count == 0) return false;
        if (digits.kept > LS_GO_EXPONENT_DIGITS) digits.kept = LS_GO_EXPONENT_DIGITS;
        exponent = value_of(&digits, 10) * (negative ? -1 : 1);
    } else if (is_hex) {
        return false;
    }
    if (at < text.length) return false;

    double places = (double)whole_digits - (double)(mantissa.zeros + mantissa.kept);
    int scale = (int)fmax(-9999, fmin(exponent + places * (is_hex ? 4 : 1), 9999));
    if (is_hex) return isfinite(ldexp(value_of(&mantissa, 16), scale));
    char storage[48];
    ls_buffer short_form = ls_buffer_over(NULL, storage, sizeof storage);
    ls_buffer_format(&short_form, "0%.*se%d", (int)mantissa.kept, mantissa.leading, scale);
    double value = 0;
    ls_number_parse(ls_buffer_text(&short_form), &value);
    return isfinite(value);
}

bool jstd_is_bare_yaml_key(lockstep_text key) {
    for (size_t i = 0; i < key.length; i++) {
        char c = key.data[i];
        if (!ls_is_word_byte(c) && c != '-' && c != '/' && c != '.') return false;
    }
    if (key.length == 0 || is_reserved(key) || is_date(key) || holds_hex(key)) return false;
    lockstep_text unsigned_key = ls_text_slice(key, key.data[0] == '-', key.length);
    return !is_binary(unsigned_key) && !is_float(unsigned_key);
}
