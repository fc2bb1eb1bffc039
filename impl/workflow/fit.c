#include "fit.h"

#include "base/word.h"
#include "expr/value.h"

static bool fail_unexpected(wf_engine *engine, const wf_node *string) {
    return WF_FAIL(engine, WF_AT_NODE, string, "Unexpected value '%'", wf_text(string));
}

bool wf_make_string(wf_node *literal, ls_arena *arena) {
    expr_digits digits;
    lockstep_text text = expr_text_of(lockstep_workflow_node_value(literal), LOCKSTEP_EXPR_RUNNER, &digits);
    if (literal->kind == LOCKSTEP_WORKFLOW_NUMBER) text = ls_arena_text(arena, text);
    wf_set_text(literal, text);
    return text.data;
}

bool wf_fit_literal_slowly(wf_engine *engine, wf_node *literal, const wf_rule *rule, ls_arena *arena) {
    if (literal->kind != LOCKSTEP_WORKFLOW_STRING && !wf_make_string(literal, arena)) return false;
    if (rule->takes & (literal->length ? TAKES_TEXT : TAKES_EMPTY)) return true;
    for (const char *const *word = rule->words; word && *word; word++)
        if (wf_is_string(literal, *word)) return true;
    return fail_unexpected(engine, literal);
}

static inline bool is_possible(const wf_keys *self, const wf_field *field) {
    return !field->shape || field->shape & self->shapes;
}

static wf_rule_id fail_repeated(wf_engine *engine, const wf_node *key) {
    WF_FAIL(engine, WF_AT_NODE, key, "'%' is already defined", wf_text(key));
    return NO_RULE;
}

// Fields are told by their exact names, but repeats are found whatever their case.
static wf_rule_id fail_key(const wf_keys *self, wf_engine *engine, const wf_node *key) {
    for (size_t i = 0; i < self->rule->field_count; i++) {
        lockstep_text name = self->rule->fields[i].name;
        if (self->fields >> i & 1 && lockstep_fold_equal(name.data, name.length, key->as.text, key->length))
            return fail_repeated(engine, key);
    }
    fail_unexpected(engine, key);
    return NO_RULE;
}

wf_rule_id wf_keys_add(wf_keys *self, wf_engine *engine, const wf_node *key) {
    const wf_rule *rule = self->rule;
    if (rule->other) {
        uint32_t *count = wf_names_entry(&self->names, wf_text(key));
        if (!count) return NO_RULE;
        if (++*count > 1) return fail_repeated(engine, key);
    }
    for (size_t i = 0; i < rule->field_count; i++) {
        const wf_field *field = &rule->fields[i];
        if (field->name.length != key->length ||
            !ls_same_short_bytes(field->name.data, key->as.text, key->length))
            continue;
        wf_rule_id id = wf_keys_take(self, i);
        if (id) return id;
    }
    bool is_taken = rule->other && (key->length || rule == &wf_rules[RULE_ANY]);
    return is_taken ? rule->other : fail_key(self, engine, key);
}

static bool fail_undecided(const wf_rule *rule, wf_engine *engine, const wf_node *mapping) {
    ls_buffer *list = &engine->text;
    ls_buffer_clear(list);
    for (size_t i = 0; i < rule->field_count; i++)
        if (rule->fields[i].shape)
            ls_buffer_format(list, "%s%s", list->length ? ", " : "", rule->fields[i].name.data);
    return WF_FAIL(engine, WF_AT_NODE, mapping,
                   "There's not enough info to determine what you meant. Add one of these properties: %",
                   ls_buffer_text(list));
}

bool wf_keys_end(const wf_keys *self, wf_engine *engine, const wf_node *mapping) {
    const wf_rule *rule = self->rule;
    if (self->has_required) return true;
    if (rule->has_shapes && self->shapes == EITHER_SHAPE) return fail_undecided(rule, engine, mapping);
    for (size_t i = 0; i < rule->field_count; i++) {
        const wf_field *field = &rule->fields[i];
        if (field->is_required && is_possible(self, field))
            return WF_FAIL(engine, WF_AT_NODE, mapping, "Required property is missing: %", field->name);
    }
    return true;
}
