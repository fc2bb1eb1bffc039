// What texts mean. Each expected answer is go-jsonnet v0.21.0's.
#include "read.h"

#define assert_reads(input, json) assert_text(read_text(LS_TEXT(input), NULL).text, json)
#define assert_refuses(input, message) assert_reads(input, CONVERTING message)

TEST(block_collections) {
    assert_reads("a: 1\nb:\n  c: 2\n", "{\"a\": 1,\"b\": {\"c\": 2}}");
    assert_reads("a:\n- 1\n-\n- - 2\nb:", "{\"a\": [1,null,[2]],\"b\": null}");
    assert_reads("- a: 1\n  b: 2\n- ? c\n  : d\n  ? e", "[{\"a\": 1,\"b\": 2},{\"c\": \"d\",\"e\": null}]");
    assert_refuses("a:\n  b: 1\n c: 2", "yaml: line 2: did not find expected key");
    assert_refuses("- a\nb: 1", "yaml: line 1: did not find expected '-' indicator");
    assert_refuses("a: 1\nb\n", "yaml: line 3: could not find expected ':'");
    assert_refuses("a: b: c", "yaml: mapping values are not allowed in this context");
    assert_refuses("a: - b", "yaml: block sequence entries are not allowed in this context");
    assert_refuses("a: ? b", "yaml: mapping keys are not allowed in this context");
    assert_refuses("a:\n\t- b", "yaml: line 2: found character that cannot start any token");
    assert_reads("a:\tb", "{\"a\": \"b\"}");
    assert_refuses(": a", "yaml: did not find expected key");
    assert_refuses("a: @b", "yaml: found character that cannot start any token");
}

TEST(flow_collections) {
    assert_reads("[a, [b], {c: d},]", "[\"a\",[\"b\"],{\"c\": \"d\"}]");
    assert_reads("{a, b: , ? c, \"d\":e}", "{\"a\": null,\"b\": null,\"c\": null,\"d\": \"e\"}");
    assert_reads("[a: b, ? c : d]", "[{\"a\": \"b\"},{\"c\": \"d\"}]");
    assert_refuses("[a:b, c?]", "yaml: did not find expected ',' or ']'");
    assert_reads("{a:b}", "{\"a:b\": null}");
    assert_reads("[a b\n c]", "[\"a b c\"]");
    assert_refuses("[a, , b]", "yaml: did not find expected node content");
    assert_refuses("[a}", "yaml: did not find expected ',' or ']'");
    assert_refuses("{a: b]", "yaml: did not find expected ',' or '}'");
    assert_refuses("[- a]", "yaml: did not find expected node content");
    assert_refuses("[|]", "yaml: found character that cannot start any token");
    assert_refuses("[? , a]", "yaml: did not find expected ',' or ']'");
    assert_reads("[]: a", "[ ]");
    assert_reads("[? a]", "[{\"a\": null}]");
    assert_refuses("{? : a}", "unsupported map key of type: %!s(<nil>), key: <nil>, value: \"a\"");
}

TEST(plain_scalars) {
    assert_reads("a b  c # d", "\"a b  c\"");
    assert_reads("a#b: c:d", "{\"a#b\": \"c:d\"}");
    assert_reads("a\n b\n\n\n c", "\"a b\\n\\nc\"");
    assert_refuses("a:\n  b\n\tc", "yaml: line 3: found a tab character that violates indentation");
    assert_reads("a\u2028 b\302\205 c", "\"a\u2028b c\"");
    assert_reads("-a: ?b", "{\"-a\": \"?b\"}");
    assert_reads("a\n...\nb", "\"a\"");
}

