// Evaluates the case, and checks what must hold of any answer.
#include "base/utf8.h"
#include "model/language.h"
#include "target.h"

#include <assert.h>

static bool is_same(const answer *a, const answer *b) {
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!ls_text_equal(a->fields[i], b->fields[i])) return false;
    return a->status == b->status;
}

// std.sum can give these, which are not JSON.
static bool may_hold_non_finite(lockstep_text text) {
    return memmem(text.data, text.length, "Inf", 3) || memmem(text.data, text.length, "NaN", 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const language *jsonnet = language_named("jsonnet");
    void *engine = jsonnet->open(&(engine_setup){.budget = {.max_steps = 200000, .max_bytes = 32 << 20}});
    ls_arena arena = harness_arena();
    request asked = request_from_text(ls_text((const char *)data, size), &arena);
    asked.op = LS_TEXT("");

    // An evaluator keeps nothing from one case that shows in the next.
    answer given = jsonnet->run(engine, &asked, &arena);
    if (given.status != ANSWER_LIMIT) {
        answer again = jsonnet->run(engine, &asked, &arena);
        assert(again.status == ANSWER_LIMIT || is_same(&given, &again));
    }

    lockstep_text output = given.fields[FIELD_TEXT];
    if (given.status == ANSWER_OK) assert(ls_utf8_is_valid(output));
    if (given.status == ANSWER_OK && !asked.options.length && !may_hold_non_finite(output)) {
        // JSON is a program that gives itself.
        answer echo = jsonnet->run(engine, &(request){.input = output}, &arena);
        assert(echo.status == ANSWER_LIMIT || is_same(&given, &echo));
    }
    jsonnet->close(engine);
    ls_arena_free(&arena);
    return 0;
}
