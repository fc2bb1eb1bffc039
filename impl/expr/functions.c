// Calls. Every function evaluates only the arguments that it needs, in the runner's order.
#include "context.h"
#include "evaluate.h"

typedef bool text_test(const char *text, size_t length, const char *part, size_t part_length);

static bool call_case(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    const expr_node *argument = node->first;
    for (; argument->next != NULL; argument = argument->next->next) {
        if (!expr_evaluate(self, argument, result)) return false;
        if (result->kind != LOCKSTEP_KIND_BOOLEAN) {
            expr_report_at(self->engine, argument, "case predicate must evaluate to a boolean value");
            return false;
        }
        if (result->as.boolean) return expr_evaluate(self, argument->next, result);
    }
    return expr_evaluate(self, argument, result);
}

static bool find_item(expr_evaluation *self, lockstep_value array, lockstep_value wanted,
                      lockstep_value *result) {
    // Converted once, since a long string might otherwise be read again for every item.
    lockstep_value as_number = wanted;
    if (wanted.kind == LOCKSTEP_KIND_STRING) as_number = lockstep_value_number(expr_number_of(wanted));
    for (size_t i = 0; i < array.length && !result->as.boolean; i++) {
        lockstep_value item = array.as.items[i];
        bool is_string = item.kind == LOCKSTEP_KIND_STRING;
        if (!expr_step(self->engine, is_string ? item.length : 0)) return false;
        result->as.boolean = expr_compare(is_string ? wanted : as_number, item) == EXPR_SAME;
    }
    return true;
}

// contains, startsWith and endsWith.
static bool call_search(expr_evaluation *self, const expr_node *node, text_test *test,
                        lockstep_value *result) {
    lockstep_value whole;
    lockstep_value part;
    *result = lockstep_value_boolean(false);
    if (!expr_evaluate(self, node->first, &whole)) return false;
    bool has_items = node->builtin == EXPR_CONTAINS && whole.kind == LOCKSTEP_KIND_ARRAY && whole.length > 0;
    if (!has_items && !expr_is_primitive(whole)) return true;
    if (!expr_evaluate(self, node->last, &part)) return false;
    if (has_items) return find_item(self, whole, part, result);
    if (expr_is_primitive(part)) {
        expr_digits digits[2];
        lockstep_text text = expr_text_of(whole, self->engine->dialect, &digits[0]);
        lockstep_text sought = expr_text_of(part, self->engine->dialect, &digits[1]);
        result->as.boolean = test(text.data, text.length, sought.data, sought.length);
    }
    return true;
}

static bool call_join(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    lockstep_expr_engine *engine = self->engine;
    lockstep_value items;
    if (!expr_evaluate(self, node->first, &items)) return false;
    expr_digits digits[2];
    size_t start = engine->text.length;
    if (expr_is_primitive(items))
        ls_buffer_append_text(&engine->text, expr_text_of(items, engine->dialect, digits));

    expr_tally tally = {engine, node, 0};
    lockstep_text separator = LS_TEXT(",");
    for (size_t i = 0; items.kind == LOCKSTEP_KIND_ARRAY && i < items.length; i++) {
        if (i == 1 && node->count == 2) {
            lockstep_value given;
            if (!expr_evaluate(self, node->last, &given)) return false;
            if (expr_is_primitive(given)) separator = expr_text_of(given, engine->dialect, &digits[1]);
        }
        if (i > 0 && !expr_tally_append(&tally, separator)) return false;
        if (!expr_tally_append(&tally, expr_text_of(items.as.items[i], engine->dialect, digits)))
            return false;
    }
    return expr_take_text(engine, start, result);
}

static bool call_from_json(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    lockstep_expr_engine *engine = self->engine;
    lockstep_value json;
    if (!expr_evaluate(self, node->first, &json)) return false;
    expr_digits digits;
    lockstep_text text = expr_text_of(json, engine->dialect, &digits);
    lockstep_fromjson_options options = {.dialect = engine->json_dialect,
                                         .borrow_text = json.kind == LOCKSTEP_KIND_STRING};
    lockstep_fromjson_error error;
    lockstep_fromjson_status status =
        lockstep_fromjson(&engine->arena, text.data, text.length, &options, result, &error);
    if (status == LOCKSTEP_FROMJSON_INVALID)
        ls_buffer_append(expr_report_at(engine, node, ""), error.message, error.message_length);
    return status == LOCKSTEP_FROMJSON_OK;
}

static bool call_extension(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    const expr_binding *binding =
        self->bound ? node->binding : expr_names_find(self->context->functions, node->value, node->hash);
    if (binding == NULL || node->count < binding->min_arguments || node->count > binding->max_arguments) {
        ls_buffer *message =
            expr_report_at(self->engine, node,
                           binding == NULL ? "Unrecognized function" : "Wrong number of parameters supplied");
        ls_buffer_format(message, ": '%.*s'", (int)node->value.length, node->value.as.string);
        return false;
    }
    lockstep_expr_call call = {self, node};
    *result = lockstep_value_null();
    // A failure stands even if the function overlooks it.
    return binding->function(&call, binding->data, result) &&
           self->engine->error.status == LOCKSTEP_EXPR_OK && self->engine->meter.stop == LOCKSTEP_STOP_NONE;
}

bool expr_call(expr_evaluation *self, const expr_node *node, lockstep_value *result) {
    switch (node->builtin) {
    case EXPR_CASE: return call_case(self, node, result);
    case EXPR_CONTAINS: return call_search(self, node, lockstep_fold_contains, result);
    case EXPR_STARTS_WITH: return call_search(self, node, lockstep_fold_starts_with, result);
    case EXPR_ENDS_WITH: return call_search(self, node, lockstep_fold_ends_with, result);
    case EXPR_FORMAT: return expr_format(self, node, result);
    case EXPR_JOIN: return call_join(self, node, result);
    case EXPR_FROM_JSON: return call_from_json(self, node, result);
    case EXPR_TO_JSON:
        return expr_evaluate(self, node->first, result) && expr_to_json(self->engine, node, *result, result);
    default: return call_extension(self, node, result);
    }
}

// ---- What an extension function can do ----

size_t lockstep_expr_call_count(const lockstep_expr_call *call) {
    return call->node->count;
}

bool lockstep_expr_call_argument(lockstep_expr_call *call, size_t index, lockstep_value *value) {
    *value = lockstep_value_null();
    if (index >= call->node->count)
        return lockstep_expr_call_fail(call, "The function asked for an argument that it was not given");
    const expr_node *argument = call->node->first;
    while (index-- > 0) argument = argument->next;
    return expr_evaluate(call->evaluation, argument, value);
}

lockstep_arena *lockstep_expr_call_arena(lockstep_expr_call *call) {
    return &call->evaluation->engine->arena;
}

bool lockstep_expr_call_fail(lockstep_expr_call *call, const char *message) {
    expr_report_at(call->evaluation->engine, call->node, message);
    return false;
}
