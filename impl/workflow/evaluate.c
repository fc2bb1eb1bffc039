// Copies a tree with each expression replaced by its result, and holds the copy against the rules.
//
// The runner's limits are kept as it keeps them. Every node that it is inside counts towards depth and
// memory, an expression as well as its result. Every node of the copy stays counted. And every move that its
// reader makes or tries is an event.
#include "evaluate.h"

#include "expr/chars.h"
#include "expr/value.h"
#include "expression.h"
#include "fit.h"
#include "pieces.h"

enum { MOST_EVENTS = 1000000 };

// The events of reading each part.
enum { SCALAR_EVENTS = 2, SEQUENCE_EVENTS = 5, MAPPING_EVENTS = 7, ITEM_EVENTS = 1, EXPRESSION_EVENTS = 2 };

typedef struct tree {
    wf_node *nodes;
    size_t count, capacity;
} tree;

typedef struct evaluation {
    wf_engine *engine;
    ls_arena *arena; // for texts that expressions made
    ls_arena scratch;
    tree copy;
    size_t depth, events;
    wf_form expression_form; // how an expression's own error names its place
    uint64_t storage[256];
} evaluation;

static void begin(evaluation *self, wf_engine *engine, ls_arena *arena) {
    memset(self, 0, offsetof(evaluation, storage));
    self->engine = engine;
    self->scratch = ls_arena_over(&engine->meter, self->storage, sizeof self->storage);
    self->arena = arena ? arena : &self->scratch;
    self->events = 2;
    engine->memory = 0;
    for (size_t i = 0; i < engine->workflow->file_count; i++)
        engine->memory += wf_string_bytes(engine->workflow->files[i].name);
}

static bool finish(evaluation *self, bool succeeded) {
    ls_arena_free(&self->scratch);
    return succeeded;
}

// ---- Limits ----

static bool charge(const evaluation *self, size_t bytes, const wf_node *node) {
    return wf_charge(self->engine, bytes, WF_NOWHERE, node) && wf_step(self->engine, bytes);
}

static bool count_events(evaluation *self, size_t count, const wf_node *node) {
    return (self->events += count) <= MOST_EVENTS ||
           wf_fail(self->engine, WF_NOWHERE, node,
                   "Maximum events exceeded while evaluating the template. This may indicate an infinite "
                   "loop or too "
                   "many nested loops.");
}

static bool check_depth(const evaluation *self, const wf_node *node) {
    return self->depth < LOCKSTEP_WORKFLOW_MAX_DEPTH || wf_fail(self->engine, WF_NOWHERE, node, WF_TOO_DEEP);
}

static bool enter(evaluation *self, size_t bytes, const wf_node *node) {
    if (!charge(self, bytes, node) || !check_depth(self, node)) return false;
    self->depth++;
    return true;
}

static bool leave(evaluation *self, size_t bytes) {
    self->depth--;
    self->engine->memory -= bytes;
    return true;
}

// ---- Trees ----

static wf_node *add(evaluation *self, tree *to, const wf_node *like, int kind) {
    if (to->count == to->capacity &&
        !(to->nodes = wf_grow(&self->scratch, to->nodes, &to->capacity, sizeof *like)))
        return NULL;
    wf_node *node = &to->nodes[to->count++];
    *node = *like;
    node->kind = (uint8_t)kind;
    node->size = 1;
    node->flags &= WF_IN_JOB;
    return node;
}

static bool close_collection(evaluation *self, tree *to, size_t index) {
    wf_node collection = to->nodes[index];
    if (!add(self, to, &collection, WF_END)) return false;
    to->nodes[index].size = (uint32_t)(to->count - index);
    return true;
}

