// One evaluation of a tree, and the runner's estimates of the memory that it takes.
#ifndef LOCKSTEP_EXPR_EVALUATE_H
#define LOCKSTEP_EXPR_EVALUATE_H

#include "base/utf8.h"
#include "engine.h"
#include "tree.h"
#include "value.h"

// What .NET spends on an object, on a string beside its characters, and on a reference.
enum { EXPR_OBJECT_BYTES = 24, EXPR_STRING_BYTES = 26, EXPR_REFERENCE_BYTES = 8 };

typedef struct expr_evaluation {
    lockstep_expr_engine *engine;
    const lockstep_expr_context *context;
    const expr_node *root;
    bool bound; // the nodes' bindings are those of `context`

    // The runner holds each result against its limit until an ancestor gives a plain primitive.
    size_t level; // of the node being evaluated; the root's is 1
    size_t deepest;
    size_t held;
    size_t held_at[LOCKSTEP_EXPR_MAX_DEPTH + 1]; // set up to `deepest`
} expr_evaluation;

struct lockstep_expr_call {
    expr_evaluation *evaluation;
    const expr_node *node;
};

// The size of the one result that `node` is building, which has the same limit.
typedef struct expr_tally {
    lockstep_expr_engine *engine;
    const expr_node *node; // NULL for no limit
    size_t bytes;
} expr_tally;

// Evaluates a whole tree, and ends the public call. `bound` says that it was parsed with this very context.
lockstep_expr_status expr_evaluate_root(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                        const expr_node *root, bool bound, lockstep_value *value);

// Evaluates a child of the current node.
bool expr_evaluate(expr_evaluation *self, const expr_node *node, lockstep_value *result);

// Records an evaluation error at `node`, and returns the buffer that holds `message` so far.
ls_buffer *expr_report_at(lockstep_expr_engine *engine, const expr_node *node, const char *message);

bool expr_tally_add(expr_tally *self, size_t bytes);

static inline size_t expr_string_bytes(lockstep_text text) {
    return EXPR_STRING_BYTES + 2 * ls_utf8_utf16_length(text);
}

// Counts `piece` as one string, and appends it to the engine's text.
bool expr_tally_append(expr_tally *self, lockstep_text piece);

bool expr_call(expr_evaluation *self, const expr_node *node, lockstep_value *result);
bool expr_format(expr_evaluation *self, const expr_node *node, lockstep_value *result);

// `node` is the call of toJSON, or NULL outside an expression.
bool expr_to_json(lockstep_expr_engine *engine, const expr_node *node, lockstep_value value,
                  lockstep_value *result);

#endif
