// std.manifestXmlJsonml, which reads [tag, {attributes}, children...]. Nothing is escaped.
#include "jsonnet/std/manifest.h"
#include "jsonnet/std/members.h"
#include "jsonnet/std/support.h"

static void write_attributes(jn_vm *vm, ls_buffer *out, jn_object *attributes) {
    const jn_listing *fields = jn_object_list(vm, attributes);
    for (size_t i = 0; i < fields->visible; i++) {
        jn_reach(vm, JSTD_FORMAT_FRAMES + 13);
        ls_buffer_append_byte(out, ' ');
        ls_buffer_append_text(out, jn_text(fields->entries[i].name));
        ls_buffer_append_string(out, "=\"");
        jstd_append_under(vm, out, jstd_field_under(vm, attributes, &fields->entries[i], 31), 26);
        ls_buffer_append_byte(out, '"');
    }
}

static jn_value write_element(jn_vm *vm, void *out, jn_value element) {
    size_t mark = jn_enter(vm, 11);
    jn_value tag = jn_index(vm, element, jn_number(0));
    jn_leave(vm, mark);
    const jn_array *parts = jn_as_array(element); // nothing else has an element 0, but for a string
    ls_buffer_append_byte(out, '<');
    jn_enter(vm, 4);
    jstd_append_deep(vm, out, tag);
    jn_leave(vm, mark);
    jn_reach(vm, 19);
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
    jstd_require_formatted(vm, jn_is_array(root), "Expected a JSONML value (an array), got ", root);
    ls_buffer *out = jn_buffer_open(vm);
    write_element(vm, out, root);
    return jn_buffer_finish(vm, out);
}
