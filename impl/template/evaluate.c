// Evaluates expressions.
#include "template/functions.h"

#include <math.h>

// ---- Conversions and new values ----

bool ls_tpl_need_number(tpl_render *self, tpl_value value, tpl_span span, double *number) {
    if (value.kind == TPL_STRING && !ls_meter_step(&self->engine->meter, value.length)) return false;
    if (ls_tpl_to_number(value, number)) return true;
    if (value.kind == TPL_STRING) {
        ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), span, "'%.*s' is not a number", TPL_QUOTED(tpl_text(value)));
    } else {
        ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), span, "type %s cannot be a number", ls_tpl_kind_name(value));
    }
    return false;
}

bool ls_tpl_need_text(tpl_render *self, tpl_value value, tpl_span span, tpl_digits *digits,
                      lockstep_text *text) {
    if (!ls_tpl_stringify(value, digits, text))
        return !tpl_failed(ls_tpl_raise(self, TPL_E(RUNTIME_STRINGIFY), span,
                                        "type %s cannot be written as text", ls_tpl_kind_name(value)));
    return tpl_spend_on_digits(self, value, *text);
}

bool ls_tpl_fits(tpl_render *self, size_t size, tpl_span span) {
    size_t limit = self->engine->limits.value_bytes;
    if (size <= limit) return true;
    tpl_mark_unspecified(self->engine);
    return !tpl_failed(ls_tpl_raise(self, TPL_E(RUNTIME_LIMIT), span, "a value is over %zu bytes", limit));
}

void *ls_tpl_scratch(tpl_render *self, size_t size, tpl_span span) {
    if (!ls_tpl_fits(self, size, span) || !tpl_spend(&self->engine->meter, size)) return NULL;
    self->scratch_used = true;
    return ls_arena_allocate(&self->engine->scratch.arena, size);
}

tpl_value ls_tpl_concatenate(tpl_render *self, lockstep_text head, lockstep_text tail, tpl_span span) {
    char *bytes = ls_tpl_scratch(self, head.length + tail.length, span);
    if (!bytes) return TPL_FAILED;
    memcpy(bytes, head.data, head.length);
    memcpy(bytes + head.length, tail.data, tail.length);
    return tpl_string(ls_text(bytes, head.length + tail.length), HOME_SCRATCH);
}

// ---- Operators ----

bool ls_tpl_string_holds(tpl_render *self, tpl_value string, lockstep_text part) {
    return tpl_spend(&self->engine->meter, (size_t)string.length * TPL_SEARCH_WEIGHT) &&
           memmem(string.as.string, string.length, part.data, part.length);
}

bool ls_tpl_list_holds(tpl_render *self, tpl_value list, tpl_value member) {
    ls_meter *meter = &self->engine->meter;
    for (size_t i = 0; i < list.length && !meter->stop; i++)
        if (ls_tpl_equal(meter, list.as.members[i], member)) return true;
    return false;
}

static tpl_value is_in(tpl_render *self, tpl_value part, tpl_value whole, tpl_span span) {
    if (whole.kind == TPL_LIST) return tpl_bool(ls_tpl_list_holds(self, whole, part));
    if (whole.kind != TPL_MAP && whole.kind != TPL_STRING)
        return ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), span,
                            "'in' looks into a list, a map or a string, not type %s",
                            ls_tpl_kind_name(whole));
    tpl_digits digits;
    lockstep_text text;
    if (!ls_tpl_need_text(self, part, span, &digits, &text) || !tpl_spend(&self->engine->meter, text.length))
        return TPL_FAILED;
    return tpl_bool(whole.kind == TPL_MAP ? ls_tpl_map_find(whole, text) != NULL
                                          : ls_tpl_string_holds(self, whole, text));
}

static tpl_value join_texts(tpl_render *self, tpl_value left, tpl_value right, tpl_span span) {
    tpl_digits digits[2];
    lockstep_text head;
    lockstep_text tail;
    if (!ls_tpl_need_text(self, left, span, &digits[0], &head) ||
        !ls_tpl_need_text(self, right, span, &digits[1], &tail) ||
        !ls_tpl_fits(self, head.length + tail.length, span))
        return TPL_FAILED;
    right = tpl_string(tail, HOME_SCRATCH);
    return ls_tpl_can_extend(left, right) ? ls_tpl_extend(&self->heap, left, right)
                                          : ls_tpl_concatenate(self, head, tail, span);
}

