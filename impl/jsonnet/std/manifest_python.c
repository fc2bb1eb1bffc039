// std.manifestPython and std.manifestPythonVars.
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

enum { PYTHON_ARRAY_FRAMES = 20, PYTHON_OBJECT_FRAMES = 38, PYTHON_VARIABLE_FRAMES = 20 };

static void write_python(jn_vm *vm, ls_buffer *out, jn_value value);

static jn_value write_python_collection(jn_vm *vm, void *out, jn_value value) {
    const jn_listing *fields = jn_is_object(value) ? jn_object_list(vm, jn_as_object(value)) : NULL;
    size_t count = fields ? fields->visible : jn_count(jn_as_array(value));
    jn_step(vm, count);
    ls_buffer_append_byte(out, fields ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        if (fields) jn_reach(vm, JSTD_FORMAT_FRAMES + 21);
        size_t mark = jn_enter(vm, fields ? PYTHON_OBJECT_FRAMES : PYTHON_ARRAY_FRAMES);
        if (i > 0) ls_buffer_append_string(out, ", ");
        if (fields) {
            jn_append_quoted(out, jn_text(fields->entries[i].name));
            ls_buffer_append_string(out, ": ");
        }
        write_python(vm, out,
                     fields ? jstd_field_under(vm, jn_as_object(value), &fields->entries[i], 6)
                            : jstd_item_under(vm, jn_as_array(value), i, 6));
        jn_leave(vm, mark);
    }
    ls_buffer_append_byte(out, fields ? '}' : ']');
    return JN_NULL;
}

static void write_python(jn_vm *vm, ls_buffer *out, jn_value value) {
    if (jn_is_string(value) || jn_is_array(value) || jn_is_object(value))
        jn_reach(vm, JSTD_FORMAT_FRAMES + 2);
    switch (jn_type_of(value)) {
    case JN_TYPE_NULL: ls_buffer_append_string(out, "None"); break;
    case JN_TYPE_BOOLEAN: ls_buffer_append_string(out, jn_as_boolean(value) ? "True" : "False"); break;
    case JN_TYPE_NUMBER: jn_append_number(out, jn_as_number(value)); break;
    case JN_TYPE_STRING: jn_append_quoted(out, jn_text(jn_as_string(value))); break;
    case JN_TYPE_FUNCTION: jn_raise(vm, "cannot manifest function");
    default: jn_descend(vm, write_python_collection, out, value);
    }
    jn_buffer_check(vm, out);
}

jn_value jstd_manifest_python(jn_vm *vm, const jn_argument *arguments) {
    ls_buffer *out = jn_buffer_open(vm);
    write_python(vm, out, arguments[0].value);
    return jn_buffer_finish(vm, out);
}

jn_value jstd_manifest_python_vars(jn_vm *vm, const jn_argument *arguments) {
    jn_object *variables = jn_need_object(vm, arguments[0].value);
    const jn_listing *fields = jn_object_list(vm, variables);
    ls_buffer *out = jn_buffer_open(vm);
    if (fields->visible > 0) {
        jn_reach(vm, JSTD_FORMAT_FRAMES + 3);
        jn_enter(vm, PYTHON_VARIABLE_FRAMES);
    }
    for (size_t i = 0; i < fields->visible; i++) {
        ls_buffer_append_text(out, jn_text(fields->entries[i].name));
        ls_buffer_append_string(out, " = ");
        write_python(vm, out, jstd_field_under(vm, variables, &fields->entries[i], 6));
        ls_buffer_append_byte(out, '\n');
    }
    return jn_buffer_finish(vm, out);
}
