// Runs statements.
#include "template/render.h"

#include "template/escape.h"
#include "template/quick.h"

// How much output is gathered before it is streamed.
enum { PIECE_SIZE = 16 << 10 };

tpl_value ls_tpl_raise(tpl_render *self, tpl_code code, tpl_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_tpl_vfail(self->engine, tpl_place_in(self->frame.file.parsed, span), code, format, arguments);
    va_end(arguments);
    return TPL_FAILED;
}

static tpl_place place_of(const tpl_render *self, const tpl_tag *tag) {
    return tpl_place_in(self->frame.file.parsed, tag->span);
}

// ---- Output ----

static void set_threshold(tpl_render *self) {
    self->threshold = self->engine->limits.output_bytes - self->streamed;
    if (self->request->write && self->threshold > PIECE_SIZE) self->threshold = PIECE_SIZE;
}

static bool stream(tpl_render *self) {
    ls_buffer *out = &self->engine->result;
    if (!self->request->write || !out->length) return true;
    if (out->failed || !self->request->write(self->request->write_context, ls_buffer_text(out)))
        return ls_meter_stop(&self->engine->meter, LOCKSTEP_STOP_CANCELLED);
    self->streamed += out->length;
    ls_buffer_clear(out);
    set_threshold(self);
    return true;
}

static bool pass_threshold(tpl_render *self, size_t coming, tpl_span span) {
    size_t limit = self->engine->limits.output_bytes;
    if (self->engine->result.length + coming <= limit - self->streamed) return stream(self);
    return !tpl_failed(ls_tpl_raise(self, TPL_E(RUNTIME_LIMIT), span, "the output is over %zu bytes", limit));
}

static inline bool make_way(tpl_render *self, size_t coming, tpl_span span) {
    return self->engine->result.length + coming <= self->threshold || pass_threshold(self, coming, span);
}

static bool write_text(tpl_render *self, lockstep_text text, tpl_span span) {
    if (!make_way(self, text.length, span)) return false;
    ls_buffer_append_text(&self->engine->result, text);
    return true;
}

// ---- Variables ----

static tpl_value evaluate_statement(tpl_render *self, const tpl_node *expr) {
    if (self->scratch_used) ls_arena_reset(&self->engine->scratch.arena);
    self->scratch_used = false;
    return ls_tpl_evaluate(self, expr, 1);
}

// Takes over `kept`.
static bool set_local(tpl_render *self, tpl_cell *cell, tpl_value kept) {
    if (tpl_failed(kept)) return false;
    if (cell->local.scope == self->scope) {
        tpl_release(&self->heap, cell->local.value);
        cell->local.value = kept;
        return true;
    }
    ls_buffer_append(&self->hidden, &(tpl_hidden){cell, cell->local}, sizeof(tpl_hidden));
    cell->local = (tpl_binding){kept, self->scope, 0};
    return !self->hidden.failed;
}

static void restore(tpl_render *self, tpl_hidden hidden) {
    tpl_release(&self->heap, hidden.cell->local.value);
    hidden.cell->local = hidden.binding;
}

// ---- Loops ----

static inline bool begin_iteration(tpl_render *self, const tpl_loop *loop, const tpl_tag *opener) {
    if (++self->iterations > self->engine->limits.iterations)
        return !tpl_failed(ls_tpl_raise(self, TPL_E(RUNTIME_LIMIT), opener->span,
                                        "the loops have run over %zu times",
                                        self->engine->limits.iterations));
    size_t member = loop->collection.kind == TPL_MAP ? 2 * (size_t)loop->index + 1 : loop->index;
    return set_local(self, loop->hidden.cell, tpl_keep(&self->heap, loop->collection.as.members[member]));
}

// These two give the tag after which the render goes on, or NULL on failure.
static const tpl_tag *begin_loop(tpl_render *self, const tpl_tag *tags, const tpl_tag *tag) {
    tpl_value collection = evaluate_statement(self, tag->expr);
    if (tpl_failed(collection)) return NULL;
    if (!tpl_is_container(collection) && collection.kind != TPL_NULL) {
        ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), tag->span, "a loop takes a list, a map or null, not type %s",
                     ls_tpl_kind_name(collection));
        return NULL;
    }
    if (!collection.length) return &tags[tag->next];
    collection = tpl_keep(&self->heap, collection);
    if (tpl_failed(collection) || !ls_buffer_reserve(&self->loops, sizeof(tpl_loop))) return NULL;
    return begin_iteration(self, tpl_open_loop(self, tag, &collection), tag) ? tag : NULL;
}

