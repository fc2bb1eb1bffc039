#include <lockstep/yaml.h>

#include "base/go_text.h"
#include "base/utf8.h"
#include "yaml/direct.h"
#include "yaml/evaluate.h"
#include "yaml/fault.h"
#include "yaml/layout.h"

enum { DEFAULT_EXPANSION = 256 << 20 };

struct lockstep_yaml {
    lockstep_yaml_error error; // its message is NULL after a success
    yaml_value root;
    bool is_stream;
    ls_meter meter;
    ls_arena arena;
};

// The result when there is no memory for one. Nothing writes to it.
static const lockstep_yaml no_memory = {
    .error = {.stop = LOCKSTEP_STOP_OUT_OF_MEMORY, .message = LS_TEXT_INIT("out of memory")}};

static size_t count_line_feeds(lockstep_text text) {
    size_t count = 0;
    for (size_t at = 0; at < text.length; at++) count += text.data[at] == '\n';
    return count;
}

// Adds to `values` the documents that the quick reader takes, and stops at the first that it does not.
static bool find_hard_document(yaml_job *job, yaml_stream *stream, yaml_document *document,
                               yaml_values *values) {
    while (yaml_stream_next(stream, job, document))
        if (!job->tries_directly || !yaml_read_directly(job, document, values)) return !job->meter->stop;
    return false;
}

// Reads the document at hand in full, and any after it that the quick reader does not take.
static void read_fully(lockstep_yaml *self, yaml_job *job, yaml_stream *stream, yaml_document *document,
                       yaml_values *documents) {
    yaml_layout layout = {.outline.job = job};
    yaml_evaluator evaluator = {.job = job, .values = *documents};
    while (yaml_layout_read(&layout, document) && yaml_evaluate(&evaluator, &layout.outline) &&
           yaml_check_json(job, YAML_TOP(evaluator.values)) &&
           find_hard_document(job, stream, document, &evaluator.values))
        continue;
    if (job->line)
        self->error.line = job->line + count_line_feeds(ls_text_slice(stream->source, 0, document->offset));
    *documents = evaluator.values;
    yaml_layout_free(&layout);
    YAML_FREE(job->meter, evaluator.tasks);
}

static void read_stream(lockstep_yaml *self, yaml_job *job, lockstep_text source, bool next) {
    yaml_stream stream = {.source = source, .next = next};
    yaml_values documents = {0};
    yaml_document document;
    if (find_hard_document(job, &stream, &document, &documents))
        read_fully(self, job, &stream, &document, &documents);
    if (!job->failed && !job->meter->stop) {
        self->is_stream = stream.has_separator && (documents.count || !next);
        if (self->is_stream) yaml_make_array(job, &documents, 0);
        if (documents.count) self->root = documents.items[0];
        if (self->root.depth > job->meter->budget.max_depth) ls_meter_stop(job->meter, LOCKSTEP_STOP_DEPTH);
    }
    YAML_FREE(job->meter, documents);
}

static void read_source(lockstep_yaml *self, lockstep_text source, const lockstep_yaml_options *options,
                        bool tries_directly) {
    ls_meter *meter = &self->meter;
    char storage[1024];
    yaml_job job = {
        .meter = meter,
        .arena = &self->arena,
        .scratch = ls_buffer_over(meter, storage, sizeof storage),
        .message = ls_buffer_make(meter),
        .expansion_left = options->max_expansion ? options->max_expansion : DEFAULT_EXPANSION,
        .tries_directly = tries_directly,
    };
    ls_buffer repaired = ls_buffer_make(meter);
    if (!ls_utf8_is_valid(source)) {
        ls_go_append_repaired(&repaired, source);
        source = ls_buffer_text(&repaired);
    }
    if (!meter->stop) read_stream(self, &job, source, options->next);
    if (job.failed && !meter->stop)
        self->error.message = ls_arena_text(&self->arena, ls_buffer_text(&job.message));
    ls_buffer_free(&repaired);
    ls_buffer_free(&job.scratch);
    ls_buffer_free(&job.message);
}

lockstep_yaml *yaml_parse(lockstep_text text, const lockstep_yaml_options *options, bool tries_directly) {
    lockstep_yaml_options given = options ? *options : (lockstep_yaml_options){0};
    // The result itself is outside the budget, so that it can report even the smallest as used up.
    ls_meter unbounded;
    ls_meter_init(&unbounded, &given.allocator, NULL, 0);
    lockstep_yaml *self = ls_allocate(&unbounded, sizeof *self);
    if (!self) return (lockstep_yaml *)&no_memory;
    *self = (lockstep_yaml){.arena = ls_arena_make(&self->meter)};
    ls_meter_init(&self->meter, &given.allocator, &given.budget, SIZE_MAX);
    if (text.length > YAML_MAX_INPUT) {
        ls_meter_stop(&self->meter, LOCKSTEP_STOP_BYTES);
    } else {
        read_source(self, text, &given, tries_directly);
    }
    lockstep_stop stop = self->meter.stop;
    if (stop)
        self->error = (lockstep_yaml_error){.stop = stop, .message = ls_text_of(lockstep_stop_message(stop))};
    return self;
}

lockstep_yaml *lockstep_yaml_parse(const char *text, size_t length, const lockstep_yaml_options *options) {
    return yaml_parse(ls_text(text, length), options, true);
}

void lockstep_yaml_delete(lockstep_yaml *self) {
    if (!self || self == &no_memory) return;
    ls_arena_free(&self->arena);
    ls_free(&self->meter, self, sizeof *self);
}

const lockstep_yaml_value *lockstep_yaml_root(const lockstep_yaml *self) {
    return self->error.message.data ? NULL : &self->root;
}

bool lockstep_yaml_is_stream(const lockstep_yaml *self) {
    return self->is_stream;
}

const lockstep_yaml_error *lockstep_yaml_failure(const lockstep_yaml *self) {
    return self->error.message.data ? &self->error : NULL;
}
