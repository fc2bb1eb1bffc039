// What a host does: making values, adding functions and objects, loading, streaming and sharing.
#include "rig.h"

#include <math.h>
#include <pthread.h>

typedef lockstep_template_value value;

static lockstep_template_engine *engine;
static lockstep_template_store *store;

static int set_up(__attribute__((unused)) void **state) {
    engine = lockstep_template_engine_new(NULL);
    store = lockstep_template_store_new(NULL, NULL);
    return 0;
}

static int tear_down(__attribute__((unused)) void **state) {
    lockstep_template_engine_free(engine);
    lockstep_template_store_free(store);
    return 0;
}

static value string(const char *text) {
    return lockstep_template_string(store, ls_text_of(text));
}

// Renders with `x` as the only variable.
static const char *with(value x, const char *source) {
    lockstep_template_request request = {.data = lockstep_template_map(store, (value[]){string("x"), x}, 1),
                                         .environment =
                                             lockstep_template_from_json(store, LS_TEXT("{\"now\":7}"))};
    lockstep_template *parsed = NULL;
    lockstep_text output;
    assert_true(lockstep_template_parse(engine, LS_TEXT("t"), ls_text_of(source), &parsed));
    bool rendered = lockstep_template_render(engine, parsed, &request, &output);
    lockstep_template_free(parsed);
    assert_true(rendered || !output.length);
    return rendered ? test_format("%s", output.data) : describe_error(engine);
}

static const value null = {0};

TEST(values_are_checked_as_data_is) {
    value members[] = {lockstep_template_bool(true), lockstep_template_number(-1.5), string("<"), null};
    assert_string_equal(with(lockstep_template_list(store, members, 4), "{= join(x)}"), "true,-1.5,&lt;,");
    assert_string_equal(with(lockstep_template_number(NAN), ""), "DATA_NUMBER_NOT_FINITE t:0:0");
    assert_string_equal(with(lockstep_template_number(-0x1p53), ""), "DATA_NUMBER_RANGE t:0:0");
    assert_string_equal(with(string("\xFF"), ""), "DATA_INVALID_UTF8 t:0:0");
    assert_string_equal(with(lockstep_template_map(store, members, 1), ""), "DATA_UNSUPPORTED_TYPE t:0:0");
    assert_string_equal(with(lockstep_template_list(store, members, SIZE_MAX), ""), "RUNTIME_LIMIT t:0:0");
    assert_string_equal(with(lockstep_template_string(store, ls_text("", SIZE_MAX)), ""),
                        "RUNTIME_LIMIT t:0:0");
    value deep = null;
    for (int i = 0; i < 63; i++) deep = lockstep_template_list(store, &deep, 1);
    assert_string_equal(with(deep, "ok"), "ok");
    assert_string_equal(with(lockstep_template_list(store, &deep, 1), ""), "DATA_DEPTH t:0:0");
}

static value describe_call(const lockstep_template_call *call) {
    return lockstep_template_string(
        call->store,
        ls_text_of(test_format("%s %.*s %zu %.*s %d", (const char *)call->data, LS_PRINTF_TEXT(call->name),
                               call->count, LS_PRINTF_TEXT(call->timezone), (int)call->now)));
}

static value first_argument(const lockstep_template_call *call) {
    return call->count ? call->arguments[0] : lockstep_template_failure(call->store, "no argument");
}

TEST(host_functions) {
    char one[] = "one";
    char two[] = "two";
    assert_true(lockstep_template_engine_register(engine, "who", describe_call, one));
    assert_true(lockstep_template_engine_register(engine, "Text::upper", describe_call, one));
    assert_true(lockstep_template_engine_register(engine, "who", describe_call, two));
    assert_true(lockstep_template_engine_register(engine, "same", first_argument, NULL));
    assert_string_equal(with(null, "{= 1 | who(2)}|{= Text :: upper()}"),
                        "two who 2 Z 7|one Text::upper 0 Z 7");
    assert_string_equal(with(null, "{:m = same(['a' => [raw('<'), 1, null]])}{= same(raw('>'))}{= m.a.0}"),
                        "&gt;&lt;");
    assert_string_equal(with(null, "{= same([1e300])}"), "DATA_NUMBER_RANGE t:1:4");
    assert_string_equal(with(null, "{= same()}"), "RUNTIME_HOST_FUNCTION t:1:4");
    assert_text(lockstep_template_engine_error(engine)->message, "same: no argument");
    assert_string_equal(with(null, "{= x.who()}"), "RUNTIME_UNKNOWN_FUNCTION t:1:4");

    static const char *const refused[] = {"", "upper", "in", "a b", "1a", "::a", "A::", "A::b::c"};
    for (size_t i = 0; i < LS_COUNT(refused); i++)
        assert_false(lockstep_template_engine_register(engine, refused[i], first_argument, NULL));
}

