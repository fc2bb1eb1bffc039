// The descriptors of `expr` and `fromjson`, which share an engine.
#include "base/utf8.h"
#include "repository.h"
#include "spans.h"
#include "uses.h"

#include <lockstep/expr.h>

#include <stdlib.h>

// Far above what the runner's own limits let an expression spend on an everyday context.
enum { DEFAULT_STEPS = 200000000, DEFAULT_BYTES = 512 << 20 };

// A `fromjson` case is this expression, with the input as a bare string. A named value costs the runner
// one object more than that, which the memory limit makes up for.
#define FROMJSON_CALL "fromJSON(input)"
enum { NAMED_VALUE_BYTES = 24 };

typedef struct actions_engine {
    lockstep_expr_options options; // for a request that has none
    size_t extra_memory;
    lockstep_expr_engine *engine;
    lockstep_expr_context *context;
    ls_arena values;
} actions_engine;

// NULL if `json` is not an object.
static lockstep_expr_context *read_context(lockstep_text json, ls_arena *arena) {
    lockstep_value values = lockstep_value_null();
    if (json.length &&
        (lockstep_fromjson(arena, json.data, json.length, NULL, &values, NULL) != LOCKSTEP_FROMJSON_OK ||
         values.kind != LOCKSTEP_KIND_OBJECT))
        return NULL;
    lockstep_expr_context *context = lockstep_expr_context_new(NULL);
    if (context && lockstep_expr_context_set_values(context, values) &&
        lockstep_expr_context_set_job_functions(context))
        return context;
    lockstep_expr_context_free(context);
    return NULL;
}

static lockstep_expr_engine *new_engine(const actions_engine *self, lockstep_expr_options options) {
    options.max_memory += self->extra_memory;
    return lockstep_expr_engine_new(&options);
}

static void close_engine(void *engine) {
    actions_engine *self = engine;
    if (!self) return;
    lockstep_expr_engine_free(self->engine);
    lockstep_expr_context_free(self->context);
    ls_arena_free(&self->values);
    free(self);
}

static void *open_engine(const engine_setup *setup, lockstep_text context, size_t extra_memory) {
    actions_engine *self = harness_allocate(1, sizeof *self);
    self->options.dialect = setup->next ? LOCKSTEP_EXPR_RUNNER_NEXT : LOCKSTEP_EXPR_RUNNER;
    self->options.max_memory = LOCKSTEP_EXPR_DEFAULT_MEMORY;
    self->options.budget = setup->budget;
    if (!setup->budget.max_steps) self->options.budget.max_steps = DEFAULT_STEPS;
    if (!setup->budget.max_bytes) self->options.budget.max_bytes = DEFAULT_BYTES;
    self->extra_memory = extra_memory;
    self->engine = new_engine(self, self->options);
    self->context = read_context(context, &self->values);
    if (self->engine && self->context) return self;
    close_engine(self);
    return NULL;
}

static void *open_expr(const engine_setup *setup) {
    return open_engine(setup, setup->context, 0);
}

static void *open_fromjson(const engine_setup *setup) {
    return open_engine(setup, LS_TEXT(""), NAMED_VALUE_BYTES);
}

// Returns NULL, or why the options cannot be honoured.
static const char *read_options(lockstep_text json, lockstep_expr_options *options) {
    cJSON *object = json_parse(json, NULL);
    const cJSON *memory = json_member(object, "max_memory");
    const cJSON *strict = json_member(object, "strict_json");
    double bytes = memory ? cJSON_GetNumberValue(memory) : 0;
    const char *problem = NULL;
    options->strict_json = cJSON_IsTrue(strict);
    if (!(bytes >= 0 && bytes <= INT32_MAX && bytes == (int32_t)bytes)) {
        problem = "max_memory must be a whole number from 0 to 2147483647";
    } else if (strict && !cJSON_IsBool(strict)) {
        problem = "strict_json must be true or false";
    } else if (options->strict_json && options->dialect != LOCKSTEP_EXPR_RUNNER_NEXT) {
        problem = "only c-next has strict_json";
    } else if (bytes > 0) {
        options->max_memory = (size_t)bytes;
    }
    cJSON_Delete(object);
    return problem;
}

