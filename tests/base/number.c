#include "support/support.h"

#include "base/go_number.h"
#include "base/number.h"
#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check_parse(const char *text, size_t length, double expected) {
    double value = 0;
    assert_int_equal(ls_number_parse(ls_text_of(text), &value), length);
    assert_memory_equal(&value, &expected, sizeof value);
}

TEST(the_longest_number_is_read) {
    check_parse("-0", 2, -0.0);
    check_parse("+.5x", 3, 0.5);
    check_parse("1.e2.", 4, 100);
    check_parse("1e+", 1, 1);
    check_parse("1e99999999999999999999999", 25, INFINITY);
    check_parse("0e999", 5, 0);
    check_parse(".", 0, 0);
    check_parse("", 0, 0);
}

TEST(a_distant_digit_breaks_a_tie) {
    check_parse(test_format("9007199254740993.%01000d", 0), 1017, 9007199254740992.0);
    check_parse(test_format("9007199254740993.%01000d", 1), 1017, 9007199254740994.0);
}

static void check_shortest(double value, const char *expected) {
    char storage[64];
    ls_buffer out = ls_buffer_over(NULL, storage, sizeof storage);
    ls_number_append_shortest(&out, value);
    assert_text(ls_buffer_text(&out), expected);
}

TEST(shortest_digits_are_ecmascripts) {
    check_shortest(-0.0, "-0");
    check_shortest(0.1 + 0.2, "0.30000000000000004");
    check_shortest(1e21, "1e+21");
    check_shortest(1e23, "1e+23");
    check_shortest(123456789012345680000.0, "123456789012345680000");
    check_shortest(1.5e-6, "0.0000015");
    check_shortest(1e-7, "1e-7");
    check_shortest(5e-324, "5e-324");
    check_shortest(0x1p-44, "5.684341886080802e-14");
}

TEST(random_numbers_agree_with_the_c_library) {
    ls_random random = {1};
    ls_buffer out = {0};
    char expected[512];
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = ls_random_next(&random);
        double value = (double)(int64_t)(bits >> bits % 61) / pow(10, (double)ls_random_below(&random, 25));
        if (i % 2) memcpy(&value, &bits, sizeof value);
        if (!isfinite(value)) continue;

        ls_buffer_clear(&out);
        ls_number_append_general(&out, value, 15, 'E');
        ls_number_append_general(&out, value, 17, 'e');
        ls_number_append_fixed(&out, value, i % 4);
        ls_number_append_integer(&out, (int64_t)bits);
        (void)snprintf(expected, sizeof expected, "%.15G%.17g%.*f%lld", value, value, i % 4, value,
                       (long long)bits);
        assert_text(ls_buffer_text(&out), expected);

        ls_buffer_clear(&out);
        ls_number_append_shortest(&out, value);
        assert_true(strtod(ls_buffer_text(&out).data, NULL) == value);
        check_parse(out.data, out.length, value);
    }
    ls_buffer_free(&out);
}

TEST(wide_arithmetic_rounds_as_the_c_library) {
    ls_random random = {2};
    char text[64];
    for (int i = 0; i < 50000; i++) {
        uint64_t integer = ls_random_next(&random) >> i % 64;
        int exponent = (int)ls_random_below(&random, 61) - 30;
        // Halfway between two doubles, and next to that.
        if (i % 5 == 0) {
            integer = (integer >> 10 | UINT64_C(1) << 53 | 1) * 1000 + (uint64_t)(i % 3) - 1;
            exponent = -3;
        }
        (void)snprintf(text, sizeof text, "%llue%d", (unsigned long long)integer, exponent);
        double value = strtod(text, NULL);
        if (ls_number_scale(integer, exponent) != value) fail_msg("%s", text);

        // Few bits make ties.
        if (i % 3 == 0) value = ldexp((double)(integer % 100000 + 1), exponent);
        int precision = 1 + i % 17;
        ls_decimal rounded = ls_decimal_rounded(value, precision);
        (void)snprintf(text, sizeof text, "%#.*e", precision - 1, value);
        text[1] = text[0];
        assert_memory_equal(rounded.digits, text + 1, (size_t)rounded.count);
        assert_int_equal(strspn(text + 1 + rounded.count, "0"), precision - rounded.count);
        assert_int_equal(rounded.exponent, strtol(text + precision + 2, NULL, 10));
    }
}

TEST(small_integers_are_written_whole) {
    for (uint32_t value = 0; value < 100000000; value += 1 + value / 5000) {
        char written[8];
        char expected[16];
        (void)snprintf(expected, sizeof expected, "%u", (unsigned)value);
        assert_text(ls_text(written, (size_t)(ls_number_write_small(written, value) - written)), expected);
    }
}

// The values are go-jsonnet's, built with Go 1.26.
TEST(very_long_numbers_are_misread_as_in_go) {
    static const struct {
        const char *head;
        int zeros;
        const char *tail;
        double value;
    } rows[] = {
        {"1", 799, "e-799", 1.0},    // 800 digits are safe
        {"1", 900, "e-900", 1e-101}, // an exact quotient
        {"1", 900, "e-901", 0.1},    // an inexact one
        {"-0015", 900, ".5e-901", -1.5e-102},
        {"112589990684262425", 900, "e-902", 1.1258999068426242e-103}, // 55 bits, with a carry
        {"999", 900, "e-881", 9.99e-82},                               // a false tie
        {"9007199254740993", 900, "e-897", 9.007199254740993e+18},
        {"1", 899, "1e-596", 1e+203}, // the rounding is open
        {"3", 899, "1e-596", 3e+304},
        {"4", 1000, "e-600", 4e+199},  // an overflow
        {"1", 10000, "e-100000", 0.0}, // five digits of the exponent
        {"0.", 10000, "1e100010", 1.0},
    };
    for (size_t i = 0; i < LS_COUNT(rows); i++) {
        const char *text = test_format("%s%0*d%s", rows[i].head, rows[i].zeros, 0, rows[i].tail);
        double value = 0;
        assert_int_equal(ls_go_number_parse(ls_text_of(text), &value), strlen(text));
        if (value != rows[i].value) fail_msg("row %zu gives %.17g", i, value);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_number_is_read),
        cmocka_unit_test(a_distant_digit_breaks_a_tie),
        cmocka_unit_test(shortest_digits_are_ecmascripts),
        cmocka_unit_test(random_numbers_agree_with_the_c_library),
        cmocka_unit_test(wide_arithmetic_rounds_as_the_c_library),
        cmocka_unit_test(small_integers_are_written_whole),
        cmocka_unit_test(very_long_numbers_are_misread_as_in_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
