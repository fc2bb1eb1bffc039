// Raising errors, and describing them as go-jsonnet does.
#include "base/go_text.h"
#include "jsonnet/runtime/vm.h"

enum { RECENT_SITES = 61 };

const char *jn_type_name(jn_type type) {
    static const char *const names[] = {"null", "string", "array", "object", "function", "boolean", "number"};
    return names[type];
}

jn_value jn_type_string(jn_vm *vm, jn_type type) {
    return jn_string_value(&vm->type_names[type]);
}

lockstep_text jn_result_text(jn_vm *vm, lockstep_text text) {
    lockstep_text copy = ls_arena_text(&vm->result_arena, text);
    jn_granted(vm, (void *)copy.data);
    return copy;
}

static lockstep_text keep_buffer(jn_vm *vm, ls_buffer *buffer) {
    if (buffer->failed) jn_stop(vm, LOCKSTEP_STOP_NONE);
    lockstep_text text = jn_result_text(vm, ls_buffer_text(buffer));
    ls_buffer_clear(buffer);
    return text;
}

// ---- Frames ----

static void append_name(ls_buffer *out, const char *before, const jn_string *name, const char *after) {
    ls_buffer_append_string(out, before);
    ls_buffer_append_text(out, name ? jn_text(name) : LS_TEXT("anonymous"));
    ls_buffer_append_string(out, after);
}

static void append_context(ls_buffer *out, const jn_context *contexts, const jn_context *context) {
    size_t open = 0;
    for (; context->kind == JN_CONTEXT_THUNK; context = &contexts[context->parent], open++) {
        ls_buffer_append_string(out, "thunk ");
        if (context->name) append_name(out, "<", context->name, "> ");
        ls_buffer_append_string(out, "from <");
    }
    if (context->kind == JN_CONTEXT_FILE) ls_buffer_append_string(out, "$");
    if (context->kind == JN_CONTEXT_PLUS) ls_buffer_append_string(out, "+:");
    if (context->kind == JN_CONTEXT_FUNCTION) append_name(out, "function <", context->name, ">");
    if (context->kind == JN_CONTEXT_OBJECT) append_name(out, "object <", context->name, ">");
    ls_buffer_append_repeated(out, '>', open);
}

static lockstep_jsonnet_frame frame_in_source(jn_vm *vm, ls_buffer *scratch, jn_source *source,
                                              jast_range range) {
    jast_position begin = jast_locate(jn_source_lines(vm, source), range.begin);
    jast_position end = jast_locate(&source->lines, range.end);
    jast_append_place(scratch, source->name, &source->lines, range);
    lockstep_text place = keep_buffer(vm, scratch);
    return (lockstep_jsonnet_frame){.file = ls_text(place.data, source->name.length),
                                    .range = {begin.line, begin.column, end.line, end.column},
                                    .place = place,
                                    .name = LS_TEXT("")};
}

static lockstep_jsonnet_frame describe(jn_vm *vm, ls_buffer *scratch, const jn_node *site) {
    lockstep_jsonnet_frame frame = {.file = LS_TEXT(""), .place = LS_TEXT(""), .name = LS_TEXT("")};
    if (site->op > JN_SITE) {
        if (site->op == JN_SITE_PHRASE) ls_buffer_append_string(scratch, site->site.phrase);
        if (site->op == JN_SITE_ITEM) ls_buffer_format(scratch, "Array element %zu", site->site.index);
        if (site->op == JN_SITE_FIELD) {
            ls_buffer_append_string(scratch, "Field ");
            ls_go_append_quoted(scratch, jn_text(site->site.name));
        }
        frame.place = keep_buffer(vm, scratch);
    } else {
        const jn_context *context = &vm->program.contexts[site->context];
        if (site->range.end) frame = frame_in_source(vm, scratch, context->source, site->range);
        append_context(scratch, vm->program.contexts, context);
        frame.name = keep_buffer(vm, scratch);
    }
    jn_step(vm, 1 + (frame.place.length + frame.name.length) / JN_BYTES_PER_STEP);
    return frame;
}

static bool is_in_expression(const jn_node *site) {
    return site && (site->op < JN_SITE || site == &jn_std_site);
}

static void record_frames(jn_vm *vm, ls_buffer *scratch) {
    size_t count = vm->site != NULL;
    vm->failing_depth = 0;
    for (size_t depth = 0; depth < vm->depth; depth += jn_entry_frames(vm->trace[depth]), count++)
        if (is_in_expression(jn_entry_site(vm->trace[depth]))) vm->failing_depth = depth;
    if (is_in_expression(vm->site))
        vm->failing_depth = ls_text_is(vm->result.message, JN_OVERFLOW) ? vm->options.max_stack : vm->depth;
    lockstep_jsonnet_frame *frames = jn_granted(vm, ls_arena_array(&vm->result_arena, count, sizeof *frames));
    // Recursion passes the same sites again and again, and they share their texts.
    struct {
        const jn_node *site;
        const lockstep_jsonnet_frame *frame;
    } recent[RECENT_SITES] = {0};
    for (size_t depth = 0, at = count; depth < vm->depth; depth += jn_entry_frames(vm->trace[depth])) {
        const jn_node *site = jn_entry_site(vm->trace[depth]);
        size_t slot = (uintptr_t)site / 8 % RECENT_SITES;
        frames[--at] = recent[slot].site == site ? *recent[slot].frame : describe(vm, scratch, site);
        recent[slot].site = site;
        recent[slot].frame = &frames[at];
    }
    if (vm->site) frames[0] = describe(vm, scratch, vm->site);
    vm->result.frames = frames;
    vm->result.frame_count = count;
}

