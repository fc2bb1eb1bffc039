// The language's limits, budgets, failed allocations and pathological input.
#include "rig.h"

static const char no_steps[] = "the step budget is used up";
static const char no_bytes[] = "the memory budget is used up";

TEST(limits_may_be_reached_but_not_passed) {
    CHECK("", "{@ i = range(1, 1000000)}{/}");
    CHECK("RUNTIME_LIMIT t:1:29", "{@ i = range(1, 1000000)}{/}{@ i = [0]}{/}");
    CHECK("RUNTIME_LIMIT t:1:4", "{= range(0, 1000000)}");
    CHECK("1", repeat(repeat("{= ", "(", 31, "1"), ")", 31, "}"));
    CHECK("RUNTIME_LIMIT t:1:36", repeat("{= ", "(", 32, "1}"));
    CHECK("1", repeat("{= ", "-", 62, "1}"));
    CHECK("RUNTIME_LIMIT t:1:67", repeat("{= ", "-", 63, "1}"));
    CHECK("RUNTIME_LIMIT t:1:68", repeat("{= ", "-", 64, "1}"));
    CHECK("64", repeat("{= 1", "+1", 63, "}"));
    CHECK("RUNTIME_LIMIT t:1:4", repeat("{= 1", "+1", 64, "}"));
    CHECK("", "{@ i = range(1, 64)}{:l = [l]}{/}");
    CHECK("RUNTIME_LIMIT t:1:27", "{@ i = range(1, 65)}{:l = [l]}{/}");
    CHECK("RUNTIME_LIMIT t:1:27", "{@ i = range(1, 65)}{:l = [0 => l]}{/}");
    const char *doubled = "{:s = 'x'}{@ i = range(1, 24)}{:s += s}{/}";
    CHECK("RUNTIME_LIMIT t:1:48", test_format("%s{= s}.", doubled));
    CHECK("RUNTIME_LIMIT t:1:33", "{:s = 'x'}{@ i = range(1, 99)}{:s += s}{/}");
}

TEST(too_long_a_text_is_refused_unread) {
    lockstep_template_engine *engine = lockstep_template_engine_new(NULL);
    lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
    lockstep_text endless = {"text", (size_t)1 << 31};
    assert_false(lockstep_template_format(engine, endless, NULL, NULL));
    assert_string_equal(describe_error(engine), "RUNTIME_LIMIT :0:0");
    assert_int_equal(lockstep_template_from_json(store, endless).kind, LOCKSTEP_TEMPLATE_FAILURE);
    lockstep_template_store_free(store);
    lockstep_template_engine_free(engine);
}

TEST(limits_can_be_changed) {
    CHECK("RUNTIME_LIMIT t:1:1", "{@ i = [1, 2]}{/}", .options.limits.iterations = 1);
    CHECK("x", "{+ ./a}", .files = {"a", "x"}, .options.limits.nesting = 1);
    CHECK("RUNTIME_DEPTH a:1:1", "{+ ./a}", .files = {"a", "{# ./b}", "b", ""}, .options.limits.nesting = 1);
    CHECK("a&lt;", "a{= '<'}", .options.limits.output_bytes = 5);
    static const char *const writes[] = {"{= '<'}", "{= 'four'}", "{= raw('four')}", "{= 1234}", "{# h}"};
    for (size_t i = 0; i < LS_COUNT(writes); i++)
        CHECK("RUNTIME_LIMIT t:1:2", test_format("a%s", writes[i]),
              .definitions = "{\"h\": {\"html\": \"four\"}}", .options.limits.output_bytes = 4);
    CHECK("RUNTIME_LIMIT t:1:6", "{= [[1]]}", .options.limits.expression_depth = 2);
    CHECK("101", repeat("{= 1", "+1", 100, "}"), .options.limits.expression_depth = 101);
    static const char *const large[] = {"s + s",
                                        "upper(t)",
                                        "replace(s, 'a', s)",
                                        "split(s, 'a')",
                                        "join([1, 2], t)",
                                        "json([s, s])",
                                        "nl2br(n)",
                                        "url(n)",
                                        "escape(t)",
                                        "number(1e9, 0, '', s)",
                                        "date(0, t)",
                                        "reverse(t)",
                                        "reverse(l)",
                                        "sort(l)",
                                        "keys(l)",
                                        "range(1, 3)",
                                        "[1, 2, 3]",
                                        "[...l, 1]",
                                        "[1 => 1, 2 => 2]"};
    const char *data =
        test_format("{\"s\": \"%s\", \"t\": \"%s\", \"n\": \"%s\", \"l\": [1, 2, 3]}",
                    repeat("", "a", 30, ""), repeat("", "a", 41, ""), repeat("", "\\n", 20, ""));
    for (size_t i = 0; i < LS_COUNT(large); i++)
        CHECK("RUNTIME_LIMIT t:1:4", test_format("{= %s}", large[i]), data, .options.limits.value_bytes = 40);
}

