// The writers of INI, Python and XML.
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

// Writes `value` as %s does, `frames` frames down.
static void append_under(jn_vm *vm, ls_buffer *out, jn_value value, size_t frames) {
    size_t mark = jn_enter(vm, frames);
    jn_append_value(vm, out, value);
    jn_leave(vm, mark);
    jn_step(vm, 1);
    jn_buffer_check(vm, out);
}

// ---- INI ----

static void write_setting(jn_vm *vm, ls_buffer *out, const jn_string *name, jn_value value) {
    ls_buffer_append_text(out, jn_text(name));
    ls_buffer_append_string(out, " = ");
    jstd_reach(vm, JSTD_FORMAT_FRAMES + 3);
    append_under(vm, out, value, 16);
    ls_buffer_append_byte(out, '\n');
}

// Without `out`, only evaluates the fields.
static void write_settings(jn_vm *vm, ls_buffer *out, jn_value body, size_t frames) {
    jn_object *object = jn_need_object(vm, body);
    const jn_listing *fields = jn_object_list(vm, object);
    for (size_t i = 0; i < fields->visible; i++) {
        const jn_entry *field = &fields->entries[i];
        jn_value value = jstd_field_under(vm, object, field, frames);
        if (out && !jn_is_array(value)) write_setting(vm, out, field->name, value);
        for (size_t j = 0; out && jn_is_array(value) && j < jn_count(jn_as_array(value)); j++)
            write_setting(vm, out, field->name, jstd_item_under(vm, jn_as_array(value), j, 21));
    }
}

static jn_value part_of(jn_vm *vm, jn_object *ini, jn_string *name) {
    size_t mark = jn_enter(vm, 10);
    jn_value part = jn_object_get(vm, ini, name);
    jn_leave(vm, mark);
    return part;
}

static void write_ini(jn_vm *vm, ls_buffer *out, jn_object *ini) {
    jn_string *main_name = jn_as_string(jn_string_from(vm, LS_TEXT("main")));
    if (jn_object_has(vm, ini, main_name, false)) write_settings(vm, out, part_of(vm, ini, main_name), 10);
    jn_object *sections =
        jn_need_object(vm, part_of(vm, ini, jn_as_string(jn_string_from(vm, LS_TEXT("sections")))));
    const jn_listing *names = jn_object_list(vm, sections);
    for (size_t i = 0; i < names->visible; i++) {
        if (out) {
            jstd_reach(vm, JSTD_FORMAT_FRAMES + 3);
            ls_buffer_append_byte(out, '[');
            ls_buffer_append_text(out, jn_text(names->entries[i].name));
            ls_buffer_append_string(out, "]\n");
        }
        write_settings(vm, out, jstd_field_under(vm, sections, &names->entries[i], 15), 13);
    }
}

// Go evaluates every setting before it looks inside any.
jn_value jstd_manifest_ini(jn_vm *vm, const jn_argument *arguments) {
    jn_object *ini = jn_need_object(vm, arguments[0].value);
    write_ini(vm, NULL, ini);
    ls_buffer *out = jn_buffer_open(vm);
    write_ini(vm, out, ini);
    return jn_buffer_finish(vm, out);
}

// ---- Python ----

enum { PYTHON_ARRAY_FRAMES = 20, PYTHON_OBJECT_FRAMES = 38, PYTHON_VARIABLE_FRAMES = 20 };

static void write_python(jn_vm *vm, ls_buffer *out, jn_value value);

static jn_value write_python_collection(jn_vm *vm, void *out, jn_value value) {
    const jn_listing *fields = jn_is_object(value) ? jn_object_list(vm, jn_as_object(value)) : NULL;
    size_t count = fields ? fields->visible : jn_count(jn_as_array(value));
    jn_step(vm, count);
    ls_buffer_append_byte(out, fields ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        if (fields) jstd_reach(vm, JSTD_FORMAT_FRAMES + 21);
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
        jstd_reach(vm, JSTD_FORMAT_FRAMES + 2);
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
        jstd_reach(vm, JSTD_FORMAT_FRAMES + 3);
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

// ---- XML, from JsonML: [tag, {attributes}, children...]. Nothing is escaped ----

static void write_attributes(jn_vm *vm, ls_buffer *out, jn_object *attributes) {
    const jn_listing *fields = jn_object_list(vm, attributes);
    for (size_t i = 0; i < fields->visible; i++) {
        jstd_reach(vm, JSTD_FORMAT_FRAMES + 13);
        ls_buffer_append_byte(out, ' ');
        ls_buffer_append_text(out, jn_text(fields->entries[i].name));
        ls_buffer_append_string(out, "=\"");
        append_under(vm, out, jstd_field_under(vm, attributes, &fields->entries[i], 31), 26);
        ls_buffer_append_byte(out, '"');
    }
}

static jn_value write_element(jn_vm *vm, void *out, jn_value element) {
    jstd_reach(vm, 19);
    size_t mark = jn_enter(vm, 11);
    jn_value tag = jn_index(vm, element, jn_number(0));
    jn_leave(vm, mark);
    const jn_array *parts = jn_as_array(element); // nothing else has an element 0, but for a string
    ls_buffer_append_byte(out, '<');
    jstd_append_deep(vm, out, tag);
    jn_value second = jn_count(parts) > 1 ? jstd_item_under(vm, parts, 1, 22) : JN_NULL;
    if (jn_is_object(second)) write_attributes(vm, out, jn_as_object(second));
    ls_buffer_append_byte(out, '>');
    for (size_t i = jn_is_object(second) ? 2 : 1; i < jn_count(parts); i++) {
        jn_enter(vm, 11);
        jn_value child = jstd_item_under(vm, parts, i, 8);
        if (jn_is_string(child)) {
            jstd_append_deep(vm, out, child);
        } else {
            jn_descend(vm, write_element, out, child);
        }
        jn_leave(vm, mark);
    }
    ls_buffer_append_string(out, "</");
    jstd_append_deep(vm, out, tag);
    ls_buffer_append_byte(out, '>');
    return JN_NULL;
}

jn_value jstd_manifest_xml_jsonml(jn_vm *vm, const jn_argument *arguments) {
    jn_value root = arguments[0].value;
    jstd_require(vm, jn_is_array(root), "Expected a JSONML value (an array), got ", root);
    ls_buffer *out = jn_buffer_open(vm);
    write_element(vm, out, root);
    return jn_buffer_finish(vm, out);
}
