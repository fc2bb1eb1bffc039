// std.parseInt, std.parseOctal and std.parseHex.
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

// An optional sign and digits, within 64 bits.
jn_value jstd_parse_int(jn_vm *vm, const jn_argument *arguments) {
    lockstep_text text = jn_text(jn_need_string(vm, arguments[0].value));
    jstd_charge_bytes(vm, text.length);
    bool negative = text.length > 0 && text.data[0] == '-';
    size_t at = negative || (text.length > 0 && text.data[0] == '+');
    bool valid = at < text.length;
    int64_t number = 0;
    for (; valid && at < text.length; at++) {
        int digit = text.data[at] - '0';
        valid = ls_is_digit(text.data[at]) && !__builtin_mul_overflow(number, 10, &number) &&
                !__builtin_add_overflow(number, negative ? -digit : digit, &number);
    }
    if (!valid) jn_raise_about(vm, "", text, " is not a base 10 integer");
    return jn_number((double)number);
}

// As in Go, the six characters after 9 count as 10 to 15.
static jn_value parse_unsigned(jn_vm *vm, jn_value input, int radix, const char *when_empty) {
    jstd_require(vm, jn_is_string(input), "Expected string, got ", input);
    lockstep_text text = jn_text(jn_as_string(input));
    if (text.length == 0) jn_raise_about(vm, when_empty, text, ": \"\"");
    jstd_charge_bytes(vm, text.length);
    jn_reach(vm, 8);
    jn_value number = jn_number(0);
    for (size_t i = 0; i < text.length; i++) {
        int c = (unsigned char)text.data[i];
        int digit = c >= 'a' ? c - 'a' + 10 : c >= 'A' ? c - 'A' + 10 : c - '0';
        if (digit < 0 || digit >= radix) {
            jn_reach(vm, JSTD_FORMAT_INTEGER_FRAMES + 4);
            jn_raise_about(vm, "", text,
                           radix == 8 ? " is not a base 8 integer" : " is not a base 16 integer");
        }
        number = jn_checked_number(vm, jn_as_number(number) * radix + digit);
    }
    return number;
}

jn_value jstd_parse_octal(jn_vm *vm, const jn_argument *arguments) {
    return parse_unsigned(vm, arguments[0].value, 8, "Not an octal number");
}

jn_value jstd_parse_hex(jn_vm *vm, const jn_argument *arguments) {
    return parse_unsigned(vm, arguments[0].value, 16, "Not hexadecimal");
}
