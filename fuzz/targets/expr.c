// Fuzzes the expression engine. Beyond what the sanitizers see, it requires that:
//   - running a source and evaluating its tree give the same answer, and that answer is UTF-8;
//   - a tight budget is never overspent, and either stops the work or changes nothing;
//   - a printed tree parses back to the same tree;
//   - the spans of nodes nest, and those of tokens follow one another.
#include "base/utf8.h"
#include "model/request.h"
#include "targets/target.h"

#include <lockstep/expr.h>

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition) {
    if (holds) return;
    fprintf(stderr, "property failed: %s\n", condition);
    abort();
}

typedef struct outcome {
    lockstep_expr_status status;
    lockstep_text text; // the value as JSON, or the message
} outcome;

static outcome outcome_of(lockstep_expr_engine *engine, lockstep_expr_status status, lockstep_value value,
                          ls_arena *arena) {
    lockstep_text text = LS_TEXT("");
    if (status == LOCKSTEP_EXPR_OK) status = lockstep_expr_to_json(engine, value, &text);
    if (status != LOCKSTEP_EXPR_OK) text = lockstep_expr_engine_error(engine)->message;
    REQUIRE(lockstep_expr_engine_error(engine)->status == status);
    REQUIRE(text.length > 0 && ls_utf8_is_valid(text));
    return (outcome){status, ls_arena_text(arena, text)};
}

static outcome run(lockstep_expr_engine *engine, const lockstep_expr_context *context, lockstep_text source,
                   ls_arena *arena) {
    lockstep_value value;
    lockstep_expr_status status = lockstep_expr_run(engine, context, source.data, source.length, &value);
    lockstep_expr_span span = lockstep_expr_engine_error(engine)->span;
    REQUIRE(span.start <= span.end && span.end <= source.length);
    return outcome_of(engine, status, value, arena);
}

static bool agree(outcome a, outcome b) {
    return a.status == LOCKSTEP_EXPR_LIMIT || b.status == LOCKSTEP_EXPR_LIMIT ||
           (a.status == b.status && ls_text_equal(a.text, b.text));
}

static outcome parse_then_evaluate(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                                   lockstep_text source, ls_arena *arena) {
    lockstep_expr_tree *tree = NULL;
    lockstep_value value = lockstep_value_null();
    lockstep_expr_status status = lockstep_expr_parse(engine, context, source.data, source.length, &tree);
    if (status == LOCKSTEP_EXPR_OK) status = lockstep_expr_evaluate(engine, context, tree, &value);
    outcome given = outcome_of(engine, status, value, arena);
    lockstep_expr_tree_free(tree);
    return given;
}

// ---- Budgets ----

typedef struct account {
    size_t held;
    size_t allowed;
} account;