// Adds an expression's value, all of which stands where the expression does.
static bool add_value(evaluation *self, tree *to, lockstep_value value, const wf_node *expression) {
    size_t index = to->count;
    wf_node *node = add(self, to, expression, value.kind);
    if (!node) return false;
    if (value.kind == LOCKSTEP_KIND_BOOLEAN) node->as.boolean = value.as.boolean;
    if (value.kind == LOCKSTEP_KIND_NUMBER) node->as.number = value.as.number;
    if (value.kind == LOCKSTEP_KIND_STRING) wf_set_text(node, ls_text(value.as.string, value.length));
    if (!charge(self, wf_node_bytes(node), expression)) return false;
    if (value.kind == LOCKSTEP_KIND_STRING)
        return (node->as.text = ls_arena_copy(self->arena, value.as.string, value.length));
    if (expr_is_primitive(value)) return true;
    if (!ls_meter_enter(&self->engine->meter)) return false;
    bool is_added = true;
    for (size_t i = 0; is_added && i < value.length; i++) {
        if (value.kind == LOCKSTEP_KIND_ARRAY) {
            is_added = add_value(self, to, value.as.items[i], expression);
        } else {
            const lockstep_member *member = &value.as.members[i];
            is_added =
                add_value(self, to, lockstep_value_string(member->key, member->key_length), expression) &&
                add_value(self, to, member->value, expression);
        }
    }
    ls_meter_leave(&self->engine->meter);
    return is_added && close_collection(self, to, index);
}

bool wf_value_of(const wf_node *node, ls_arena *arena, ls_arena *scratch, lockstep_value *value) {
    *value = lockstep_workflow_node_value(node);
    if (!wf_is_collection(node)) return true;
    size_t count = 0;
    if (node->kind == LOCKSTEP_WORKFLOW_SEQUENCE) {
        lockstep_value *items = ls_arena_array(scratch, wf_count_children(node), sizeof *items);
        WF_EACH_ITEM (item, node)
            if (!items || !wf_value_of(item, arena, scratch, &items[count++])) return false;
        return items && lockstep_value_array(arena, items, count, value);
    }
    lockstep_member *members = ls_arena_array(scratch, wf_count_children(node) / 2, sizeof *members);
    if (!members) return false;
    WF_EACH_KEY (key, node) {
        members[count] = (lockstep_member){.key = key->as.text, .key_length = key->length};
        if (!wf_value_of(key + 1, arena, scratch, &members[count++].value)) return false;
    }
    return lockstep_value_object(arena, members, count, LOCKSTEP_KEYS_IGNORE_CASE, value);
}

// ---- Expressions ----

// An expression that the reader is inside.
typedef struct result {
    const wf_node *node;
    size_t bytes; // of the expression and its value
} result;

static lockstep_text text_of_expression(wf_engine *engine, const wf_node *expression) {
    ls_buffer_clear(&engine->text);
    wf_append_expression(&engine->text, wf_text(expression));
    return ls_buffer_text(&engine->text);
}

static bool parse(const evaluation *self, const wf_node *expression, lockstep_text text,
                  const expr_node **root) {
    wf_engine *engine = self->engine;
    return !engine->text.failed && wf_step(engine, expression->length) &&
           wf_parse_expression(engine, text, NULL, NULL,
                               (wf_problem){self->expression_form, .node = expression}, root);
}

static bool compute(evaluation *self, const wf_node *expression, lockstep_text text, bool is_key,
                    result *out) {
    wf_engine *engine = self->engine;
    bool is_in_job = expression->flags & WF_IN_JOB;
    const expr_node *root = NULL;
    lockstep_value value;
    if (!parse(self, expression, text, &root) ||
        !wf_evaluate_expression(engine, root, engine->scope, is_in_job ? WF_RUNNER : WF_SERVER,
                                (wf_problem){self->expression_form, .node = expression}, &value))
        return false;
    expr_digits digits;
    if (is_key) {
        if (!expr_is_primitive(value)) return wf_fail(engine, WF_AT_NODE, expression, "Expected a string");
        lockstep_text key =
            expr_text_of(value, is_in_job ? LOCKSTEP_EXPR_RUNNER : LOCKSTEP_EXPR_RUNNER_NEXT, &digits);
        value = lockstep_value_string(key.data, key.length);
    }
    size_t before = engine->memory;
    tree nodes = {.nodes = ls_arena_allocate(&self->scratch, sizeof(wf_node)), .capacity = 1};
    if (!nodes.nodes || !add_value(self, &nodes, value, expression)) return false;
    out->node = nodes.nodes;
    out->bytes += engine->memory - before;
    return true;
}

