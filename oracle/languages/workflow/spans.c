#include "spans.h"

// What a node is to a workflow, as far as the grammar has rules for it.
typedef enum role {
    OTHER,
    ROOT,
    EVENTS,
    SCOPES,
    JOBS,
    JOB,
    STRATEGY,
    MATRIX,
    CELLS,
    STEPS,
    STEP,
    VARIABLES,
    TEXT,
    CONDITION
} role;

// The rules for a node's members or items, for its keys, and for the node if it is a scalar.
static const struct {
    const char *member, *key, *scalar;
} rules[] = {
    [OTHER] = {NULL, "key", "scalar"},
    [ROOT] = {"workflow_entry", NULL, "scalar"},
    [EVENTS] = {"trigger", NULL, "event"},
    [SCOPES] = {"permission", NULL, "access"},
    [JOBS] = {"job", "job_id", "scalar"},
    [JOB] = {"job_entry", NULL, "scalar"},
    [STRATEGY] = {"strategy_entry", NULL, "scalar"},
    [MATRIX] = {"vector", "axis", "scalar"},
    [CELLS] = {NULL, "axis", "cell"},
    [STEPS] = {"step", NULL, "scalar"},
    [STEP] = {"run_entry", NULL, "scalar"},
    [VARIABLES] = {"variable", "key", "scalar"},
    [TEXT] = {NULL, "key", "step_text"},
    [CONDITION] = {NULL, "key", "step_condition"},
};

// The role of a member's value, and the rule for the member with just that key. The first row that fits
// counts, and one without a key also fits an item.
typedef struct member_kind {
    role parent;
    role value;
    const char *key, *rule;
} member_kind;

static const member_kind member_kinds[] = {
    {ROOT, EVENTS, "on", "on"},
    {ROOT, JOBS, "jobs", "jobs"},
    {ROOT, VARIABLES, "env", "workflow_env"},
    {ROOT, SCOPES, "permissions", "permissions"},
    {JOBS, JOB, NULL, NULL},
    {JOB, OTHER, "runs-on", "runs_on"},
    {JOB, TEXT, "name", "job_name"},
    {JOB, CONDITION, "if", "job_if"},
    {JOB, VARIABLES, "env", "job_env"},
    {JOB, SCOPES, "permissions", "permissions"},
    {JOB, OTHER, "container", "container"},
    {JOB, OTHER, "services", "services"},
    {JOB, STRATEGY, "strategy", "strategy"},
    {JOB, STEPS, "steps", "steps"},
    {STRATEGY, MATRIX, "matrix", "matrix"},
    {MATRIX, CELLS, "include", "include"},
    {MATRIX, CELLS, "exclude", "exclude"},
    {MATRIX, CELLS, NULL, NULL},
    {CELLS, CELLS, NULL, NULL},
    {STEPS, STEP, NULL, NULL},
    {STEP, TEXT, "run", "run"},
    {STEP, OTHER, "uses", "uses"},
    {STEP, TEXT, "name", "step_name"},
    {STEP, CONDITION, "if", "step_if"},
    {STEP, VARIABLES, "env", "step_env"},
    {STEP, VARIABLES, "with", "with"},
    {VARIABLES, TEXT, NULL, NULL},
};

static member_kind kind_of(role parent, lockstep_text key) {
    for (const member_kind *row = member_kinds; row < member_kinds + LS_COUNT(member_kinds); row++)
        if (row->parent == parent && (!row->key || ls_text_is(key, row->key))) return *row;
    return (member_kind){parent, OTHER, NULL, NULL};
}

typedef struct walk {
    lockstep_text source;
    syntax *out;
} walk;

static bool is_blank(char byte) {
    return ls_is_one_of(byte, " \t\r\n");
}

static size_t blanks_start(const walk *self, size_t end) {
    while (end > 0 && is_blank(self->source.data[end - 1])) end--;
    return end;
}

