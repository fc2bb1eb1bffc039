#include "engine.h"

#include "collation.h"

// The runner's rules stop at 50 levels. Only an embedder's values can be deeper.
enum { DEEPEST = 256 };

// The runner cuts a longer message, with its place, to this many UTF-16 units.
enum { LONGEST_MESSAGE = 500 };

static void release_memory(wf_engine *self) {
    ls_arena_free(&self->arena);
    ls_buffer_free(&self->text);
    ls_buffer_free(&self->json);
    ls_buffer_free(&self->message);
    ls_buffer_free(&self->message_file);
    lockstep_expr_context_free(self->scope);
    self->scope = NULL;
}

lockstep_workflow_engine *lockstep_workflow_engine_new(const lockstep_workflow_options *options) {
    lockstep_workflow_options chosen = options ? *options : (lockstep_workflow_options){0};
    if (chosen.budget.max_depth > DEEPEST) chosen.budget.max_depth = DEEPEST;
    if (!chosen.budget.max_steps) chosen.budget.max_steps = LOCKSTEP_WORKFLOW_DEFAULT_STEPS;
    ls_meter unbounded;
    ls_meter_init(&unbounded, &chosen.allocator, NULL, DEEPEST);
    wf_engine *self = ls_allocate(&unbounded, sizeof *self);
    if (!self) return NULL;
    memset(self, 0, offsetof(wf_engine, arena_storage));
    ls_meter_init(&self->meter, &chosen.allocator, &chosen.budget, DEEPEST);
    wf_index_fields(&self->fields);
    wf_begin(self, NULL);
    self->expressions = lockstep_expr_engine_new(
        &(lockstep_expr_options){.allocator = chosen.allocator, .budget = chosen.budget});
    if (self->expressions) return self;
    lockstep_workflow_engine_free(self);
    return NULL;
}

void lockstep_workflow_engine_free(lockstep_workflow_engine *engine) {
    if (!engine) return;
    release_memory(engine);
    for (size_t i = 0; i < engine->vocabulary_count; i++)
        lockstep_expr_context_free(engine->vocabularies[i].context);
    lockstep_expr_engine_free(engine->expressions);
    ls_free(&engine->meter, engine, sizeof *engine);
}

const lockstep_workflow_error *lockstep_workflow_engine_error(const lockstep_workflow_engine *engine) {
    return &engine->error;
}

size_t lockstep_workflow_engine_failed_parts(const lockstep_workflow_engine *engine) {
    return engine->failed_parts;
}

static void clear_error(wf_engine *self, lockstep_workflow_status status, const char *message) {
    lockstep_text text = ls_text_of(message);
    self->error = (lockstep_workflow_error){status, text, text, LS_TEXT_INIT(""), {0}, 0};
}

void wf_begin(wf_engine *self, const lockstep_workflow *workflow) {
    release_memory(self);
    ls_meter_restart(&self->meter);
    self->meter.bytes = 0; // what a load left counted now belongs to its workflow
    self->arena = ls_arena_over(&self->meter, self->arena_storage, sizeof self->arena_storage);
    self->text = ls_buffer_over(&self->meter, self->text_storage, sizeof self->text_storage);
    self->message = ls_buffer_over(&self->meter, self->message_storage, sizeof self->message_storage);
    self->json = self->message_file = ls_buffer_make(&self->meter);
    self->workflow = workflow;
    self->memory = self->failed_parts = 0;
    self->is_loading = false;
    clear_error(self, LOCKSTEP_WORKFLOW_OK, "");
}

lockstep_workflow_status wf_end(wf_engine *self, bool succeeded, const ls_arena *results) {
    lockstep_stop stop = self->meter.stop;
    if (stop == LOCKSTEP_STOP_NONE) {
        if (succeeded) clear_error(self, LOCKSTEP_WORKFLOW_OK, "");
        if (succeeded || self->error.status != LOCKSTEP_WORKFLOW_OK) return self->error.status;
        stop = results && results->meter ? results->meter->stop : LOCKSTEP_STOP_NONE;
    }
    if (stop == LOCKSTEP_STOP_NONE) stop = LOCKSTEP_STOP_OUT_OF_MEMORY;
    clear_error(self, LOCKSTEP_WORKFLOW_LIMIT, lockstep_stop_message(stop));
    if (stop == LOCKSTEP_STOP_OUT_OF_MEMORY) self->error.status = LOCKSTEP_WORKFLOW_NO_MEMORY;
    if (stop == LOCKSTEP_STOP_CANCELLED) self->error.status = LOCKSTEP_WORKFLOW_CANCELLED;
    return self->error.status;
}