static value run_method(const lockstep_template_call *call) {
    return ls_text_is(call->name, "same") ? first_argument(call) : lockstep_template_unknown_method();
}

TEST(host_objects) {
    char tag[] = "field";
    value object = lockstep_template_wrap(&(lockstep_template_object){describe_call, run_method, tag});
    assert_string_equal(with(object, "{= x.a}|{= x['b']}|{= x[0]}|{= x.same(x) == x}|{= type(x)}|{= !x}"),
                        "field a 0 Z 7|field b 0 Z 7||true|object|false");
    assert_string_equal(with(object, "{= x.other()}"), "RUNTIME_UNKNOWN_FUNCTION t:1:4");
    assert_string_equal(with(object, "{= x}"), "RUNTIME_STRINGIFY t:1:4");
    assert_string_equal(with(object, "{= json([x])}"), "RUNTIME_TYPE t:1:4");
    assert_string_equal(with(object, "{@ v = x}{/}"), "RUNTIME_TYPE t:1:1");
    value inert = lockstep_template_wrap(&(lockstep_template_object){0});
    assert_string_equal(with(inert, "{= x.a}{= x.a()}"), "RUNTIME_UNKNOWN_FUNCTION t:1:11");
}

TEST(errors_as_json) {
    assert_string_equal(with(null, "\n {= 1 / 0}"), "RUNTIME_DIV_ZERO t:2:5");
    assert_text(lockstep_template_engine_error_json(engine),
                "{\"code\":\"E_RUNTIME_DIV_ZERO\",\"template\":\"t\",\"line\":2,\"col\":5,"
                "\"offset\":5,\"end\":10,\"message\":\"division by zero\"}");
    assert_false(lockstep_template_format(engine, LS_TEXT("<p>"), NULL, NULL));
    assert_text(
        lockstep_template_engine_error_json(engine),
        "{\"reason\":\"html\",\"code\":null,\"line\":1,\"col\":1,\"message\":\"<p> is never closed\"}");
    assert_false(lockstep_template_render_named(engine, LS_TEXT("\xFF\n"), NULL, NULL));
    assert_contains(lockstep_template_engine_error_json(engine),
                    "\"E_LOAD_NOT_FOUND\",\"template\":\"\\ufffd\\n\",\"line\":0");
    assert_false(lockstep_template_render_named(engine, LS_TEXT("../t"), NULL, NULL));
    assert_string_equal(describe_error(engine), "LOAD_OUTSIDE_ROOT ../t:0:0");

    with(string(repeat("x", "\xC3\xA9", 1000, "")), "{= -x}");
    assert_text(lockstep_template_engine_error(engine)->message,
                repeat("'x", "\xC3\xA9", 49, "' is not a number"));
    with(lockstep_template_from_json(store, LS_TEXT("{\n  \"a\": 1,\n}")), "");
    assert_contains(lockstep_template_engine_error(engine)->message, "at line 3, column 1");
}

TEST(nul_is_data) {
    lockstep_template *parsed = NULL;
    lockstep_text output;
    assert_true(
        lockstep_template_parse(engine, LS_TEXT("t"), LS_TEXT("a\0{*\0*}{= '\0' + length('\0b')}"), &parsed));
    assert_true(lockstep_template_render(engine, parsed, NULL, &output));
    assert_texts_equal(output, LS_TEXT("a\0\0"
                                       "2"));
    lockstep_template_free(parsed);
    assert_false(lockstep_template_parse(engine, LS_TEXT("t"), LS_TEXT("{= 1\0}"), &parsed));
    assert_null(parsed);
}

TEST(values_of_bare_expressions) {
    value data = lockstep_template_from_json(store, LS_TEXT("{\"a\": [1]}"));
    lockstep_text json;
    assert_true(lockstep_template_expression_value(engine, LS_TEXT("['k' => a]"), data, &json));
    assert_text(json, "{\"k\":[1]}");
    assert_false(lockstep_template_expression_value(engine, LS_TEXT("a + a"), data, &json));
    assert_string_equal(describe_error(engine), "RUNTIME_STRINGIFY :1:1");
    assert_false(lockstep_template_expression_value(engine, LS_TEXT("a +"), data, &json));
}

typedef struct shelf {
    const char *text;
    uint64_t version;
    int asked, read;
} shelf;

