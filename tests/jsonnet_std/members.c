// What each member of std gives, with the emphasis on go-jsonnet's quirks. Every expected text is Go's,
// except where a test says that Go crashes.
#include "check.h"

TEST(numbers) {
    gives("[std.abs(0), std.abs(-2), std.sign(-0.5), std.max(1, 2), std.min(1, 2), std.clamp(5, 0, 3), "
          "std.clamp('a', 'b', error 'x')]",
          "[-0, 2, -1, 2, 1, 3, \"b\"]");
    gives("[std.round(-2.5), std.ceil(-0.5), std.floor(1.5), std.mantissa(12), std.exponent(12), "
          "std.exponent(5e-324), std.modulo(-7, 3), std.mod(7, 4)]",
          "[-3, -0, 1, 0.75, 4, -1073, -1, 3]");
    gives("[std.isEven(2.5), std.isOdd(-3), std.isInteger(1e300), std.isDecimal(0.5), std.xor(true, false), "
          "std.xnor(true, false)]",
          "[true, true, true, true, true, false]");
    gives("[std.sin(1), std.cos(2), std.tan(3), std.sin(1e22), std.cos(1e300), std.tan(-1e10)]",
          "[0.8414709848078965, -0.41614683654714241, -0.1425465430742778, -0.85220084976718891, "
          "-0.57538611195754907, 0.55834963781124192]");
    gives("[std.asin(0.9), std.acos(0.3), std.atan(7), std.atan(1), std.atan2(-1, -2), std.hypot(3.3, 4.4)]",
          "[1.1197695149986342, 1.266103672779499, 1.4288992721907325, 0.78539816339744828, "
          "-2.677945044588987, 5.5]");
    gives("[std.exp(1), std.exp(-745), std.log(10), std.log2(10), std.log10(1000), std.pow(2, 0.3), "
          "std.pow(1.1, -70), std.sqrt(2)]",
          "[2.7182818284590451, 4.9406564584124654e-324, 2.3025850929940459, 3.3219280948873626, "
          "2.9999999999999996, 1.2311444133449163, 0.0012662283676946804, 1.4142135623730951]");
    gives("[std.deg2rad(90), std.rad2deg(1), std.avg([1, 2]), std.sum([1e308, 1e308])]",
          "[1.5707963267948966, 57.295779513082323, 1.5, +Inf]");
    fails("std.exp(710)", "Overflow");
    fails("std.log(-1)", "Not a number");
    fails("std.clamp(0, 1, error 'forced') tailstrict", "forced");
    fails("std.avg([])", "Cannot calculate average of an empty array.");
    fails("std.max('a', error 'unused')", "std.max first param expected number, got string");
}

TEST(comparing) {
    gives("[std.__compare([1, [2]], [1, [3]]), std.__array_less([1], [1, 0]), std.__array_greater([], []), "
          "std.__array_less_or_equal('a', 'a'), std.__array_greater_or_equal([1], [2])]",
          "[-1, true, false, true, false]");
    fails("std.__compare(1, 'a')", "Comparison requires matching types. Got number and string");
    fails("std.__compare({}, {})", "Values of type object are not comparable.");
    fails("std.primitiveEquals([], [])", "primitiveEquals operates on primitive types, got array");
    fails("std.assertEqual('a\\n', { a: [] })", "Assertion failed. \"a\\n\" != {\"a\": [ ]}");
}