static size_t blanks_end(const walk *self, size_t start) {
    while (start < self->source.length && is_blank(self->source.data[start])) start++;
    return start;
}

static bool is_at(const walk *self, size_t at, const char *text) {
    return at <= self->source.length &&
           ls_text_starts_with(ls_text_slice(self->source, at, self->source.length), ls_text_of(text));
}

// Adds the anchor and the tag at `at`, and returns where the content starts.
static size_t add_properties(const walk *self, size_t at, size_t limit) {
    while (at < limit && ls_is_one_of(self->source.data[at], "&!")) {
        bool is_anchor = self->source.data[at] == '&';
        size_t end = at;
        while (end < limit && !is_blank(self->source.data[end])) end++;
        syntax_add(self->out, at, end, is_anchor ? "anchoring" : "tag", 0);
        if (is_anchor) syntax_add(self->out, at + 1, end, "anchor", SYNTAX_NAME);
        at = blanks_end(self, end);
    }
    return at;
}

static size_t end_of(const walk *self, const lockstep_workflow_node *node) {
    return blanks_start(self, lockstep_workflow_node_place(node).end);
}

static void add_leaf(const walk *self, const lockstep_workflow_node *node, const char *rule, unsigned flags) {
    size_t start = lockstep_workflow_node_place(node).start;
    size_t end = end_of(self, node);
    if (lockstep_workflow_node_kind(node) == LOCKSTEP_WORKFLOW_ALIAS) {
        syntax_add(self->out, start, end, rule, 0);
        syntax_add(self->out, start + 1, end, "anchor", SYNTAX_NAME);
    } else {
        syntax_add(self->out, add_properties(self, start, end), end, rule, flags);
    }
}

static void add_node(const walk *self, const lockstep_workflow_node *node, role place);

// The grammar's rules for members and items are in block style.
static void add_members(const walk *self, const lockstep_workflow_node *key, role place, bool is_flow) {
    for (const lockstep_workflow_node *value; (value = lockstep_workflow_node_next_sibling(key));
         key = lockstep_workflow_node_next_sibling(value)) {
        member_kind kind = kind_of(place, lockstep_workflow_node_text(key));
        size_t start = lockstep_workflow_node_place(key).start;
        size_t before = blanks_start(self, start);
        if (before > 0 && before < start && is_at(self, before - 1, "?")) start = before - 1;
        size_t colon = blanks_end(self, end_of(self, key));
        size_t end = is_at(self, colon, ":") ? colon + 1 : end_of(self, key);
        if (end_of(self, value) > end) end = end_of(self, value);

        // A workflow is nothing without `jobs`, and a key that the schema fixes has no span to edit.
        if (kind.value != JOBS)
            syntax_add(self->out, start, end, is_flow ? NULL : rules[place].member, SYNTAX_ITEM);
        if (kind.rule && !is_flow) syntax_add(self->out, start, end, kind.rule, 0);
        if (lockstep_workflow_node_first_child(key)) {
            add_node(self, key, OTHER);
        } else if (rules[place].key && !kind.key) {
            add_leaf(self, key, rules[place].key,
                     place == JOBS || place == MATRIX || place == CELLS ? SYNTAX_NAME : SYNTAX_LITERAL);
        }
        add_node(self, value, kind.value);
    }
}

static void add_items(const walk *self, const lockstep_workflow_node *item, role place, bool is_flow) {
    for (; item; item = lockstep_workflow_node_next_sibling(item)) {
        size_t start = lockstep_workflow_node_place(item).start;
        size_t before = blanks_start(self, start);
        bool has_dash = !is_flow && before > 0 && is_at(self, before - 1, "-");
        if (has_dash || is_flow)
            syntax_add(self->out, has_dash ? before - 1 : start, end_of(self, item),
                       has_dash && place == STEPS ? rules[place].member : NULL, SYNTAX_ITEM);
        add_node(self, item, place == EVENTS ? place : kind_of(place, LS_TEXT("")).value);
    }
}

