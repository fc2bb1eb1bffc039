#include "yaml/fault.h"

#include "base/go_text.h"

#include <inttypes.h>

// Messages quote whole values, which aliases can make enormous.
enum { MAX_MESSAGE = 64 << 20 };

#define CONVERTING "error converting YAML to JSON: "

static ls_buffer *begin_message(yaml_job *self, size_t line, const char *stage) {
    self->failed = true;
    self->line = line;
    ls_buffer_append_string(&self->message, "failed to parse YAML: ");
    ls_buffer_append_string(&self->message, stage);
    return &self->message;
}

bool yaml_fail(yaml_job *self, size_t line, const char *format, ...) {
    if (self->failed) return false;
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(begin_message(self, line, CONVERTING "yaml: "), format, arguments);
    va_end(arguments);
    return false;
}

static void append_go_scalar(ls_buffer *out, const yaml_value *value, bool is_nested) {
    value = yaml_original(value);
    switch (value->type) {
    case TYPE_NULL: ls_buffer_append_string(out, is_nested ? "interface {}(nil)" : "<nil>"); break;
    case TYPE_STRING: ls_go_append_quoted(out, yaml_text_of(value)); break;
    case TYPE_UNSIGNED: ls_buffer_format(out, "0x%" PRIx64, value->unsigned_integer); break;
    case TYPE_FLOAT: yaml_append_float(out, value->real, false); break;
    default: yaml_append_key(out, value);
    }
}

// Appends `root` as Go's %#v does. That spoils the order of its objects.
static void append_go_value(yaml_job *job, const yaml_value *root) {
    ls_buffer *out = &job->message;
    yaml_walk walk = {.meter = job->meter, .root = root, .shows_shadowed = true};
    while (yaml_walk_next(&walk)) {
        const yaml_value *value = walk.value;
        if (out->length > MAX_MESSAGE) ls_meter_stop(job->meter, LOCKSTEP_STOP_BYTES);
        if (!walk.is_first && !walk.is_leaving) ls_buffer_append_string(out, ", ");
        if (walk.key) {
            append_go_scalar(out, walk.key, true);
            ls_buffer_append_byte(out, ':');
        }
        if (walk.is_leaving) {
            ls_buffer_append_byte(out, '}');
        } else if (value->type == TYPE_ARRAY) {
            ls_buffer_append_string(out, "[]interface {}{");
        } else if (value->type == TYPE_OBJECT) {
            ls_buffer_append_string(out, "map[interface {}]interface {}{");
            if (!yaml_sort_as_go(job, value->members, yaml_count_with_shadowed(value))) break;
        } else {
            append_go_scalar(out, value, walk.level > 0);
        }
    }
    YAML_FREE(job->meter, walk.path);
}

bool yaml_fail_collection_key(yaml_job *job, size_t line, const yaml_value *key) {
    yaml_fail(job, line, "invalid map key: ");
    append_go_value(job, key);
    return false;
}

// Of several in one mapping, Go names one at random.
static void report_bad_key(yaml_job *job, const yaml_value *value) {
    const yaml_value *key = NULL;
    for (size_t i = 0; !key;) {
        const yaml_value *child = yaml_child(value, i);
        const yaml_value *name = value->type == TYPE_OBJECT ? yaml_original(&value->members[i].key) : NULL;
        if (name && (name->type == TYPE_NULL || name->type == TYPE_UNSIGNED)) key = name;
        bool descends = key || (child->flags & HOLDS_BAD_KEY);
        if (descends) value = child;
        i = descends ? 0 : i + 1;
    }
    ls_buffer *out = begin_message(job, 0, CONVERTING "unsupported map key of type: ");
    ls_buffer_append_string(out, key->type == TYPE_NULL ? "%!s(<nil>), key: " : "uint64, key: ");
    append_go_scalar(out, key, false);
    ls_buffer_append_string(out, ", value: ");
    append_go_value(job, value);
}

static void report_non_finite(yaml_job *job, const yaml_value *value) {
    while (value->type != TYPE_FLOAT) {
        size_t i = 0;
        while (!(yaml_child(value, i)->flags & HOLDS_NON_FINITE)) i++;
        value = yaml_child(value, i);
    }
    yaml_append_float(begin_message(job, 0, CONVERTING "json: unsupported value: "), value->real, false);
}

static void report_depth(yaml_job *job, const yaml_value *value) {
    for (size_t left = YAML_MAX_DEPTH; left > 0; left--) {
        size_t i = 0;
        while (yaml_child(value, i)->depth < left) i++;
        value = yaml_child(value, i);
    }
    ls_buffer_format(begin_message(job, 0, "error unmarshaling JSON: while decoding JSON: "),
                     "invalid character '%c' exceeded max depth", value->type == TYPE_ARRAY ? '[' : '{');
}

bool yaml_check_json(yaml_job *job, const yaml_value *document) {
    if (document->flags & HOLDS_BAD_KEY) {
        report_bad_key(job, document);
    } else if (document->flags & HOLDS_NON_FINITE) {
        report_non_finite(job, document);
    } else if (document->depth > YAML_MAX_DEPTH) {
        report_depth(job, document);
    }
    return !job->failed;
}
