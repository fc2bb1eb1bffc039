// How the harness sees templates.
#include "model/language.h"
#include "support/support.h"

static const language *lang;
static void *engine;
static ls_arena arena;

static int set_up(__attribute__((unused)) void **state) {
    lang = language_named("template");
    engine = lang->open(&(engine_setup){.budget.max_steps = 10000});
    arena = harness_arena();
    return 0;
}

static int tear_down(__attribute__((unused)) void **state) {
    lang->close(engine);
    ls_arena_free(&arena);
    return 0;
}

// The status and the fields of the answer to a case in its text form, as they are compared.
static const char *ask(const char *text) {
    request asked = request_from_text(ls_text_of(text), &arena);
    answer given = lang->run(engine, &asked, &arena);
    lang->normalize(&asked, &given, &arena);
    const char *described = answer_status_name(given.status);
    for (answer_field field = 0; field < FIELD_COUNT; field++)
        if (given.fields[field].data)
            described = test_format("%s %s=%.*s", described, answer_field_name(field),
                                    LS_PRINTF_TEXT(given.fields[field]));
    return described;
}

#define SECTION(heading) "\n%%lockstep " heading "\n"

TEST(a_case_is_a_directory) {
    assert_string_equal(
        ask("[= a][# b][= date(now(), 'H')]" SECTION("options") "{\"delimiters\":\"[]\"}" SECTION(
            "file "
            "data.json") "{\"a\":1}" SECTION("file define.json") "{\"b\":\"b.tpl\"}" SECTION("file b.tpl") "b" SECTION("file env.json") "{\"ti"
                                                                                                                                        "mezon"
                                                                                                                                        "e\":"
                                                                                                                                        "\"+"
                                                                                                                                        "03:"
                                                                                                                                        "00\""
                                                                                                                                        "}"),
        "ok text=1b03");
    assert_string_equal(ask("{= now()}"), "ok text=0");
    assert_string_equal(ask("{= now()}" SECTION("file env.json") "{\"now\":3}"), "ok text=3");
    assert_string_equal(ask("{+ b.tpl}"), "error code=E_LOAD_NOT_FOUND template=input.tpl line=1 col=1");
    assert_string_equal(ask(SECTION("file env.json") "[]"),
                        "error code=E_DATA_UNSUPPORTED_TYPE template=input.tpl line=0 col=0");
    assert_string_equal(ask("{@ i = range(1, 99999)}{/}"), "limit");
}

TEST(the_other_ops) {
    assert_string_equal(ask("a" SECTION("op") "parse"),
                        "ok "
                        "text={\"body\":[{\"span\":[0,1],\"type\":\"Text\",\"value\":\"a\"}],\"comments\":[],"
                        "\"name\":\"input.tpl\",\"type\":\"Template\"}");
    assert_string_equal(ask("{**}" SECTION("op") "tokens"), "ok text=[[0,4,\"comment\"]]");
    assert_string_equal(ask("<p>\n{=1}</p>" SECTION("op") "format" SECTION("options") "{\"indent\":1}"),
                        "ok text=<p>\n {= 1}</p>");
    assert_string_equal(ask("<p>" SECTION("op") "format"), "error kind=html line=1 col=1");
    assert_string_equal(ask("<p>" SECTION("op") "format" SECTION("options") "{\"indent\":\"none\"}"),
                        "ok text=<p>");
}

TEST(what_it_cannot_honour) {
    assert_string_equal(ask(SECTION("options") "{\"indent\":9}"), "unsupported");
    assert_string_equal(ask(SECTION("options") "{\"delimiters\":7}"), "unsupported");
    assert_string_equal(ask(SECTION("context") "{\"a\":1}"), "unsupported");
}

TEST(what_the_language_leaves_open_is_not_compared) {
    static const char *const open[] = {"{= 1e999}", "{# a ''}", "{= date(1e12, '')}", "{= number(1, 1e9)}",
                                       "\xEF\xBB\xBF\xFF"};
    for (size_t i = 0; i < LS_COUNT(open); i++) assert_string_equal(ask(open[i]), "unsupported");
    static const char *const settled[] = {"{= 1e}", "{# ''}", "{# a '}", "{= date('', '')}",
                                          "\xEF\xBB\xBF\n\xFF"};
    for (size_t i = 0; i < LS_COUNT(settled); i++)
        assert_contains(ls_text_of(ask(settled[i])), "error code=");
}

static const char *spans_of(const char *source, unsigned flags) {
    syntax tree = {0};
    lang->spans(engine, ls_text_of(source), &tree);
    syntax_finish(&tree, ls_text_of(source));
    const char *described = "";
    for (const syntax_span *node = tree.nodes; node < tree.nodes + tree.node_count; node++)
        if ((node->flags & flags) == flags)
            described = test_format("%s%s<%.*s> ", described, node->rule ? node->rule : "",
                                    LS_PRINTF_TEXT(syntax_text(node, ls_text_of(source))));
    syntax_free(&tree);
    return described;
}

TEST(spans) {
    assert_string_equal(
        spans_of("\xEF\xBB\xBF{:n += v.key_}{:n++}", 0),
        "statement<{:n += v.key_}> variable<n> expr<v.key_> variable<v> statement<{:n++}> variable<n> ");
    assert_string_equal(spans_of("{? 1 | f(g(2))}a\nb{:}{# c d e:[3 => 4]}{/}", SYNTAX_ITEM),
                        "statement<{? 1 | f(g(2))}a\nb{:}{# c d e:[3 => 4]}{/}> expr<g(2)> expr<2> "
                        "statement<a\n> statement<b> "
                        "<{:}{# c d e:[3 => 4]}> statement<{# c d e:[3 => 4]}> scope_item<d> scope_item<e:[3 "
                        "=> 4]> pair<3 => 4> ");
    assert_string_equal(spans_of("{\"a\":[1]}", SYNTAX_ITEM), "member<\"a\":[1]> value<1> ");
    assert_string_equal(spans_of("{= ", 0), "");
}

TEST(the_reducer_can_fold_an_expression) {
    request asked = request_from_text(LS_TEXT("{= [a + '<']}" SECTION("file data.json") "{\"a\":1}"), &arena);
    assert_text(lang->value_of(engine, &asked, &(syntax_span){.start = 4, .end = 11, .rule = "expr"}, &arena),
                "\"1\\u003c\"");
    assert_null(
        lang->value_of(engine, &asked, &(syntax_span){.start = 3, .end = 12, .rule = "expr"}, &arena).data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_is_a_directory),
        cmocka_unit_test(the_other_ops),
        cmocka_unit_test(what_it_cannot_honour),
        cmocka_unit_test(what_the_language_leaves_open_is_not_compared),
        cmocka_unit_test(spans),
        cmocka_unit_test(the_reducer_can_fold_an_expression),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
