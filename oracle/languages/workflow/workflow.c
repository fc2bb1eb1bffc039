// The descriptor of `workflow`.
#include "layout.h"
#include "normalize.h"
#include "project.h"
#include "spans.h"
#include "uses.h"

#include <stdlib.h>

// Far above what the runner's own limits let a workflow spend.
enum { DEFAULT_STEPS = 400000000, DEFAULT_BYTES = 512 << 20 };

typedef struct state {
    lockstep_workflow_engine *engine;
    void *expr_engine;
    lockstep_value values;
    ls_arena arena;
} state;

static bool read_values(lockstep_text json, ls_arena *arena, lockstep_value *values) {
    return !json.length ||
           (lockstep_fromjson(arena, json.data, json.length, NULL, values, NULL) == LOCKSTEP_FROMJSON_OK &&
            values->kind == LOCKSTEP_KIND_OBJECT);
}

static void close_engine(void *engine) {
    state *self = engine;
    if (!self) return;
    lockstep_workflow_engine_free(self->engine);
    expr_language.close(self->expr_engine);
    ls_arena_free(&self->arena);
    free(self);
}

static void *open_engine(const engine_setup *setup) {
    lockstep_workflow_options options = {.budget = setup->budget};
    if (!options.budget.max_steps) options.budget.max_steps = DEFAULT_STEPS;
    if (!options.budget.max_bytes) options.budget.max_bytes = DEFAULT_BYTES;
    state *self = harness_allocate(1, sizeof *self);
    self->engine = lockstep_workflow_engine_new(&options);
    self->expr_engine = language_open(&expr_language, *setup);
    self->values = lockstep_value_null();
    if (self->engine && self->expr_engine && read_values(setup->context, &self->arena, &self->values))
        return self;
    close_engine(self);
    return NULL;
}

static bool read_status(lockstep_text options, lockstep_workflow_job_status *status) {
    static const char *const names[] = {
        [LOCKSTEP_WORKFLOW_JOB_SUCCESS] = "success",
        [LOCKSTEP_WORKFLOW_JOB_FAILURE] = "failure",
        [LOCKSTEP_WORKFLOW_JOB_CANCELLED] = "cancelled",
    };
    cJSON *object = options.length ? json_parse(options, NULL) : NULL;
    const cJSON *given = json_member(object, "status");
    const char *name = given ? cJSON_GetStringValue(given) : names[0];
    size_t index = 0;
    while (index < LS_COUNT(names) && !(name && strcmp(name, names[index]) == 0)) index++;
    cJSON_Delete(object);
    *status = (lockstep_workflow_job_status)index;
    return index < LS_COUNT(names);
}

static bool read_called(void *data, lockstep_text name, lockstep_text *text) {
    const request *asked = data;
    const request_file *file = request_find_file(asked, name);
    bool is_input = ls_text_is(name, WORKFLOW_INPUT_NAME);
    if (is_input || file) *text = is_input ? asked->input : file->text;
    return is_input || file;
}

static answer failure(const state *self, ls_arena *arena) {
    const lockstep_workflow_error *error = lockstep_workflow_engine_error(self->engine);
    answer given = {ANSWER_LIMIT, .fields[FIELD_MESSAGE] = ls_arena_text(arena, error->full_message)};
    if (error->status == LOCKSTEP_WORKFLOW_BAD_UTF8) given.status = ANSWER_UNSUPPORTED;
    if (error->status == LOCKSTEP_WORKFLOW_INVALID) {
        given.status = ANSWER_ERROR;
        given.fields[FIELD_STAGE] = LS_TEXT("parse");
    }
    return given;
}

static answer answer_in(const state *self, const lockstep_workflow_scope *scope, request asked,
                        ls_arena *arena) {
    lockstep_workflow_source source = {asked.input, WORKFLOW_INPUT_NAME,
                                       asked.file_count ? read_called : NULL, &asked};
    lockstep_workflow *workflow = NULL;
    if (lockstep_workflow_load(self->engine, &source, &workflow) != LOCKSTEP_WORKFLOW_OK)
        return failure(self, arena);
    answer given = {.status = ANSWER_OK};
    if (!ls_text_is(asked.op, "parse")) {
        lockstep_workflow_view view = asked.op.length ? LOCKSTEP_WORKFLOW_MATRIX : LOCKSTEP_WORKFLOW_PLAN;
        lockstep_text json;
        if (lockstep_workflow_to_json(self->engine, workflow, view, scope, &json) == LOCKSTEP_WORKFLOW_OK) {
            given.fields[FIELD_TEXT] = ls_arena_text(arena, json);
        } else {
            given = failure(self, arena);
        }
    }
    lockstep_workflow_free(workflow);
    return given;
}

static answer run(void *engine, const request *asked, ls_arena *arena) {
    const state *self = engine;
    lockstep_workflow_scope scope = {.values = self->values};
    if (!read_status(asked->options, &scope.job_status))
        return answer_saying(ANSWER_UNSUPPORTED, "status is success, failure or cancelled");
    ls_arena own_values = ls_arena_make(NULL);
    answer given =
        read_values(asked->context, &own_values, &scope.values)
            ? answer_in(self, &scope, *asked, arena)
            : answer_saying(ANSWER_UNSUPPORTED, "the context is not a JSON object at most 64 levels deep");
    ls_arena_free(&own_values);
    return given;
}

static output_form output_of(const request *asked) {
    return ls_text_is(asked->op, "parse") ? OUTPUT_IGNORED : OUTPUT_JSON;
}

static void spans(void *engine, lockstep_text source, syntax *out) {
    const state *self = engine;
    workflow_spans(self->engine, self->expr_engine, source, out);
}

static lockstep_text value_of(void *engine, const request *asked, const syntax_span *node, ls_arena *arena) {
    const state *self = engine;
    if (node->rule && strcmp(node->rule, "expr") == 0)
        return expr_language.value_of(self->expr_engine, asked, node, arena);
    // Only the whole is laid out anew: for a part, that would pass for a repair.
    bool has_plainer_form = node->parent == SYNTAX_NO_PARENT || node->flags & SYNTAX_LITERAL;
    return has_plainer_form ? workflow_plainer(self->engine, syntax_text(node, asked->input), arena)
                            : ls_text(NULL, 0);
}

const language workflow_language = {
    .name = "workflow",
    .file_ending = ".yml",
    .input_name = WORKFLOW_INPUT_NAME,
    .reference = "runner",
    .has_context = true,
    .ops = (const char *const[]){"parse", "matrix", NULL},
    .pairs = (const recorded_pair[]){{"c", "recorded:runner", COMPARE_MESSAGE, NULL},
                                     {"c", "recorded:runner", COMPARE_MESSAGE, "matrix"},
                                     {"c", "recorded:runner", COMPARE_MESSAGE, "parse"},
                                     {0}},
    .reader = &workflow_reader,
    .open = open_engine,
    .close = close_engine,
    .run = run,
    .normalize = workflow_normalize,
    .output_of = output_of,
    .uses_feature = workflow_uses_feature,
    .file_use_of = workflow_file_use,
    .spans = spans,
    .simplest = workflow_simplest,
    .value_of = value_of,
};
