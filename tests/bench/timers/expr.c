// usage: time-expr EXPRESSIONS CONTEXT
// Parses and evaluates a JSON array of expressions. It prints each one's text as a JSON string, or null.
#include "timer.h"

#include <lockstep/expr.h>

typedef struct work {
    lockstep_expr_engine *engine;
    lockstep_expr_context *context;
    lockstep_value sources;
} work;

static void evaluate_all(void *context, bool prints) {
    const work *self = context;
    for (size_t i = 0; i < self->sources.length; i++) {
        lockstep_value source = self->sources.as.items[i];
        lockstep_value value;
        lockstep_text text;
        lockstep_expr_status status =
            lockstep_expr_run(self->engine, self->context, source.as.string, source.length, &value);
        if (!prints) continue;
        if (status == LOCKSTEP_EXPR_OK &&
            lockstep_expr_to_string(self->engine, value, &text) == LOCKSTEP_EXPR_OK) {
            timer_print_string(text);
            putchar('\n');
        } else {
            puts("null");
        }
    }
}

static lockstep_value read_json(lockstep_arena *arena, lockstep_text text) {
    lockstep_value value = lockstep_value_null();
    timer_require(lockstep_fromjson(arena, text.data, text.length, NULL, &value, NULL) ==
                      LOCKSTEP_FROMJSON_OK,
                  "reading JSON");
    return value;
}

int main(int argc, char **argv) {
    (void)argc;
    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    work self = {.engine = lockstep_expr_engine_new(NULL), .context = lockstep_expr_context_new(NULL)};
    timer_require(arena && self.engine && self.context, "starting the engine");
    self.sources = read_json(arena, timer_input(argv, 1));
    timer_require(lockstep_expr_context_set_values(self.context, read_json(arena, timer_input(argv, 2))) &&
                      lockstep_expr_context_set_job_functions(self.context),
                  "making the context");
    timer_run(evaluate_all, &self);
    return 0;
}