TEST(strings) {
    gives("[std.substr('héllo', 1, 3), std.substr('a', 5, 1), std.startsWith('éa', 'é'), std.endsWith('a', "
          "'ba'), std.startsWith([], 'a'), std.isEmpty('')]",
          "[\"éll\", \"\", true, false, false, true]");
    fails("std.substr('a', 0.5, 1)", "substr second parameter should be an integer, got 0.500000");
    fails("std.substr('a', 0, -1)", "substr third parameter should be greater than zero, got -1");
    fails("std.startsWith([1], [1])", "substr first parameter should be a string, got array");
    gives("[std.split('a,,b', ','), std.splitLimit('a::b::c', '::', 1), std.splitLimitR('aaa', 'aa', -1), "
          "std.splitLimitR('a,b,c', ',', 1)]",
          "[[\"a\", \"\", \"b\"], [\"a\", \"b::c\"], [\"a\", \"\"], [\"a,b\", \"c\"]]");
    fails("std.split('a', '')", "std.split second parameter must have length 1 or greater, got 0");
    fails("std.splitLimitR('a', 'a', -2)",
          "std.splitLimitR third parameter should be -1 or non-negative, got -2");
    gives("[std.findSubstr('éé', 'aééé'), std.findSubstr('', 'a'), std.member('abc', ''), "
          "std.strReplace('aaa', 'aa', 'é')]",
          "[[1, 2], [ ], true, \"éa\"]");
    gives("[std.stripChars('éaxaé', 'aé'), std.lstripChars('aab', ['a']), std.rstripChars('', 1), "
          "std.trim('\\u2003 a\\u200b\\u0085')]",
          "[\"x\", \"b\", \"\", \"a\342\200\213\"]");
    gives("[std.asciiUpper('aé{z'), std.asciiLower(['A', 'É']), std.equalsIgnoreCase('ſK', 'Sk'), "
          "std.equalsIgnoreCase('ß', 'ss')]",
          "[\"Aé{Z\", \"aÉ\", true, false]");
    gives("[std.char(233.9), std.char(55296), std.codepoint('😀'), std.stringChars('aé'), "
          "std.resolvePath('a/b', 'c'), std.resolvePath('a/b', null)]",
          "[\"é\", \"�\", 128512, [\"a\", \"é\"], \"a/c\", \"a\"]");
    fails("std.char(1114112)", "Invalid unicode codepoint, got 1.114112e+06");
    gives("[std.escapeStringBash(\"it's\"), std.escapeStringDollars('$a'), std.escapeStringXML(['<&>', "
          "\"'\"]), std.escapeStringPython('\\u007f')]",
          "[\"'it'\\\"'\\\"'s'\", \"$$a\", \"[&quot;&lt;&amp;&gt;&quot;, &quot;&apos;&quot;]\", "
          "\"\\\"\\\\u007f\\\"\"]");
}

TEST(encodings) {
    gives("[std.base64('é'), std.base64([0, 255, 1]), std.base64Decode('w6k='), "
          "std.base64DecodeBytes('QR\\n\\n\\r\\n=='), std.encodeUTF8('é'), std.decodeUTF8([97, 240, 159])]",
          "[\"w6k=\", \"AP8B\", \"é\", [65], [195, 169], \"a��\"]");
    fails("std.base64('€')",
          "base64 encountered invalid codepoint value in the array (must be 0 <= X <= 255), got 8364");
    fails("std.base64([0.5])", "base64 encountered a non-integer value in the array, got number");
    fails("std.base64Decode('QQ=A')", "failed to decode: illegal base64 data at input byte 2");
    fails("std.base64Decode('QQ==QQ==')", "failed to decode: illegal base64 data at input byte 4");
    fails("std.base64Decode('QQ\\n\\n')", "failed to decode: illegal base64 data at input byte 2");
    fails("std.base64Decode('abc')",
          "input string appears not to be a base64 encoded string. Wrong length found (3)");
    gives("[std.md5('é'), std.sha1(''), std.sha256('a')[:16], std.sha512('a')[:16], std.sha3('a')[:16]]",
          "[\"66ddcd97cfdeabb2f6fb8a999b4bc76f\", \"da39a3ee5e6b4b0d3255bfef95601890afd80709\", "
          "\"ca978112ca1bbdca\", \"1f40fc92da241694\", \"697f2d856172cb83\"]");
}

TEST(parsing) {
    gives("[std.parseInt('+12'), std.parseInt('-9223372036854775808'), std.parseHex('fF:'), "
          "std.parseOctal('17')]",
          "[12, -9223372036854775808, 4090, 15]");
    fails("std.parseInt('9223372036854775808')", "9223372036854775808 is not a base 10 integer");
    fails("std.parseOctal('8')", "8 is not a base 8 integer");
    fails("std.parseHex('')", "Not hexadecimal: \"\"");
    gives("std.parseJson(@' {\"a\": [1e2, -0, null, true, {}], \"b\": 1, \"b\": "
          "\"\\ud83d\\ude00\\ud800\\u0041\\n\"} ')",
          "{\"a\": [100, -0, null, true, { }], \"b\": \"😀�A\\n\"}");
    fails("std.parseJson('[1,]')",
          "failed to parse JSON: invalid character ']' looking for beginning of value");
    fails("std.parseJson('tru')",
          "failed to parse JSON: invalid character ' ' in literal true (expecting 'e')");
    fails("std.parseJson('{\"a\" é')", "failed to parse JSON: invalid character 'Ã' after object key");
    fails("std.parseJson('\"a')", "failed to parse JSON: unexpected end of JSON input");
    fails("std.parseJson('[1e999]')",
          "failed to parse JSON: json: cannot unmarshal number 1e999 into Go value of type float64");
    fails("std.parseJson('[1e999] 1')", "failed to parse JSON: invalid character '1' after top-level value");
    gives("std.length(std.parseJson(std.repeat('[', 10000) + std.repeat(']', 10000)))", "1");
    fails("std.parseJson(std.repeat('[', 10001))",
          "failed to parse JSON: invalid character '[' exceeded max depth");
    gives("std.parseYaml('a: &x [yes, 0x1F, ~]\\nb: *x\\n---\\nc')",
          "[{\"a\": [true, 31, null], \"b\": [true, 31, null]}, \"c\"]");
    fails("std.parseYaml('a: [')", "failed to parse YAML: error converting YAML to JSON: yaml: line 1: did "
                                   "not find expected node content");
}

