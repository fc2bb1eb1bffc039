// Evaluates the case, and checks what must hold of any answer. An input of odd length is for `c-next`.
#include "base/utf8.h"
#include "jsonnet/api/engine.h"
#include "languages/jsonnet/evaluate.h"
#include "target.h"

#include <assert.h>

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

// No shortcut changes an answer, except that it may spare the frames that would have overflowed. This is
// the evaluator's second case, so it also shows that nothing is kept from the first.
static void check_without_shortcuts(jsonnet_engine *engine, const request *asked, const answer *given,
                                    ls_arena *arena) {
    answer plain = run(engine, asked, JN_ALL_SHORTCUTS, arena);
    assert(plain.status == ANSWER_LIMIT || is_same(given, &plain) ||
           ls_text_is(plain.fields[FIELD_MESSAGE], "RUNTIME ERROR: " JN_OVERFLOW "\n"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!jsonnet) jsonnet = language_named("jsonnet");
    jsonnet_engine *engine = language_open(
        jsonnet, (engine_setup){.next = size % 2, .budget = {.max_steps = 200000, .max_bytes = 32 << 20}});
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
    jsonnet->close(engine);
    ls_arena_free(&arena);
    return 0;
}
