#include "shapes.h"

#if defined(__OPTIMIZE__) && defined(NDEBUG)
enum { SMALL_FRAMES = true };
#else
enum { SMALL_FRAMES = false };
#endif

static bool is_cancelled(__attribute__((unused)) void *context) {
    return true;
}

const lockstep_budget shape_budget = {.max_depth = SMALL_FRAMES ? 0 : 200, .max_bytes = 1 << 30};

const struct tight_budget tight_budgets[4] = {
    {{.max_depth = 2}, LOCKSTEP_STOP_DEPTH},
    {{.max_steps = 30000}, LOCKSTEP_STOP_STEPS},
    {{.max_bytes = 1500000}, LOCKSTEP_STOP_BYTES},
    {{.is_cancelled = is_cancelled}, LOCKSTEP_STOP_CANCELLED},
};

const char *shape_text(shape parts, size_t count) {
    ls_buffer text = {0};
    ls_buffer_append_string(&text, parts.head);
    for (size_t i = 0; i < count; i++) ls_buffer_format(&text, parts.opening, i);
    ls_buffer_append_string(&text, parts.middle);
    for (size_t i = 0; i < count; i++) ls_buffer_append_string(&text, parts.closing);
    const char *kept = test_format("%s", ls_buffer_text(&text).data);
    ls_buffer_free(&text);
    return kept;
}

typedef struct job {
    shape_tool *tool;
    const char *source;
    lockstep_stop stop;
} job;

static void *run(void *context) {
    job *self = context;
    self->stop = self->tool(ls_text_of(self->source));
    return NULL;
}

void assert_shape(shape parts, size_t count, shape_tool *tool, lockstep_stop expected) {
    job work = {.tool = tool, .source = shape_text(parts, count)};
    test_on_small_stack(run, &work);
    if (work.stop != expected)
        fail_msg("%zu of `%s`: stop %d, not %d", count, parts.opening, work.stop, expected);
}

void assert_nesting_is_bounded(shape_tool *tool) {
    static const shape shapes[] = {
        {"", "[", "1", "]"},
        {"", "(", "1", ")"},
        {"", "- ", "1", ""},
        {"", "error ", "1", ""},
        {"", "{a: ", "1", "}"},
        {"", "{[", "'a'", "]: 1}"},
        {"", "{local f(x) = ", "1", ", a: f}"},
        {"", "{assert ", "true", "}"},
        {"", "std.length(x=", "1", ")"},
        {"", "'a'[:", "1", "]"},
        {"", "local a = ", "1", "; a"},
        {"", "if true then ", "1", ""},
        {"[1", " for x in []", "]", ""},
    };
    for (size_t i = 0; i < LS_COUNT(shapes); i++) {
        assert_shape(shapes[i], SMALL_FRAMES ? 995 : 195, tool, LOCKSTEP_STOP_NONE);
        assert_shape(shapes[i], 20000, tool, LOCKSTEP_STOP_DEPTH);
    }
    // Each of these counts as two levels.
    static const shape doubles[] = {
        {"", "function(x=", "1", ") x"},      {"", "{local f(x=", "1", ") = x, a: f}"},
        {"", "std {a(x): ", "1", "}"},        {"", "[1 for x in ", "[]", "]"},
        {"", "{[k]: 1 for k in ", "[]", "}"},
    };
    for (size_t i = 0; i < LS_COUNT(doubles); i++) {
        assert_shape(doubles[i], SMALL_FRAMES ? 495 : 95, tool, LOCKSTEP_STOP_NONE);
        assert_shape(doubles[i], 1001, tool, LOCKSTEP_STOP_DEPTH);
    }
}

void assert_chains_are_unbounded(shape_tool *tool) {
    static const shape shapes[] = {
        {"", "1 + ", "1", ""},
        {"", "{a%zu: 1} + ", "{}", ""},
        {"function(x) x", ".a(1)[0]", "", ""},
        {"local a = 1; ", "local a = std; assert a; ", "a", ""},
        {"", "if true then 1 else ", "1", ""},
        {"{", "k%zu: 1,", "}", ""},
        {"local ", "v%zu = 1,\n", "v = 1; v", ""},
    };
    for (size_t i = 0; i < LS_COUNT(shapes); i++)
        assert_shape(shapes[i], SMALL_FRAMES ? 20000 : 5000, tool, LOCKSTEP_STOP_NONE);
}