static answer failure(const lockstep_expr_engine *engine, ls_arena *arena) {
    const lockstep_expr_error *error = lockstep_expr_engine_error(engine);
    if (error->status == LOCKSTEP_EXPR_EMPTY)
        return (answer){ANSWER_OK, .fields[FIELD_KIND] = LS_TEXT_INIT("Empty")};
    answer given = {ANSWER_LIMIT, .fields[FIELD_MESSAGE] = ls_arena_text(arena, error->message)};
    if (error->status == LOCKSTEP_EXPR_PARSE_ERROR || error->status == LOCKSTEP_EXPR_EVAL_ERROR) {
        given.status = ANSWER_ERROR;
        given.fields[FIELD_STAGE] = ls_text_of(error->status == LOCKSTEP_EXPR_PARSE_ERROR ? "parse" : "eval");
    }
    return given;
}

static answer evaluate(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                       lockstep_text source, ls_arena *arena) {
    lockstep_value value;
    lockstep_text text;
    lockstep_text json;
    if (lockstep_expr_run(engine, context, source.data, source.length, &value) != LOCKSTEP_EXPR_OK ||
        lockstep_expr_to_string(engine, value, &text) != LOCKSTEP_EXPR_OK ||
        lockstep_expr_to_json(engine, value, &json) != LOCKSTEP_EXPR_OK)
        return failure(engine, arena);
    answer given = {.status = ANSWER_OK};
    given.fields[FIELD_KIND] = ls_text_of(lockstep_kind_name(value.kind));
    given.fields[FIELD_TEXT] = ls_arena_text(arena, text);
    given.fields[FIELD_JSON] = ls_arena_text(arena, json);
    return given;
}

static answer list_tokens(lockstep_expr_engine *engine, lockstep_text source, ls_arena *arena) {
    const lockstep_expr_token *tokens = NULL;
    size_t count = 0;
    if (lockstep_expr_tokenize(engine, source.data, source.length, &tokens, &count) != LOCKSTEP_EXPR_OK)
        return failure(engine, arena);
    ls_buffer lines = harness_buffer();
    for (const lockstep_expr_token *token = tokens; token < tokens + count; token++) {
        ls_buffer_format(&lines, "%s %d:%d-%d:%d ", token->type, token->start.line, token->start.column,
                         token->end.line, token->end.column);
        ls_buffer_append_text(&lines, ls_text_slice(source, token->span.start, token->span.end));
        ls_buffer_append_byte(&lines, '\n');
    }
    return (answer){ANSWER_OK, .fields[FIELD_TEXT] = arena_take(arena, &lines)};
}

static answer evaluate_with_options(const actions_engine *self, const lockstep_expr_context *context,
                                    lockstep_text source, lockstep_text options_json, ls_arena *arena) {
    if (!options_json.length) return evaluate(self->engine, context, source, arena);
    lockstep_expr_options options = self->options;
    const char *problem = read_options(options_json, &options);
    if (problem) return answer_saying(ANSWER_UNSUPPORTED, problem);
    lockstep_expr_engine *engine = new_engine(self, options);
    if (!engine) return answer_saying(ANSWER_LIMIT, "out of memory");
    answer given = evaluate(engine, context, source, arena);
    lockstep_expr_engine_free(engine);
    return given;
}

static answer check_syntax(lockstep_expr_engine *engine, const lockstep_expr_context *context,
                           lockstep_text source, ls_arena *arena) {
    lockstep_expr_tree *tree = NULL;
    if (lockstep_expr_parse(engine, context, source.data, source.length, &tree) != LOCKSTEP_EXPR_OK)
        return failure(engine, arena);
    lockstep_expr_tree_free(tree);
    return (answer){.status = ANSWER_OK};
}

static answer run_in_context(const actions_engine *self, const lockstep_expr_context *context,
                             const request *asked, ls_arena *arena) {
    return ls_text_equal(asked->op, LS_TEXT("parse"))
               ? check_syntax(self->engine, context, asked->input, arena)
               : evaluate_with_options(self, context, asked->input, asked->options, arena);
}

static answer not_text(void) {
    return answer_saying(ANSWER_UNSUPPORTED, "the input is not UTF-8 text");
}