// Pair each success with leave(self, out->bytes).
static bool enter_text(evaluation *self, const wf_node *expression, lockstep_text text, bool is_key,
                       result *out) {
    out->bytes = WF_OBJECT_BYTES + wf_string_bytes(text);
    return enter(self, out->bytes, expression) && count_events(self, EXPRESSION_EVENTS, expression) &&
           compute(self, expression, text, is_key, out);
}

static bool enter_expression(evaluation *self, const wf_node *expression, bool is_key, result *out) {
    return enter_text(self, expression, text_of_expression(self->engine, expression), is_key, out);
}

// ---- Copying ----

static bool copy_node(evaluation *self, const wf_node *node, wf_rule_id id);

// The copy of a literal, not yet checked.
static wf_node *copy_literal(evaluation *self, const wf_node *literal) {
    size_t bytes = wf_node_bytes(literal);
    if (!enter(self, bytes, literal) || !charge(self, bytes, literal) ||
        !count_events(self, SCALAR_EVENTS, literal))
        return NULL;
    leave(self, bytes);
    return add(self, &self->copy, literal, literal->kind);
}

// An expression that gives a sequence gives its items.
static bool copy_items(evaluation *self, const wf_node *sequence, wf_rule_id id) {
    WF_EACH_ITEM (item, sequence) {
        result made = {item, 0};
        bool is_expression = item->kind == LOCKSTEP_WORKFLOW_EXPRESSION;
        if (is_expression && !enter_expression(self, item, false, &made)) return false;
        bool is_copied = is_expression && made.node->kind == LOCKSTEP_WORKFLOW_SEQUENCE
                             ? enter(self, WF_OBJECT_BYTES, item) && copy_items(self, made.node, id) &&
                                   leave(self, WF_OBJECT_BYTES)
                             : count_events(self, ITEM_EVENTS, item) && copy_node(self, made.node, id);
        if (!is_copied) return false;
        if (is_expression) leave(self, made.bytes);
    }
    return true;
}

static bool copy_members(evaluation *self, const wf_node *mapping, wf_keys *keys);

static bool copy_inserted(evaluation *self, const wf_node *key, wf_keys *keys) {
    wf_engine *engine = self->engine;
    const wf_node *value = key + 1;
    result made = {value, WF_OBJECT_BYTES};
    if (!enter(self, WF_OBJECT_BYTES, key) || !count_events(self, EXPRESSION_EVENTS, key)) return false;
    if (value->kind == LOCKSTEP_WORKFLOW_EXPRESSION &&
        !compute(self, value, text_of_expression(engine, value), false, &made))
        return false;
    if (made.node->kind != LOCKSTEP_WORKFLOW_MAPPING)
        return wf_fail(engine, WF_AT_NODE, value, "Expected a mapping");
    return (wf_is_end(made.node + 1) ||
            (enter(self, WF_OBJECT_BYTES, value) && copy_members(self, made.node, keys) &&
             leave(self, WF_OBJECT_BYTES))) &&
           leave(self, made.bytes);
}

static bool copy_member(evaluation *self, const wf_node *key, wf_keys *keys) {
    result made = {key, 0};
    if (!wf_is_literal(key) && !enter_expression(self, key, true, &made)) return false;
    const wf_node *name = copy_literal(self, made.node);
    if (!name) return false;
    if (!wf_is_literal(key)) leave(self, made.bytes);
    wf_rule_id id = wf_keys_add(keys, self->engine, name);
    return id && copy_node(self, key + 1, id);
}