TEST(arrays) {
    gives("[std.range(2, 1), std.makeArray(-1, std.id), std.repeat([1, 2], 2), std.repeat('é', 2), "
          "std.reverse([1, 2])]",
          "[[ ], [ ], [1, 2, 1, 2], \"éé\", [2, 1]]");
    gives("[[0, 1, 2, 3][-3:], 'aébc'[1:-1], [0, 1, 2][0.5:2.2:0.7], 'aébc'[::2], [1][3:]]",
          "[[1, 2, 3], \"éb\", [0, 1, 1], \"ab\", [ ]]");
    fails("[1, 2][-1::-1]", "got [1:2:-1] but negative steps are not supported");
    fails("[1][::0]", "got 0 but step must be greater than 0");
    gives("[std.length(std.map(function(x) error 'x', [1])), std.map(std.codepoint, 'aé'), "
          "std.mapWithIndex(function(i, x) i + x, 'ab')]",
          "[1, [97, 233], [\"0a\", \"1b\"]]");
    gives("[std.filterMap(std.isNumber, function(x) -x, [1, 'a']), std.flatMap(function(c) c + c, 'ab'), "
          "std.flatMap(function(x) [x, x], [1])]",
          "[[-1], \"aabb\", [1, 1]]");
    gives("[std.foldl(function(a, x) a + x, 'ab', '-'), std.foldr(function(x, a) a + x, 'ab', '-'), "
          "std.all([false, 1]), std.any([false, true])]",
          "[\"-ab\", \"-ba\", false, true]");
    fails("std.any([[1]])", "element \"[1]\" of type array is not a boolean");
    gives("[std.join([0], [[1], null, [2]]), std.join('-', [null, 'a', 'b']), std.lines(['a', null]), "
          "std.deepJoin([['a'], 'b'])]",
          "[[1, 0, 2], \"a-b\", \"a\\n\", \"ab\"]");
    gives("[std.flattenArrays([[1], 'a', [2]]), std.flattenDeepArray([[1, [2]], 3]), std.count([1, 1], 1), "
          "std.find(1, [1, 0, 1]), std.contains([[]], [])]",
          "[\"[1]a[2]\", [1, 2, 3], 2, [0, 2], true]");
    gives("local a = [1, 2, 3]; [std.removeAt(a, 0), a, std.remove([1, 2], 2), std.remove([1], 2)]",
          "[[2, 3], [2, 3, 3], [1], [1]]");
    gives("local a = [1, 2, 3], parts = [a[:2], a[::2], std.stringChars(a), std.setDiff(a, [2]), a + []];"
          "[std.length(std.flattenArrays(parts)), std.remove(a, 1), parts]",
          "[12, [2, 3], [[2, 3], [2, 3], [2, 3, 3], [2, 3], [1, 2, 3]]]");
}

