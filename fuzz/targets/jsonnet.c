// Evaluates the case, and checks what must hold of any answer. An input of odd length is for `c-next`.
#include "base/utf8.h"
#include "jsonnet/api/engine.h"
#include "languages/jsonnet/evaluate.h"
#include "target.h"

#include <assert.h>

// Long runs mostly repeat themselves. Collecting early lets short ones test the collector.
enum { STEPS = 20000, BYTES_BETWEEN_COLLECTIONS = 128 << 10 };

static const language *jsonnet;

static bool is_same(const answer *a, const answer *b) {
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!ls_text_equal(a->fields[i], b->fields[i])) return false;
    return a->status == b->status;
}

// std.sum can give these, which are not JSON.
static bool may_hold_non_finite(lockstep_text text) {
    return memmem(text.data, text.length, "Inf", 3) || memmem(text.data, text.length, "NaN", 3);
}

static answer run(jsonnet_engine *engine, const request *asked, unsigned forbidden, ls_arena *arena) {
    engine->evaluator->vm.forbidden = forbidden;
    answer given = jsonnet->run(engine, asked, arena);
    if (given.status == ANSWER_ERROR) jsonnet->normalize(asked, &given, arena);
    return given;
}

// No shortcut changes an answer, except that it may spare the frames that would have overflowed. The same
// answer also shows that the evaluator keeps nothing from one case to the next.
static void check_without_shortcuts(jsonnet_engine *engine, const request *asked, const answer *given,
                                    ls_arena *arena) {
    answer plain = run(engine, asked, JN_ALL_SHORTCUTS, arena);
    assert(plain.status == ANSWER_LIMIT || is_same(given, &plain) ||
           ls_text_is(plain.fields[FIELD_MESSAGE], "RUNTIME ERROR: " JN_OVERFLOW "\n"));
}

// Making one costs more than most cases do. Closing it now and then shows the leak checker what it has lost.
static jsonnet_engine *take_engine(void) {
    enum { CASES_FOR_EACH = 1000 };
    static jsonnet_engine *engine;
    static size_t cases;
    if (cases++ % CASES_FOR_EACH) return engine;
    jsonnet = language_named("jsonnet");
    if (engine) jsonnet->close(engine);
    engine = language_open(jsonnet, (engine_setup){.budget = {.max_steps = STEPS, .max_bytes = 32 << 20}});
    engine->evaluator->vm.heap.fixed_allowance = BYTES_BETWEEN_COLLECTIONS;
    return engine;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    jsonnet_engine *engine = take_engine();
    engine->next = size % 2;
    ls_arena arena = harness_arena();
    request asked = request_from_text(ls_text((const char *)data, size), &arena);
    asked.op = LS_TEXT("");

    answer given = run(engine, &asked, 0, &arena);
    if (given.status != ANSWER_LIMIT) check_without_shortcuts(engine, &asked, &given, &arena);

    lockstep_text output = given.fields[FIELD_TEXT];
    if (given.status == ANSWER_OK) assert(ls_utf8_is_valid(output));
    if (given.status == ANSWER_OK && !asked.options.length && !may_hold_non_finite(output)) {
        // JSON is a program that gives itself.
        answer echo = run(engine, &(request){.input = output}, 0, &arena);
        assert(echo.status == ANSWER_LIMIT || is_same(&given, &echo));
    }
    ls_arena_free(&arena);
    return 0;
}