static bool copy_members(evaluation *self, const wf_node *mapping, wf_keys *keys) {
    WF_EACH_KEY (key, mapping)
        if (!(key->kind == LOCKSTEP_WORKFLOW_INSERT ? copy_inserted : copy_member)(self, key, keys))
            return false;
    return true;
}

static bool copy_mapping(evaluation *self, const wf_node *mapping, const wf_rule *rule) {
    wf_keys keys;
    wf_keys_begin(&keys, rule, &self->scratch);
    return count_events(self, MAPPING_EVENTS, mapping) && copy_members(self, mapping, &keys) &&
           wf_keys_end(&keys, self->engine, mapping);
}

static bool copy_collection(evaluation *self, const wf_node *collection, const wf_rule *rule) {
    size_t index = self->copy.count;
    // The runner has stepped onto the first child by the time that it looks at the rule.
    if (!enter(self, WF_OBJECT_BYTES, collection) || !charge(self, WF_OBJECT_BYTES, collection) ||
        !(wf_is_end(collection + 1) || check_depth(self, collection)) ||
        !wf_fit_collection(self->engine, collection, rule) ||
        !add(self, &self->copy, collection, collection->kind))
        return false;
    bool is_copied =
        collection->kind == LOCKSTEP_WORKFLOW_MAPPING
            ? copy_mapping(self, collection, rule)
            : count_events(self, SEQUENCE_EVENTS, collection) && copy_items(self, collection, rule->item);
    return is_copied && close_collection(self, &self->copy, index) && leave(self, WF_OBJECT_BYTES);
}

static bool copy_node(evaluation *self, const wf_node *node, wf_rule_id id) {
    if (node->kind == LOCKSTEP_WORKFLOW_INSERT)
        return wf_fail(self->engine, WF_AT_NODE, node,
                       "The expression directive 'insert' is not supported in this context");
    if (node->kind == LOCKSTEP_WORKFLOW_EXPRESSION) {
        result made;
        return enter_expression(self, node, false, &made) && copy_node(self, made.node, id) &&
               leave(self, made.bytes);
    }
    size_t index = self->copy.count;
    wf_node *literal = NULL;
    bool is_copied = wf_is_collection(node)
                         ? copy_collection(self, node, &wf_rules[id])
                         : (literal = copy_literal(self, node)) &&
                               wf_fit_literal(self->engine, literal, &wf_rules[id], self->arena);
    if (is_copied) self->copy.nodes[index].rule = (uint8_t)id;
    return is_copied;
}

// ---- Parts of a workflow ----

static bool evaluate_value(evaluation *self, const wf_node *node, lockstep_value *value) {
    return finish(self, copy_node(self, node, node->rule) &&
                            wf_value_of(self->copy.nodes, self->arena, &self->scratch, value));
}

bool wf_evaluate(wf_engine *engine, const wf_node *node, ls_arena *arena, lockstep_value *value) {
    evaluation self;
    begin(&self, engine, arena);
    return evaluate_value(&self, node, value);
}

bool wf_evaluate_script(wf_engine *engine, const wf_node *run, ls_arena *arena, lockstep_value *value) {
    evaluation self;
    begin(&self, engine, arena);
    // The mapping around it, as read and as copied, and its key.
    self.depth++;
    engine->memory += 3 * (size_t)WF_OBJECT_BYTES + wf_string_bytes(LS_TEXT("script"));
    return evaluate_value(&self, run, value);
}

bool wf_evaluate_strings(wf_engine *engine, const wf_node *node, ls_arena *arena, lockstep_value *strings) {
    return node ? wf_evaluate(engine, node, arena, strings)
                : lockstep_value_object(arena, NULL, 0, LOCKSTEP_KEYS_EXACT, strings);
}

