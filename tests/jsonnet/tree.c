// The syntax trees that embedders read.
#include "support/support.h"

#include <lockstep/jsonnet.h>

static const char *const kinds[] = {
    "null",        "true",        "false",    "self",       "dollar",   "",       "string",    "",
    "super-field", "super-index", "parens",   "unary",      "error",    "import", "importstr", "importbin",
    "array",       "array-for",   "object",   "object-for", "function", "local",  "assert",    "if",
    "binary",      "extend",      "in-super", "field",      "index",    "slice",  "call",      "_",
    "bind",        "parameter",   "member",   "assertion",  "for",      "filter"};

static const char *show(const lockstep_jsonnet_node *node) {
    const char *kind = kinds[node->kind];
    const char *text = test_format("%s%s%s%s", kind, *kind && node->text.length ? "=" : "", node->text.data,
                                   node->tailstrict ? "!" : "");
    for (size_t i = 0; i < node->count; i++)
        text = test_format("%s%c%s", text, i ? ' ' : '(', show(&node->children[i]));
    return node->count ? test_format("%s)", text) : text;
}

static void check(const char *source, const char *raw, const char *desugared) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    for (lockstep_jsonnet_form form = LOCKSTEP_JSONNET_RAW; form <= LOCKSTEP_JSONNET_DESUGARED; form++) {
        const lockstep_jsonnet_result *result =
            lockstep_jsonnet_parse(jsonnet, LS_TEXT("n"), ls_text_of(source), form);
        assert_string_equal(result->tree ? show(result->tree) : result->message.data,
                            form == LOCKSTEP_JSONNET_DESUGARED && desugared ? desugared : raw);
    }
    lockstep_jsonnet_delete(jsonnet);
}

#define STD(name) "index($std string=" name ")"

TEST(the_core_language_is_the_same_in_both_forms) {
    check("[null, true, false, 1e3, 'a\\u0062', -1 * 2, error 1]",
          "array(null true false 1e3 string=ab binary=*(unary=-(1) 2) error(1))", NULL);
    check("[import 'a', importstr 'b', importbin 'c']",
          "array(import(string=a) importstr(string=b) importbin(string=c))", NULL);
    check("local f(a, b=1) = a[b]; f(1, b=2) tailstrict",
          "local(bind=f(function(parameter=a parameter=b(1) index(a b))) call!(f 1 bind=b(2)))", NULL);
    check("1 +", "Unexpected end of file", NULL);
}

TEST(sugar_is_only_in_the_raw_form) {
    check("(std).a {}", "extend(field=a(parens(std)) object)",
          "binary=+(index(std string=a) object(bind=$(self)))");
    check("1 % 2 in 3", "binary=in(binary=%(1 2) 3)",
          "call(" STD("objectHasAll") " 3 call(" STD("mod") " 1 2))");
    check("std[:1]", "slice(std _ 1 _)", "call(" STD("slice") " std null 1 null)");
    check("assert 1; if 2 then 3", "assert(1 _ if(2 3 _))",
          "if(1 if(2 3 null) error(string=Assertion failed))");
    check("{a+:: $, [{}]::: {'b': super.c}, assert 1 in super : 2}",
          "object(member=+::(string=a dollar) member=:::(object object(member=:(string=b super-field=c))) "
          "assertion(in-super(1) 2))",
          "object(member=+::(string=a $) member=:::(object(bind=$(self)) object(member=:(string=b "
          "super-index(string=c)))) assertion(if(in-super(1) true error(2))) bind=$(self))");
    check("[x for x in 1 if 2 if 3 for y in 4]", "array-for(x for=x(1) filter(2) filter(3) for=y(4))",
          "call(" STD("$flatMapArray") " function(parameter=x if(binary=&&(2 3) call(" STD(
              "$flatMapArray") " function(parameter=y array(x)) 4) array)) 1)");
    check("{[x]: l, local l = {} for x in 1}", "object-for(member=:(x l) bind=l(object) for=x(1))",
          "call(" STD("$objectFlatMerge") " call(" STD(
              "$flatMapArray") " function(parameter=x array(object(member=:(x local(bind=l(object) "
                               "bind=$(self) l))))) 1))");
    check("x", "x", "Unknown variable: x");
}

TEST(nodes_have_ranges_and_numbers) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    const lockstep_jsonnet_node *member =
        lockstep_jsonnet_parse(jsonnet, LS_TEXT(""), LS_TEXT("{\n  key:\n 2.5 }"), LOCKSTEP_JSONNET_RAW)
            ->tree->children;
    const lockstep_jsonnet_range expected[] = {{2, 3, 3, 5}, {2, 3, 2, 6}, {3, 2, 3, 5}};
    assert_memory_equal(&member->range, &expected[0], sizeof *expected);
    assert_memory_equal(&member->children[0].range, &expected[1], sizeof *expected);
    assert_memory_equal(&member->children[1].range, &expected[2], sizeof *expected);
    assert_true(member->children[1].number == 2.5);
    lockstep_jsonnet_delete(jsonnet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_language_is_the_same_in_both_forms),
        cmocka_unit_test(sugar_is_only_in_the_raw_form),
        cmocka_unit_test(nodes_have_ranges_and_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
