// Pathological programs, growth, the collector and failed allocations.
#include "jsonnet/api/engine.h"
#include "jsonnet_tools/shapes.h"

typedef struct trial {
    const char *source;
    lockstep_jsonnet_options options;
    size_t allowance; // between collections, or 0 for the usual
    lockstep_stop stop;
    ls_buffer answer; // the output, or the message
} trial;

static void *run_trial(void *context) {
    trial *self = context;
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(&self->options);
    jsonnet->vm.heap.fixed_allowance = self->allowance;
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate(jsonnet, LS_TEXT(""), ls_text_of(self->source), 0);
    self->stop = result->stop;
    ls_buffer_append_text(&self->answer, result->status ? result->message : result->text);
    lockstep_jsonnet_delete(jsonnet);
    return NULL;
}

static void expect(trial attempt, const char *answer) {
    test_on_small_stack(run_trial, &attempt);
    if (!ls_text_is(ls_buffer_text(&attempt.answer), answer))
        fail_msg("%.200s gives %.200s, not %s", attempt.source, attempt.answer.data, answer);
    ls_buffer_free(&attempt.answer);
}

#define NO_DEPTH "the source, a value or a recursion is nested too deeply"
#define TOO_LARGE "a value is too large: the limits are 256 MB for a text and 33,554,432 items for an array"
#define NO_STEPS lockstep_stop_message(LOCKSTEP_STOP_STEPS)
#define NO_BYTES lockstep_stop_message(LOCKSTEP_STOP_BYTES)

TEST(long_chains_and_deep_nesting_fit_a_small_stack) {
    static const struct {
        shape parts;
        size_t count;
        const char *answer;
    } cases[] = {
        {{"", "1 + ", "0", ""}, 20000, "20000\n"},
        {{"", "if false then 0 else ", "1", ""}, 20000, "1\n"},
        {{"", "local v%zu = 1; assert true; ", "v7", ""}, 10000, "1\n"},
        {{"local o = {a: self, b: 1}, f() = f; if f", "()", " == 0 then 0 else 1", ""}, 20000, "1\n"},
        {{"({n: 1}", " {a%zu: 1}", ").n", ""}, 10000, "1\n"},
        {{"", "-(", "1", ")"}, 400, "1\n"},
        {{"", "[", "1", "][0]"}, 900, "1\n"},
        {{"", "{a: ", "1", "}.a"}, 900, "1\n"},
        {{"[1", " for x%zu in [1]", "][0]", ""}, 900, "1\n"},
        {{"[1 for x in [1]", " if true", "][0]", ""}, 900, "1\n"},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        const char *source = shape_text(cases[i].parts, cases[i].count);
        expect((trial){source, .options.max_stack = 5000}, cases[i].answer);
    }
    expect((trial){.source = shape_text((shape){"", "[", "", "]"}, 100000)}, NO_DEPTH);
}

static lockstep_stop desugar(lockstep_text source) {
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(NULL);
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_parse(jsonnet, LS_TEXT(""), source, LOCKSTEP_JSONNET_DESUGARED);
    lockstep_stop stop = result->tree || result->stop ? result->stop : SHAPE_REFUSED;
    lockstep_jsonnet_delete(jsonnet);
    return stop;
}

TEST(so_do_their_trees) {
    assert_shape((shape){"", "1 %% ", "0", ""}, 20000, desugar, LOCKSTEP_STOP_NONE);
    assert_nesting_is_bounded(desugar);
}

TEST(deep_recursion_is_bounded_by_the_limit_alone) {
    static const char *const recursions[] = {
        "local f(n) = if n == 0 then 0 else f(n - 1) + 0; f(20000)",
        "std.foldl(function(a, i) [a[0]], std.range(1, 10000), [0])[0]",
        "std.foldl(function(o, i) o {a+: 0}, std.range(1, 20000), {}).a",
        "std.foldl(function(a, i) std.map(std.floor, a), std.range(1, 10000), [0])[0]",
        "local f(n) = {assert n == 0 || f(n - 1).a == 0, a: 0}; f(5000).a",
        "local f(n) = if n == 0 then 0 else [x for x in [0] if f(n - 1) == 0][0]; f(5000)",
        "local a = std.foldl(function(a, i) [a], std.range(1, 9000), []); if a <= a && a + '' != a then 0",
        "local a = std.foldl(function(a, i) [a], std.range(1, 9000), []); if a == a then 0",
    };
    for (size_t i = 0; i < LS_COUNT(recursions); i++) {
        expect((trial){recursions[i], .options.max_stack = 200000}, "0\n");
        expect((trial){.source = recursions[i]},
               strstr(recursions[i], "9000") ? NO_DEPTH : "max stack frames exceeded.");
    }
    expect((trial){"local f() = f(); f()", .options.max_stack = 200000}, "max stack frames exceeded.");
}

