// Writes a value in the layout of the jsonnet command.
#include "base/go_text.h"
#include "yaml/value.h"

enum { INDENT = 3, PIECE = 4096 };

static void append_visit(ls_buffer *out, const yaml_walk *walk) {
    const yaml_value *value = walk->value;
    if (walk->is_leaving && walk->is_first) {
        ls_buffer_append_byte(out, ' ');
    } else if (walk->is_leaving || walk->level) {
        ls_buffer_append_text(out, walk->is_leaving || walk->is_first ? LS_TEXT("\n") : LS_TEXT(",\n"));
        ls_buffer_append_repeated(out, ' ', INDENT * walk->level);
    }
    if (walk->key) {
        ls_jsonnet_append_string(out, yaml_text_of(walk->key));
        ls_buffer_append_text(out, LS_TEXT(": "));
    }
    switch (value->type) {
    case TYPE_NULL: ls_buffer_append_text(out, LS_TEXT("null")); break;
    case TYPE_BOOLEAN: yaml_append_key(out, value); break;
    case TYPE_STRING: ls_jsonnet_append_string(out, yaml_text_of(value)); break;
    case TYPE_ARRAY: ls_buffer_append_byte(out, walk->is_leaving ? ']' : '['); break;
    case TYPE_OBJECT: ls_buffer_append_byte(out, walk->is_leaving ? '}' : '{'); break;
    default: ls_jsonnet_append_number(out, lockstep_yaml_number(value));
    }
}

lockstep_stop lockstep_yaml_write_json(const lockstep_yaml_value *value, lockstep_yaml_sink *sink,
                                       void *context, const lockstep_yaml_options *options) {
    ls_meter meter;
    ls_meter_init(&meter, options ? &options->allocator : NULL, options ? &options->budget : NULL, SIZE_MAX);
    char storage[2 * PIECE];
    ls_buffer out = ls_buffer_over(&meter, storage, sizeof storage);
    yaml_walk walk = {.meter = &meter, .root = value};
    while (!meter.stop && yaml_walk_next(&walk)) {
        append_visit(&out, &walk);
        ls_meter_step(&meter, INDENT * walk.level / YAML_BYTES_PER_STEP);
        bool is_last = !walk.path.count;
        if (is_last) ls_buffer_append_byte(&out, '\n');
        if (out.failed || (!is_last && out.length < PIECE)) continue;
        if (!sink(context, out.data, out.length)) ls_meter_stop(&meter, LOCKSTEP_STOP_CANCELLED);
        ls_buffer_clear(&out);
    }
    YAML_FREE(&meter, walk.path);
    ls_buffer_free(&out);
    return meter.stop;
}
