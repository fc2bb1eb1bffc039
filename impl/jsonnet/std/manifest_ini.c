// std.manifestIni.
#include "jsonnet/std/manifest.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

static void write_setting(jn_vm *vm, ls_buffer *out, const jn_string *name, jn_value value) {
    ls_buffer_append_text(out, jn_text(name));
    ls_buffer_append_string(out, " = ");
    jn_reach(vm, JSTD_FORMAT_FRAMES + 3);
    jstd_append_under(vm, out, value, 16);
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
            jn_reach(vm, JSTD_FORMAT_FRAMES + 3);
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