TEST(quoted_scalars) {
    assert_reads("'a''b \\n'", "\"a'b \\\\n\"");
    assert_reads("'a  \n\n  b\n c'", "\"a\\nb c\"");
    assert_reads("\"\\0\\a\\b\\t\\n\\v\\f\\r\\e\\ \\\"\\'\\\\\"",
                 "\"\\u0000\\u0007\\b\\t\\n\\u000b\\f\\r\\u001b \\\"'\\\\\"");
    assert_reads("\"\\x41\\u00e9\\U0001F600\\N\"", "\"Aé😀\\u0085\"");
    assert_reads("\"a \\\n  b\"", "\"a b\"");
    assert_refuses("\"\\/\"", "yaml: found unknown escape character");
    assert_refuses("\"\\ud83d\"", "yaml: found invalid Unicode character escape code");
    assert_refuses("\"\\x4\"", "yaml: did not find expected hexdecimal number");
    assert_refuses("\"a\n... b\"", "yaml: line 2: found unexpected document indicator");
    assert_refuses("'a", "yaml: line 2: found unexpected end of stream");
}

TEST(block_scalars) {
    assert_reads("|\n a\n  b\n\n", "\"a\\n b\\n\"");
    assert_reads("|-\n a\n\n", "\"a\"");
    assert_reads("|+\n a\n\n", "\"a\\n\\n\"");
    assert_reads(">\n a\n b\n\n c\n  d\n e\n", "\"a b\\nc\\n d\\ne\\n\"");
    assert_reads("a: |2-\n    b\n", "{\"a\": \"  b\"}");
    assert_reads("a: |\nb: >+\n\n", "{\"a\": \"\",\"b\": \"\\n\"}");
    assert_reads("| # c\n a", "\"a\\n\"");
    assert_refuses("|0", "yaml: found an indentation indicator equal to 0");
    assert_refuses("| a", "yaml: did not find expected comment or line break");
    assert_refuses("|\n\ta", "yaml: line 2: found a tab character where an indentation space is expected");
}

TEST(words_and_numbers) {
    assert_reads("[y, Yes, ON, true, n, NO, Off, tRUE]", "[true,true,true,true,false,false,false,\"tRUE\"]");
    assert_reads("[~, null, Null, NULL, nULL, \"\"]", "[null,null,null,null,\"nULL\",\"\"]");
    assert_reads("[010, 0o17, 0x1F, 0b11, 0b-11, -0b11, 08, 1_0]", "[8,15,31,3,-3,-3,8,10]");
    assert_reads("[1., .5, 1e3, -0.0, 0.1, 1_0.5, ._5, .1_2]",
                 "[1,0.5,1000,-0,0.10000000000000001,10.5,\"._5\",0.12]");
    assert_reads("[1:30, 0x, 1e, 1e400, +, 2001-01-02]",
                 "[\"1:30\",\"0x\",\"1e\",\"1e400\",\"+\",\"2001-01-02\"]");
    assert_reads("[9223372036854775808, 0xFFFFFFFFFFFFFFFF]", "[9223372036854775808,18446744073709551616]");
    assert_reads("[0x10000000000000000, -9223372036854775809]",
                 "[\"0x10000000000000000\",-9223372036854775808]");
    assert_refuses(".inf", "json: unsupported value: +Inf");
    assert_refuses("[-.INF]", "json: unsupported value: -Inf");
    assert_refuses("a: .nan", "json: unsupported value: NaN");
}

