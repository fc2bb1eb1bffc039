// The engine's working memory, and the ways to fail.
//
// Private functions return false for any failure. Its cause is in `error`, or else in the meter.
#ifndef LOCKSTEP_EXPR_ENGINE_H
#define LOCKSTEP_EXPR_ENGINE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "lockstep/expr.h"

struct lockstep_expr_engine {
    ls_meter meter;
    ls_arena arena;
    // A stack of texts being built: each builder remembers where its own begins.
    ls_buffer text;
    ls_buffer message;
    lockstep_expr_error error;
    lockstep_expr_dialect dialect;
    lockstep_fromjson_dialect json_dialect;
    size_t max_memory;
    bool evaluating;

    // Enough that everyday expressions never reach the allocator.
    uint64_t arena_storage[2048];
    char text_storage[2048];
    char message_storage[512];
};

// Sets what the options `dialect`, `strict_json` and `max_memory` say, between calls.
void expr_configure(lockstep_expr_engine *self, lockstep_expr_dialect dialect, bool strict_json,
                    size_t max_memory);

// Begins a public call, and forgets what earlier ones made.
void expr_begin(lockstep_expr_engine *self);

// Begins a public call that keeps what earlier ones made.
void expr_resume(lockstep_expr_engine *self);

lockstep_expr_status expr_failure(lockstep_expr_engine *self);

static inline lockstep_expr_status expr_end(lockstep_expr_engine *self, bool succeeded) {
    return succeeded ? LOCKSTEP_EXPR_OK : expr_failure(self);
}

// Records an error, and returns the empty buffer to write its message in.
ls_buffer *expr_report(lockstep_expr_engine *self, lockstep_expr_status status, lockstep_expr_span span);

// These record an error and return false.
bool expr_fail(lockstep_expr_engine *self, lockstep_expr_status status, const char *message);
bool expr_fail_token(lockstep_expr_engine *self, const char *problem, lockstep_text source,
                     lockstep_expr_span token);

// Rejects a source that is not UTF-8, or that is over the length limit.
bool expr_check_source(lockstep_expr_engine *self, lockstep_text source, const char *too_long);

// Moves the text from `start` on out of the stack, as a string in the arena.
bool expr_take_text(lockstep_expr_engine *self, size_t start, lockstep_value *string);

// Pays for one pass over `bytes` of text.
static inline bool expr_step(lockstep_expr_engine *self, size_t bytes) {
    return ls_meter_step(&self->meter, 1 + bytes / 16);
}

#endif