// A chain of as many includes as are asked for, each of which has a deep expression.
static lockstep_template_found load_endless(void *context, lockstep_text name,
                                            lockstep_template_source *source) {
    ls_buffer *text = context;
    ls_buffer_clear(text);
    ls_buffer_append_string(text, "{:n = 1");
    for (int i = 0; i < 127; i++) ls_buffer_append_string(text, "|abs");
    ls_buffer_format(text, "}{# ./%.*sx}", LS_PRINTF_TEXT(name));
    source->text = ls_buffer_text(text);
    return LOCKSTEP_TEMPLATE_FOUND;
}

typedef struct ordeal {
    const char *source;
    lockstep_template_options options;
    bool parsed, formatted, rendered;
    lockstep_stop stop;
} ordeal;

static void *undergo(void *context) {
    ordeal *self = context;
    lockstep_template_engine *engine = lockstep_template_engine_new(&self->options);
    lockstep_template *parsed = NULL;
    self->parsed = lockstep_template_parse(engine, LS_TEXT("t"), ls_text_of(self->source), &parsed) &&
                   lockstep_template_ast_json(engine, parsed, NULL) &&
                   lockstep_template_tokens_json(engine, parsed, NULL);
    self->formatted = lockstep_template_format(engine, ls_text_of(self->source), NULL, NULL);
    self->rendered = parsed && lockstep_template_render(engine, parsed, NULL, NULL);
    self->stop = lockstep_template_engine_error(engine)->stop;
    lockstep_template_free(parsed);
    lockstep_template_engine_free(engine);
    return NULL;
}

TEST(long_chains_and_deep_nesting_fit_a_small_stack) {
    enum { COUNT = 20000 };
    const char *chains[] = {
        repeat("{=1", "+1", COUNT, "}"),   repeat("{=a", "?\?a", COUNT, "}"),
        repeat("{=0", "?0:0", COUNT, "}"), repeat(repeat("{=1", "?1", COUNT, ""), ":1", COUNT, "}"),
        repeat("{=a", ".b", COUNT, "}"),   repeat("{=a", "|f", COUNT, "}")};
    for (size_t i = 0; i < LS_COUNT(chains); i++) {
        ordeal chain = {.source = chains[i]};
        test_on_small_stack(undergo, &chain);
        assert_true(chain.parsed && chain.formatted && !chain.rendered && !chain.stop);
    }
    ordeal nested = {.source = repeat(repeat("", "{?1}<p>{@v=[1]}", COUNT, ""), "{/}</p>{/}", COUNT, "")};
    test_on_small_stack(undergo, &nested);
    assert_true(nested.parsed && nested.formatted && nested.rendered);

    ordeal brackets = {.source = repeat("{=", "[1||1&&1==1<1+1*", COUNT, "}")};
    test_on_small_stack(undergo, &brackets);
    assert_true(!brackets.parsed && !brackets.stop);
}

