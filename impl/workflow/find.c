// Files as they are written: their YAML, and the expressions in it.
#include "expr/chars.h"
#include "fit.h"
#include "pieces.h"
#include "workflow/yaml/document.h"

static const lockstep_text opener = LS_TEXT_INIT("${{");

typedef struct finder {
    wf_engine *engine;
    wf_document document;
    lockstep_workflow_expression *found;
    size_t count, capacity;
    wf_node unclosed; // the place of the first `${{` that is; its line is 0 if there is none
} finder;

static bool read_yaml(wf_engine *engine, const char *text, size_t length, wf_document *document) {
    wf_begin(engine, NULL);
    engine->is_loading = true;
    return wf_document_read(engine, ls_text(text, length), 0, &engine->arena, document);
}

static bool check_whole(wf_engine *engine, const wf_document *document) {
    return !document->fault.problem || wf_document_fail(engine, document);
}

lockstep_workflow_status lockstep_workflow_read_yaml(lockstep_workflow_engine *engine, const char *text,
                                                     size_t length, const lockstep_workflow_node **root) {
    wf_document document;
    bool is_read = read_yaml(engine, text, length, &document);
    *root = is_read && !wf_is_end(document.nodes) ? document.nodes : NULL;
    return wf_end(engine, is_read && check_whole(engine, &document), NULL);
}

// ---- Conditions ----
//
// An `if` anywhere else, as under `with`, is plain text.

// The node itself, or what an alias stands for. Each is visited once, however many aliases it has.
static wf_node *visit(const finder *self, const wf_node *node) {
    if (!node) return NULL;
    wf_node *nodes = self->document.nodes;
    wf_node *target = &nodes[node->kind == LOCKSTEP_WORKFLOW_ALIAS ? node->anchor : node - nodes];
    if (target->flags & WF_IS_VISITED) return NULL;
    target->flags |= WF_IS_VISITED;
    return target;
}

static void mark_condition(const finder *self, const wf_node *owner, const char *key) {
    wf_node *condition = visit(self, wf_get(owner, key));
    if (condition) condition->flags |= WF_IS_CONDITION;
}

// `owner` is a job, or an action's `runs`.
static void mark_conditions(const finder *self, const wf_node *owner) {
    mark_condition(self, owner, "if");
    mark_condition(self, owner, "pre-if");
    mark_condition(self, owner, "post-if");
    const wf_node *snapshot = wf_get(owner, "snapshot");
    if (snapshot && snapshot->kind != LOCKSTEP_WORKFLOW_STRING)
        mark_condition(self, visit(self, snapshot), "if");
    const wf_node *step = lockstep_workflow_node_first_child(visit(self, wf_get(owner, "steps")));
    for (; step; step = lockstep_workflow_node_next_sibling(step))
        mark_condition(self, visit(self, step), "if");
}

static void mark_all_conditions(const finder *self) {
    const wf_node *root = self->document.nodes;
    mark_conditions(self, visit(self, wf_get(root, "runs")));
    const wf_node *id = lockstep_workflow_node_first_child(visit(self, wf_get(root, "jobs")));
    for (const wf_node *job; (job = lockstep_workflow_node_next_sibling(id));
         id = lockstep_workflow_node_next_sibling(job))
        mark_conditions(self, visit(self, job));
}

// ---- Expressions ----

// `*place` is in the scalar, and moves on to `offset`.
static bool add(finder *self, lockstep_text text, wf_mark *place, size_t offset, bool is_condition) {
    lockstep_text source = self->document.source;
    if (self->count == self->capacity &&
        !(self->found = wf_grow(&self->engine->arena, self->found, &self->capacity, sizeof *self->found)))
        return false;
    *place = wf_mark_after(source, *place, offset);
    bool is_verbatim = ls_text_starts_with(ls_text_slice(source, offset, source.length), text);
    self->found[self->count++] =
        (lockstep_workflow_expression){text, place->line, offset, is_verbatim, is_condition};
    return true;
}

