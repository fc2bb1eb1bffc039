#include "engine.h"

#include "base/utf8.h"

// toJSON recurses through an embedder's values; this many levels fit a small stack with room to spare.
enum { DEEPEST = 512 };

static void release_memory(lockstep_expr_engine *self) {
    ls_arena_free(&self->arena);
    ls_buffer_free(&self->text);
    ls_buffer_free(&self->message);
}

static void use_own_storage(lockstep_expr_engine *self) {
    self->text = ls_buffer_over(&self->meter, self->text_storage, sizeof self->text_storage);
    self->message = ls_buffer_over(&self->meter, self->message_storage, sizeof self->message_storage);
}

void expr_configure(lockstep_expr_engine *self, lockstep_expr_dialect dialect, bool strict_json,
                    size_t max_memory) {
    self->dialect = dialect;
    self->json_dialect = LOCKSTEP_FROMJSON_LEGACY;
    if (dialect == LOCKSTEP_EXPR_RUNNER_NEXT)
        self->json_dialect = strict_json ? LOCKSTEP_FROMJSON_STRICT : LOCKSTEP_FROMJSON_NEXT;
    // The runner counts memory in 32 bits.
    self->max_memory = max_memory < INT32_MAX ? max_memory : INT32_MAX;
    if (self->max_memory == 0) self->max_memory = LOCKSTEP_EXPR_DEFAULT_MEMORY;
}

lockstep_expr_engine *lockstep_expr_engine_new(const lockstep_expr_options *options) {
    lockstep_expr_options chosen = options != NULL ? *options : (lockstep_expr_options){0};
    if (chosen.budget.max_depth > DEEPEST) chosen.budget.max_depth = DEEPEST;
    ls_meter unbounded;
    ls_meter_init(&unbounded, &chosen.allocator, NULL, DEEPEST);
    lockstep_expr_engine *self = ls_allocate(&unbounded, sizeof *self);
    if (self == NULL) return NULL;
    memset(self, 0, offsetof(lockstep_expr_engine, arena_storage));
    ls_meter_init(&self->meter, &chosen.allocator, &chosen.budget, DEEPEST);
    expr_configure(self, chosen.dialect, chosen.strict_json, chosen.max_memory);
    use_own_storage(self);
    expr_begin(self);
    return self;
}

void lockstep_expr_engine_free(lockstep_expr_engine *engine) {
    if (engine == NULL) return;
    release_memory(engine);
    ls_free(&engine->meter, engine, sizeof *engine);
}

const lockstep_expr_error *lockstep_expr_engine_error(const lockstep_expr_engine *engine) {
    return &engine->error;
}

void expr_resume(lockstep_expr_engine *self) {
    if (self->evaluating) return;
    ls_meter_restart(&self->meter);
    ls_buffer_clear(&self->text);
    self->error = (lockstep_expr_error){.message = LS_TEXT_INIT("")};
}

void expr_begin(lockstep_expr_engine *self) {
    // Nothing allocated is kept, so what fits the byte budget never depends on earlier calls.
    if (self->meter.bytes > 0) {
        release_memory(self);
        use_own_storage(self);
    }
    self->arena = ls_arena_over(&self->meter, self->arena_storage, sizeof self->arena_storage);
    expr_resume(self);
}

lockstep_expr_status expr_failure(lockstep_expr_engine *self) {
    lockstep_stop stop = self->meter.stop;
    if (stop == LOCKSTEP_STOP_NONE && self->error.status != LOCKSTEP_EXPR_OK) {
        self->error.message = ls_buffer_text(&self->message);
        return self->error.status;
    }
    if (stop == LOCKSTEP_STOP_NONE) stop = LOCKSTEP_STOP_OUT_OF_MEMORY;
    self->error = (lockstep_expr_error){LOCKSTEP_EXPR_LIMIT, ls_text_of(lockstep_stop_message(stop)), {0, 0}};
    if (stop == LOCKSTEP_STOP_OUT_OF_MEMORY) self->error.status = LOCKSTEP_EXPR_NO_MEMORY;
    if (stop == LOCKSTEP_STOP_CANCELLED) self->error.status = LOCKSTEP_EXPR_CANCELLED;
    return self->error.status;
}

ls_buffer *expr_report(lockstep_expr_engine *self, lockstep_expr_status status, lockstep_expr_span span) {
    self->error.status = status;
    self->error.span = span;
    ls_buffer_clear(&self->message);
    return &self->message;
}

bool expr_fail(lockstep_expr_engine *self, lockstep_expr_status status, const char *message) {
    ls_buffer_append_string(expr_report(self, status, (lockstep_expr_span){0, 0}), message);
    return false;
}

bool expr_fail_token(lockstep_expr_engine *self, const char *problem, lockstep_text source,
                     lockstep_expr_span token) {
    ls_buffer *message = expr_report(self, LOCKSTEP_EXPR_PARSE_ERROR, token);
    ls_buffer_append_string(message, problem);
    ls_buffer_append_string(message, ": '");
    ls_buffer_append_text(message, ls_text_slice(source, token.start, token.end));
    ls_buffer_format(message, "'. Located at position %zu within expression: ",
                     ls_utf8_utf16_length(ls_text_slice(source, 0, token.start)) + 1);
    ls_buffer_append_text(message, source);
    return false;
}

bool expr_check_source(lockstep_expr_engine *self, lockstep_text source, const char *too_long) {
    // No UTF-16 unit takes more than three bytes, so a huge source is refused unread.
    if (source.length > LOCKSTEP_EXPR_MAX_LENGTH &&
        (source.length / 3 > LOCKSTEP_EXPR_MAX_LENGTH ||
         ls_utf8_utf16_length(source) > LOCKSTEP_EXPR_MAX_LENGTH)) {
        return expr_fail(self, LOCKSTEP_EXPR_PARSE_ERROR, too_long);
    }
    size_t valid = ls_utf8_valid_prefix(source);
    if (valid < source.length) {
        ls_buffer_format(expr_report(self, LOCKSTEP_EXPR_BAD_UTF8, (lockstep_expr_span){valid, valid + 1}),
                         "The expression is not valid UTF-8 at byte %zu", valid + 1);
        return false;
    }
    return expr_step(self, source.length);
}

bool expr_take_text(lockstep_expr_engine *self, size_t start, lockstep_value *string) {
    if (self->text.failed) return false;
    size_t length = self->text.length - start;
    self->text.length = start;
    if (length > LOCKSTEP_VALUE_MAX_LENGTH) return ls_meter_stop(&self->meter, LOCKSTEP_STOP_BYTES);
    const char *copy = ls_arena_copy(&self->arena, self->text.data + start, length);
    if (copy != NULL) *string = lockstep_value_string(copy, length);
    return copy != NULL;
}