TEST(the_depth_budget_holds_when_limits_are_lifted) {
    ls_buffer text = {0};
    lockstep_template_options lifted = {
        .limits = {.nesting = SIZE_MAX, .expression_depth = SIZE_MAX, .value_bytes = SIZE_MAX},
        .loader = {load_endless, &text}};
    const char *sources[] = {"{+ ./x}", repeat("{=1", "+1", 1000, "}")};
    for (size_t i = 0; i < LS_COUNT(sources); i++) {
        ordeal deep = {.source = sources[i], .options = lifted};
        test_on_small_stack(undergo, &deep);
        assert_int_equal(deep.stop, LOCKSTEP_STOP_DEPTH);
    }
    ls_buffer_free(&text);
}

TEST(costs_follow_the_work) {
    lockstep_template_options modest = {.budget = {.max_steps = 3000000, .max_bytes = 2 << 20}};
    CHECK("200000", "{@ i = range(1, 200)}{@ k = range(1, 100)}{:s += '0123456789'}{/}{/}{= length(s)}",
          .options = modest);
    CHECK("20000", "{:l = []}{@ i = range(1, 200)}{@ k = range(1, 100)}{:l = [...l, k]}{/}{/}{= length(l)}",
          .options = modest);
    // Each value is garbage after one round.
    modest.budget.max_bytes = 100000;
    CHECK("", "{@ i = range(1, 500)}{:m = ['a' => [range(1, 200), 'x' + i]]}{@ v = m.a}{# ./b v m}{/}{/}",
          .files = {"b", "{:m = [m, v]}"}, .options = modest);
}

TEST(shared_members_cannot_outrun_a_budget) {
    const char *bomb = "{@ i = range(1, 60)}{:a = [a, a]}{:b = [b, b]}{/}";
    lockstep_template_options modest = {.budget.max_steps = 300000};
    CHECK("true", test_format("%s{= a == a}", bomb), .options = modest);
    static const char *const uses[] = {"a == b", "a in [b]", "json(a)"};
    for (size_t i = 0; i < LS_COUNT(uses); i++)
        CHECK(no_steps, test_format("%s{= %s}", bomb, uses[i]), .options = modest);
    CHECK(no_bytes, "{@ i = range(1, 1000)}{:l = [l.0, ...l ?? [], range(1, 999)]}{/}",
          .options.budget.max_bytes = 1 << 20);
}

TEST(a_value_that_doubles_is_refused_without_a_budget) {
    static const char *const steps[] = {"{:s += s}", "{:s = join([s, s])}", "{:l = [...l, ...l]}"};
    for (size_t i = 0; i < LS_COUNT(steps); i++) {
        ordeal doubling = {.source = test_format("{:s = 'ab'}{:l = [1]}{@ i = range(1, 60)}%s{/}", steps[i]),
                           .options.limits.value_bytes = 1 << 20};
        test_on_small_stack(undergo, &doubling);
        assert_true(doubling.parsed && !doubling.rendered && !doubling.stop);
    }
}

static bool always(__attribute__((unused)) void *context) {
    return true;
}

TEST(work_can_be_cancelled) {
    CHECK("cancelled", "{= 1}", .options.budget.is_cancelled = always);
}

static lockstep_template_value wrap_arguments(const lockstep_template_call *call) {
    return call->count ? lockstep_template_list(call->store, call->arguments, call->count)
                       : lockstep_template_failure(call->store, "none");
}