static lockstep_template_found load_from_shelf(void *context, lockstep_text name,
                                               lockstep_template_source *source) {
    shelf *self = context;
    assert_text(name, "part.tpl");
    self->asked++;
    if (!self->text) return LOCKSTEP_TEMPLATE_UNREADABLE;
    if (source->version == self->version) return LOCKSTEP_TEMPLATE_UNCHANGED;
    self->read++;
    *source = (lockstep_template_source){self->version, ls_text_of(self->text), NULL, LOCKSTEP_STOP_NONE};
    return LOCKSTEP_TEMPLATE_FOUND;
}

TEST(loaded_templates_are_kept_by_version) {
    shelf part = {.text = "a", .version = 1};
    lockstep_template_engine_free(engine);
    engine = lockstep_template_engine_new(&(lockstep_template_options){.loader = {load_from_shelf, &part}});
    const char *page = "{+ part.tpl}{# ./part.tpl}";
    assert_string_equal(with(null, page), "aa");
    assert_string_equal(with(null, page), "aa");
    assert_true(part.asked == 2 && part.read == 1);
    part = (shelf){.text = "{/}", .version = 2};
    assert_string_equal(with(null, page), "PARSE_UNEXPECTED_CLOSE part.tpl:1:1");
    assert_string_equal(with(null, page), "PARSE_UNEXPECTED_CLOSE part.tpl:1:1");
    part = (shelf){.text = "b", .version = 3};
    assert_string_equal(with(null, page), "bb");
    part.text = NULL;
    assert_string_equal(with(null, page), "LOAD_FAILED t:1:1");
}

typedef struct sink {
    ls_buffer received;
    size_t pieces, most_pieces;
} sink;

static bool receive(void *context, lockstep_text piece) {
    sink *self = context;
    ls_buffer_append_text(&self->received, piece);
    return ++self->pieces < self->most_pieces;
}

static const char *stream(sink *to, size_t output_bytes) {
    scene page = {.source = "{@ i = range(1, 20000)}<{= '<'}>{/}"};
    lockstep_template_engine *streaming = lockstep_template_engine_new(&(lockstep_template_options){
        .loader = {load_from_scene, &page}, .limits.output_bytes = output_bytes});
    lockstep_template_request request = {.write = receive, .write_context = to};
    lockstep_text output;
    const char *result = lockstep_template_render_named(streaming, LS_TEXT("t"), &request, &output)
                             ? ""
                             : describe_error(streaming);
    assert_text(output, "");
    lockstep_template_engine_free(streaming);
    return result;
}

TEST(output_can_be_streamed) {
    sink all = {.most_pieces = 100};
    assert_string_equal(stream(&all, 120000), "");
    assert_text(ls_buffer_text(&all.received), repeat("", "<&lt;>", 20000, ""));
    assert_between(all.pieces, 5, 10);
    assert_string_equal(stream(&all, 119999), "RUNTIME_LIMIT t:1:32");
    all.pieces = 98;
    assert_string_equal(stream(&all, 0), "cancelled");
    assert_int_equal(all.pieces, 100);
    ls_buffer_free(&all.received);
}

typedef struct shared_page {
    lockstep_template *parsed;
    lockstep_template_request request;
} shared_page;

// Returns `context` if every render was right.
static void *render_often(void *context) {
    const shared_page *page = context;
    lockstep_template_engine *own = lockstep_template_engine_new(NULL);
    lockstep_text output;
    bool right = true;
    for (int i = 0; i < 2000; i++)
        right &= lockstep_template_render(own, page->parsed, &page->request, &output) &&
                 ls_text_is(output, "abab");
    lockstep_template_engine_free(own);
    return right ? context : NULL;
}

TEST(threads_share_a_template_and_its_data) {
    shared_page page = {.request.data =
                            lockstep_template_from_json(store, LS_TEXT("{\"l\": [\"b\", \"a\"]}"))};
    assert_true(lockstep_template_parse(engine, LS_TEXT("t"), LS_TEXT("{@ v = sort(l)}{:s += v}{/}{= s + s}"),
                                        &page.parsed));
    pthread_t other;
    void *result = NULL;
    assert_int_equal(pthread_create(&other, NULL, render_often, &page), 0);
    assert_non_null(render_often(&page));
    pthread_join(other, &result);
    assert_non_null(result);
    lockstep_template_free(page.parsed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_checked_as_data_is),
        cmocka_unit_test(host_functions),
        cmocka_unit_test(host_objects),
        cmocka_unit_test(errors_as_json),
        cmocka_unit_test(nul_is_data),
        cmocka_unit_test(values_of_bare_expressions),
        cmocka_unit_test(loaded_templates_are_kept_by_version),
        cmocka_unit_test(output_can_be_streamed),
        cmocka_unit_test(threads_share_a_template_and_its_data),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