TEST(sets) {
    gives("[std.sort([3, 0, -0, -1]), std.sort(['prefix-long-b', 'prefix-long-a', 'prefix']), std.sort([[2], "
          "[1, 0], [1]]), std.sort([3, 2, 1], function(x) x % 2)]",
          "[[-1, 0, -0, 3], [\"prefix\", \"prefix-long-a\", \"prefix-long-b\"], [[1], [1, 0], [2]], [2, 3, "
          "1]]");
    gives("local a = [x * 37 % 101 for x in std.range(0, 100)]; [std.sort(a, f) == std.range(0, 100) for f "
          "in [std.id, function(x) [x], function(x) '%012d' % x]]",
          "[true, true, true]");
    fails("std.sort([1, 'a'])", "Unexpected type number, expected string");
    fails("std.sort(std.range(1, 20) + std.stringChars('abc'))", "Unexpected type number, expected string");
    gives("[std.uniq('aab'), std.set([2, 1, 2]), std.setUnion([1, 3], [2, 3]), std.setInter([1, 3], [2, 3]), "
          "std.setDiff([1, 3, 4], [2, 3])]",
          "[[\"a\", \"b\"], [1, 2], [1, 2, 3], [3], [1, 4]]");
    gives("local s = std.range(1, 20) + [5, 30, 25, 'a']; [std.setMember(x, s) for x in [30, 25, 5, 5.5, 30, "
          "0]]",
          "[true, false, true, false, true, false]");
    fails("local s = std.range(1, 20) + ['a']; [std.setMember(x, s) for x in [20, 21]]",
          "Unexpected type string, expected number");
    gives("local s = std.range(1, 20); [std.setMember(20, s, function(x) x * k) for k in [1, -1, 1]]",
          "[true, false, true]");
    gives("[std.setMember(1, [2, 1]), std.setMember(2, [1, 2, error 'unused']), std.setUnion('ac', 'bd')]",
          "[false, true, \"[\\\"a\\\", \\\"b\\\", \\\"c\\\"]d\"]");
    gives("[std.minArray([2, 1]), std.maxArray(['a', 'bb', 'cc'], std.length), std.minArray([], onEmpty=0)]",
          "[1, \"bb\", 0]");
    fails("std.maxArray([])", "Expected at least one element in array. Got none");
}

TEST(objects) {
    gives("local o = { a: 1, b:: 2 }; [std.objectValues(o), std.objectKeysValuesAll(o), std.get(o, 'b'), "
          "std.get(o, 'b', 0, false), std.objectHas(o, 'b')]",
          "[[1], [{\"key\": \"a\", \"value\": 1}, {\"key\": \"b\", \"value\": 2}], 2, 0, false]");
    gives("[std.mapWithKey(function(k, v) k + v, { a: 1 }), std.objectRemoveKey({ a: 1, b: 2 }, 'a'), "
          "std.prune({ a: [null, {}], b: [0, []] })]",
          "[{\"a\": \"a1\"}, {\"b\": 2}, {\"b\": [0]}]");
    gives("[std.mergePatch({ a: { b: 1, c: 2 }, d: 3, e: 4 }, { a: { b: null }, d: null, f: { g: null } }), "
          "std.mergePatch(error 'unused', 1)]",
          "[{\"a\": {\"c\": 2}, \"e\": 4, \"f\": { }}, 1]");
    fails("std.mergePatch({ a: error 'evaluated' }, { a: 1 })", "evaluated");
}

TEST(formatting) {
    gives("'%5s|%-5s|%c%c|%%|%3%' % ['é', [], 233, 'a']", "    é|[ ]  |éa|%|  %");
    gives("'%d|%+i|% u|%05d|%.3d|%#o|%#06X|%x|%ld' % [-0.5, 1, 1, -12, 1, 8, 255, -0.5, 1e23]",
          "0|+1| 1|-0012|001|010|0X00FF|-1|100000000000000000000002");
    gives("'%.2f|%08.1f|%#.0f|%f|%e|%.0E|%10.1e' % [1.005, -2.55, 1, 1e21, 1000, 25, 1e-100]",
          "1.00|-00002.6|1.|1000000000000000000000.555072|10.000000e+02|3E+01|  1.0e-100");
    gives("'%g|%g|%#g|%G|%.0g|%.1g|%g' % [1e5, 1e6, 1.5, 1e-5, 15, 0, 0.0001234567]",
          "100000|1000000|1.50000|1E-05|6e+01|0|0.00012");
    fails("std.format([[error 'first'], error 'second'], [])", "first");
    fails("std.format(['%', 'a', error 'unread'], [])", "Unrecognised conversion type: a");
    fails("std.format(['%', '(', [error 'unread'], error 'key'], {})", "key");
    gives("['%*.*f' % [6, 1, 2], '%(a)s%(b)03d' % { a: 1, b:: 2 }, std.format(['a', '%', 's', 1], 'b')]",
          "[\"   2.0\", \"1002\", \"ab1\"]");
    fails("'%d %z' % [error 'unused']", "Unrecognised conversion type: z");
    fails("'%(a' % {}", "Truncated format code.");
    fails("('%' + std.repeat('4', 310) + 'g') % []", "Overflow");
    fails("('%.' + std.repeat('4', 310) + 's') % 1", "Overflow");
    fails("('%(a).' + std.repeat('4', 310) + 'd') % { a: 1 }", "Overflow");
    gives("('%(a).' + std.repeat('4', 310) + 's') % { a: 1 }", "1");
    fails("'%s' % []", "Not enough values to format: 0, expected more than 0");
    fails("'%*s' % []", "Not enough values to format: 0, expected at least 0");
    fails("'%%' % 1", "Too many values to format: 1, expected 0");
    fails("'%s' % {}", "Mapping keys required.");
    fails("'%(a)*s' % { a: 1 }", "Cannot use * field width with object.");
    fails("'%(a)d' % { a: 'x' }", "Format required number at a, got string");
    fails("'%c' % 'ab'", "%c expected 1-sized string got: 2");
    fails("'%.400f' % 1", "Overflow");
    fails("'%300s' % 1", "max stack frames exceeded.");
    fails("[] % 1", "Operator % cannot be used on types array and number.");
}