static void append_frames(ls_buffer *out, const lockstep_jsonnet_result *result, size_t most) {
    size_t count = result->frame_count;
    for (size_t i = 0; i < count; i++) {
        if (count > most && i == most / 2) {
            ls_buffer_append_string(out, "\t...\n");
            i = count - (most - most / 2);
        }
        ls_buffer_append_byte(out, '\t');
        ls_buffer_append_text(out, result->frames[i].place);
        ls_buffer_append_byte(out, '\t');
        ls_buffer_append_text(out, result->frames[i].name);
        ls_buffer_append_byte(out, '\n');
    }
}

// ---- Raising ----

// After a dropped error, Go would take the place of a function's error from the frames that were left.
static bool is_in_call(const jn_node *site) {
    return !site || site->op >= JN_SITE || (site->op >= JN_OP_CALL && site->op <= JN_OP_BUILTIN_CALL);
}

static ls_buffer *begin_error(jn_vm *vm, lockstep_jsonnet_status status, lockstep_text message) {
    if (vm->meter.stop || (vm->is_corrupt && is_in_call(vm->site))) jn_rethrow(vm);
    vm->failing_depth = SIZE_MAX;
    ls_arena_reset(&vm->result_arena);
    vm->result.status = status;
    vm->result.message = jn_result_text(vm, message);
    return jn_buffer_open(vm);
}

static _Noreturn void end_error(jn_vm *vm, ls_buffer *report) {
    vm->result.report = keep_buffer(vm, report);
    jn_rethrow(vm);
}

_Noreturn void jn_raise_text(jn_vm *vm, lockstep_text message) {
    ls_buffer *out = begin_error(vm, LOCKSTEP_JSONNET_RUNTIME_ERROR, message);
    record_frames(vm, out);
    ls_buffer_append_string(out, "RUNTIME ERROR: ");
    ls_buffer_append_text(out, vm->result.message);
    ls_buffer_append_byte(out, '\n');
    append_frames(out, &vm->result, vm->options.max_trace);
    ls_buffer_append_byte(out, '\n');
    end_error(vm, out);
}

_Noreturn void jn_raise_buffer(jn_vm *vm, ls_buffer *message) {
    jn_raise_text(vm, ls_buffer_text(message));
}

_Noreturn void jn_raise(jn_vm *vm, const char *format, ...) {
    ls_buffer *message = jn_buffer_open(vm);
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(message, format, arguments);
    va_end(arguments);
    jn_raise_buffer(vm, message);
}

_Noreturn void jn_raise_about(jn_vm *vm, const char *before, lockstep_text subject, const char *after) {
    ls_buffer *message = jn_buffer_open(vm);
    ls_buffer_append_string(message, before);
    ls_buffer_append_text(message, subject);
    ls_buffer_append_string(message, after);
    jn_raise_buffer(vm, message);
}

_Noreturn void jn_raise_expected(jn_vm *vm, jn_value actual, jn_type expected) {
    jn_raise(vm, "Unexpected type %s, expected %s", jn_type_name(jn_type_of(actual)), jn_type_name(expected));
}

_Noreturn void jn_raise_expected_at(jn_vm *vm, const jn_node *site, jn_value actual, jn_type expected) {
    vm->site = site;
    jn_raise_expected(vm, actual, expected);
}

_Noreturn void jn_raise_unexpected(jn_vm *vm, jn_value actual) {
    jn_raise(vm, "Unexpected type %s", jn_type_name(jn_type_of(actual)));
}

_Noreturn void jn_stop(jn_vm *vm, lockstep_stop reason) {
    vm->is_too_large |= reason == LOCKSTEP_STOP_BYTES && !vm->meter.stop;
    ls_meter_stop(&vm->meter, reason ? reason : LOCKSTEP_STOP_OUT_OF_MEMORY);
    jn_rethrow(vm);
}

void jn_append_static_error(ls_buffer *out, const jn_source *source, const jast_error *error) {
    jast_append_place(out, source->name, &source->lines, error->range);
    ls_buffer_append_byte(out, ' ');
    ls_buffer_append_text(out, error->message);
}

// The whole lines that `range` touches.
static void append_excerpt(ls_buffer *out, lockstep_text text, jast_range range) {
    size_t end = range.end < text.length ? range.end : text.length;
    size_t begin = range.begin < end ? range.begin : end;
    while (begin && text.data[begin - 1] != '\n') begin--;
    while (end < text.length && text.data[end] != '\n') end++;
    ls_go_append_repaired(out, ls_text_slice(text, begin, end));
}

_Noreturn void jn_raise_static(jn_vm *vm, jn_source *source, const jast_error *error) {
    ls_buffer *out = begin_error(vm, LOCKSTEP_JSONNET_STATIC_ERROR, error->message);
    lockstep_jsonnet_frame frame = frame_in_source(vm, out, source, error->range);
    vm->result.frames = jn_granted(vm, ls_arena_copy(&vm->result_arena, &frame, sizeof frame));
    vm->result.frame_count = 1;
    jn_append_static_error(out, source, error);
    ls_buffer_append_string(out, "\n\n");
    append_excerpt(out, source->lines.text, error->range);
    ls_buffer_append_string(out, "\n\n\n");
    end_error(vm, out);
}

_Noreturn void jn_raise_unreadable(jn_vm *vm, lockstep_text complaint) {
    ls_buffer *out = begin_error(vm, LOCKSTEP_JSONNET_UNREADABLE, complaint);
    ls_buffer_append_text(out, vm->result.message);
    ls_buffer_append_byte(out, '\n');
    end_error(vm, out);
}