// The source up to the scalar's end, and in `*start` where its text can begin: a block's header may hold a
// comment.
static lockstep_text written_form(const finder *self, const wf_node *scalar, size_t *start) {
    lockstep_text source = ls_text_slice(self->document.source, 0, scalar->end);
    *start = scalar->start.offset;
    while (scalar->style >= WF_LITERAL && *start < source.length &&
           !ls_is_one_of(source.data[*start], "\r\n"))
        ++*start;
    return source;
}

static bool add_bare_condition(finder *self, const wf_node *scalar, lockstep_text text) {
    if (!text.data) return false;
    if (!expr_trim(text).length) return true;
    size_t start = 0;
    lockstep_text source = written_form(self, scalar, &start);
    size_t offset = ls_text_find(source, start, text);
    wf_mark place = scalar->start;
    return add(self, text, &place, offset < source.length ? offset : place.offset, true);
}

static size_t skip_spaces(lockstep_text text, size_t at) {
    const char *end = text.data + text.length;
    for (size_t space;
         at < text.length && (space = expr_space_length(text.data + at, end, EXPR_SPACES_DOTNET));)
        at += space;
    return at;
}

// A scalar's text has lost its layout, so each of its openers is paired with the next one in the source.
static bool add_pieces(finder *self, const wf_node *scalar, wf_piece piece) {
    lockstep_text text = wf_text(scalar);
    size_t written = 0;
    lockstep_text source = written_form(self, scalar, &written);
    wf_mark place = scalar->start;
    size_t read = 0;
    do {
        size_t opening = place.offset;
        size_t offset = place.offset;
        for (; (read = ls_text_find(text, read, opener)) <= piece.start && read < text.length; read++) {
            if ((written = ls_text_find(source, written, opener)) == source.length) break;
            opening = written;
            written += opener.length;
            offset = skip_spaces(source, written);
        }
        if (!piece.is_closed && !self->unclosed.start.line)
            self->unclosed =
                (wf_node){.start = wf_mark_after(self->document.source, place, opening), .end = scalar->end};
        bool is_condition = scalar->flags & WF_IS_CONDITION && wf_is_whole(text, &piece);
        if (is_condition && wf_is_quotation(piece.body))
            return add_bare_condition(self, scalar, wf_unquote(piece.body, &self->engine->arena));
        if (piece.body.length && !wf_is_insert(piece.body) &&
            !add(self, piece.body, &place, offset, is_condition))
            return false;
    } while (wf_find_piece(text, piece.end, &piece));
    return true;
}

static bool add_scalar(finder *self, const wf_node *scalar) {
    wf_piece piece;
    if (wf_find_piece(wf_text(scalar), 0, &piece)) return add_pieces(self, scalar, piece);
    if (!(scalar->flags & WF_IS_CONDITION)) return true;
    // `if: ~` is no condition, and `if: 0x10` is `16`. Nor is a scalar that the runner cannot read one.
    wf_node literal = *scalar;
    if (!wf_resolve(self->engine, &self->document, &literal)) return true;
    return wf_make_string(&literal, &self->engine->arena) &&
           add_bare_condition(self, scalar, wf_text(&literal));
}

static bool find_all(finder *self) {
    mark_all_conditions(self);
    for (size_t i = 0; i < self->document.count; i++) {
        const wf_node *node = &self->document.nodes[i];
        if (node->kind == LOCKSTEP_WORKFLOW_STRING && !add_scalar(self, node)) return false;
    }
    return true;
}

lockstep_workflow_status lockstep_workflow_find_expressions(lockstep_workflow_engine *engine,
                                                            const char *text, size_t length,
                                                            const lockstep_workflow_expression **expressions,
                                                            size_t *count) {
    finder self = {.engine = engine};
    bool is_found = read_yaml(engine, text, length, &self.document) && find_all(&self);
    *expressions = is_found ? self.found : NULL;
    *count = is_found ? self.count : 0;
    if (is_found && self.unclosed.start.line)
        return wf_end(engine, wf_fail(engine, WF_AT_NODE, &self.unclosed, WF_NOT_CLOSED), NULL);
    return wf_end(engine, is_found && check_whole(engine, &self.document), NULL);
}
