// The state of one render.
//
// A name has one cell for the whole render, whichever file uses it, and a file's slots point to their
// cells. So reading a variable looks nothing up. A block does not get cells of its own: it gets a new
// scope number, which hides the locals of all others.
#ifndef LOCKSTEP_TEMPLATE_RENDER_H
#define LOCKSTEP_TEMPLATE_RENDER_H

#include "template/engine.h"
#include "template/heap.h"

typedef struct tpl_binding {
    tpl_value value;
    uint32_t scope; // in which this is a local; 0 for none
    uint32_t loop;  // the innermost one with this variable, counted from 1 in `loops`; 0 for none
} tpl_binding;

typedef struct tpl_cell {
    tpl_binding local;
    tpl_value in_data;
} tpl_cell;

// What a cell held before a loop or a block took it.
typedef struct tpl_hidden {
    tpl_cell *cell;
    tpl_binding binding;
} tpl_hidden;

typedef struct tpl_loop {
    tpl_hidden hidden;
    tpl_value collection;
    uint32_t index;
} tpl_loop;

// A template as one render sees it.
typedef struct tpl_file {
    const lockstep_template *parsed;
    tpl_cell **cells;
} tpl_file;

// A link in the chain of files that are being rendered.
typedef struct tpl_frame {
    tpl_file file;
    const struct tpl_frame *caller;
    size_t nesting;
} tpl_frame;

// An entry of the block registry.
typedef struct tpl_definition {
    bool is_html;
    lockstep_text text; // the HTML, or a template's name
    tpl_value data;
} tpl_definition;

typedef struct tpl_render {
    tpl_engine *engine;
    tpl_frame frame;
    uint32_t scope;
    tpl_value block_data; // the definition's, which overlays the request's; null if there is none
    size_t depth_limit;   // of expressions
    bool scratch_used;

    const lockstep_template_request *request;
    lockstep_text timezone;
    double now;

    size_t iterations;
    size_t streamed;  // bytes that have left the result buffer
    size_t threshold; // the length of that buffer past which it is over the limit or due to be streamed

    // In the engine's work arena.
    tpl_file first_file;  // whose cells join the table only when a second file needs them
    ls_table cells;       // of tpl_cell *
    ls_table files;       // of tpl_file
    ls_table definitions; // of tpl_definition

    ls_buffer loops;  // of tpl_loop
    ls_buffer hidden; // of tpl_hidden, for the locals of the open blocks
    tpl_heap heap;
    uint8_t hints[TPL_HINTS]; // see quick.c
    tpl_loop first_loops[8];  // where `loops` starts, so that an everyday render allocates nothing
} tpl_render;

// Records an error in the current file, and returns a failure.
__attribute__((format(printf, 4, 5), cold)) tpl_value ls_tpl_raise(tpl_render *self, tpl_code code,
                                                                   tpl_span span, const char *format, ...);

static inline tpl_loop *tpl_loop_at(const tpl_render *self, size_t number) {
    return (tpl_loop *)self->loops.data + (number - 1);
}

// Adds the loop that `tag` opens to `loops`, which has room for it, and gives it its variable, still null.
static inline tpl_loop *tpl_open_loop(tpl_render *self, const tpl_tag *tag, const tpl_value *collection) {
    tpl_loop *loop = (tpl_loop *)(void *)(self->loops.data + self->loops.length);
    self->loops.length += sizeof *loop;
    tpl_cell *cell = self->frame.file.cells[tag->slot];
    loop->hidden.cell = cell;
    loop->hidden.binding = cell->local;
    loop->collection = *collection;
    loop->index = 0;
    cell->local = (tpl_binding){.scope = self->scope, .loop = (uint32_t)(self->loops.length / sizeof *loop)};
    return loop;
}

// ---- request.c ----

// Checks the request's three inputs, and takes them in. `name` is for errors.
bool ls_tpl_accept_request(tpl_render *self, lockstep_text name);

// ---- load.c ----

// The name that `path` has when it is written in the template `from`, in the engine's text buffer.
// False if it leaves the root, or memory runs out.
bool ls_tpl_resolve(tpl_engine *engine, lockstep_text from, lockstep_text path, lockstep_text *name);

// NULL on failure. A name that cannot be loaded is an error at `place`.
const tpl_file *ls_tpl_load(tpl_render *self, lockstep_text name, tpl_place place);

bool ls_tpl_bind_file(tpl_render *self, const lockstep_template *parsed, tpl_file *file);

// ---- evaluate.c ----

// The root of an expression is at depth 1. The value lasts until the next statement.
tpl_value ls_tpl_evaluate(tpl_render *self, const tpl_node *node, size_t depth);

// Whether `op`, which is one of < > <= >=, holds of two values whose order has that sign.
static inline bool tpl_order_holds(uint8_t op, int order) {
    if (order == 0) return op == TOKEN_LE || op == TOKEN_GE;
    return (order < 0) == (op == TOKEN_LT || op == TOKEN_LE);
}

// The conversions, raising their errors at `span`.
bool ls_tpl_need_number(tpl_render *self, tpl_value value, tpl_span span, double *number);
bool ls_tpl_need_text(tpl_render *self, tpl_value value, tpl_span span, tpl_digits *digits,
                      lockstep_text *text);

// Whether a value of `size` bytes is within the limit, which it raises at `span` otherwise.
bool ls_tpl_fits(tpl_render *self, size_t size, tpl_span span);

// Scratch memory for such a value; NULL on failure.
void *ls_tpl_scratch(tpl_render *self, size_t size, tpl_span span);

// A plain string of `head` and then `tail`.
tpl_value ls_tpl_concatenate(tpl_render *self, lockstep_text head, lockstep_text tail, tpl_span span);

// Whether a string holds a text, or a list an equal value.
bool ls_tpl_string_holds(tpl_render *self, tpl_value string, lockstep_text part);
bool ls_tpl_list_holds(tpl_render *self, tpl_value list, tpl_value member);

// ---- functions_encoding.c ----

// Appends what the function `json` gives.
bool ls_tpl_append_json(tpl_render *self, ls_buffer *out, tpl_value value, tpl_span span);

#endif