static inline const tpl_tag *end_iteration(tpl_render *self, const tpl_tag *tags, const tpl_tag *opener) {
    tpl_loop *loop = (tpl_loop *)(self->loops.data + self->loops.length) - 1;
    if (++loop->index < loop->collection.length) return begin_iteration(self, loop, opener) ? opener : NULL;
    restore(self, loop->hidden);
    tpl_release(&self->heap, loop->collection);
    self->loops.length -= sizeof *loop;
    return &tags[opener->close];
}

// ---- Includes and blocks ----

static bool run_file(tpl_render *self);

static bool resolve_path(tpl_render *self, const tpl_tag *tag, lockstep_text *name) {
    return ls_tpl_resolve(self->engine, self->frame.file.parsed->name, tag->path, name) ||
           ls_tpl_fail(self->engine, place_of(self, tag), TPL_E(LOAD_OUTSIDE_ROOT), "'%.*s' leaves the root",
                       TPL_QUOTED(tag->path));
}

static bool enter_file(tpl_render *self, const tpl_tag *tag, lockstep_text name) {
    tpl_engine *engine = self->engine;
    const tpl_file *file = ls_tpl_load(self, name, place_of(self, tag));
    if (!file) return false;
    name = file->parsed->name;
    tpl_frame caller = self->frame;
    for (const tpl_frame *frame = &caller; frame; frame = frame->caller)
        if (ls_text_equal(frame->file.parsed->name, name))
            return ls_tpl_fail(engine, place_of(self, tag), TPL_E(LOAD_CYCLE),
                               "'%.*s' is already being rendered", TPL_QUOTED(name));
    if (caller.nesting >= engine->limits.nesting)
        return ls_tpl_fail(engine, place_of(self, tag), TPL_E(RUNTIME_DEPTH),
                           "includes and blocks nest over %zu deep", engine->limits.nesting);
    if (!ls_meter_step(&engine->meter, caller.nesting) || !ls_meter_enter(&engine->meter)) return false;
    self->frame = (tpl_frame){*file, &caller, caller.nesting + 1};
    bool succeeded = run_file(self);
    self->frame = caller;
    ls_meter_leave(&engine->meter);
    return succeeded;
}

static bool run_include(tpl_render *self, const tpl_tag *tag) {
    lockstep_text name;
    return resolve_path(self, tag, &name) && enter_file(self, tag, name);
}

// The name of a template may be in the engine's text buffer.
static bool choose_block(tpl_render *self, const tpl_tag *tag, tpl_definition *chosen) {
    tpl_engine *engine = self->engine;
    *chosen = (tpl_definition){0};
    if (tag->path.data && !resolve_path(self, tag, &chosen->text)) return false;
    if (!tag->name.data) return true;
    tpl_definition *known = ls_table_find(&self->definitions, tag->name);
    if (!known && !tag->path.data)
        return ls_tpl_fail(engine, place_of(self, tag), TPL_E(RUNTIME_BLOCK_UNDEFINED),
                           "the block '%.*s' is not defined", TPL_QUOTED(tag->name));
    if (!known) {
        known = ls_table_add(&self->definitions, &engine->work, tag->name, sizeof *known);
        if (!known || !(known->text = ls_arena_text(&engine->work, chosen->text)).data) return false;
    }
    if (tag->path.data && (known->is_html || !ls_text_equal(known->text, chosen->text)))
        return ls_tpl_fail(engine, place_of(self, tag), TPL_E(RUNTIME_BLOCK_REDEFINED),
                           "the block '%.*s' is already defined as something else", TPL_QUOTED(tag->name));
    *chosen = *known;
    return true;
}

// A scope item hides the data and is hidden by an assignment, so it may as well be a local of the block.
static bool open_scope(tpl_render *self, const tpl_node *items) {
    ls_buffer *stack = &self->engine->stack;
    for (const tpl_node *item = items; item; item = item->next) {
        tpl_value value = tpl_keep(&self->heap, evaluate_statement(self, item->first));
        ls_buffer_append(stack, &value, sizeof value);
        if (tpl_failed(value) || stack->failed) return false;
    }
    self->scope++;
    const tpl_value *values = (const tpl_value *)stack->data;
    for (const tpl_node *item = items; item; item = item->next)
        if (!set_local(self, self->frame.file.cells[item->slot], *values++)) return false;
    ls_buffer_clear(stack);
    return true;
}

