// Running tags quickly changes no page and no error, and spends the same steps.
#include "support/support.h"

#include "support/edits.h"
#include "template/engine.h"
#include "template/escape.h"

static const char data[] =
    "{\"t\": \"<a href='x'>R&D</a> \\\"and a text that is longer than two vectors\\\"\", \"n\": 7, \"none\": "
    "[],"
    " \"rows\": [{\"a\": 1, \"b\": \"x<\", \"c\": [1, 2]}, {\"b\": \"\", \"a\": 12.5, \"c\": []}, {\"a\": "
    "-3},"
    " {\"a\": 0.07, \"b\": true, \"c\": [\"&\"]}, {\"a\": 99999999.99}, {\"a\": 1e8}, {\"a\": 0.125}]}";

static const char *const texts[] = {
    "<p>{= t}</p>{@ r = rows}<i>{= r.a}</i>{? r.b}{= r.b}{:}a text that is longer than its padding{/}{/}{= "
    "n}",
    "{@ r = rows}{? r.a > 10}big{:? r.a <= 0}low{:? r.b}b{:? !r.b}c{:}d{/},{@ c = r.c}{= c}{= "
    "c.index_}{:}none{/}{/}",
    "{@ n = rows}{@ n = n.c}{= n}{n = t + n}{= n}{/}{= n.a}{/}{= n}{@ x = none}{= x}{/}{@ x = [t + t, n]}{= "
    "x}{/}",
    "{s = raw(t)}.{= s}{m = ['k' => t + n]}{= m.k}{@ v = m}{= v}{/}{@ r = rows}{@ q = rows}{? q.a >= "
    "1}+{/}{/}{/}",
};

static const char *const pieces[] = {
    "{= t}", "{= n}", "{= r}", "{= r.b}", "{= rows.a}", "{r = n}", "{r = t + n}", "{n = [n]}", "{? n < 7}",
    "{/}",   "{:}",   "r",     "n",       "t",          ".a",      " ",           "\n"};

static void describe(const lockstep_template_options *options, lockstep_text source,
                     lockstep_template_value values, bool slowly, ls_buffer *out) {
    lockstep_template_engine *engine = lockstep_template_engine_new(options);
    engine->runs_slowly = slowly;
    // Nothing runs quickly until the output has room.
    assert_non_null(ls_buffer_reserve(&engine->result, source.length % 2 ? 4000 : 1));
    lockstep_template *parsed = NULL;
    lockstep_text page;
    if (lockstep_template_parse(engine, LS_TEXT("page"), source, &parsed) &&
        lockstep_template_render(engine, parsed, &(lockstep_template_request){.data = values}, &page)) {
        ls_buffer_format(out, "ok %llu %s",
                         (unsigned long long)(engine->meter.steps_granted - engine->meter.fuel), page.data);
    } else {
        ls_buffer_format(out, "%zu %s", engine->error.offset, engine->error.message.data);
    }
    lockstep_template_free(parsed);
    lockstep_template_engine_free(engine);
}

TEST(edited_templates_render_alike) {
    ls_random random = {1};
    lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
    lockstep_template_value values = lockstep_template_from_json(store, ls_text_of(data));
    size_t pages = 0;
    for (size_t i = 0; i < 8000; i++) {
        lockstep_text source = test_edited(&random, texts[i % LS_COUNT(texts)], pieces, LS_COUNT(pieces));
        lockstep_template_options options = {0};
        if (i % 7 == 0) options.budget.max_steps = ls_random_below(&random, 600);
        if (i % 7 == 1) options.limits.output_bytes = ls_random_below(&random, 400);
        if (i % 7 == 2) options.limits.iterations = ls_random_below(&random, 20);
        if (i % 7 == 3) options.limits.expression_depth = ls_random_below(&random, 5);
        ls_buffer quick = {0};
        ls_buffer slow = {0};
        describe(&options, source, values, false, &quick);
        describe(&options, source, values, true, &slow);
        assert_texts_equal(ls_buffer_text(&quick), ls_buffer_text(&slow));
        pages += slow.data[0] == 'o';
        ls_buffer_free(&quick);
        ls_buffer_free(&slow);
        free((void *)source.data);
    }
    assert_between(pages, 1500, 7000);
    lockstep_template_store_free(store);
}

TEST(a_mark_is_escaped_at_any_place) {
    static const char *const entities[256] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    ls_random random = {2};
    for (size_t i = 0; i < 5000; i++) {
        size_t length = 1 + i % 70;
        char *text = malloc(length);
        char *html = malloc(tpl_html_room(length));
        ls_buffer expected = {0};
        for (size_t at = 0; at < length; at++) {
            size_t byte = ls_random_below(&random, 4) <= i % 4
                              ? (size_t)"\"\"&'<>"[ls_random_below(&random, 6)]
                              : ls_random_below(&random, 256);
            text[at] = (char)byte;
            ls_buffer_append_text(&expected,
                                  entities[byte] ? ls_text_of(entities[byte]) : ls_text(text + at, 1));
        }
        assert_texts_equal(ls_text(html, (size_t)(tpl_write_html(html, text, text + length) - html)),
                           ls_buffer_text(&expected));
        ls_buffer_free(&expected);
        free(html);
        free(text);
    }
}

TEST(plain_numbers_have_their_shortest_digits) {
    ls_random random = {3};
    ls_buffer expected = {0};
    for (size_t i = 0; i < 20000; i++) {
        double number = (double)(ls_random_next(&random) >> (26 + i % 38)) / (i % 3 ? 100 : 1000);
        tpl_digits digits;
        ls_buffer_clear(&expected);
        ls_number_append_shortest(&expected, number);
        assert_texts_equal(ls_tpl_number_text(number, &digits), ls_buffer_text(&expected));
    }
    ls_buffer_free(&expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_templates_render_alike),
        cmocka_unit_test(a_mark_is_escaped_at_any_place),
        cmocka_unit_test(plain_numbers_have_their_shortest_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
