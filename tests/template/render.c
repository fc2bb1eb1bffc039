// Values, operators and statements.
#include "rig.h"

TEST(values_as_text) {
    CHECK("|true|false|0|-12|0.1|100000000000000000000|1e+21|0.000001|-1.5e-7|9007199254740992",
          "{= null}|{= true}|{= false}|{= -0}|{= -12}|{= 0.1}|{= 1e20}|{= 1e21}|{= 1e-6}|{= -15e-8}|{= "
          "9007199254740992}");
    CHECK("RUNTIME_STRINGIFY t:1:5", "{= ([])}");
}

TEST(escaping) {
    CHECK("&amp;amp;&lt;&gt;&quot;&#39;", "{= s}", .data = "{\"s\": \"&amp;<>\\\"'\"}");
    // Each character at each place in a word, and across the pieces that long text is cut into.
    static const char *const pairs[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\\u0022", "&quot;"}, {"\\'", "&#39;"}};
    for (size_t i = 0; i < LS_COUNT(pairs); i++)
        for (size_t place = 1010; place < 1034; place++)
            CHECK(repeat("", "=", place, test_format("%s#%%!;?\xC2\xA6\xC2\xBC", pairs[i][1])),
                  repeat("{= '", "=", place, test_format("%s#%%!;?\xC2\xA6\xC2\xBC'}", pairs[i][0])));
}

TEST(the_safe_mark_survives_only_being_passed_along) {
    CHECK("<<<<<<<",
          "{:s = raw('<')}{= s}{= x ?? s}{= default(0, s)}{= first(sort([s]))}{= values([0 => s]).0}{@ v = "
          "[s]}{= v}{/}{# ./b s}",
          .files = {"b", "{= s}"});
    CHECK("&lt;&lt;&lt;&lt;&lt;&lt;&amp;lt;", "{:s = raw('<')}{= s + ''}{= str(s)}{= first(s)}{= trim(s)}{= "
                                              "keys([s => 0]).0}{= truncate(s, 5)}{= escape(escape(s))}");
    CHECK("aaaa&lt;", "{:s = raw('aa' + 'aa')}{= s + '<'}");
}

TEST(lookup) {
    const char *data = "{\"l\": [5, 6], \"m\": {\"1\": \"a\", \"01\": \"b\", \"1e+21\": \"c\", \"a key "
                       "longer than a word\": \"d\"}}";
    CHECK("6 6 6 5 a a b c d",
          "{= l.1} {= l[1]} {= l['1']} {= l[-0]} {= m.1} {= m[1]} {= m.01} {= m[1e21]} {= m['a key longer "
          "than a word']}",
          .data = data);
    CHECK("",
          "{= l.01}{= l.2}{= l[2]}{= l[-1]}{= l[0.5]}{= l.x}{= l['']}{= l[true]}{= l.99999999999999999999}{= "
          "m[null]}{= m.x.y}{= 'ab'.0}{= 1[0]}",
          .data = data);
    CHECK("|1", "{:l = null}{= l}|{= (m).index_ ?? 1}", .data = data);
}

TEST(large_maps) {
    CHECK("[9,12,\"a\",\"l\",null]", "{= json([m.a, length(m), keys(m).0, last(keys(m)), m.z]) | raw}",
          .data = "{\"m\": "
                  "{\"a\":1,\"b\":2,\"c\":3,\"d\":4,\"e\":5,\"f\":6,\"g\":7,\"h\":8,\"a\":9,\"i\":0,\"j\":0,"
                  "\"k\":0,\"l\":0}}");
    CHECK("40 39 true", "{@ i = range(0, 39)}{:m = [...m ?? ['0' => 0], i => i]}{/}{= length(m)} {= m.39} {= "
                        "[...m, 5 => '5'] == m}");
    CHECK("1 9", "{:m = [0=>1, 0=>2, 0=>3, 0=>4, 0=>5, 0=>6, 0=>7, 0=>8, 0=>9]}{= length(m)} {= m.0}");
}

TEST(arithmetic) {
    CHECK("23 2 6 0.5 -1 1 -3 2", "{= 2 + '3'} {= true + null + 1} {= ' 2\\n' * '+3.'} {= '.5e0' / 1} {= -7 "
                                  "% 3} {= 7 % -3} {= -'3'} {= 1e20 % 7}");
    CHECK("RUNTIME_STRINGIFY t:1:4", "{= 1 + []}");
    CHECK("RUNTIME_DIV_ZERO t:1:4", "{= 'x' / null}");
    CHECK("RUNTIME_DIV_ZERO t:1:4", "{= 1 % 0}");
    static const char *const mistyped[] = {"'x' % 0",   "0.5 % 0", "1e20 % 0.5", "'' - 1",   "1 * '1e999'",
                                           "1 - '0x1'", "-[]",     "1e308 * 10", "1 in null"};
    for (size_t i = 0; i < LS_COUNT(mistyped); i++)
        CHECK("RUNTIME_TYPE t:1:4", test_format("{= %s}", mistyped[i]));
}

TEST(comparison_and_logic) {
    static const char *const truths[] = {"1 == ' 1.0'",
                                         "'1' != '1.0'",
                                         "null == null",
                                         "null != false",
                                         "true == true",
                                         "0 != ''",
                                         "1 !== '1'",
                                         "1 !== 2",
                                         "[1] === ['1']",
                                         "['a' => 1, 'b' => 2] == ['b' => 2, 'a' => 1]",
                                         "['a' => 1] != ['b' => 1]",
                                         "['a' => 1] != ['a' => 2]",
                                         "[] != [1]",
                                         "[1] != [2]",
                                         "raw('a') === 'a'",
                                         "'a' < 'ab'",
                                         "'\\uffff' < '\\ud800\\udc00'",
                                         "2 <= 2",
                                         "2 >= 2",
                                         "!(2 > 2)",
                                         "3 > 2",
                                         "'1' in [0, 1]",
                                         "!(2 in [])",
                                         "1 in ['1' => null]",
                                         "null in ''",
                                         "1 in '212'",
                                         "'0' && ' '",
                                         "!('' || [] || 0 || -0 || null)",
                                         "1 || f()",
                                         "!(0 && f())"};
    for (size_t i = 0; i < LS_COUNT(truths); i++) CHECK("true", test_format("{= %s}", truths[i]));
    CHECK("RUNTIME_COMPARE t:1:4", "{= 1 < '2'}");
    CHECK("RUNTIME_COMPARE t:1:4", "{= null <= null}");
    CHECK("RUNTIME_STRINGIFY t:1:4", "{= [] in 'a'}");
}

TEST(the_first_error_is_the_leftmost) {
    static const char *const forms[] = {"!X",     "X + X",     "1 + X",    "X ? 1 : 2", "X.a",
                                        "X[X]",   "a[X]",      "f(1, X)",  "X.m()",     "[X]",
                                        "[...X]", "[1, ...X]", "[X => X]", "[1 => X]",  "[...X, 1 => 1]"};
    for (size_t i = 0; i < LS_COUNT(forms); i++) {
        int before = (int)strcspn(forms[i], "X");
        CHECK(test_format("RUNTIME_UNKNOWN_LOOP t:1:%d", before + 4),
              test_format("{= %.*sv.key_%s}", before, forms[i], forms[i] + before + 1));
    }
}

TEST(literals) {
    CHECK("[1,2,3,4] {\"b\":3,\"1\":2,\"\":4}", "{= json([...[1], 2, ...[3, 4], ...[],])} {= raw(json(['b' "
                                                "=> 1, ...[1 => 2, 'b' => 3], null => 4]))}");
    CHECK("RUNTIME_TYPE t:1:5", "{= [...null]}");
    CHECK("RUNTIME_TYPE t:1:13", "{= [1 => 2, ...[]]}");
    CHECK("RUNTIME_STRINGIFY t:1:5", "{= [[] => f()]}");
}

TEST(branches_and_loops) {
    CHECK("b|c|", "{? 0}a{:? 1}b{:? f()}{:}c{/}|{? 0}{:? 0}{:}c{/}|{? 0}a{/}");
    CHECK("0a1truefalse2 1b2falsetrue2 ", "{@ v = ['a' => 1, 'b' => 2]}{:v = 9}{= v.index_}{= v.key_}{= "
                                          "v.value_}{= v.first_}{= v.last_}{= v.size_} {:}x{/}");
    CHECK("none|", "{@ v = null}x{:}none{/}|{@ v = []}x{/}");
    CHECK("a0:1 a0:2 d|3|k",
          "{@ v = [1, 2]}{@ v = ['a']}{= v}{= v.key_}{/}:{= v.value_} {:n += v}{/}{= v}|{= n}|{:v = 'k'}{@ v "
          "= [1]}{/}{= v}",
          .data = "{\"v\": \"d\"}");
    CHECK("51 4 2 0",
          "{:s = '5'}{:s++}{= s} {:n = 5}{:n--}{= n} {:n /= 1 + 1}{= n} {:n *= 3}{:n -= 2}{:n %= 4}{= n}");
    CHECK("RUNTIME_TYPE t:1:1", "{@ v = 'ab'}{/}");
    CHECK("RUNTIME_UNKNOWN_LOOP t:1:17", "{@ v = []}{:}{= v.size_}{/}");
    CHECK("RUNTIME_UNKNOWN_FUNCTION t:1:8", "{@ v = f()}{/}");
    CHECK("RUNTIME_UNKNOWN_FUNCTION t:1:10", "{? 0}{:? f()}{/}");
    CHECK("RUNTIME_UNKNOWN_FUNCTION t:1:7", "{:v = f()}");
}

// Strings and lists are extended in place, which no other value may notice.
TEST(values_are_immutable) {
    CHECK("abcdefgh abcdefgh1 abcdefgh2 abcdefgh11",
          "{:s = 'abcd' + 'efgh'}{:a = s + 1}{:b = s + 2}{:c = a + 1}{= s} {= a} {= b} {= c}");
    CHECK("1,2,3,4 1,2,3,4,x5 1,2,3,4,6", "{:l = range(1, 4)}{:a = [...l, 'x' + 5]}{:b = [...l, 6]}{= "
                                          "join(l)} {:l = 0}{= join(a)} {= join(b)}");
    CHECK("[1,2,[1,2]]", "{:l = range(1, 2)}{:l = [...l, l]}{= json(l)}");
    CHECK("123 1,2,3,1,2,3", "{:l = range(1, 3)}{@ v = l}{:l = [...l, v]}{= v}{/} {= join(l)}");
    CHECK("bc b", "{:s = 'ab' + 'c'}{:s = slice(s, 1)}{:l = [s + '', 1]}{:l = slice(l, 0, 1)}{:l = l.0}{= l} "
                  "{= first(s)}");
}

TEST(includes) {
    CHECK("0:7 root 1", "{@ v = [7]}{+ a//./b}{/}{= n}",
          .files = {"a/b", "{= v.index_}:{= v} {+ ../c}{+ /a/d}", "c", "root ", "a/d", "{:n = 1}"});
    CHECK("", "{? 0}{+ missing.tpl}{/}");
    CHECK("LOAD_NOT_FOUND a/b:1:2", "{+ a/b}", .files = {"a/b", " {+ ./t}"});
    CHECK("LOAD_OUTSIDE_ROOT t:1:1", "{+ a/../../a/t}");
    CHECK("LOAD_CYCLE a:1:1", "{+ ./a}", .files = {"a", "{# ./t}"});
    CHECK("PARSE_UNEXPECTED_CLOSE a:2:1", "{? 1}{+ ./a}{/}", .files = {"a", "\n{/}"});
}

TEST(blocks) {
    const char *data = "{\"a\": \"root\", \"b\": \"root\", \"c\": \"root\"}";
    const char *definitions =
        "{\"h\": {\"html\": \"<hr>\", \"template\": 1}, \"p\": \"/x/../show\","
        " \"d\": {\"template\": \"show\", \"data\": {\"b\": \"data\", \"c\": \"data\"}}}";
    const char *show = "{= a},{= b},{= c}{:a = 'set'};";
    CHECK("root,data,local;<hr>root,root,root;local", "{:a = 'local'}{# d c:a}{# h x:f()}{# p}{= a}", data,
          definitions, .files = {"show", show});
    CHECK("root,data,data;", "{# d ./show}", data, definitions, .files = {"show", show});
    CHECK("root,root,root;2 1", "{:a = 1}{:b = 2}{# ./outer a:b b:a}", data,
          .files = {"show", show, "outer", "{# ./show}{= a} {= b}"});
    CHECK("nxyx", "{?# n}y{:}n{/}{# n ./b}{?# n}y{/}{# n}", .files = {"b", "x"});
    CHECK("X", "{# ./b v:replace('x', 'x', 'X')}", .files = {"b", "{= v}"});
    CHECK("RUNTIME_UNKNOWN_LOOP b:1:4", "{@ v = [1]}{# ./b v}{/}", .files = {"b", "{= v.index_}"});
    CHECK("RUNTIME_BLOCK_UNDEFINED t:1:1", "{# n}");
    CHECK("RUNTIME_BLOCK_REDEFINED t:1:1", "{# p ./other}", data, definitions);
    CHECK("RUNTIME_BLOCK_REDEFINED t:1:1", "{# h ./other}", data, definitions);
    CHECK("RUNTIME_UNKNOWN_FUNCTION t:1:16", "{# ./missing a:f()}");
    CHECK("LOAD_OUTSIDE_ROOT t:1:1", "{# ../b}");
}

TEST(the_entry_may_be_a_definition) {
    CHECK("[]", "unused", .definitions = "{\"t\": {\"template\": \"b\", \"data\": {\"a\": 1}}}",
          .files = {"b", "[{= a}]"});
    CHECK("used", "used", .definitions = "{\"t\": {\"html\": \"\"}}");
    CHECK("LOAD_NOT_FOUND b:0:0", "", .definitions = "{\"t\": \"b\"}");
}

TEST(the_shape_of_a_request) {
    const char *wrong = "DATA_UNSUPPORTED_TYPE t:0:0";
    CHECK("5", "{= now()}", "null", "null", "{\"timezone\": null, \"now\": 5, \"other\": []}");
    CHECK(wrong, "{/}", "[]");
    static const char *const definitions[] = {"1", "{\"a\": 1}", "{\"a\": {\"html\": 1}}",
                                              "{\"a\": \"../b\"}",
                                              "{\"a\": {\"template\": \"b\", \"data\": []}}"};
    for (size_t i = 0; i < LS_COUNT(definitions); i++) CHECK(wrong, "", .definitions = definitions[i]);
    static const char *const environments[] = {"\"Z\"", "{\"timezone\": 0}", "{\"now\": \"0\"}"};
    for (size_t i = 0; i < LS_COUNT(environments); i++) CHECK(wrong, "", .environment = environments[i]);
    CHECK("DATA_INVALID_JSON t:0:0", "", "[]", .environment = "{");
}

TEST(json_input) {
    CHECK("[0,-1.5,100,true,false,null,\"\\\"\\\\/\\b\\f\\n\\r\\t\\u0000\xF0\x9F\x98\x80.\",{},[]]",
          "{= raw(json(a))}",
          "\xEF\xBB\xBF {\"a\" :\r\n[-0, "
          "-15E-1,1e+2,true,false,null,\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u0000\\ud83d\\uDE00.\",{ },[ ]]}\t");
    static const char *const malformed[] = {
        "",        "{} x",      "{,}",  "{\"a\" 1}", "{\"a\": 1,}",  "{\"a\": 1", "[1,]", "[1 2]",
        "01",      "-",         "1.",   "1e",        "+1",           "tru",       "\"a",  "\"\n\"",
        "\"\\x\"", "\"\\u12\"", "\"\\", "\"\\ud800", "{\"\\q\": 1}", "// c\n{}"};
    for (size_t i = 0; i < LS_COUNT(malformed); i++) CHECK("DATA_INVALID_JSON t:0:0", "", malformed[i]);
    CHECK("DATA_INVALID_UTF8 t:0:0", "", "} \"\xC0\x80\"");
    CHECK("DATA_INVALID_UTF8 t:0:0", "", "[\"\\ud800\\u0041\", 1e400");
    CHECK("DATA_NUMBER_NOT_FINITE t:0:0", "", "[-1e400, 1e19");
    CHECK("DATA_NUMBER_RANGE t:0:0", "", "[9007199254740991, 9007199254740991.5 x");
    CHECK("", "", repeat(repeat("{\"a\":", "[", 63, ""), "]", 63, "}"));
    CHECK("DATA_DEPTH t:0:0", "", repeat("", "[", 65, ""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_as_text),
        cmocka_unit_test(escaping),
        cmocka_unit_test(the_safe_mark_survives_only_being_passed_along),
        cmocka_unit_test(lookup),
        cmocka_unit_test(large_maps),
        cmocka_unit_test(arithmetic),
        cmocka_unit_test(comparison_and_logic),
        cmocka_unit_test(the_first_error_is_the_leftmost),
        cmocka_unit_test(literals),
        cmocka_unit_test(branches_and_loops),
        cmocka_unit_test(values_are_immutable),
        cmocka_unit_test(includes),
        cmocka_unit_test(blocks),
        cmocka_unit_test(the_entry_may_be_a_definition),
        cmocka_unit_test(the_shape_of_a_request),
        cmocka_unit_test(json_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