static tpl_value by_zero(tpl_render *self, tpl_span span) {
    return ls_tpl_raise(self, TPL_E(RUNTIME_DIV_ZERO), span, "division by zero");
}

static tpl_value take_remainder(tpl_render *self, double a, double b, tpl_span span) {
    bool small = fabs(a) < 0x1p53 && fabs(b) < 0x1p53;
    if (small ? a != (double)(int64_t)a || b != (double)(int64_t)b : a != trunc(a) || b != trunc(b))
        return ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), span, "'%%' takes whole numbers");
    if (b == 0) return by_zero(self, span);
    if (small) return tpl_number((double)((int64_t)a % (int64_t)b));
    return ls_meter_step(&self->engine->meter, TPL_SLOW_NUMBER_STEPS) ? tpl_number(fmod(a, b)) : TPL_FAILED;
}

static tpl_value calculate(tpl_render *self, const tpl_node *node, tpl_value left, tpl_value right) {
    double a = left.as.number;
    double b = right.as.number;
    // A zero divisor is found before a dividend that is no number. Otherwise the order does not show.
    if (right.kind != TPL_NUMBER && !ls_tpl_need_number(self, right, node->span, &b)) return TPL_FAILED;
    if (node->op == TOKEN_SLASH && b == 0) return by_zero(self, node->span);
    if (left.kind != TPL_NUMBER && !ls_tpl_need_number(self, left, node->span, &a)) return TPL_FAILED;
    switch (node->op) {
    case TOKEN_PLUS: a += b; break;
    case TOKEN_MINUS: a -= b; break;
    case TOKEN_STAR: a *= b; break;
    case TOKEN_SLASH: a /= b; break;
    default: return take_remainder(self, a, b, node->span);
    }
    return isfinite(a) ? tpl_number(a)
                       : ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), node->span, "the result is too large");
}

static tpl_value compare(tpl_render *self, const tpl_node *node, tpl_value left, tpl_value right) {
    if (left.kind != right.kind || (left.kind != TPL_NUMBER && left.kind != TPL_STRING))
        return ls_tpl_raise(self, TPL_E(RUNTIME_COMPARE), node->span, "types %s and %s have no order",
                            ls_tpl_kind_name(left), ls_tpl_kind_name(right));
    if (!tpl_spend(&self->engine->meter, left.length < right.length ? left.length : right.length))
        return TPL_FAILED;
    return tpl_bool(tpl_order_holds(node->op, tpl_order(left, right)));
}

static bool is_textual(tpl_value value) {
    return value.kind == TPL_STRING || tpl_is_container(value);
}

static tpl_value evaluate_binary(tpl_render *self, const tpl_node *node, size_t depth) {
    tpl_value left = ls_tpl_evaluate(self, node->first, depth);
    if (tpl_failed(left) || (node->op == TOKEN_COALESCE && left.kind != TPL_NULL)) return left;
    if (node->op == TOKEN_AND && !tpl_is_truthy(left)) return tpl_bool(false);
    if (node->op == TOKEN_OR && tpl_is_truthy(left)) return tpl_bool(true);
    tpl_value right = ls_tpl_evaluate(self, node->last, depth);
    if (tpl_failed(right)) return right;
    ls_meter *meter = &self->engine->meter;
    switch (node->op) {
    case TOKEN_COALESCE: return right;
    case TOKEN_AND:
    case TOKEN_OR: return tpl_bool(tpl_is_truthy(right));
    case TOKEN_EQ: return tpl_bool(ls_tpl_equal(meter, left, right));
    case TOKEN_NE: return tpl_bool(!ls_tpl_equal(meter, left, right));
    case TOKEN_SEQ: return tpl_bool(left.kind == right.kind && ls_tpl_equal(meter, left, right));
    case TOKEN_SNE: return tpl_bool(left.kind != right.kind || !ls_tpl_equal(meter, left, right));
    case TOKEN_LT:
    case TOKEN_GT:
    case TOKEN_LE:
    case TOKEN_GE: return compare(self, node, left, right);
    case TOKEN_IN: return is_in(self, left, right, node->span);
    default:
        if (node->op == TOKEN_PLUS && (is_textual(left) || is_textual(right)))
            return join_texts(self, left, right, node->span);
        return calculate(self, node, left, right);
    }
}

