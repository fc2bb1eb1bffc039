// The built-in functions.
#include "rig.h"

#include <time.h>

#define GIVES(expression, json) CHECK(json, "{= json(" expression ") | raw}")
#define FAILS(expression, code) CHECK("RUNTIME_" #code " t:1:4", "{= " expression "}")

TEST(calls_are_checked_in_order) {
    FAILS("nope(1)", UNKNOWN_FUNCTION);
    FAILS("a.upper()", UNKNOWN_FUNCTION);
    FAILS("K::upper('a')", UNKNOWN_FUNCTION);
    FAILS("upper(1, 2)", ARITY);
    FAILS("min()", ARITY);
    FAILS("trim(1, 2, 3)", ARITY);
    FAILS("1 | upper", TYPE);
    FAILS("trim('a', null)", TYPE);
    FAILS("url([])", STRINGIFY);
    FAILS("floor('x')", TYPE);
    FAILS("join('a')", TYPE);
    FAILS("first(null)", TYPE);
    FAILS("keys('a')", TYPE);
}

TEST(encoding) {
    GIVES("['<>&\\u2028\\u2029\\u001f\\u007f/\\'']",
          "[\"\\u003c\\u003e\\u0026\\u2028\\u2029\\u001f\x7F/'\"]");
    GIVES("[url('aZ0-_.~ /\\u00e9'), url(1e21), str(null), str(true)]",
          "[\"aZ0-_.~%20%2F%C3%A9\",\"1e%2B21\",\"\",\"true\"]");
    CHECK("<br>\n&lt;\r<br>\n\rx<br>\n", "{= '\\n<\\r\\r\\n\\rx\\n' | escape | nl2br | raw}");
    GIVES("[type(x), type(true), type(1), type(raw('')), type([]), type([1 => 1])]",
          "[\"null\",\"bool\",\"number\",\"string\",\"list\",\"map\"]");
}

TEST(strings) {
    GIVES("[upper('a`{z\\u00e9'), lower('A@[Z')]", "[\"A`{Z\xC3\xA9\",\"a@[z\"]");
    GIVES("[trim(' \\t a b\\r\\n'), trim('  '), trim(' a ', ''), trim('\\u00e9\\u00e8a-c\\u00e9', "
          "'\\u00e9a-c')]",
          "[\"a b\",\"\",\" a \",\"\xC3\xA8\"]");
    GIVES("[replace('aaa', 'aa', 'b'), replace('ab', '', 'x'), replace('abab', 'b', '')]",
          "[\"ba\",\"ab\",\"aa\"]");
    GIVES("[split('', ','), split(',a,,', ','), split('a::b', '::')]",
          "[[\"\"],[\"\",\"a\",\"\",\"\"],[\"a\",\"b\"]]");
    FAILS("split('a', '')", TYPE);
    GIVES("[truncate('\\u00e9bc', 3), truncate('a\\u00e9c', 2.9), truncate('', -1, '!'), truncate('a', "
          "-0.5), truncate('a', 1e300)]",
          "[\"\xC3\xA9"
          "bc\",\"a\xC3\xA9...\",\"!\",\"...\",\"a\"]");
    GIVES("[contains('ab', 'b'), contains('a', 'b'), contains([1], '1'), starts_with('ab', 'a'), "
          "starts_with('a', 'ab'), ends_with('ab', ''), ends_with('ab', 'a')]",
          "[true,false,true,true,false,true,false]");
    FAILS("contains('1', 1)", TYPE);
}

TEST(collections) {
    GIVES("[length(null), length('a\\ud83d\\ude00'), length([1]), length(['a' => 1])]", "[0,2,1,1]");
    FAILS("length(1)", TYPE);
    GIVES("[keys([7, 8]), keys([1 => 2]), values([7]), values([1 => 2])]", "[[0,1],[\"1\"],[7],[2]]");
    GIVES("[first([]), last(''), first([1, 2]), last([1, 2]), first('\\u00e9a'), last('a\\u00e9')]",
          "[null,null,1,2,\"\xC3\xA9\",\"\xC3\xA9\"]");
    GIVES("[reverse([1, [2, 3]]), reverse('a\\u00e9'), reverse([])]", "[[[2,3],1],\"\xC3\xA9"
                                                                      "a\",[]]");
    GIVES("[slice([1, 2, 3], 1), slice([1, 2, 3], -9, 2), slice([1], 1), slice([1], 0, -1), slice([1, 2], "
          "-1.9, 1e300)]",
          "[[2,3],[1,2],[],[],[2]]");
    GIVES("[slice('a\\u00e9cd', 1, 2), slice('\\u00e9\\u00e9', -1), slice('\\u00e9', 1), slice('ab', 1e300)]",
          "[\"\xC3\xA9"
          "c\",\"\xC3\xA9\",\"\",\"\"]");
    GIVES("[join([]), join([1, null, true]), join(['a', 'b'], '')]", "[\"\",\"1,,true\",\"ab\"]");
    FAILS("join([[]])", STRINGIFY);
    GIVES("[range(1, 3), range(3, 1), range(3, '1', -2), range(0, 0.3, 0.1), range(1e308, -1e308)]",
          "[[1,2,3],[],[3,1],[0,0.1,0.2],[]]");
    FAILS("range(1, 2, 0)", TYPE);
    FAILS("range(0, 1.7976931348623157e308, 5.992310449541053e307)", TYPE);
    GIVES("[default(0, 1), default('0', 1)]", "[1,\"0\"]");
}