bool wf_add_layer(wf_engine *engine, const wf_node *node, ls_arena *arena, lockstep_value *env,
                  lockstep_value *layer) {
    if (!wf_evaluate_strings(engine, node, arena, layer)) return false;
    if (layer->kind != LOCKSTEP_KIND_OBJECT || !layer->length) return true;
    size_t count = (size_t)env->length + layer->length;
    lockstep_member *members = ls_arena_array(arena, count, sizeof *members);
    if (!members || !ls_meter_step(&engine->meter, 8 * count)) return false;
    memcpy(members, env->as.members, env->length * sizeof *members);
    memcpy(members + env->length, layer->as.members, layer->length * sizeof *members);
    return lockstep_value_object(arena, members, count, LOCKSTEP_KEYS_EXACT, env);
}

static bool calls_status_function(const expr_node *node) {
    if (node->kind == LOCKSTEP_EXPR_CALL && node->builtin == EXPR_EXTENSION &&
        !lockstep_fold_equal(node->value.as.string, node->value.length, "hashFiles", strlen("hashFiles")))
        return true;
    for (const expr_node *child = node->first; child; child = child->next)
        if (child->has_call && calls_status_function(child)) return true;
    return false;
}

// Leaves the whole condition in the engine's text: `success() && (CONDITION)`, unless it tells of status
// itself.
static bool write_condition(evaluation *self, const wf_node *condition) {
    ls_buffer *out = &self->engine->text;
    lockstep_text text =
        wf_is_literal(condition) ? wf_text(condition) : text_of_expression(self->engine, condition);
    const expr_node *root = NULL;
    if (!parse(self, condition, text, &root)) return false;
    bool is_complete = root && calls_status_function(root);
    if (!(text = ls_arena_text(&self->scratch, text)).data) return false;
    ls_buffer_clear(out);
    if (!is_complete) ls_buffer_append_string(out, root ? "success() && (" : "success()");
    if (root) ls_buffer_append_text(out, text);
    if (root && !is_complete) ls_buffer_append_byte(out, ')');
    return true;
}

bool wf_evaluate_condition(wf_engine *engine, const wf_node *owner, bool *holds) {
    wf_node condition = {.as.text = "", .kind = LOCKSTEP_WORKFLOW_STRING, .file = owner->file};
    const wf_node *written = wf_get(owner, "if");
    if (written && (written->rule == RULE_JOB_IF || written->rule == RULE_STEP_IF)) condition = *written;
    evaluation self;
    begin(&self, engine, NULL);
    // A step's condition reaches the runner as bare text.
    if (condition.flags & WF_IN_JOB) self.expression_form = WF_NOWHERE;
    result made;
    if (!write_condition(&self, &condition) ||
        !enter_text(&self, &condition, ls_buffer_text(&engine->text), false, &made) ||
        !copy_node(&self, made.node, RULE_ANY))
        return finish(&self, false);
    *holds = wf_is_collection(made.node) || expr_truthy(lockstep_workflow_node_value(made.node));
    return finish(&self, true);
}

bool wf_evaluate_runs(wf_engine *engine, const lockstep_workflow_job *job, ls_arena *arena, wf_runs *runs) {
    const wf_node *strategy = wf_get(job->body, "strategy");
    const wf_node *name = wf_get(job->body, "name");
    lockstep_text stem = wf_text(name && wf_is_literal(name) && name->length ? name : job->id);
    evaluation self;
    begin(&self, engine, arena);
    return finish(&self, (!strategy || copy_node(&self, strategy, RULE_STRATEGY)) &&
                             wf_expand_strategy(engine, self.copy.nodes, stem, arena, runs));
}

bool wf_evaluate_run_name(wf_engine *engine, const lockstep_workflow_job *job,
                          const lockstep_workflow_run *run, ls_arena *arena, lockstep_text *name) {
    const wf_node *written = wf_get(job->body, "name");
    lockstep_value value = lockstep_value_string("", 0);
    if (written && (!run || !wf_is_literal(written)) && !wf_evaluate(engine, written, arena, &value))
        return false;
    *name = value.length ? ls_text(value.as.string, value.length) : run ? run->name : wf_text(job->id);
    return true;
}
