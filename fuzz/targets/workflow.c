// Loads a workflow and evaluates all of it, and checks what must hold of any answer.
#include "base/utf8.h"
#include "model/request.h"
#include "target.h"

#include <assert.h>
#include <lockstep/workflow.h>

typedef lockstep_workflow_node node;

// Small enough that aliases and matrices cannot slow the fuzzer down.
static const lockstep_workflow_options roomy = {.budget = {.max_steps = 200000}};
static const lockstep_workflow_options tight = {
    .budget = {.max_depth = 7, .max_steps = 1500, .max_bytes = 24000}};

static bool read_called(void *data, lockstep_text name, lockstep_text *text) {
    const request_file *file = request_find_file(data, name);
    if (file) *text = file->text;
    return file;
}

static void check_error(lockstep_workflow_engine *engine, lockstep_workflow_status status) {
    const lockstep_workflow_error *error = lockstep_workflow_engine_error(engine);
    assert(error->status == status && (status == LOCKSTEP_WORKFLOW_OK) == !error->full_message.length);
    assert(ls_utf8_is_valid(error->full_message) && !error->full_message.data[error->full_message.length]);
    assert(ls_text_ends_with(error->full_message, error->message));
    assert(error->place.start <= error->offset && error->offset <= error->place.end);
}

// In YAML as it is written, each node lies inside its parent, and after its elder siblings.
static void check_written(const node *parent, size_t start, size_t end) {
    lockstep_workflow_place place = lockstep_workflow_node_place(parent);
    assert(start <= place.start && place.start <= place.end && place.end <= end);
    assert(ls_utf8_is_valid(lockstep_workflow_node_text(parent)));
    size_t free_from = place.start;
    for (const node *child = lockstep_workflow_node_first_child(parent); child;
         child = lockstep_workflow_node_next_sibling(child)) {
        check_written(child, free_from, place.end);
        free_from = lockstep_workflow_node_place(child).end;
    }
}

// Returns whether the YAML is sound, and each `${{` closed.
static bool check_as_written(lockstep_workflow_engine *engine, lockstep_text input) {
    const node *root = NULL;
    check_error(engine, lockstep_workflow_read_yaml(engine, input.data, input.length, &root));
    if (root) check_written(root, 0, input.length);
    const lockstep_workflow_expression *found = NULL;
    size_t count = 0;
    lockstep_workflow_status status =
        lockstep_workflow_find_expressions(engine, input.data, input.length, &found, &count);
    check_error(engine, status);
    for (size_t i = 0; i < count; i++) {
        assert(found[i].text.length && found[i].line && found[i].start <= input.length);
        assert(found[i].is_verbatim ==
               ls_text_starts_with(ls_text_slice(input, found[i].start, input.length), found[i].text));
    }
    return status != LOCKSTEP_WORKFLOW_INVALID;
}

// The API evaluates any node, and not only those of a plan.
static void evaluate_members(lockstep_workflow_engine *engine, const lockstep_workflow *workflow,
                             const node *mapping, const lockstep_workflow_scope *scope, ls_arena *arena) {
    for (const node *child = lockstep_workflow_node_first_child(mapping); child;
         child = lockstep_workflow_node_next_sibling(child)) {
        lockstep_value value;
        lockstep_workflow_status status =
            lockstep_workflow_evaluate(engine, workflow, child, scope, arena, &value);
        check_error(engine, status);
        if (status == LOCKSTEP_WORKFLOW_LIMIT) return;
    }
}

// The plan or the first error, in `arena`. Its `data` is NULL if the budget ran out.
static lockstep_text answer_of(lockstep_workflow_engine *engine, const lockstep_workflow_source *source,
                               const lockstep_workflow_scope *scope, ls_arena *arena, bool *is_loaded) {
    lockstep_workflow *workflow = NULL;
    lockstep_workflow_status status = lockstep_workflow_load(engine, source, &workflow);
    lockstep_text text = {0};
    *is_loaded = workflow;
    if (workflow) {
        size_t count = 0;
        const lockstep_workflow_job *jobs = lockstep_workflow_jobs(workflow, &count);
        assert(count > 0);
        evaluate_members(engine, workflow, jobs[count - 1].body, scope, arena);
        status = lockstep_workflow_to_json(engine, workflow, LOCKSTEP_WORKFLOW_PLAN, scope, &text);
        assert(status == LOCKSTEP_WORKFLOW_OK || status == LOCKSTEP_WORKFLOW_LIMIT);
    }
    lockstep_workflow_free(workflow);
    check_error(engine, status);
    if (status == LOCKSTEP_WORKFLOW_LIMIT) return (lockstep_text){0};
    return ls_arena_text(arena, *is_loaded ? text : lockstep_workflow_engine_error(engine)->full_message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static lockstep_workflow_engine *engines[2];
    static ls_arena values;
    static lockstep_workflow_scope scope;
    if (!engines[0]) {
        engines[0] = lockstep_workflow_engine_new(&roomy);
        engines[1] = lockstep_workflow_engine_new(&tight);
        lockstep_text context = fuzz_default_context("workflow");
        lockstep_fromjson(&values, context.data, context.length, NULL, &scope.values, NULL);
    }
    ls_arena arena = ls_arena_make(NULL);
    request asked = request_from_text(ls_text((const char *)data, size), &arena);
    lockstep_workflow_source source = {asked.input, NULL, asked.file_count ? read_called : NULL, &asked};
    bool is_loaded = false;
    bool is_sound = check_as_written(engines[0], asked.input);
    lockstep_text answer = answer_of(engines[0], &source, &scope, &arena, &is_loaded);
    assert(is_sound || !is_loaded);
    if (answer.data) {
        lockstep_value plan;
        lockstep_fromjson_options strict = {.dialect = LOCKSTEP_FROMJSON_STRICT, .borrow_text = true};
        assert(!is_loaded || lockstep_fromjson(&arena, answer.data, answer.length, &strict, &plan, NULL) ==
                                 LOCKSTEP_FROMJSON_OK);
        // A tight budget stops the work or changes nothing.
        lockstep_text again = answer_of(engines[1], &source, &scope, &arena, &is_loaded);
        assert(!again.data || ls_text_equal(again, answer));
    }
    ls_arena_free(&arena);
    return 0;
}