TEST(positions_count_code_points_of_any_width) {
    CHECK("", "{:l = []}{@ i = range(0, 40)}{:l = [...l, ['a', '\\u00e9', '\\u20ac', '\\ud83d\\ude00'][i * 5 "
              "% 11 % 4]]}{/}"
              "{@ i = range(0, 42)}{@ n = range(0, 42)}{? slice(join(l, ''), i, n) != join(slice(l, i, n), "
              "'')}{= i},{= n} {/}{/}{/}");
}

TEST(sorting) {
    GIVES("[sort([]), sort([10, 9, -1]), sort(['b', 'ab', 'B', 'a'])]",
          "[[],[-1,9,10],[\"B\",\"a\",\"ab\",\"b\"]]");
    CHECK("bdeac",
          "{@ v = sort([['a', [2]], ['b', [1]], ['c', [2]], ['d', [1]], ['e', [1]]], '1.0')}{= v.0}{/}");
    GIVES("sort([['' => 2], ['' => 1]], '')", "[{\"\":1},{\"\":2}]");
    CHECK("true", "{@ i = range(0, 996)}{:l = [...l ?? [], i * 389 % 997]}{/}{= sort(l) == range(0, 996)}");
    FAILS("sort([null])", TYPE);
    FAILS("sort([1, '2'])", TYPE);
    FAILS("sort([1], 'a')", TYPE);
}

TEST(numbers) {
    CHECK(
        "1.01 -3 0.00 1,000 0.10 1 0 0.000 123.4500",
        "{= number(1.005, 2)} {= number(-2.5)} {= number(-0.004, 2)} {= number(999.5)} {= number(0.095, 2)} "
        "{= number(0.5)} {= number(0.05)} {= number(0, 3)} {= number('123.45', 4.9)}");
    CHECK(
        "1 234 567::9 1,000,000,000,000,000,000,000 0.00000015 100.0",
        "{= number(1234567.89, 1, '::', ' ')} {= number(1e21)} {= number(1.5e-7, 8)} {= number(100.04, 1)}");
    GIVES("[round(1.005, 2), round(-2.5), round(-0.4), round(1e-300, 1e300), round(99.95, 1)]",
          "[1.01,-3,0,1e-300,100]");
    FAILS("round(1, -1)", TYPE);
    FAILS("number(1, -1)", TYPE);
    FAILS("number(1, 1e300)", LIMIT);
    GIVES("[floor(-1.5), ceil('-0.5'), abs(-2), num(true), min(3, 1, 2), max(1, 3, 2, 0, 0)]",
          "[-2,0,2,1,1,3]");
    FAILS("max(1, '2')", TYPE);
}

TEST(dates) {
    CHECK("1969 69 12 12 31 31 23 23 59 59 Wed Wednesday Dec December 3 3 -1 +00:00 Y\xC3\xA9",
          "{= date(-1.9, 'Y y m n d j H G i s D l M F N w U P \\\\Y\\u00e9\\\\')}");
    CHECK("0007 3 4 5 7 0|2023-03-03|",
          "{= date('0007-03-04T05:00:00', 'Y n j G N w')}|{= date('2023-02-31', 'Y-m-d')}|{= date(null, 1)}");
    CHECK("31 14:30 -09:30 34200 31 13:30 0",
          "{= date(0, 'd H:i P')} {= date('1970-01-01', 'U')} {= date('1970-01-01+01:00', 'd H:i')} {= "
          "date('1970-01-01 00:00:00Z', 'U')}",
          .environment = "{\"timezone\": \"-09:30\"}");
    CHECK("RUNTIME_TYPE t:1:4", "{= date(0, '')}", .environment = "{\"timezone\": \"UTC\"}");
    static const char *const bad[] = {"true",
                                      "'0'",
                                      "'2024-00-01'",
                                      "'2024-13-01'",
                                      "'2024-01-00'",
                                      "'2024-01-32'",
                                      "'2024-1-01'",
                                      "'2024-01-01T'",
                                      "'2024-01-01 24:00:00'",
                                      "'2024-01-01 00:60:00'",
                                      "'2024-01-01 00:00'",
                                      "'2024-01-01+24:00'",
                                      "'2024-01-01+01:00 '",
                                      "253402300800",
                                      "-62167219201",
                                      "1e300"};
    for (size_t i = 0; i < LS_COUNT(bad); i++)
        CHECK("RUNTIME_TYPE t:1:4", test_format("{= date(%s, '')}", bad[i]));
    FAILS("date(0, 1)", TYPE);
}

TEST(the_calendar_agrees_with_the_c_library) {
    for (time_t at = -62167219200; at < 253402300800; at += 2718281828 / 7) {
        struct tm parts;
        gmtime_r(&at, &parts);
        const char *text =
            test_format("%04d-%02d-%02d %02d:%02d:%02d", parts.tm_year + 1900, parts.tm_mon + 1,
                        parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
        CHECK(test_format("%s %d %lld", text, parts.tm_wday, (long long)at),
              test_format("{= date(%lld, 'Y-m-d H:i:s w')} {= date('%s', 'U')}", (long long)at, text));
    }
}

TEST(now_is_the_clock_by_default) {
    CHECK("true", test_format("{= abs(now() - %lld) < 600}", (long long)time(NULL)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_are_checked_in_order),
        cmocka_unit_test(encoding),
        cmocka_unit_test(strings),
        cmocka_unit_test(collections),
        cmocka_unit_test(positions_count_code_points_of_any_width),
        cmocka_unit_test(sorting),
        cmocka_unit_test(numbers),
        cmocka_unit_test(dates),
        cmocka_unit_test(the_calendar_agrees_with_the_c_library),
        cmocka_unit_test(now_is_the_clock_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
