// libjsonnet's formatter.
#include "jsonnet/libjsonnet/machine.h"

void jsonnet_fmt_indent(machine *vm, int spaces) {
    vm->format.indent = spaces > 0 ? (size_t)spaces : LOCKSTEP_JSONNET_FORMAT_LEAVE;
}

void jsonnet_fmt_max_blank_lines(machine *vm, int lines) {
    vm->format.max_blank_lines = lines > 0 ? (size_t)lines : LOCKSTEP_JSONNET_FORMAT_LEAVE;
}

void jsonnet_fmt_string(machine *vm, int style) {
    vm->format.string_style = style == 's'   ? LOCKSTEP_JSONNET_STRINGS_SINGLE
                              : style == 'd' ? LOCKSTEP_JSONNET_STRINGS_DOUBLE
                                             : LOCKSTEP_JSONNET_STRINGS_LEAVE;
}

void jsonnet_fmt_comment(machine *vm, int style) {
    vm->format.comment_style = style == 's'   ? LOCKSTEP_JSONNET_COMMENTS_SLASH
                               : style == 'h' ? LOCKSTEP_JSONNET_COMMENTS_HASH
                                              : LOCKSTEP_JSONNET_COMMENTS_LEAVE;
}

void jsonnet_fmt_pad_arrays(machine *vm, int enabled) {
    vm->format.pad_arrays = enabled;
}

void jsonnet_fmt_pad_objects(machine *vm, int enabled) {
    vm->format.unpad_objects = !enabled;
}

void jsonnet_fmt_pretty_field_names(machine *vm, int enabled) {
    vm->format.keep_field_names = !enabled;
}

void jsonnet_fmt_sort_imports(machine *vm, int enabled) {
    vm->format.keep_import_order = !enabled;
}

void jsonnet_fmt_debug_desugaring(machine *vm, int enabled) {
    vm->debug_desugaring = enabled;
}

static char *format(const machine *vm, const char *path, lockstep_text source, int *error) {
    ls_buffer text = {0};
    if (vm->debug_desugaring) {
        ls_buffer_append_string(&text, "jsonnet_fmt_debug_desugaring is not supported\n");
        return machine_hand_over(&text, true, error);
    }
    const lockstep_jsonnet_formatted *result = lockstep_jsonnet_format(ls_text_of(path), source, &vm->format);
    bool failed = result->status != LOCKSTEP_JSONNET_FORMAT_OK;
    if (result->status == LOCKSTEP_JSONNET_FORMAT_SYNTAX_ERROR)
        ls_buffer_append_string(&text, "STATIC ERROR: ");
    ls_buffer_append_text(&text, result->text);
    if (failed) ls_buffer_append_byte(&text, '\n');
    lockstep_jsonnet_formatted_free(result);
    return machine_hand_over(&text, failed, error);
}

char *jsonnet_fmt_snippet(machine *vm, const char *path, const char *source, int *error) {
    return format(vm, path, ls_text_of(source), error);
}

char *jsonnet_fmt_file(machine *vm, const char *path, int *error) {
    ls_buffer source = {0};
    if (!machine_read(path, &source)) return machine_hand_over(&source, true, error);
    char *text = format(vm, path, ls_buffer_text(&source), error);
    ls_buffer_free(&source);
    return text;
}