TEST(manifests) {
    gives("[std.manifestJson({ a: [], b: [1e21, 0.1] }), std.manifestJsonMinified({ '\\u2028\\u0001': "
          "'\\u007f\\b' }), std.manifestJsonEx([{}], '_', '|')]",
          "[\"{\\n    \\\"a\\\": [\\n\\n    ],\\n    \\\"b\\\": [\\n        1000000000000000000000,\\n       "
          " 0.1\\n    ]\\n}\", \"{\\\"\\\\u2028\\\\u0001\\\":\\\"\\u007f\\\\b\\\"}\", \"[|_{||_}|]\"]");
    fails("std.manifestJson({ a: [0, std.id] })", "tried to manifest function at [a 1]");
    gives("std.manifestYamlDoc({ a: [[1], { b: 'x\\ny\\n', c: {} }, []], d: { e: null }, f: std.id })",
          "\"a\":\n-\n  - 1\n- \"b\": |\n    x\n    y\n  \"c\": {}\n- []\n\"d\":\n  \"e\": null\n\"f\": ");
    gives("std.manifestYamlDoc({ [k]: 0 for k in ['a/b', 'No', '1-2-3', '0b1', 'box0xf', '1_0', '1_', "
          "'1e999', '0X1p2', '-.5e-1', '0X1'] }, quote_keys=false)",
          "\"-.5e-1\": 0\n0X1: 0\n\"0X1p2\": 0\n\"0b1\": 0\n\"1-2-3\": 0\n1_: 0\n\"1_0\": 0\n1e999: "
          "0\n\"No\": 0\na/b: 0\n\"box0xf\": 0");
    gives("std.manifestYamlDoc({ a: [1, error 'dropped'] }, true)", "\"a\":\n  - 1\n  ");
    gives("[std.manifestYamlStream([1, [2]]), std.manifestYamlStream([], c_document_end=false)]",
          "[\"---\\n1\\n---\\n- 2\\n...\\n\", \"---\\n\\n\"]");
    gives("std.manifestToml({ a: { 'b c': [{ d: [1, { e: [] }] }, {}] }, '': 'x', z: true })",
          "'' = \"x\"\nz = true\n\n[a]\n\n\n  [[a.\"b c\"]]\n    d = [\n      1,\n      { e = [] }\n    "
          "]\n\n  [[a.\"b c\"]]");
    fails("std.manifestToml({ a: [{ b: [null] }] })", "Tried to manifest \"null\" at [a 0 b 0]");
    gives("std.manifestIni({ main: { a: [1, 'b'] }, sections: { s: { c: {} } } })",
          "a = 1\na = b\n[s]\nc = { }\n");
    gives("[std.manifestPython({ a: [true, null, 0.5, 'b'] }), std.manifestPythonVars({ a: false })]",
          "[\"{\\\"a\\\": [True, None, 0.5, \\\"b\\\"]}\", \"a = False\\n\"]");
    gives("std.manifestYamlDoc({ a: [std.toString({ x: self })] })", "\"a\":\n");
    fails("std.manifestPython(std.id)", "cannot manifest function");
    gives("std.manifestXmlJsonml(['a', { b: 1 }, 'c', ['d']])", "<a b=\"1\">c<d></d></a>");
}

TEST(where_go_crashes) {
    gives("std.range(5, 1)", "[ ]");
    gives("std.substr('abc', 1e300, 1)", "");
    gives("std.parseYaml('')", "null");
    fails("std.removeAt([1, 2], 7)", "Index 7 out of bounds, not within [0, 2)");
    fails("std.removeAt([1, 2], -1)", "Index -1 out of bounds, not within [0, 2)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers),   cmocka_unit_test(comparing),        cmocka_unit_test(strings),
        cmocka_unit_test(encodings), cmocka_unit_test(parsing),          cmocka_unit_test(arrays),
        cmocka_unit_test(sets),      cmocka_unit_test(objects),          cmocka_unit_test(formatting),
        cmocka_unit_test(manifests), cmocka_unit_test(where_go_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
