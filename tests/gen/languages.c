// What must hold of every language's grammar and spans, for each of its ops.
#include "base/file.h"
#include "hunt/inputs.h"
#include "support/support.h"

enum { CASES = 300 };

static inputs *open_inputs(const language *lang, const char *op, const char *without) {
    ls_buffer context = harness_buffer();
    ls_buffer error = harness_buffer();
    if (lang->has_context)
        assert_true(
            ls_file_read(test_format("corpora/%s/context.json", lang->name), LS_FILE_LIMIT, &context));
    inputs *opened = inputs_new(
        &(inputs_setup){lang, op, .context = ls_buffer_text(&context), .without = without}, &error);
    if (!opened) fail_msg("%s", ls_buffer_text(&error).data);
    ls_buffer_free(&context);
    return opened;
}

static void check_shares(const language *lang, const char *op) {
    inputs *source = open_inputs(lang, op, NULL);
    ls_arena arena = harness_arena();
    ls_random random = {0};
    int generated = 0;
    int mutated = 0;
    for (int i = 0; i < CASES; i++) {
        ls_arena_reset(&arena);
        lockstep_text text = inputs_generate(source, &random, 2000);
        generated += inputs_run(source, text, &arena, NULL).status == ANSWER_OK;
        text = inputs_mutate(source, &random, text, 2000);
        mutated += inputs_run(source, text, &arena, NULL).status == ANSWER_OK;
    }
    print_message("%s %s: %d generated and %d mutated of %d evaluate\n", lang->name, op ? op : "", generated,
                  mutated, CASES);
    assert_true(generated >= CASES / 2 && mutated >= CASES / 4);
    ls_arena_free(&arena);
    inputs_delete(source);
}

TEST(most_inputs_evaluate) {
    for (const language *const *row = languages; *row; row++) {
        check_shares(*row, NULL);
        for (const char *const *op = (*row)->ops; op && *op; op++) check_shares(*row, *op);
    }
}

TEST(the_same_seed_breeds_the_same_inputs) {
    for (const language *const *row = languages; *row; row++) {
        inputs *twins[] = {open_inputs(*row, NULL, NULL), open_inputs(*row, NULL, NULL)};
        ls_random randoms[] = {{7}, {7}};
        lockstep_text texts[] = {LS_TEXT(""), LS_TEXT("")};
        for (int i = 0; i < CASES; i++) {
            for (int k = 0; k < 2; k++) texts[k] = inputs_breed(twins[k], &randoms[k], texts[k], 500);
            assert_texts_equal(texts[0], texts[1]);
            assert_true(texts[0].length <= 500);
        }
        inputs_delete(twins[0]);
        inputs_delete(twins[1]);
    }
}

TEST(any_one_feature_can_be_left_out) {
    for (const language *const *row = languages; *row; row++) {
        inputs *whole = open_inputs(*row, NULL, NULL);
        text_list features = grammar_features(inputs_grammar(whole));
        for (size_t i = 0; i < features.count; i++) {
            const char *name = test_format("%.*s", LS_PRINTF_TEXT(features.items[i]));
            inputs *part = open_inputs(*row, NULL, name);
            assert_false(grammar_uses_feature(inputs_grammar(part), name));
            inputs_delete(part);
        }
        inputs_delete(whole);
    }
}

static const char *spans_of(const char *name, const char *source, unsigned flags) {
    const language *lang = language_named(name);
    void *engine = lang->open(&(engine_setup){0});
    syntax tree = {0};
    lang->spans(engine, ls_text_of(source), &tree);
    syntax_finish(&tree, ls_text_of(source));
    const char *described = "";
    for (const syntax_span *node = tree.nodes; node < tree.nodes + tree.node_count; node++) {
        if ((node->flags & flags) != flags) continue;
        described = test_format("%s%s<%.*s> ", described, node->rule,
                                LS_PRINTF_TEXT(syntax_text(node, ls_text_of(source))));
    }
    syntax_free(&tree);
    lang->close(engine);
    return described;
}

TEST(actions_spans) {
    assert_string_equal(spans_of("expr", "!(a.b)", 0),
                        "expr<!(a.b)> expr<(a.b)> expr<a.b> target<a> expr<a> selector<.b> property<b> ");
    assert_string_equal(spans_of("expr", "join(fromJSON('[1]'), (2))", SYNTAX_ITEM),
                        "expr<fromJSON('[1]')> expr<'[1]'> fromjson.value<1> expr<(2)> ");
    assert_string_equal(spans_of("fromjson", "{a: /*,*/ ['x,'", 0),
                        "value<{a: /*,*/ ['x,'> member<a: /*,*/ ['x,'> key<a> value<['x,'> value<'x,'> ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_inputs_evaluate),
        cmocka_unit_test(the_same_seed_breeds_the_same_inputs),
        cmocka_unit_test(any_one_feature_can_be_left_out),
        cmocka_unit_test(actions_spans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
