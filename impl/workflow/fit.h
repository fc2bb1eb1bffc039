// Holds nodes against the rules. Reading a file and evaluating a part of it both do that, in the same way.
#ifndef LOCKSTEP_WORKFLOW_FIT_H
#define LOCKSTEP_WORKFLOW_FIT_H

#include "engine.h"
#include "names.h"
#include "rules.h"

// Makes a literal a string, whose text may be in `arena`.
bool wf_make_string(wf_node *literal, ls_arena *arena);

bool wf_fit_literal_slowly(wf_engine *engine, wf_node *literal, const wf_rule *rule, ls_arena *arena);

// Checks a literal, and makes it a string if the rule wants that.
static inline bool wf_fit_literal(wf_engine *engine, wf_node *literal, const wf_rule *rule, ls_arena *arena) {
    bool is_empty = literal->kind == LOCKSTEP_WORKFLOW_STRING && !literal->length;
    return rule->takes & (is_empty ? TAKES_EMPTY : 1U << literal->kind) ||
           wf_fit_literal_slowly(engine, literal, rule, arena);
}

// Checks that the rule takes a collection of this kind.
static inline bool wf_fit_collection(wf_engine *engine, const wf_node *collection, const wf_rule *rule) {
    if (collection->kind == LOCKSTEP_WORKFLOW_SEQUENCE)
        return rule->item || wf_fail(engine, WF_AT_NODE, collection, "A sequence was not expected");
    return rule->fields || rule->other ||
           wf_fail(engine, WF_AT_NODE, collection, "A mapping was not expected");
}

// The keys of one mapping so far.
typedef struct wf_keys {
    const wf_rule *rule;
    uint32_t fields;   // a bit for each that was seen
    uint8_t shapes;    // those that it can still have
    bool has_required; // no shape requires more than one key
    wf_names names;    // only if the rule takes other keys than its fields
} wf_keys;

static inline void wf_keys_begin(wf_keys *self, const wf_rule *rule, ls_arena *scratch) {
    self->rule = rule;
    self->fields = 0;
    self->has_required = false;
    self->shapes = EITHER_SHAPE;
    wf_names_init(&self->names, scratch);
}

// Takes the field at `place`, unless it is a repeat or of the wrong shape. Returns its rule, or NO_RULE.
static inline wf_rule_id wf_keys_take(wf_keys *self, size_t place) {
    const wf_field *field = &self->rule->fields[place];
    uint8_t shapes = self->shapes & (field->shape ? field->shape : EITHER_SHAPE);
    if (self->fields >> place & 1 || !shapes) return NO_RULE;
    self->fields |= 1U << place;
    self->has_required |= field->is_required;
    self->shapes = shapes;
    return field->rule;
}

// Checks the next key, which is a string. Returns the rule of its value, or NO_RULE.
wf_rule_id wf_keys_add(wf_keys *self, wf_engine *engine, const wf_node *key);

// Checks that no key is missing.
bool wf_keys_end(const wf_keys *self, wf_engine *engine, const wf_node *mapping);

#endif