TEST(keys_become_strings) {
    assert_reads("{1: a, 0x10: b, yes: c, -0.0: d}",
                 "{\"-0\": \"d\",\"1\": \"a\",\"16\": \"b\",\"true\": \"c\"}");
    assert_reads("{1.10: a, 1e6: b, 0.123456789: c, 1e-5: d}",
                 "{\"0.12345679\": \"c\",\"1.1\": \"a\",\"1e+06\": \"b\",\"1e-05\": \"d\"}");
    assert_reads("{1.5474250491067253e26: a, 0.000244140625: b}",
                 "{\"0.00024414063\": \"b\",\"1.5474251e+26\": \"a\"}");
    assert_refuses("? {0xFFFFFFFFFFFFFFFF: a, 0x8000000000000000: b}",
                   "yaml: invalid map key: map[interface {}]interface {}{0x8000000000000000:\"b\", "
                   "0xffffffffffffffff:\"a\"}");
    assert_reads("{.inf: a, -1e39: b, .nan: c}", "{\"-.inf\": \"b\",\".inf\": \"a\",\".nan\": \"c\"}");
    assert_reads("{a: 1, a: 2, 1: 3, 0x1: 4}", "{\"1\": 4,\"a\": 2}");
    assert_reads("{a: .inf, a: 1}", "{\"a\": 1}");
    assert_refuses("~: [1, 2.5, \"é\\e\", {b: ~, 1: true}]",
                   "unsupported map key of type: %!s(<nil>), key: <nil>, value: []interface {}{1, 2.5, "
                   "\"é\\x1b\", map[interface {}]interface {}{\"b\":interface {}(nil), 1:true}}");
    assert_refuses("18446744073709551615: a",
                   "unsupported map key of type: uint64, key: 0xffffffffffffffff, value: \"a\"");
    assert_refuses("? [a, {}]\n: b",
                   "yaml: invalid map key: []interface {}{\"a\", map[interface {}]interface {}{}}");
    assert_refuses("? {b: 1, a: 2}",
                   "yaml: invalid map key: map[interface {}]interface {}{\"a\":2, \"b\":1}");
}

TEST(anchors_and_merges) {
    assert_reads("[&a 1, *a, &a [2], *a]", "[1,1,[2],[2]]");
    assert_reads("&a a: *a", "{\"a\": \"a\"}");
    assert_reads("- &a\n- *a", "[null,null]");
    assert_refuses("*a", "yaml: unknown anchor 'a' referenced");
    assert_refuses("&a [*a]", "yaml: anchor 'a' value contains itself");
    assert_reads("&a &b c", "null");
    assert_refuses("& a", "yaml: did not find expected alphabetic or numeric character");
    assert_reads("{a: 1, <<: {a: 2, b: 2}, b: 3}", "{\"a\": 2,\"b\": 3}");
    assert_reads("{<<: [{a: 1}, {a: 2, b: 2}]}", "{\"a\": 1,\"b\": 2}");
    assert_reads("[&m {a: 1}, {<<: *m}]", "[{\"a\": 1},{\"a\": 1}]");
    assert_reads("{\"<<\": 1, ! \"<<\": {a: 1}}", "{\"<<\": 1,\"a\": 1}");
    assert_refuses("{<<: 1}", "yaml: map merge requires map or sequence of maps as the value");
    assert_refuses("[&s [], {<<: *s}]", "yaml: map merge requires map or sequence of maps as the value");
}

TEST(tags) {
    assert_reads("[!!str 1, !a 1, ! 1, !!int \"1\", !!float 1, !!null \"\"]", "[\"1\",\"1\",\"1\",1,1,null]");
    assert_reads("!!int [a]", "[\"a\"]");
    assert_refuses("!!int 1.5", "yaml: cannot decode !!float `1.5` as a !!int");
    assert_refuses("!!bool \"a\\nb\"", "yaml: cannot decode !!str `a\nb` as a !!bool");
    assert_reads("!<tag:yaml.org,2002:st%72> 1", "\"1\"");
    assert_reads("!!binary aGk=", "\"hi\"");
    assert_reads("!!binary /w==", "\"�\"");
    assert_refuses("!!binary aGk", "yaml: !!binary value contains invalid base64 data");
    assert_reads("!!timestamp 2024-2-29 1:2:3.5", "\"2024-2-29 1:2:3.5\"");
    assert_reads("!!timestamp 2001-01-02T03:04:05+01:00", "\"2001-01-02T03:04:05+01:00\"");
    assert_refuses("!!timestamp 2023-02-29", "yaml: cannot decode !!str `2023-02-29` as a !!timestamp");
    assert_refuses("!e!a b", "yaml: found undefined tag handle");
    assert_refuses("!<a b", "yaml: did not find the expected '>'");
    assert_refuses("!%C3 a", "yaml: did not find URI escaped octet");
    assert_refuses("!%80 a", "yaml: found an incorrect leading UTF-8 octet");
    assert_refuses("!%C3%41 a", "yaml: found an incorrect trailing UTF-8 octet");
    assert_refuses("!a{", "yaml: did not find expected whitespace or line break");
}

