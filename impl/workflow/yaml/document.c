#include "document.h"

#include "scanner.h"

#include <stdio.h>

// Real workflows have a node for every 15 bytes or so.
static size_t likely_nodes(size_t length) {
    size_t count = 32 + length / 10;
    return count < WF_MAX_NODES ? count : WF_MAX_NODES + 1;
}

// Only \L and \P are longer decoded than written: three bytes for two.
static size_t text_room(size_t length) {
    return length + WF_PADDING + length + length / 2 + WF_PADDING;
}

static bool is_surely_too_long(size_t length) {
    return length / 3 > LOCKSTEP_WORKFLOW_MAX_LENGTH;
}

size_t wf_document_room(size_t length) {
    if (is_surely_too_long(length)) return 0;
    return text_room(length) + likely_nodes(length) * sizeof(wf_node) + 2 * (size_t)LS_ARENA_ALIGNMENT;
}

wf_mark wf_mark_after(lockstep_text source, wf_mark from, size_t offset) {
    while (from.offset < offset) {
        const char *at = source.data + from.offset;
        size_t length = wf_break_length(at);
        if (length) {
            from.line++;
            from.column = 1;
        } else {
            length = ls_utf8_decode(at, source.length - from.offset).length;
            from.column += length == 4 ? 2 : 1;
        }
        from.offset += (uint32_t)length;
    }
    return from;
}

bool wf_document_stop(wf_document *self, const char *problem, wf_mark place) {
    if (!self->fault.problem) self->fault = (wf_fault){problem, .from = place, .to = place};
    return false;
}

bool wf_document_grow(wf_document *self, wf_mark place) {
    if (self->count == WF_MAX_NODES) return wf_document_stop(self, "Maximum YAML nodes exceeded", place);
    wf_node *nodes = wf_grow(self->arena, self->nodes, &self->capacity, sizeof *nodes);
    if (!nodes) return false;
    self->nodes = nodes;
    if (self->capacity > WF_MAX_NODES) self->capacity = WF_MAX_NODES + 1;
    return true;
}

static bool check_length(wf_engine *engine, lockstep_text text, uint8_t file) {
    if (text.length <= LOCKSTEP_WORKFLOW_MAX_LENGTH ||
        (!is_surely_too_long(text.length) && ls_utf8_utf16_length(text) <= LOCKSTEP_WORKFLOW_MAX_LENGTH))
        return true;
    return wf_fail(engine, WF_IN_FILE, &(wf_node){.file = file},
                   "The maximum file size of 1048576 characters has been exceeded");
}

static bool check_encoding(wf_engine *engine, wf_document *self) {
    lockstep_text text = self->source;
    size_t valid = ls_utf8_ascii_prefix(text);
    self->is_ascii = valid == text.length;
    valid += ls_utf8_valid_prefix(ls_text_slice(text, valid, text.length));
    if (valid == text.length) return true;
    wf_node byte = {.start = wf_mark_after(text, (wf_mark){0, 1, 1}, valid),
                    .end = (uint32_t)valid + 1,
                    .file = self->file};
    wf_fail(engine, WF_AT_NODE, &byte, "The file is not UTF-8 text");
    engine->error.status = LOCKSTEP_WORKFLOW_BAD_UTF8;
    return false;
}

static bool finish(wf_engine *engine, wf_document *self) {
    self->nodes[self->count] = (wf_node){.kind = self->fault.problem ? WF_FAULT : WF_END, .size = 1};
    return engine->meter.stop == LOCKSTEP_STOP_NONE && ls_meter_step(&engine->meter, self->count);
}

bool wf_document_read(wf_engine *engine, lockstep_text text, uint8_t file, ls_arena *arena,
                      wf_document *out) {
    *out = (wf_document){.arena = arena, .file = file, .capacity = likely_nodes(text.length)};
    if (!check_length(engine, text, file) || !wf_step(engine, text.length)) return false;
    char *copy = ls_arena_allocate(arena, text_room(text.length));
    out->nodes = ls_arena_array(arena, out->capacity, sizeof(wf_node));
    if (!copy || !out->nodes) return false;
    if (text.length) memcpy(copy, text.data, text.length);
    memset(copy + text.length, 0, WF_PADDING);
    out->source = ls_text(copy, text.length);
    if (!check_encoding(engine, out)) return false;
    wf_parse(engine, out, copy + text.length + WF_PADDING);
    return finish(engine, out);
}

bool wf_document_fail(wf_engine *engine, const wf_document *self) {
    const wf_fault *fault = &self->fault;
    char marks[128] = "";
    if (fault->shows_marks) {
        size_t from = ls_utf8_utf16_length(ls_text_slice(self->source, 0, fault->from.offset));
        size_t to = ls_utf8_utf16_length(ls_text_slice(self->source, 0, fault->to.offset));
        (void)snprintf(marks, sizeof marks, "(Line: %u, Col: %u, Idx: %zu) - (Line: %u, Col: %u, Idx: %zu): ",
                       (unsigned)fault->from.line, (unsigned)fault->from.column, from,
                       (unsigned)fault->to.line, (unsigned)fault->to.column, to);
    }
    wf_node place = {.start = fault->from, .end = fault->to.offset, .file = self->file};
    return wf_report(engine, (wf_problem){WF_IN_FILE, &place, ls_text_of(marks), 0},
                     fault->name.length ? "% '%'" : "%",
                     (lockstep_text[]){ls_text_of(fault->problem), fault->name});
}

// ---- Aliases ----

typedef struct expansion {
    wf_document *out;
    const wf_document *written;
    const wf_node **targets; // for each anchor's name, the latest node that has it
    size_t level;
} expansion;

// As in the runner, an alias inside a copy is looked up afresh, and so may find a later anchor than
// it did at first. The copy of a collection that holds its own alias ends at the limit of depth.
static bool copy_node(expansion *self, const wf_node *node, bool is_original) {
    wf_document *out = self->out;
    if (node->kind == WF_FAULT) {
        out->fault = self->written->fault;
        return false;
    }
    if (node->kind == LOCKSTEP_WORKFLOW_ALIAS)
        return copy_node(self, self->targets[self->written->nodes[node->anchor].anchor], false);
    if (node->anchor && is_original) self->targets[node->anchor] = node;
    size_t index = out->count;
    wf_node *copy = wf_document_add(out, node->start);
    if (!copy) return false;
    *copy = *node;
    if (!wf_is_collection(node)) return true;
    if (++self->level > WF_MAX_LEVELS) return wf_document_stop(out, WF_TOO_DEEP, node->start);
    const wf_node *child = node + 1;
    for (; child->kind != WF_END; child += child->size)
        if (!copy_node(self, child, is_original)) return false;
    self->level--;
    if (!copy_node(self, child, false)) return false;
    out->nodes[index].size = (uint32_t)(out->count - index);
    return true;
}

bool wf_document_expand(wf_engine *engine, wf_document *self) {
    if (!self->has_aliases) return true;
    wf_document written = *self;
    expansion work = {self, &written,
                      ls_arena_array(&engine->arena, written.anchor_count + 1, sizeof(wf_node *)), 0};
    self->nodes = ls_arena_array(self->arena, self->capacity, sizeof(wf_node));
    if (!work.targets || !self->nodes) return false;
    self->count = 0;
    self->fault = (wf_fault){0};
    // The root, and then the ends of the document and of the stream, or a fault.
    const wf_node *last = written.nodes + written.count - (written.fault.problem ? 0 : 1);
    for (const wf_node *node = written.nodes; node <= last && copy_node(&work, node, true);)
        node += node->size;
    return finish(engine, self);
}
