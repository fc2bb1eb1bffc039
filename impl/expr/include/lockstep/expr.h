// GitHub Actions expressions, answered exactly as the runner answers them.
//
// An expression is the text between `${{` and `}}`. Three objects take part:
//
//   - a context holds what an expression may name: values, such as `github`, and extension
//     functions, such as `success`;
//   - an engine holds the options and the working memory, and is used by one thread at a time;
//   - a tree is a parsed expression, which can be walked, printed and evaluated often.
//
// Threads may share trees, and contexts that are no longer being changed.
//
//     lockstep_expr_context *context = lockstep_expr_context_new(NULL);
//     lockstep_expr_context_set_value(context, "github", github);
//     lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
//
//     lockstep_value value;
//     if (lockstep_expr_run(engine, context, source, length, &value) != LOCKSTEP_EXPR_OK) {
//         puts(lockstep_expr_engine_error(engine)->message.data);
//     }
//
// Texts are UTF-8, given by pointer and length; NUL is data. Values are those of
// <lockstep/fromjson.h>.
#ifndef LOCKSTEP_EXPR_H
#define LOCKSTEP_EXPR_H

#include <stdbool.h>
#include <stddef.h>

#include "lockstep/base.h"
#include "lockstep/fromjson.h"

#ifdef __cplusplus
extern "C" {
#endif

// The runner's own limits. Passing one is an ordinary error, with the runner's message.
enum {
    LOCKSTEP_EXPR_MAX_LENGTH = 21000, // UTF-16 units of source
    LOCKSTEP_EXPR_MAX_DEPTH = 50,     // levels of the tree; parentheses do not count
    LOCKSTEP_EXPR_MAX_ARGUMENTS = 255,
    LOCKSTEP_EXPR_DEFAULT_MEMORY = 1048576, // the default of the runner's library
    LOCKSTEP_EXPR_JOB_MEMORY = 10485760     // what a real job allows
};

typedef struct lockstep_expr_engine lockstep_expr_engine;
typedef struct lockstep_expr_context lockstep_expr_context;
typedef struct lockstep_expr_tree lockstep_expr_tree;
typedef struct lockstep_expr_node lockstep_expr_node;
typedef struct lockstep_expr_call lockstep_expr_call;

// ---- Errors ----

typedef enum lockstep_expr_status {
    LOCKSTEP_EXPR_OK,
    LOCKSTEP_EXPR_EMPTY,       // the source has no tokens, so there is no value
    LOCKSTEP_EXPR_PARSE_ERROR, // the runner rejects the source, with this message
    LOCKSTEP_EXPR_EVAL_ERROR,  // the runner fails to evaluate it, with this message
    LOCKSTEP_EXPR_BAD_UTF8,    // the source is not text, so the runner has no answer
    LOCKSTEP_EXPR_LIMIT,       // the engine's budget ran out
    LOCKSTEP_EXPR_CANCELLED,
    LOCKSTEP_EXPR_NO_MEMORY // the allocator refused
} lockstep_expr_status;

// The bytes of the source from `start` up to, but not including, `end`.
typedef struct lockstep_expr_span {
    size_t start;
    size_t end;
} lockstep_expr_span;

typedef struct lockstep_expr_error {
    lockstep_expr_status status;
    lockstep_text message;   // has a terminator, and holds NULs if it quotes a text that does
    lockstep_expr_span span; // the token or node at fault; empty if there is none
} lockstep_expr_error;

// ---- Engines ----

typedef enum lockstep_expr_dialect {
    LOCKSTEP_EXPR_RUNNER,     // DTExpressions2, whose results the runner uses
    LOCKSTEP_EXPR_RUNNER_NEXT // the runner's newer engine, src/Sdk/Expressions
} lockstep_expr_dialect;

// Zero is the default of every field, also of those that later releases add.
typedef struct lockstep_expr_options {
    lockstep_allocator allocator; // of the engine and its trees
    lockstep_budget budget;       // applies afresh to each call; depth is at most 512
    lockstep_expr_dialect dialect;
    size_t max_memory; // the runner's MaxMemory; 0 is LOCKSTEP_EXPR_DEFAULT_MEMORY
    bool strict_json;  // fromJSON reads only standard JSON; the newer engine alone has this
} lockstep_expr_options;

// `options` is copied, and may be NULL. Returns NULL if memory runs out. An engine keeps its
// working memory between calls, so that an everyday expression allocates nothing.
lockstep_expr_engine *lockstep_expr_engine_new(const lockstep_expr_options *options);
void lockstep_expr_engine_free(lockstep_expr_engine *engine);

// Why the engine's latest call failed. Valid until the engine is used again.
const lockstep_expr_error *lockstep_expr_engine_error(const lockstep_expr_engine *engine);

// ---- Contexts ----

// An empty context; `allocator` may be NULL. Returns NULL if memory runs out. Names ignore case,
// and setting one again replaces it. The setters return false if memory runs out.
lockstep_expr_context *lockstep_expr_context_new(const lockstep_allocator *allocator);
void lockstep_expr_context_free(lockstep_expr_context *context);

// Names a value. The name is copied; what the value points to is borrowed for the life of the context. For a
// real job's `env`, pass an object with case-sensitive keys.
bool lockstep_expr_context_set_value(lockstep_expr_context *context, const char *name, lockstep_value value);

// Names each member of `object`, which is borrowed likewise.
bool lockstep_expr_context_set_values(lockstep_expr_context *context, lockstep_value object);

// An extension function. It evaluates the arguments that it wants, sets `*result` and returns
// true. To return false with no failure recorded says that memory ran out. It must not use the
// calling engine, other than for lockstep_expr_to_string and lockstep_expr_to_json.
typedef bool lockstep_expr_function(lockstep_expr_call *call, void *data, lockstep_value *result);

// Names a function. As in the runner, a built-in function of the same name wins.
bool lockstep_expr_context_set_function(lockstep_expr_context *context, const char *name,
                                        size_t min_arguments, size_t max_arguments,
                                        lockstep_expr_function *function, void *data);

// Adds the functions of a job in which nothing has failed and no file exists: `success()` and
// `always()` are true, `failure()` and `cancelled()` are false, and `hashFiles` evaluates its
// arguments and gives ''.
bool lockstep_expr_context_set_job_functions(lockstep_expr_context *context);

// ---- Inside an extension function ----
//
// Those that return false have failed the evaluation; the function should return false too.

size_t lockstep_expr_call_count(const lockstep_expr_call *call);

// Evaluates an argument, anew each time.
bool lockstep_expr_call_argument(lockstep_expr_call *call, size_t index, lockstep_value *value);

// Where to build a string, array or object for the result.
lockstep_arena *lockstep_expr_call_arena(lockstep_expr_call *call);

// Fails the evaluation with a copy of `message`. Always returns false.
bool lockstep_expr_call_fail(lockstep_expr_call *call, const char *message);

// ---- Evaluating ----
//
// `*value` is null after a failure. It is valid until the engine
// next parses, evaluates or tokenizes, and may point into the source, tree or context.

// Parses and evaluates in one step. A NULL `context` is an empty one.
lockstep_expr_status lockstep_expr_run(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                       const char *source, size_t length, lockstep_value *value);

// Parses a copy of `source`; free `*tree` with lockstep_expr_tree_free. Names and argument
// counts are checked against `context`. If that is NULL, any name is accepted.
lockstep_expr_status lockstep_expr_parse(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                         const char *source, size_t length, lockstep_expr_tree **tree);

// Evaluates a tree against any context, not only the one that it was parsed with. A named value
// that this context lacks is null; calling a function that it lacks is an error.
lockstep_expr_status lockstep_expr_evaluate(lockstep_expr_engine *engine,
                                            const lockstep_expr_context *context,
                                            const lockstep_expr_tree *tree, lockstep_value *value);

// ---- Values as the language sees them ----
//
// These leave the latest result valid, and their texts last as long.

// Whether `if:` would run the step.
bool lockstep_expr_truthy(lockstep_value value);

// The string form, which `${{ }}` puts into a text.
lockstep_expr_status lockstep_expr_to_string(lockstep_expr_engine *engine, lockstep_value value,
                                             lockstep_text *text);

// What `toJSON` gives, under the budget but not under `max_memory`.
lockstep_expr_status lockstep_expr_to_json(lockstep_expr_engine *engine, lockstep_value value,
                                           lockstep_text *text);

// ---- Trees ----

typedef enum lockstep_expr_node_kind {
    LOCKSTEP_EXPR_LITERAL,
    LOCKSTEP_EXPR_NAME,     // a named value
    LOCKSTEP_EXPR_PROPERTY, // the `b` of `a.b`
    LOCKSTEP_EXPR_WILDCARD, // the `*` of `a.*` or `a[*]`
    LOCKSTEP_EXPR_INDEX,    // `a.b` or `a[b]`: two children
    LOCKSTEP_EXPR_CALL,     // its children are the arguments
    LOCKSTEP_EXPR_NOT,
    LOCKSTEP_EXPR_LESS,
    LOCKSTEP_EXPR_LESS_EQUAL,
    LOCKSTEP_EXPR_GREATER,
    LOCKSTEP_EXPR_GREATER_EQUAL,
    LOCKSTEP_EXPR_EQUAL,
    LOCKSTEP_EXPR_NOT_EQUAL,
    LOCKSTEP_EXPR_AND, // two or more children: `a && (b && c)` is one node
    LOCKSTEP_EXPR_OR
} lockstep_expr_node_kind;

void lockstep_expr_tree_free(lockstep_expr_tree *tree);

// NULL for a source with no tokens. Nodes last as long as their tree, which is never deeper than
// LOCKSTEP_EXPR_MAX_DEPTH, so a recursive walk is safe.
const lockstep_expr_node *lockstep_expr_tree_root(const lockstep_expr_tree *tree);

lockstep_expr_node_kind lockstep_expr_node_get_kind(const lockstep_expr_node *node);

// Children come in source order. Both return NULL when there is none.
const lockstep_expr_node *lockstep_expr_node_first_child(const lockstep_expr_node *node);
const lockstep_expr_node *lockstep_expr_node_next_sibling(const lockstep_expr_node *node);

// The node's source, without any parentheses around it. Cut out, that is an expression with the
// same tree, unless the node is a property or begins with a wildcard.
lockstep_expr_span lockstep_expr_node_span(const lockstep_expr_node *node);

// The name, as written, of a named value, property or call; empty for other nodes.
lockstep_text lockstep_expr_node_name(const lockstep_expr_node *node);

// The value of a literal; NULL for other nodes.
const lockstep_value *lockstep_expr_node_value(const lockstep_expr_node *node);

// Prints a subtree with regular spacing and only the parentheses that it needs. Literals keep
// their spelling. The text is valid until the engine next parses, evaluates or tokenizes.
lockstep_expr_status lockstep_expr_print(lockstep_expr_engine *engine, const lockstep_expr_node *node,
                                         lockstep_text *text);

// ---- Tokens, as editors see them ----
//
// The token stream of the JavaScript library @actions/expressions 0.3.61. Its rules for numbers
// and white space are not quite the runner's.

typedef struct lockstep_expr_position {
    int line;   // from 0
    int column; // from 0, in UTF-16 units; "EOF" starts at -1 after a line break
} lockstep_expr_position;

typedef struct lockstep_expr_token {
    const char *type;        // the library's name for it, such as "LEFT_PAREN" or "EOF"
    lockstep_expr_span span; // of the lexeme
    lockstep_expr_position start;
    lockstep_expr_position end;
} lockstep_expr_token;

// The last token is always "EOF". The array is valid until the engine is used again.
lockstep_expr_status lockstep_expr_tokenize(lockstep_expr_engine *engine, const char *source, size_t length,
                                            const lockstep_expr_token **tokens, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