static tpl_value evaluate_unary(tpl_render *self, const tpl_node *node, size_t depth) {
    tpl_value operand = ls_tpl_evaluate(self, node->first, depth);
    if (tpl_failed(operand)) return operand;
    if (node->op == TOKEN_BANG) return tpl_bool(!tpl_is_truthy(operand));
    double number = 0;
    return ls_tpl_need_number(self, operand, node->span, &number) ? tpl_number(-number) : TPL_FAILED;
}

static tpl_value evaluate_conditional(tpl_render *self, const tpl_node *node, size_t depth) {
    tpl_value test = ls_tpl_evaluate(self, node->first, depth);
    if (tpl_failed(test)) return test;
    if (!tpl_is_truthy(test)) return ls_tpl_evaluate(self, node->last, depth);
    return node->kind == NODE_ELVIS ? test : ls_tpl_evaluate(self, node->first->next, depth);
}

// ---- Literals ----

// The engine's stack holds what is being gathered. It may move, so a place in it is an offset.
static bool push(tpl_render *self, const tpl_value *values, size_t count) {
    ls_buffer_append(&self->engine->stack, values, count * sizeof *values);
    return !self->engine->stack.failed;
}

static bool push_result(tpl_render *self, const tpl_node *node, size_t depth) {
    tpl_value value = ls_tpl_evaluate(self, node, depth);
    return !tpl_failed(value) && push(self, &value, 1);
}

// What was pushed since `base`, valid until the next push.
static const tpl_value *pop(tpl_render *self, size_t base, size_t *count) {
    ls_buffer *stack = &self->engine->stack;
    *count = (stack->length - base) / sizeof(tpl_value);
    stack->length = base;
    return *count ? (const tpl_value *)(stack->data + base) : NULL;
}

static tpl_value evaluate_spread(tpl_render *self, const tpl_node *spread, size_t depth) {
    tpl_value value = ls_tpl_evaluate(self, spread->first, depth);
    tpl_value wanted = {.kind = spread->parent->kind == NODE_MAP ? TPL_MAP : TPL_LIST};
    if (tpl_failed(value) || value.kind == wanted.kind) return value;
    return ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), spread->span, "type %s cannot be spread into a %s",
                        ls_tpl_kind_name(value), ls_tpl_kind_name(wanted));
}

static bool push_key(tpl_render *self, const tpl_node *node, size_t depth) {
    tpl_value key = ls_tpl_evaluate(self, node, depth);
    if (!tpl_failed(key)) key = ls_tpl_to_string(self, key, node->span);
    return !tpl_failed(key) && push(self, &key, 1);
}

static bool push_entries(tpl_render *self, const tpl_node *entry, size_t depth) {
    ls_buffer *stack = &self->engine->stack;
    for (size_t base = stack->length; entry; entry = entry->next) {
        if (entry->kind == NODE_SPREAD) {
            tpl_value spread = evaluate_spread(self, entry, depth);
            if (tpl_failed(spread) || !push(self, spread.as.members, tpl_member_count(spread))) return false;
        } else if (entry->kind == NODE_PAIR) {
            if (!push_key(self, entry->first, depth) || !push_result(self, entry->last, depth)) return false;
        } else if (!push_result(self, entry, depth)) {
            return false;
        }
        if (!ls_tpl_fits(self, stack->length - base, entry->parent->span)) return false;
    }
    return true;
}

static tpl_value check_depth(tpl_render *self, tpl_value literal, tpl_span span) {
    if (literal.depth <= TPL_MAX_DEPTH) return literal;
    return ls_tpl_raise(self, TPL_E(RUNTIME_LIMIT), span, "a value is over 64 levels deep");
}