void *wf_grow(ls_arena *arena, const void *items, size_t *capacity, size_t item_size) {
    size_t grown = *capacity ? 2 * *capacity : 8;
    void *copy = ls_arena_array(arena, grown, item_size);
    if (!copy) return NULL;
    if (*capacity) memcpy(copy, items, *capacity * item_size);
    *capacity = grown;
    return copy;
}

void wf_cut(ls_buffer *text, size_t start, size_t units) {
    size_t at = start;
    while (at < text->length && units > 0) {
        size_t length = ls_utf8_decode(text->data + at, text->length - at).length;
        if (length == 4 && --units == 0) {
            text->length = at;
            ls_buffer_append_code_point(text, LS_REPLACEMENT_CHARACTER);
            return;
        }
        at += length;
        units--;
    }
    text->length = at;
}

static void append_place(ls_buffer *out, const wf_node *node) {
    ls_buffer_format(out, " (Line: %u, Col: %u)", (unsigned)node->start.line, (unsigned)node->start.column);
}

// The error's `message` is the last `length` bytes of its `full_message`.
static void publish_message(wf_engine *self, size_t length) {
    lockstep_text full = ls_buffer_text(&self->message);
    self->error.full_message = full;
    self->error.message = ls_text_slice(full, length < full.length ? full.length - length : 0, full.length);
}

bool wf_report(wf_engine *self, wf_problem problem, const char *format, const lockstep_text *parts) {
    ls_buffer *out = &self->message;
    lockstep_text file = self->workflow ? self->workflow->files[problem.node->file].name : LS_TEXT("");
    ls_buffer_clear(out);
    if (problem.form != WF_NOWHERE && file.length) {
        ls_buffer_append_text(out, file);
        if (problem.form == WF_AT_NODE) append_place(out, problem.node);
        ls_buffer_append_string(out, ": ");
    }
    ls_buffer_append_text(out, problem.lead);
    size_t start = out->length;
    for (; *format; format++) {
        lockstep_text part = *format == '%' ? *parts++ : ls_text(format, 1);
        // No more than this can survive the cut.
        if (part.length > LS_UTF8_MAX * LONGEST_MESSAGE) part.length = LS_UTF8_MAX * LONGEST_MESSAGE;
        ls_buffer_append_text(out, part);
    }
    size_t room = LONGEST_MESSAGE - problem.hidden_units;
    if (ls_utf8_utf16_length(ls_buffer_text(out)) > room) {
        wf_cut(out, 0, room);
        if (start > out->length) start = out->length;
        ls_buffer_append_string(out, "[...]");
    }
    ls_buffer_clear(&self->message_file);
    ls_buffer_append_text(&self->message_file, file);
    self->error.status = self->is_loading ? LOCKSTEP_WORKFLOW_INVALID : LOCKSTEP_WORKFLOW_EVAL_ERROR;
    self->error_form = problem.form;
    self->error.file = ls_buffer_text(&self->message_file);
    self->error.offset = problem.node->start.offset;
    self->error.place = lockstep_workflow_node_place(problem.node);
    publish_message(self, out->length - start);
    return false;
}

void wf_blame_call(wf_engine *self, const wf_node *uses) {
    lockstep_text caller = self->workflow->files[uses->file].name;
    if (self->error.status != LOCKSTEP_WORKFLOW_INVALID ||
        wf_collated_starts_with(self->error.full_message, caller))
        return;
    lockstep_text cause = ls_arena_text(&self->arena, self->error.full_message);
    if (!cause.data) return;
    ls_buffer *out = &self->message;
    ls_buffer_clear(out);
    ls_buffer_append_string(out, "In ");
    ls_buffer_append_text(out, caller);
    append_place(out, uses);
    ls_buffer_append_string(out, ": Error from called workflow ");
    ls_buffer_append_text(out, cause);
    publish_message(self, self->error.message.length);
}
