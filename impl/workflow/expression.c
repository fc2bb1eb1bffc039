#include "expression.h"

#include "expr/chars.h"
#include "expr/evaluate.h"

// Lends the expression engine what is left of our budget.
static lockstep_expr_engine *lend(wf_engine *self) {
    ls_meter *ours = &self->meter;
    lockstep_budget *theirs = &self->expressions->meter.budget;
    theirs->max_steps = ours->budget.max_steps - (ours->steps_granted - ours->fuel);
    if (ours->budget.max_bytes != SIZE_MAX) theirs->max_bytes = ours->budget.max_bytes - ours->bytes;
    return self->expressions;
}

// The older evaluator reports an error that has no place as .NET prints an exception: its type, its message
// and a stack trace. We give the message alone, but the type counts towards the limit of length.
static size_t type_name_units(const lockstep_expr_error *error) {
    if (error->status == LOCKSTEP_EXPR_PARSE_ERROR)
        return strlen("GitHub.DistributedTask.Expressions2.ParseException: ");
    if (ls_text_starts_with(error->message, LS_TEXT("The maximum allowed memory")))
        return strlen("System.InvalidOperationException: ");
    if (ls_text_starts_with(error->message, LS_TEXT("The following format")) ||
        ls_text_starts_with(error->message, LS_TEXT("The format")))
        return strlen("System.FormatException: ");
    return strlen("Newtonsoft.Json.JsonReaderException: ");
}

static bool settle(wf_engine *self, lockstep_expr_status status, wf_problem where) {
    const ls_meter *theirs = &self->expressions->meter;
    const lockstep_expr_error *error = &self->expressions->error;
    if (theirs->stop != LOCKSTEP_STOP_NONE) return ls_meter_stop(&self->meter, theirs->stop);
    // Its steps over long texts take about twice as long as ours.
    if (!ls_meter_step(&self->meter, 1 + 2 * (theirs->steps_granted - theirs->fuel))) return false;
    if (status == LOCKSTEP_EXPR_OK) return true;
    if (status == LOCKSTEP_EXPR_NO_MEMORY) return ls_meter_stop(&self->meter, LOCKSTEP_STOP_OUT_OF_MEMORY);
    if (where.form == WF_NOWHERE && where.node->flags & WF_IN_JOB)
        where.hidden_units = type_name_units(error);
    return wf_report(self, where, "%", &error->message);
}

// Points the error at the token at fault, if the file has the expression's very text.
static void point_at_token(wf_engine *self, const wf_node *scalar, lockstep_text expression) {
    lockstep_text source =
        ls_text_slice(self->workflow->files[scalar->file].source, scalar->start.offset, scalar->end);
    bool is_bare = expression.data == scalar->as.text;
    for (size_t at = 0;
         (at = ls_text_find(source, at, expression)) < source.length && wf_step(self, expression.length);
         at++) {
        size_t before = at;
        while (before > 0 && expr_char_is(source.data[before - 1], EXPR_CHAR_SPACE)) before--;
        if (!is_bare && !ls_text_ends_with(ls_text_slice(source, 0, before), LS_TEXT("${{"))) continue;
        self->error.offset += at + self->expressions->error.span.start;
        return;
    }
}

bool wf_parse_expression(wf_engine *engine, lockstep_text text, const lockstep_expr_context *context,
                         ls_arena *arena, wf_problem where, const expr_node **root) {
    lockstep_expr_engine *parser = lend(engine);
    expr_begin(parser);
    // The text is known to be UTF-8, so only a long one needs the first look.
    bool is_parsed =
        (text.length <= LOCKSTEP_EXPR_MAX_LENGTH || expr_check_source(parser, text, EXPR_TOO_LONG)) &&
        expr_parse(parser, arena ? arena : &parser->arena, context, text, root);
    if (!ls_meter_step(&engine->meter, text.length / 4)) return false;
    if (settle(engine, expr_end(parser, is_parsed), where)) return true;
    if (engine->error.status == LOCKSTEP_WORKFLOW_INVALID && where.form == WF_AT_NODE)
        point_at_token(engine, where.node, text);
    return false;
}

bool wf_evaluate_expression(wf_engine *engine, const expr_node *root, const lockstep_expr_context *context,
                            wf_evaluator evaluator, wf_problem where, lockstep_value *value) {
    lockstep_expr_engine *expressions = lend(engine);
    (evaluator == WF_MATRIX_FILTER ? expr_begin : expr_resume)(expressions);
    expr_configure(
        expressions, evaluator == WF_RUNNER ? LOCKSTEP_EXPR_RUNNER : LOCKSTEP_EXPR_RUNNER_NEXT, false,
        evaluator == WF_MATRIX_FILTER ? LOCKSTEP_EXPR_DEFAULT_MEMORY : LOCKSTEP_WORKFLOW_MAX_MEMORY);
    return settle(engine, expr_evaluate_root(expressions, context, root, false, value), where);
}