// A leading spread is set aside, since `[...list, more]` may extend the list in place.
static tpl_value evaluate_list(tpl_render *self, const tpl_node *node, size_t depth) {
    const tpl_node *entry = node->first;
    tpl_value head = ls_tpl_list_over(NULL, 0, HOME_LASTING);
    if (entry && entry->kind == NODE_SPREAD) {
        if (tpl_failed(head = evaluate_spread(self, entry, depth))) return head;
        entry = entry->next;
    }
    size_t base = self->engine->stack.length;
    if (!push_entries(self, entry, depth)) return TPL_FAILED;
    size_t count = 0;
    const tpl_value *pushed = pop(self, base, &count);
    if (!count) return head;
    size_t size = (head.length + count) * sizeof *pushed;
    tpl_value tail = ls_tpl_list_over(pushed, count, HOME_SCRATCH);
    if (ls_tpl_can_extend(head, tail))
        return ls_tpl_fits(self, size, node->span) ? ls_tpl_extend(&self->heap, head, tail) : TPL_FAILED;
    tpl_value *members = ls_tpl_scratch(self, size, node->span);
    if (!members) return TPL_FAILED;
    if (head.length) memcpy(members, head.as.members, head.length * sizeof *members);
    memcpy(members + head.length, pushed, count * sizeof *members);
    return check_depth(self, ls_tpl_list_over(members, head.length + count, HOME_SCRATCH), node->span);
}

static tpl_value evaluate_map(tpl_render *self, const tpl_node *node, size_t depth) {
    size_t base = self->engine->stack.length;
    if (!push_entries(self, node->first, depth)) return TPL_FAILED;
    size_t count = 0;
    const tpl_value *pushed = pop(self, base, &count);
    size_t work = count * sizeof *pushed * TPL_SEARCH_WEIGHT;
    for (size_t i = 0; i < count; i += 2) work += pushed[i].length;
    if (!tpl_spend(&self->engine->meter, work)) return TPL_FAILED;
    self->scratch_used = true;
    return check_depth(self, ls_tpl_map_new(&self->engine->scratch.arena, pushed, count / 2, HOME_SCRATCH),
                       node->span);
}

// ---- Calls ----

static tpl_value call_host(tpl_render *self, const tpl_node *node, tpl_host_function host,
                           lockstep_template_call call) {
    tpl_engine *engine = self->engine;
    call.data = host.data;
    call.store = &engine->scratch;
    call.timezone = self->timezone;
    call.now = self->now;
    self->scratch_used = true;
    tpl_value result = ls_tpl_adopt(&engine->scratch, host.function(&call));
    if (!tpl_failed(result)) return result;
    if (result.depth) ls_meter_stop(&engine->meter, (lockstep_stop)result.depth);
    return ls_tpl_raise(self, (tpl_code)result.length, node->span, "%.*s: %s", TPL_QUOTED(call.name),
                        result.as.string);
}

static tpl_value evaluate_call(tpl_render *self, const tpl_node *node, size_t depth) {
    size_t base = self->engine->stack.length;
    for (const tpl_node *argument = node->first; argument; argument = argument->next)
        if (!push_result(self, argument, depth)) return TPL_FAILED;
    lockstep_template_call call = {.name = tpl_text(node->value)};
    call.arguments = pop(self, base, &call.count);
    if (node->op) return ls_tpl_call_builtin(self, node, call.arguments, call.count);

    if (node->kind != NODE_MEMBER_CALL) {
        const tpl_host_function *host = ls_table_find(&self->engine->functions, call.name);
        if (host && host->function) return call_host(self, node, *host, call);
    } else if (call.arguments->kind == TPL_OBJECT && call.arguments->as.object->method) {
        const lockstep_template_object *object = call.arguments++->as.object;
        call.count--;
        return call_host(self, node, (tpl_host_function){object->method, object->data}, call);
    }
    return ls_tpl_raise(self, TPL_E(RUNTIME_UNKNOWN_FUNCTION), node->span, "there is no %s '%.*s'",
                        node->kind == NODE_CALL ? "function" : "method", TPL_QUOTED(call.name));
}

// ---- Names ----

static inline tpl_value read_variable(const tpl_render *self, const tpl_node *node) {
    const tpl_cell *cell = self->frame.file.cells[node->slot];
    if (cell->local.scope == self->scope) return cell->local.value;
    const tpl_value *defined =
        self->block_data.length ? ls_tpl_map_find(self->block_data, tpl_text(node->value)) : NULL;
    return defined ? *defined : cell->in_data;
}