static bool run_block(tpl_render *self, const tpl_tag *tag) {
    tpl_definition block;
    if (!choose_block(self, tag, &block) || !tpl_spend(&self->engine->meter, block.text.length)) return false;
    if (block.is_html) return write_text(self, block.text, tag->span);

    size_t outer_hidden = self->hidden.length;
    tpl_value outer_data = self->block_data;
    if (!open_scope(self, tag->expr->first)) return false;
    // Evaluating the items has reused the text buffer.
    if (!tag->name.data && tag->expr->first && !resolve_path(self, tag, &block.text)) return false;
    self->block_data = block.data;
    if (!enter_file(self, tag, block.text)) return false;
    while (self->hidden.length > outer_hidden) {
        self->hidden.length -= sizeof(tpl_hidden);
        restore(self, *(tpl_hidden *)(self->hidden.data + self->hidden.length));
    }
    self->block_data = outer_data;
    self->scope--;
    return true;
}

// ---- Statements ----

static bool run_echo(tpl_render *self, const tpl_tag *tag) {
    tpl_value value = evaluate_statement(self, tag->expr);
    if (value.kind != TPL_STRING) {
        tpl_digits digits;
        lockstep_text text;
        return !tpl_failed(value) && ls_tpl_need_text(self, value, tag->expr->span, &digits, &text) &&
               write_text(self, text, tag->span);
    }
    if (!tpl_spend(&self->engine->meter, value.length)) return false;
    if (value.safe) return write_text(self, tpl_text(value), tag->span);
    if (!make_way(self, value.length, tag->span)) return false;
    ls_tpl_append_html(&self->engine->result, tpl_text(value));
    return make_way(self, 0, tag->span);
}

// The tag that begins the branch to run, or else the close tag. NULL on failure.
static inline const tpl_tag *choose_branch(tpl_render *self, const tpl_tag *tags, const tpl_tag *tag) {
    while (true) {
        tpl_value test = evaluate_statement(self, tag->expr);
        if (tpl_failed(test)) return NULL;
        if (tpl_is_truthy(test)) return tag;
        tag = &tags[tag->next];
        if (tag->kind != TAG_ELSE_IF) return tag;
        if (!ls_meter_step(&self->engine->meter, tag->cost)) return NULL;
    }
}

// Runs a tag, and gives the one after which the render goes on, or NULL on failure.
static inline const tpl_tag *run_tag(tpl_render *self, const tpl_tag *tags, const tpl_tag *tag) {
    switch (tag->kind) {
    case TAG_ECHO: return run_echo(self, tag) ? tag : NULL;
    case TAG_SET: {
        tpl_value value = tpl_keep(&self->heap, evaluate_statement(self, tag->expr));
        return set_local(self, self->frame.file.cells[tag->slot], value) ? tag : NULL;
    }
    case TAG_INCLUDE: return run_include(self, tag) ? tag : NULL;
    case TAG_BLOCK: return run_block(self, tag) ? tag : NULL;
    case TAG_IF: return choose_branch(self, tags, tag);
    case TAG_IF_BLOCK: return ls_table_find(&self->definitions, tag->name) ? tag : &tags[tag->next];
    case TAG_LOOP: return begin_loop(self, tags, tag);
    case TAG_ELSE_IF:
    case TAG_ELSE:
    case TAG_CLOSE: {
        // A branch has run to its end.
        const tpl_tag *opener = &tags[tag->opener];
        return tag->ends_loop_body ? end_iteration(self, tags, opener) : &tags[opener->close];
    }
    default: return tag;
    }
}

static bool run_file(tpl_render *self) {
    const tpl_tag *tags = self->frame.file.parsed->tags;
    for (const tpl_tag *tag = tags;;) {
        if (tag->plan.action && !self->engine->runs_slowly) tag = ls_tpl_run_quickly(self, tag);
        const tpl_tag *last = NULL;
        if (ls_meter_step(&self->engine->meter, tag->plan.cost) &&
            (!tag->text.length || write_text(self, tag->text, tag->text_span)))
            last = run_tag(self, tags, tag);
        if (!last) return ls_tpl_fail_stopped(self->engine, place_of(self, tag));
        if (last->kind == TAG_END) return true;
        tag = last + 1;
    }
}

