// Trees that outlive one call, and the public view of their nodes.
#include "tree.h"

#include "engine.h"

struct lockstep_expr_tree {
    ls_meter meter;
    ls_arena arena;
    const expr_node *root;
};

static bool fill(lockstep_expr_tree *self, lockstep_expr_engine *engine, const lockstep_expr_context *context,
                 lockstep_text source) {
    const char *copy = ls_arena_copy(&self->arena, source.data, source.length);
    return copy != NULL &&
           expr_parse(engine, &self->arena, context, ls_text(copy, source.length), &self->root);
}

lockstep_expr_status lockstep_expr_parse(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                         const char *source, size_t length, lockstep_expr_tree **tree) {
    expr_begin(engine);
    *tree = NULL;
    if (!expr_check_source(engine, ls_text(source, length), EXPR_TOO_LONG)) return expr_failure(engine);
    ls_meter meter;
    ls_meter_init(&meter, &engine->meter.allocator, &engine->meter.budget, 0);
    lockstep_expr_tree *self = ls_allocate(&meter, sizeof *self);
    if (self == NULL) return expr_end(engine, ls_meter_stop(&engine->meter, meter.stop));
    *self = (lockstep_expr_tree){.meter = meter, .arena = ls_arena_make(&self->meter)};
    if (fill(self, engine, context, ls_text(source, length))) {
        *tree = self;
        return LOCKSTEP_EXPR_OK;
    }
    ls_meter_stop(&engine->meter, self->meter.stop);
    lockstep_expr_tree_free(self);
    return expr_failure(engine);
}

void lockstep_expr_tree_free(lockstep_expr_tree *tree) {
    if (tree == NULL) return;
    ls_arena_free(&tree->arena);
    ls_free(&tree->meter, tree, sizeof *tree);
}

const lockstep_expr_node *lockstep_expr_tree_root(const lockstep_expr_tree *tree) {
    return tree->root;
}

lockstep_expr_node_kind lockstep_expr_node_get_kind(const lockstep_expr_node *node) {
    return node->kind;
}

const lockstep_expr_node *lockstep_expr_node_first_child(const lockstep_expr_node *node) {
    return node->first;
}

const lockstep_expr_node *lockstep_expr_node_next_sibling(const lockstep_expr_node *node) {
    return node->next;
}

lockstep_expr_span lockstep_expr_node_span(const lockstep_expr_node *node) {
    return (lockstep_expr_span){node->start, node->end};
}

lockstep_text lockstep_expr_node_name(const lockstep_expr_node *node) {
    bool named = node->kind != LOCKSTEP_EXPR_LITERAL && node->value.kind == LOCKSTEP_KIND_STRING;
    return named ? ls_text(node->value.as.string, node->value.length) : LS_TEXT("");
}

const lockstep_value *lockstep_expr_node_value(const lockstep_expr_node *node) {
    return node->kind == LOCKSTEP_EXPR_LITERAL ? &node->value : NULL;
}