static tpl_value read_loop_meta(tpl_render *self, const tpl_node *node) {
    const tpl_binding *local = &self->frame.file.cells[node->slot]->local;
    if (local->scope != self->scope || !local->loop)
        return ls_tpl_raise(self, TPL_E(RUNTIME_UNKNOWN_LOOP), node->span, "no loop over '%.*s' is running",
                            TPL_QUOTED(tpl_text(node->value)));
    const tpl_loop *loop = tpl_loop_at(self, local->loop);
    const tpl_value *members = loop->collection.as.members;
    bool is_map = loop->collection.kind == TPL_MAP;
    size_t index = loop->index;
    switch (node->op) {
    case META_KEY: return is_map ? members[2 * index] : tpl_number(loop->index);
    case META_VALUE: return members[is_map ? 2 * index + 1 : index];
    case META_FIRST: return tpl_bool(index == 0);
    case META_LAST: return tpl_bool(index + 1 == loop->collection.length);
    case META_SIZE: return tpl_number(loop->collection.length);
    default: return tpl_number(loop->index);
    }
}

static tpl_value look_up(tpl_render *self, const tpl_node *node, tpl_value container, tpl_value key) {
    if (container.kind != TPL_OBJECT || key.kind != TPL_STRING || !container.as.object->field)
        return ls_tpl_lookup(container, key);
    const lockstep_template_object *object = container.as.object;
    return call_host(self, node, (tpl_host_function){object->field, object->data},
                     (lockstep_template_call){.name = tpl_text(key)});
}

static tpl_value evaluate_index(tpl_render *self, const tpl_node *node, size_t depth) {
    tpl_value container = ls_tpl_evaluate(self, node->first, depth);
    if (tpl_failed(container)) return container;
    tpl_value key = ls_tpl_evaluate(self, node->last, depth);
    if (tpl_failed(key) || !tpl_spend(&self->engine->meter, key.length)) return TPL_FAILED;
    return look_up(self, node, container, key);
}

static tpl_value evaluate_member(tpl_render *self, const tpl_node *node, size_t depth) {
    tpl_value container = ls_tpl_evaluate(self, node->first, depth);
    if (container.kind != TPL_MAP)
        return tpl_failed(container) ? container : look_up(self, node, container, node->value);
    const tpl_value *found = ls_tpl_map_find(container, tpl_text(node->value));
    return found ? *found : TPL_NULL_VALUE;
}

static tpl_value too_deep(tpl_render *self, const tpl_node *node) {
    size_t limit = self->engine->limits.expression_depth;
    if (self->depth_limit < limit) ls_meter_stop(&self->engine->meter, LOCKSTEP_STOP_DEPTH);
    return ls_tpl_raise(self, TPL_E(RUNTIME_LIMIT), node->span, "the expression is over %zu levels deep",
                        limit);
}

tpl_value ls_tpl_evaluate(tpl_render *self, const tpl_node *node, size_t depth) {
    typedef tpl_value evaluator(tpl_render *, const tpl_node *, size_t);
    // A table keeps each case's locals out of this function, whose leaves are the commonest nodes.
    static evaluator *const evaluators[] = {
        [NODE_MEMBER] = evaluate_member,     [NODE_INDEX] = evaluate_index,
        [NODE_CALL] = evaluate_call,         [NODE_MEMBER_CALL] = evaluate_call,
        [NODE_CLASS_CALL] = evaluate_call,   [NODE_UNARY] = evaluate_unary,
        [NODE_BINARY] = evaluate_binary,     [NODE_TERNARY] = evaluate_conditional,
        [NODE_ELVIS] = evaluate_conditional, [NODE_LIST] = evaluate_list,
        [NODE_MAP] = evaluate_map,
    };
    if (depth > self->depth_limit) return too_deep(self, node);
    if (node->kind == NODE_VAR) return read_variable(self, node);
    if (node->kind == NODE_LITERAL) return node->value;
    if (node->kind == NODE_LOOP_META) return read_loop_meta(self, node);
    return evaluators[node->kind](self, node, depth + 1);
}
