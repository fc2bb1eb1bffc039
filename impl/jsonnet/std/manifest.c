#include "jsonnet/std/manifest.h"

const jstd_path **jstd_path_steps(jn_vm *vm, const jstd_path *path) {
    size_t count = 0;
    for (const jstd_path *step = path; step; step = step->parent) count++;
    const jstd_path **steps = jn_scratch(vm, count + 1, sizeof(const jstd_path *));
    for (const jstd_path *step = path; step; step = step->parent) steps[--count] = step;
    return steps;
}

void jstd_raise_at(jn_vm *vm, const char *before, const jstd_path *path) {
    const jstd_path **steps = jstd_path_steps(vm, path);
    ls_buffer *message = jn_buffer_open(vm);
    ls_buffer_format(message, "%s[", before);
    for (size_t i = 0; steps[i]; i++) {
        if (i > 0) ls_buffer_append_byte(message, ' ');
        if (steps[i]->name) {
            ls_buffer_append_text(message, jn_text(steps[i]->name));
        } else {
            ls_buffer_format(message, "%zu", steps[i]->index);
        }
        jn_buffer_check(vm, message);
    }
    ls_buffer_append_byte(message, ']');
    jn_raise_buffer(vm, message);
}

void jstd_check_level(jn_vm *vm, size_t level) {
    const lockstep_jsonnet_options *options = jn_options(vm);
    if (options->next && level >= options->max_stack)
        jn_raise(vm, "max manifest depth exceeded, possible infinite recursion");
}

void jstd_append_indent(jn_vm *vm, ls_buffer *out, lockstep_text unit, size_t levels) {
    size_t size = unit.length * levels;
    if (size > JN_MAX_STRING) jn_stop(vm, LOCKSTEP_STOP_BYTES);
    jn_step(vm, 1 + size / 32);
    char *room = ls_buffer_reserve(out, size);
    jn_buffer_check(vm, out);
    for (size_t at = 0; at < size; at += unit.length) memcpy(room + at, unit.data, unit.length);
    out->length += size;
}

void jstd_append_under(jn_vm *vm, ls_buffer *out, jn_value value, size_t frames) {
    size_t mark = jn_enter(vm, frames);
    jn_append_value(vm, out, value);
    jn_leave(vm, mark);
    jn_step(vm, 1);
    jn_buffer_check(vm, out);
}