static answer run_expr(void *engine, const request *asked, ls_arena *arena) {
    const actions_engine *self = engine;
    if (!ls_utf8_is_valid(asked->input)) return not_text();
    if (ls_text_equal(asked->op, LS_TEXT("tokens"))) return list_tokens(self->engine, asked->input, arena);
    if (!asked->context.length) return run_in_context(self, self->context, asked, arena);
    ls_arena values = ls_arena_make(NULL);
    lockstep_expr_context *context = read_context(asked->context, &values);
    answer given = context ? run_in_context(self, context, asked, arena)
                           : answer_saying(ANSWER_UNSUPPORTED,
                                           "the context is not a JSON object at most 64 levels deep");
    lockstep_expr_context_free(context);
    ls_arena_free(&values);
    return given;
}

static answer run_fromjson(void *engine, const request *asked, ls_arena *arena) {
    actions_engine *self = engine;
    if (!ls_utf8_is_valid(asked->input)) return not_text();
    if (asked->input.length > LOCKSTEP_VALUE_MAX_LENGTH ||
        !lockstep_expr_context_set_value(self->context, "input",
                                         lockstep_value_string(asked->input.data, asked->input.length)))
        return answer_saying(ANSWER_LIMIT, "out of memory");
    return evaluate_with_options(self, self->context, LS_TEXT(FROMJSON_CALL), asked->options, arena);
}

static void expr_spans(void *engine, lockstep_text source, syntax *out) {
    actions_expr_spans(((actions_engine *)engine)->engine, source, out);
}

static lockstep_text expr_value_of(void *engine, const request *asked, const syntax_span *node,
                                   ls_arena *arena) {
    if (!node->rule || strcmp(node->rule, "expr") != 0) return ls_text(NULL, 0);
    request part = {.input = syntax_text(node, asked->input), .context = asked->context};
    answer given = run_expr(engine, &part, arena);
    lockstep_text value = actions_expr_literal(&given, arena);
    // A literal cannot be indexed without parentheses.
    bool is_indexed = node->end < asked->input.length && ls_is_one_of(asked->input.data[node->end], ".[");
    if (!value.data || !is_indexed || ls_text_ends_with(value, LS_TEXT(")"))) return value;
    ls_buffer enclosed = harness_buffer();
    ls_buffer_append_byte(&enclosed, '(');
    ls_buffer_append_text(&enclosed, value);
    ls_buffer_append_byte(&enclosed, ')');
    return arena_take(arena, &enclosed);
}

const language expr_language = {
    .name = "expr",
    .file_ending = ".expr",
    .reader = &expression_reader,
    .reference = "runner",
    .next_reference = "runner-next",
    .has_context = true,
    .output = OUTPUT_LINE,
    .skips_bom = true,
    .ops = (const char *const[]){"parse", "tokens", NULL},
    .pairs = (const recorded_pair[]){{"c", "recorded:runner", COMPARE_MESSAGE, NULL},
                                     {"c-next", "recorded:runner-next", COMPARE_MESSAGE, NULL},
                                     {"recorded:js", "recorded:runner", COMPARE_VALUE, NULL},
                                     {"c", "recorded:js", COMPARE_MESSAGE, "tokens"},
                                     {0}},
    .open = open_expr,
    .close = close_engine,
    .run = run_expr,
    .uses_feature = actions_expr_uses_feature,
    .spans = expr_spans,
    .simplest = actions_expr_simplest,
    .failing = (const simplest_texts[]){{"expr", (const char *const[]){"fromJSON('')", NULL}}, {0}},
    .value_of = expr_value_of,
};

const language fromjson_language = {
    .name = "fromjson",
    .file_ending = ".fromjson",
    .reference = "runner",
    .next_reference = "runner-next",
    .pairs = (const recorded_pair[]){{"c", "recorded:runner", COMPARE_MESSAGE, NULL},
                                     {"c-next", "recorded:runner-next", COMPARE_MESSAGE, NULL},
                                     {"recorded:js", "recorded:runner", COMPARE_VALUE, NULL},
                                     {0}},
    .output = OUTPUT_LINE,
    .open = open_fromjson,
    .close = close_engine,
    .run = run_fromjson,
    .uses_feature = actions_json_uses_feature,
    .spans = actions_json_spans,
    .simplest = actions_json_simplest,
};
