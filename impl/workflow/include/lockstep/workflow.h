// GitHub Actions workflow files, loaded and evaluated exactly as the runner's parser does it.
//
// An engine holds the options and the working memory, and is used by one thread at a time. A workflow
// is a loaded file: it never changes, so threads may share it, and it outlives its engine.
//
//     lockstep_workflow_engine *engine = lockstep_workflow_engine_new(NULL);
//     lockstep_workflow_source source = {.text = {text, length}};
//     lockstep_workflow *workflow;
//     if (lockstep_workflow_load(engine, &source, &workflow) != LOCKSTEP_WORKFLOW_OK) {
//         puts(lockstep_workflow_engine_error(engine)->full_message.data);
//     }
//
// Texts are UTF-8, given by pointer and length; NUL is data. Values are those of <lockstep/fromjson.h>.
#ifndef LOCKSTEP_WORKFLOW_H
#define LOCKSTEP_WORKFLOW_H

#include <lockstep/base.h>
#include <lockstep/expr.h>
#include <lockstep/fromjson.h>

#ifdef __cplusplus
extern "C" {
#endif

// The runner's own limits. Passing one is an ordinary error, with the runner's message.
enum {
    LOCKSTEP_WORKFLOW_MAX_LENGTH = 1048576, // UTF-16 units of one file
    LOCKSTEP_WORKFLOW_MAX_EVENTS = 50000,   // scalars, starts and ends in one file, with aliases expanded
    LOCKSTEP_WORKFLOW_MAX_DEPTH = 50,
    LOCKSTEP_WORKFLOW_MAX_MEMORY = 10485760, // by the runner's estimate, for a load or one evaluation
    LOCKSTEP_WORKFLOW_MAX_FILES = 51,
    LOCKSTEP_WORKFLOW_MAX_CALL_DEPTH = 9 // reusable workflows below the first file
};

typedef struct lockstep_workflow_engine lockstep_workflow_engine;
typedef struct lockstep_workflow lockstep_workflow;
typedef struct lockstep_workflow_node lockstep_workflow_node;

// ---- Errors ----

typedef enum lockstep_workflow_status {
    LOCKSTEP_WORKFLOW_OK,
    LOCKSTEP_WORKFLOW_INVALID,    // the runner does not load the file, with this message
    LOCKSTEP_WORKFLOW_EVAL_ERROR, // the runner fails to evaluate a part, with this message
    LOCKSTEP_WORKFLOW_BAD_UTF8,   // a file is not text, so the runner has no answer
    LOCKSTEP_WORKFLOW_LIMIT,      // the engine's budget ran out
    LOCKSTEP_WORKFLOW_CANCELLED,
    LOCKSTEP_WORKFLOW_NO_MEMORY // the allocator refused
} lockstep_workflow_status;

typedef struct lockstep_workflow_place {
    size_t line;   // from 1; 0 if there is no place
    size_t column; // from 1, in UTF-16 units
    size_t start;  // the bytes of the file from `start` up to, but not including, `end`
    size_t end;
} lockstep_workflow_place;

// The first error. Its texts have terminators.
typedef struct lockstep_workflow_error {
    lockstep_workflow_status status;
    lockstep_text message;      // the cause alone: "Unexpected value 'x'"
    lockstep_text full_message; // as the runner words it: "main.yml (Line: 2, Col: 1): Unexpected value 'x'"
    lockstep_text file;         // the name of the file at fault; may be empty
    lockstep_workflow_place place; // often known even where the runner's message names none
    size_t offset; // the byte to point at: the place's start, or the token at fault in an expression
} lockstep_workflow_error;

// ---- Engines ----

// A short file can ask for hours of work, as a matrix of 10^9 runs that excludes them all does, and the
// runner sets no bound on that. So here a budget's `max_steps` of 0 means this many, which take a second
// or two. UINT64_MAX is no bound.
enum { LOCKSTEP_WORKFLOW_DEFAULT_STEPS = 100000000 };

// Zero is the default of every field, also of those that later releases add.
typedef struct lockstep_workflow_options {
    lockstep_allocator allocator; // of the engine and its workflows
    lockstep_budget budget;       // applies afresh to each call
} lockstep_workflow_options;

// `options` is copied, and may be NULL. Returns NULL if memory runs out.
lockstep_workflow_engine *lockstep_workflow_engine_new(const lockstep_workflow_options *options);
void lockstep_workflow_engine_free(lockstep_workflow_engine *engine);

// Why the engine's latest call failed. Valid until the engine is used again.
const lockstep_workflow_error *lockstep_workflow_engine_error(const lockstep_workflow_engine *engine);

// ---- Loading ----

// Sets `*text` to a reusable workflow, or returns false if there is none. To return true with its `data` NULL
// leaves that call unchecked. The text is copied before the next call. `name` has a terminator. For
// `uses: ./PATH` it is PATH, and otherwise the whole `OWNER/REPOSITORY/PATH@REF`. Inside the latter, `./PATH`
// names a file of that repository and ref. No file is read twice.
typedef bool lockstep_workflow_reader(void *data, lockstep_text name, lockstep_text *text);

typedef struct lockstep_workflow_source {
    lockstep_text text;
    const char *name;               // for messages; NULL is "main.yml"
    lockstep_workflow_reader *read; // NULL leaves reusable workflows unread
    void *read_data;
} lockstep_workflow_source;

// Reads and checks a copy of the source. `*workflow` is NULL after a failure.
lockstep_workflow_status lockstep_workflow_load(lockstep_workflow_engine *engine,
                                                const lockstep_workflow_source *source,
                                                lockstep_workflow **workflow);
void lockstep_workflow_free(lockstep_workflow *workflow);

// ---- Nodes ----
//
// A workflow is a tree of nodes, which last as long as it does. Aliases are expanded, and a scalar has
// the kind that its key wants: `name: 3.10` is the string "3.1". No tree is more than two levels deeper than
// LOCKSTEP_WORKFLOW_MAX_DEPTH, so a recursive walk is safe.

typedef enum lockstep_workflow_kind {
    LOCKSTEP_WORKFLOW_NULL,
    LOCKSTEP_WORKFLOW_BOOLEAN,
    LOCKSTEP_WORKFLOW_NUMBER,
    LOCKSTEP_WORKFLOW_STRING,
    LOCKSTEP_WORKFLOW_SEQUENCE,
    LOCKSTEP_WORKFLOW_MAPPING,    // its children are a key, its value, the next key, and so on
    LOCKSTEP_WORKFLOW_EXPRESSION, // a scalar that holds `${{ }}`
    LOCKSTEP_WORKFLOW_INSERT,     // the key `${{ insert }}`
    LOCKSTEP_WORKFLOW_ALIAS       // only from lockstep_workflow_read_yaml
} lockstep_workflow_kind;

const lockstep_workflow_node *lockstep_workflow_root(const lockstep_workflow *workflow);

lockstep_workflow_kind lockstep_workflow_node_kind(const lockstep_workflow_node *node);

// Where the node is written, with its anchor and tag. What an alias brought has the anchored node's place.
lockstep_workflow_place lockstep_workflow_node_place(const lockstep_workflow_node *node);

// The name of the file that holds the node.
lockstep_text lockstep_workflow_node_file(const lockstep_workflow *workflow,
                                          const lockstep_workflow_node *node);

// The text of a string or an expression (with its `${{ }}`), or the name of an alias. Empty for others.
lockstep_text lockstep_workflow_node_text(const lockstep_workflow_node *node);

// The value of a null, boolean, number or string. Null for others.
lockstep_value lockstep_workflow_node_value(const lockstep_workflow_node *node);

// These three accept NULL, and return NULL when there is none.
const lockstep_workflow_node *lockstep_workflow_node_first_child(const lockstep_workflow_node *node);
const lockstep_workflow_node *lockstep_workflow_node_next_sibling(const lockstep_workflow_node *node);
const lockstep_workflow_node *lockstep_workflow_node_get(const lockstep_workflow_node *mapping,
                                                         const char *key);

// ---- Jobs ----

typedef struct lockstep_workflow_job {
    const lockstep_workflow_node *id;   // its key under `jobs`
    const lockstep_workflow_node *body; // a mapping, which has `uses` if it calls a reusable workflow

    // The reusable workflow's root and jobs, if it was read.
    const lockstep_workflow_node *called;
    const struct lockstep_workflow_job *called_jobs;
    size_t called_job_count;
} lockstep_workflow_job;

// In the file's order.
const lockstep_workflow_job *lockstep_workflow_jobs(const lockstep_workflow *workflow, size_t *count);

// ---- Evaluating ----

// What `success()`, `failure()` and `cancelled()` tell.
typedef enum lockstep_workflow_job_status {
    LOCKSTEP_WORKFLOW_JOB_SUCCESS,
    LOCKSTEP_WORKFLOW_JOB_FAILURE,
    LOCKSTEP_WORKFLOW_JOB_CANCELLED
} lockstep_workflow_job_status;

// One run of a job.
typedef struct lockstep_workflow_run {
    lockstep_text name;    // such as "test (linux, 20)"; see lockstep_workflow_run_name
    lockstep_value matrix; // null for a job that has none
    lockstep_value strategy;
} lockstep_workflow_run;

// What expressions see. All is borrowed; NULL, like all zeros, is a scope in which every name is null.
typedef struct lockstep_workflow_scope {
    lockstep_value values;            // an object of named values, such as `github`
    const lockstep_workflow_run *run; // if set, it gives `matrix` and `strategy`
    const lockstep_value *env;        // if set, it gives `env`
    lockstep_workflow_job_status job_status;
    lockstep_expr_function *hash_files; // NULL evaluates the arguments and gives ''
    void *hash_files_data;
} lockstep_workflow_scope;

// The results below are built in `arena`, and may point into the workflow.

// Whether a job's body, a step or a `snapshot` would run: its `if`, with the implicit `success()`.
lockstep_workflow_status lockstep_workflow_condition(lockstep_workflow_engine *engine,
                                                     const lockstep_workflow *workflow,
                                                     const lockstep_workflow_node *owner,
                                                     const lockstep_workflow_scope *scope, bool *holds);

// A job's runs, in order: always at least one.
lockstep_workflow_status lockstep_workflow_expand(lockstep_workflow_engine *engine,
                                                  const lockstep_workflow *workflow,
                                                  const lockstep_workflow_job *job,
                                                  const lockstep_workflow_scope *scope, lockstep_arena *arena,
                                                  const lockstep_workflow_run **runs, size_t *count);

// The name of `scope->run`. It differs from the run's `name` when the job's is an expression.
lockstep_workflow_status lockstep_workflow_run_name(lockstep_workflow_engine *engine,
                                                    const lockstep_workflow *workflow,
                                                    const lockstep_workflow_job *job,
                                                    const lockstep_workflow_scope *scope,
                                                    lockstep_arena *arena, lockstep_text *name);

// The value of any node, such as `env`, `with`, `run` or `runs-on`, checked as its key demands.
lockstep_workflow_status lockstep_workflow_evaluate(lockstep_workflow_engine *engine,
                                                    const lockstep_workflow *workflow,
                                                    const lockstep_workflow_node *node,
                                                    const lockstep_workflow_scope *scope,
                                                    lockstep_arena *arena, lockstep_value *value);

// Evaluates the `env` of the root, a job's body or a step, and lays it over the scope's. A job begins with
// none, and adds those three in turn. Unlike other objects, the result tells keys apart by their case.
lockstep_workflow_status lockstep_workflow_add_env(lockstep_workflow_engine *engine,
                                                   const lockstep_workflow *workflow,
                                                   const lockstep_workflow_node *owner,
                                                   const lockstep_workflow_scope *scope,
                                                   lockstep_arena *arena, lockstep_value *env);

typedef enum lockstep_workflow_view {
    LOCKSTEP_WORKFLOW_MATRIX,    // {"JOB": [MATRIX, ...]}
    LOCKSTEP_WORKFLOW_PLAN,      // {"JOB": {"if": true, "runs": [RUN, ...]}}; four runs of a job have steps
    LOCKSTEP_WORKFLOW_WHOLE_PLAN // the same, and every run has
} lockstep_workflow_view;

// The whole workflow as JSON, in which a part that fails is {"error": MESSAGE}. The text has a terminator,
// and is valid until the engine is used again. The scope's `run` and `env` are ignored.
lockstep_workflow_status lockstep_workflow_to_json(lockstep_workflow_engine *engine,
                                                   const lockstep_workflow *workflow,
                                                   lockstep_workflow_view view,
                                                   const lockstep_workflow_scope *scope, lockstep_text *json);

// How many parts failed in the latest lockstep_workflow_to_json.
size_t lockstep_workflow_engine_failed_parts(const lockstep_workflow_engine *engine);

// ---- Files as they are written ----
//
// These know nothing of the rules, so they also serve for a file that does not load, and for an action.yml.
// Their results are valid until the engine is used again. If the YAML is at fault, the status is
// LOCKSTEP_WORKFLOW_INVALID, and they still give all that came before the fault.

// The first document. Every scalar is a string, and aliases are not expanded. `*root` may be NULL.
lockstep_workflow_status lockstep_workflow_read_yaml(lockstep_workflow_engine *engine, const char *text,
                                                     size_t length, const lockstep_workflow_node **root);

typedef struct lockstep_workflow_expression {
    lockstep_text text; // as the runner hands it to the expression parser; never empty
    size_t line;
    size_t start;      // a byte of the file: where the text begins, or if it is not verbatim, near there
    bool is_verbatim;  // the file has these very bytes: no escape or folded line lies inside
    bool is_condition; // it is the whole of an `if`
} lockstep_workflow_expression;

// The body of each `${{ }}`, and each condition that needs no braces, in the file's order. A `${{` that is
// never closed makes the status LOCKSTEP_WORKFLOW_INVALID too, and hides only the rest of its scalar.
lockstep_workflow_status lockstep_workflow_find_expressions(lockstep_workflow_engine *engine,
                                                            const char *text, size_t length,
                                                            const lockstep_workflow_expression **expressions,
                                                            size_t *count);

#ifdef __cplusplus
}
#endif

#endif