TEST(endless_work_is_stopped) {
    const lockstep_budget small = {.max_steps = 3000000, .max_bytes = 16 << 20};
    const struct {
        const char *source, *answer;
    } cases[] = {
        {"local f() = f() tailstrict; f()", NO_STEPS},
        {"local f() = 1 + f() tailstrict; f()", NO_BYTES},
        {"local f(s) = f(s + s) tailstrict; f('ab')", NO_BYTES},
        {"local f(a) = f(a + a) tailstrict; f([1])", NO_BYTES},
        {"local f(o) = f(o + o) tailstrict; f({})", TOO_LARGE},
        {"local f(a, n) = if n == 0 then a else f([a, a], n - 1); f(1, 60) == f(1, 60)", NO_STEPS},
        {"local f(a, n) = if n == 0 then a else f([a, a], n - 1); f(1, 60) < f(1, 60)", NO_STEPS},
        {"local f(a, n) = if n == 0 then a else f({a: a, b: a}, n - 1); f(1, 60)", NO_BYTES},
        {"local r = std.range(1, 1000); [1 for a in r for b in r for c in r if false]", NO_STEPS},
        {"local k() = std.repeat('k', 1e6), a = k(), o = {[k()]: 1}; [1 for i in std.range(1, 1e4) if !(a in "
         "o)]",
         NO_STEPS},
        {"local o = {a: o}; o == o", NO_DEPTH},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++)
        expect((trial){cases[i].source, .options.budget = small}, cases[i].answer);
}

// Each would take hundreds of times as many steps if it were quadratic.
TEST(growing_a_value_takes_linear_work) {
    static const char *const folds[][3] = {
        {"a + 'é.'", "''", "std.length(r) / 2"},
        {"'.' + a + '.'", "''", "std.length(r) / 2"},
        {"if std.length(a) >= 0 then '.' + a", "''", "std.length(r)"},
        {"a[1:]", "std.repeat('aé', 30000)", "std.length(r)"},
        {"if a[i * 7919 % 15000 * 2 + 1] == 'é' && a[(30000 - i) % 15000 * 2] == 'a' then a",
         "std.repeat('aé', 15000)", "std.length(r)"},
        {"a[1:]", "std.range(1, 60000)", "std.length(r)"},
        {"a + [i]", "[]", "std.length(r)"},
        {"if std.setMember(30001 - i, a) && !std.setMember(i + 0.5, a) then a", "std.range(1, 30000)",
         "std.length(r)"},
        {"if std.setMember(i, a, function(x) x * 2) then a", "std.range(1, 30000)", "std.length(r)"},
        {"[i] + a + [i]", "[]", "std.length(r) / 2"},
        {"if ('k' + i) in a then a else a {['k' + i]: i}", "{}",
         "std.sum([r[k] * 0 + 1 for k in std.objectFields(r)])"},
        {"local b = a {n: a.n + 1}; if b.n > 0 then b", "{n: 0}", "r.n"},
    };
    for (size_t i = 0; i < LS_COUNT(folds); i++) {
        const char *source =
            test_format("local r = std.foldl(function(a, i) %s, std.range(1, 30000), %s); %s", folds[i][0],
                        folds[i][1], folds[i][2]);
        expect((trial){source, .options.budget.max_steps = 3000000}, "30000\n");
    }
}

// Each step reads a new sum whose layers cannot be shared, and which a closure keeps alive.
TEST(tall_objects_take_linear_memory) {
    static const char *const steps[] = {
        "if !(k in a) then {[k]: i} + a",
        "local probe = a {x: 1}; if probe.x == 1 then a {[k]: i}",
        "if std.length(a) == i - 1 then a {[k]: i}",
    };
    for (size_t i = 0; i < LS_COUNT(steps); i++)
        expect(
            (trial){test_format(
                        "local r = std.foldl(function(a, i) local k = 'k' + i; %s, std.range(1, 1200), {});"
                        "std.sum(std.objectValues(r))",
                        steps[i]),
                    .options.budget.max_bytes = 5 << 20},
            "720600\n");
}

TEST(cycles_are_collected_during_a_run) {
    expect((trial){"local f(n) = local o = {me: self, all: std.range(1, 500), next: [o, n - 1]};"
                   "if n == 0 then 'done' else f(o.me.next[1] + o.all[0] - 1) tailstrict; f(20000)",
                   .options.budget.max_bytes = 1 << 20},
           "\"done\"\n");
}