// ---- Entry points ----

static void begin_render(tpl_render *self, tpl_engine *engine, const lockstep_template_request *request) {
    static const lockstep_template_request empty = {0};
    ls_meter *meter = &engine->meter;
    ls_tpl_begin(engine);
    size_t depth_limit = engine->limits.expression_depth;
    // Member by member, since clearing the whole would take a good part of a short render.
    self->engine = engine;
    self->frame = (tpl_frame){0};
    self->scope = 1;
    self->block_data = TPL_NULL_VALUE;
    self->depth_limit = depth_limit < meter->budget.max_depth ? depth_limit : meter->budget.max_depth;
    self->scratch_used = false;
    self->request = request ? request : &empty;
    self->iterations = self->streamed = 0;
    memset(self->hints, 0, sizeof self->hints);
    self->first_file = (tpl_file){0};
    self->cells = self->files = self->definitions = (ls_table){0};
    self->loops = ls_buffer_over(meter, (char *)self->first_loops, sizeof self->first_loops);
    self->hidden = ls_buffer_make(meter);
    self->heap = (tpl_heap){.meter = meter};
    set_threshold(self);
}

static bool end_render(tpl_render *self, bool succeeded, lockstep_text name, lockstep_text *output) {
    tpl_engine *engine = self->engine;
    if (!succeeded || !stream(self) || engine->meter.stop)
        succeeded = ls_tpl_fail_stopped(engine, (tpl_place){.name = name});
    ls_buffer_free(&self->loops);
    ls_buffer_free(&self->hidden);
    ls_tpl_heap_free(&self->heap);
    ls_arena_reset(&engine->scratch.arena);
    return ls_tpl_finish(engine, succeeded, output);
}

bool lockstep_template_render(tpl_engine *engine, const lockstep_template *parsed,
                              const lockstep_template_request *request, lockstep_text *output) {
    tpl_render self;
    begin_render(&self, engine, request);
    bool succeeded = ls_tpl_accept_request(&self, parsed->name) &&
                     ls_tpl_bind_file(&self, parsed, &self.frame.file) && run_file(&self);
    return end_render(&self, succeeded, parsed->name, output);
}

static bool load_entry(tpl_render *self, lockstep_text name) {
    const tpl_definition *definition = ls_table_find(&self->definitions, name);
    if (definition && !definition->is_html) name = definition->text;
    tpl_place place = {.name = name};
    if (!ls_tpl_resolve(self->engine, LS_TEXT(""), place.name, &name))
        return ls_tpl_fail(self->engine, place, TPL_E(LOAD_OUTSIDE_ROOT), "the name leaves the root");
    const tpl_file *file = ls_tpl_load(self, name, place);
    if (file) self->frame.file = *file;
    return file;
}

bool lockstep_template_render_named(tpl_engine *engine, lockstep_text name,
                                    const lockstep_template_request *request, lockstep_text *output) {
    tpl_render self;
    begin_render(&self, engine, request);
    bool succeeded = ls_tpl_accept_request(&self, name) && load_entry(&self, name) && run_file(&self);
    return end_render(&self, succeeded, name, output);
}

static bool append_value(tpl_render *self, const lockstep_template *parsed) {
    if (!ls_tpl_bind_file(self, parsed, &self->frame.file)) return false;
    tpl_value value = evaluate_statement(self, parsed->tags->expr);
    return !tpl_failed(value) && ls_tpl_append_json(self, &self->engine->result, value, parsed->tags->span);
}

bool lockstep_template_expression_value(tpl_engine *engine, lockstep_text source, tpl_value data,
                                        lockstep_text *json) {
    const lockstep_template_request request = {.data = data};
    tpl_render self;
    begin_render(&self, engine, &request);
    lockstep_template *parsed = ls_tpl_parse_bare(engine, source);
    bool succeeded = parsed && ls_tpl_accept_request(&self, parsed->name) && append_value(&self, parsed);
    lockstep_template_free(parsed);
    return end_render(&self, succeeded, LS_TEXT(""), json);
}
