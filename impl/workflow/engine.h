// The engine's working memory, the runner's estimate of its own, and the ways to fail.
//
// Private functions return false or NULL for any failure. Its cause is in `error`, or else in the meter.
#ifndef LOCKSTEP_WORKFLOW_ENGINE_H
#define LOCKSTEP_WORKFLOW_ENGINE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "node.h"
#include "rules.h"

typedef struct wf_file {
    lockstep_text name;
    lockstep_text source;
    const wf_node *root;
    size_t memory; // the runner's estimate of its nodes
} wf_file;

struct lockstep_workflow {
    ls_meter meter;
    ls_arena arena; // begins in the same block, after this struct
    size_t block_size;
    const lockstep_workflow_job *jobs;
    size_t job_count;
    size_t file_count;
    wf_file files[LOCKSTEP_WORKFLOW_MAX_FILES];
};

// What the runner's message tells of the place.
typedef enum wf_form {
    WF_AT_NODE, // main.yml (Line: 1, Col: 2): MESSAGE
    WF_IN_FILE, // main.yml: MESSAGE
    WF_NOWHERE  // MESSAGE
} wf_form;

// The rules combine the names that expressions may use in fewer ways than this.
enum { WF_MAX_VOCABULARIES = 24 };

typedef struct lockstep_workflow_engine wf_engine;

struct lockstep_workflow_engine {
    ls_meter meter;
    ls_arena arena; // lasts until the next public call
    ls_buffer text; // for one text at a time
    ls_buffer json;
    ls_buffer message;
    ls_buffer message_file;
    lockstep_workflow_error error;
    wf_form error_form;

    const lockstep_workflow *workflow; // the one at hand; may be NULL
    size_t memory;                     // the runner's estimate for the load or evaluation at hand
    bool is_loading;
    size_t failed_parts;

    lockstep_expr_engine *expressions;
    lockstep_expr_context *scope; // the names of the public call at hand; see evaluate.h
    struct {
        unsigned names;
        lockstep_expr_context *context;
    } vocabularies[WF_MAX_VOCABULARIES]; // made when first needed, and kept
    size_t vocabulary_count;
    wf_field_index fields;

    // Enough that everyday files reach the allocator only for what they keep.
    uint64_t arena_storage[4096];
    char text_storage[4096];
    char message_storage[1024];
};

// Begins a public call, and forgets what earlier ones made.
void wf_begin(wf_engine *self, const lockstep_workflow *workflow);

// Ends a public call. `results` is the caller's arena, if there is one.
lockstep_workflow_status wf_end(wf_engine *self, bool succeeded, const ls_arena *results);

// Pays for one pass over `bytes` of text.
static inline bool wf_step(wf_engine *self, size_t bytes) {
    return ls_meter_step(&self->meter, 1 + bytes / 16);
}

// Returns a copy of `items` with twice the capacity, or NULL.
void *wf_grow(ls_arena *arena, const void *items, size_t *capacity, size_t item_size);

// ---- Errors ----

typedef struct wf_problem {
    wf_form form;
    const wf_node *node; // its file and place
    lockstep_text lead;  // goes between the place and the message
    size_t hidden_units; // of text that the runner puts first, and that counts towards the message's limit
} wf_problem;

// Records the error, and returns false. Each % of `format` stands for the next of `parts`.
bool wf_report(wf_engine *self, wf_problem problem, const char *format, const lockstep_text *parts);

#define WF_FAIL(engine, form, node, format, ...)                                                             \
    wf_report((engine), (wf_problem){(form), (node), {0}, 0}, (format), (const lockstep_text[]){__VA_ARGS__})

static inline bool wf_fail(wf_engine *self, wf_form form, const wf_node *node, const char *message) {
    return WF_FAIL(self, form, node, "%", ls_text_of(message));
}

// Says, before the recorded error, which `uses` led to it.
void wf_blame_call(wf_engine *self, const wf_node *uses);

// Shortens what follows `start` to `units` of UTF-16. Half of a pair becomes U+FFFD.
void wf_cut(ls_buffer *text, size_t start, size_t units);

// ---- The runner's estimate of memory ----

enum { WF_OBJECT_BYTES = 24, WF_STRING_BYTES = 26, WF_REFERENCE_BYTES = 8 };

static inline size_t wf_string_bytes(lockstep_text text) {
    return WF_STRING_BYTES + 2 * ls_utf8_utf16_length(text);
}

// What one node costs, without its children. Not for an expression.
static inline size_t wf_node_bytes(const wf_node *node) {
    return WF_OBJECT_BYTES + (node->kind == LOCKSTEP_WORKFLOW_STRING ? wf_string_bytes(wf_text(node)) : 0);
}

static inline bool wf_charge(wf_engine *self, size_t bytes, wf_form form, const wf_node *node) {
    self->memory += bytes;
    return self->memory <= LOCKSTEP_WORKFLOW_MAX_MEMORY ||
           wf_fail(self, form, node, "Maximum object size exceeded");
}

#define WF_TOO_DEEP "Maximum object depth exceeded"

#endif