// It makes every kind of cell, and holds some of each only on a stack that has been left.
static const char busy[] =
    "local deep(n, held) = if n == 0 then std.length(std.range(1, 3000)) else "
    "  local mine = 'é' + n; std.length(mine) * 0 + deep(n - 1, held) + std.length(mine + held) * 0;"
    "local o = std.foldl(function(o, i) o {local j = i, ['k' + i]: [j] + self.n, n+: [i], assert j > 0},"
    "                    std.range(1, 60), {[k]: [] for k in ['n']});"
    "local text = std.foldl(function(s, k) k + s + std.length(o[k]), std.objectFields(o), '');"
    "[deep(3000, text), std.length(text[5:] + o), std.sum(std.sort(std.map(function(x) -x, o.n))),"
    " std.objectRemoveKey(std.parseJson('{\"a\": 1, \"b\": 2}'), 'a').b, std.length(std)] + ''";
static const char busy_answer[] = "\"[3000, 15149, -1830, 2, 0]\"\n";

TEST(collecting_at_any_moment_changes_nothing) {
    for (size_t allowance = 0; allowance < 100000; allowance = allowance * 4 + 15000)
        expect((trial){busy, .options.max_stack = 20000, .allowance = allowance}, busy_answer);
}

static void echo(void *context, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)context;
    lockstep_jsonnet_return(call, arguments);
}

// False if memory ran out.
static bool gave(const lockstep_jsonnet_result *result, const char *answer) {
    if (result->stop == LOCKSTEP_STOP_OUT_OF_MEMORY) return false;
    assert_text(result->status ? result->message : result->text, answer);
    return true;
}

static bool use_everything(const lockstep_allocator *allocator, void *folder) {
    lockstep_jsonnet_files *files = lockstep_jsonnet_files_new(allocator, folder);
    lockstep_jsonnet_options options = {*allocator, .max_stack = 20000,
                                        .importer = lockstep_jsonnet_files_importer(files)};
    lockstep_jsonnet *jsonnet = files ? lockstep_jsonnet_new(&options) : NULL;
    if (jsonnet) jsonnet->vm.heap.fixed_allowance = 600000;
    const lockstep_text name = LS_TEXT("n");
    bool done =
        jsonnet && lockstep_jsonnet_files_add_library(files, ls_text_of(folder)) &&
        lockstep_jsonnet_bind(jsonnet, LOCKSTEP_JSONNET_TLA_CODE, name, LS_TEXT("import 'busy'")) &&
        lockstep_jsonnet_define(jsonnet, "echo", (const char *const[]){"x", NULL}, echo, NULL) &&
        gave(lockstep_jsonnet_evaluate(jsonnet, name,
                                       LS_TEXT("function(n) {f: std.native('echo')({a: [n]}).a[0]}"),
                                       LOCKSTEP_JSONNET_MULTI),
             busy_answer) &&
        gave(lockstep_jsonnet_evaluate(jsonnet, name, LS_TEXT("{a: [error 'x']}"), 0), "x") &&
        gave(lockstep_jsonnet_evaluate(jsonnet, name, LS_TEXT("import 'a'"), 0),
             test_format("couldn't open import \"a\": no match inside the root %s/", (char *)folder)) &&
        gave(lockstep_jsonnet_check(jsonnet, name, LS_TEXT("[y]")), "Unknown variable: y") &&
        gave(lockstep_jsonnet_parse(jsonnet, name, ls_text_of(busy), LOCKSTEP_JSONNET_DESUGARED), "");
    lockstep_jsonnet_delete(jsonnet);
    lockstep_jsonnet_files_delete(files);
    return done;
}

TEST(each_failed_allocation_is_reported) {
    const char *folder = test_folder();
    test_write(folder, "busy", ls_text_of(busy));
    test_fail_each_allocation(use_everything, (void *)folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_chains_and_deep_nesting_fit_a_small_stack),
        cmocka_unit_test(so_do_their_trees),
        cmocka_unit_test(deep_recursion_is_bounded_by_the_limit_alone),
        cmocka_unit_test(endless_work_is_stopped),
        cmocka_unit_test(growing_a_value_takes_linear_work),
        cmocka_unit_test(tall_objects_take_linear_memory),
        cmocka_unit_test(cycles_are_collected_during_a_run),
        cmocka_unit_test(collecting_at_any_moment_changes_nothing),
        cmocka_unit_test(each_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
