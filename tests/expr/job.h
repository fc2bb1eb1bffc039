// An engine with the default context, and short ways to ask it things.
#ifndef LOCKSTEP_TESTS_EXPR_JOB_H
#define LOCKSTEP_TESTS_EXPR_JOB_H

#include "support/support.h"

#include <lockstep/expr.h>

typedef struct job {
    lockstep_arena *arena;
    lockstep_expr_context *context;
    lockstep_expr_engine *engine;
} job;

job job_open(lockstep_expr_options options);
void job_close(job *self);

// Reads JSON into the job's arena.
lockstep_value job_json(job *self, lockstep_text json);

lockstep_expr_status job_status(job *self, const char *source);

// The value as toJSON writes it, or else the error's message.
lockstep_text job_answer(job *self, const char *source);

// `piece`, `count` times over.
const char *repeated(const char *piece, size_t count);

#define DEFAULTS ((lockstep_expr_options){0})
#define TOO_MUCH_MEMORY                                                                                      \
    "The maximum allowed memory size was exceeded while evaluating the following expression: "

#endif
