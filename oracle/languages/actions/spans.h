// The syntax of `expr` and `fromjson`, for the mutator and the reducer.
#ifndef LOCKSTEP_ACTIONS_SPANS_H
#define LOCKSTEP_ACTIONS_SPANS_H

#include "model/language.h"

#include <lockstep/expr.h>

void actions_expr_spans(lockstep_expr_engine *engine, lockstep_text source, syntax *out);
void actions_json_spans(void *engine, lockstep_text source, syntax *out);

extern const simplest_texts actions_expr_simplest[];
extern const simplest_texts actions_json_simplest[];

// An expression for the value in an answer. Its `data` is NULL if there is none.
lockstep_text actions_expr_literal(const answer *given, ls_arena *arena);

#endif