static void *resize_within(void *context, void *block, size_t old_size, size_t new_size) {
    account *self = context;
    self->held += new_size - old_size;
    REQUIRE(self->held <= self->allowed);
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static outcome run_on_a_tight_budget(lockstep_expr_options options, const lockstep_expr_context *context,
                                     lockstep_text source, ls_arena *arena) {
    account memory = {.allowed = SIZE_MAX};
    options.allocator = (lockstep_allocator){resize_within, &memory};
    options.budget = (lockstep_budget){.max_depth = 12, .max_steps = 5000, .max_bytes = 20000};
    lockstep_expr_engine *engine = lockstep_expr_engine_new(&options);
    memory.allowed = memory.held + options.budget.max_bytes;
    outcome given = run(engine, context, source, arena);
    lockstep_expr_engine_free(engine);
    REQUIRE(memory.held == 0);
    return given;
}

// ---- Syntax ----

static lockstep_text source_of(const lockstep_expr_node *node, lockstep_text source) {
    lockstep_expr_span span = lockstep_expr_node_span(node);
    REQUIRE(span.start < span.end && span.end <= source.length);
    return ls_text_slice(source, span.start, span.end);
}

static void require_same_tree(const lockstep_expr_node *a, lockstep_text a_source,
                              const lockstep_expr_node *b, lockstep_text b_source) {
    REQUIRE(a && b && lockstep_expr_node_get_kind(a) == lockstep_expr_node_get_kind(b));
    REQUIRE(ls_text_equal(lockstep_expr_node_name(a), lockstep_expr_node_name(b)));
    if (lockstep_expr_node_value(a)) REQUIRE(ls_text_equal(source_of(a, a_source), source_of(b, b_source)));
    lockstep_expr_span room = lockstep_expr_node_span(a);
    b = lockstep_expr_node_first_child(b);
    for (a = lockstep_expr_node_first_child(a); a; a = lockstep_expr_node_next_sibling(a)) {
        lockstep_expr_span span = lockstep_expr_node_span(a);
        REQUIRE(room.start <= span.start && span.end <= room.end);
        room.start = span.end;
        require_same_tree(a, a_source, b, b_source);
        b = lockstep_expr_node_next_sibling(b);
    }
    REQUIRE(b == NULL);
}

static void check_printing(lockstep_expr_engine *engine, lockstep_text source, ls_arena *arena) {
    lockstep_expr_tree *tree = NULL;
    lockstep_expr_tree *again = NULL;
    if (lockstep_expr_parse(engine, NULL, source.data, source.length, &tree) != LOCKSTEP_EXPR_OK) return;
    const lockstep_expr_node *root = lockstep_expr_tree_root(tree);
    lockstep_text printed = LS_TEXT("");
    if (root) REQUIRE(lockstep_expr_print(engine, root, &printed) == LOCKSTEP_EXPR_OK);
    // Regular spacing can take a source over the length limit.
    if (root && ls_utf8_utf16_length(printed) <= LOCKSTEP_EXPR_MAX_LENGTH) {
        printed = ls_arena_text(arena, printed);
        REQUIRE(lockstep_expr_parse(engine, NULL, printed.data, printed.length, &again) == LOCKSTEP_EXPR_OK);
        require_same_tree(root, source, lockstep_expr_tree_root(again), printed);
    }
    lockstep_expr_tree_free(again);
    lockstep_expr_tree_free(tree);
}

static void check_tokens(lockstep_expr_engine *engine, lockstep_text source) {
    const lockstep_expr_token *tokens = NULL;
    size_t count = 0;
    if (lockstep_expr_tokenize(engine, source.data, source.length, &tokens, &count) != LOCKSTEP_EXPR_OK)
        return;
    REQUIRE(count > 0 && strcmp(tokens[count - 1].type, "EOF") == 0);
    REQUIRE(tokens[count - 1].span.end == source.length);
    for (size_t i = 0; i + 1 < count; i++)
        REQUIRE(tokens[i].span.start < tokens[i].span.end && tokens[i].span.end <= tokens[i + 1].span.start);
}

// ---- Cases ----

// Text that is not a JSON object gives no named values.
static lockstep_expr_context *read_context(lockstep_text json, ls_arena *arena) {
    lockstep_value values = lockstep_value_null();
    if (ls_utf8_is_valid(json)) lockstep_fromjson(arena, json.data, json.length, NULL, &values, NULL);
    lockstep_expr_context *context = lockstep_expr_context_new(NULL);
    REQUIRE(context && lockstep_expr_context_set_values(context, values) &&
            lockstep_expr_context_set_job_functions(context));
    return context;
}

static const lockstep_expr_context *default_context(void) {
    static ls_arena values;
    static lockstep_expr_context *context;
    if (!context) context = read_context(fuzz_default_context("expr"), &values);
    return context;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ls_arena arena = harness_arena();
    request asked = request_from_text(ls_text((const char *)data, size), &arena);
    lockstep_expr_context *own_context = asked.context.length ? read_context(asked.context, &arena) : NULL;
    const lockstep_expr_context *context = own_context ? own_context : default_context();

    // The length picks the options, so that one more space is all that it takes to try others.
    lockstep_expr_options options = {
        .budget = {.max_steps = 1000000, .max_bytes = 64 << 20},
        .dialect = size % 4 < 2 ? LOCKSTEP_EXPR_RUNNER : LOCKSTEP_EXPR_RUNNER_NEXT,
        .strict_json = size % 4 == 3,
        .max_memory = size % 5 == 0 ? 400 : 0,
    };
    lockstep_expr_engine *engine = lockstep_expr_engine_new(&options);
    outcome given = run(engine, context, asked.input, &arena);
    REQUIRE(agree(given, parse_then_evaluate(engine, context, asked.input, &arena)));
    REQUIRE(agree(given, run_on_a_tight_budget(options, context, asked.input, &arena)));
    check_printing(engine, asked.input, &arena);
    check_tokens(engine, asked.input);

    lockstep_expr_engine_free(engine);
    lockstep_expr_context_free(own_context);
    ls_arena_free(&arena);
    return 0;
}