TEST(directives) {
    assert_reads("%YAML 1.1\n--- a", "\"a\"");
    assert_refuses("%YAML 1.2\n--- a", "yaml: found incompatible YAML document");
    assert_refuses("%YAML 1.1\n---\na", "yaml: line 1: did not find expected <document start>");
    assert_refuses("%YAML 1.1\n%YAML 1.1\n--- a", "yaml: line 1: found duplicate %YAML directive");
    assert_reads("%TAG !e! tag:yaml.org,2002:\n--- !e!int \"1\"", "1");
    assert_refuses("%TAG ! a\n%TAG ! b\n--- c", "yaml: line 1: found duplicate %TAG directive");
    assert_refuses("%TAG !e a", "yaml: did not find expected '!'");
    assert_refuses("%TAG e", "yaml: did not find expected '!'");
    assert_refuses("%TAG !e!", "yaml: did not find expected whitespace");
    assert_refuses("%YAML 1", "yaml: did not find expected digit or '.' character");
    assert_refuses("%YAML 1.", "yaml: did not find expected version number");
    assert_refuses("%YAML 100.1", "yaml: found extremely long version number");
    assert_refuses("%OTHER", "yaml: found unknown directive name");
    assert_refuses("%", "yaml: could not find expected directive name");
    assert_refuses("%A%", "yaml: found unexpected non-alphabetical character");
}

TEST(streams) {
    assert_reads("a\n---\nb", "[\"a\",\"b\"]");
    assert_reads("---\na", "[\"a\"]");
    assert_reads("---", "[null]");
    assert_reads("a\n--- \t\n---\n---\n", "[\"a\",null]");
    assert_reads("--- a\n--- b", "\"a\"");
    assert_reads("# c", "null");
    assert_refuses("\"a\n---\nb\"", "yaml: line 2: found unexpected end of stream");
    assert_refuses("a\n---\nb: [\n", "yaml: line 1: did not find expected node content");
    assert_reads("[a] b", "[\"a\"]");
    assert_refuses("[a]\n@", "yaml: line 2: found character that cannot start any token");
}

TEST(characters) {
    assert_reads("\uFEFFa: 1", "{\"a\": 1}");
    assert_reads("a: 1\r\nb: |\r\n  c\r\n", "{\"a\": 1,\"b\": \"c\\n\"}");
    assert_reads("a: 1\rb: 2", "{\"a\": 1,\"b\": 2}");
    assert_reads("é: [日本]", "{\"é\": [\"日本\"]}");
    assert_refuses("a: \001", "yaml: control characters are not allowed");
    assert_refuses("a: \uFFFF", "yaml: control characters are not allowed");
    assert_reads("\uFEFF\uFEFFa\nbc", "\"a bc\"");
}

// Go crashes on the first, and answers the others at random, mostly as here.
TEST(where_go_has_no_one_answer) {
    assert_reads("", "null");
    assert_reads("{'1': a, 1: b}", "{\"1\": \"b\"}");
    assert_reads("{1: b, '1': a}", "{\"1\": \"a\"}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_collections),
        cmocka_unit_test(flow_collections),
        cmocka_unit_test(plain_scalars),
        cmocka_unit_test(quoted_scalars),
        cmocka_unit_test(block_scalars),
        cmocka_unit_test(words_and_numbers),
        cmocka_unit_test(keys_become_strings),
        cmocka_unit_test(anchors_and_merges),
        cmocka_unit_test(tags),
        cmocka_unit_test(directives),
        cmocka_unit_test(streams),
        cmocka_unit_test(characters),
        cmocka_unit_test(where_go_has_no_one_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
