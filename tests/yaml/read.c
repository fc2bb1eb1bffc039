#include "read.h"

typedef struct one_line {
    ls_buffer *out;
    bool in_indentation;
} one_line;

static bool collect(void *context, const char *bytes, size_t length) {
    one_line *self = context;
    for (size_t i = 0; i < length; i++) {
        self->in_indentation = bytes[i] == '\n' || (self->in_indentation && bytes[i] == ' ');
        if (!self->in_indentation) ls_buffer_append_byte(self->out, bytes[i]);
    }
    return true;
}

reading read_text(lockstep_text input, const lockstep_yaml_options *options) {
    static ls_buffer out;
    ls_buffer_clear(&out);
    reading result = {0};
    lockstep_yaml *yaml = lockstep_yaml_parse(input.data, input.length, options);
    const lockstep_yaml_error *error = lockstep_yaml_failure(yaml);
    if (error) {
        result = (reading){.stop = error->stop, .line = error->line};
        ls_buffer_append_text(&out, error->message);
    } else {
        result.stop =
            lockstep_yaml_write_json(lockstep_yaml_root(yaml), collect, &(one_line){&out, false}, options);
    }
    lockstep_yaml_delete(yaml);
    result.text = ls_buffer_text(&out);
    return result;
}