// A page that uses every part of the engine. `pad` moves the ends of the arenas' chunks.
static scene busy_page(size_t pad) {
    return (scene){
        .source = repeat(
            "{= '", "\\n", pad,
            "' | trim}\\{/} {* c *}\n"
            "<p>\n{@ r = sort(rows, 'n')}{:l = [...l ?? [], r.n + '!']}{:s += r.n}{? r.last_ && 1e20 % 3 && "
            "s > 'a'}{:? -'1' in 'a'}{/}{/}\n"
            "{?0}<b>{:}<b>{/}</b>{# b p.tpl m:['k' => l, ...rows.0, 1 => 2] s}{# d}{# ./p.tpl s}{?# h}{# "
            "h}{/}{+ 'q\\u002etpl'}{? 0}{= K::m()}{/}</p>\n"
            "{= [escape(s), url(s), nl2br('\\n'), upper(s), replace(s, 'a', 1 + ''), split(s, 'a'), "
            "truncate(s, 1), reverse(s), reverse(l), slice(s, -1), slice(l, 1),"
            " keys(l), join(l), range(1, 2), number(1e4, 1), round(0.15, 1), date(0, 'Y'), length(s), l == "
            "['a!', 'b!'], rows.0 == rows.1, rows[1], wrap(l, s)] | json | ends_with(',\"ab\"]]')}"),
        .data = repeat("{\"pad\": \"", "x", pad, "\", \"rows\": [{\"n\": \"b\"}, {\"n\": \"\\u0061\"}]}"),
        .definitions =
            "{\"d\": {\"template\": \"p.tpl\", \"data\": {\"s\": 1}}, \"h\": {\"html\": \"<hr>\"}}",
        .files = {"p.tpl", "{= s}{= m.k.1}", "q.tpl", "{:t = 0}"}};
}

// Returns false if the work was stopped, and requires the right results otherwise.
static bool do_everything(scene *page, lockstep_allocator allocator, lockstep_budget budget) {
    lockstep_template_store *store = lockstep_template_store_new(&allocator, &budget);
    lockstep_template_engine *engine = lockstep_template_engine_new(&(lockstep_template_options){
        .allocator = allocator, .budget = budget, .loader = {load_from_scene, page}});
    bool done = store && engine;
    if (done) {
        lockstep_template_request request = {
            .data = lockstep_template_from_json(store, ls_text_of(page->data)),
            .definitions = lockstep_template_from_json(store, ls_text_of(page->definitions))};
        lockstep_template *parsed = NULL;
        lockstep_text text;
        done = lockstep_template_engine_register(engine, "wrap", wrap_arguments, NULL) &&
               lockstep_template_render_named(engine, LS_TEXT("t"), &request, &text);
        if (done) assert_text(text, "{/} \n<p>\n<b></b>abb!1ab<hr></p>\ntrue");
        done = done && lockstep_template_parse(engine, LS_TEXT("t"), ls_text_of(page->source), &parsed) &&
               lockstep_template_ast_json(engine, parsed, &text) &&
               lockstep_template_tokens_json(engine, parsed, &text) &&
               lockstep_template_format(engine, ls_text_of(page->source), NULL, &text);
        if (done) assert_contains(text, "\n  {? 0}<b>");
        if (!done) assert_true(lockstep_template_engine_error(engine)->stop);
        lockstep_template_free(parsed);
    }
    lockstep_template_engine_free(engine);
    lockstep_template_store_free(store);
    return done;
}

static bool with_allocator(const lockstep_allocator *allocator, void *page) {
    return do_everything(page, *allocator, (lockstep_budget){0});
}

TEST(failed_allocations) {
    for (size_t pad = 0; pad < 1000; pad += 199) {
        scene page = busy_page(pad);
        test_fail_each_allocation(with_allocator, &page);
    }
}

TEST(any_budget_stops_the_work_or_changes_nothing) {
    scene page = busy_page(0);
    lockstep_budget budget = {.max_steps = 1};
    while (!do_everything(&page, (lockstep_allocator){0}, budget)) budget.max_steps++;
    assert_between(budget.max_steps, 500, 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_may_be_reached_but_not_passed),
        cmocka_unit_test(too_long_a_text_is_refused_unread),
        cmocka_unit_test(limits_can_be_changed),
        cmocka_unit_test(long_chains_and_deep_nesting_fit_a_small_stack),
        cmocka_unit_test(the_depth_budget_holds_when_limits_are_lifted),
        cmocka_unit_test(costs_follow_the_work),
        cmocka_unit_test(shared_members_cannot_outrun_a_budget),
        cmocka_unit_test(a_value_that_doubles_is_refused_without_a_budget),
        cmocka_unit_test(work_can_be_cancelled),
        cmocka_unit_test(failed_allocations),
        cmocka_unit_test(any_budget_stops_the_work_or_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