static void add_node(const walk *self, const lockstep_workflow_node *node, role place) {
    lockstep_workflow_kind kind = lockstep_workflow_node_kind(node);
    if (kind != LOCKSTEP_WORKFLOW_MAPPING && kind != LOCKSTEP_WORKFLOW_SEQUENCE) {
        add_leaf(self, node, rules[place].scalar, SYNTAX_LITERAL);
        return;
    }
    const lockstep_workflow_node *first = lockstep_workflow_node_first_child(node);
    size_t end = end_of(self, node);
    size_t limit = first ? lockstep_workflow_node_place(first).start : end;
    size_t start = add_properties(self, lockstep_workflow_node_place(node).start, limit);
    bool is_flow = start < limit && ls_is_one_of(self->source.data[start], "[{");
    // A vector itself is no cell, but that costs only an input that is refused.
    syntax_add(self->out, start, end, is_flow && place == CELLS ? rules[place].scalar : NULL, 0);
    (kind == LOCKSTEP_WORKFLOW_MAPPING ? add_members : add_items)(self, first, place, is_flow);
}

static void add_expression(const walk *self, void *expr_engine, size_t start, lockstep_text text) {
    size_t opened = blanks_start(self, start);
    size_t closer = blanks_end(self, start + text.length);
    if (opened >= strlen("${{") && is_at(self, opened - strlen("${{"), "${{") && is_at(self, closer, "}}"))
        syntax_add(self->out, opened - strlen("${{"), closer + strlen("}}"), "embedding", 0);
    syntax inner = {0};
    expr_language.spans(expr_engine, text, &inner);
    syntax_finish(&inner, text);
    if (!inner.node_count) syntax_add(self->out, start, start + text.length, "expr", 0);
    for (const syntax_span *node = inner.nodes; node && node < inner.nodes + inner.node_count; node++)
        syntax_add(self->out, start + node->start, start + node->end, node->rule, node->flags);
    syntax_free(&inner);
}

void workflow_spans(lockstep_workflow_engine *engine, void *expr_engine, lockstep_text source, syntax *out) {
    walk self = {source, out};
    const lockstep_workflow_node *root = NULL;
    lockstep_workflow_read_yaml(engine, source.data, source.length, &root);
    if (!root) return;
    add_node(&self, root, ROOT);

    const lockstep_workflow_expression *found = NULL;
    size_t count = 0;
    lockstep_workflow_find_expressions(engine, source.data, source.length, &found, &count);
    for (size_t i = 0; i < count; i++)
        if (found[i].is_verbatim) add_expression(&self, expr_engine, found[i].start, found[i].text);
}

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

const simplest_texts workflow_simplest[] = {
    {"start", TEXTS("jobs: {a: {runs-on: u}}")},
    {"on", TEXTS("on: push")},
    {"job", TEXTS("a: {runs-on: u}")},
    {"job_id", TEXTS("a", "b")},
    {"runs_on", TEXTS("runs-on: u")},
    {"step", TEXTS("- run: a")},
    {"uses", TEXTS("run: a", "uses: a/b@c")},
    {"key", TEXTS("a", "b")},
    {"axis", TEXTS("a", "b")},
    {"event", TEXTS("push")},
    {"access", TEXTS("read")},
    {"scalar", TEXTS("a", "1", "true")},
    {"step_text", TEXTS("a", "1")},
    {"step_condition", TEXTS("1", "0", "true", "false")},
    {"cell", TEXTS("1", "2", "a", "[1]", "{}")},
    {"anchoring", TEXTS("")},
    {"tag", TEXTS("")},
    {"embedding", TEXTS("", "a")},
    {"expr", TEXTS("0", "1", "''", "'a'", "null", "true", "false", "fromJSON('[]')", "fromJSON('{}')")},
    {"selector", TEXTS("", ".a")},
    {"fromjson.value", TEXTS("0", "1", "[]", "{}")},
    {0},
};
