#include "job.h"

job job_open(lockstep_expr_options options) {
    job self = {lockstep_arena_new(NULL, NULL), lockstep_expr_context_new(NULL),
                lockstep_expr_engine_new(&options)};
    assert_true(self.arena && self.context && self.engine);
    lockstep_value values = job_json(&self, test_read("corpora/expr/context.json"));
    assert_true(lockstep_expr_context_set_values(self.context, values));
    assert_true(lockstep_expr_context_set_job_functions(self.context));
    return self;
}

void job_close(job *self) {
    lockstep_expr_engine_free(self->engine);
    lockstep_expr_context_free(self->context);
    lockstep_arena_free(self->arena);
}

lockstep_value job_json(job *self, lockstep_text json) {
    lockstep_value value;
    assert_int_equal(lockstep_fromjson(self->arena, json.data, json.length, NULL, &value, NULL),
                     LOCKSTEP_FROMJSON_OK);
    return value;
}

lockstep_expr_status job_status(job *self, const char *source) {
    lockstep_value value;
    return lockstep_expr_run(self->engine, self->context, source, strlen(source), &value);
}

lockstep_text job_answer(job *self, const char *source) {
    lockstep_value value;
    lockstep_text json;
    if (lockstep_expr_run(self->engine, self->context, source, strlen(source), &value) == LOCKSTEP_EXPR_OK &&
        lockstep_expr_to_json(self->engine, value, &json) == LOCKSTEP_EXPR_OK)
        return json;
    return lockstep_expr_engine_error(self->engine)->message;
}

const char *repeated(const char *piece, size_t count) {
    ls_buffer text = {0};
    for (size_t i = 0; i < count; i++) ls_buffer_append_string(&text, piece);
    const char *kept = test_format("%s", ls_buffer_text(&text).data);
    ls_buffer_free(&text);
    return kept;
}
